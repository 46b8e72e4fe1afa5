//! The worker's copy of the editor's text. The core counts in bytes and JavaScript in UTF-16 units.

use std::ops::Range;

use gfxasm_views::TextIndex;
use gfxasm_views::compare::Unchanged;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A range of the text, in UTF-16 units from its start.
#[derive(Serialize, Tsify)]
pub struct Span {
    pub from: usize,
    pub to: usize,
}

/// Replaces a range, given in UTF-16 units.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Edit {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

#[derive(Default)]
pub struct Document {
    text: String,
    index: TextIndex,
}

impl Document {
    pub fn new(text: String) -> Document {
        Document { index: TextIndex::new(&text), text }
    }

    /// Makes `edits`, which are in order and all refer to the text as it is now.
    pub fn apply(&mut self, edits: &[Edit]) -> Unchanged {
        let before = self.index.clone();
        let start = edits.first().map_or(0, |edit| before.byte_at(edit.from));
        let (mut changed, mut copied) = (String::new(), start);
        for edit in edits {
            let from = before.byte_at(edit.from).max(copied);
            let to = before.byte_at(edit.to).max(from);
            changed += &self.text[copied..from];
            let at = start + changed.len();
            self.index.replace(at..at + to - from, &edit.insert);
            changed += &edit.insert;
            copied = to;
        }
        self.text.replace_range(start..copied, &changed);
        Unchanged { first: before.line_at(start), last: before.line_count() - 1 - before.line_at(copied) }
    }

    pub fn is_replaced_by(&self, edit: &Edit) -> bool {
        edit.from == 0 && self.index.byte_at(edit.to) == self.text.len()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn index(&self) -> &TextIndex {
        &self.index
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { from: self.index.unit_at(bytes.start), to: self.index.unit_at(bytes.end) }
    }

    /// The edit that replaces some bytes, for the page to make.
    pub fn edit(&self, bytes: Range<usize>, insert: &str) -> Edit {
        let Span { from, to } = self.span(bytes);
        Edit { from, to, insert: insert.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "s_nop 0 ; é😀x\n\nv_nop\n; 漢字";

    #[test]
    fn edits_refer_to_the_old_text() {
        let edit = |from, to, insert: &str| Edit { from, to, insert: insert.into() };
        let mut document = Document::new(TEXT.into());
        let unchanged = document.apply(&[edit(0, 0, "a:\n"), edit(11, 13, ""), edit(16, 17, "s")]);
        assert_eq!((unchanged.first, unchanged.last), (0, 1));
        assert_eq!(document.text(), "a:\ns_nop 0 ; éx\n\ns_nop\n; 漢字");
        assert_eq!(&document.text()[document.index.line(3)], "s_nop");
    }

    #[test]
    fn any_edit_leaves_the_lines_of_a_fresh_document() {
        let lines = |index: &TextIndex| Vec::from_iter((0..index.line_count()).map(|line| index.line(line)));
        let units = TEXT.encode_utf16().count() + 2;
        for (from, to) in (0..units).flat_map(|from| (from..units).map(move |to| (from, to))) {
            for insert in ["", "\n", "😀\n\né"] {
                let mut document = Document::new(TEXT.into());
                let [start, end] = [from, to].map(|unit| document.index.byte_at(unit));
                let expected = [&TEXT[..start], insert, &TEXT[end..]].concat();
                document.apply(&[Edit { from, to, insert: insert.into() }]);
                assert_eq!(document.text(), expected);
                assert_eq!(lines(&document.index), lines(&TextIndex::new(&expected)));
            }
        }
    }
}
