//! Rewrites an instruction that LLVM rejects, or that means more in its dialect, into LLVM's syntax.

use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{Fallible, Kind};
use gfxasm_codec::encode::{Encoded, Encoder, FixupKind, Mnemonic};
use gfxasm_codec::registers;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::{Constants, Form, OTHER_MNEMONICS, OVERSIZED_ADDRESSES, Operand, OperandKind, Role, Value};

use super::pieces::{Pieces, defaults};
use crate::detection::Dialect;

/// No dialect writes an instruction longer than this.
const LONGEST: usize = 1000;

#[derive(Clone)]
pub(crate) struct Respelling {
    pub text: String,
    pub change: Change,
}

#[derive(Clone, Copy)]
pub(crate) struct Change {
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

/// Encodes a statement in LLVM's syntax.
pub(super) fn strict(encoder: &mut Encoder, mut cursor: Cursor, symbols: &dyn Symbols) -> Fallible<Encoded> {
    let start = cursor.position();
    let mnemonic = cursor.identifier().ok_or_else(|| cursor.expected("an instruction"))?;
    encoder.encode(mnemonic, cursor.since(start), cursor, symbols)
}

/// An outcome, with the text that it is about if that is not the statement's own.
pub(super) type Outcome = (Fallible<Encoded>, Option<Respelling>);

/// `as_written` is what [`strict`] made of the statement.
pub(super) fn respell(
    encoder: &mut Encoder,
    dialect: Dialect,
    statement: &Cursor,
    symbols: &dyn Symbols,
    as_written: Fallible<Encoded>,
) -> Outcome {
    let may_mean_more = |encoded: &Encoded| match dialect {
        // `S4` and `t0` pass as symbols.
        _ if encoded.fixup.is_some_and(|fixup| fixup.kind == FixupKind::Literal) => {
            dialect != Dialect::Llvm || !statement.bytes().contains(&b'@')
        }
        Dialect::Amd if statement.rest().contains("0x") => true,
        _ => defaults(dialect).is_some_and(|defaults| {
            encoded
                .instruction
                .syntax()
                .modifiers
                .iter()
                .any(|modifier| defaults.meaning(modifier.name).is_some())
        }),
    };
    if as_written.as_ref().is_ok_and(|encoded| !may_mean_more(encoded)) {
        return (as_written, None);
    }
    let (mnemonic, operands) = statement.rest().split_at(statement.peek_word().len());
    if let Some(renamed) =
        OTHER_MNEMONICS.replaced(&mnemonic.to_ascii_lowercase()).filter(|_| as_written.is_err())
    {
        let text = renamed + operands;
        let renamed = Cursor::new(&text, 0);
        let result = strict(encoder, renamed, symbols);
        let (result, respelling) = respell(encoder, dialect, &renamed, symbols, result);
        return (result, respelling.or(Some(Respelling { text, change: SPELLING })));
    }
    Respeller { encoder, dialect, symbols }.respell(*statement, as_written)
}

struct Respeller<'a> {
    encoder: &'a mut Encoder,
    dialect: Dialect,
    symbols: &'a dyn Symbols,
}

impl Respeller<'_> {
    fn respell(&mut self, statement: Cursor, as_written: Fallible<Encoded>) -> Outcome {
        let mnemonic = Mnemonic::find(statement.peek_word()).filter(|_| statement.rest().len() <= LONGEST);
        let pieces = |found| Pieces::new(statement, found, self.encoder.target, self.dialect, self.symbols);
        let Some((mnemonic, pieces)) = mnemonic.and_then(|found| Some((found, pieces(found)?))) else {
            return (as_written, None);
        };
        let mut tries = Vec::new();
        if let Some(pieces) = pieces.with_literals().filter(|_| self.dialect == Dialect::Amd) {
            tries.push((pieces, LITERAL));
        }
        let respelled_place = pieces.is_respelled.then_some(tries.len());
        if pieces.is_respelled || as_written.is_err() {
            tries.push((pieces.clone(), SPELLING));
        }
        if as_written.is_err() {
            let forms = mnemonic.forms.iter().filter(|form| form.is_on(self.encoder.target.processor));
            forms.for_each(|form| self.add_completions(pieces.clone(), form, &mut tries));
        }
        let mut outcome = (as_written, None);
        for (place, (pieces, change)) in tries.into_iter().enumerate() {
            match self.attempt(pieces, change, mnemonic) {
                found @ (Ok(_), _) => return found,
                // An error in the respelled text is the one that helps.
                failed if respelled_place == Some(place) => outcome = failed,
                _ => {}
            }
        }
        outcome
    }

    /// Adds the spelling with what some dialects leave out of that form, or name as they once did.
    fn add_completions(&self, mut pieces: Pieces, form: &Form, tries: &mut Vec<(Pieces, Change)>) {
        let (target, operands, given) = (self.encoder.target, form.syntax().operands, pieces.operands.len());
        if form.role == Role::Former {
            pieces.stem =
                form.operation().forms_on(target.processor).next().unwrap_or(form).name().to_owned();
            tries.push((pieces.clone(), FORMER_NAME));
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
                let mut pieces = pieces.clone();
                for &at in left_out {
                    pieces.operands.insert(at.min(pieces.operands.len()), mask.to_owned());
                }
                tries.push((pieces, MASK));
            }
        } else if given > 0 && missing == repeats.len() {
            for at in repeats {
                pieces.operands.insert(at, pieces.operands[at - 1].clone());
            }
            tries.push((pieces, OMITTED));
        } else if given == 0 && is_padding(form, target) {
            pieces.operands.push("0".to_owned());
            tries.push((pieces, OMITTED));
        }
    }

    /// Encodes a spelling, and takes the encoder's advice on the sizes that tools print wrongly.
    fn attempt(&mut self, mut pieces: Pieces, mut change: Change, mnemonic: Mnemonic) -> Outcome {
        let mut resized = 0u32;
        loop {
            let (text, starts) = pieces.text();
            let error = match strict(self.encoder, Cursor::new(&text, 0), self.symbols) {
                Ok(encoded) => return (Ok(encoded), Some(Respelling { text, change })),
                Err(error) => error,
            };
            let index = starts.partition_point(|&start| start <= error.span.start as usize).checked_sub(1);
            let index =
                index.filter(|&index| resized >> index & 1 == 0 && self.may_resize(mnemonic, index, &pieces));
            let Some((index, fix)) = index.zip(error.fix.as_ref()).filter(|_| error.kind == Kind::Width)
            else {
                return (Err(error), Some(Respelling { text, change }));
            };
            let (start, end) = (starts[index], starts[index] + pieces.operands[index].len());
            let around = text.get(start..fix.span.start as usize).zip(text.get(fix.span.end as usize..end));
            let Some((before, after)) = around else {
                return (Err(error), Some(Respelling { text, change }));
            };
            pieces.operands[index] = format!("{before}{}{after}", fix.replacement);
            (resized, change) = (resized | 1 << index, WIDTH);
        }
    }

    fn may_resize(&self, mnemonic: Mnemonic, index: usize, pieces: &Pieces) -> bool {
        mnemonic.forms_on(self.encoder.target).map(Form::syntax).any(|syntax| {
            let is_double = |operand: &&Operand| {
                matches!(operand.kind, OperandKind::Value(Value { constants: Constants::Float64, .. }))
            };
            match syntax.operands.get(index).map(|operand| (operand.name, &operand.kind)) {
                Some((_, OperandKind::ImageAddress(address))) => {
                    self.dialect.is_listing() || !address.dim.exists()
                }
                Some((name, _)) if OVERSIZED_ADDRESSES.meaning(syntax.format.shown) == Some(name) => {
                    pieces.operands.last().is_some_and(|base| base != "off")
                }
                Some((_, OperandKind::Value(_))) => {
                    matches!(self.dialect, Dialect::Amd | Dialect::Clrx)
                        && syntax.operands.iter().any(is_double)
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
