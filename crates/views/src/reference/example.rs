//! A plain instruction for any operation, made as bits so that few need one in the tables.

use gfxasm_codec::availability::{foremost, names};
use gfxasm_codec::instruction::{Instruction, address_dwords, operand_dwords};
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::{TargetInstruction, encode_line};
use gfxasm_isa::{
    Constants, DIMENSIONS, FORMS, Field, Form, Group, ImageAddress, Modifier, ModifierKind, NAMED_REGISTERS,
    Number, Operand, OperandKind, Operation, Processor, Processors, Role, Syntax, VECTOR_CODE, Value, Width,
    Words, integer_code,
};

use super::distinct::Variants;
use super::lookup::home;
use super::page::{Diagram, DiagramField, MachineCode, Page};
use crate::inspect::{SourceText, bit_fields};

/// Pi, as a float of 32 and of 16 bits: no inline constant, and easy to recognise.
const LITERALS: [u32; 2] = [0x40490fdb, 0x4248];
const OFFSET_BYTES: u32 = 16;
/// Images are two-dimensional unless the operation rules that out.
const FLAT_IMAGE: [u8; 2] = [2, 4];

/// One diagram for each distinct text and encoding.
pub(super) fn add(page: &mut Page, operation: &'static Operation, shown: Processors) {
    let example = |processor| on(operation, processor);
    let mut variants = Variants::default();
    for targeted in shown.iter().filter_map(example) {
        let words: Vec<String> =
            targeted.instruction.words().iter().map(|word| format!("{word:08x}")).collect();
        variants.add((targeted.text(None), words.join(" ")), Processors::only(targeted.target.processor));
    }
    for ((caption, hex), processors) in variants.0 {
        let Some(TargetInstruction { instruction, target, address_dwords, .. }) =
            foremost(processors).and_then(example)
        else {
            continue;
        };
        let words = bit_fields(instruction.words(), target, address_dwords, &SourceText::default());
        page.diagram(Diagram {
            processors: names(processors),
            caption,
            code: Some(MachineCode { hex, processor: target.name() }),
            words: DiagramField::words(words),
        });
    }
}

/// The example of an operation, if the processor has it. A constant offset reads better than a register.
pub(super) fn on(operation: &'static Operation, processor: &'static Processor) -> Option<TargetInstruction> {
    let is_offset =
        |operand: &&Operand| matches!(operand.kind, OperandKind::Number(Number { optional: true, .. }));
    let with_offset = operation.forms_on(processor).find(|form| form.syntax().operands.iter().any(is_offset));
    let form = with_offset.or(home(operation, processor))?;
    let (target, operands) = (Target::new(processor), operation.description().example);
    if !operands.is_empty() {
        let encoded = encode_line(&format!("{} {operands}", form.name()), target)?;
        return Some(TargetInstruction::new(encoded.instruction, target));
    }
    let form = if form.role == Role::Half { plainest_pair(operation, processor)? } else { form };
    Some(of(form, target))
}

/// A half is no instruction alone. It comes first where it can, beside the operation with the fewest operands.
fn plainest_pair(half: &Operation, processor: &Processor) -> Option<&'static Form> {
    let is_first = |form: &Form| std::ptr::eq(form.operation(), half);
    let holds =
        |form: &Form| form.partner().is_some_and(|second| is_first(form) || std::ptr::eq(second.1, half));
    let pairs = FORMS.iter().filter(|form| form.role == Role::Pair && form.is_on(processor) && holds(form));
    pairs.min_by_key(|form| (!is_first(form), form.syntax().operands.len()))
}

/// The form with registers counted up from zero, and only the modifiers that it needs.
fn of(form: &'static Form, target: Target) -> TargetInstruction {
    let syntax = form.syntax();
    let mut example = Example {
        words: form.blank(),
        target,
        next: [0; 3],
        is_bus_free: true,
        banks: Vec::new(),
        address_dwords: None,
    };
    for operand in syntax.operands {
        if let OperandKind::Value(Value { width: Width::By { field, dwords, .. }, .. }) = operand.kind {
            example.widen(field, dwords);
        }
    }
    for modifier in syntax.modifiers.iter().filter(|modifier| modifier.required) {
        example.modifier(modifier, syntax);
    }
    for operand in syntax.operands {
        let bits = example.operand(operand, syntax.bus_limit != 0);
        operand.field.set(&mut example.words, bits);
    }
    let targeted = TargetInstruction::new(Instruction::new(form, example.words), target);
    TargetInstruction { address_dwords: example.address_dwords, ..targeted }
}

struct Example {
    words: Words,
    target: Target,
    /// The first free register of each of the groups `Vgpr`, `Agpr` and `Sgpr`.
    next: [u32; 3],
    is_bus_free: bool,
    /// The ports of a pair that are in use, each with the bank that it reads.
    banks: Vec<(u8, u32)>,
    address_dwords: Option<u8>,
}

impl Example {
    /// Where modifiers size an operand, asks for four components, or else for more than `off`.
    fn widen(&mut self, field: Field, dwords: &[Option<u8>]) {
        let giving = |wanted: u8| dwords.iter().position(|&size| size == Some(wanted));
        if dwords[field.get(&self.words) as usize] < Some(2) {
            field.set(&mut self.words, giving(4).or_else(|| giving(1)).unwrap_or(0) as u32);
        }
    }

    fn modifier(&mut self, modifier: &Modifier, syntax: &Syntax) {
        let sizes_all = |&value: &u32| {
            let mut words = self.words;
            modifier.field.set(&mut words, value);
            syntax.operands.iter().all(|operand| match &operand.kind {
                OperandKind::Value(value) => operand_dwords(value, &words, self.target).is_some(),
                _ => true,
            })
        };
        let value = match (&modifier.kind, modifier.only.iter().copied().find(sizes_all)) {
            (_, Some(allowed)) => allowed,
            (ModifierKind::Symbol { .. }, _) => {
                DIMENSIONS.entries.iter().find(|one| one.counts == FLAT_IMAGE).map_or(0, |one| one.value)
            }
            (ModifierKind::Number(_), _) => OFFSET_BYTES,
            _ => 1,
        };
        modifier.field.set(&mut self.words, value);
    }

    /// What goes into the operand's field.
    fn operand(&mut self, operand: &Operand, has_bus_limit: bool) -> u32 {
        match &operand.kind {
            OperandKind::Value(value) => self.value(operand.field, value, has_bus_limit),
            OperandKind::Number(Number { quiet: true, .. }) => 0,
            OperandKind::Number(Number { counts_dwords: true, .. }) => OFFSET_BYTES / 4,
            OperandKind::Number(Number { optional: true, .. }) => OFFSET_BYTES,
            // The first part has its first name, or waits for all.
            OperandKind::Packed(packed) => packed.parts_on(self.target.processor).next().map_or(0, |first| {
                let value = first.own_names().map_or(0, |names| names.entries[0].value);
                first.with(packed.default_bits(self.target.processor), value)
            }),
            OperandKind::Symbol(symbols) => symbols.entries[0].value,
            OperandKind::Export { enable, .. } => {
                enable.set(&mut self.words, u32::MAX);
                self.take(Group::Vgpr, 1)
            }
            OperandKind::ImageAddress(address) => self.image_address(address),
            OperandKind::Partner { .. } => operand.field.get(&self.words),
            _ => 1,
        }
    }

    fn value(&mut self, field: Field, value: &Value, has_bus_limit: bool) -> u32 {
        let dwords = operand_dwords(value, &self.words, self.target).unwrap_or(1);
        let group =
            [Group::Vgpr, Group::Agpr, Group::Sgpr].into_iter().find(|&one| value.groups.contains(one));
        match group {
            None if value.groups.contains(Group::Null) => self.null(),
            None if value.groups.contains(Group::Inline) => integer_code(1).unwrap_or(0).into(),
            None => LITERALS[usize::from(value.constants == Constants::Float16)],
            Some(Group::Sgpr) if has_bus_limit && value.read && !std::mem::take(&mut self.is_bus_free) => {
                integer_code(1).unwrap_or(0).into()
            }
            Some(Group::Sgpr) => self.take(Group::Sgpr, dwords) >> value.shift,
            Some(group) => {
                let first = self.take_vector(group, dwords, value) >> value.shift;
                first + if field.width() > 8 { VECTOR_CODE.into() } else { 0 }
            }
        }
    }

    fn null(&self) -> u32 {
        let mut registers =
            NAMED_REGISTERS.iter().filter(|one| one.processors.contains(self.target.processor));
        registers.find(|one| one.group == Group::Null).map_or(0, |null| null.code.into())
    }

    /// Passes over the registers that the first operation of a pair rules out.
    fn take_vector(&mut self, group: Group, dwords: u8, value: &Value) -> u32 {
        loop {
            let first = self.take(group, dwords);
            let bank = value.bank.map(|bank| (bank.port, first % u32::from(bank.count)));
            let has_same_parity = value.opposite.exists() && value.opposite.get(&self.words) == first % 2;
            if !has_same_parity && bank.is_none_or(|bank| !self.banks.contains(&bank)) {
                self.banks.extend(bank);
                return first;
            }
        }
    }

    fn image_address(&mut self, address: &ImageAddress) -> u32 {
        let mut dwords = address_dwords(address, &self.words, self.target).0;
        if !address.dim.exists() {
            dwords = address.dwords(FLAT_IMAGE, false);
            self.address_dwords = Some(dwords);
        }
        let mut entries = address.entries(&self.words, dwords);
        let first = self.take(Group::Vgpr, entries.next().map_or(dwords, |entry| entry.1));
        for (named, size) in entries {
            let register = self.take(Group::Vgpr, size);
            named.field.set(&mut self.words, register);
        }
        first
    }

    /// The next free registers, aligned as the strictest processor wants, so that all get the same.
    fn take(&mut self, group: Group, dwords: u8) -> u32 {
        let alignment = match dwords {
            0 | 1 => 1,
            3.. if group == Group::Sgpr => 4,
            _ => 2,
        };
        let first = self.next[group as usize].next_multiple_of(alignment);
        self.next[group as usize] = first + u32::from(dwords);
        first
    }
}

#[test]
fn every_example_is_its_operation_on_every_processor() {
    for operation in gfxasm_isa::OPERATIONS.iter() {
        for target in operation.processors().iter().map(Target::new) {
            let example = on(operation, target.processor).unwrap();
            let (text, words) = (example.text(None), example.instruction.words());
            let (assembled, warnings) = gfxasm_codec::assemble_instruction(&text, target)
                .unwrap_or_else(|error| panic!("{text} on {target}: {}", error.message));
            assert_eq!((assembled.words(), warnings), (words, vec![]), "{text} on {target}");
            let decoded = TargetInstruction::decoded(words, target).unwrap().instruction.form;
            let second = decoded.partner().map(|second| second.1.name);
            assert!(
                [Some(decoded.operation().name), second].contains(&Some(operation.name)),
                "{text} on {target}"
            );
        }
    }
}
