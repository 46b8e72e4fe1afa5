//! Walks every form of a target, and changes its operands and modifiers one at a time.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use fastrand::Rng;
use gfxasm_core::{Target, Wave};
use gfxasm_isa::{
    Form, HARDWARE_REGISTERS, MESSAGES, ModifierKind, OperandKind, Symbols, Syntax, forms_named, mnemonics,
};

use super::examples::{Line, forms_on, plain, varied};

const SUFFIXES: [&str; 6] = ["", "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp"];

/// The entries of one section of pool.txt.
fn pool(section: &str) -> Vec<&'static str> {
    let rows = include_str!("pool.txt").lines().skip_while(|row| *row != format!("[{section}]")).skip(1);
    rows.take_while(|row| !row.is_empty()).flat_map(|row| row.split("  ")).collect()
}

pub struct Walk {
    target: Target,
    probes: Vec<&'static str>,
    operands: Vec<&'static str>,
    modifiers: Vec<&'static str>,
    lines: BTreeSet<String>,
    changed: BTreeSet<String>,
}

/// Every form gets its valid lines; of the changed lines, `percent` in a hundred are kept.
pub fn generate(target: Target, percent: u8, dice: &mut Rng) -> Result<Vec<String>> {
    let mut walk = Walk::new(target);
    let mut forms: Vec<&Form> = forms_on(target).collect();
    dice.shuffle(&mut forms);
    let mut seen: HashSet<*const Syntax> = HashSet::new();
    for form in forms {
        walk.briefly(form, dice)?;
        // Forms that share a syntax take the same things, so one of them, by chance, is tried in depth.
        if seen.insert(form.syntax()) {
            walk.in_depth(form, dice)?;
        }
    }
    walk.other_processors(dice)?;
    walk.changed.retain(|_| dice.u8(..100) < percent);
    Ok(walk.lines.union(&walk.changed).cloned().collect())
}

/// Valid lines from one processor of each series, each with the target that it is for.
pub fn of_other_series(target: Target, percent: u8, dice: &mut Rng) -> Result<Vec<(String, Target)>> {
    let mut lines = Vec::new();
    for source in Target::all().filter(|source| source.represents_series() && *source != target) {
        let source = source.with_wave(if dice.bool() { Wave::W32 } else { Wave::W64 }).unwrap_or(source);
        for form in forms_on(source) {
            if dice.u8(..100) < percent {
                lines.push((varied(form, source, dice)?.to_string(), source));
            }
        }
    }
    Ok(lines)
}

/// The encodings, and each again with one to three bits flipped.
pub fn with_flipped_bits(encodings: BTreeSet<Vec<u32>>, dice: &mut Rng) -> Vec<Vec<u32>> {
    let mut all = encodings.clone();
    for mut words in encodings {
        for _ in 0..dice.u32(1..=3) {
            let bit = dice.usize(..32 * words.len());
            words[bit / 32] ^= 1 << (bit % 32);
        }
        all.insert(words);
    }
    all.into_iter().collect()
}

impl Walk {
    pub fn new(target: Target) -> Walk {
        Walk {
            target,
            probes: pool("probes"),
            operands: pool("operands"),
            modifiers: pool("modifiers"),
            lines: BTreeSet::new(),
            changed: BTreeSet::new(),
        }
    }

    fn add(&mut self, base: &Line, change: impl FnOnce(&mut Line)) {
        let mut line = base.clone();
        change(&mut line);
        self.changed.insert(line.to_string());
    }

    /// A valid line with one random change, which more often than not makes it invalid.
    pub fn mutant(&self, form: &Form, dice: &mut Rng) -> Result<Line> {
        let mut line = varied(form, self.target, dice)?;
        let place = dice.usize(..=line.operands.len());
        let modifier = self.modifiers[dice.usize(..self.modifiers.len())];
        match line.operands.get_mut(place) {
            Some(operand) => self.operands[dice.usize(..self.operands.len())].clone_into(operand),
            None => line.modifiers.insert(dice.usize(..=line.modifiers.len()), modifier.to_owned()),
        }
        Ok(line)
    }

    /// Enough to catch a row with the wrong opcode, type or flag.
    fn briefly(&mut self, form: &Form, dice: &mut Rng) -> Result<()> {
        let base = plain(form, self.target, dice)?;
        self.lines.insert(base.to_string());
        for _ in 0..2 {
            let line = varied(form, self.target, dice)?.to_string();
            self.lines.extend([line.replace(".l", "").replace(".h", ""), line]);
            self.changed.insert(self.mutant(form, dice)?.to_string());
        }
        for suffix in SUFFIXES {
            self.add(&base, |line| line.mnemonic = format!("{}{suffix}", form.name()));
        }
        for place in 0..base.operands.len() {
            for probe in dice.choose_multiple(self.probes.clone(), 3) {
                self.add(&base, |line| line.operands[place] = probe.to_owned());
            }
        }
        for modifier in ["clamp", "mul:2", "op_sel:[1,1,1]", "glc", "lds", "tfe", "gds", "d16"] {
            if form
                .syntax()
                .format
                .field(modifier.split(':').next().unwrap_or(modifier).replace("mul", "omod").as_str())
                .is_some()
            {
                self.add(&base, |line| line.modifiers.push(modifier.to_owned()));
            }
        }
        Ok(())
    }

    fn in_depth(&mut self, form: &Form, dice: &mut Rng) -> Result<()> {
        let base = plain(form, self.target, dice)?;
        let mut bare = base.clone();
        form.name().clone_into(&mut bare.mnemonic);
        for (place, operand) in form.syntax().operands.iter().enumerate().take(base.operands.len()) {
            let mut texts: Vec<String> =
                self.probes.iter().chain(&self.operands).map(|&text| text.to_owned()).collect();
            if !matches!(operand.kind, OperandKind::Value(_)) {
                texts.extend(packed_operands());
            }
            for text in texts {
                self.add(if dice.bool() { &base } else { &bare }, |line| line.operands[place] = text);
            }
            for line in [&base, &bare] {
                self.add(line, |line| drop(line.operands.remove(place)));
                self.add(line, |line| line.operands.retain(|operand| !operand.starts_with("vcc")));
            }
            self.two_scalars(&base, place);
        }
        self.add(&base, |line| line.operands.push("v0".to_owned()));
        self.each_modifier(form, &base, &bare, dice);
        for _ in 0..30 {
            let line = varied(form, self.target, dice)?;
            self.add(&line, |_| {});
            self.add(&line, |line| dice.shuffle(&mut line.modifiers));
        }
        Ok(())
    }

    /// For the limits on the constant bus and on literals, and for registers that must not overlap.
    fn two_scalars(&mut self, base: &Line, first: usize) {
        let pairs = [
            ["s8", "s8"],
            ["s8", "s9"],
            ["s8", "s[8:9]"],
            ["s[8:9]", "s8"],
            ["s[8:9]", "s[10:11]"],
            ["s8", "m0"],
            ["vcc_lo", "s8"],
            ["0x1234", "0x1234"],
            ["0x1234", "0x1235"],
            ["0x1234", "s8"],
            ["s8", "0x1234"],
            ["src_scc", "s8"],
            ["null", "s8"],
        ];
        for second in first + 1..base.operands.len() {
            for pair in pairs {
                self.add(base, |line| {
                    [line.operands[first], line.operands[second]] = pair.map(str::to_owned)
                });
                self.add(base, |line| {
                    line.operands[second - 1] = "s12".to_owned();
                    [line.operands[first], line.operands[second]] = pair.map(str::to_owned);
                });
            }
            self.add(base, |line| line.operands[second] = line.operands[first].clone());
        }
    }

    /// Puts each modifier where the form has one of its name, or else last.
    fn each_modifier(&mut self, form: &Form, base: &Line, bare: &Line, dice: &mut Rng) {
        let known = form.syntax().modifiers;
        let rank = |text: &str| {
            known
                .iter()
                .position(|modifier| modifier.answers_to(text.split([':', ' ']).next().unwrap_or(text)))
        };
        for text in self.modifiers.clone() {
            self.add(if dice.bool() { base } else { bare }, |line| {
                line.modifiers.retain(|old| rank(old) != rank(text));
                line.modifiers.push(text.to_owned());
                line.modifiers.sort_by_key(|modifier| rank(modifier).unwrap_or(usize::MAX));
            });
        }
        for place in 0..base.modifiers.len() {
            self.add(base, |line| drop(line.modifiers.remove(place)));
        }
        if known.iter().any(|modifier| matches!(modifier.kind, ModifierKind::Format { .. })) {
            for early in [
                "dfmt:15",
                "dfmt:16",
                "nfmt:7",
                "nfmt:8",
                "dfmt:2, nfmt:3",
                "nfmt:3, dfmt:2",
                "dfmt:1, dfmt:1",
                "format:22",
                "format:128",
            ] {
                self.add(base, |line| line.operands.insert(line.operands.len() - 1, early.to_owned()));
            }
        }
    }

    /// Every mnemonic there is, with operands that suit it somewhere.
    fn other_processors(&mut self, dice: &mut Rng) -> Result<()> {
        for &name in mnemonics() {
            let named = forms_named(name);
            let forms = named[dice.usize(..named.len())].operation().forms();
            let forms = forms.chain(named).filter(|form| form.role.is_decoded());
            let Some(form) = dice.choice(forms.collect::<Vec<&Form>>()) else { continue };
            let Some(processor) = form.processors().iter().next() else { continue };
            let own = Target::new(processor);
            let base = plain(
                form,
                own.with_wave(Wave::W64).filter(|_| !form.syntax().suits(32)).unwrap_or(own),
                dice,
            )?;
            self.lines.insert(base.to_string().replacen(form.name(), name, 1));
            self.add(&base, |line| name.clone_into(&mut line.mnemonic));
        }
        Ok(())
    }
}

fn packed_operands() -> Vec<String> {
    let calls = |name: &'static str, symbols: &'static Symbols| {
        symbols.entries.iter().map(move |symbol| format!("{name}({})", symbol.name))
    };
    let named = calls("hwreg", &HARDWARE_REGISTERS).chain(calls("sendmsg", &MESSAGES));
    pool("packed").into_iter().map(str::to_owned).chain(named).collect()
}
