//! Writes machine code as text. Everything here can be read back as hex.

use std::fmt::Write;

use gfxasm_codec::decode::text::numbers;

/// Dwords such as `bf810000`, then any bytes that are left, with a space between each two.
pub fn push_hex(out: &mut String, bytes: &[u8]) {
    for (index, number) in numbers(bytes).enumerate() {
        if index > 0 {
            out.push(' ');
        }
        push_number(out, number);
    }
}

/// The hex digits of a number, given its bytes in memory order.
pub fn push_number(out: &mut String, bytes: &[u8]) {
    for byte in bytes.iter().rev() {
        for digit in [byte >> 4, byte & 15] {
            out.push(b"0123456789abcdef"[usize::from(digit)].into());
        }
    }
}

/// A line of dwords. Bytes that are left get their own, so that no dword looks like their address.
pub fn push_hex_line(out: &mut String, bytes: &[u8]) {
    let (dwords, rest) = bytes.split_at(bytes.len() & !3);
    for part in [dwords, rest].into_iter().filter(|part| !part.is_empty()) {
        push_hex(out, part);
        out.push('\n');
    }
}

/// Rows of code, each with the text that it stands for.
pub trait Rows<'a>: IntoIterator<Item = (&'a [u8], &'a str)> {}

impl<'a, T: IntoIterator<Item = (&'a [u8], &'a str)>> Rows<'a> for T {}

/// Calls `line` with whole dwords, a few at a time. A row that ends inside a dword passes its last
/// bytes on to the next.
fn in_dwords(
    rows: &mut dyn Iterator<Item = (&[u8], &str)>,
    line: &mut dyn FnMut(&[u8], &str) -> std::fmt::Result,
) -> std::fmt::Result {
    let mut pending = Vec::new();
    for (bytes, mut text) in rows {
        for part in bytes.chunks(if bytes.len() <= 20 { 20 } else { 16 }) {
            pending.extend_from_slice(part);
            let whole = pending.len() & !3;
            if whole > 0 {
                line(&pending[..whole], std::mem::take(&mut text))?;
                pending.drain(..whole);
            }
        }
    }
    if pending.is_empty() { Ok(()) } else { line(&pending, "") }
}

/// One line of dwords for each row.
pub fn write_hex<'a>(out: &mut dyn Write, rows: impl Rows<'a>) -> std::fmt::Result {
    let mut line = String::new();
    in_dwords(&mut rows.into_iter(), &mut |bytes, _| {
        line.clear();
        push_hex_line(&mut line, bytes);
        out.write_str(&line)
    })
}

/// A C array with each row's text in a comment. It holds dwords, or bytes if `size` is not a multiple of four.
pub fn write_c<'a>(out: &mut dyn Write, size: usize, rows: impl Rows<'a>) -> std::fmt::Result {
    let unit = if size.is_multiple_of(4) { 4 } else { 1 };
    writeln!(out, "#include <stdint.h>\n\nstatic const uint{}_t code[] = {{", 8 * unit)?;
    let mut line = String::new();
    in_dwords(&mut rows.into_iter(), &mut |bytes, text| {
        line.clear();
        for number in bytes.chunks(unit) {
            line.push_str(" 0x");
            push_number(&mut line, number);
            line.push(',');
        }
        // A backslash or its trigraph at the end of a comment would swallow the next line.
        // A comment inside a statement can hold a line break, which would end this one.
        match text.replace(['\n', '\r'], " ").trim_end_matches(['\\', '/', ' ', '\t']) {
            "" => writeln!(out, "   {line}"),
            text => writeln!(out, "   {line:24} // {text}"),
        }
    })?;
    out.write_str("};\n")
}
