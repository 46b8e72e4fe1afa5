//! How every statement was encoded, for an editor that reads its text again after each edit.

use std::cell::RefCell;
use std::rc::Rc;

use gfxasm_codec::diagnostic::{Fallible, Span};
use gfxasm_codec::distinct::{Distinct, Key};
use gfxasm_codec::encode::Encoder;
use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;

use super::memo::bare_instruction;
use super::rewrite::in_dialect;
use super::{Accepted, Dialect};

/// Its clones share what it remembers.
#[derive(Clone, Default)]
pub struct Record(Rc<RefCell<Entries>>);

#[derive(Default)]
struct Entries {
    distinct: Distinct,
    /// By the numbers of `distinct`.
    known: Vec<Known>,
}

enum Known {
    Nothing,
    Instruction(Instruction),
    More(Box<Entry>),
}

struct Entry {
    outcome: Fallible<Accepted>,
    /// Where the statement stood, which the spans in the outcome go by.
    position: u32,
    /// The outcome holds while these symbols have these values.
    asked: Vec<(String, Option<i64>)>,
}

impl Record {
    /// Comes before each reading of the text, and forgets what is of no more use.
    pub fn prepare(&self) {
        let Entries { distinct, known } = &mut *self.0.borrow_mut();
        if !distinct.rewind() {
            known.clear();
        }
    }

    /// A statement's instruction, if that is all there is to it; or else its place. `tag` stands for the
    /// encoder and the dialect.
    #[inline(never)]
    pub(super) fn find(&self, tag: u16, text: &[u8]) -> Result<Instruction, usize> {
        let Entries { distinct, known } = &mut *self.0.borrow_mut();
        let place = distinct.number(&Key { tag, code: &[], text });
        if place == known.len() {
            known.push(Known::Nothing);
        }
        if let Known::Instruction(instruction) = known.as_slice()[place] {
            Ok(instruction)
        } else {
            Err(place)
        }
    }

    /// Does what [`in_dialect`] does, for the statement that has this place.
    #[inline(never)]
    pub(super) fn encode(
        &self,
        place: usize,
        encoder: &mut Encoder,
        dialect: Dialect,
        statement: &Cursor,
        symbols: &dyn Symbols,
    ) -> Fallible<Accepted> {
        let mut entries = self.0.borrow_mut();
        let (known, position) = (&mut entries.known.as_mut_slice()[place], statement.position() as u32);
        let (had_warnings, suggestions) = (!encoder.warnings.is_empty(), encoder.suggestions_left);
        if let Known::More(entry) = known
            && !had_warnings
            && entry.asked.iter().all(|(name, value)| symbols.constant(name) == *value)
        {
            return entry.moved_to(position);
        }
        let asked = RefCell::new(Vec::new());
        let watched = |name: &str| {
            let value = symbols.constant(name);
            asked.borrow_mut().push((name.to_owned(), value));
            value
        };
        let outcome = in_dialect(encoder, dialect, statement, &watched);
        // What leaves a mark on the encoder has to be done again each time.
        if !had_warnings && encoder.warnings.is_empty() && encoder.suggestions_left == suggestions {
            let asked = asked.into_inner();
            *known = match bare_instruction(&outcome, encoder) {
                Some(&instruction) if asked.is_empty() => Known::Instruction(instruction),
                _ => Known::More(Box::new(Entry { outcome: outcome.clone(), position, asked })),
            };
        }
        outcome
    }
}

impl Entry {
    fn moved_to(&self, position: u32) -> Fallible<Accepted> {
        let distance = position.wrapping_sub(self.position);
        let shift = |span: &mut Span| {
            *span = Span { start: span.start.wrapping_add(distance), end: span.end.wrapping_add(distance) };
        };
        let mut outcome = self.outcome.clone();
        match &mut outcome {
            Ok(Accepted { encoded, rewrite: None, .. }) => {
                encoded.fixup.iter_mut().for_each(|fixup| shift(&mut fixup.span));
            }
            Ok(_) => {}
            Err(error) => {
                shift(&mut error.span);
                error.fix.iter_mut().for_each(|fix| shift(&mut fix.span));
            }
        }
        outcome
    }
}
