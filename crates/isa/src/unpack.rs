//! Unpacks the forms, syntaxes and operations on first use. `build/compile/pack.rs` packs them.

use std::sync::LazyLock;

use crate::tables::*;
use crate::{Form, Operation, Role, Summary, Syntax, Words};

/// Every form, by mnemonic and then in the order in which the assembler tries them.
pub static FORMS: LazyLock<&[Form]> = LazyLock::new(|| &UNPACKED.forms);

/// In the order of the rows.
pub static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(operations);

pub(crate) static UNPACKED: LazyLock<Unpacked> = LazyLock::new(forms);

pub(crate) struct Unpacked {
    pub forms: Vec<Form>,
    /// The mnemonics in alphabetical order, then the names that only rows have.
    pub names: Vec<&'static str>,
    /// Where the forms of each mnemonic start, and last where they all end.
    pub starts: Vec<u16>,
}

struct Column(&'static [u8]);

impl Column {
    #[inline]
    fn next(&mut self) -> usize {
        let (mut number, mut shift) = (0, 0);
        while let [byte, rest @ ..] = self.0 {
            self.0 = rest;
            number |= usize::from(byte & 0x7f) << shift;
            shift += 7;
            if *byte < 0x80 {
                break;
            }
        }
        number
    }

    #[inline]
    fn step(&mut self, from: usize) -> usize {
        let step = self.next();
        if step.is_multiple_of(2) { from + step / 2 } else { from - step.div_ceil(2) }
    }

    fn words(&mut self) -> Words {
        let mut words = Words::default();
        for word in &mut words {
            *word = self.next() as u32;
        }
        words
    }

    /// The entries of `table` that the whole column names.
    fn entries<T>(mut self, table: &'static [T]) -> &'static [&'static T] {
        let mut entries = Vec::with_capacity(self.0.len());
        while !self.0.is_empty() {
            entries.push(&table[self.next()]);
        }
        entries.leak()
    }
}

fn syntaxes() -> &'static [Syntax] {
    let mut all_operands = Column(SYNTAX_OPERANDS).entries(&OPERANDS);
    let mut all_modifiers = Column(SYNTAX_MODIFIERS).entries(&MODIFIERS);
    let (mut column, mut syntaxes) = (Column(SYNTAX_SHAPES), Vec::with_capacity(SYNTAX_COUNT));
    for _ in 0..SYNTAX_COUNT {
        let format = &FORMATS[column.next()];
        let (operands, modifiers);
        (operands, all_operands) = all_operands.split_at(column.next());
        (modifiers, all_modifiers) = all_modifiers.split_at(column.next());
        let (dwords, flags) = (column.next() as u8, column.next());
        let mut syntax = Syntax {
            format,
            operands,
            modifiers,
            dwords,
            prints_suffix: flags & 1 != 0,
            ends_program: flags & 2 != 0,
            bus_limit: column.next() as u8,
            implicit_read: IMPLICIT_READS[column.next()],
            fixed: column.words(),
            selector: column.words(),
            used: column.words(),
            summary: Summary::default(),
        };
        syntax.summary = Summary::of(&syntax);
        syntaxes.push(syntax);
    }
    syntaxes.leak()
}

fn forms() -> Unpacked {
    let (mut names, mut name_starts, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, byte) in NAMES.bytes().enumerate() {
        if byte == b' ' {
            names.push(&NAMES[start..at]);
            name_starts.push(start as u16);
            start = at + 1;
        }
    }
    let [mut shapes, mut named, mut opcodes] = [FORM_SHAPES, FORM_NAMES, FORM_OPCODES].map(Column);
    let (mut forms, mut starts) = (Vec::with_capacity(FORM_COUNT), vec![0]);
    let (syntaxes, mut operation) = (syntaxes(), 0);
    while forms.len() < FORM_COUNT {
        let mut opcode = 0;
        for _ in 0..shapes.next() {
            let printed = named.step(starts.len() - 1);
            (operation, opcode) = (named.step(operation), opcodes.step(opcode));
            forms.push(Form {
                syntax: &syntaxes[shapes.next()],
                processors: PROCESSOR_SETS[shapes.next()],
                role: [Role::Primary, Role::Alias, Role::Former][shapes.next()],
                name_start: name_starts[printed],
                name_length: names[printed].len() as u8,
                operation: operation as u16,
                opcode: opcode as u16,
            });
        }
        starts.push(forms.len() as u16);
    }
    Unpacked { forms, names, starts }
}

fn operations() -> Vec<Operation> {
    let (mut column, mut name, mut operations) = (Column(OPERATION_NAMES), 0, Vec::new());
    while !column.0.is_empty() {
        name = column.step(name);
        operations.push(Operation { name: UNPACKED.names[name], forms: Vec::new(), nearest: None });
    }
    for form in FORMS.iter().filter(|form| form.role == Role::Primary) {
        operations[usize::from(form.operation)].forms.push(form);
    }
    for (row, nearest) in &NEAREST {
        operations[usize::from(*row)].nearest = Some(nearest);
    }
    operations
}
