//! What the Kernel view says of the operand under the pointer.

use std::ops::Range;

use gfxasm_analysis::{Mention, OperandContent, WrittenOperand};
use gfxasm_codec::diagnostic::{counted, excerpt};
use gfxasm_codec::registers::RegisterRange;
use serde::Serialize;
use tsify::Tsify;

use super::literal;
use super::text::Text;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Probe {
    from: usize,
    to: usize,
    /// With code between backticks.
    text: String,
    is_literal: bool,
    uses: Vec<Use>,
    /// The nearest line above that writes the registers, and the nearest below that reads them.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_write: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_read: Option<usize>,
}

/// An operand, or the whole statement of a line that does not name the registers.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct Use {
    from: usize,
    to: usize,
    writes: bool,
}

impl Probe {
    pub fn new(text: &Text, position: usize, lines: Range<usize>) -> Option<Probe> {
        let here = text.index.byte_at(position);
        let line = text.index.line_at(here);
        let function = text.function_at(line)?;
        let operands = text.analysis.operands(function, &text.source, line..line + 1);
        let span = operands.iter().find(|one| (one.span.start..=one.span.end).contains(&(here as u32)))?.span;
        let ([from, to], written) = (text.units(span), excerpt(&text.source[span.range()]));
        let mut probe = Probe {
            from,
            to,
            text: written,
            is_literal: false,
            uses: vec![],
            last_write: None,
            next_read: None,
        };
        let mut ranges = Vec::new();
        for operand in operands.iter().filter(|one| one.span == span) {
            match operand.content {
                OperandContent::Registers { range, .. } if !ranges.contains(&range) => ranges.push(range),
                OperandContent::Registers { .. } => {}
                OperandContent::Literal { bits, value } => {
                    let text = format!("`{bits:#x}` is {}.", literal::describe(bits, value.type_name));
                    return Some(Probe { text, is_literal: true, ..probe });
                }
            }
        }

        let mentions =
            Vec::from_iter(ranges.iter().flat_map(|&range| text.analysis.mentions(function, range)));
        let [writes, reads] = [|one: &Mention| one.writes, |one: &Mention| one.reads].map(|does| {
            let mut lines = Vec::from_iter(mentions.iter().filter(|one| does(one)).map(|one| one.line));
            lines.sort_unstable();
            lines.dedup();
            lines
        });
        let name = probe.text.trim_matches(['-', '|']);
        probe.text = format!(
            "`{name}` is written on {} and read on {}.",
            counted(writes.len() as u64, "line"),
            reads.len()
        );
        probe.last_write = writes.into_iter().rfind(|&other| other < line);
        probe.next_read = reads.into_iter().find(|&other| other > line);
        let shown = text.analysis.operands(function, &text.source, lines.clone());
        probe.uses = uses(text, &ranges, shown, mentions.iter().filter(|one| lines.contains(&one.line)));
        Some(probe)
    }
}

fn uses<'a>(
    text: &Text,
    ranges: &[RegisterRange],
    mut operands: Vec<WrittenOperand>,
    mentions: impl Iterator<Item = &'a Mention>,
) -> Vec<Use> {
    operands.retain(|operand| ranges.iter().any(|&range| operand.content.overlaps(range)));
    operands.sort_by_key(|operand| operand.line);
    let mut uses = Vec::from_iter(operands.iter().map(|operand| {
        let [from, to] = text.units(operand.span);
        Use { from, to, writes: matches!(operand.content, OperandContent::Registers { writes: true, .. }) }
    }));
    for mention in
        mentions.filter(|one| operands.binary_search_by_key(&one.line, |operand| operand.line).is_err())
    {
        let line = text.index.line(mention.line);
        let start = line.end - text.source[line.clone()].trim_start().len();
        let [from, to] = [start, line.end].map(|byte| text.index.unit_at(byte));
        uses.push(Use { from, to, writes: mention.writes });
    }
    uses.sort();
    uses.dedup();
    uses
}
