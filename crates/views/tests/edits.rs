//! Whatever was typed before, a comparison shows what a fresh one of the same text shows.

use gfxasm_core::{InputKind, Target, Wave, assemble};
use gfxasm_views::compare::{Comparison, Export, Memory, Settings};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

/// Lines whose meaning depends on other lines, on the wave size or on the processor.
const LINES: &str = "\
.set n, 4|.set n, 200|n = 0.5|.set r, 2|.set r, 5|n:|top:|end:|1:|s_branch top|s_branch n|s_cbranch_scc0 end|\
s_branch 1b|s_branch 2|s_cbranch_vccz -3|s_mov_b32 s0, n|v_add_f32 v[r], n, v[r+1]|s_add_u32 s0, s0, end-top|\
s_load_dword s0, s[4:5], n|s_load_dword s0, s[4:5], 0x10|v_cmp_eq_u32 vcc, v0, v1|v_cmp_eq_u32 vcc_lo, v0, v1|\
v_cndmask_b32_e64 v0, v1, v2, s2|v_fma_f32_e64 v1, -v1, s2, 1.0|v_fma_f32 v1, -v1, s2, 1.0|v_mac_f32 v0, v1, v2|\
v_add_i32 v0, vcc, v1, v2|v_add_u32 v0, v1|V_MOV_B32 V0, S4|v_mov_b64_e32 v0, v1|v_mov_b32 v0, v300|v_mvo_b32 v0, v1|\
s_movk_i32 s0, 0x12345|v_add_f64 v[0:1], 0.1, v[2:3]|image_load v[0:3], v[4:5], s[0:7] dmask:0xf|\
image_load v[0:3], v4, s[0:7] dmask:0xf|.macro twice a|s_nop \\a|.endm|twice 3|.rept 2|.endr|.if n|.else|.endif|\
.p2align 4|.fill 62, 4, 0|.fill 32760, 4, 0|.long end|.data|.text|.text 1|/*|*/|; é|\
.amdgcn_target \"amdgcn-amd-amdhsa--gfx1010\"|s_endpgm";

const PASTES: [&str; 5] = [
    include_str!("../../core/tests/pastes/macros.gfx900.txt"),
    include_str!("../../core/tests/pastes/rga.gfx1030.txt"),
    include_str!("../../core/tests/pastes/aco.gfx1010.txt"),
    include_str!("../../core/tests/pastes/clrx.gfx803.txt"),
    include_str!("../../core/tests/pastes/hex-dwords.gfx1030.txt"),
];

#[derive(Clone, Debug)]
enum Edit {
    AddLine(Index, Index),
    /// Puts a line in, a few characters at a time.
    TypeLine(Index, Index),
    Type(Index, char),
    Delete(Index, usize),
    Paste(Index),
    Configure(Option<Index>, Vec<Index>, Option<Wave>, bool),
}

fn edit() -> impl Strategy<Value = Edit> {
    let (index, wave) = (any::<Index>, prop::option::of(prop::sample::select(vec![Wave::W32, Wave::W64])));
    let key = prop::sample::select(Vec::from_iter("\n\n ,:;-.[1nsv_é".chars()));
    prop_oneof![
        12 => (index(), index()).prop_map(|(at, line)| Edit::AddLine(at, line)),
        2 => (index(), index()).prop_map(|(at, line)| Edit::TypeLine(at, line)),
        4 => (index(), key).prop_map(|(at, key)| Edit::Type(at, key)),
        4 => (index(), 1..40usize).prop_map(|(at, length)| Edit::Delete(at, length)),
        1 => index().prop_map(Edit::Paste),
        2 => (prop::option::of(index()), prop::collection::vec(index(), 0..3), wave, any::<bool>())
            .prop_map(|(source, columns, wave, literal)| Edit::Configure(source, columns, wave, literal)),
    ]
}

/// The text after each step of an edit.
fn steps(edit: &Edit, text: &str, settings: &mut Settings) -> Vec<String> {
    let (lines, targets) = (Vec::from_iter(LINES.split('|')), Vec::from_iter(Target::all()));
    let places = Vec::from_iter((0..=text.len()).filter(|&at| text.is_char_boundary(at)));
    let with_line = |at: &Index, line: &str| {
        let start = text[..*at.get(&places)].rfind('\n').map_or(0, |end| end + 1);
        format!("{}{line}\n{}", &text[..start], &text[start..])
    };
    match edit {
        Edit::AddLine(at, line) => vec![with_line(at, line.get::<&str>(&lines))],
        Edit::TypeLine(at, line) => {
            let line = *line.get(&lines);
            let cuts = line.char_indices().map(|(end, _)| end).step_by(5).chain([line.len()]);
            cuts.map(|end| with_line(at, &line[..end])).collect()
        }
        Edit::Type(at, key) => {
            vec![format!("{}{key}{}", &text[..*at.get(&places)], &text[*at.get(&places)..])]
        }
        Edit::Delete(at, length) => {
            let (before, rest) = text.split_at(*at.get(&places));
            vec![before.chars().chain(rest.chars().skip(*length)).collect()]
        }
        Edit::Paste(paste) => vec![paste.get(&PASTES).to_string()],
        Edit::Configure(source, columns, wave, literal) => {
            settings.source.target = source.map(|source| *source.get(&targets));
            settings.columns = columns.iter().map(|column| *column.get(&targets)).collect();
            (settings.source.wave, settings.literal) = (*wave, *literal);
            vec![text.to_owned()]
        }
    }
}

fn shown(comparison: &Comparison) -> Vec<String> {
    let mut shown =
        vec![format!("{:?}", (comparison.detection(), comparison.columns(), comparison.diagnostics()))];
    for row in 0..comparison.row_count().min(200) {
        shown.extend(comparison.cells(row).iter().map(|cell| {
            format!("{:?} {cell:?} {:?}", comparison.row(row), (cell.offset, &cell.text, &cell.detail))
        }));
    }
    shown
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn earlier_texts_leave_no_trace(edits in prop::collection::vec(edit(), 60)) {
        let (mut memory, mut text, mut settings) = (Memory::default(), String::new(), Settings::default());
        for edit in &edits {
            for step in steps(edit, &text, &mut settings) {
                text = step;
                let (edited, fresh) = (memory.compare(&text, &settings), Comparison::new(&text, &settings));
                prop_assert_eq!(shown(&edited), shown(&fresh), "{}", text);
                if edited.detection().kind == InputKind::Hex {
                    continue;
                }
                // A fresh comparison remembers too, from line to line. The plain assembler keeps far less.
                let plain = assemble(&text, &settings.source);
                prop_assert_eq!(edited.detection(), plain.detection(), "{}", text);
                prop_assert_eq!(edited.diagnostics(), plain.diagnostics(), "{}", text);
                if let Some(own) = edited.columns().iter().position(|column| column.is_source) {
                    prop_assert_eq!(edited.export(own, Export::Binary), plain.code(), "{}", text);
                }
            }
        }
    }
}

#[test]
fn a_header_counts_however_it_comes_into_a_long_text() {
    let (code, header) = ("v_mac_f32 v0, v1, v2\n".repeat(300), "; target: gfx803\n");
    let (mut memory, settings) = (Memory::default(), Settings::default());
    for (text, expected) in [
        (format!("{header}{code}"), "gfx803"),
        (format!("{header}{code}s_nop 0"), "gfx803"),
        (format!("{}{code}", header.replace("803", "700")), "gfx700"),
        (format!("{header}{code}"), "gfx803"),
        (code.clone(), "gfx900"),
    ] {
        assert_eq!(memory.compare(&text, &settings).detection().target.name(), expected);
    }
}
