//! `gfxasm explain`

use std::fmt::{self, Write};

use clap::Args;
use gfxasm_views::compare::{BitField, Comparison, Inspection, PackedOperand};

use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::{self, Sink};
use crate::view::{ViewFlags, judge};

const LANES_PER_LINE: usize = 16;

#[derive(Args)]
pub struct Arguments {
    /// An instruction or its hex; `-` reads standard input
    #[arg(required = true, value_name = "TEXT_OR_HEX")]
    words: Vec<String>,
    #[command(flatten)]
    view: ViewFlags,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (name, text) = match arguments.words.join(" ") {
        text if text == "-" => ("<stdin>", Input::read(&None)?.text()?.into_owned()),
        text => ("<argument>", text),
    };
    let comparison = Comparison::new(&text, &arguments.view.settings(None));
    let verdict = judge(&comparison, name, &text);
    let mut inspections =
        (0..comparison.row_count()).filter_map(|row| Some((row, comparison.inspect(row)?))).peekable();
    if inspections.peek().is_none() {
        return verdict.and(Err(Failure::Data("there is no instruction here to explain".to_owned())));
    }
    output::write(&None, |out| {
        inspections.enumerate().try_for_each(|(index, (row, inspection))| {
            out.write_str(if index == 0 { "" } else { "\n" })?;
            explain(out, &comparison, row, &inspection)
        })
    })?;
    verdict
}

fn explain(out: &mut Sink, comparison: &Comparison, row: usize, inspection: &Inspection) -> fmt::Result {
    let statement = comparison.row(row).text.replace(char::is_control, " ");
    writeln!(out, "{}", if statement.is_empty() { &inspection.title } else { &statement })?;
    for (index, (encoding, column)) in inspection.encodings.iter().zip(comparison.columns()).enumerate() {
        let head = [column.title() + ":", comparison.cell(row, index).hex(), encoding.note.clone()];
        writeln!(
            out,
            "\n{}",
            head.into_iter().filter(|part| !part.is_empty()).collect::<Vec<String>>().join("  ")
        )?;
        encoding.words.iter().try_for_each(|fields| word(out, fields))?;
    }
    out.write_str(if inspection.sentences.is_empty() { "" } else { "\n" })?;
    inspection.sentences.iter().try_for_each(|sentence| writeln!(out, "- {sentence}"))?;
    inspection.operands.iter().try_for_each(|operand| packed(out, operand))
}

/// A dword as its bits, with each field's name and value under them.
fn word(out: &mut Sink, fields: &[BitField]) -> fmt::Result {
    let lines: [fn(&BitField) -> &str; 3] = [|field| &field.bits, |field| field.name, |field| &field.value];
    for line in lines {
        let entry = |field: &BitField| {
            let width = lines.iter().map(|line| line(field).len()).max().unwrap_or(0);
            format!("  {:width$}", line(field))
        };
        writeln!(out, "{}", fields.iter().map(entry).collect::<String>().trim_end())?;
    }
    Ok(())
}

fn packed(out: &mut Sink, operand: &PackedOperand) -> fmt::Result {
    writeln!(out, "\n{}", operand.title)?;
    operand.parts.iter().try_for_each(|(name, value)| writeln!(out, "  {name}: {value}"))?;
    for (index, lanes) in operand.lanes.chunks(LANES_PER_LINE).enumerate() {
        let sources =
            lanes.iter().map(|source| source.map_or("  -".to_owned(), |source| format!("{source:3}")));
        let first = index * LANES_PER_LINE;
        writeln!(
            out,
            "  lanes {first:2} to {:2} read{}",
            first + lanes.len() - 1,
            sources.collect::<String>()
        )?;
    }
    Ok(())
}
