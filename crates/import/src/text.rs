//! Small questions about words.

use std::borrow::Cow;

pub(crate) fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// For matching phrases: a non-breaking space becomes two blanks, and people change tabs.
pub(crate) fn single_spaced(text: &str) -> Cow<'_, str> {
    if !text.contains("  ") && !text.contains('\t') {
        return Cow::Borrowed(text);
    }
    Cow::Owned(Vec::from_iter(text.split_ascii_whitespace()).join(" "))
}

pub(crate) fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn without_0x(text: &str) -> &str {
    if matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]) { &text[2..] } else { text }
}

/// The value of some hex digits, if it has at most 64 bits.
pub(crate) fn hex_value(digits: &str) -> Option<u64> {
    is_hex(digits).then(|| u64::from_str_radix(digits, 16).ok())?
}

#[test]
fn hex_values_have_only_digits_and_64_bits() {
    assert_eq!(hex_value("00ffffFFFFffffFFFF"), Some(u64::MAX));
    assert_eq!(["", "10000000000000000", "+1", "1g", "\u{11}", "@"].map(hex_value), [None; 6]);
}
