//! Undoes what editors, terminals and forums do to characters.

use gfxasm_asm::source::string_length;

/// Replaces typographic and invisible characters outside strings, colour codes and odd line ends.
/// Each replacement is as long as what it replaces, so spans hold in the original.
pub(crate) fn plain_characters(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    let mut strings_close = true;
    while let Some(at) = rest.bytes().position(|byte| !matches!(byte, b' '..=b'~' | b'\t') || byte == b'"') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let Some(character) = rest.chars().next() else { break };
        let mut length = character.len_utf8();
        let in_exponent = matches!(text.as_bytes(), [.., b'0'..=b'9' | b'.', b'e' | b'E']);
        let replacement = match character {
            '"' if strings_close => {
                let string = string_length(rest.as_bytes()).filter(|&length| !rest[..length].contains('\r'));
                (strings_close, length) = (string.is_some(), string.unwrap_or(1));
                &rest[..length]
            }
            '\r' if rest[1..].trim_start_matches('\r').starts_with('\n') => {
                length = rest.len() - rest.trim_start_matches('\r').len();
                ""
            }
            '\r' => {
                (strings_close, length) = (true, rest.len() - rest.trim_start_matches('\r').len());
                text.extend(std::iter::repeat_n('\n', length - 1));
                rest = &rest[length - 1..];
                length = 1;
                "\n"
            }
            '\n' => {
                strings_close = true;
                "\n"
            }
            '\u{1b}' => {
                let digits =
                    rest.bytes().skip(2).take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
                let is_colour = rest[1..].starts_with('[')
                    && rest.as_bytes().get(2 + digits).is_some_and(u8::is_ascii_alphabetic);
                length = if is_colour { digits + 3 } else { 1 };
                ""
            }
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => {
                if in_exponent {
                    "-00"
                } else {
                    "-"
                }
            }
            '\u{201c}' | '\u{201d}' if text.ends_with([' ', '\t', ',']) => "\"",
            '\u{201d}' => "\"  ",
            '\u{2026}' => "...",
            '\u{ff0c}' => ",",
            '\u{ff1a}' => ":",
            '\u{ff1b}' => ";",
            '\u{feff}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{ad}'
            | '\u{1a}' => "",
            _ if character.is_whitespace() => "",
            _ => &rest[..length],
        };
        text.extend(std::iter::repeat_n(' ', length - replacement.len()));
        text.push_str(replacement);
        rest = &rest[length..];
    }
    text + rest
}
