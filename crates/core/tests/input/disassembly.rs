use gfxasm_core::{Code, Target, disassemble};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::*;

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The assembly for some bytes, checked to assemble back with no options.
#[track_caller]
fn round_trip(bytes: &[u8], target: &str) -> String {
    let text = disassemble(&Code::new(bytes.to_vec()), Target::parse(target).unwrap()).to_assembly();
    assert_eq!(words(&text, ""), hex(bytes), "{text}");
    text
}

#[test]
fn branch_targets_get_labels() {
    let text =
        round_trip(&bytes(&[0xbf840003, 0xbf820001, 0x7e0002ff, 0x12345, 0xbf82fffb, 0xbf820000]), "gfx900");
    let lines: Vec<_> = text.lines().skip(1).map(str::trim).collect();
    let into_literal = "s_branch 1";
    assert_eq!(
        lines,
        [
            ".L0000:",
            "s_cbranch_scc0 .L0010",
            into_literal,
            "v_mov_b32_e32 v0, 0x12345",
            ".L0010:",
            "s_branch .L0000",
            "s_branch .L0018",
            ".L0018:"
        ]
    );
}

#[test]
fn odd_unknown_and_cut_off_bytes_are_kept_and_named() {
    assert_has(
        &round_trip(&bytes(&[0xbe801c80]), "gfx803"),
        ".long 0xbe801c80 ; s_getpc_b64 s[0:1]: unused field ssrc0",
    );
    assert_has(
        &round_trip(&bytes(&[0xd2ff0000, 0x80000102, 0xbf810000]), "gfx900"),
        ".long 0xd2ff0000, 0x80000102 ; unknown VOP3",
    );
    assert_has(&round_trip(&bytes(&[0xd1cb0001]), "gfx900"), "cut off: v_fma_f32");
    assert_has(&round_trip(&[0, 0, 0x81, 0xbf, 1, 2], "gfx900"), ".byte 0x01, 0x02 ; 2 trailing bytes");
    assert_eq!(round_trip(&[0; 48], "gfx900").matches("v_cndmask_b32").count() % 12, 0);
}

#[test]
fn a_branch_at_the_faulty_offset_keeps_its_number() {
    let code = bytes(&[[0xbf82003f].as_slice(), &[0xbf800000; 64]].concat());
    assert_has(&round_trip(&code, "gfx1010"), "s_branch 63 ; to .L0100");
    assert_has(&round_trip(&code, "gfx1030"), "s_branch .L0100");
}

#[test]
fn a_listing_reads_back_as_hex() {
    let code = Code::new([bytes(&[0xbf820001, 0xbe801c80, 0xffffffff, 0xbf810000]), vec![7]].concat());
    let mut listing = String::new();
    disassemble(&code, Target::parse("gfx803").unwrap()).write_listing(&mut listing).unwrap();
    assert_eq!(gfxasm_core::read_hex(&listing, &options("")).code.bytes(), code.bytes());
    assert_eq!(words(&listing, ""), hex(code.bytes()));
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_bytes_survive(
        words in prop::collection::vec(prop_oneof![any::<u32>(), 0xbf820000..0xbf820008u32, 0xbf85fff8..=0xbf85ffffu32], 0..40),
        rest in prop::collection::vec(any::<u8>(), 0..4),
        target in prop::sample::select(Target::all().collect::<Vec<_>>()),
    ) {
        round_trip(&[bytes(&words), rest].concat(), target.name());
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Splices the samples and programs with each other and with awkward characters.
    #[test]
    fn damaged_text_gives_spans_that_lie_in_it(pieces in prop::collection::vec((any::<usize>(), 0..200usize, 0..40usize), 1..6)) {
        static CORPUS: std::sync::LazyLock<Vec<char>> = std::sync::LazyLock::new(|| {
            let mut texts: Vec<_> = samples().into_iter().map(|sample| sample.text).collect();
            texts.sort();
            (texts.concat() + &include_str!("programs.txt").repeat(3)).chars().collect()
        });
        let glue: Vec<_> = "\n|\n|\n|\r| |−|é|“|”|\u{a0}|\u{feff}|\"|'|\\|/*|*/|(|[|:|,|#|;|\u{1b}[|```\n|> |*\n|0x|=|{".split('|').collect();
        let piece = |&(start, length, joint): &(usize, usize, usize)| {
            CORPUS[start % CORPUS.len()..].iter().take(length).collect::<String>() + glue.get(joint).unwrap_or(&"")
        };
        let text: String = pieces.iter().map(piece).collect();
        let (assembly, dump) = (assembled(&text, ""), gfxasm_core::read_hex(&text, &options("")));
        for diagnostic in assembly.diagnostics().iter().chain(&dump.diagnostics) {
            prop_assert!(diagnostic.span.start <= diagnostic.span.end && text.get(diagnostic.span.range()).is_some());
        }
        prop_assert!(assembly.rows().map(|row| (row.text(&text), row.line).1).is_sorted());
        prop_assert_eq!(assembly.program.code_rows().flat_map(|row| row.bytes).copied().collect::<Vec<_>>(), assembly.code());
    }
}
