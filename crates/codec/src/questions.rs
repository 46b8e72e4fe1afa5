//! The tests by which the tables pick out instructions.

use gfxasm_isa::{
    Access, CaveatTest, Field, ModifierKind, Operand, OperandKind, SORT_CASES, Sorts, UNIFIED_FORMATS,
    coded_integer,
};

use crate::target_instruction::{OperandValue, TargetInstruction};

impl TargetInstruction {
    pub fn passes(&self, test: &CaveatTest) -> bool {
        passes(self, test)
    }

    /// A pair is of the sorts of both its operations.
    pub fn sorts(&self) -> Sorts {
        let (form, mut sorts) = (self.instruction.form, Sorts::default());
        let mut cases = form.operation().cases | form.partner().map_or(0, |partner| partner.1.cases);
        while cases != 0 {
            let case = &SORT_CASES[cases.trailing_zeros() as usize];
            cases &= cases - 1;
            if case.processors.contains(self.target.processor)
                && case.when.iter().all(|test| self.passes(test))
                && !case.unless.iter().any(|test| self.passes(test))
            {
                sorts.insert(case.sort);
            }
        }
        sorts
    }

    /// The number in the part of that name, if it has a packed operand with one.
    pub fn part(&self, name: &str) -> Option<u32> {
        self.instruction.syntax().operands.iter().find_map(|operand| {
            let OperandKind::Packed(packed) = operand.kind else { return None };
            let mut values = packed.unpack(operand.field.get(&self.instruction.words), self.target.processor);
            values.find(|value| value.part.name == name).map(|value| value.number())
        })
    }
}

fn passes(targeted: &TargetInstruction, test: &CaveatTest) -> bool {
    let (syntax, words) = (targeted.instruction.syntax(), &targeted.instruction.words);
    let (mut operands, mut modifiers) = (syntax.operands.iter(), syntax.modifiers.iter());
    match *test {
        CaveatTest::Having(names) => modifiers.any(|one| names.contains(&one.name)),
        CaveatTest::With(names) => {
            modifiers.any(|one| names.contains(&one.name) && one.field.get(words) != 0)
                || operands.any(|one| names.contains(&one.name) && !is_zero(targeted, one))
        }
        CaveatTest::Bits(name, mask) => {
            field(targeted, name).is_some_and(|field| field.get(words) & mask != 0)
        }
        CaveatTest::Negative(name) => {
            field(targeted, name).is_some_and(|field| field.get(words) > field.max() / 2)
        }
        CaveatTest::Naming(names) => named(targeted).any(|name| names.contains(&name)),
        CaveatTest::Waiting(names) => operands.any(|operand| match operand.kind {
            OperandKind::Packed(packed) => packed
                .waits(operand.field.get(words), targeted.target.processor)
                .any(|wait| names.contains(&wait.part.name)),
            _ => false,
        }),
        CaveatTest::Replacing(types) => operands.any(|operand| {
            operand.access == Access::Write
                && matches!(&operand.kind, OperandKind::Value(value) if types.contains(&value.type_name))
        }),
        CaveatTest::Extended(names) => names.contains(&syntax.format.extension),
        CaveatTest::Changing(name) => {
            modifiers.any(|one| one.name == name && one.field.get(words) != one.default)
        }
        CaveatTest::Field(name, mask) => {
            syntax.format.field(name).is_some_and(|field| field.get(words) & mask != 0)
        }
        CaveatTest::Register(name) => {
            matches!(value(targeted, name), Some((OperandValue::Numbered(..) | OperandValue::Named(_), _)))
        }
        CaveatTest::Wider(name, most) => value(targeted, name).is_some_and(|(_, dwords)| dwords > most),
        CaveatTest::Emptying(name) => targeted.part(name) == Some(0),
        CaveatTest::Covering(bit) => targeted
            .part("offset")
            .zip(targeted.part("size"))
            .is_some_and(|(low, size)| (low..low + size).contains(&bit)),
    }
}

fn value(targeted: &TargetInstruction, name: &str) -> Option<(OperandValue, u8)> {
    targeted.operand_value(targeted.instruction.syntax().operands.iter().find(|one| one.name == name)?)
}

fn is_zero(targeted: &TargetInstruction, operand: &Operand) -> bool {
    match targeted.operand_value(operand) {
        Some((OperandValue::Inline(code), _)) => coded_integer(code) == Some(0),
        Some((OperandValue::Off, _)) => true,
        Some((content, _)) => content.is_null(),
        None => operand.field.get(&targeted.instruction.words) == 0,
    }
}

/// That of the modifier or operand of this name.
fn field(targeted: &TargetInstruction, name: &str) -> Option<Field> {
    let syntax = targeted.instruction.syntax();
    let modifiers = syntax.modifiers.iter().map(|one| (one.name, one.field));
    let mut fields = modifiers.chain(syntax.operands.iter().map(|one| (one.name, one.field)));
    fields.find(|one| one.0 == name).map(|one| one.1)
}

/// The registers, the symbols in packed operands and the buffer format that an instruction gives by name.
fn named(targeted: &TargetInstruction) -> impl Iterator<Item = &'static str> {
    let (syntax, words) = (targeted.instruction.syntax(), &targeted.instruction.words);
    let registers = syntax.operands.iter().filter_map(|operand| match targeted.operand_value(operand)? {
        (OperandValue::Named(register), _) => Some(register.name),
        _ => None,
    });
    let formats =
        syntax.modifiers.iter().filter(|one| matches!(one.kind, ModifierKind::Format { unified: true }));
    let formats =
        formats.filter_map(|one| UNIFIED_FORMATS.by_value(one.field.get(words), targeted.target.processor));
    let symbols = syntax.operands.iter().filter_map(|operand| match operand.kind {
        OperandKind::Packed(packed) => {
            Some(packed.unpack(operand.field.get(words), targeted.target.processor))
        }
        _ => None,
    });
    let symbols = symbols.flatten().filter_map(|value| value.symbol);
    registers.chain(formats.chain(symbols).map(|symbol| symbol.name))
}
