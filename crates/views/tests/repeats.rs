//! What has come before is not read or printed again. That must never show.

use gfxasm_core::{Code, Diagnostic, ItemKind, Target, assemble, disassemble, disassemble_instruction};
use gfxasm_isa::FORMS;
use gfxasm_views::compare::{Comparison, Export, Settings};

const STATEMENTS: [&str; 9] = [
    "v_mov_b32 v7, 1",
    "s_mov_b32 s0, n",
    "s_mov_b32 s0, top-.",
    "s_branch top",
    "s_endpgm 0",
    "s_movk_i32 s0, 0x12345",
    "v_add_f64 v[0:1], 0.1, v[2:3]",
    "v_cmp_eq_u32 vcc, v0, v1",
    "V_MOV_B32 V0, S4",
];

/// What comes between the statement and its repeat, and what comes after.
const SETTINGS: [(&str, &str); 12] = [
    ("", ""),
    (".set n, 200", ""),
    (".macro v_mov_b32 a, b\ns_nop \\b\n.endm", ""),
    (".macro later", ".endm\nlater\nlater"),
    (".rept 3", ".endr"),
    (".if 0", ".endif"),
    (".data", ".text"),
    (".text 1", ".text\ns_nop 0"),
    (".amdhsa_kernel k", ".end_amdhsa_kernel"),
    (".end", ""),
    (".set .amdgcn.next_free_vgpr, 0", ".long .amdgcn.next_free_vgpr"),
    ("v_cmp_eq_u32 vcc_lo, v0, v1", "v_cmp_eq_u32 vcc_lo, v0, v1"),
];

fn messages(diagnostics: &[Diagnostic]) -> Vec<(u32, String)> {
    diagnostics.iter().map(|one| (one.span.start, one.message.clone())).collect()
}

#[test]
fn a_repeat_means_what_a_new_spelling_of_it_means() {
    let mut settings = Settings::default();
    // A long text has room for more than its latest statement.
    let start = format!(";{}\n.set n, 4\ntop:", "-".repeat(100_000));
    for target in ["gfx900", "gfx1030"].map(|name| Target::parse(name).unwrap()) {
        settings.source.target = Some(target);
        for (statement, (between, after)) in
            STATEMENTS.iter().flat_map(|one| SETTINGS.map(|pair| (one, pair)))
        {
            let text = |repeat: &str| format!("{start}\n{statement}\n{between}\n{repeat}\n{after}");
            let (repeated, respelled) = (text(statement), text(&statement.replacen(' ', "\t", 1)));
            let expected = assemble(&respelled, &settings.source);
            let case = format!("{statement} on {target} after {between}");

            let assembly = assemble(&repeated, &settings.source);
            assert_eq!(assembly.code(), expected.code(), "{case}");
            assert_eq!(messages(assembly.diagnostics()), messages(expected.diagnostics()), "{case}");

            let comparison = Comparison::new(&repeated, &settings);
            let own = comparison.columns().iter().position(|column| column.is_source).unwrap();
            assert_eq!(comparison.export(own, Export::Binary), expected.code(), "{case}");
            assert_eq!(messages(comparison.diagnostics()), messages(expected.diagnostics()), "{case}");
        }
    }
}

#[test]
fn a_repeat_decodes_as_it_does_alone() {
    for target in ["gfx700", "gfx950", "gfx1030"].map(|name| Target::parse(name).unwrap()) {
        let mut words = Vec::new();
        for blank in FORMS.iter().map(|form| form.blank()) {
            // Twins that differ in one dword: in a register, in asking for a literal, or in the literal.
            for (at, change) in [(0, 0), (0, 0), (0, 1), (1, 1), (0, 0xff), (1, 0xff), (1, 0xff)] {
                let mut twin = [blank[0], blank[1], 1000 + words.len() as u32];
                twin[at] ^= change;
                words.extend(&twin[..disassemble_instruction(&twin, target).unwrap().1]);
            }
        }
        let code = Code::new(words.iter().flat_map(|word: &u32| word.to_le_bytes()).collect());
        let mut instructions = 0;
        let result = disassemble(&code, target).try_for_each(|item| {
            // Alone, a branch has no label.
            if item.bytes.is_empty() || item.text.contains(".L") {
                return Ok(());
            }
            let (alone, _) = disassemble_instruction(&words[item.offset / 4..], target).unwrap();
            let is_instruction = item.kind == ItemKind::Instruction;
            instructions += usize::from(is_instruction);
            let agrees = if is_instruction { item.text == alone } else { alone.starts_with(".long") };
            if agrees { Ok(()) } else { Err(format!("{target}: {item:?} is `{alone}`")) }
        });
        assert_eq!(result, Ok(()));
        assert!(instructions > 5000, "{instructions}");
    }
}
