//! What instructions read, write and wait for. The cases are in usage.txt.

use gfxasm_codec::registers::{RegisterRange, tuple_text};
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::usage::RegisterUse;
use gfxasm_codec::{Target, assemble_instruction};
use gfxasm_isa::{Flow, NAMED_REGISTERS, REGISTER_FILES};

#[test]
fn each_case_does_what_is_written_under_it() {
    let lines = include_str!("usage.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<&str> = lines.collect();
    assert!(!lines.is_empty());
    for case in lines.chunks(2) {
        let (processor, text) = case[0].split_once(' ').unwrap();
        let target = Target::parse(processor).unwrap();
        let (instruction, _) = assemble_instruction(text, target).expect(text);
        let mut expected: Vec<&str> = case[1].trim().split("; ").collect();
        let mut found = facts(TargetInstruction::decoded(instruction.words(), target).unwrap());
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{}", case[0]);
    }
}

fn facts(targeted: TargetInstruction) -> Vec<String> {
    let mut facts: Vec<String> = targeted.register_uses().into_iter().map(register_fact).collect();
    for (verb, object) in targeted.effects().map(|effect| effect.action.words()) {
        facts.push(format!("{verb} {object}").trim().to_owned());
    }
    facts.extend(targeted.waits().iter().map(|wait| format!("waits {:?} {:?}", wait.counter, wait.limit)));
    let flow = targeted.instruction.form.operation().flow;
    facts.extend((flow != Flow::Next).then(|| format!("{flow:?}")));
    facts
}

fn register_fact(used: RegisterUse) -> String {
    let verb = match (used.is_read, used.is_written) {
        (true, true) => "updates",
        (true, false) => "reads",
        (false, true) => "writes",
        (false, false) => "names",
    };
    let RegisterRange { code, dwords, group } = used.registers;
    let name = match REGISTER_FILES.iter().find(|file| file.group == group) {
        Some(file) => tuple_text(file.prefix, (code - file.code).into(), dwords.into()),
        None => NAMED_REGISTERS.iter().find(|register| register.code == code).unwrap().name.to_owned(),
    };
    format!(
        "{verb} {}{name}{}",
        if used.is_merged { "~" } else { "" },
        if used.is_relative { "+m0" } else { "" }
    )
}
