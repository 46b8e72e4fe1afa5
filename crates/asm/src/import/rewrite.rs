//! Rewrites an instruction that LLVM rejects, or that means more in its dialect, into LLVM's syntax.

use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::encode::{Encoded, Encoder, FixupKind, Mnemonic};
use gfxasm_codec::registers;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::{CLRX_DEFAULTS, Constants, Form, OVERSIZED_ADDRESSES, Operand, OperandKind, Role, Value};

use super::draft::Draft;
use super::scan::Scan;
use super::{Accepted, Dialect};

/// No dialect writes an instruction longer than this.
const LONGEST_REWRITE: usize = 1000;

#[derive(Clone)]
pub struct Rewrite {
    pub text: String,
    pub change: Change,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub description: &'static str,
    /// Whether the original could also be a mistake, or code for another processor.
    pub is_risky: bool,
}

const fn change(description: &'static str, is_risky: bool) -> Change {
    Change { description, is_risky }
}

const SPELLING: Change = change("LLVM spells or orders this differently", false);
const LITERAL: Change = change("eight hex digits stand for a literal in AMD's listings", false);
const FORMER_NAME: Change = change("this is an older name of the instruction", true);
const MASK: Change = change("the carry operand is left out, and taken to be vcc", true);
const OMITTED: Change = change("LLVM needs all operands written out", false);
const WIDTH: Change = change("the number of registers is not what the instruction uses", true);

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn strict(encoder: &mut Encoder, mut cursor: Cursor, symbols: &dyn Symbols) -> Fallible<Encoded> {
    let start = cursor.position();
    let mnemonic = cursor.identifier_inline().ok_or_else(|| cursor.expected("an instruction"))?;
    encoder.encode(mnemonic, cursor.since(start), cursor, symbols)
}

#[inline]
pub(super) fn in_dialect(
    encoder: &mut Encoder,
    dialect: Dialect,
    statement: &Cursor,
    symbols: &dyn Symbols,
) -> Fallible<Accepted> {
    let result = strict(encoder, *statement, symbols);
    let may_mean_more = |encoded: &Encoded| match dialect {
        // `S4` and `t0` pass as symbols.
        _ if encoded.fixup.is_some_and(|fixup| fixup.kind == FixupKind::Literal) => {
            dialect != Dialect::Llvm || !statement.bytes().contains(&b'@')
        }
        Dialect::Amd => statement.rest().has("0x"),
        Dialect::Clrx => {
            let modifiers = encoded.instruction.syntax().modifiers;
            modifiers.iter().any(|modifier| CLRX_DEFAULTS.meaning(modifier.name).is_some())
        }
        _ => false,
    };
    match result {
        Ok(encoded) if !may_mean_more(&encoded) => Ok(unchanged(encoded)),
        result => Rewriter { encoder, dialect, symbols }.rewrite(*statement, result),
    }
}

#[inline(always)]
pub(super) fn unchanged(encoded: Encoded) -> Accepted {
    Accepted { encoded, rewrite: None, changes_wave: false }
}

struct Rewriter<'a> {
    encoder: &'a mut Encoder,
    dialect: Dialect,
    symbols: &'a dyn Symbols,
}

impl Rewriter<'_> {
    #[cold]
    fn rewrite(&mut self, statement: Cursor, as_written: Fallible<Encoded>) -> Fallible<Accepted> {
        let mnemonic =
            Mnemonic::find(statement.peek_word()).filter(|_| statement.rest().len() <= LONGEST_REWRITE);
        let draft = |found| Draft::new(statement, found, self.encoder.target, self.dialect, self.symbols);
        let Some((mnemonic, draft)) = mnemonic.and_then(|found| Some((found, draft(found)?))) else {
            return as_written.map(unchanged);
        };
        let mut drafts = Vec::new();
        if let Some(draft) = draft.with_literals().filter(|_| self.dialect == Dialect::Amd) {
            drafts.push((draft, LITERAL));
        }
        let respelled_place = draft.is_respelled.then_some(drafts.len());
        if draft.is_respelled || as_written.is_err() {
            drafts.push((draft.clone(), SPELLING));
        }
        if as_written.is_err() {
            let forms = mnemonic.forms.iter().filter(|form| form.is_on(self.encoder.target.processor));
            forms.for_each(|form| self.add_completions(draft.clone(), form, &mut drafts));
        }
        // What is said about a draft points into a text that the user has never seen.
        let whole = Span::new(statement.position(), statement.position() + statement.rest().len());
        let repoint = |diagnostic: &mut Diagnostic| (diagnostic.span, diagnostic.fix) = (whole, None);
        let (warnings, mut result) = (std::mem::take(&mut self.encoder.warnings), as_written);
        for (place, (draft, change)) in drafts.into_iter().enumerate() {
            match self.attempt(draft, change, mnemonic) {
                Ok(accepted) => {
                    self.encoder.warnings.iter_mut().for_each(repoint);
                    return Ok(accepted);
                }
                Err(mut error) if respelled_place == Some(place) => {
                    repoint(&mut error);
                    result = Err(error);
                }
                Err(_) => {}
            }
        }
        self.encoder.warnings = warnings;
        result.map(unchanged)
    }

    /// Adds the draft with what some dialects leave out of that form, or name as they once did.
    fn add_completions(&self, mut draft: Draft, form: &Form, drafts: &mut Vec<(Draft, Change)>) {
        let (target, operands, given) = (self.encoder.target, form.syntax().operands, draft.operands.len());
        if form.role == Role::Former {
            draft.stem = form.operation().forms_on(target.processor).next().unwrap_or(form).name().to_owned();
            drafts.push((draft.clone(), FORMER_NAME));
        }
        let Some(missing @ 1..) = operands.len().checked_sub(given) else { return };
        let places = |is_wanted: fn(&Operand) -> bool| -> Vec<usize> {
            (0..operands.len()).filter(|&at| is_wanted(operands[at])).collect()
        };
        let (masks, repeats) = (places(Operand::is_lane_mask), places(is_repeat));
        // On GFX10, leaving out the carry is the usual slip for the instruction that has none.
        let may_lack_masks = self.dialect.is_listing() || target.with_wave(Wave::W32).is_none();
        if may_lack_masks && missing <= masks.len() && form.syntax().format.is_short() {
            let mask = registers::implied_mask(target.wave().mask_dwords()).name;
            for left_out in masks.windows(missing) {
                let mut draft = draft.clone();
                for &at in left_out {
                    draft.operands.insert(at.min(draft.operands.len()), mask.to_owned());
                }
                drafts.push((draft, MASK));
            }
        } else if given > 0 && missing == repeats.len() {
            for at in repeats {
                draft.operands.insert(at, draft.operands[at - 1].clone());
            }
            drafts.push((draft, OMITTED));
        } else if given == 0 && is_padding(form, target) {
            draft.operands.push("0".to_owned());
            drafts.push((draft, OMITTED));
        }
    }

    /// Encodes a draft, and takes the encoder's advice on the sizes that tools print wrongly.
    fn attempt(&mut self, mut draft: Draft, mut change: Change, mnemonic: Mnemonic) -> Fallible<Accepted> {
        let mut resized = 0u32;
        loop {
            let (text, starts) = draft.text();
            let error = match strict(self.encoder, Cursor::new(&text, 0), self.symbols) {
                Ok(encoded) => {
                    let rewrite = Some(Box::new(Rewrite { text, change }));
                    return Ok(Accepted { rewrite, ..unchanged(encoded) });
                }
                Err(error) => error,
            };
            let index = starts.partition_point(|&start| start <= error.span.start as usize).checked_sub(1);
            let index =
                index.filter(|&index| resized >> index & 1 == 0 && self.may_resize(mnemonic, index, &draft));
            let Some((index, fix)) = index.zip(error.fix.as_ref()).filter(|_| error.kind == Kind::Width)
            else {
                return Err(error);
            };
            let (start, end) = (starts[index], starts[index] + draft.operands[index].len());
            let around = text.get(start..fix.span.start as usize).zip(text.get(fix.span.end as usize..end));
            let Some((before, after)) = around else { return Err(error) };
            draft.operands[index] = format!("{before}{}{after}", fix.replacement);
            (resized, change) = (resized | 1 << index, WIDTH);
        }
    }

    fn may_resize(&self, mnemonic: Mnemonic, index: usize, draft: &Draft) -> bool {
        mnemonic.forms_on(self.encoder.target).map(Form::syntax).any(|syntax| {
            let is_double = |operand: &&Operand| {
                matches!(operand.kind, OperandKind::Value(Value { constants: Constants::Float64, .. }))
            };
            match syntax.operands.get(index).map(|operand| (operand.name, &operand.kind)) {
                Some((_, OperandKind::ImageAddress(address))) => {
                    self.dialect.is_listing() || !address.dim.exists()
                }
                Some((name, _)) if OVERSIZED_ADDRESSES.meaning(syntax.format.shown) == Some(name) => {
                    draft.operands.last().is_some_and(|base| base != "off")
                }
                Some((_, OperandKind::Value(_))) => {
                    self.dialect == Dialect::Amd && syntax.operands.iter().any(is_double)
                }
                _ => false,
            }
        })
    }
}

fn is_repeat(operand: &Operand) -> bool {
    matches!(operand.kind, OperandKind::Export { repeats: true, .. })
}

fn is_padding(form: &Form, target: Target) -> bool {
    matches!(decode(&[target.padding_word()], target), Decoded::Instruction(padding) if std::ptr::eq(padding.form, form))
}
