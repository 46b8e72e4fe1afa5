//! Writes a disassembly as assembly or as a listing.

use std::fmt::{self, Write};

use super::{Disassembly, Item, ItemKind};
use crate::export::{push_listing_start, push_number};

/// Starts the comment that lets the assembler find the target again.
pub(crate) const HEADER: &str = "; target: ";

/// Text is handed on in pieces of about this size.
const CHUNK: usize = 1 << 16;

impl Disassembly<'_> {
    /// Text that assembles to the same bytes.
    pub fn to_assembly(&self) -> String {
        let mut text = String::new();
        _ = self.write_assembly(&mut text);
        text
    }

    /// Writes what [`to_assembly`](Self::to_assembly) returns.
    pub fn write_assembly(&self, out: &mut dyn Write) -> fmt::Result {
        writeln!(out, "{HEADER}{}, wave{}", self.target, self.target.wave().lanes())?;
        self.write(out, |line, item| {
            line.push('\t');
            if item.kind == ItemKind::Instruction {
                line.push_str(item.text);
                return push_remark(line, "", item.remark);
            }
            push_data(line, item.bytes);
            push_remark(line, item.text, item.remark);
        })
    }

    /// Writes each instruction with its offset and words.
    pub fn write_listing(&self, out: &mut dyn Write) -> fmt::Result {
        self.write(out, |line, item| {
            push_listing_start(line, item.offset, item.bytes);
            if item.text.is_empty() {
                push_data(line, item.bytes)
            } else {
                line.push_str(item.text)
            }
            push_remark(line, "", item.remark);
        })
    }

    fn write(&self, out: &mut dyn Write, push_code: impl Fn(&mut String, &Item)) -> fmt::Result {
        let mut text = String::with_capacity(CHUNK + 1024);
        self.try_for_each(|item| {
            match item.kind {
                ItemKind::Instruction | ItemKind::Data => push_code(&mut text, item),
                ItemKind::Label => text.extend([item.text, ":"]),
                ItemKind::Section => text.extend(["\t.section \"", item.text, "\",\"ax\",@progbits"]),
                ItemKind::Comment => text.extend(["; ", item.remark]),
            }
            text.push('\n');
            if text.len() >= CHUNK {
                out.write_str(&text)?;
                text.clear();
            }
            Ok(())
        })?;
        out.write_str(&text)
    }
}

fn push_data(line: &mut String, bytes: &[u8]) {
    let (directive, unit) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    line.push_str(directive);
    for (index, number) in bytes.chunks(unit).enumerate() {
        line.push_str(if index == 0 { " 0x" } else { ", 0x" });
        push_number(line, number);
    }
}

#[inline]
fn push_remark(line: &mut String, reading: &str, remark: &str) {
    if !remark.is_empty() {
        line.extend([" ; ", reading, if reading.is_empty() { "" } else { ": " }, remark]);
    }
}
