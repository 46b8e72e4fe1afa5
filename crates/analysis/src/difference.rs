//! Two programs, function by function. Labels and the numbers of registers make no difference.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use gfxasm_codec::diagnostic::counted;
use gfxasm_codec::target_instruction::{OperandValue, TargetInstruction};
use gfxasm_codec::translate::split_mnemonic;
use gfxasm_isa::Operation;
use imara_diff::{Algorithm, Diff, Token};
use serde::Serialize;

use crate::analysis::Analysis;
use crate::code::Listing;

/// One function of either program, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionDifference {
    /// Its place among the functions of the first program, unless it is new.
    pub before: Option<usize>,
    /// Its place among those of the second, unless it is gone.
    pub after: Option<usize>,
    /// Every instruction of both, in order.
    pub changes: Vec<Change>,
}

/// An instruction of either program, with its counterpart in the other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// How the two differ.
    pub kind: ChangeKind,
    /// Its line in the first program, which counts from zero, and its text.
    pub before: Option<(usize, String)>,
    /// The same in the second.
    pub after: Option<(usize, String)>,
}

/// The sorts of [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// At most its name, its encoding, its label or the numbers of its registers differ.
    Same,
    /// The same operation, with other constants, modifiers or sorts of operand.
    Changed,
    /// Only the second program has it.
    Added,
    /// Only the first program has it.
    Removed,
}

/// A number for each different operation, or each different shape of an instruction.
#[derive(Default)]
struct Tokens(HashMap<(*const Operation, String), u32>);

/// The instructions of one function.
struct Side {
    lines: Vec<(usize, String)>,
    operations: Vec<Token>,
    shapes: Vec<Token>,
}

/// Matches functions by name, and their instructions by operation. If each program has just one function,
/// their names do not matter.
///
/// The functions of `before` come first, in their order, and then those that are new.
pub fn compare_programs(before: &Analysis, after: &Analysis) -> Vec<FunctionDifference> {
    let (old, new) = (before.functions(), after.functions());
    let mut places: HashMap<&str, usize> =
        new.iter().enumerate().rev().map(|(at, one)| (&*one.name, at)).collect();
    let mut pairs =
        Vec::from_iter(old.iter().enumerate().map(|(at, one)| (Some(at), places.remove(&*one.name))));
    if let ([_], [_]) = (old, new) {
        pairs = vec![(Some(0), Some(0))];
    }
    let matched = HashSet::from_iter(pairs.iter().filter_map(|pair| pair.1));
    pairs.extend((0..new.len()).filter(|at| !matched.contains(at)).map(|at| (None, Some(at))));
    let difference = |(first, second): (Option<usize>, Option<usize>)| {
        let mut tokens = Tokens::default();
        let sides = [(before, first), (after, second)]
            .map(|(program, at)| Side::new(&program.listing, at, &mut tokens));
        FunctionDifference { before: first, after: second, changes: changes(sides, tokens.0.len() as u32) }
    };
    pairs.into_iter().map(difference).collect()
}

impl FunctionDifference {
    /// "3 added, 1 changed", or the like.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let count = |(kind, word): (ChangeKind, &str)| {
            let count = self.changes.iter().filter(|change| change.kind == kind).count();
            (count > 0).then(|| format!("{count} {word}"))
        };
        let kinds = [
            (ChangeKind::Added, "added"),
            (ChangeKind::Removed, "removed"),
            (ChangeKind::Changed, "changed"),
        ];
        match (self.before, self.after, Vec::from_iter(kinds.into_iter().filter_map(count))) {
            (None, ..) => format!("new, with {}", counted(self.changes.len() as u64, "instruction")),
            (_, None, _) => format!("gone, with {}", counted(self.changes.len() as u64, "instruction")),
            (.., counts) if counts.is_empty() => "the same instructions".to_owned(),
            (.., counts) => counts.join(", "),
        }
    }
}

/// Instructions of the same shape are matched first, and then, between those, instructions of the same operation.
fn changes([old, new]: [Side; 2], tokens: u32) -> Vec<Change> {
    let mut kinds = Vec::new();
    align(&old.shapes, &new.shapes, tokens, &mut |is_same, before, after| match is_same {
        true => kinds.extend(before.map(|_| ChangeKind::Same)),
        false => {
            align(&old.operations[before], &new.operations[after], tokens, &mut |is_same, before, after| {
                kinds.extend(before.map(|_| if is_same { ChangeKind::Changed } else { ChangeKind::Removed }));
                kinds.extend(after.filter(|_| !is_same).map(|_| ChangeKind::Added));
            })
        }
    });
    let (mut old, mut new) = (old.lines.into_iter(), new.lines.into_iter());
    let change = |kind| Change {
        kind,
        before: if kind == ChangeKind::Added { None } else { old.next() },
        after: if kind == ChangeKind::Removed { None } else { new.next() },
    };
    kinds.into_iter().map(change).collect()
}

/// Visits the runs that are the same on both sides, and those between them, by turns.
fn align(
    before: &[Token],
    after: &[Token],
    tokens: u32,
    visit: &mut dyn FnMut(bool, Range<usize>, Range<usize>),
) {
    let (mut diff, mut ends) = (Diff::default(), (0, 0));
    diff.compute_with(Algorithm::Myers, before, after, tokens);
    for hunk in diff.hunks() {
        let [old, new] = [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize);
        visit(true, ends.0..old.start, ends.1..new.start);
        ends = (old.end, new.end);
        visit(false, old, new);
    }
    visit(true, ends.0..before.len(), ends.1..after.len());
}

impl Side {
    fn new(listing: &Listing, function: Option<usize>, tokens: &mut Tokens) -> Side {
        let mut side = Side { lines: Vec::new(), operations: Vec::new(), shapes: Vec::new() };
        for index in function.map_or(0..0, |function| listing.routines[function].steps.clone()) {
            let (step, Some(targeted)) = (listing.steps[index], listing.targeted(listing.facts(index)))
            else {
                continue;
            };
            let label = step.goal.and_then(|goal| listing.label_at(goal as usize));
            let is_placed = step.has_fixup || targeted.instruction.branch_offset().is_some();
            let text = targeted.text(label.or(step.has_fixup.then_some("symbol")));
            let shape = shape(&targeted, &if is_placed { targeted.text(Some("")) } else { text.clone() });
            let operation = targeted.instruction.form.operation();
            side.operations.push(tokens.of(operation, String::new()));
            side.shapes.push(tokens.of(operation, shape));
            side.lines.push((step.line as usize, text));
        }
        side
    }
}

impl Tokens {
    /// Two rows of the tables that do the same count as one operation.
    fn of(&mut self, operation: &'static Operation, shape: String) -> Token {
        let equivalent = operation.equivalent.map(|equivalent| equivalent.operation);
        let operation = equivalent.filter(|other| other.name < operation.name).unwrap_or(operation);
        let next = self.0.len() as u32;
        Token(*self.0.entry((operation, shape)).or_insert(next))
    }
}

/// An instruction's operands and modifiers, with only the file and the width of each register.
fn shape(targeted: &TargetInstruction, text: &str) -> String {
    let (mut shape, mut rest) = (String::new(), split_mnemonic(text).1);
    for operand in targeted.instruction.syntax().operands {
        let mut sort = String::new();
        if operand.is_lane_mask() {
            sort += "mask";
        } else if let Some((OperandValue::Numbered(file, _), dwords)) = targeted.operand_value(operand) {
            sort = format!("{}*{dwords}", file.prefix);
        }
        let written = targeted.operand_text(operand);
        let Some((before, after)) = rest.split_once(&written).filter(|_| !written.is_empty()) else {
            continue;
        };
        let has_registers = !sort.is_empty()
            || targeted.operand_value(operand).is_none() && operand.groups() != Default::default();
        let signs = written.chars().filter(|&one| !has_registers || one == '-' || one == '|');
        shape.extend(before.chars().chain(sort.chars()).chain(signs));
        rest = after;
    }
    shape + rest
}
