//! From words to an instruction, and from an instruction to text.

mod flaw;
mod modifiers;
mod operands;
mod print;
mod printer;
mod spelling;
pub mod text;

use gfxasm_isa::{Form, Format, Outline, Processors, Words};

pub use flaw::{Flaw, odd_bits};
pub use printer::{Printer, Token, TokenRole};

use self::text::Text;
use crate::availability;
use crate::diagnostic::counted;
use crate::instruction::Instruction;
use crate::target::Target;

/// What the words at the start of a slice are.
#[derive(Clone, Copy, Debug)]
pub enum Decoded {
    /// A known opcode. Its fields may still hold things that no text gives: see [`Flaw`].
    Instruction(Instruction),
    /// An unknown opcode, as long as its format says; or one dword of no format.
    Unknown { format: Option<&'static Format>, dwords: u8 },
    /// The start of an instruction that needs more dwords than there are.
    CutOff { format: &'static Format, form: Option<&'static Form>, needed: u8, dwords: u8 },
}

/// Decodes the instruction that `code` starts with. `code` must not be empty.
pub fn decode(code: &[u32], target: Target) -> Decoded {
    Decoded::new(outline(code, target), code, target)
}

/// The first half of [`decode`], which is all that it takes to step through code.
#[inline(always)]
pub fn outline(code: &[u32], target: Target) -> Outline {
    target.opcodes().outline(&padded(code))
}

#[inline]
fn padded(code: &[u32]) -> Words {
    code.first_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|at| code.get(at).copied().unwrap_or(0)))
}

impl Decoded {
    /// The second half of [`decode`].
    #[inline(always)]
    pub fn new(outline: Outline, code: &[u32], target: Target) -> Decoded {
        let (form, needed) = (outline.form(), outline.dwords);
        let is_whole = usize::from(needed) <= code.len();
        if let (Some(form), true) = (form, is_whole) {
            return Decoded::Instruction(Instruction::with_length(form, &padded(code), needed));
        }
        match target.opcodes().format(&padded(code)) {
            Some(format) if !is_whole => Decoded::CutOff { format, form, needed, dwords: code.len() as u8 },
            format => Decoded::Unknown { format, dwords: needed },
        }
    }

    pub fn instruction(&self) -> Option<&Instruction> {
        if let Decoded::Instruction(instruction) = self { Some(instruction) } else { None }
    }

    /// How many of the words this accounts for; at least one.
    #[inline]
    pub fn dwords(&self) -> usize {
        usize::from(match *self {
            Decoded::Instruction(instruction) => instruction.dwords,
            Decoded::Unknown { dwords, .. } | Decoded::CutOff { dwords, .. } => dwords,
        })
    }

    /// The instruction's text, if there is an instruction, and what is wrong with the words, if
    /// anything. With nothing wrong, the text assembles to exactly these words. `code` is what was decoded.
    pub fn printed(&self, code: &[u32], target: Target) -> (String, Option<String>) {
        let Some(instruction) = self.instruction() else {
            return (String::new(), Some(self.problem(None, code, target)));
        };
        let printed = instruction.printed(target);
        (printed.text, printed.flaw.map(|flaw| self.problem(Some(flaw), code, target)))
    }

    /// Why no text gives these words. For an instruction, that is the flaw that its printer found.
    pub fn problem(&self, flaw: Option<Flaw>, code: &[u32], target: Target) -> String {
        let problem = match *self {
            Decoded::Instruction(instruction) => {
                flaw.map(|flaw| flaw.describe(&instruction, target)).unwrap_or_default()
            }
            Decoded::Unknown { format: None, .. } => format!("no {target} format starts with these bits"),
            Decoded::Unknown { format: Some(format), .. } => {
                format!("unknown {} opcode {:#x} on {target}", format.shown, format.opcode.get(&padded(code)))
            }
            Decoded::CutOff { format, form, needed, dwords } => {
                let what = form
                    .map_or_else(|| format!("a {} instruction", format.shown), |form| form.name().to_owned());
                return format!(
                    "cut off: {what} needs {}, and the code ends after {dwords}",
                    counted(needed, "dword")
                );
            }
        };
        problem + &valid_elsewhere(code, target)
    }
}

/// "; valid as v_add3_u32 on GFX9", or nothing.
#[cold]
fn valid_elsewhere(code: &[u32], here: Target) -> String {
    let mut readings: Vec<(&str, Processors)> = Vec::new();
    let mut scratch = Text::default();
    for target in Target::all().filter(|target| target.name() != here.name()) {
        let Decoded::Instruction(instruction) = decode(code, target) else { continue };
        if odd_bits(&instruction).is_some()
            || Printer::new(&instruction, target, &mut scratch).print().is_some()
        {
            continue;
        }
        let (name, one) = (instruction.form.name(), Processors::only(target.processor));
        match readings.iter_mut().find(|reading| reading.0 == name) {
            Some((_, having)) => *having = *having | one,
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
/// use gfxasm_codec::{Target, disassemble_instruction};
///
/// let decoded = disassemble_instruction(&[0x06000501], Target::parse("tahiti")?);
/// assert_eq!(decoded, Some(("v_add_f32_e32 v0, v1, v2".to_owned(), 1)));
/// # Ok::<(), gfxasm_codec::TargetError>(())
/// ```
pub fn disassemble_instruction(code: &[u32], target: Target) -> Option<(String, usize)> {
    code.first()?;
    let decoded = decode(code, target);
    let (mut text, problem) = decoded.printed(code, target);
    if let Some(problem) = problem {
        let words: Vec<String> =
            code[..decoded.dwords()].iter().map(|word| format!("{word:#010x}")).collect();
        let separator = if text.is_empty() { "" } else { ": " };
        text = format!(".long {} ; {text}{separator}{problem}", words.join(", "));
    }
    Some((text, decoded.dwords()))
}
