//! Writes the table of operations.

use crate::descriptions::Description;
use crate::differences;
use crate::emit::{Output, camel_case, list, optional};
use crate::forms::Forms;
use crate::rows::{Detail, Row};
use crate::source::{Data, Result};

pub fn emit(
    data: &Data,
    rows: &[Row],
    forms: &Forms,
    descriptions: &[Description],
    out: &mut Output,
) -> Result<()> {
    let mut operations = Vec::new();
    let described = rows.iter().zip(forms.primary_of_rows(rows.len())).zip(descriptions);
    for (((row, forms), description), equivalent) in described.zip(differences::equivalents(data, rows)?) {
        let named = row.entry.condition.split(['&', '|']).filter(|atom| data.find("feature", atom).is_some());
        let features: Vec<String> = named.map(|name| format!("Feature::{}", camel_case(name))).collect();
        let nearest = nearest(data, row, rows)?.map(|nearest| out.share("Nearest", nearest));
        let alone = row.details.iter().find(|detail| detail.keyword == "alone");
        let alone = alone.map(|detail| named_row(detail, rows)).transpose()?;
        let becomes = row.details.iter().filter(|detail| detail.keyword == "becomes");
        let becomes: Vec<String> = becomes.map(|detail| detail.line.rest(1).join(" ")).collect();
        operations.push(format!(
            "Operation {{ name: {:?}, flow: Flow::{}, equivalent: {}, effects: {}, forms: {}, features: &{}, nearest: {}, alone: {}, becomes: &{becomes:?}, description: {} }}",
            row.name,
            description.flow.as_deref().unwrap_or("Next"),
            optional(equivalent.map(|equivalent| out.share("Equivalent", equivalent))),
            out.share_slice("Effect", &description.effects),
            out.share_slice("&Form", &forms),
            list(&features),
            optional(nearest),
            optional(alone.map(|index| format!("&OPERATIONS[{index}]"))),
            description.emit(out),
        ));
    }
    out.line("/// In the order of the rows.");
    out.array("pub", "OPERATIONS", "Operation", &operations);
    Ok(())
}

fn named_row(detail: &Detail, rows: &[Row]) -> Result<usize> {
    let name = detail.fill(detail.line.word(1)?);
    match rows.iter().position(|row| row.name == name) {
        Some(index) => Ok(index),
        None => detail.line.fail(format!("there is no row `{name}`")),
    }
}

fn nearest(data: &Data, row: &Row, rows: &[Row]) -> Result<Option<String>> {
    let mut nearest =
        differences::instead(data, row, rows).map(|(index, difference)| (index, difference, false));
    let mut details = row.details.iter();
    if let Some(detail) = details.find(|detail| matches!(detail.keyword, "nearest" | "rewrite")) {
        let line = detail.line;
        nearest = Some((named_row(detail, rows)?, line.rest(2).join(" "), line.words[0] == "nearest"));
    }
    Ok(nearest.map(|(index, difference, same)| {
        format!(
            "Nearest {{ difference: {difference:?}, same_operands: {same}, operation: &OPERATIONS[{index}] }}"
        )
    }))
}
