//! Where the operands of instructions stand in the text, and what they hold.

use std::ops::Range;

use gfxasm_codec::Span;
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::registers::RegisterRange;
use gfxasm_codec::target_instruction::{OperandValue, TargetInstruction};
use gfxasm_codec::translate::TextSpans;
use gfxasm_isa::{OperandKind, Value};

use crate::analysis::Analysis;
use crate::code::{Slots, Step};

/// An operand, or a part of one that has several ranges of registers.
#[derive(Clone, Copy, Debug)]
pub struct WrittenOperand {
    /// Counts from zero.
    pub line: usize,
    pub span: Span,
    pub content: OperandContent,
}

#[derive(Clone, Copy, Debug)]
pub enum OperandContent {
    Registers { range: RegisterRange, writes: bool },
    Literal { bits: u32, value: &'static Value },
}

impl OperandContent {
    pub fn overlaps(&self, other: RegisterRange) -> bool {
        matches!(*self, OperandContent::Registers { range, .. } if Slots::of(range).overlaps(Slots::of(other)))
    }
}

impl Analysis {
    /// The registers and literals on some lines of a function. Hex and the calls of macros have none.
    #[doc(hidden)]
    pub fn operands(&self, function: usize, source: &str, lines: Range<usize>) -> Vec<WrittenOperand> {
        let (listing, mut found) = (&self.listing, Vec::new());
        for index in listing.routines[function].steps.clone() {
            let step = &listing.steps[index];
            let is_wanted = lines.contains(&(step.line as usize));
            if let Some(targeted) = listing.targeted(listing.facts(index)).filter(|_| is_wanted) {
                add_operands(step, &targeted, source, &mut found);
            }
        }
        found
    }
}

fn add_operands(step: &Step, targeted: &TargetInstruction, source: &str, found: &mut Vec<WrittenOperand>) {
    let text = source.get(step.span.range()).unwrap_or_default();
    let spans = TextSpans::of(text, &targeted.instruction);
    if spans.mnemonic.and_then(|span| Mnemonic::find(text.get(span.range())?)).is_none() {
        return;
    }
    let mut add = |operand: usize, content| {
        let place =
            |span: Span| Span { start: step.span.start + span.start, end: step.span.start + span.end };
        let span = spans.operands.get(operand).copied().flatten().map(place);
        found.extend(span.map(|span| WrittenOperand { line: step.line as usize, span, content }));
    };
    targeted.for_each_use(&mut |used| {
        add(used.operand, OperandContent::Registers { range: used.registers, writes: used.is_written });
    });
    for (index, operand) in targeted.instruction.syntax().operands.iter().enumerate() {
        if let (OperandKind::Value(value), Some((OperandValue::Literal(bits), _))) =
            (&operand.kind, targeted.operand_value(operand))
        {
            add(index, OperandContent::Literal { bits, value });
        }
    }
}
