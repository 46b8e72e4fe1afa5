//! Remembers how statements were encoded, for an editor that reads its text again after each edit.

use std::cell::RefCell;
use std::rc::Rc;

use super::rewrite::in_dialect;
use super::{Accepted, Dialect};
use crate::diagnostic::{Fallible, Span};
use crate::distinct::{Distinct, Key};
use crate::encode::Encoder;
use crate::syntax::cursor::Cursor;
use crate::syntax::expression::Symbols;

/// Its clones share what it remembers.
#[derive(Clone, Default)]
pub(crate) struct Memo(Rc<RefCell<Entries>>);

#[derive(Default)]
struct Entries {
    distinct: Distinct,
    /// By the numbers of `distinct`.
    known: Vec<Option<Entry>>,
}

struct Entry {
    outcome: Fallible<Accepted>,
    /// Where the statement stood, which the spans in the outcome go by.
    position: u32,
    /// The outcome holds while these symbols have these values.
    symbols: Vec<(String, Option<i64>)>,
}

/// Notes each symbol that is asked for, with the answer.
struct Witness<'a> {
    symbols: &'a dyn Symbols,
    asked: RefCell<Vec<(String, Option<i64>)>>,
}

impl Symbols for Witness<'_> {
    fn constant(&self, name: &str) -> Option<i64> {
        let value = self.symbols.constant(name);
        self.asked.borrow_mut().push((name.to_owned(), value));
        value
    }
}

impl Memo {
    /// Comes before each reading of the text, and forgets what is of no more use.
    pub fn prepare(&self) {
        let Entries { distinct, known } = &mut *self.0.borrow_mut();
        if !distinct.rewind() {
            known.clear();
        }
    }

    /// Does what [`in_dialect`] does.
    pub(super) fn encode(
        &self,
        encoder: &mut Encoder,
        dialect: Dialect,
        statement: Cursor,
        symbols: &dyn Symbols,
    ) -> Fallible<Accepted> {
        let Entries { distinct, known } = &mut *self.0.borrow_mut();
        let (position, suggestions) = (statement.position() as u32, encoder.suggestions_left);
        let number = distinct.number(&Key { tag: tag(encoder, dialect), code: &[], text: statement.rest() });
        if number == known.len() {
            known.push(None);
        }
        let had_warnings = !encoder.warnings.is_empty();
        if let Some(entry) = &known.as_slice()[number]
            && !had_warnings
            && entry.symbols.iter().all(|(name, value)| symbols.constant(name) == *value)
        {
            return entry.moved_to(position);
        }
        let witness = Witness { symbols, asked: RefCell::default() };
        let outcome = in_dialect(encoder, dialect, statement, &witness);
        // What leaves a mark on the encoder has to be done again each time.
        if !had_warnings && encoder.warnings.is_empty() && encoder.suggestions_left == suggestions {
            let symbols = witness.asked.into_inner();
            known[number] = Some(Entry { outcome: outcome.clone(), position, symbols });
        }
        outcome
    }
}

/// All that an outcome depends on, apart from the statement and its symbols.
#[inline]
fn tag(encoder: &Encoder, dialect: Dialect) -> u16 {
    let target = encoder.target;
    (target.processor.index() as u16) << 8
        | (dialect as u16) << 2
        | u16::from(target.wave() == crate::Wave::W32) << 1
        | u16::from(encoder.suggestions_left == 0)
}

impl Entry {
    #[inline]
    fn moved_to(&self, position: u32) -> Fallible<Accepted> {
        if let Ok(Accepted { encoded, rewrite: None, .. }) = self.outcome
            && encoded.fixup.is_none()
        {
            return Ok(Accepted { encoded, rewrite: None, changes_wave: false });
        }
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
