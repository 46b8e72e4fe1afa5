//! The text of registers and inline integers, which make up most operands.

use std::sync::OnceLock;

use gfxasm_isa::{Group, PROCESSOR_COUNT, RegisterFile, VECTOR_CODE, coded_integer};

use super::text::Text;
use crate::registers;
use crate::target::Target;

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

/// Appends a code's text and returns its group, if it names a register or an integer.
pub(super) fn spell(wanted: Code, target: Target, out: &mut Text) -> Option<(Group, Option<Fault>)> {
    let Code { code, dwords, is_accumulator, even } = wanted;
    if let Some(file) = registers::file_at(code, is_accumulator, target) {
        let alignment = registers::alignment(file.group, dwords.max(2 * u8::from(even)), target);
        Some((file.group, tuple(file, code - file.code, dwords, alignment, out)))
    } else if let Some(integer) = coded_integer(code) {
        out.signed(integer, false);
        Some((Group::Inline, None))
    } else {
        let register = registers::named_at(code, dwords, target)?;
        out.push_str(register.name);
        Some((register.group, None))
    }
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

const CODES: usize = 2 * VECTOR_CODE as usize;

/// What [`spell`] gives for each code of one and of two dwords, where that is short and has no fault.
pub(super) struct Spellings([[Option<Spelling>; CODES]; 2]);

#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub text: [u8; 14],
    pub length: u8,
    pub group: Group,
}

impl Spellings {
    /// Built on first use.
    #[inline]
    pub fn of(target: Target) -> &'static Spellings {
        static ALL: [OnceLock<Box<Spellings>>; PROCESSOR_COUNT] =
            [const { OnceLock::new() }; PROCESSOR_COUNT];
        ALL[target.processor.index()].get_or_init(|| Spellings::new(target))
    }

    fn new(target: Target) -> Box<Spellings> {
        let (mut all, mut out) = (Box::new(Spellings([[None; CODES]; 2])), Text::default());
        for at in 0..2 * CODES {
            let code = Code {
                code: (at % CODES) as u16,
                dwords: (1 + at / CODES) as u8,
                is_accumulator: false,
                even: false,
            };
            let mut text = [0; 14];
            out.truncate(0);
            if let Some((group, None)) = spell(code, target, &mut out)
                && let Some(place) = text.get_mut(..out.len())
            {
                place.copy_from_slice(out.since(0).as_bytes());
                all.0[at / CODES][at % CODES] = Some(Spelling { text, length: out.len() as u8, group });
            }
        }
        all
    }

    #[inline(always)]
    pub fn get(&self, code: Code) -> Option<&Spelling> {
        if code.is_accumulator | code.even {
            return None;
        }
        self.0.get(usize::from(code.dwords).wrapping_sub(1))?.get(usize::from(code.code))?.as_ref()
    }
}
