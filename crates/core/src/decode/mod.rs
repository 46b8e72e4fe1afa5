//! From words to an instruction, and from an instruction to text.

mod flaw;
mod modifiers;
mod operands;
mod printer;
pub(crate) mod text;

use gfxasm_isa::{Form, Format, LITERAL_CODE, Processors, Words};

pub(crate) use flaw::{Flaw, odd_bits};
pub(crate) use printer::{Printer, Token, TokenRole};

use crate::availability;
use crate::diagnostic::counted;
use crate::instruction::Instruction;
use crate::target::Target;

/// What the words at the start of a slice are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Decoded {
    /// A known opcode. Its fields may still hold things that no text gives: see [`Flaw`].
    Instruction(Instruction),
    /// An unknown opcode, as long as its format says; or one dword of no format.
    Unknown { format: Option<&'static Format>, dwords: u8 },
    /// The start of an instruction that needs more dwords than there are.
    CutOff { format: &'static Format, form: Option<&'static Form>, needed: u8, dwords: u8 },
}

/// Decodes the instruction that `code` starts with. `code` must not be empty.
#[inline]
pub(crate) fn decode(code: &[u32], target: Target) -> Decoded {
    let words: Words = match code.first_chunk() {
        Some(&words) => words,
        None => std::array::from_fn(|at| code.get(at).copied().unwrap_or(0)),
    };
    let (format, form) = identify(&words, target);
    let instruction = form.map(|form| Instruction::new(form, words));
    let Some(format) = format else { return Decoded::Unknown { format, dwords: 1 } };
    let needed = instruction.map_or_else(|| format_dwords(format, &words), |instruction| instruction.dwords);
    match instruction {
        _ if usize::from(needed) > code.len() => {
            Decoded::CutOff { format, form, needed, dwords: code.len() as u8 }
        }
        Some(instruction) => Decoded::Instruction(instruction),
        None => Decoded::Unknown { format: Some(format), dwords: needed },
    }
}

/// The format with the longest matching prefix, and the form in it or in one with the same prefix.
#[inline]
fn identify(words: &Words, target: Target) -> (Option<&'static Format>, Option<&'static Form>) {
    let processor = target.processor;
    let mut candidates = processor.formats_by_top_bits[(words[0] >> 25) as usize];
    let mut found: Option<&'static Format> = None;
    let mut nearest = None;
    while candidates != 0 {
        let format = processor.formats[candidates.trailing_zeros() as usize];
        candidates &= candidates - 1;
        if !format.matches(words) || found.is_some_and(|first| first.mask != format.mask) {
            continue;
        }
        found.get_or_insert(format);
        for form in format.forms(format.opcode.get(words)).filter(|form| form.is_on(processor)) {
            let syntax = form.syntax();
            let misses: u32 =
                (0..2).map(|at| ((words[at] ^ syntax.fixed[at]) & syntax.selector[at]).count_ones()).sum();
            if misses == 0 {
                return (Some(format), Some(form));
            }
            if nearest.is_none_or(|(fewest, _)| misses < fewest) {
                nearest = Some((misses, form));
            }
        }
    }
    (found, nearest.map(|(_, form)| form))
}

fn format_dwords(format: &Format, words: &Words) -> u8 {
    let has_literal =
        format.literal_sources.iter().any(|source| source.get(words) == u32::from(LITERAL_CODE));
    format.dwords + u8::from(has_literal) + format.more_dwords.get(words) as u8
}

impl Decoded {
    /// How many of the words this accounts for; at least one.
    #[inline]
    pub fn dwords(&self) -> usize {
        usize::from(match *self {
            Decoded::Instruction(instruction) => instruction.dwords,
            Decoded::Unknown { dwords, .. } | Decoded::CutOff { dwords, .. } => dwords,
        })
    }

    /// Appends the instruction's text, if there is an instruction, and says what is wrong with the
    /// words, if anything. With nothing wrong, the text assembles to exactly these words.
    /// `code` is what was decoded, and `label` stands for a branch's offset.
    #[inline]
    pub fn print(
        &self,
        code: &[u32],
        target: Target,
        label: Option<&str>,
        out: &mut String,
    ) -> Option<String> {
        let problem = match *self {
            Decoded::Instruction(instruction) => Printer::new(&instruction, target, out)
                .with_label(label)
                .print()?
                .describe(&instruction, target),
            Decoded::Unknown { format: None, .. } => format!("no {target} format starts with these bits"),
            Decoded::Unknown { format: Some(format), .. } => {
                let words = std::array::from_fn(|at| code.get(at).copied().unwrap_or(0));
                format!("unknown {} opcode {:#x} on {target}", format.shown, format.opcode.get(&words))
            }
            Decoded::CutOff { format, form, needed, dwords } => {
                let what = form
                    .map_or_else(|| format!("a {} instruction", format.shown), |form| form.name().to_owned());
                return Some(format!(
                    "cut off: {what} needs {}, and the code ends after {dwords}",
                    counted(needed, "dword")
                ));
            }
        };
        Some(problem + &valid_elsewhere(code, target))
    }
}

/// "; valid as v_add3_u32 on GFX9", or nothing.
#[cold]
fn valid_elsewhere(code: &[u32], here: Target) -> String {
    let mut readings: Vec<(&str, Processors)> = Vec::new();
    let mut scratch = String::new();
    for target in Target::all().filter(|target| target.name() != here.name()) {
        let Decoded::Instruction(instruction) = decode(code, target) else { continue };
        if odd_bits(&instruction).is_some()
            || Printer::new(&instruction, target, &mut scratch).print().is_some()
        {
            continue;
        }
        let (name, one) = (instruction.form.name(), Processors::only(target.processor));
        match readings.iter_mut().find(|reading| reading.0 == name) {
            Some((_, having)) => *having = [*having, one].into_iter().collect(),
            None => readings.push((name, one)),
        }
    }
    readings
        .iter()
        .map(|&(name, having)| format!("; valid as {name} on {}", availability::names(having)))
        .collect()
}

/// The text of the instruction that `code` starts with, and how many dwords that is. Words that no
/// instruction text gives come as `.long`, with the reason in a comment. `None` if `code` is empty.
///
/// ```
/// use gfxasm_core::{Target, disassemble_instruction};
///
/// let decoded = disassemble_instruction(&[0x06000501], Target::parse("tahiti")?);
/// assert_eq!(decoded, Some(("v_add_f32_e32 v0, v1, v2".to_owned(), 1)));
/// # Ok::<(), gfxasm_core::TargetError>(())
/// ```
pub fn disassemble_instruction(code: &[u32], target: Target) -> Option<(String, usize)> {
    code.first()?;
    let (decoded, mut text) = (decode(code, target), String::new());
    if let Some(problem) = decoded.print(code, target, None, &mut text) {
        let words: Vec<String> =
            code[..decoded.dwords()].iter().map(|word| format!("{word:#010x}")).collect();
        let separator = if text.is_empty() { "" } else { ": " };
        text = format!(".long {} ; {text}{separator}{problem}", words.join(", "));
    }
    Some((text, decoded.dwords()))
}
