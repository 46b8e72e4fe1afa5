//! Grades hex that is written for given assembly, and the reverse. Each instruction is a case.

use gfxasm_asm::RowKind;
use gfxasm_asm::export::push_hex;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{counted, listed};
use gfxasm_codec::{Instruction, Target};
use gfxasm_import::{Assembly, HexDump, assemble, read_hex};

use crate::case::MOST_CASES;
use crate::grade::{Grade, Objection, Verdict};
use crate::program::options;

/// One instruction, or a dword that is none.
pub struct Piece {
    /// Nothing if the words are none, or have bits that no text gives.
    instruction: Option<Instruction>,
    pub text: String,
    pub hex: String,
}

/// It stops one past the most cases.
fn pieces(code: &[u8], target: Target) -> Vec<Piece> {
    let words = Vec::from_iter(code.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < words.len() && pieces.len() <= MOST_CASES {
        let (decoded, mut hex) = (decode(&words[at..], target), String::new());
        let ((text, problem), end) = (decoded.printed(&words[at..], target), at + decoded.dwords());
        push_hex(&mut hex, &code[4 * at..4 * end]);
        let instruction = match decoded {
            Decoded::Instruction(instruction) if problem.is_none() => Some(instruction),
            _ => None,
        };
        pieces.push(Piece { instruction, text, hex });
        at = end;
    }
    pieces
}

/// The pieces of what is asked for, which must all be instructions.
pub fn wanted(code: &[u8], target: Target) -> Result<Vec<Piece>, String> {
    let pieces = pieces(code, target);
    match pieces.iter().find(|piece| piece.instruction.is_none()) {
        Some(piece) => Err(format!("{} is no instruction of {target}", piece.hex)),
        None if !(1..=MOST_CASES).contains(&pieces.len()) => {
            Err(format!("an exercise has from 1 to {MOST_CASES} instructions"))
        }
        None => Ok(pieces),
    }
}

fn from_hex(text: &str, target: Target) -> HexDump {
    read_hex(text, &options(target))
}

fn from_assembly(text: &str, target: Target) -> Assembly {
    assemble(text, &options(target))
}

pub fn grade_hex(answer: &str, target: Target, assembly: &str) -> Result<Grade, String> {
    let (wanted, dump) = (wanted(from_assembly(assembly, target).code(), target)?, from_hex(answer, target));
    if dump.has_errors() {
        return Ok(Grade::refusal(Objection::errors(answer, &dump.diagnostics)));
    }
    let said = |found: &Piece| match found.instruction.is_none() {
        true => format!("{} is no instruction", found.hex),
        false => format!("{} is `{}`", found.hex, found.text),
    };
    Ok(compare(dump.code.bytes(), target, &wanted, |piece| &piece.text, said))
}

pub fn grade_assembly(answer: &str, target: Target, hex: &str) -> Result<Grade, String> {
    let (wanted, assembly) =
        (wanted(from_hex(hex, target).code.bytes(), target)?, from_assembly(answer, target));
    let mut objections = Objection::errors(answer, assembly.diagnostics());
    let data = assembly.rows().find(|row| row.kind == RowKind::Data);
    objections
        .extend(data.map(|row| Objection::at(Some(row.line), "write instructions, not data".to_owned())));
    if !objections.is_empty() {
        return Ok(Grade::refusal(objections));
    }
    let said = |found: &Piece| format!("`{}` is {}", found.text, found.hex);
    Ok(compare(assembly.code(), target, &wanted, |piece| &piece.hex, said))
}

/// `given` is what the task shows of an instruction, and `said` tells what the answer has in its place.
fn compare(
    code: &[u8],
    target: Target,
    wanted: &[Piece],
    given: fn(&Piece) -> &String,
    said: impl Fn(&Piece) -> String,
) -> Grade {
    let found = pieces(code, target);
    let verdict = |(at, wanted): (usize, &Piece)| {
        let failure = match found.get(at) {
            None => Some("the answer ends before this".to_owned()),
            Some(found) => (found.hex != wanted.hex).then(|| said(found) + &hint(found, wanted)),
        };
        Verdict { given: given(wanted).clone(), failure: failure.map(Objection::new), lanes: Vec::new() }
    };
    let is_longer = found.len() > wanted.len() || !code.len().is_multiple_of(4);
    let surplus = format!("the answer has more than {}", counted(wanted.len() as u64, "instruction"));
    Grade {
        size: Some(code.len() as u32),
        objections: Vec::from_iter(is_longer.then(|| Objection::new(surplus))),
        cases: wanted.iter().enumerate().map(verdict).collect(),
        passes: false,
    }
}

/// Names the fields that differ, and not their values.
fn hint(found: &Piece, wanted: &Piece) -> String {
    let Some((found, wanted)) = found.instruction.zip(wanted.instruction) else { return String::new() };
    if found.format_name() != wanted.format_name() {
        return format!("; the format should be {}", wanted.format_name());
    }
    let fields = wanted.syntax().format.fields.iter();
    let wrong = fields.filter(|named| named.field.get(&found.words) != named.field.get(&wanted.words));
    let wrong = Vec::from_iter(wrong.map(|named| format!("`{}`", named.name)));
    format!(
        "; look again at {}",
        if wrong.is_empty() { "the last dword".to_owned() } else { listed(wrong, "and") }
    )
}
