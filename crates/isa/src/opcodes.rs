//! Finds the form that some words have on a processor.

use std::num::NonZeroU8;
use std::sync::OnceLock;

use crate::summary::LiteralTests;
use crate::{FORMS, Form, Format, PROCESSOR_COUNT, Processor, Role, Words, joined};

/// How many of an instruction's top bits settle most prefixes.
const TOP_BITS: u32 = 9;
const TOPS: usize = 1 << TOP_BITS;

/// A processor's primary forms, by prefix and opcode.
pub struct Opcodes {
    /// For each value of the top bits.
    tops: [Top; TOPS],
    /// Longest first.
    prefixes: Vec<Prefix>,
    /// For each prefix and opcode.
    sizes: Vec<Size>,
    /// Where the forms of each prefix and opcode start in `forms`.
    starts: Vec<u16>,
    forms: Vec<&'static Form>,
}

/// The prefix that some top bits settle, unless the first dword could have a longer one.
#[derive(Clone, Copy, Default)]
struct Top {
    /// The bits on which all longer prefixes agree, and what they hold there.
    doubt: (u32, u32),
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

/// The form and length of an instruction.
#[derive(Clone, Copy)]
pub struct Measured {
    form: u16,
    pub dwords: NonZeroU8,
}

impl Measured {
    /// `forms` are [`FORMS`], which a loop fetches only once.
    #[inline(always)]
    pub fn form(self, forms: &'static [Form]) -> &'static Form {
        &forms[usize::from(self.form)]
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        4 * usize::from(self.dwords.get())
    }
}

impl Processor {
    /// Built on first use.
    #[inline]
    pub fn opcodes(&self) -> &'static Opcodes {
        static ALL: [OnceLock<Box<Opcodes>>; PROCESSOR_COUNT] = [const { OnceLock::new() }; PROCESSOR_COUNT];
        ALL[self.index()].get_or_init(|| Box::new(Opcodes::of(self)))
    }
}

impl Opcodes {
    /// The format with the longest matching prefix, and the form with that prefix and opcode. Of
    /// several forms, it is the one whose marking bits the words come nearest to.
    pub fn identify(&self, words: &Words) -> (Option<&'static Format>, Option<&'static Form>) {
        let Some(prefix) = self.prefix(joined(words)) else { return (None, None) };
        (Some(prefix.format), self.nearest(prefix.base + prefix.format.opcode.get(words) as usize, words))
    }

    /// For stepping through code, where each step waits for the last. `None` for branches, and for
    /// whatever takes [`identify`](Self::identify) to tell. `bits` are the first four dwords.
    #[inline(always)]
    pub fn measure(&self, bits: u128) -> Option<Measured> {
        let prefix = self.prefix(bits)?;
        let (low, max) = prefix.opcode?;
        let size =
            self.sizes[prefix.base + ((bits as u64).wrapping_shr(low.into()) as usize & usize::from(max))];
        let has_literal = prefix.literals.passed(bits as u64) & size.literal_sources != 0;
        Some(Measured { form: size.form, dwords: NonZeroU8::new(size.dwords + u8::from(has_literal))? })
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn prefix(&self, bits: u128) -> Option<&Prefix> {
        let top = self.tops[(bits as u32 >> (32 - TOP_BITS)) as usize];
        if bits as u32 & top.doubt.0 == top.doubt.1 {
            self.search(bits)
        } else {
            self.prefixes.get(top.prefix as usize)
        }
    }

    #[cold]
    fn search(&self, bits: u128) -> Option<&Prefix> {
        self.prefixes.iter().find(|prefix| bits & prefix.mask == prefix.bits)
    }

    fn nearest(&self, slot: usize, words: &Words) -> Option<&'static Form> {
        let (mut nearest, mut fewest) = (None, u32::MAX);
        for &form in &self.forms[usize::from(self.starts[slot])..usize::from(self.starts[slot + 1])] {
            let misses = (joined(words) ^ joined(&form.syntax.fixed)) & joined(&form.syntax.selector);
            if misses == 0 {
                return Some(form);
            }
            if misses.count_ones() < fewest {
                (nearest, fewest) = (Some(form), misses.count_ones());
            }
        }
        nearest
    }

    fn of(processor: &Processor) -> Opcodes {
        let (mut distinct, mut members): (Vec<Prefix>, Vec<(usize, usize)>) = (Vec::new(), Vec::new());
        let mut by_format = vec![Vec::new(); crate::tables::FORMATS.len()];
        for (index, form) in FORMS.iter().enumerate() {
            if form.is_on(processor) && form.role == Role::Primary {
                by_format[usize::from(form.syntax.format.index)].push(index);
            }
        }
        let mut slots = 0;
        for &format in processor.formats {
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
        let mut forms = vec![&FORMS[0]; members.len()];
        for &(slot, form) in members.iter().rev() {
            starts[slot] -= 1;
            forms[usize::from(starts[slot])] = &FORMS[form];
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
        const NEVER: (u32, u32) = (0, 1);
        let mut doubt = NEVER;
        for (index, prefix) in prefixes.iter().enumerate() {
            let (mask, bits) = (prefix.mask as u32, prefix.bits as u32);
            if (top ^ bits) & mask & TOP_MASK != 0 {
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
        if syntax.format.dwords > 3 || syntax.format.more_dwords.exists() || syntax.summary.branch.is_some() {
            return None;
        }
        let always_has_literal = syntax.dwords > syntax.format.dwords;
        let literal_sources =
            if always_has_literal { 0 } else { syntax.summary.literals.among(&prefix.literals)? };
        Some(Size { form: form as u16, dwords: syntax.dwords, literal_sources })
    }
}

#[test]
fn the_top_bits_give_the_prefix_that_a_search_finds() {
    for processor in &crate::PROCESSORS {
        let opcodes = processor.opcodes();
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
