//! `gpr_idx(SRC0,DST)`: the operands that register indexing applies to.

use gfxasm_isa::INDEX_MODES;

use super::Reader;
use crate::decode::text::Text;
use crate::diagnostic::{Diagnostic, Fallible, Kind};

pub fn all() -> u32 {
    INDEX_MODES.entries.iter().map(|mode| mode.value).sum()
}

pub fn read(reader: &mut Reader) -> Fallible<u32> {
    let mut modes = 0;
    while if modes == 0 { !reader.cursor.at_end() } else { reader.cursor.eat(b',') } {
        let start = reader.cursor.position();
        let mode = reader.name("an index mode", &INDEX_MODES)?;
        if modes & mode.value != 0 {
            return Err(Diagnostic::error(
                Kind::Conflict,
                reader.cursor.since(start),
                format!("{} is given twice", mode.name),
            ));
        }
        modes |= mode.value;
    }
    Ok(modes)
}

pub fn print(modes: u32, out: &mut Text) {
    out.push_str("gpr_idx(");
    out.separated(",", INDEX_MODES.entries.iter().filter(|mode| modes & mode.value != 0), |out, mode| {
        out.push_str(mode.name)
    });
    out.push(')');
}
