//! Writes a disassembly as assembly or as a listing.

use std::fmt::{self, Write};

use gfxasm_codec::decode::text::Text;

use super::items::Sink;
use super::{Disassembly, Item, ItemKind};

/// Starts the comment that lets the assembler find the target again.
pub const HEADER: &str = "; target: ";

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
        self.write(out, false)
    }

    /// Writes each instruction with its offset and words.
    pub fn write_listing(&self, out: &mut dyn Write) -> fmt::Result {
        self.write(out, true)
    }

    fn write(&self, out: &mut dyn Write, shows_words: bool) -> fmt::Result {
        self.walk(Sink::Lines { out, shows_words }).continue_value().ok_or(fmt::Error)
    }
}

/// Ends the line of an item whose text is in it from `start` on.
pub(super) fn complete(line: &mut Text, start: usize, item: &Item, shows_words: bool) {
    let mut reading = String::new();
    match item.kind {
        ItemKind::Label => line.push(':'),
        ItemKind::Comment => return line.extend(&["; ", item.remark, "\n"]),
        ItemKind::Section => {
            let name = line.take_since(start);
            line.extend(&["\t.section \"", &name, "\",\"ax\",@progbits"]);
        }
        // Beside its words, the nearest reading can stand for the bytes.
        ItemKind::Data if !shows_words || line.len() == start => {
            reading = line.take_since(start);
            push_data(line, item.bytes);
        }
        ItemKind::Instruction | ItemKind::Data => {}
    }
    if !item.remark.is_empty() {
        line.extend(&[" ; ", &reading, if reading.is_empty() { "" } else { ": " }, item.remark]);
    }
    line.push('\n');
}

fn push_data(line: &mut Text, bytes: &[u8]) {
    let (directive, unit) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    line.push_str(directive);
    for (index, number) in bytes.chunks(unit).enumerate() {
        line.push_str(if index == 0 { " 0x" } else { ", 0x" });
        line.number(number);
    }
}
