//! The worker's copy of the editor's text. The core counts in bytes and JavaScript in UTF-16 units.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A range in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Span {
    pub from: usize,
    pub to: usize,
}

/// Replaces a range, given in UTF-16 units.
#[derive(Debug, Deserialize, Serialize)]
pub struct Edit {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

#[derive(Clone, Copy, Default)]
struct LineStart {
    byte: usize,
    unit: usize,
}

pub struct Document {
    text: String,
    /// One for each line, and one more as if the last line also ended in a newline.
    starts: Vec<LineStart>,
}

impl Document {
    pub fn new(text: String) -> Document {
        let mut next = LineStart::default();
        let mut starts = vec![next];
        for line in text.split('\n') {
            next.byte += line.len() + 1;
            next.unit += units_in(line) + 1;
            starts.push(next);
        }
        Document { text, starts }
    }

    /// The document after `edits`, which are in order and all refer to the text as it is now.
    pub fn edited(&self, edits: &[Edit]) -> Document {
        let added: usize = edits.iter().map(|edit| edit.insert.len()).sum();
        let mut text = String::with_capacity(self.text.len() + added);
        let mut copied = 0;
        for edit in edits {
            let from = self.byte_at(edit.from).max(copied);
            text.push_str(&self.text[copied..from]);
            text.push_str(&edit.insert);
            copied = self.byte_at(edit.to).max(from);
        }
        text.push_str(&self.text[copied..]);
        Document::new(text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The bytes of a line, without its newline. Past the end, those of the last line.
    pub fn line(&self, line: usize) -> Range<usize> {
        let line = line.min(self.line_count() - 1);
        self.starts[line].byte..self.starts[line + 1].byte - 1
    }

    pub fn byte_at(&self, unit: usize) -> usize {
        let line = self.line_where(|start| start.unit <= unit);
        let (bytes, mut left) = (self.line(line), unit - self.starts[line].unit);
        if self.is_ascii(line) {
            return bytes.start + left.min(bytes.len());
        }
        for (offset, character) in self.text[bytes.clone()].char_indices() {
            let Some(rest) = left.checked_sub(character.len_utf16()) else { return bytes.start + offset };
            left = rest;
        }
        bytes.end
    }

    pub fn unit_at(&self, byte: usize) -> usize {
        let byte = byte.min(self.text.len());
        let line = self.line_where(|start| start.byte <= byte);
        let start = self.starts[line];
        if self.is_ascii(line) {
            return start.unit + byte - start.byte;
        }
        let before = self.text[start.byte..].char_indices().take_while(|(at, _)| start.byte + at < byte);
        start.unit + before.map(|(_, character)| character.len_utf16()).sum::<usize>()
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { from: self.unit_at(bytes.start), to: self.unit_at(bytes.end) }
    }

    pub fn edit(&self, bytes: Range<usize>, insert: String) -> Edit {
        let Span { from, to } = self.span(bytes);
        Edit { from, to, insert }
    }

    fn line_where(&self, is_at_or_before: impl FnMut(&LineStart) -> bool) -> usize {
        self.starts[..self.line_count()].partition_point(is_at_or_before) - 1
    }

    fn is_ascii(&self, line: usize) -> bool {
        let (start, next) = (self.starts[line], self.starts[line + 1]);
        next.byte - start.byte == next.unit - start.unit
    }
}

fn units_in(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "s_nop 0 ; é😀x\n\nv_nop\n; 漢字";

    #[test]
    fn offsets_convert_both_ways() {
        let document = Document::new(TEXT.into());
        for byte in (0..=TEXT.len()).filter(|&byte| TEXT.is_char_boundary(byte)) {
            let unit = TEXT[..byte].encode_utf16().count();
            assert_eq!((document.unit_at(byte), document.byte_at(unit)), (unit, byte));
        }
    }

    #[test]
    fn offsets_past_the_end_or_inside_a_character_are_clamped() {
        let document = Document::new(TEXT.into());
        assert_eq!(document.byte_at(1000), TEXT.len());
        assert_eq!(document.unit_at(1000), TEXT.encode_utf16().count());
        assert_eq!(document.byte_at(12), TEXT.find('😀').unwrap());
        assert_eq!(Document::new(String::new()).line(7), 0..0);
    }

    #[test]
    fn edits_refer_to_the_old_text() {
        let edit = |from, to, insert: &str| Edit { from, to, insert: insert.into() };
        let document =
            Document::new(TEXT.into()).edited(&[edit(0, 0, "a:\n"), edit(11, 13, ""), edit(16, 17, "s")]);
        assert_eq!(document.text(), "a:\ns_nop 0 ; éx\n\ns_nop\n; 漢字");
        assert_eq!(&document.text()[document.line(3)], "s_nop");
    }
}
