//! Every form of every table row, carried between every pair of series and wave sizes.

use std::collections::{BTreeMap, BTreeSet};

use gfxasm_core::compare::{Status, translate};
use gfxasm_core::{Target, Wave, assemble_instruction, disassemble_instruction};
use gfxasm_isa::{FORMS, Form, Group, ModifierKind, OPERATIONS, OperandKind, PROCESSORS, Processor, Role};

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

#[test]
fn what_a_column_shows_assembles_there_to_the_words_shown() {
    let (targets, mut seed) = (targets(), 1);
    let (mut statuses, mut rows) = (BTreeMap::new(), BTreeSet::new());
    for &from in &targets {
        for form in FORMS.iter().filter(|form| form.role == Role::Primary && form.is_on(processor(from))) {
            let lines = lines(form, from, &mut seed);
            assert!(
                !lines.is_empty(),
                "no line for {} as {} on {from:?}",
                form.name(),
                form.syntax().format.name
            );
            rows.insert(form.operation().name);
            for (line, &to) in lines.iter().flat_map(|line| targets.iter().map(move |to| (line, to))) {
                let there = translate(line, from, to)
                    .unwrap_or_else(|error| panic!("`{line}` on {from:?}: {}", error.message));
                let case = || format!("`{line}` from {from:?} to {to:?} gives {there:x?}");
                *statuses.entry(format!("{:?}", there.status)).or_insert(0) += 1;
                if there.status != Status::AsWritten {
                    assert!(!there.note.is_empty() && !there.note.ends_with(' '), "{}", case());
                }
                if there.status == Status::Missing {
                    assert!(there.words.is_empty() && from != to, "{}", case());
                    continue;
                }
                let words =
                    |text: &str| assemble_instruction(text, to).map(|(found, _)| found.words().to_vec());
                assert_eq!(words(&there.text).as_ref(), Ok(&there.words), "{}", case());
                if there.status == Status::AsWritten {
                    assert_eq!(words(line).as_ref(), Ok(&there.words), "{}", case());
                }
                let is_same_row = |one: &Form| there.text.strip_prefix(one.name()).is_some();
                assert!(form.operation().forms_on(processor(to)).any(is_same_row), "{}", case());
            }
        }
    }
    assert_eq!(rows.len(), OPERATIONS.len());
    assert_eq!(Vec::from_iter(statuses.keys()), ["Adapted", "AsWritten", "Missing", "Respelled"]);
    println!("{statuses:?}");
}
