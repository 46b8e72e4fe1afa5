//! One try at carrying an instruction into one form.

use arrayvec::ArrayVec;
use gfxasm_isa::{Field, Form, Number, Processor, Words};

use super::adaptation::Adaptation;
use super::missing::MissingReason;
use crate::target::Target;
use crate::target_instruction::TargetInstruction;

pub(super) type TransferResult<T = ()> = Result<T, MissingReason>;

pub(super) struct Transfer<'a> {
    pub source: &'a TargetInstruction,
    pub form: &'static Form,
    pub target: Target,
    pub words: Words,
    pub literal: Option<u32>,
    /// The accumulation bits that an operand has decided, which later ones must agree with.
    pub decided: Words,
    pub address_dwords: Option<u8>,
    pub changes: ArrayVec<Adaptation, 4>,
}

impl<'a> Transfer<'a> {
    #[inline]
    pub(super) fn new(source: &'a TargetInstruction, form: &'static Form, target: Target) -> Self {
        let (words, decided) = (form.blank(), Words::default());
        Transfer {
            source,
            form,
            target,
            words,
            literal: None,
            decided,
            address_dwords: None,
            changes: ArrayVec::new(),
        }
    }

    pub(super) fn number(&mut self, from: Field, was: &Number, to: Field, number: &Number) -> TransferResult {
        let (raw, unused) = (self.get(from), 32 - from.width().max(1));
        let mut value = if was.signed { i64::from((raw << unused) as i32 >> unused) } else { i64::from(raw) };
        if was.counts_dwords != number.counts_dwords && value != 0 {
            if number.counts_dwords && value % 4 != 0 {
                return Err(MissingReason::WholeDwords(value));
            }
            value = if number.counts_dwords { value / 4 } else { value * 4 };
            self.note(Adaptation::Offset { value: value as u32, counts_dwords: number.counts_dwords });
        }
        self.store(value, to, number)
    }

    /// Unlike the assembler, this never cuts a value to fit.
    pub(super) fn store(&mut self, value: i64, field: Field, number: &Number) -> TransferResult {
        let top = i64::from(field.max());
        let (min, max) = if number.signed { (-(top + 1) / 2, top / 2) } else { (0, top) };
        if !(min..=max).contains(&value) {
            return Err(MissingReason::Range {
                min: min as i32,
                max: max as u32,
                counts_dwords: number.counts_dwords,
            });
        }
        if value < number.min {
            return Err(MissingReason::Form);
        }
        field.set(&mut self.words, value as u32);
        Ok(())
    }

    /// The source's, and the target's.
    pub(super) fn processors(&self) -> [&'static Processor; 2] {
        [self.source.target.processor, self.target.processor]
    }

    /// A field of the source.
    #[inline]
    pub(super) fn get(&self, field: Field) -> u32 {
        field.get(&self.source.instruction.words)
    }

    pub(super) fn note(&mut self, change: Adaptation) {
        if !self.changes.is_full() {
            self.changes.push(change);
        }
    }
}
