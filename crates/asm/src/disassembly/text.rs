//! Writes a disassembly as assembly or as a listing.

use std::fmt::{self, Write};

use super::plan::Disassembly;
use super::walk::Sink;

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
