//! The facts in differences.txt.

use crate::condition::having;
use crate::emit::{Output, camel_case};
use crate::processors::Processor;
use crate::rows::Row;
use crate::source::{Data, Result, starred};

pub fn emit(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let mut pairs = Vec::new();
    for entry in data.all("counterpart") {
        let names = [entry.word(1)?, entry.word(2)?];
        names.iter().try_for_each(|name| entry.locate(data.get("modifier", name)).map(drop))?;
        pairs.push(format!("{names:?}"));
    }
    out.array("pub", "COUNTERPARTS", "[&str; 2]", &pairs);

    let mut caveats = Vec::new();
    for entry in data.all("caveat") {
        let side = having(data, processors, &[entry])?;
        caveats.push(format!(
            "Caveat {{ about: CaveatSubject::{}, names: &{:?}, text: {:?}, one_side: {} }}",
            camel_case(entry.word(1)?),
            entry.word(2)?.split(',').collect::<Vec<&str>>(),
            entry.rest(3).join(" "),
            if entry.condition.is_empty() { "None".to_owned() } else { format!("Some({side})") },
        ));
    }
    out.array("pub", "CAVEATS", "Caveat", &caveats);
    Ok(())
}

/// The row that the first fitting `instead` line gives for this one, and how it differs.
pub fn instead(data: &Data, row: &Row, rows: &[Row]) -> Option<(usize, String)> {
    data.all("instead").find_map(|entry| {
        let [_, own, other, difference @ ..] = entry.words.as_slice() else { return None };
        let other = other.replace('*', starred(own, &row.name)?);
        Some((rows.iter().position(|row| row.name == other)?, difference.join(" ")))
    })
}
