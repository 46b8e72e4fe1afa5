//! Rewrites other tools' spellings of registers, modifiers and names as LLVM's.

use gfxasm_isa::{
    Argument, DATA_FORMATS, HARDWARE_REGISTERS, MESSAGES, Modifier, ModifierKind, NAMED_REGISTERS,
    NUMBER_FORMATS, OperandKind, REGISTER_FILES, Symbol, Symbols as Names, Syntax, UNIFIED_FORMATS,
};

use super::is_decimal;
use crate::syntax::cursor::is_word_byte;
use crate::syntax::expression::Symbols;
use crate::syntax::statement::{Content, Item};
use crate::target::Target;

/// The words of the operand syntax that are in no table.
const KEYWORDS: [&str; 9] = ["off", "abs", "neg", "sext", "lit", "hwreg", "sendmsg", "vop3", "swizzle"];

pub(super) struct Speller<'a> {
    /// Those of the mnemonic's forms on the target.
    pub syntaxes: Vec<&'static Syntax>,
    pub target: Target,
    pub symbols: &'a dyn Symbols,
}

impl Speller<'_> {
    /// Lower-cases the words that have a meaning in lower case, and writes `t0` and `$0x7` in full.
    pub fn words(&self, mut rest: &str) -> String {
        let mut text = String::with_capacity(rest.len());
        while let Some(start) = rest.bytes().position(is_word_byte) {
            text.push_str(&rest[..start]);
            rest = &rest[start..];
            let word;
            (word, rest) = rest.split_at(rest.bytes().take_while(|&byte| is_word_byte(byte)).count());
            let respelled = self.symbols.constant(word).is_none().then(|| self.word(word, rest)).flatten();
            text.push_str(respelled.as_deref().unwrap_or(word));
        }
        text + rest
    }

    fn word(&self, word: &str, rest: &str) -> Option<String> {
        let lower = word.to_ascii_lowercase();
        if let Some(number) = lower.strip_prefix('$').filter(|number| number.starts_with("0x")) {
            return Some(format!("lit({number})"));
        }
        let (prefix, digits) =
            lower.split_at(lower.find(|letter: char| letter.is_ascii_digit()).unwrap_or(lower.len()));
        let prefix = if prefix == "t" { "ttmp" } else { prefix };
        let is_numbered = is_decimal(digits) || (digits.is_empty() && rest.starts_with('['));
        if is_numbered && REGISTER_FILES.iter().any(|file| file.prefix == prefix) {
            return Some(format!("{prefix}{digits}"));
        }
        let names_operand = |kind: &OperandKind| match kind {
            OperandKind::Counters { parts, .. } => parts.iter().any(|part| part.name == lower),
            OperandKind::Symbol(names) => names.by_name(&lower, self.target.processor).is_some(),
            OperandKind::Attribute { .. } => lower.starts_with("attr"),
            _ => false,
        };
        let is_known = KEYWORDS.contains(&&*lower)
            || NAMED_REGISTERS.iter().any(|register| register.name == lower)
            || self.modifier_named(&lower).is_some()
            || self.operand_kinds().any(names_operand);
        is_known.then_some(lower)
    }

    fn operand_kinds(&self) -> impl Iterator<Item = &'static OperandKind> {
        self.syntaxes.iter().flat_map(|syntax| syntax.operands).map(|operand| &operand.kind)
    }

    fn modifier_named(&self, word: &str) -> Option<&'static Modifier> {
        self.syntaxes
            .iter()
            .flat_map(|syntax| syntax.modifiers)
            .copied()
            .find(|modifier| modifier.answers_to(word))
    }

    /// The word that starts a modifier, and the modifier as LLVM writes it. `None` for an operand.
    pub fn modifier(&self, item: &Item, text: &str, value: &str) -> Option<(String, String)> {
        let word = item.word;
        let respelled = match (item.content, self.modifier_named(word)) {
            (Content::Setting(_), Some(modifier)) => {
                self.value(modifier, value).map(|value| format!("{word}:{value}"))
            }
            (Content::Symbolic, Some(modifier)) => is_switch(modifier, word).then(|| format!("{word}:1")),
            (Content::Symbolic, None) => {
                // CLRX writes `row_bcast15`.
                let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
                self.modifier_named(stem)
                    .filter(|modifier| matches!(modifier.kind, ModifierKind::Choice(_)))?;
                return Some((stem.to_owned(), format!("{stem}:{}", &word[stem.len()..])));
            }
            _ => return None,
        };
        Some((word.to_owned(), respelled.unwrap_or_else(|| text.to_owned())))
    }

    fn value(&self, modifier: &Modifier, value: &str) -> Option<String> {
        match modifier.kind {
            ModifierKind::Symbol { symbols, .. } if !is_decimal(value) => {
                // CLRX also has `b0` and `w1`.
                let long = |short: char, long: &str| {
                    Some(format!("{long}{}", value.strip_prefix(short).filter(|rest| is_decimal(rest))?))
                };
                let value =
                    long('b', "byte").or_else(|| long('w', "word")).unwrap_or_else(|| value.to_owned());
                self.find(&value, symbols).map(|symbol| full_name(symbols, symbol))
            }
            ModifierKind::Format { .. } => {
                let halves = value.strip_prefix('[')?.strip_suffix(']')?.split(',').map(|half| {
                    let tables = [&DATA_FORMATS, &NUMBER_FORMATS, &UNIFIED_FORMATS];
                    tables
                        .into_iter()
                        .find_map(|names| Some(full_name(names, self.find(half.trim(), names)?)))
                });
                Some(format!("[{}]", halves.collect::<Option<Vec<_>>>()?.join(",")))
            }
            _ => None,
        }
    }

    /// `hwreg(...)` or `sendmsg(...)` with LLVM's names.
    pub fn call(&self, item: &Item, arguments: &str) -> Option<String> {
        let mut names = Some(match item.word {
            "hwreg" => &HARDWARE_REGISTERS,
            "sendmsg" => &MESSAGES,
            _ => return None,
        });
        let (mut respelled, mut is_complete) = (Vec::new(), false);
        for argument in arguments.split(',').map(str::trim) {
            // AMD prints every part of a message, also those that it does not have.
            if is_complete && ["0", "nop", "gs_op_nop"].contains(&&*argument.to_ascii_lowercase()) {
                continue;
            }
            let name = if argument == "system" { "sysmsg" } else { argument };
            let symbol = names.filter(|_| !is_decimal(name)).and_then(|names| self.find(name, names));
            respelled.push(symbol.map_or(argument.trim_start_matches('@'), |symbol| symbol.name));
            names = symbol.and_then(|symbol| symbol.next);
            is_complete = item.word == "sendmsg" && symbol.is_some() && names.is_none();
        }
        Some(format!("{}({})", item.word, respelled.join(", ")))
    }

    /// The symbol of that name, in any case and with or without its first words and underscores.
    fn find(&self, word: &str, names: &'static Names) -> Option<&'static Symbol> {
        let squashed = |text: &str| text.replace(['_', '-'], "").to_ascii_lowercase();
        let word = squashed(word);
        let is_exact =
            |symbol: &&Symbol| squashed(symbol.name) == word || squashed(&full_name(names, symbol)) == word;
        let is_tail = |symbol: &&Symbol| {
            symbol.name.match_indices('_').any(|(at, _)| squashed(&symbol.name[at..]) == word)
        };
        let symbols = || names.on(self.target.processor);
        symbols().find(is_exact).or_else(|| symbols().find(is_tail))
    }
}

fn full_name(names: &Names, symbol: &Symbol) -> String {
    format!("{}{}", names.prefix, symbol.name)
}

/// Whether the only thing that the word could mean without a value is `word:1`.
fn is_switch(modifier: &Modifier, word: &str) -> bool {
    match modifier.kind {
        ModifierKind::Choice(choices) => {
            let is_small = |argument| matches!(argument, Argument::Range { max: 0 | 1, .. });
            choices.iter().filter(|choice| choice.word == word).all(|choice| is_small(choice.argument))
        }
        ModifierKind::Number(_) => modifier.field.width() == 1,
        _ => false,
    }
}
