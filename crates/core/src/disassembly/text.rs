//! Writes a disassembly as assembly or as a listing.

use std::fmt::{self, Write};
use std::ops::ControlFlow;

use super::items::{Entry, Lead};
use super::{Disassembly, ItemKind};
use crate::decode::text::Text;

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
        self.write(out, Lead::Tab)
    }

    /// Writes each instruction with its offset and words.
    pub fn write_listing(&self, out: &mut dyn Write) -> fmt::Result {
        self.write(out, Lead::OffsetAndWords)
    }

    fn write(&self, out: &mut dyn Write, lead: Lead) -> fmt::Result {
        let mut text = Text::default();
        let flow = self.walk(lead, &mut text, &mut |text, entry| {
            if entry.kind != ItemKind::Instruction || !entry.remark.is_empty() {
                complete(text, entry, matches!(lead, Lead::OffsetAndWords));
            }
            text.push_first(b"\n", 1);
            if text.len() >= CHUNK {
                if out.write_str(text.since(0)).is_err() {
                    return ControlFlow::Break(());
                }
                text.truncate(0);
            }
            ControlFlow::Continue(())
        });
        if flow.is_break() { Err(fmt::Error) } else { out.write_str(text.since(0)) }
    }
}

/// Adds what a line needs beside its item's text.
#[inline(never)]
fn complete(line: &mut Text, entry: &Entry, shows_words: bool) {
    let mut reading = String::new();
    match entry.kind {
        ItemKind::Label => line.push(':'),
        ItemKind::Comment => return line.extend(&["; ", entry.remark]),
        ItemKind::Section => {
            let name = line.take_since(entry.start);
            line.extend(&["\t.section \"", &name, "\",\"ax\",@progbits"]);
        }
        // Beside its words, the nearest reading can stand for the bytes.
        ItemKind::Data if !shows_words || line.len() == entry.start => {
            reading = line.take_since(entry.start);
            push_data(line, entry.bytes);
        }
        ItemKind::Instruction | ItemKind::Data => {}
    }
    if !entry.remark.is_empty() {
        line.extend(&[" ; ", &reading, if reading.is_empty() { "" } else { ": " }, entry.remark]);
    }
}

fn push_data(line: &mut Text, bytes: &[u8]) {
    let (directive, unit) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    line.push_str(directive);
    for (index, number) in bytes.chunks(unit).enumerate() {
        line.push_str(if index == 0 { " 0x" } else { ", 0x" });
        number.iter().rev().for_each(|&byte| line.hex_digits(byte.into(), 2));
    }
}
