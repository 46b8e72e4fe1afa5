//! Finds the form that some words have on a processor.

use std::sync::OnceLock;

use crate::precomputed::LiteralTests;
use crate::{FORMS, Form, Format, PROCESSOR_COUNT, Processor, Words, joined};

/// How many of an instruction's top bits settle most prefixes.
const TOP_BITS: u32 = 9;
const TOPS: usize = 1 << TOP_BITS;

/// The forms that a processor decodes in one wave size, by prefix and opcode.
pub struct Opcodes {
    /// For each value of the top bits.
    tops: [Top; TOPS],
    /// Longest first.
    prefixes: Vec<Prefix>,
    /// For each prefix and opcode.
    sizes: Vec<Size>,
    /// Where the forms of each prefix and opcode start in `forms`.
    starts: Vec<u16>,
    /// Places in [`FORMS`].
    forms: Vec<u16>,
}

/// The prefix that some top bits settle, unless the first two dwords could have a longer one.
#[derive(Clone, Copy, Default)]
struct Top {
    /// The bits on which all longer prefixes agree, and what they hold there.
    doubt: (u64, u64),
    /// Its place in `prefixes`, or past them if there is none.
    prefix: u32,
}

/// Its size is a power of two, which saves a multiplication on each step through code.
#[derive(Clone, Copy)]
#[repr(align(128))]
struct Prefix {
    mask: u128,
    bits: u128,
    /// The first of the formats that have this prefix, and so share their opcodes.
    format: &'static Format,
    /// The lowest bit and the largest value of the opcode, if it is one piece of the first two dwords.
    opcode: Option<(u8, u16)>,
    literals: LiteralTests,
    /// The place of opcode zero in `starts`.
    base: usize,
}

/// What gives the length of an opcode's instructions, without going through its form.
#[derive(Clone, Copy, Default)]
struct Size {
    form: u16,
    /// Zero where more than a literal decides.
    dwords: u8,
    /// Which of the format's sources the form lets announce a literal.
    literal_sources: u8,
}

/// The form and length of an instruction, in few enough bytes to keep for all of a program.
#[derive(Clone, Copy)]
pub struct Outline {
    /// Its place in [`FORMS`], or [`NO_FORM`].
    form: u16,
    /// An unknown opcode is as long as its format says, and words of no format count as one dword.
    pub dwords: u8,
}

const NO_FORM: u16 = u16::MAX;

impl Outline {
    #[inline]
    pub fn form(self) -> Option<&'static Form> {
        FORMS.get(usize::from(self.form))
    }
}

impl Form {
    /// The length of an instruction of this form, with any literal and extra addresses.
    #[inline]
    pub fn dwords(&self, words: &Words) -> u8 {
        let (syntax, format) = (self.syntax, self.syntax.format);
        let dwords = syntax.dwords.max(format.dwords + u8::from(syntax.precomputed.announces_literal(words)));
        if format.more_dwords.exists() { dwords + format.more_dwords.get(words) as u8 } else { dwords }
    }
}

impl Processor {
    /// Built on first use.
    #[inline]
    pub fn opcodes(&self, lanes: u32) -> &'static Opcodes {
        static ALL: [[OnceLock<Box<Opcodes>>; 2]; PROCESSOR_COUNT] =
            [const { [const { OnceLock::new() }; 2] }; PROCESSOR_COUNT];
        ALL[self.index()][usize::from(lanes == 32)].get_or_init(|| Box::new(Opcodes::of(self, lanes)))
    }
}

impl Opcodes {
    /// The form with the longest matching prefix and with that opcode. Of several forms, it is the one
    /// whose marking bits the words come nearest to.
    #[inline]
    pub fn outline(&self, words: &Words) -> Outline {
        self.settled_by_opcode(joined(words)).unwrap_or_else(|| self.compare_forms(*words))
    }

    /// The format with the longest matching prefix.
    pub fn format(&self, words: &Words) -> Option<&'static Format> {
        Some(self.prefix(joined(words))?.format)
    }

    /// Stepping through code waits for each length, and this gets most of them without visiting a form.
    #[inline]
    fn settled_by_opcode(&self, bits: u128) -> Option<Outline> {
        let prefix = self.prefix(bits)?;
        let (low, max) = prefix.opcode?;
        let size =
            self.sizes[prefix.base + ((bits as u64).wrapping_shr(low.into()) as usize & usize::from(max))];
        let has_literal = prefix.literals.passed(bits as u64) & size.literal_sources != 0;
        (size.dwords != 0).then(|| Outline { form: size.form, dwords: size.dwords + u8::from(has_literal) })
    }

    fn compare_forms(&self, words: Words) -> Outline {
        let Some(&Prefix { format, base, ref literals, .. }) = self.prefix(joined(&words)) else {
            return Outline { form: NO_FORM, dwords: 1 };
        };
        match self.nearest(base + format.opcode.get(&words) as usize, &words) {
            Some(form) => Outline { form, dwords: FORMS[usize::from(form)].dwords(&words) },
            None => {
                let has_literal = literals.passed(joined(&words) as u64) != 0;
                let dwords = format.dwords + u8::from(has_literal) + format.more_dwords.get(&words) as u8;
                Outline { form: NO_FORM, dwords }
            }
        }
    }

    #[inline]
    fn prefix(&self, bits: u128) -> Option<&Prefix> {
        let top = self.tops[(bits as u32 >> (32 - TOP_BITS)) as usize];
        if bits as u64 & top.doubt.0 == top.doubt.1 {
            self.search(bits)
        } else {
            self.prefixes.get(top.prefix as usize)
        }
    }

    #[cold]
    fn search(&self, bits: u128) -> Option<&Prefix> {
        self.prefixes.iter().find(|prefix| bits & prefix.mask == prefix.bits)
    }

    fn nearest(&self, slot: usize, words: &Words) -> Option<u16> {
        let (mut nearest, mut fewest) = (None, u32::MAX);
        for &form in &self.forms[usize::from(self.starts[slot])..usize::from(self.starts[slot + 1])] {
            let syntax = FORMS[usize::from(form)].syntax;
            let misses = (joined(words) ^ joined(&syntax.fixed)) & joined(&syntax.selector);
            if misses == 0 {
                return Some(form);
            }
            if misses.count_ones() < fewest {
                (nearest, fewest) = (Some(form), misses.count_ones());
            }
        }
        nearest
    }

    fn of(processor: &Processor, lanes: u32) -> Opcodes {
        let (mut distinct, mut members): (Vec<Prefix>, Vec<(usize, usize)>) = (Vec::new(), Vec::new());
        assert!(FORMS.len() <= NO_FORM.into());
        let mut by_format = vec![Vec::new(); crate::tables::FORMATS.len()];
        for (index, form) in FORMS.iter().enumerate() {
            if form.is_on(processor) && form.role.is_decoded() && form.syntax.suits(lanes) {
                by_format[usize::from(form.syntax.format.index)].push(index);
            }
        }
        let mut slots = 0;
        for &format in processor.formats.iter().filter(|format| !format.is_half) {
            let (mask, first) = (joined(&format.mask), joined(&format.prefixes[0]));
            let shared = distinct.iter().find(|prefix| (prefix.mask, prefix.bits) == (mask, first));
            let base = shared.map_or(slots, |prefix| prefix.base);
            if base == slots {
                slots += format.opcode.max() as usize + 1;
                let [piece, second, _] = format.opcode.0;
                let opcode =
                    (piece.low < 64 && second.width == 0).then_some((piece.low, format.opcode.max() as u16));
                let literals = LiteralTests::of(format.literal_sources.iter().copied());
                for prefix in format.prefixes {
                    distinct.push(Prefix { mask, bits: joined(prefix), format, opcode, literals, base });
                }
            }
            for &form in &by_format[usize::from(format.index)] {
                members.push((base + usize::from(FORMS[form].opcode), form));
            }
        }

        // A counting sort: each slot first holds its end, and is counted down to its start.
        let (mut starts, mut total) = (vec![0u16; slots + 1], 0);
        members.iter().for_each(|member| starts[member.0] += 1);
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut forms = vec![0; members.len()];
        for &(slot, form) in members.iter().rev() {
            starts[slot] -= 1;
            forms[usize::from(starts[slot])] = form as u16;
        }

        let mut sizes = vec![Size::default(); slots];
        for &(slot, form) in members.iter().filter(|member| starts[member.0] + 1 == starts[member.0 + 1]) {
            let prefix = &distinct[distinct.partition_point(|prefix| prefix.base <= slot) - 1];
            sizes[slot] = Size::of(form, prefix).unwrap_or_default();
        }

        let mut tops = [Top::default(); TOPS];
        for (value, top) in tops.iter_mut().enumerate() {
            *top = Top::of((value as u32) << (32 - TOP_BITS), &distinct);
        }
        Opcodes { tops, prefixes: distinct, sizes, starts, forms }
    }
}

impl Top {
    fn of(top: u32, prefixes: &[Prefix]) -> Top {
        const TOP_MASK: u32 = u32::MAX << (32 - TOP_BITS);
        const NEVER: (u64, u64) = (0, 1);
        let mut doubt = NEVER;
        for (index, prefix) in prefixes.iter().enumerate() {
            let (mask, bits) = (prefix.mask as u64, prefix.bits as u64);
            if (top ^ bits as u32) & mask as u32 & TOP_MASK != 0 {
                continue;
            }
            if prefix.mask & !u128::from(TOP_MASK) == 0 {
                return Top { doubt, prefix: index as u32 };
            }
            let agreed = if doubt == NEVER { mask } else { mask & doubt.0 & !(bits ^ doubt.1) };
            doubt = (agreed, bits & agreed);
        }
        Top { doubt, prefix: u32::MAX }
    }
}

impl Size {
    fn of(form: usize, prefix: &Prefix) -> Option<Size> {
        let syntax = FORMS[form].syntax;
        // With a literal, a longer format would not fit in the four dwords that are measured.
        if syntax.format.dwords > 3 || syntax.format.more_dwords.exists() {
            return None;
        }
        let always_has_literal = syntax.dwords > syntax.format.dwords;
        let literal_sources =
            if always_has_literal { 0 } else { syntax.precomputed.literals.among(&prefix.literals)? };
        Some(Size { form: form as u16, dwords: syntax.dwords, literal_sources })
    }
}

#[test]
fn the_top_bits_give_the_prefix_that_a_search_finds() {
    for processor in &crate::PROCESSORS {
        let opcodes = processor.opcodes(64);
        // Each prefix, and each with one bit changed, under all top bits.
        let changes = (0..32 - TOP_BITS).map(|bit| 1u128 << bit).chain([0]);
        for bits in changes.flat_map(|change| opcodes.prefixes.iter().map(move |prefix| prefix.bits ^ change))
        {
            for bits in (0..TOPS as u128).map(|top| bits ^ top << (32 - TOP_BITS)) {
                let [quick, searched] = [opcodes.prefix(bits), opcodes.search(bits)];
                assert!(quick.map(std::ptr::from_ref) == searched.map(std::ptr::from_ref), "{bits:#x}");
            }
        }
    }
}
