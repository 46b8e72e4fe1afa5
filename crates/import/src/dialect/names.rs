//! Rewrites other tools' spellings of registers, modifiers and names as LLVM's.

use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::syntax::register::without_half;
use gfxasm_codec::syntax::statement::{Content, Item};
use gfxasm_codec::syntax::word::is_word_byte;
use gfxasm_codec::target::Target;
use gfxasm_isa::{
    ABSENT_MESSAGE_PARTS, Argument, CLRX_HARDWARE_REGISTERS, DATA_FORMATS, FORM_WORDS, HARDWARE_REGISTERS,
    MESSAGES, Modifier, ModifierKind, NAMED_REGISTERS, NUMBER_FORMATS, Notation, OTHER_REGISTER_PREFIXES,
    Operand, OperandKind, Packed, REGISTER_FILES, SHORT_VALUES, Symbol, Symbols as Names, Syntax,
    UNIFIED_FORMATS,
};

use crate::text::is_decimal;

/// The words of the operand syntax that are in no table.
const KEYWORDS: [&str; 8] = ["off", "abs", "neg", "sext", "lit", "hwreg", "sendmsg", "swizzle"];

pub(crate) struct Speller<'a> {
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
        let whole = without_half(&lower);
        let (prefix, digits) = split_number(whole);
        let prefix = OTHER_REGISTER_PREFIXES.meaning(prefix).unwrap_or(prefix);
        let is_numbered = !digits.is_empty() || rest.starts_with('[');
        if is_numbered && REGISTER_FILES.iter().any(|file| file.prefix == prefix) {
            return Some(format!("{prefix}{digits}{}", &lower[whole.len()..]));
        }
        let names_operand = |operand: &&Operand| match operand.kind {
            OperandKind::Packed(Packed { notation: Notation::Keyed { .. }, parts, .. }) => {
                parts.iter().any(|part| part.name == lower)
            }
            OperandKind::Symbol(names) => names.by_name(&lower, self.target.processor).is_some(),
            OperandKind::Attribute { .. } => lower.starts_with("attr"),
            OperandKind::Partner { name, .. } => name == lower,
            _ => false,
        };
        let is_known = KEYWORDS.contains(&&*lower)
            || FORM_WORDS.meaning(&lower).is_some()
            || NAMED_REGISTERS.iter().any(|register| register.name == lower)
            || self.modifier_named(&lower).is_some()
            || self.syntaxes.iter().any(|syntax| syntax.operands.iter().any(names_operand));
        is_known.then_some(lower)
    }

    fn modifier_named(&self, word: &str) -> Option<&'static Modifier> {
        let of = |syntax: &&Syntax| syntax.modifiers.iter().copied().find(|one| one.answers_to(word));
        self.syntaxes.iter().find_map(of)
    }

    /// A modifier as LLVM writes it. `None` for an operand.
    pub fn modifier(&self, item: &Item, text: &str, value: &str) -> Option<String> {
        let mut word = item.word;
        let value = match (item.content, self.modifier_named(word)) {
            (Content::Setting(_), Some(modifier)) => self.value(modifier, value),
            (Content::Symbolic, Some(modifier)) => is_switch(modifier, word).then(|| "1".to_owned()),
            (Content::Symbolic, None) => {
                // CLRX writes `row_bcast15`.
                let digits;
                (word, digits) = split_number(word);
                self.modifier_named(word)
                    .filter(|modifier| matches!(modifier.kind, ModifierKind::Choice(_)))?;
                Some(digits.to_owned())
            }
            _ => return None,
        };
        Some(value.map_or_else(|| text.to_owned(), |value| format!("{word}:{value}")))
    }

    fn value(&self, modifier: &Modifier, value: &str) -> Option<String> {
        match modifier.kind {
            ModifierKind::Symbol { symbols, .. } if !is_decimal(value) => {
                self.find(value, symbols).map(|symbol| full_name(symbols, symbol))
            }
            ModifierKind::Format { .. } => {
                let mut halves = Vec::new();
                for half in value.strip_prefix('[')?.strip_suffix(']')?.split(',') {
                    let find =
                        |names: &&'static Names| Some(full_name(names, self.find(half.trim_ascii(), names)?));
                    halves.push([&DATA_FORMATS, &NUMBER_FORMATS, &UNIFIED_FORMATS].iter().find_map(find)?);
                }
                Some(format!("[{}]", halves.join(",")))
            }
            _ => None,
        }
    }

    /// `hwreg(...)` or `sendmsg(...)` with LLVM's names.
    pub fn call(&self, item: &Item, arguments: &str) -> Option<String> {
        let mut names = Some(match (item.content, item.word) {
            (Content::Call, "hwreg") => &HARDWARE_REGISTERS,
            (Content::Call, "sendmsg") => &MESSAGES,
            _ => return None,
        });
        let (mut respelled, mut is_complete) = (Vec::new(), false);
        let first = arguments.split(',').next().unwrap_or_default();
        if let Some(number) =
            CLRX_HARDWARE_REGISTERS.meaning(first.trim_ascii()).filter(|_| item.word == "hwreg")
        {
            return Some(format!("hwreg({number}{})", &arguments[first.len()..]));
        }
        for argument in arguments.split(',').map(str::trim_ascii) {
            if is_complete && ABSENT_MESSAGE_PARTS.meaning(&argument.to_ascii_lowercase()).is_some() {
                continue;
            }
            let symbol = names.filter(|_| !is_decimal(argument)).and_then(|names| self.find(argument, names));
            respelled.push(symbol.map_or(argument.trim_start_matches('@'), |symbol| symbol.name));
            names = symbol.and_then(|symbol| symbol.next);
            is_complete = item.word == "sendmsg" && symbol.is_some() && names.is_none();
        }
        Some(format!("{}({})", item.word, respelled.join(", ")))
    }

    /// The symbol of that name, in any case and with or without its first words and underscores.
    fn find(&self, word: &str, names: &'static Names) -> Option<&'static Symbol> {
        let (stem, digits) = split_number(word);
        let word = squashed(SHORT_VALUES.meaning(stem).unwrap_or(stem)) + digits;
        let mut by_tail = None;
        for symbol in names.on(self.target.processor) {
            let name = symbol.name;
            if squashed(name) == word || squashed(&full_name(names, symbol)) == word {
                return Some(symbol);
            }
            if (0..name.len()).any(|at| name.as_bytes()[at] == b'_' && squashed(&name[at..]) == word) {
                by_tail.get_or_insert(symbol);
            }
        }
        by_tail
    }
}

/// A word, and the digits at its end.
fn split_number(word: &str) -> (&str, &str) {
    word.split_at(word.len() - word.bytes().rev().take_while(u8::is_ascii_digit).count())
}

fn squashed(name: &str) -> String {
    let mut name = name.to_ascii_lowercase();
    name.retain(|letter| letter != '_' && letter != '-');
    name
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
