//! Bytes as data directives.

use std::fmt::Write;

use crate::export::push_number;

/// A shorter run of one value is written out.
pub(super) const SHORTEST_RUN: usize = 8;
const SHORTEST_TEXT: usize = 8;
const LONGEST_TEXT: usize = 1024;
const VALUES_PER_LINE: usize = 4;

/// Writes one line for the start of some bytes, which are at that offset. Returns how many it took.
pub(super) fn line(bytes: &[u8], offset: usize, out: &mut String) -> usize {
    let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
    if zeros >= 2 * SHORTEST_RUN {
        let taken = if zeros == bytes.len() { zeros } else { zeros - (offset + zeros) % 4 };
        _ = writeln!(out, "\t.zero {taken}");
        return taken;
    }
    let letters = bytes
        .iter()
        .take(LONGEST_TEXT)
        .take_while(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
        .count();
    if letters >= SHORTEST_TEXT && bytes.get(letters) == Some(&0) {
        _ = writeln!(out, "\t.asciz {}", string(&bytes[..letters]));
        return letters + 1;
    }
    let (directive, unit, most) = match offset % 4 {
        0 if bytes.len() >= 4 => (".long", 4, 4 * VALUES_PER_LINE),
        into => (".byte", 1, 4 - into),
    };
    let taken = most.min(bytes.len() - bytes.len() % unit);
    out.extend(["\t", directive]);
    for (index, value) in bytes[..taken].chunks(unit).enumerate() {
        out.push_str(if index == 0 { " 0x" } else { ", 0x" });
        push_number(out, value);
    }
    out.push('\n');
    taken
}

pub(super) fn all(mut bytes: &[u8], out: &mut String) {
    let size = bytes.len();
    while !bytes.is_empty() {
        bytes = &bytes[line(bytes, size - bytes.len(), out)..];
    }
}

/// In quotes, with escapes.
pub(super) fn string(bytes: &[u8]) -> String {
    let mut text = "\"".to_owned();
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            b'\n' => text += "\\n",
            b' '..=b'~' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text + "\""
}
