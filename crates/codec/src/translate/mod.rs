//! The same operation on another target.
//!
//! The operands and modifiers of an instruction are carried, by meaning and not by bits, into each
//! form that the target has for its operation until one takes them all. That needs no text and no
//! allocation. What changed, or what the target lacks, is put into words only when someone asks.

mod caveats;
mod change;
mod image;
mod missing;
mod modifiers;
mod packed;
mod text;
mod values;
mod verdict;

use arrayvec::ArrayVec;
use gfxasm_isa::{Field, Form, Number, Operand, OperandKind, Words};

pub use self::change::Change;
pub use self::missing::MissingReason;
pub use self::text::{Spelling, Written, encode_line, split_mnemonic};
pub use self::values::{Held, is_lane_mask};
pub use self::verdict::{Status, Translation, translate};
pub use self::verdict::{Verdict, add_note};
use crate::instruction::Instruction;
use crate::rules::{self, Violation};
use crate::target::Target;

/// An instruction on a target, with what its text said and its words do not.
#[derive(Clone, Copy, PartialEq)]
pub struct TargetInstruction {
    pub instruction: Instruction,
    pub target: Target,
    /// The registers in an image address, which the words do not give before GFX10.
    pub address_dwords: Option<u8>,
    /// That length was given by an author or a compiler. A disassembler cannot know it, and guesses.
    pub knows_address: bool,
    /// The long form was chosen, and is not merely the only one.
    pub prefers_long: bool,
    /// A label or symbol decides the literal or the branch offset.
    pub has_fixup: bool,
}

/// The same operation on another target, and what had to change beyond its spelling.
pub struct Carried {
    pub targeted: TargetInstruction,
    pub changes: ArrayVec<Change, 4>,
}

type Step<T = ()> = Result<T, MissingReason>;

impl TargetInstruction {
    #[inline]
    pub fn new(instruction: Instruction, target: Target) -> TargetInstruction {
        let syntax = instruction.syntax();
        let prefers_long = syntax.prints_suffix && syntax.format.is_long();
        TargetInstruction {
            instruction,
            target,
            address_dwords: None,
            knows_address: false,
            prefers_long,
            has_fixup: false,
        }
    }

    pub fn carry(&self, target: Target) -> Step<Carried> {
        let own = self.instruction.form;
        if target == self.target {
            return Ok(Carried { targeted: *self, changes: ArrayVec::new() });
        }
        if own.is_on(target.processor)
            && let Ok(carried) = Transfer::new(self, own, target).run()
        {
            return Ok(carried);
        }
        let forms = own.operation().forms_on(target.processor);
        let mut worst: Option<(u8, MissingReason)> = None;
        for is_preferred in [true, false] {
            let is_due = |form: &&Form| (is_long(form) || !self.prefers_long) == is_preferred;
            for form in forms.clone().filter(is_due).filter(|form| are_alike(own, form)) {
                let lack = match Transfer::new(self, form, target).run() {
                    Ok(carried) => return Ok(carried),
                    Err(lack) => lack,
                };
                // The long form takes the most, so what it lacks is what the target lacks.
                let rank = 2 * lack.progress(forms.clone()) + u8::from(is_long(form));
                if worst.is_none_or(|(best, _)| rank > best) {
                    worst = Some((rank, lack));
                }
            }
        }
        Err(match worst {
            Some((_, lack)) => lack,
            None if forms.count() == 0 => MissingReason::Operation,
            None => MissingReason::Format,
        })
    }
}

fn is_long(form: &Form) -> bool {
    form.syntax().format.is_long()
}

/// Short and long forms stand in for each other. SDWA and DPP do things that no other form does.
fn are_alike(one: &Form, other: &Form) -> bool {
    extension(one) == extension(other)
}

fn extension(form: &Form) -> Option<&'static str> {
    let format = form.syntax().format;
    format.is_extension().then_some(format.shown)
}

/// One try at carrying an instruction into one form.
struct Transfer<'a> {
    source: &'a TargetInstruction,
    form: &'static Form,
    target: Target,
    words: Words,
    literal: Option<u32>,
    /// The accumulation bits that an operand has decided, which later ones must agree with.
    decided: Words,
    address_dwords: Option<u8>,
    changes: ArrayVec<Change, 4>,
}

impl<'a> Transfer<'a> {
    #[inline]
    fn new(source: &'a TargetInstruction, form: &'static Form, target: Target) -> Self {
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

    fn run(mut self) -> Step<Carried> {
        let (mut from, mut to) = (self.source.instruction.syntax().operands, self.form.syntax().operands);
        // From GFX10 on, a compare that writes exec writes no other mask.
        match (from, to) {
            ([mask, rest @ ..], _) if rest.len() == to.len() && is_lane_mask(mask) => {
                self.drop_result(mask)?;
                from = rest;
            }
            (_, [mask, rest @ ..]) if rest.len() == from.len() && is_lane_mask(mask) => {
                self.add_result(mask)?;
                to = rest;
            }
            _ => {}
        }
        if from.len() != to.len() || !from.iter().zip(to).all(|(from, to)| self.may_become(from, to)) {
            return Err(MissingReason::Form);
        }
        // Modifiers come first, because they decide the size of some operands.
        self.modifiers()?;
        from.iter().zip(to).try_for_each(|(from, to)| self.operand(from, to))?;
        if let Some(literal) = self.literal {
            self.words[usize::from(self.form.syntax().format.dwords)] = literal;
        }
        let instruction = Instruction::new(self.form, self.words);
        match rules::check(&instruction, self.target) {
            Some(Violation::ConstantBus { .. }) => Err(MissingReason::ConstantBus),
            Some(_) => Err(MissingReason::Operand),
            None => {
                let Transfer { source, target, address_dwords, changes, .. } = self;
                Ok(Carried {
                    targeted: TargetInstruction { instruction, target, address_dwords, ..*source },
                    changes,
                })
            }
        }
    }

    #[inline]
    fn may_become(&self, from: &Operand, to: &Operand) -> bool {
        use OperandKind::{Number, Value, Vcc};
        match (&from.kind, &to.kind) {
            (Value(_), Vcc { .. }) | (Vcc { .. }, Value(_)) => true,
            // GFX10 writes a scalar offset of zero as `null`.
            (Value(_), Number(_)) => self.source.held(from).is_some_and(|(held, _)| held.is_null()),
            (from, to) => std::mem::discriminant(from) == std::mem::discriminant(to),
        }
    }

    #[inline]
    fn operand(&mut self, from: &'static Operand, to: &'static Operand) -> Step {
        let raw = self.get(from.field);
        let bits = match (&from.kind, &to.kind) {
            (OperandKind::Value(_), OperandKind::Number(number)) => return self.store(0, to.field, number),
            (OperandKind::Value(_) | OperandKind::Vcc { .. }, _) => return self.value(from, to),
            (OperandKind::Number(was), OperandKind::Number(number)) => {
                return self.number(from.field, was, to.field, number);
            }
            (OperandKind::ImageAddress(was), OperandKind::ImageAddress(address)) => {
                return self.image_address(from, was, to, address);
            }
            (OperandKind::Attribute { channel: was }, OperandKind::Attribute { channel: field })
            | (OperandKind::Export { enable: was, .. }, OperandKind::Export { enable: field, .. }) => {
                let companion = self.get(*was);
                field.set(&mut self.words, companion);
                raw
            }
            (OperandKind::Counters { parts, .. }, _) => self.counters(raw, parts),
            (OperandKind::HardwareRegister, _) => self.hardware_register(raw)?,
            (OperandKind::Message, _) => self.message(raw)?,
            (OperandKind::Symbol(names), _) => self.symbol(raw, names)?,
            _ => raw,
        };
        to.field.set(&mut self.words, bits);
        Ok(())
    }

    fn number(&mut self, from: Field, was: &Number, to: Field, number: &Number) -> Step {
        let (raw, unused) = (self.get(from), 32 - from.width().max(1));
        let mut value = if was.signed { i64::from((raw << unused) as i32 >> unused) } else { i64::from(raw) };
        if was.counts_dwords != number.counts_dwords && value != 0 {
            if number.counts_dwords && value % 4 != 0 {
                return Err(MissingReason::WholeDwords(value));
            }
            value = if number.counts_dwords { value / 4 } else { value * 4 };
            self.note(Change::Offset { value: value as u32, counts_dwords: number.counts_dwords });
        }
        self.store(value, to, number)
    }

    /// Unlike the assembler, this never cuts a value to fit.
    fn store(&mut self, value: i64, field: Field, number: &Number) -> Step {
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

    /// A field of the source.
    #[inline]
    fn get(&self, field: Field) -> u32 {
        field.get(&self.source.instruction.words)
    }

    fn note(&mut self, change: Change) {
        if !self.changes.is_full() {
            self.changes.push(change);
        }
    }
}
