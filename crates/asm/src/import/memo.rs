//! Spares the encoder the statements that it has met before. The result never depends on it.

use std::cell::Cell;

use gfxasm_codec::diagnostic::Fallible;
use gfxasm_codec::encode::{Encoded, Encoder};
use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;

use super::recent::Recent;
use super::rewrite::{in_dialect, unchanged};
use super::{Accepted, Dialect, Record};

pub struct Memo {
    store: Store,
    /// The statement that was last looked for in vain, and its place in the store.
    wanted: Option<(*const [u8], usize)>,
}

enum Store {
    /// For a text that is read once.
    Recent(Recent),
    /// For an editor's text, which is read after each edit.
    Whole(Record),
}

impl Memo {
    pub fn new(record: Option<&Record>, text_bytes: usize) -> Memo {
        let store = match record {
            Some(record) => Store::Whole(record.clone()),
            None => Store::Recent(Recent::new(text_bytes)),
        };
        Memo { store, wanted: None }
    }

    /// What a statement of the source was before, if it was an instruction and nothing more.
    #[inline(always)]
    pub(super) fn recall(&mut self, encoder: &Encoder, dialect: Dialect, text: &[u8]) -> Option<Instruction> {
        let tag = tag(encoder, dialect);
        let found = match &mut self.store {
            Store::Recent(recent) => recent.find(tag, text).copied(),
            Store::Whole(record) => record.find(tag, text).map_err(Some),
        };
        self.wanted = if let Err(Some(place)) = found { Some((text, place)) } else { None };
        found.ok()
    }

    /// Does what [`in_dialect`] does.
    #[inline(always)]
    pub(super) fn encode(
        &mut self,
        encoder: &mut Encoder,
        dialect: Dialect,
        statement: &Cursor,
        symbols: &dyn Symbols,
    ) -> Fallible<Accepted> {
        let place = match self.wanted.take() {
            Some((text, place)) if std::ptr::eq(text, statement.bytes()) => Some(place),
            _ => None,
        };
        match &mut self.store {
            Store::Recent(recent) => {
                let was_asked = Cell::new(false);
                let watched = |name: &str| {
                    was_asked.set(true);
                    symbols.constant(name)
                };
                let outcome = in_dialect(encoder, dialect, statement, &watched);
                if let Some(place) = place
                    && !was_asked.get()
                    && let Some(instruction) = bare_instruction(&outcome, encoder)
                {
                    recent.keep(place, instruction);
                }
                outcome
            }
            Store::Whole(record) => {
                match place.map_or_else(|| record.find(tag(encoder, dialect), statement.bytes()), Err) {
                    Ok(instruction) => Ok(unchanged(Encoded { instruction, fixup: None })),
                    Err(place) => record.encode(place, encoder, dialect, statement, symbols),
                }
            }
        }
    }
}

/// The instruction that a statement has just given, unless there is more to be done or said.
#[inline(always)]
pub(super) fn bare_instruction<'a>(
    outcome: &'a Fallible<Accepted>,
    encoder: &Encoder,
) -> Option<&'a Instruction> {
    match outcome {
        Ok(Accepted { encoded: Encoded { instruction, fixup: None }, rewrite: None, .. })
            if encoder.warnings.is_empty() =>
        {
            Some(instruction)
        }
        _ => None,
    }
}

/// All that an outcome depends on, apart from the statement and its symbols.
#[inline(always)]
fn tag(encoder: &Encoder, dialect: Dialect) -> u16 {
    let target = encoder.target;
    (target.processor.index() as u16) << 8
        | (dialect as u16) << 2
        | u16::from(target.wave() == gfxasm_codec::Wave::W32) << 1
        | u16::from(encoder.suggestions_left == 0)
}
