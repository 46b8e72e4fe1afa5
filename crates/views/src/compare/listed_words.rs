//! Keeps the words that a listing gives beside a statement in step with it.

use gfxasm_asm::Row;
use gfxasm_codec::diagnostic::Span;

use super::Comparison;
use super::rows::dwords;

/// How tools write words: the bytes in a number, its prefix, and what stands between two.
const STYLES: [(usize, &str, &str); 6] =
    [(4, "", " "), (4, "0x", " "), (4, "0x", ", "), (1, "0x", ","), (1, "0x", ", "), (1, "", " ")];

impl Comparison {
    /// The edit that makes a row `statement`, and makes any words listed on its line `words`.
    pub(super) fn rewrite(&self, row: &Row, statement: String, words: &[u32]) -> (Span, String) {
        let ((line, start), own, old) = (self.line(row.line), row.span.range(), dwords(row.bytes));
        let before = line.get(..own.start.saturating_sub(start)).unwrap_or_default();
        let after = line.get(own.end.saturating_sub(start)..).unwrap_or_default();
        if let Some(new) = relisted(after, &old, words) {
            (Span::new(own.start, own.end + after.len()), statement + &new)
        } else if let Some(new) = relisted(before, &old, words) {
            (Span::new(start, own.end), new + &statement)
        } else {
            (row.span, statement)
        }
    }
}

/// The text with `new` in place of `old`, in the same style. An address comes before the words, and may equal them.
fn relisted(text: &str, old: &[u32], new: &[u32]) -> Option<String> {
    let lowered = text.to_ascii_lowercase();
    STYLES.into_iter().find_map(|style| {
        let listed = spell(old, style, false);
        let at = lowered.rfind(&listed).filter(|_| !listed.is_empty())?;
        let end = at + listed.len();
        Some([&text[..at], &spell(new, style, text[at..end] != listed), &text[end..]].concat())
    })
}

fn spell(words: &[u32], (size, prefix, separator): (usize, &str, &str), is_upper: bool) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let number = |bytes: &[u8]| {
        let mut digits = String::new();
        gfxasm_asm::export::push_number(&mut digits, bytes);
        prefix.to_owned() + &if is_upper { digits.to_ascii_uppercase() } else { digits }
    };
    bytes.chunks(size).map(number).collect::<Vec<_>>().join(separator)
}
