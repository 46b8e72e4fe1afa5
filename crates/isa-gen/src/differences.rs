//! The facts in differences.txt.

use crate::condition::having;
use crate::effects;
use crate::emit::{Output, list};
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
    emit_policies(data, processors, out)?;

    let mut splits = Vec::new();
    for entry in data.all("counted") {
        let counter = |name: &String| entry.locate(effects::counter(data, name));
        let earlier: Vec<String> = entry.rest(3).iter().map(counter).collect::<Result<_>>()?;
        let (own, most) = (counter(&entry.words[1])?, entry.number(2)?);
        splits.push(format!("SplitCounter {{ counter: {own}, most: {most}, earlier: &{} }}", list(&earlier)));
    }
    out.array("pub", "SPLIT_COUNTERS", "SplitCounter", &splits);
    Ok(())
}

fn emit_policies(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let mut policies = Vec::new();
    for entry in data.all("policy") {
        let hints = entry.locate(data.get("symbols", entry.word(1)?))?.word(1)?.to_uppercase();
        for line in &entry.children {
            line.rest(1).iter().try_for_each(|flag| line.locate(data.get("modifier", flag)).map(drop))?;
            let (symbol, flags, set) = (line.word(0)?, line.rest(1), having(data, processors, &[line])?);
            policies.push(format!(
                "Policy {{ hints: &{hints}, symbol: {symbol:?}, flags: &{flags:?}, processors: {set} }}"
            ));
        }
    }
    out.array("pub", "POLICIES", "Policy", &policies);
    Ok(())
}

/// The rows that `instead` lines give for this one, each with how it differs.
pub fn instead(data: &Data, row: &Row, rows: &[Row]) -> impl Iterator<Item = (usize, String)> {
    data.all("instead").filter_map(|entry| {
        let [_, own, other, difference @ ..] = entry.words.as_slice() else { return None };
        let other = other.replace('*', starred(own, &row.name)?);
        Some((rows.iter().position(|row| row.name == other)?, difference.join(" ")))
    })
}

/// For each row, the source of the `Equivalent` that an `equivalent` line gives it.
pub fn equivalents(data: &Data, rows: &[Row]) -> Result<Vec<Option<String>>> {
    let mut equivalents = vec![None; rows.len()];
    for entry in data.all("equivalent") {
        let (first, second, flag) = (entry.word(1)?, entry.word(2)?, entry.words.get(3));
        flag.map(|flag| entry.locate(data.get("modifier", flag))).transpose()?;
        let pair = |(index, row): (usize, &Row)| {
            let other = second.replace('*', starred(first, &row.name)?);
            Some([index, rows.iter().position(|row| row.name == other)?])
        };
        let pairs: Vec<[usize; 2]> = rows.iter().enumerate().filter_map(pair).collect();
        if pairs.is_empty() {
            return entry.fail(format!("no two rows fit `{first}` and `{second}`"));
        }
        for [own, other] in pairs.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]) {
            let source = format!("Equivalent {{ operation: &OPERATIONS[{other}], flag: {flag:?} }}");
            if equivalents[own].replace(source).is_some() {
                return entry.fail(format!("`{}` has two equivalents", rows[own].name));
            }
        }
    }
    Ok(equivalents)
}
