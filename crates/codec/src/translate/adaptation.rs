//! What has to change, beyond spelling, for an instruction to do the same on another target.

use gfxasm_isa::{Feature, Operand, OperandKind, UNIFIED_FORMATS};

use crate::decode::TokenRole;
use crate::diagnostic::listed;
use crate::packed::{CountChange, buffer_format};
use crate::target::Wave;
use crate::target_instruction::{OperandValue, TargetInstruction};

#[derive(Clone, Copy)]
pub enum Adaptation {
    Offset {
        value: u32,
        counts_dwords: bool,
    },
    LaneMask(&'static Operand),
    Packing(&'static Operand),
    BufferFormat {
        format: u32,
        unified: bool,
    },
    AssumedDimension(&'static str),
    DroppedDimension {
        name: &'static str,
        is_array: bool,
    },
    WritesOnlyExec {
        loses_result: bool,
    },
    WritesMask {
        overwrites: bool,
    },
    Count(CountChange),
    NullAsZero,
    ZeroAsNull,
    Policy,
    /// With `is_partial`, one count of some accesses has become the count of each kind of them.
    Counters {
        is_partial: bool,
    },
    Unpaired {
        is_swapped: bool,
    },
    /// Other operations do its work.
    Replaced,
    /// The new offset of a branch that is written as a number.
    Branch(i16),
}

/// A change in a few words for a cell, and in a sentence.
pub struct Wording {
    pub note: String,
    pub sentence: String,
}

impl Adaptation {
    /// Whether other operations have taken the instruction's place, which is more than a new name.
    pub fn replaces(self) -> bool {
        matches!(self, Adaptation::Counters { .. } | Adaptation::Unpaired { .. } | Adaptation::Replaced)
    }

    /// Whether the code around the instruction has to change as well.
    pub fn affects_neighbours(self, there: &TargetInstruction) -> bool {
        match self {
            Adaptation::LaneMask(operand) => takes_next_register(operand, there),
            Adaptation::WritesOnlyExec { loses_result } => loses_result,
            Adaptation::WritesMask { overwrites } => overwrites,
            Adaptation::Packing(_) => true,
            Adaptation::Counters { is_partial } => is_partial,
            _ => false,
        }
    }

    /// `following` are the instructions after `there`, where one has become several.
    pub fn wording(
        self,
        source: &TargetInstruction,
        there: &TargetInstruction,
        following: &[TargetInstruction],
    ) -> Wording {
        let (from, to) = (source.target, there.target);
        let all = || [there].into_iter().chain(following);
        let lines = || listed(all().map(|one| one.text(None)), "and");
        let names = || listed(all().map(|one| one.instruction.form.name()), "and");
        let (note, sentence) = match self {
            Adaptation::Offset { value, counts_dwords } => {
                let [unit, other] = if counts_dwords { ["dwords", "bytes"] } else { ["bytes", "dwords"] };
                let was = if counts_dwords { value.wrapping_mul(4) } else { value / 4 };
                (
                    format!("offset {value:#x}: counts {unit}"),
                    format!(
                        "A scalar offset counts {other} on {from} and {unit} on {to}, so {was:#x} becomes {value:#x}."
                    ),
                )
            }
            Adaptation::LaneMask(operand) => {
                let mask = all().map(|one| one.operand_text(operand)).find(|text| !text.is_empty());
                let (mask, lanes) = (mask.unwrap_or_default(), to.wave().lanes());
                let size = if to.wave() == Wave::W64 { "two registers" } else { "one register" };
                let assumption = match takes_next_register(operand, there) {
                    true => " This assumes that the second is free.",
                    false => "",
                };
                (
                    format!("wave{lanes} mask: {mask}"),
                    format!("In wave{lanes} a lane mask takes {size}, so it is {mask} on {to}.{assumption}"),
                )
            }
            Adaptation::Packing(operand) => {
                let registers = there.operand_text(operand);
                let (word, layout) = match to.has(Feature::UnpackedD16) {
                    true => ("unpacked", "gives each 16-bit component a register of its own"),
                    false => ("packed", "packs two 16-bit components into each register"),
                };
                (
                    format!("{word} D16: {registers}"),
                    format!("{to} {layout}, so the data is laid out anew in {registers}."),
                )
            }
            Adaptation::BufferFormat { format, unified: true } => {
                let name = UNIFIED_FORMATS.by_value(format, to.processor).map_or("", |symbol| symbol.name);
                (
                    format!("format {format}: {name}"),
                    format!("{to} has one number for a data format and a number format: {name} is {format}."),
                )
            }
            Adaptation::BufferFormat { format, unified: false } => {
                let [data, number] = buffer_format::split(format);
                (
                    format!("format: dfmt {data}, nfmt {number}"),
                    format!(
                        "{to} keeps the data format and the number format apart: they are {data} and {number}."
                    ),
                )
            }
            Adaptation::AssumedDimension(name) => (
                format!("assumes dim:{name}"),
                format!(
                    "{from} takes the dimension from the image descriptor, and {to} needs it in the instruction, \
                     so {name} is assumed."
                ),
            ),
            Adaptation::DroppedDimension { name, is_array } => (
                if is_array {
                    format!("da for dim:{name}")
                } else {
                    "no dim: the descriptor decides".to_owned()
                },
                format!("{to} has no dim. This assumes that the image descriptor says {name}."),
            ),
            Adaptation::WritesOnlyExec { loses_result } => {
                let mask = source.operand_text(source.instruction.syntax().operands[0]);
                let lost = if loses_result { format!(", not {mask}") } else { String::new() };
                (format!("writes only exec{lost}"), format!("On {to} this compare writes only exec{lost}."))
            }
            Adaptation::WritesMask { overwrites } => {
                let mask = there.operand_text(there.instruction.syntax().operands[0]);
                let sentence =
                    format!("On {to} this compare writes a second mask besides exec, here {mask}.");
                (
                    if overwrites {
                        format!("also writes {mask}")
                    } else {
                        format!("names {mask} as its result")
                    },
                    sentence,
                )
            }
            Adaptation::Count(CountChange::Capped(name, most)) => (
                format!("{name}({most}): counts no higher"),
                format!("{name} counts only to {most} on {to}, so there is nothing to wait for."),
            ),
            Adaptation::Count(CountChange::Dropped(name)) => {
                (format!("without {name}"), format!("{to} has no {name} to wait for."))
            }
            Adaptation::Branch(offset) => (
                format!("offset {offset}: same target"),
                format!(
                    "The code that this branch passes over has another size on {to}, so the offset is {offset}."
                ),
            ),
            Adaptation::NullAsZero => {
                ("0 for null".to_owned(), format!("{to} has no null, which reads as 0."))
            }
            Adaptation::ZeroAsNull => {
                ("null for 0".to_owned(), format!("{to} takes no constant here, and null reads as 0."))
            }
            Adaptation::Policy => {
                let [was, is] = [source, there].map(policy_text);
                let note = if is.is_empty() { format!("without {was}") } else { format!("{is} for {was}") };
                let is = if is.is_empty() { "its default" } else { &is };
                (
                    note,
                    format!("{to} has another kind of cache policy, in which {is} comes nearest to {was}."),
                )
            }
            Adaptation::Counters { is_partial } => {
                let (note, proviso) = match is_partial {
                    true => (
                        "; each counts only its own kind",
                        " A count above zero means the same only where all accesses under way are of one kind.",
                    ),
                    false => ("", ""),
                };
                let how = if to.has(Feature::SplitCounters) {
                    "has a counter for each kind of access"
                } else {
                    "counts several kinds of access together"
                };
                (
                    format!("as {}{note}", if following.is_empty() { lines() } else { names() }),
                    format!("{to} {how}, so this is {}.{proviso}", lines()),
                )
            }
            Adaptation::Unpaired { is_swapped } => {
                let (note, order) = match is_swapped {
                    true => (
                        ", the second first",
                        " The second comes first, because the first overwrites one of its sources.",
                    ),
                    false => ("", ""),
                };
                let place = if to.wave() == Wave::W64 && source.instruction.form.is_on(to.processor) {
                    "In wave64"
                } else {
                    &format!("On {to}")
                };
                (
                    format!("as two instructions{note}"),
                    format!("{place} this pair is two instructions: {}.{order}", lines()),
                )
            }
            Adaptation::Replaced => (
                format!("as {}", if following.is_empty() { lines() } else { names() }),
                format!("On {to} this is done by {}.", lines()),
            ),
        };
        Wording { note, sentence }
    }
}

/// The cache bits, or the hint and the scope, as they are printed.
fn policy_text(targeted: &TargetInstruction) -> String {
    let modifiers =
        targeted.instruction.syntax().modifiers.iter().enumerate().filter(|(_, one)| one.unordered);
    let texts = modifiers.map(|(index, _)| targeted.token_text(TokenRole::Modifier(index)));
    texts.filter(|text| !text.is_empty()).collect::<Vec<String>>().join(" ")
}

/// Whether a lane mask has grown into a numbered register that the source did not name.
fn takes_next_register(operand: &Operand, there: &TargetInstruction) -> bool {
    matches!(operand.kind, OperandKind::Value(_))
        && matches!(there.operand_value(operand), Some((OperandValue::Numbered(..), 2)))
}
