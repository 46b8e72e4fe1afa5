//! An instruction in LLVM's spelling, as pieces of text that can be changed one by one.

use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::registers::implied_mask;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::syntax::statement::{Content, PAIRING, Statement};
use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::{AMD_DEFAULTS, CLRX_DEFAULTS, FORM_WORDS, Form, Spellings, Syntax};

use super::names::Speller;
use crate::detection::Dialect;
use crate::text::is_hex;

#[derive(Clone)]
pub(crate) struct Pieces {
    pub stem: String,
    suffix: &'static str,
    pub operands: Vec<String>,
    modifiers: Vec<String>,
    /// Whether more has changed than the order of the modifiers.
    pub is_respelled: bool,
}

impl Pieces {
    /// `None` if the statement cannot be split into items.
    pub fn new(
        statement: Cursor,
        mnemonic: Mnemonic,
        target: Target,
        dialect: Dialect,
        symbols: &dyn Symbols,
    ) -> Option<Pieces> {
        let forms = mnemonic.forms.iter().filter(|form| form.is_on(target.processor));
        let speller = Speller { syntaxes: forms.map(Form::syntax).collect(), target, symbols };
        let (name, operands) = statement.rest().split_at(statement.peek_word().len());
        let text = speller.words(operands);
        let mut parsed = Statement::new(name, Span::default(), Cursor::new(&text, 0));
        parsed.read_items(symbols).ok()?;
        let mut pieces = Pieces {
            stem: name[..name.len() - mnemonic.suffix.len()].to_ascii_lowercase(),
            suffix: mnemonic.suffix,
            operands: Vec::new(),
            modifiers: Vec::new(),
            is_respelled: text != operands,
        };
        let (mut is_clrx, mut extends_sign) = (dialect == Dialect::Clrx, false);
        for item in &parsed.items {
            let (text, inner) = (parsed.text(item.span), parsed.text(item.inner));
            extends_sign |= item.wrappers.sext;
            if let Some(suffix) = FORM_WORDS.meaning(text) {
                (pieces.suffix, pieces.is_respelled) = (suffix, true);
            } else if let Some(modifier) = speller.modifier(item, text, inner) {
                pieces.is_respelled |= modifier != text;
                // A value in lower case gives CLRX away.
                let is_named = matches!(item.content, Content::Setting(_)) && modifier != text;
                is_clrx |= is_named && inner.starts_with(|first: char| first.is_ascii_lowercase());
                pieces.modifiers.push(modifier);
            } else if pieces.modifiers.is_empty() {
                let call = speller.call(item, inner);
                pieces.is_respelled |= call.as_ref().is_some_and(|call| !is_same_but_for_blanks(call, text));
                pieces.operands.push(call.unwrap_or_else(|| text.to_owned()));
            } else {
                pieces.modifiers.push(text.to_owned());
            }
        }
        if let Some(defaults) = defaults(if is_clrx { Dialect::Clrx } else { dialect }) {
            pieces.add_defaults(defaults, &speller.syntaxes, extends_sign);
        }
        if dialect == Dialect::Clrx {
            pieces.respell_clrx_operands(&speller.syntaxes, target);
        }
        if let Some(syntax) = speller.syntaxes.iter().find(|syntax| pieces.suits(syntax)) {
            pieces.modifiers.sort_by_key(|written| place(written, syntax).unwrap_or(0));
        }
        Some(pieces)
    }

    /// Adds each to a spelling that something marks as being in the form that has that modifier.
    fn add_defaults(&mut self, defaults: &Spellings, syntaxes: &[&Syntax], extends_sign: bool) {
        for (name, values) in defaults.pairs() {
            let (value, in_llvm) = values.split_once(' ').unwrap_or_default();
            let has_it = |syntax: &Syntax| {
                place(name, syntax).is_some_and(|at| in_llvm.parse() == Ok(syntax.modifiers[at].default))
            };
            let Some(own) = syntaxes.iter().find(|syntax| has_it(syntax)) else { continue };
            let fits_another = syntaxes.iter().any(|syntax| !has_it(syntax) && self.suits(syntax));
            let is_marked = extends_sign || self.suffix == own.format.suffix || !fits_another;
            if is_marked && self.modifiers.iter().all(|written| first_word(written) != name) {
                self.modifiers.push(format!("{name}:{value}"));
                self.is_respelled = true;
            }
        }
    }

    /// CLRX prints a lane mask as a pair in any wave size, and a half of an address as arithmetic.
    fn respell_clrx_operands(&mut self, syntaxes: &[&Syntax], target: Target) {
        let count = self.operands.len();
        for (at, operand) in self.operands.iter_mut().enumerate() {
            let is_mask =
                |syntax: &&Syntax| syntax.operands.len() == count && syntax.operands[at].is_lane_mask();
            let narrowed = (target.wave() == Wave::W32 && syntaxes.iter().any(is_mask))
                .then(|| first_of_pair(operand))
                .flatten();
            if let Some(respelled) = narrowed.or_else(|| half_of_address(operand)) {
                (*operand, self.is_respelled) = (respelled, true);
            }
        }
    }

    fn suits(&self, syntax: &Syntax) -> bool {
        self.modifiers.iter().all(|written| place(written, syntax).is_some())
    }

    /// The text, and where each operand starts in it.
    pub fn text(&self) -> (String, Vec<usize>) {
        let (mut text, mut starts) = (self.stem.clone() + self.suffix, Vec::new());
        let mut separator = " ";
        for operand in &self.operands {
            let is_partner = operand.starts_with(PAIRING);
            text += if is_partner { " " } else { separator };
            separator = if is_partner { " " } else { ", " };
            starts.push(text.len());
            text += operand;
        }
        for modifier in &self.modifiers {
            text = text + " " + modifier;
        }
        (text, starts)
    }

    /// With each operand of eight hex digits as a literal, if there is any.
    pub fn with_literals(&self) -> Option<Pieces> {
        let mut pieces = None;
        for (index, operand) in self.operands.iter().enumerate() {
            if operand.strip_prefix("0x").is_some_and(|digits| digits.len() == 8 && is_hex(digits)) {
                pieces.get_or_insert_with(|| self.clone()).operands[index] = format!("lit({operand})");
            }
        }
        pieces
    }
}

/// What the modifiers are that a dialect leaves out, if any of them is not what it is in LLVM.
pub(super) fn defaults(dialect: Dialect) -> Option<&'static Spellings> {
    match dialect {
        Dialect::Amd => Some(&AMD_DEFAULTS),
        Dialect::Clrx => Some(&CLRX_DEFAULTS),
        _ => None,
    }
}

/// `s7` for `s[7:8]`, and the low half of the mask that instructions imply.
fn first_of_pair(operand: &str) -> Option<String> {
    if operand == implied_mask(Wave::W64.mask_dwords()).name {
        return Some(implied_mask(Wave::W32.mask_dwords()).name.to_owned());
    }
    let (file, range) = operand.split_once('[')?;
    Some(format!("{file}{}", range.split_once(':')?.0))
}

/// `name@abs32@hi+8` for `(name+8)>>32`, and likewise for `&0xffffffff`.
fn half_of_address(operand: &str) -> Option<String> {
    let operand = operand.replace(' ', "");
    let (sum, half) = operand
        .strip_suffix(">>32")
        .zip(Some("hi"))
        .or(operand.strip_suffix("&0xffffffff").zip(Some("lo")))?;
    let sum = sum.strip_prefix('(').and_then(|sum| sum.strip_suffix(')')).unwrap_or(sum);
    let name = Cursor::new(sum, 0).identifier().filter(|name| name.starts_with('.'))?;
    Some(format!("{name}@abs32@{half}{}", &sum[name.len()..]))
}

fn first_word(text: &str) -> &str {
    Cursor::new(text, 0).peek_word()
}

/// Where a written modifier comes among those of a syntax.
fn place(written: &str, syntax: &Syntax) -> Option<usize> {
    let word = first_word(written);
    syntax.modifiers.iter().position(|modifier| modifier.answers_to(word))
}

fn is_same_but_for_blanks(one: &str, other: &str) -> bool {
    let is_mark = |byte: &u8| *byte != b' ';
    one.bytes().filter(is_mark).eq(other.bytes().filter(is_mark))
}
