//! The worker's copy of the editor's text. The core counts in bytes and JavaScript in UTF-16 units.

use std::ops::Range;

use wasm_bindgen::JsValue;

use crate::json::{self, Json, Value, object};

/// A range in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: usize,
    pub to: usize,
}

/// Replaces a range, given in UTF-16 units.
pub struct Edit {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

impl Value for Span {
    fn write(&self, json: &mut String) {
        object! { from: self.from, to: self.to }.write(json);
    }
}

impl From<JsValue> for Edit {
    fn from(edit: JsValue) -> Edit {
        let insert = json::string(&json::member(&edit, "insert"));
        Edit { from: json::count(&edit, "from"), to: json::count(&edit, "to"), insert }
    }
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
        let mut starts = vec![LineStart::default()];
        add_starts(&mut starts, &text);
        Document { text, starts }
    }

    /// Makes `edits`, which are in order and all refer to the text as it is now. Only the lines
    /// from the first edit to the last are read again.
    pub fn apply(&mut self, edits: &[Edit]) {
        let (Some(first), Some(last)) = (edits.first(), edits.last()) else { return };
        let first = self.line_where(&|start| start.unit <= first.from);
        let last = self.line_where(&|start| start.unit <= last.to).max(first);
        let old = self.line(first).start..self.line(last).end;
        let (mut ranges, mut copied) = (Vec::new(), old.start);
        for edit in edits {
            let from = self.byte_at(edit.from).max(copied).min(old.end);
            ranges.push(copied - old.start..from - old.start);
            copied = self.byte_at(edit.to).max(from).min(old.end);
        }
        let rest = self.text.split_off(old.start);
        for (kept, edit) in ranges.into_iter().zip(edits) {
            self.text.push_str(&rest[kept]);
            self.text.push_str(&edit.insert);
        }
        self.text.push_str(&rest[copied - old.start..]);
        let lines = &self.text[old.start..self.text.len() - (rest.len() - old.len())];

        let later = self.starts.split_off(last + 1);
        self.starts.truncate(first + 1);
        let (was, is) = (later[0], add_starts(&mut self.starts, lines));
        for start in &later[1..] {
            self.starts.push(LineStart {
                byte: start.byte - was.byte + is.byte,
                unit: start.unit - was.unit + is.unit,
            });
        }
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
        let line = self.line_where(&|start| start.unit <= unit);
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
        let line = self.line_where(&|start| start.byte <= byte);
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

    /// The edit that replaces some bytes, for the page to make.
    pub fn edit(&self, bytes: Range<usize>, insert: &str) -> Json {
        let Span { from, to } = self.span(bytes);
        object! { from, to, insert }
    }

    fn line_where(&self, is_at_or_before: &dyn Fn(&LineStart) -> bool) -> usize {
        self.starts[..self.line_count()].partition_point(is_at_or_before) - 1
    }

    fn is_ascii(&self, line: usize) -> bool {
        let (start, next) = (self.starts[line], self.starts[line + 1]);
        next.byte - start.byte == next.unit - start.unit
    }
}

/// Adds the start after each of `lines`, the first of which is at the last of `starts`. Returns the last.
fn add_starts(starts: &mut Vec<LineStart>, lines: &str) -> LineStart {
    let mut next = starts[starts.len() - 1];
    let (is_ascii, mut start) = (lines.is_ascii(), 0);
    for end in memchr::memchr_iter(b'\n', lines.as_bytes()).chain([lines.len()]) {
        next.byte += end - start + 1;
        next.unit +=
            1 + if is_ascii { end - start } else { lines[start..end].chars().map(char::len_utf16).sum() };
        start = end + 1;
        starts.push(next);
    }
    next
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
        let mut document = Document::new(TEXT.into());
        document.apply(&[edit(0, 0, "a:\n"), edit(11, 13, ""), edit(16, 17, "s")]);
        assert_eq!(document.text(), "a:\ns_nop 0 ; éx\n\ns_nop\n; 漢字");
        assert_eq!(&document.text()[document.line(3)], "s_nop");
    }

    #[test]
    fn any_edit_leaves_the_lines_of_a_fresh_document() {
        let starts =
            |document: &Document| Vec::from_iter(document.starts.iter().map(|at| (at.byte, at.unit)));
        let units = TEXT.encode_utf16().count() + 2;
        for (from, to) in (0..units).flat_map(|from| (from..units).map(move |to| (from, to))) {
            for insert in ["", "\n", "😀\n\né"] {
                let mut document = Document::new(TEXT.into());
                let expected =
                    [&TEXT[..document.byte_at(from)], insert, &TEXT[document.byte_at(to)..]].concat();
                document.apply(&[Edit { from, to, insert: insert.into() }]);
                assert_eq!(document.text(), expected);
                assert_eq!(starts(&document), starts(&Document::new(expected)));
            }
        }
    }
}
