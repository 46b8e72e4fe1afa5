//! Each operation either runs, in every form, or stops for a stated reason.

use std::fmt::Write;

use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::{Target, Wave as WaveSize};
use gfxasm_isa::{FORMS, Form, OPERATIONS, OperandKind, State, VECTOR_CODE, Words};
use gfxasm_wave::{Code, Fault, FaultKind, Memory, Register, Shared, Wave, why_not};

const ARITHMETIC: [&str; 8] = ["arithmetic", "math", "bits", "compare", "convert", "move", "lanes", "matrix"];

#[test]
fn the_operations_that_stop_are_listed_with_their_reasons() {
    let mut reasons = Vec::from_iter(OPERATIONS.iter().filter_map(why_not));
    reasons.sort_unstable();
    reasons.dedup();
    let running = OPERATIONS.iter().filter(|operation| why_not(operation).is_none()).count();
    let mut list = format!("Of {} operations, {running} run. The others stop\n", OPERATIONS.len());
    for reason in reasons {
        let stopped = OPERATIONS.iter().filter(|operation| why_not(operation) == Some(reason));
        let names = Vec::from_iter(stopped.map(|operation| operation.name));
        writeln!(list, "\nbecause {reason}:").unwrap();
        names.chunks(4).for_each(|some| writeln!(list, "  {}", some.join(" ")).unwrap());
    }
    expect_test::expect_file!["stopped.txt"].assert_eq(&list);
}

#[test]
fn all_arithmetic_runs() {
    let is_arithmetic =
        |operation: &&gfxasm_isa::Operation| ARITHMETIC.contains(&operation.description().category);
    let stopped = OPERATIONS.iter().filter(is_arithmetic).filter(|operation| why_not(operation).is_some());
    // That is only the first half of a scaled product, which runs.
    assert_eq!(Vec::from_iter(stopped.map(|operation| operation.name)), ["v_mfma_ld_scale_b32"]);
}

/// Each form on the first and the last processor that has it, in a wave size that suits it.
fn forms() -> impl Iterator<Item = (&'static Form, Target)> {
    FORMS.iter().filter(|form| form.role.is_decoded()).flat_map(|form| {
        let having = || Target::all().filter(|target| form.is_on(target.processor));
        let ends = [having().next(), having().last().and_then(|last| last.with_wave(WaveSize::W64))];
        let suited = move |target: Target| match form.syntax().lanes {
            Some(32) => target.with_wave(WaveSize::W32),
            Some(_) => target.with_wave(WaveSize::W64),
            None => Some(target),
        };
        ends.into_iter().flatten().filter_map(suited).map(move |target| (form, target))
    })
}

fn run(words: &Words, wave: &mut Wave) -> Result<(), Fault> {
    let length =
        TargetInstruction::decoded(words, wave.target).map_or(1, |one| one.instruction.words().len());
    let bytes = Vec::from_iter(words[..length].iter().flat_map(|word| word.to_le_bytes()));
    let (code, memory) = (Code::new(wave.target, 0, &bytes, true), Memory::default());
    let mut shared = Shared { lds: vec![0; 1024], ..Shared::default() };
    (wave.pc, wave.status, wave.scratch_bytes) = (0, gfxasm_wave::Status::Running, 64);
    wave.run(&code, &memory, &mut shared, 1)
}

/// With the lowest registers for operands, and every modifier at its default.
fn plain(form: &Form) -> Words {
    let mut words = form.blank();
    for operand in form.syntax().operands {
        if let OperandKind::Value(value) = &operand.kind
            && operand.field.width() == 9
            && value.groups.meets(gfxasm_isa::Groups::of(&[gfxasm_isa::Group::Vgpr, gfxasm_isa::Group::Agpr]))
        {
            operand.field.set(&mut words, VECTOR_CODE.into());
        }
    }
    words
}

#[test]
fn every_form_runs_or_names_what_it_lacks() {
    let (mut wave, mut refused) = (Wave::new(Target::all().next().unwrap()), Vec::new());
    for (form, target) in forms() {
        if wave.target != target {
            wave = Wave::new(target);
        }
        wave.reset();
        wave.set(Register::of_state(State::Exec, target).unwrap())[0] = 1;
        match (run(&plain(form), &mut wave), why_not(form.operation())) {
            (Ok(()) | Err(Fault { kind: FaultKind::Memory, .. }), None) => {}
            (Err(fault), Some(reason))
                if fault.message.contains(form.name()) && fault.message.ends_with(reason) => {}
            (Err(fault), _) => {
                refused.push(fault.message.replace(form.name(), "").replace("`` ", "").replace("``, ", ""))
            }
            (Ok(()), Some(_)) => panic!("{} ran on {target}", form.name()),
        }
    }
    refused.sort_unstable();
    refused.dedup();
    // These depend on operands and modifiers, which are all zero here.
    expect_test::expect_file!["refused.txt"].assert_eq(&(refused.join("\n") + "\n"));
}

#[test]
fn no_bits_and_no_register_values_cause_a_panic() {
    let (mut dice, mut wave, mut ran) =
        (fastrand::Rng::with_seed(0), Wave::new(Target::all().next().unwrap()), 0);
    let edges = [0, 1, u32::MAX, 1 << 31, 0x7f80_0000, 0x7ff0_0000, 0x7c00_fc01, 0x7fff_ffff];
    let mut all = Vec::from_iter(forms());
    all.sort_by_key(|(_, target)| (target.name(), target.wave().lanes()));
    for (index, (form, target)) in all.iter().enumerate() {
        if wave.target != *target || index % 50 == 0 {
            wave = Wave::new(*target);
            let values = (0..Register::COUNT as u16).map(Register);
            values.for_each(|one| {
                wave.set(one).fill_with(|| if dice.bool() { edges[dice.usize(..8)] } else { dice.u32(..) })
            });
        }
        // With the mode's top bits set, few vector instructions would run.
        wave.set(Register::MODE)[0] = dice.u32(..) >> if dice.u8(..10) == 0 { 0 } else { 6 };
        let (mut words, syntax) = (plain(form), form.syntax());
        let fields =
            syntax.operands.iter().map(|one| one.field).chain(syntax.modifiers.iter().map(|one| one.field));
        fields.for_each(|field| {
            if dice.bool() {
                field.set(&mut words, dice.u32(..))
            }
        });
        ran += usize::from(run(&words, &mut wave).is_ok());
    }
    assert!(ran > all.len() / 2, "only {ran} of {} ran", all.len());
}
