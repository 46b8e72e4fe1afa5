//! The tables in spellings.txt.

use crate::emit::Output;
use crate::source::{Data, Result};

pub fn emit(data: &Data, out: &mut Output) -> Result<()> {
    for table in data.all("spellings") {
        let mut lines = String::new();
        for line in &table.children {
            lines += &format!("{} {}\n", line.word(0)?, line.rest(1).join(" "));
        }
        out.line(format!("pub static {}: Spellings = Spellings({lines:?});", table.word(1)?.to_uppercase()));
    }
    Ok(())
}
