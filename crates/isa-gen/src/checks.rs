//! Which comparisons each operation's pseudocode has been through.

use crate::descriptions::Description;
use crate::emit::Output;
use crate::rows::Row;
use crate::source::{Data, Result};

pub fn mark(data: &Data, rows: &[Row], descriptions: &mut [Description]) -> Result<()> {
    for (index, check) in data.all("check").enumerate() {
        for line in &check.children {
            for name in &line.words {
                let Some(row) = rows.iter().position(|row| row.name == *name) else {
                    return line.fail(format!("there is no row `{name}`"));
                };
                descriptions[row].checks |= 1 << index;
            }
        }
    }
    Ok(())
}

pub fn emit(data: &Data, out: &mut Output) {
    let terms = data.all("check").map(|check| {
        format!("Term {{ names: {:?}, meaning: {:?} }}", check.words[1], check.rest(2).join(" "))
    });
    out.array("pub", "CHECKS", "Term", &terms.collect::<Vec<String>>());
}
