//! Says how an instruction fares on a target.

use serde::Serialize;

use super::adaptation::{Adaptation, Wording};
use super::carry::Carried;
use super::caveats::{caveats, partial_mask};
use super::missing::MissingReason;
use super::text::{StandaloneText, ends_in, split_mnemonic};
use crate::diagnostic::{Diagnostic, listed};
use crate::encode::assemble_instruction;
use crate::target::Target;
use crate::target_instruction::TargetInstruction;

/// What became of a line on a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The text assembles there as it stands.
    #[default]
    AsWritten,
    /// The same operation has another text there.
    Respelled,
    /// An operand or modifier had to change for the operation to do the same.
    Adapted,
    /// The target cannot encode it; or, in hex, the words are no instruction there.
    Missing,
    Data,
    /// The line does not assemble on the processor that it was written for.
    Error,
    /// In hex: the words belong to an instruction that starts earlier.
    Continued,
}

/// One instruction on another target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    pub status: Status,
    /// Assembles on the target to `words`. Both are empty where the operation is missing. Where one
    /// instruction has become several, each has a line.
    pub text: String,
    pub words: Vec<u32>,
    /// What changed, or why the operation is missing.
    pub note: String,
}

/// The operation that `line` is on one target, as another has it. It fails only if the line does
/// not assemble on the first.
///
/// ```
/// use gfxasm_codec::Target;
/// use gfxasm_codec::translate::{Status, translate};
///
/// let (vega, kaveri) = (Target::parse("gfx900")?, Target::parse("gfx700")?);
/// let load = translate("s_load_dwordx4 s[0:3], s[4:5], 0x10", vega, kaveri).unwrap();
/// assert_eq!((load.status, load.words), (Status::Adapted, vec![0xc0800504]));
/// assert_eq!(load.note, "offset 0x4: counts dwords");
/// # Ok::<(), gfxasm_codec::TargetError>(())
/// ```
pub fn translate(line: &str, from: Target, to: Target) -> Result<Translation, Box<Diagnostic>> {
    let (instruction, _) = assemble_instruction(line, from)?;
    let source = TargetInstruction::decoded(instruction.words(), from)
        .unwrap_or(TargetInstruction::new(instruction, from))
        .with_text(line, false);
    let Assessment { status, there, following, note, .. } =
        Assessment::of(&source, &StandaloneText::new(&source, line), source.carry(to), to);
    let all = || there.iter().chain(&following);
    Ok(Translation {
        status,
        text: all().map(|one| one.text(None)).collect::<Vec<String>>().join("\n"),
        words: all().flat_map(|one| one.instruction.words()).copied().collect(),
        note,
    })
}

#[derive(Default)]
pub struct Assessment {
    pub status: Status,
    pub there: Option<TargetInstruction>,
    /// The instructions after it, where one has become several.
    pub following: Vec<TargetInstruction>,
    pub note: String,
    pub sentences: Vec<String>,
    /// The reader must not take this line for a plain equivalent.
    pub is_warning: bool,
}

impl Assessment {
    /// For the same operation, given what `source.carry(target)` gave.
    pub fn of(
        source: &TargetInstruction,
        written: &StandaloneText,
        carried: Result<Carried, MissingReason>,
        target: Target,
    ) -> Assessment {
        let Carried { targeted: there, following, changes } = match carried {
            Ok(carried) => carried,
            Err(missing) => return Assessment::missing(missing.wording(source, target)),
        };
        let mut assessment = Assessment { there: Some(there), following, ..Assessment::default() };
        if target == source.target {
            return assessment;
        }
        let (name, mnemonic) = (there.instruction.form.name(), written.mnemonic().to_ascii_lowercase());
        let is_renamed = name != source.instruction.form.name()
            && !changes.iter().any(|change| change.replaces())
            && !mnemonic
                .strip_prefix(name)
                .is_some_and(|suffix| ["", there.instruction.syntax().format.suffix].contains(&suffix));
        if is_renamed {
            let name = there.equivalence_flag().map_or(name.to_owned(), |flag| format!("{name} with {flag}"));
            assessment.status = Status::Respelled;
            assessment.add(Wording {
                note: format!("as {name}"),
                sentence: format!("{target} calls this operation {name}."),
            });
        } else if changes.is_empty() && !written.gives(&there) {
            assessment.status = Status::Respelled;
            assessment.add(respelling(source, &there, written));
        }
        for change in changes {
            assessment.status = Status::Adapted;
            assessment.is_warning |= change.affects_neighbours(&there);
            assessment.add(change.wording(source, &there, &assessment.following));
        }
        assessment.with_caveats(source, &there)
    }

    /// For the text as it stands, with a warning where that is not the same operation.
    pub fn literal(source: &TargetInstruction, written: &StandaloneText, target: Target) -> Assessment {
        if target == source.target {
            return Assessment { there: Some(*source), ..Assessment::default() };
        }
        let Some(there) = written.on(target, source) else {
            return Assessment::missing(match source.carry(target) {
                Err(missing) => missing.wording(source, target),
                Ok(same) => {
                    let text =
                        listed(same.instructions().map(|one| one.text(written.symbol.as_deref())), "and");
                    let error = assemble_instruction(&written.text, target)
                        .err()
                        .map(|error| error.message.replace('`', ""));
                    let sentence = format!(
                        "As it stands this does not assemble on {target}, where it is written {text}."
                    );
                    Wording { note: error.unwrap_or_default(), sentence }
                }
            });
        };
        let mut assessment = Assessment { there: Some(there), ..Assessment::default() };
        if let Some(warning) = other_meaning(source, &there) {
            assessment.is_warning = true;
            assessment.add(warning);
        }
        assessment.with_caveats(source, &there)
    }

    fn missing(wording: Wording) -> Assessment {
        Assessment {
            status: Status::Missing,
            note: wording.note,
            sentences: vec![wording.sentence],
            ..Assessment::default()
        }
    }

    fn with_caveats(mut self, source: &TargetInstruction, there: &TargetInstruction) -> Assessment {
        if let Some(warning) = partial_mask(source, there) {
            self.is_warning = true;
            self.add(warning);
        }
        for caveat in caveats(source, there) {
            if let Some(note) = caveat.warning(there.target.processor) {
                self.is_warning = true;
                add_note(&mut self.note, note);
            }
            self.sentences.push(caveat.text.to_owned());
        }
        self
    }

    fn add(&mut self, Wording { note, sentence }: Wording) {
        if !self.sentences.contains(&sentence) {
            add_note(&mut self.note, &note);
            self.sentences.push(sentence);
        }
    }
}

pub fn add_note(notes: &mut String, note: &str) {
    *notes += if notes.is_empty() { "" } else { "; " };
    *notes += note;
}

/// For an operation that keeps its name: the suffix or token that gives way, or else the whole text.
fn respelling(source: &TargetInstruction, there: &TargetInstruction, written: &StandaloneText) -> Wording {
    let (target, text) = (there.target, there.text(written.symbol.as_deref()));
    let (was, format) = (source.instruction.format_name(), there.instruction.format_name());
    let suffix = source.instruction.syntax().format.suffix;
    if suffix != there.instruction.syntax().format.suffix && ends_in(written.mnemonic(), suffix) {
        let note = format!("as {}", split_mnemonic(&text).0);
        return Wording {
            note,
            sentence: format!("{target} has no {was} form for this, so it is {format} there."),
        };
    }
    let ((before, were), (after, are)) = (source.printed(), there.printed());
    let pairs = were.iter().zip(&are).map(|(was, is)| (&before[was.range.clone()], &after[is.range.clone()]));
    let mut changed = pairs.filter(|(was, is)| was != is);
    let note = match (changed.next(), changed.next()) {
        (Some((was, is)), None) if were.len() == are.len() => format!("{is} for {was}"),
        _ => format!("as {text}"),
    };
    Wording { note, sentence: format!("On {target} this is written {text}.") }
}

/// How the instruction that the same text gives on another target differs from the source.
fn other_meaning(source: &TargetInstruction, there: &TargetInstruction) -> Option<Wording> {
    let (from, to) = (source.target, there.target);
    let carried = source.carry(to);
    if !std::ptr::eq(source.operation_on(to), there.instruction.form.operation()) {
        let same = match carried {
            Ok(same) => format!("The same operation is {} there.", same.targeted.instruction.form.name()),
            Err(missing) => missing.wording(source, to).sentence,
        };
        let sentence = format!("On {to} this text is another operation. {same}");
        return Some(Wording { note: "another operation here".to_owned(), sentence });
    }
    let same = match carried {
        Ok(same) => same,
        Err(missing) => {
            let sentence = format!(
                "The text assembles, but means something else. {}",
                missing.wording(source, to).sentence
            );
            return Some(Wording { note: "means something else here".to_owned(), sentence });
        }
    };
    if let Some(change) = same.changes.iter().find(|change| change.affects_neighbours(&same.targeted)) {
        return Some(change.wording(source, &same.targeted, &same.following));
    }
    // Reading it back shows whether a difference in the words is one of meaning.
    let back = there.carry(from).ok().map(|back| back.targeted);
    let is_replaced = same.changes.iter().any(|change| change.replaces());
    if same.targeted.instruction == there.instruction
        || (!is_replaced && back.is_some_and(|back| back.instruction == source.instruction))
    {
        return None;
    }
    let note = match same.changes.first() {
        Some(Adaptation::Offset { counts_dwords: true, .. }) => "the offset counts dwords here",
        Some(Adaptation::Offset { counts_dwords: false, .. }) => "the offset counts bytes here",
        Some(Adaptation::BufferFormat { .. }) => "this number is another format here",
        _ => "means something else here",
    };
    let meaning =
        back.map(|back| format!(" It does what {} does on {from}.", back.text(None))).unwrap_or_default();
    let sentence = format!(
        "On {to} this text means something else.{meaning} The same operation is {}.",
        listed(same.instructions().map(|one| one.text(None)), "and")
    );
    Some(Wording { note: note.to_owned(), sentence })
}
