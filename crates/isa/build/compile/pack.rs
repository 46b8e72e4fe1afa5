//! Packs the two large tables, forms and syntaxes, for `src/unpack.rs` to read.
//!
//! As arrays of structs they would be a quarter of the compressed wasm. Here each is a few columns
//! of small numbers, in which the repeats line up.

use std::collections::BTreeMap;

use super::emit::{Output, list};
use super::field::Words;

/// A syntax, with its format, operands and modifiers given by their places in their tables.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Syntax {
    pub format: usize,
    pub operands: Vec<usize>,
    pub modifiers: Vec<usize>,
    /// `fixed`, `selector` and `used`.
    pub words: [Words; 3],
    pub dwords: u8,
    pub prints_suffix: bool,
    pub ends_program: bool,
    pub bus_limit: u8,
    pub implicit_read: usize,
}

/// A form, in which everything is a place in a table.
pub struct Form {
    pub written: usize,
    pub printed: usize,
    pub operation: usize,
    pub opcode: i64,
    pub role: usize,
    pub syntax: usize,
    pub processors: usize,
}

#[derive(Default)]
struct Columns(BTreeMap<&'static str, Vec<u8>>);

impl Columns {
    /// Seven bits to a byte, lowest first, with the top bit set on all but the last.
    fn add(&mut self, column: &'static str, mut number: usize) {
        let bytes = self.0.entry(column).or_default();
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }

    /// A difference, with its sign in the lowest bit.
    fn add_step(&mut self, column: &'static str, from: usize, to: usize) {
        self.add(column, 2 * to.abs_diff(from) - usize::from(to < from));
    }
}

pub fn emit(syntaxes: &[Syntax], forms: &[Form], operation_names: &[usize], out: &mut Output) {
    let mut columns = Columns::default();
    for syntax in syntaxes {
        let flags = usize::from(syntax.prints_suffix) + 2 * usize::from(syntax.ends_program);
        let (operands, modifiers) = (syntax.operands.len(), syntax.modifiers.len());
        let (dwords, bus_limit) = (syntax.dwords.into(), syntax.bus_limit.into());
        for number in [syntax.format, operands, modifiers, dwords, flags, bus_limit, syntax.implicit_read] {
            columns.add("SYNTAX_SHAPES", number);
        }
        syntax.words.as_flattened().iter().for_each(|&word| columns.add("SYNTAX_SHAPES", word as usize));
        syntax.operands.iter().for_each(|&operand| columns.add("SYNTAX_OPERANDS", operand));
        syntax.modifiers.iter().for_each(|&modifier| columns.add("SYNTAX_MODIFIERS", modifier));
    }
    let (mut operation, mut name) = (0, 0);
    for named in forms.chunk_by(|one, next| one.written == next.written) {
        columns.add("FORM_SHAPES", named.len());
        let mut opcode = 0;
        for form in named {
            for number in [form.syntax, form.processors, form.role] {
                columns.add("FORM_SHAPES", number);
            }
            columns.add_step("FORM_NAMES", form.written, form.printed);
            columns.add_step("FORM_NAMES", operation, form.operation);
            columns.add_step("FORM_OPCODES", opcode, form.opcode as usize);
            (operation, opcode) = (form.operation, form.opcode as usize);
        }
    }
    for &next in operation_names {
        columns.add_step("OPERATION_NAMES", std::mem::replace(&mut name, next), next);
    }
    for (name, bytes) in columns.0 {
        out.line(format!("pub(crate) static {name}: &[u8] = &{};", list(&bytes)));
    }
    out.line(format!("pub(crate) const SYNTAX_COUNT: usize = {};", syntaxes.len()));
    out.line(format!("pub(crate) const FORM_COUNT: usize = {};", forms.len()));
}
