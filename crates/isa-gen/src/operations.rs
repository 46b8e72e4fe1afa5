//! Writes the table of operations.

use crate::descriptions::Description;
use crate::differences;
use crate::emit::{Output, camel_case, list, optional};
use crate::forms::Forms;
use crate::rows::Row;
use crate::source::{Data, Result};

pub fn emit(
    data: &Data,
    rows: &[Row],
    forms: &Forms,
    descriptions: &[Description],
    cases: &[u128],
    out: &mut Output,
) -> Result<()> {
    let mut operations = Vec::new();
    let described = rows.iter().zip(forms.primary_of_rows(rows.len())).zip(descriptions);
    for (((row, forms), description), equivalent) in described.zip(differences::equivalents(data, rows)?) {
        let named = row.entry.condition.split(['&', '|']).filter(|atom| data.find("feature", atom).is_some());
        let features: Vec<String> = named.map(|name| format!("Feature::{}", camel_case(name))).collect();
        let alone = row.alone(rows)?;
        let becomes = row.details.iter().filter(|detail| detail.keyword == "becomes");
        let becomes: Vec<String> = becomes.map(|detail| detail.line.rest(1).join(" ")).collect();
        operations.push(format!(
            "Operation {{ name: {:?}, cases: {:#x}, flow: Flow::{}, equivalent: {}, effects: {}, forms: {}, features: &{}, nearest: {}, alone: {}, becomes: &{becomes:?}, description: {} }}",
            row.name,
            cases[operations.len()],
            description.flow.as_deref().unwrap_or("Next"),
            optional(equivalent.map(|equivalent| out.share("Equivalent", equivalent))),
            out.share_slice("Effect", &description.effects),
            out.share_slice("&Form", &forms),
            list(&features),
            out.share_slice("Nearest", &nearest(data, row, rows)?),
            optional(alone.map(|index| format!("&OPERATIONS[{index}]"))),
            description.emit(out),
        ));
    }
    out.line("/// In the order of the rows.");
    out.array("pub", "OPERATIONS", "Operation", &operations);
    Ok(())
}

/// The source of each `Nearest`: first those of the row's own lines, then those for whole families.
fn nearest(data: &Data, row: &Row, rows: &[Row]) -> Result<Vec<String>> {
    let source = |index: usize, difference: String, same: bool| {
        format!(
            "Nearest {{ difference: {difference:?}, same_operands: {same}, operation: &OPERATIONS[{index}] }}"
        )
    };
    let mut all = Vec::new();
    for detail in row.details.iter().filter(|detail| matches!(detail.keyword, "nearest" | "rewrite")) {
        all.push(source(detail.named_row(rows)?, detail.line.rest(2).join(" "), detail.keyword == "nearest"));
    }
    all.extend(differences::instead(data, row, rows).map(|(index, how)| source(index, how, false)));
    Ok(all)
}
