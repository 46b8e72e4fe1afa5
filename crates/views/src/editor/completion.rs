//! The words that may stand at a place in a line, on a target.

use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::encode::{Mnemonic, wording};
use gfxasm_codec::packed::names_within;
use gfxasm_codec::syntax::statement::PAIRING;
use gfxasm_codec::syntax::word::is_word_byte;
use gfxasm_codec::target::Target;
use gfxasm_isa::{
    DATA_FORMATS, Form, Group, Modifier, ModifierKind, NAMED_REGISTERS, NUMBER_FORMATS, Notation, Operand,
    OperandKind, Packed, REGISTER_FILES, SUFFIXES, SWIZZLE_MODES, Symbols, UNIFIED_FORMATS, mnemonics,
};

use super::tokens::{TokenKind, tokens};

/// The registers of a larger file are quicker to type than to pick.
const LONGEST_LISTED_FILE: u16 = 16;
const MOST_LABELS: usize = 500;
/// Those that people write by hand.
const DIRECTIVES: &str = ".amdgcn_target .ascii .asciz .balign .byte .double .else .elseif .endif .endm .endr \
    .equ .error .fill .float .globl .if .ifdef .ifndef .irp .irpc .long .macro .org .p2align .quad .rept \
    .section .set .short .size .text .type .warning .zero";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The text that an option replaces: the word at the cursor.
    pub span: Span,
    /// Those that start with the word come first, then those that contain it.
    pub options: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    pub label: String,
    /// What is inserted: the label, or the target's own name for another generation's.
    pub text: String,
    pub kind: TokenKind,
    pub detail: String,
}

/// Calls its argument with each of the program's labels and symbols.
type Labels<'a> = &'a dyn Fn(&mut dyn FnMut(&str));

/// `line` starts at `base`, and `cursor` counts from there.
pub(crate) fn complete(
    line: &str,
    base: usize,
    cursor: usize,
    target: Target,
    labels: Labels,
) -> Option<Completions> {
    let (before, after) = line.split_at_checked(cursor)?;
    let start = before.bytes().rposition(|byte| !is_word_byte(byte)).map_or(0, |at| at + 1);
    let (lead, typed) = before.split_at(start);
    let seen = tokens(before, 0, &|_| false);
    let is_text = seen.last().is_some_and(|last| {
        matches!(last.kind, TokenKind::Comment | TokenKind::String) && last.span.end as usize == before.len()
    });
    if is_text {
        return None;
    }
    let mut candidates =
        Candidates { typed: typed.to_ascii_lowercase(), target, options: Vec::new(), starting: 0 };
    match seen.iter().find(|token| token.kind == TokenKind::Mnemonic && (token.span.start as usize) < start) {
        Some(token) => {
            let mnemonic = Mnemonic::find(&before[token.span.range()])?;
            match lead.trim_ascii_end().ends_with(PAIRING) {
                true => candidates.partners(mnemonic),
                false => candidates.arguments(mnemonic, lead, labels),
            }
        }
        None if !matches!(lead.trim_ascii_end().as_bytes(), [] | [.., b':' | b'/']) => {
            candidates.symbols(labels)
        }
        None if typed.starts_with('.') => {
            DIRECTIVES.split(' ').for_each(|name| candidates.add(name, TokenKind::Directive, "directive"));
        }
        None => candidates.mnemonics(),
    }
    // With nothing typed, the next word is not the one being completed.
    let tail = after.bytes().take_while(|&byte| !typed.is_empty() && is_word_byte(byte)).count();
    let span = Span::new(base + start, base + cursor + tail);
    (!candidates.options.is_empty()).then_some(Completions { span, options: candidates.options })
}

/// Of a pair, only those of the first operation.
fn operand_names(operands: &[&Operand]) -> String {
    let own = operands.iter().take_while(|operand| !operand.is_partner());
    Vec::from_iter(own.map(|operand| wording::operand_name(operand))).join(", ")
}

struct Candidates {
    typed: String,
    target: Target,
    options: Vec<Completion>,
    /// How many options, at the front, start with the typed word.
    starting: usize,
}

impl Candidates {
    fn add(&mut self, label: &str, kind: TokenKind, detail: &str) {
        self.add_as(label, label, kind, detail);
    }

    fn add_as(&mut self, label: &str, text: &str, kind: TokenKind, detail: &str) {
        let label_in_lower_case = label.to_ascii_lowercase();
        let place = if self.typed.is_empty() { Some(0) } else { label_in_lower_case.find(&*self.typed) };
        let Some(place) = place else { return };
        // A register or a number being typed would otherwise turn up inside unrelated words.
        let is_accident =
            place > 0 && (self.typed.len() < 3 || !self.typed.as_bytes()[0].is_ascii_alphabetic());
        if is_accident
            || (kind != TokenKind::Mnemonic && self.options.iter().any(|option| option.label == label))
        {
            return;
        }
        let at = if place == 0 { self.starting } else { self.options.len() };
        let [label, text, detail] = [label, text, detail].map(str::to_owned);
        self.options.insert(at, Completion { label, text, kind, detail });
        self.starting += usize::from(place == 0);
    }

    fn mnemonics(&mut self) {
        let (target, mut others) = (self.target, Vec::new());
        for (name, found) in mnemonics().iter().filter_map(|&name| Some((name, Mnemonic::find(name)?))) {
            let Some(form) = found.forms_on(target).next() else {
                others.push((name, found.forms));
                continue;
            };
            self.add(name, TokenKind::Mnemonic, &operand_names(form.syntax().operands));
            if self.typed.starts_with(name) {
                self.suffixes(name, found);
            }
        }
        // What the target lacks is offered only to someone who can mean nothing else.
        let is_lost = self.options.is_empty();
        for (name, forms) in others {
            let own = forms.iter().find_map(|form| form.operation().forms_on(target.processor).next());
            if let Some(own) = own.map(Form::name).filter(|&own| own != name) {
                self.add_as(name, own, TokenKind::Mnemonic, &format!("{own} on {target}"));
            } else if is_lost {
                self.add(name, TokenKind::Mnemonic, &format!("not on {target}"));
            }
        }
    }

    /// The operations that can be the second of a pair.
    fn partners(&mut self, first: Mnemonic) {
        for form in first.forms_on(self.target) {
            let mut second = form.syntax().operands.rsplit(|operand| operand.is_partner());
            if let Some(((name, _), operands)) = form.partner().zip(second.next()) {
                self.add(name, TokenKind::Mnemonic, &operand_names(operands));
            }
        }
    }

    fn suffixes(&mut self, name: &str, mnemonic: Mnemonic) {
        let formats = Vec::from_iter(mnemonic.forms_on(self.target).map(|form| form.syntax().format));
        for suffix in SUFFIXES.iter().filter(|_| formats.len() > 1) {
            if let Some(format) = formats.iter().find(|format| format.suffix == *suffix) {
                self.add(&format!("{name}{suffix}"), TokenKind::Mnemonic, format.shown);
            }
        }
    }

    fn symbols(&mut self, labels: Labels) {
        labels(&mut |label| {
            if self.options.len() < MOST_LABELS {
                self.add(label, TokenKind::Label, "symbol");
            }
        });
    }

    /// `lead` is the line before the word being typed.
    fn arguments(&mut self, mnemonic: Mnemonic, lead: &str, labels: Labels) {
        let open = lead.bytes().rposition(|byte| b"()[]".contains(&byte));
        let inside =
            open.filter(|&open| b"([".contains(&lead.as_bytes()[open])).map(|open| &lead[open + 1..]);
        let (forms, setting) = (mnemonic.forms_on(self.target), lead.strip_suffix(':'));
        for form in forms.clone() {
            for modifier in form.syntax().modifiers {
                match (inside, setting) {
                    (Some(_), _) => self.inside_modifier(modifier, lead),
                    (None, Some(name)) if name.ends_with(modifier.name) => self.value(modifier),
                    (None, None) if modifier.field.exists() => {
                        for word in modifier.words() {
                            self.add(word, TokenKind::Modifier, "modifier");
                        }
                    }
                    _ => {}
                }
            }
        }
        for form in forms {
            for operand in form.syntax().operands {
                match (inside, setting) {
                    (Some(inside), _) => {
                        self.inside_operand(operand, &lead[..lead.len() - inside.len() - 1], inside)
                    }
                    (None, None) => self.operand(operand, labels),
                    _ => {}
                }
            }
        }
    }

    fn operand(&mut self, operand: &'static Operand, labels: Labels) {
        let word = match &operand.kind {
            OperandKind::Value(value) => {
                self.registers(&|group| value.groups.contains(group));
                return self.symbols(labels);
            }
            OperandKind::Vcc { .. } => return self.registers(&|group| group == Group::Vcc),
            OperandKind::Symbol(names) => return self.names(names),
            OperandKind::Branch => return self.symbols(labels),
            OperandKind::Packed(packed) => return self.packed(packed),
            OperandKind::Off | OperandKind::Export { .. } => "off",
            _ => return,
        };
        self.add(word, TokenKind::Modifier, "");
    }

    fn packed(&mut self, packed: &Packed) {
        let mut parts = packed.parts_on(self.target.processor);
        match packed.notation {
            Notation::Keyed { .. } => {
                parts.for_each(|part| {
                    self.add(part.name, TokenKind::Modifier, &format!("0 to {}", part.field.max()))
                });
            }
            Notation::Call => self.add(packed.word, TokenKind::Modifier, ""),
            Notation::Expression | Notation::Number => {
                parts.next().and_then(|part| part.own_names()).into_iter().for_each(|names| self.names(names))
            }
        }
    }

    /// `lead` is the line up to the open bracket, and `inside` what follows that.
    fn inside_operand(&mut self, operand: &Operand, lead: &str, inside: &str) {
        let word = lead
            .rsplit(|letter: char| !letter.is_ascii() || !is_word_byte(letter as u8))
            .next()
            .unwrap_or(lead);
        if let OperandKind::Packed(packed) = operand.kind
            && let Some(names) = names_within(packed, word, inside, self.target.processor)
        {
            self.names(names);
        }
    }

    fn registers(&mut self, is_allowed: &dyn Fn(Group) -> bool) {
        let processor = self.target.processor;
        for register in
            NAMED_REGISTERS.iter().filter(|one| one.processors.contains(processor) && is_allowed(one.group))
        {
            self.add(register.name, TokenKind::Special, "register");
        }
        for file in
            REGISTER_FILES.iter().filter(|one| one.processors.contains(processor) && is_allowed(one.group))
        {
            for number in (0..file.count).filter(|_| file.count <= LONGEST_LISTED_FILE) {
                self.add(&format!("{}{number}", file.prefix), TokenKind::Scalar, "register");
            }
        }
    }

    fn inside_modifier(&mut self, modifier: &Modifier, lead: &str) {
        match modifier.kind {
            ModifierKind::Swizzle if lead.ends_with('(') => self.names(&SWIZZLE_MODES),
            ModifierKind::Format { .. }
                if lead.rsplit_once('[').is_some_and(|(name, _)| name.ends_with(':')) =>
            {
                [&UNIFIED_FORMATS, &DATA_FORMATS, &NUMBER_FORMATS]
                    .into_iter()
                    .for_each(|names| self.names(names));
            }
            _ => {}
        }
    }

    fn value(&mut self, modifier: &Modifier) {
        match modifier.kind {
            ModifierKind::Symbol { symbols, .. } => self.names(symbols),
            ModifierKind::Swizzle => self.add("swizzle", TokenKind::Modifier, ""),
            _ => {}
        }
    }

    fn names(&mut self, names: &Symbols) {
        for symbol in names.on(self.target.processor) {
            self.add(
                &format!("{}{}", names.prefix, symbol.name),
                TokenKind::Modifier,
                &symbol.value.to_string(),
            );
        }
    }
}
