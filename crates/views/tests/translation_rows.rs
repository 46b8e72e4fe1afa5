//! Every form of every table row, carried between every pair of series and wave sizes.

use std::collections::HashSet;

use gfxasm_core::{Target, Wave, assemble_instruction, disassemble_instruction};
use gfxasm_isa::{
    FORMS, Feature, Form, Group, ModifierKind, OPERATIONS, OperandKind, PROCESSORS, Processor, Role,
};
use gfxasm_views::compare::{Status, Translation, translate};

/// Lines for each form, from plain to crowded with modifiers.
const LINES_PER_FORM: usize = 2;

fn processor(target: Target) -> &'static Processor {
    PROCESSORS.iter().find(|processor| processor.name == target.name()).unwrap()
}

/// Each series in each wave size, and the processors that add operations to their series.
fn targets() -> Vec<Target> {
    let chosen = Target::all()
        .filter(|target| target.represents_series() || ["gfx810", "gfx906"].contains(&target.name()));
    chosen
        .flat_map(|target| [Wave::W32, Wave::W64].into_iter().filter_map(move |wave| target.with_wave(wave)))
        .collect()
}

/// Valid lines in that form, found by giving its fields seeded random values one at a time.
fn lines(form: &Form, target: Target, seed: &mut u64) -> Vec<String> {
    let mut random = || {
        *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (*seed >> 33) as u32
    };
    let text = |words: &[u32]| {
        let (text, _) = disassemble_instruction(words, target).unwrap();
        (text.starts_with(form.name())).then_some(text)
    };
    let syntax = form.syntax();
    let fields: Vec<_> = syntax
        .operands
        .iter()
        .map(|one| one.field)
        .chain(syntax.modifiers.iter().map(|one| one.field))
        .collect();
    let mut words = form.blank();
    words[usize::from(syntax.format.dwords)] = 0x1234;
    // Vector registers suit most operands, and are never too many for the constant bus.
    for operand in syntax.operands.iter().filter(|operand| operand.field.width() == 9) {
        let is_vector = matches!(&operand.kind, OperandKind::Value(value) if value.groups.contains(Group::Vgpr) || value.groups.contains(Group::Agpr));
        operand.field.set(&mut words, if is_vector { 256 } else { 0 });
    }
    for operand in syntax.operands {
        // Some operands can only be null.
        if matches!(&operand.kind, OperandKind::Value(value) if !value.groups.contains(Group::Sgpr) && value.groups.contains(Group::Null))
        {
            operand.field.set(&mut words, 124);
        }
    }
    for modifier in syntax.modifiers {
        match (&modifier.kind, modifier.only.last()) {
            (_, Some(&value)) => modifier.field.set(&mut words, value),
            (ModifierKind::Choice([first, ..]), _) if modifier.required => {
                modifier.field.set(&mut words, first.code)
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    for round in 0..400 {
        let mut next = words;
        if let Some(field) = fields.get(random() as usize % fields.len().max(1)) {
            let value = match random() % 4 {
                0 => random(),
                1 => [106, 126, 125, 248, 255, 112, 102, 0][random() as usize % 8],
                _ => field.get(&words) & !0x3f | random() & 0x3c,
            };
            field.set(&mut next, value);
        }
        if text(&next).is_some() {
            words = next;
        }
        found.extend(text(&words).filter(|_| round % 5 == 0));
        if found.len() == LINES_PER_FORM {
            break;
        }
    }
    found.dedup();
    found
}

/// Checks that what a column shows assembles there to the words shown.
fn check(line: &str, from: Target, to: Target) -> Translation {
    let there =
        translate(line, from, to).unwrap_or_else(|error| panic!("`{line}` on {from:?}: {}", error.message));
    let case = || format!("`{line}` from {from:?} to {to:?} gives {there:x?}");
    let words = |text: &str| {
        let each =
            text.lines().map(|line| assemble_instruction(line, to).map(|(found, _)| found.words().to_vec()));
        each.collect::<Result<Vec<_>, _>>().map(|words| words.concat())
    };
    match there.status {
        Status::AsWritten => assert_eq!(words(line).as_ref(), Ok(&there.words), "{}", case()),
        _ => assert!(!there.note.is_empty() && !there.note.ends_with(' ') && from != to, "{}", case()),
    }
    match there.status {
        Status::Missing => assert!(there.words.is_empty(), "{}", case()),
        _ => assert_eq!(words(&there.text).as_ref(), Ok(&there.words), "{}", case()),
    }
    there
}

#[test]
fn every_form_of_every_row_goes_to_the_same_row_or_its_equivalent() {
    let (targets, mut seed) = (targets(), 1);
    let (mut statuses, mut rows) = (HashSet::new(), HashSet::new());
    for &from in &targets {
        let is_there = |form: &&Form| form.is_on(processor(from)) && form.syntax().suits(from.wave().lanes());
        for form in FORMS.iter().filter(|form| form.role == Role::Primary).filter(is_there) {
            let lines = lines(form, from, &mut seed);
            assert!(
                !lines.is_empty(),
                "no line for {} as {} on {from:?}",
                form.name(),
                form.syntax().format.name
            );
            rows.insert(form.operation().name);
            for (line, &to) in lines.iter().flat_map(|line| targets.iter().map(move |to| (line, to))) {
                let there = check(line, from, to);
                let equivalent = form.operation().equivalent.map(|other| other.operation);
                let mut forms = [form.operation()]
                    .into_iter()
                    .chain(equivalent)
                    .flat_map(|row| row.forms_on(processor(to)));
                let is_same_row = forms.any(|one| there.text.starts_with(one.name()));
                // A wait or a barrier may be done by other operations.
                let is_replaced = there.status == Status::Adapted
                    && there.note.starts_with("as ")
                    && (from.has(Feature::SplitCounters) != to.has(Feature::SplitCounters));
                assert!(
                    is_same_row || is_replaced || there.status == Status::Missing,
                    "`{line}` from {from:?} to {to:?}"
                );
                statuses.insert(there.status);
            }
        }
    }
    assert_eq!(rows.len(), OPERATIONS.iter().filter(|row| row.alone.is_none()).count());
    assert_eq!(statuses, [Status::AsWritten, Status::Respelled, Status::Adapted, Status::Missing].into());
}

/// These are written in every way that llvm-mc takes, and not only as it prints them.
#[test]
fn the_frozen_vectors_carry_over() {
    let (targets, mut count) = (targets(), 0);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../core/tests/vectors")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let wave = if name.ends_with("-w32") { Wave::W32 } else { Wave::W64 };
        let from = Target::parse(name.split('-').next().unwrap()).unwrap().with_wave(wave).unwrap();
        for vector in std::fs::read_to_string(&path).unwrap().lines() {
            // With a third column, llvm-mc has a text that keeps every bit.
            if let [line, _, _] = vector.split('\t').collect::<Vec<_>>()[..] {
                targets.iter().for_each(|&to| drop(check(line, from, to)));
                count += 1;
            }
        }
    }
    assert!(count > OPERATIONS.len());
}
