//! The text of registers and inline constants, which make up most operands.

use std::sync::OnceLock;

use gfxasm_isa::{
    Group, Groups, INLINE_FLOATS, InlineFloat, PAIR_KEY, PROCESSOR_COUNT, RegisterFile, SimpleOperand,
    coded_integer,
};

use super::text::Text;
use crate::target::{Target, Wave};
use crate::{registers, rules};

/// An operand code, and what else its text depends on.
#[derive(Clone, Copy)]
pub(super) struct Code {
    pub code: u16,
    pub dwords: u8,
    pub is_accumulator: bool,
    /// Even a single register must have an even number.
    pub even: bool,
}

/// The number of a tuple's first register, and what is wrong with it.
pub(super) type Fault = (u16, &'static str);

/// Appends a code's text and returns its group, unless the text depends on the operand's type.
pub(super) fn spell(wanted: Code, target: Target, out: &mut Text) -> Option<(Group, Option<Fault>)> {
    let Code { code, dwords, is_accumulator, even } = wanted;
    if let Some(file) = registers::file_at(code, is_accumulator, target) {
        let alignment = registers::alignment(file.group, dwords.max(2 * u8::from(even)), target);
        Some((file.group, tuple(file, code - file.code, dwords, alignment, out)))
    } else if let Some(integer) = coded_integer(code) {
        out.signed(integer, false);
        Some((Group::Inline, None))
    } else if let Some(float) = float(code, target).filter(|float| float.text == float.f64_text) {
        out.push_str(float.text);
        Some((Group::Inline, None))
    } else {
        let register = registers::named_at(code, dwords, target)?;
        out.push_str(register.name);
        Some((register.group, None))
    }
}

pub(super) fn float(code: u16, target: Target) -> Option<&'static InlineFloat> {
    INLINE_FLOATS
        .iter()
        .find(|float| float.code == code)
        .filter(|float| float.processors.contains(target.processor))
}

pub(super) fn tuple(
    file: &RegisterFile,
    first: u16,
    dwords: u8,
    alignment: u16,
    out: &mut Text,
) -> Option<Fault> {
    let end = first + u16::from(dwords);
    out.push_str(file.prefix);
    if dwords == 1 {
        out.decimal(u32::from(first));
    } else {
        out.push('[');
        out.decimal(u32::from(first));
        out.push(':');
        out.decimal(u32::from(end - 1));
        out.push(']');
    }
    if end > file.count {
        Some((first, "runs past the last register"))
    } else {
        (first & (alignment - 1) != 0).then_some((first, "is not aligned"))
    }
}

const KEYS: usize = 2 * PAIR_KEY as usize;

/// What [`spell`] gives for each key of a plain operand.
pub(super) struct Spellings([Spelling; KEYS]);

#[derive(Clone, Copy, Default)]
pub(super) struct Spelling {
    /// With [`COMMA`] after it.
    pub text: [u8; 12],
    pub length: u8,
    pub may_take_bus: bool,
    /// Empty if the text is long, has a fault, or is not allowed everywhere that its group is.
    group: Groups,
}

pub(super) const COMMA: &str = ", ";

impl Spellings {
    /// Built on first use.
    #[inline]
    pub fn of(target: Target) -> &'static Spellings {
        static ALL: [OnceLock<Box<Spellings>>; PROCESSOR_COUNT] =
            [const { OnceLock::new() }; PROCESSOR_COUNT];
        ALL[target.processor.index()].get_or_init(|| Spellings::new(target))
    }

    fn new(target: Target) -> Box<Spellings> {
        let (mut all, mut out) = (Box::new(Spellings([Spelling::default(); KEYS])), Text::default());
        for (at, spelling) in all.0.iter_mut().enumerate() {
            let (code, dwords) = (at as u16 % PAIR_KEY, 1 + (at as u16 / PAIR_KEY) as u8);
            out.truncate(0);
            let spelled = spell(Code { code, dwords, is_accumulator: false, even: false }, target, &mut out);
            out.push_str(COMMA);
            if let (Some((group, None)), Some(place)) = (spelled, spelling.text.get_mut(..out.len()))
                && group != Group::Status
            {
                place.copy_from_slice(out.since(0).as_bytes());
                (spelling.length, spelling.group) = (out.len() as u8, Groups::of(&[group]));
                spelling.may_take_bus = rules::is_scalar(code);
            }
        }
        all
    }

    /// The text of an operand that is plain, and holds a code that it takes. `bits` are the first
    /// two dwords of the instruction, with none of the operand's other bits set.
    #[inline]
    pub fn get(&self, simple: &SimpleOperand, bits: u64, wave: Wave) -> Option<&Spelling> {
        let spelling = &self.0[usize::from(simple.key(bits, wave == Wave::W64)) % KEYS];
        simple.groups.meets(spelling.group).then_some(spelling)
    }
}
