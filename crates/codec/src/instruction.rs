//! One machine instruction: its words, and the form that says what they mean.

use std::fmt;

use gfxasm_isa::{
    DIMENSIONS, Flow, Form, Group, HIGH_HALF, ImageAddress, LITERAL_CODE, MAX_DWORDS, Operand, Syntax,
    VECTOR_CODE, Value, Width, Words,
};

use crate::target::Target;

/// An encoded instruction.
#[derive(Clone, Copy)]
pub struct Instruction {
    #[doc(hidden)]
    pub form: &'static Form,
    #[doc(hidden)]
    pub words: Words,
    #[doc(hidden)]
    pub dwords: u8,
}

impl Instruction {
    /// The machine code. In memory each dword is little-endian.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words[..usize::from(self.dwords)]
    }

    /// The name of the encoding, such as `VOP3` or `SMEM`.
    pub fn format_name(&self) -> &'static str {
        self.syntax().format.shown
    }

    /// Takes the length from the form and the fields, and drops the words past it.
    #[inline]
    #[doc(hidden)]
    pub fn new(form: &'static Form, words: Words) -> Instruction {
        Instruction::with_length(form, &words, form.dwords(&words))
    }

    #[inline]
    #[doc(hidden)]
    pub fn with_length(form: &'static Form, words: &Words, dwords: u8) -> Instruction {
        const ONES_THEN_ZEROS: [u32; 2 * MAX_DWORDS] = [!0, !0, !0, !0, !0, 0, 0, 0, 0, 0];
        let (mut words, first) = (*words, MAX_DWORDS.saturating_sub(dwords.into()));
        for at in 0..MAX_DWORDS {
            words[at] &= ONES_THEN_ZEROS[first + at];
        }
        Instruction { form, words, dwords }
    }

    #[inline]
    #[doc(hidden)]
    pub fn syntax(&self) -> &'static Syntax {
        self.form.syntax()
    }

    /// For a branch, how many dwords lie between the next instruction and its target.
    #[inline]
    #[doc(hidden)]
    pub fn branch_offset(&self) -> Option<i16> {
        let operand = self.syntax().operands[usize::from(self.syntax().precomputed.branch?)];
        Some(operand.field.get(&self.words) as i16)
    }

    #[doc(hidden)]
    pub fn ends_program(&self) -> bool {
        self.form.operation().flow == Flow::End
    }

    /// The dword after the format's own.
    #[doc(hidden)]
    pub fn literal(&self) -> u32 {
        self.words[usize::from(self.syntax().format.dwords)]
    }

    /// The operand code that a register-or-constant operand holds.
    #[inline]
    #[doc(hidden)]
    pub fn code(&self, operand: &Operand, value: &Value) -> u16 {
        if operand.field.is_dword() {
            return LITERAL_CODE;
        }
        let base = if value.scalar.is_set(&self.words) { 0 } else { value.base };
        let code = base + ((operand.field.get(&self.words) as u16) << value.shift);
        match value.half {
            Some(half) if code >= VECTOR_CODE && !half.high.exists() => code & !HIGH_HALF,
            _ => code | u16::from(value.opposite.exists() && !value.opposite.is_set(&self.words)),
        }
    }

    /// Whether an operand names the high or the low half of a vector register, if it names either.
    #[doc(hidden)]
    pub fn names_high_half(&self, operand: &Operand, value: &Value) -> Option<bool> {
        let half = value.half.filter(|_| self.code(operand, value) >= VECTOR_CODE)?;
        Some(match half.high.exists() {
            true => half.high.is_set(&self.words),
            false => operand.field.get(&self.words) as u16 & HIGH_HALF != 0,
        })
    }

    /// The two operations of a pair. Each has the pair's words, and a form for its own fields.
    #[doc(hidden)]
    pub fn halves(&self, target: Target) -> Option<[Instruction; 2]> {
        let (first, second) = (self.form.operation(), self.form.partner()?.1);
        let is_first = |form: &&Form| form.syntax().format.opcode == self.syntax().format.opcode;
        let first = first.forms_on(target.processor).find(is_first)?;
        let second = second.forms_on(target.processor).find(|form| !is_first(form))?;
        Some([first, second].map(|form| Instruction { form, ..*self }))
    }

    /// Whether a vector code in this operand means an accumulation register.
    #[inline]
    pub(crate) fn is_accumulator(&self, value: &Value) -> bool {
        value.groups.contains(Group::Agpr)
            && (value.acc.is_set(&self.words) || !value.groups.contains(Group::Vgpr))
    }
}

/// How many registers an operand takes; `None` where the modifiers allow it no size.
#[inline]
pub fn operand_dwords(value: &Value, words: &Words, target: Target) -> Option<u8> {
    match value.width {
        Width::Dwords(dwords) => Some(dwords),
        Width::LaneMask => Some(target.wave().mask_dwords()),
        Width::By { field, dwords, .. } => dwords[field.get(words) as usize],
    }
}

/// The least and the most dwords that an image address holds. They differ only before GFX10, where
/// the image descriptor, and not the instruction, gives the dimension.
pub fn address_dwords(address: &ImageAddress, words: &Words, target: Target) -> (u8, u8) {
    let a16 = address.a16.is_set(words);
    let dimension =
        DIMENSIONS.by_value(address.dim.get(words), target.processor).filter(|_| address.dim.exists());
    match dimension.map(|dimension| dimension.counts).or(address.is_fixed.then_some([0, 0])) {
        Some(counts) => [address.dwords(counts, a16); 2].into(),
        None => (address.least_dwords(), longest_address(address)),
    }
}

/// The size for the largest of the usual dimensions, which is the most that an instruction is made for.
fn longest_address(address: &ImageAddress) -> u8 {
    let usual = DIMENSIONS.entries.iter().filter(|dimension| dimension.is_usual);
    usual.map(|dimension| address.dwords(dimension.counts, false).max(dimension.counts[0])).max().unwrap_or(0)
}

/// Whether the instruction comes with an address of that size at all. A fourth coordinate fits only
/// where it fills up a tuple of 4 or 8, or the list of an instruction that does not sample.
pub(crate) fn address_exists(address: &ImageAddress, dwords: u8, is_scattered: bool) -> bool {
    let most = longest_address(address);
    dwords <= most
        || (dwords == 4 && !(is_scattered && address.sampled))
        || (dwords == 8 && most > 4 && !is_scattered)
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Instruction) -> bool {
        self.words() == other.words() && std::ptr::eq(self.form.operation(), other.form.operation())
    }
}

impl Eq for Instruction {}

impl fmt::Debug for Instruction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {:08x?}", self.form.name(), self.words())
    }
}
