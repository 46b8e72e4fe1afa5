//! Converts between the three ways to name a place in a text: bytes, lines, and JavaScript's UTF-16 units.

use std::ops::Range;

use ropey::Rope;

/// Lines count from 0. A place past the end is the end, and one inside a character is that character's start.
#[derive(Clone, Default)]
pub struct TextIndex(Rope);

impl TextIndex {
    pub fn new(text: &str) -> TextIndex {
        let mut index = TextIndex(Rope::from_str(text));
        // As for the assembler, a run of carriage returns ends one line, with or without a line feed.
        for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
            if !text[at + 1..].starts_with(['\n', '\r']) {
                index.replace(at..at + 1, "\n");
            }
        }
        index
    }

    /// Follows an edit of the text. As in an editor, only line feeds end the lines of what is inserted.
    pub fn replace(&mut self, bytes: Range<usize>, insert: &str) {
        let (start, end) = (self.character_at(bytes.start), self.character_at(bytes.end));
        self.0.remove(start..end);
        self.0.insert(start, insert);
    }

    pub fn line_count(&self) -> usize {
        self.0.len_lines()
    }

    pub fn line_at(&self, byte: usize) -> usize {
        self.0.byte_to_line(byte.min(self.0.len_bytes()))
    }

    /// The bytes of a line, without the one that ends it. Past the last line there are none.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = |line| self.0.try_line_to_byte(line).unwrap_or(self.0.len_bytes());
        let has_end = line < self.line_count() - 1;
        start(line)..if has_end { start(line + 1) - 1 } else { self.0.len_bytes() }
    }

    pub fn unit_at(&self, byte: usize) -> usize {
        self.0.char_to_utf16_cu(self.character_at(byte))
    }

    pub fn byte_at(&self, unit: usize) -> usize {
        self.0.char_to_byte(self.0.utf16_cu_to_char(unit.min(self.0.len_utf16_cu())))
    }

    fn character_at(&self, byte: usize) -> usize {
        self.0.byte_to_char(byte.min(self.0.len_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "s_nop 0 ; é😀x\n\nv_nop\n; 漢字";

    #[test]
    fn offsets_convert_both_ways() {
        let index = TextIndex::new(TEXT);
        for byte in (0..=TEXT.len()).filter(|&byte| TEXT.is_char_boundary(byte)) {
            let unit = TEXT[..byte].encode_utf16().count();
            assert_eq!((index.unit_at(byte), index.byte_at(unit)), (unit, byte));
        }
    }

    #[test]
    fn places_past_the_end_or_inside_a_character_are_clamped() {
        let index = TextIndex::new(TEXT);
        assert_eq!(index.byte_at(1000), TEXT.len());
        assert_eq!(index.unit_at(1000), TEXT.encode_utf16().count());
        assert_eq!(index.byte_at(12), TEXT.find('😀').unwrap());
        assert_eq!((index.line_at(1000), index.line(usize::MAX)), (3, TEXT.len()..TEXT.len()));
    }

    #[test]
    fn each_kind_of_line_end_ends_one_line() {
        let text = "a\nb\r\nc\rd\r\r\ne\r\rf\x0c\u{2028}g";
        let index = TextIndex::new(text);
        let lines = "abcdefg".chars().map(|letter| index.line_at(text.find(letter).unwrap()));
        assert_eq!(Vec::from_iter(lines), [0, 1, 2, 3, 4, 5, 5]);
        assert_eq!(&text[index.line(2)], "c");
    }
}
