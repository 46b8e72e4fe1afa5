//! Writes an assembled program with its offsets and words beside the source.

use std::fmt::{self, Write};

use gfxasm_codec::decode::text::Text;

use crate::parsed::TEXT;
use crate::program::Program;
use crate::row::RowKind;

/// The most bytes shown for one row of data.
const SHOWN: usize = 20;

impl Program {
    /// Writes each statement with its offset and words, given the text that was assembled.
    pub fn write_annotated(&self, source: &str, out: &mut dyn Write) -> fmt::Result {
        let (mut line, mut section) = (Text::default(), TEXT);
        for (index, row) in self.rows().enumerate() {
            line.truncate(0);
            if !row.bytes.is_empty() && row.section != section {
                section = row.section;
                line.extend(&[".section \"", section, "\",\"ax\"\n"]);
            }
            let has_expansion = || index + 1 < self.row_count() && self.row(index + 1).expansion.is_some();
            let is_long = row.bytes.len() > SHOWN;
            match row.kind {
                RowKind::Label => {}
                RowKind::Skipped => line.push_str("; skipped: "),
                RowKind::Directive if row.expansion.is_none() && has_expansion() => line.push_str("; "),
                _ if row.bytes.is_empty() => continue,
                _ => line.listing_start(row.offset, if is_long { &row.bytes[..8] } else { row.bytes }),
            }
            line.push_str(row.text(source));
            if is_long {
                line.push_str(&format!(" ; {} bytes in all", row.bytes.len()));
            }
            if let Some(relocation) = self.relocation(index) {
                line.push_str(&format!(" ; {relocation}"));
            }
            line.push('\n');
            out.write_str(line.since(0))?;
        }
        Ok(())
    }
}
