//! Makes sense of what people paste or save: which kind of input it is, from which tool, for which
//! processor. Dialects are rewritten here, so that there is only one parser.

mod agreement;
mod clean;
mod detection;
mod draft;
mod elf;
mod file;
mod foreign;
mod headers;
mod hex;
mod hex_line;
mod hex_reader;
mod hex_style;
mod jury;
mod lenient;
mod lines;
mod listing;
mod memo;
mod plausibility;
mod recent;
mod record;
mod resemblance;
mod respell;
mod rewrite;
pub mod scan;
mod survey;

use std::borrow::Cow;

pub use self::agreement::agrees;
pub use self::clean::{CleanText, whole_characters};
pub use self::detection::{ByteOrder, Detection, Dialect, InputKind, Options};
pub use self::file::{File, InputError, open_file, read_binary, read_file, read_text, take_binary};
pub use self::foreign::later_generation_help;
pub use self::hex::read_surveyed_hex;
pub use self::hex::{HexDump, read_hex};
pub use self::jury::Jury;
pub use self::lenient::{Accepted, LenientEncoder};
pub use self::lines::{Line, Lines, without_comment};
pub use self::listing::{Heading, Peeled, Words, repeat_count};
pub use self::memo::Memo;
pub use self::plausibility::detect_code;
pub use self::record::Record;
pub use self::resemblance::looks_like_instruction;
use self::scan::Scan;
pub use self::survey::Survey;

pub(crate) fn lower_case(text: &str) -> Cow<'_, str> {
    match text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => Cow::Owned(text.to_ascii_lowercase()),
        false => Cow::Borrowed(text),
    }
}

/// For matching phrases: a non-breaking space becomes two blanks, and people change tabs.
fn single_spaced(text: &str) -> Cow<'_, str> {
    if !text.has("  ") && !text.has("\t") {
        return Cow::Borrowed(text);
    }
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        spaced += if spaced.is_empty() { "" } else { " " };
        spaced += word;
    }
    Cow::Owned(spaced)
}

fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_0x(text: &str) -> &str {
    if matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]) { &text[2..] } else { text }
}

/// The value of some hex digits, if it has at most 64 bits.
fn hex_value(digits: &str) -> Option<u64> {
    let mut value = 0u64;
    for &digit in digits.as_bytes() {
        let digit = match digit | 0x20 {
            _ if value >> 60 != 0 => return None,
            letter @ b'a'..=b'f' => letter - b'a' + 10,
            _ if digit.is_ascii_digit() => digit - b'0',
            _ => return None,
        };
        value = value << 4 | u64::from(digit);
    }
    (!digits.is_empty()).then_some(value)
}

#[test]
fn hex_values_have_only_digits_and_64_bits() {
    assert_eq!(hex_value("00ffffFFFFffffFFFF"), Some(u64::MAX));
    assert_eq!(["", "10000000000000000", "+1", "1g", "\u{11}", "@"].map(hex_value), [None; 6]);
}
