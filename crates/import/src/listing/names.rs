//! The names in a listing: labels that each shader defines anew, and symbols that only look like settings.

use foldhash::{HashMap, HashSet};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};
use gfxasm_codec::syntax::cursor::Cursor;

use crate::edits::Edits;

/// Tells apart the shaders of a listing.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// How many headers came before.
    pub part: u32,
    /// How many instructions that end a program came before.
    pub ends: u32,
}

#[derive(Default)]
pub(super) struct ListedNames<'a> {
    /// The definitions of each, in order: where the name stands, and what has to follow it.
    labels: HashMap<&'a str, Vec<(Span, &'static str, Scope)>>,
    symbols: HashSet<&'a str>,
    /// The operands of the statements.
    uses: Vec<(Cursor<'a>, Scope)>,
}

impl<'a> ListedNames<'a> {
    /// `end` is the colon, for a label whose span has to be replaced anyway.
    pub fn add_label(&mut self, name: &'a str, span: Span, end: &'static str, scope: Scope) {
        self.labels.entry(name).or_default().push((span, end, scope));
    }

    pub fn add_symbol(&mut self, name: &'a str) {
        self.symbols.insert(name);
    }

    pub fn add_use(&mut self, operands: Cursor<'a>, scope: Scope) {
        self.uses.push((operands, scope));
    }

    /// Those of the names that some statement has in its operands.
    pub fn used(&self, names: HashSet<&str>) -> HashSet<&'a str> {
        let uses = self.uses.iter().filter(|_| !names.is_empty());
        uses.flat_map(|&(operands, _)| words(operands))
            .map(|word| word.0)
            .filter(|word| names.contains(word))
            .collect()
    }

    /// Gives each definition of a label its own name, and each reference that of the one in its shader.
    /// Returns all names that are defined.
    pub fn settle(&self, edits: &mut Edits) -> HashSet<String> {
        let renamed =
            |name: &str, index: usize| if index == 0 { name.to_owned() } else { format!("{name}${index}") };
        let mut defined = HashSet::from_iter(self.symbols.iter().map(|&name| name.to_owned()));
        for (name, definitions) in &self.labels {
            for (index, &(span, end, _)) in definitions.iter().enumerate() {
                if index > 0 || !end.is_empty() {
                    edits.replace(span, &(renamed(name, index) + end));
                }
                defined.insert(renamed(name, index));
                if index > 0 {
                    let message =
                        "this label is defined again, so each branch takes the one in its own shader";
                    edits
                        .report
                        .add_once("labels", Diagnostic::new(Severity::Note, Kind::Listing, span, message));
                }
            }
        }
        let has_repeats = self.labels.values().any(|definitions| definitions.len() > 1);
        for &(operands, scope) in self.uses.iter().filter(|_| has_repeats) {
            for (name, span) in words(operands) {
                let Some(definitions) = self.labels.get(name) else { continue };
                let next = definitions.partition_point(|definition| definition.0.start < span.start);
                let distance = |&index: &usize| {
                    let other = definitions[index].2;
                    (other.part != scope.part, other.ends.abs_diff(scope.ends))
                };
                if let Some(index @ 1..) =
                    (next.saturating_sub(1)..definitions.len().min(next + 1)).min_by_key(distance)
                {
                    edits.replace(span, &renamed(name, index));
                }
            }
        }
        defined
    }
}

fn words(mut cursor: Cursor<'_>) -> impl Iterator<Item = (&str, Span)> {
    std::iter::from_fn(move || {
        let (start, word) = (cursor.position(), cursor.peek_word());
        cursor.advance(word.len().max(cursor.rest().chars().next()?.len_utf8()));
        Some((word, cursor.since(start)))
    })
    .filter(|(word, _)| !word.is_empty())
}
