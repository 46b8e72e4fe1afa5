//! Bit fields, flips, sentences and packed operands; and the editor's tokens, completion and help.

use gfxasm_core::{InputKind, Target};
use gfxasm_views::compare::{Comparison, Inspection, Settings, Status, TokenKind};
use proptest::prelude::*;

const FMA: &str = "v_fma_f32 v1, -v1, s2, 1.0";

fn compare(text: &str, from: &str, columns: &[&str]) -> Comparison {
    let mut settings = Settings::default();
    settings.source.target = Some(from.parse().unwrap());
    settings.columns = columns.iter().map(|name| name.parse().unwrap()).collect();
    Comparison::new(text, &settings)
}

fn inspect(text: &str, from: &str) -> Inspection {
    compare(text, from, &[]).inspect(0).unwrap()
}

fn captions(inspection: &Inspection, column: usize) -> String {
    let fields = inspection.encodings[column].words.concat();
    let captions: Vec<String> =
        fields.iter().map(|field| format!("{} {}", field.name, field.value).trim().to_owned()).collect();
    captions.join(", ")
}

fn flipped(text: &str, from: &str, column: usize, bit: u32) -> Result<String, String> {
    let fix = compare(text, from, &[]).flip(0, column, bit)?;
    let mut text = text.to_owned();
    text.replace_range(fix.span.range(), &fix.replacement);
    Ok(text)
}

#[test]
fn fields_are_named_for_each_generation() {
    let fma = inspect(FMA, "gfx900");
    assert_eq!(
        captions(&fma, 0),
        "enc VOP3, op 0x14b, unused, clamp, abs, vdst v1, neg 1, omod, src2 1.0, src1 s2, src0 v1"
    );
    assert_eq!(
        captions(&fma, 1),
        "enc VOP3, op 0x1cb, clamp, op_sel, abs, vdst v1, neg 1, omod, src2 1.0, src1 s2, src0 v1"
    );
    assert_eq!(
        fma.sentences,
        [
            "GFX8 renumbered the opcode from 0x14b to 0x1cb. GFX10 went back to 0x14b.",
            "The opcode field grew from 9 to 10 bits in GFX8, and clamp moved from bit 11 to bit 15.",
            "GFX10 changed the VOP3 prefix from 110100 to 110101.",
            "GFX9 added the op_sel field."
        ]
    );
}

#[test]
fn further_words_are_named_too() {
    for (text, expected) in [
        ("v_mov_b32 v0, 0x1234", "src0 literal, literal 0x1234"),
        ("v_mov_b32 v0, v1 src0_sel:BYTE_1", "src0_sel BYTE_1"),
        ("v_mov_b32 v0, v1 row_shl:1", "dpp_ctrl row_shl:1, src0 v1"),
        ("image_sample v[0:3], [v4, v9], s[0:7], s[8:11] dmask:0xf dim:2D", "vaddr v4, unused, vaddr1 v9"),
    ] {
        let captions = captions(&inspect(text, "gfx1030"), 2);
        assert!(captions.contains(expected), "{captions}");
    }
}

#[test]
fn fields_link_to_their_tokens_in_every_column() {
    let text = "x: v_add_co_u32 v2, vcc, s0, v[1-1] clamp ; note";
    let fields = inspect(text, "gfx900").encodings[2].words.concat();
    let linked: Vec<(&str, &str)> =
        fields.iter().filter_map(|field| Some((field.name, &text[field.span?.range()]))).collect();
    let mnemonic = "v_add_co_u32";
    assert_eq!(
        linked,
        [
            ("enc", mnemonic),
            ("op", mnemonic),
            ("clamp", "clamp"),
            ("sdst", "vcc"),
            ("vdst", "v2"),
            ("src1", "v[1-1]"),
            ("src0", "s0")
        ]
    );
}

#[test]
fn sentences_name_the_series_that_made_each_change() {
    for (text, from, expected) in [
        ("s_load_dword s0, s[0:1], 4", "gfx900", "GFX8 replaced the SMRD format with SMEM"),
        (
            "v_add_co_u32 v2, vcc, s0, v0",
            "gfx900",
            "GFX8 renamed v_add_i32 to v_add_u32. GFX9 renamed v_add_u32 to v_add_co_u32.",
        ),
        (
            "v_add_co_u32 v2, vcc, s0, v0",
            "gfx900",
            "GFX10 dropped the VOP2 form, which leaves VOP3 with opcode 0x30f.",
        ),
        ("s_waitcnt vmcnt(0)", "gfx900", "In GFX9, vmcnt grew from 4 to 6 bits."),
        ("s_mov_b32 s0, ttmp0", "gfx900", "GFX9 moved ttmp0 from operand code 112 to 108."),
        ("v_mul_f32 v1, 0.15915494, v1", "gfx900", "GFX8 added 0.15915494 as an inline constant"),
        ("v_ceil_f16 v1, v2", "gfx900", "GFX8 added this operation."),
        ("v_mac_f32 v0, v1, v2", "gfx900", "GFX10.3 removed this operation."),
        ("v_fmac_f32 v0, v1, v2", "gfx906", "gfx906 added this operation."),
        (
            "06000501",
            "gfx700",
            "The same bits are v_add_f32 on gfx700 and gfx1030, and v_subrev_f32 on gfx900.",
        ),
    ] {
        let sentences = inspect(text, from).sentences;
        assert!(sentences.iter().any(|sentence| sentence.contains(expected)), "{text}: {sentences:#?}");
    }
}

#[test]
fn a_flip_rewrites_the_statement_and_nothing_else() {
    assert_eq!(
        flipped(&format!("a: {FMA} ; kept"), "gfx900", 1, 1).unwrap(),
        "a: v_fma_f32 v3, -v1, s2, 1.0 ; kept"
    );
    assert_eq!(flipped(FMA, "gfx900", 0, 11).unwrap(), format!("{FMA} clamp"));
    assert_eq!(flipped("v_add_f32 v0, v1, v2", "gfx900", 1, 26).unwrap(), "v_subrev_f32 v0, v1, v2");
    assert_eq!(
        flipped("s_load_dword s0, s[0:1], 0x10", "gfx900", 0, 0).unwrap(),
        "s_load_dword s0, s[0:1], 0x14"
    );
    assert_eq!(flipped("x: s_cbranch_scc0 x", "gfx900", 1, 16).unwrap(), "x: s_cbranch_scc1 x");
    assert_eq!(flipped("s_mov_b32 s0, exec_hi", "gfx900", 1, 7).unwrap(), "s_mov_b32 s0, lit(0x0)");
    assert!(flipped(FMA, "gfx900", 0, 12).unwrap_err().contains("reserved bit 12 is set"));
    assert!(flipped(FMA, "gfx900", 1, 64).is_err());
}

#[test]
fn a_flip_in_another_column_changes_that_bit_alone_or_is_refused() {
    assert!(flipped("s_waitcnt lgkmcnt(0)", "gfx900", 2, 13).unwrap_err().contains("No line for gfx900"));
    for text in ["s_waitcnt lgkmcnt(0)", "s_load_dword s0, s[0:1], 0x10", FMA] {
        for (column, bit) in (0..3).flat_map(|column| (0..16).map(move |bit| (column, bit))) {
            let Ok(after) = flipped(text, "gfx900", column, bit) else { continue };
            let word = |text| {
                u32::from_str_radix(&compare(text, "gfx900", &[]).cell(0, column).hex()[..8], 16).unwrap()
            };
            assert_eq!(word(text) ^ word(&after), 1 << bit, "{text} became {after}");
        }
    }
}

#[test]
fn a_flip_in_a_listing_changes_its_words_too() {
    for (text, expected) in [
        ("s_nop 0 // 000000000000: BF800000", "s_nop 1 // 000000000000: BF800001"),
        ("s_nop 0 ; bf800000", "s_nop 1 ; bf800001"),
        ("s_nop 0 ; encoding: [0x00,0x00,0x80,0xbf]", "s_nop 1 ; encoding: [0x01,0x00,0x80,0xbf]"),
        ("/*000000000000: bf800000*/ s_nop 0", "/*000000000000: bf800001*/ s_nop 1"),
        ("s_nop 0 ; größe", "s_nop 1 ; größe"),
    ] {
        assert_eq!(flipped(text, "gfx900", 1, 0).unwrap(), expected);
    }
}

#[test]
fn a_flip_into_no_instruction_can_be_flipped_back() {
    let data = flipped("s_getpc_b64 s[0:1]", "gfx900", 1, 7).unwrap();
    assert_eq!(data, ".long 0xbe801c80");
    assert_eq!(flipped(&data, "gfx900", 1, 7).unwrap(), "s_getpc_b64 s[0:1]");
}

#[test]
fn a_flip_in_hex_keeps_the_way_it_is_written() {
    for (text, bit, expected) in [
        ("06000501", 0, "06000500"),
        ("0xD1CB0001, 0x23C80501", 61, "0xD1CB0001, 0x03C80501"),
        ("01 00 cb d1 01 05 c8 23", 9, "01 02 cb d1 01 05 c8 23"),
    ] {
        assert_eq!(flipped(text, "gfx900", 1, bit).unwrap(), expected);
    }
}

#[test]
fn every_flip_in_the_sources_column_gives_those_bits() {
    for (text, from) in [
        (FMA, "gfx900"),
        ("buffer_load_dword v1, v2, s[4:7], 0 offen", "gfx700"),
        ("v_mov_b32 v0, v1 row_shl:1", "gfx1030"),
        (PAIR, "gfx1100"),
        ("global_load_b32 v0, v[0:1], off th:TH_LOAD_NT", "gfx1200"),
    ] {
        let column = compare(text, from, &[]).columns().iter().position(|column| column.is_source).unwrap();
        for bit in 0..64 {
            let mut expected = compare(text, from, &[]).cell(0, column).bytes.to_vec();
            expected[bit as usize / 8] ^= 1 << (bit % 8);
            let text = flipped(text, from, column, bit).unwrap();
            let after = compare(&text, from, &[]);
            let bytes = after.cell(0, column).bytes;
            // A flip can make the instruction shorter or longer.
            assert!(
                !bytes.is_empty() && bytes.iter().zip(&expected).all(|(one, other)| one == other),
                "bit {bit}: {text}"
            );
        }
    }
}

#[test]
fn packed_operands_are_opened_up() {
    for (text, part, value) in [
        ("s_waitcnt vmcnt(3)", "vmcnt, bits 3:0 and 15:14", "3: waits until at most 3 left"),
        ("s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)", "size, bits 15:11", "2, stored as 1"),
        ("s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", "operation, bits 6:4", "GS_OP_EMIT (2)"),
        ("tbuffer_load_format_x v0, off, s[0:3], 0 format:116", "number format", "FLOAT (7)"),
    ] {
        let parts = &inspect(text, "gfx900").operands[0].parts;
        assert!(parts.contains(&(part.to_owned(), value.to_owned())), "{parts:?}");
    }
}

#[test]
fn lane_diagrams_say_which_lane_each_reads() {
    // What lanes 0, 1, 15, 16 and 31 read.
    for (from, text, expected) in [
        ("gfx900", "v_mov_b32 v0, v1 quad_perm:[3,2,1,0]", "3 2 12 19 28"),
        ("gfx900", "v_mov_b32 v0, v1 row_shl:1", "1 2 - 17 -"),
        ("gfx900", "v_mov_b32 v0, v1 row_shr:1", "- 0 14 - 30"),
        ("gfx900", "v_mov_b32 v0, v1 row_ror:1", "15 0 14 31 30"),
        ("gfx900", "v_mov_b32 v0, v1 wave_shl:1", "1 2 16 17 32"),
        ("gfx900", "v_mov_b32 v0, v1 wave_ror:1", "63 0 14 15 30"),
        ("gfx900", "v_mov_b32 v0, v1 row_mirror", "15 14 0 31 16"),
        ("gfx900", "v_mov_b32 v0, v1 row_half_mirror row_mask:0x1 bank_mask:0x1", "7 6 - - -"),
        ("gfx900", "v_mov_b32 v0, v1 row_bcast:15", "- - - 15 15"),
        ("gfx1030", "v_mov_b32 v0, v1 row_share:2", "2 2 2 18 18"),
        ("gfx1030", "v_mov_b32 v0, v1 row_xmask:3", "3 2 12 19 28"),
        ("gfx1030", "v_mov_b32 v0, v1 dpp8:[7,6,5,4,3,2,1,0]", "7 6 8 23 24"),
        ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,16)", "16 17 31 0 15"),
        ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST,8,1)", "1 1 9 17 25"),
        ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(ROTATE,0,1)", "1 2 16 17 0"),
        ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(FFT,0)", "0 16 30 1 31"),
    ] {
        let lanes = &inspect(text, from).operands[0].lanes;
        let read =
            [0, 1, 15, 16, 31].map(|lane| lanes[lane].map_or("-".to_owned(), |source| source.to_string()));
        assert_eq!(read.join(" "), expected, "{text}");
    }
}

#[test]
fn tokens_have_kinds() {
    let text = "s_nop 0\n/* é */ top: buffer_load_dword v[0:0], off, s[0:3], m0 offset:4 ; x\n.set n, top";
    let comparison = compare(text, "gfx900", &[]);
    let line = |line| -> Vec<String> {
        comparison
            .tokens(line)
            .iter()
            .map(|token| format!("{} {}", token.kind.name(), &text[token.span.range()]))
            .collect()
    };
    assert_eq!(
        line(1),
        [
            "comment /* é */",
            "label top",
            "mnemonic buffer_load_dword",
            "vector v[0:0]",
            "modifier off",
            "scalar s[0:3]",
            "special m0",
            "modifier offset",
            "number 4",
            "comment ; x"
        ]
    );
    assert_eq!(line(2), ["directive .set", "label n", "label top"]);
    assert!(line(9).is_empty());
}

#[test]
fn a_word_that_is_both_register_and_modifier_goes_by_its_place() {
    let text = "image_load a16, v0, s[0:7] dmask:1 a16";
    let comparison = compare(text, "gfx90a", &["gfx90a"]);
    let tokens = comparison.tokens(0);
    assert_eq!((tokens[1].kind, tokens[6].kind), (TokenKind::Vector, TokenKind::Modifier));
    assert_eq!(comparison.hover(text.len()).unwrap().text, "a16, bit 15: 1");
}

#[test]
fn a_block_comment_runs_over_lines() {
    let comparison = compare("/* one\ns_nop 0\n*/ s_endpgm", "gfx900", &[]);
    let kinds = |line| Vec::from_iter(comparison.tokens(line).iter().map(|token| token.kind.name()));
    assert_eq!([0, 1, 2].map(kinds), [vec!["comment"], vec!["comment"], vec!["comment", "mnemonic"]]);
}

#[test]
fn completion_offers_what_the_target_takes_there() {
    let offered = |text: &str, from: &str| -> Vec<String> {
        let completions = compare(text, from, &[]).complete(text.len());
        completions.into_iter().flat_map(|all| all.options).map(|option| option.label).collect()
    };
    assert_eq!(offered("s_waitcnt_vsc", "gfx1030"), ["s_waitcnt_vscnt"]);
    assert_eq!(offered("x: s_waitc", "gfx900"), ["s_waitcnt"]);
    assert_eq!(offered("s_mov_b32 exec_l", "gfx900"), ["exec_lo"]);
    assert_eq!(offered("global_load_dword v0, v[0:1], off dl", "gfx1030"), ["dlc"]);
    assert!(offered("global_load_dword v0, v[0:1], off dl", "gfx900").is_empty());
    assert_eq!(offered("s_getreg_b32 s0, hwreg(hw_reg_mo", "gfx900"), ["HW_REG_MODE"]);
    assert_eq!(offered("s_sendmsg sendmsg(MSG_GS, GS_OP_C", "gfx900"), ["GS_OP_CUT"]);
    assert_eq!(offered("v_mov_b32 v0, v1 src0_sel:W", "gfx900"), ["WORD_0", "WORD_1"]);
    assert_eq!(offered("again: s_branch ag", "gfx900"), ["again"]);
    assert_eq!(offered(".p2a", "gfx900"), [".p2align"]);
    assert_eq!(offered(".set stride, 4\nstripe = 2\ns_mov_b32 s0, stri", "gfx900"), ["stride", "stripe"]);
    assert_eq!(offered("v_rcp_f32_e", "gfx900"), ["v_rcp_f32_e32", "v_rcp_f32_e64"]);
    assert_eq!(offered("s_waitcnt_vsc", "gfx900"), ["s_waitcnt_vscnt"]);
    let other = compare("v_add_nc_u3x v0", "gfx900", &[]).complete("v_add_nc_u3".len()).unwrap();
    assert_eq!(other.span.range(), 0.."v_add_nc_u3x".len());
    assert_eq!([&other.options[0].label, &other.options[0].text], ["v_add_nc_u32", "v_add_u32"]);
    for directive in offered(".", "gfx900") {
        assert!(gfxasm_asm::Directive::named(&directive).is_some(), "{directive}");
    }
    assert!(offered("v_mov_b32 v1", "gfx900").is_empty() && offered("s_nop 0 ; s_", "gfx900").is_empty());
}

#[test]
fn hover_explains_and_labels_lead_to_their_definition() {
    let text = "1: v_add_co_u32 v2, vcc, s0, v0\ns_branch out\ns_branch 1b\n  out: s_endpgm";
    let comparison = compare(text, "gfx900", &[]);
    let help = |word: &str| comparison.hover(text.find(word).unwrap()).unwrap().text;
    assert!(help("v_add").starts_with("VOP2 0x19: vdst, vcc, src0, vsrc1\n"), "{}", help("v_add"));
    assert!(help("v_add").contains("Spelled v_add_i32 on GFX6 and GFX7."));
    let entry =
        |word: &str| comparison.hover(text.find(word).unwrap()).unwrap().entry.map(|entry| entry.path);
    assert_eq!(
        [entry("v_add"), entry("vcc")],
        ["v_add_co_u32", "operands/vcc"].map(|path| Some(path.into()))
    );
    assert_eq!(
        comparison.inspect(comparison.rows_of_line(0).end - 1).unwrap().entry.unwrap().path,
        "v_add_co_u32"
    );
    assert_eq!(help("v2"), "vdst, bits 24:17: 00000010");
    assert_eq!(help("out"), "Defined on line 4.");
    let jump = |word: &str| comparison.definition(text.find(word).unwrap()).map(|span| span.range());
    assert_eq!(
        (jump("out"), jump("1b"), jump("v2")),
        (text.find("out:").map(|at| at..at + 3), Some(0..1), None)
    );
}

const PAIR: &str = "v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v6, v7";

#[test]
fn both_halves_of_a_pair_are_inspected_and_highlighted() {
    let comparison = compare(PAIR, "gfx1100", &["gfx1100"]);
    assert_eq!(
        captions(&comparison.inspect(0).unwrap(), 0),
        "enc VOPD, op 0x3, opy 0x4, vsrc1x v2, src0x v1, vdstx v0, vdsty v3, vsrc1y v7, src0y v6"
    );
    let mnemonics = comparison.tokens(0).into_iter().filter(|token| token.kind == TokenKind::Mnemonic);
    let mnemonics: Vec<&str> = mnemonics.map(|token| &PAIR[token.span.range()]).collect();
    assert_eq!(mnemonics, ["v_dual_mul_f32", "v_dual_add_f32"]);
    let text = "v_dual_mul_f32 v0, v1, v2 :: v_dual_lsh";
    let completions = compare(text, "gfx1100", &[]).complete(text.len()).unwrap();
    assert_eq!(completions.options[0].label, "v_dual_lshlrev_b32");
}

#[test]
fn a_cell_of_several_instructions_is_not_flipped() {
    assert_eq!(
        compare(PAIR, "gfx1100", &["gfx900"]).flip(0, 0, 0).unwrap_err(),
        "On gfx900 this line becomes several instructions. Flip a bit in another column."
    );
}

#[test]
fn the_half_of_a_register_is_one_bit_and_one_token() {
    let text = "v_add_f16 v0.l, v1.h, v2.l";
    let comparison = compare(text, "gfx1100", &["gfx1100"]);
    assert_eq!(
        captions(&comparison.inspect(0).unwrap(), 0),
        "enc VOP2, op 0x32, vdst v0.l, vsrc1 v2.l, src0 v1.h"
    );
    assert_eq!(comparison.flip(0, 0, 24).unwrap().replacement, "v_add_f16 v0.h, v1.h, v2.l");
    let token = comparison.tokens(0)[2];
    assert_eq!((token.kind, &text[token.span.range()]), (TokenKind::Vector, "v1.h"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn fields_cover_every_bit_of_any_words(words in prop::array::uniform5(any::<u32>()), top in 0x30u32..0x3f, bit in 0u32..64) {
        let first = if bit % 2 == 0 { words[0] >> 6 | top << 26 } else { words[0] };
        let text: String = [first].iter().chain(&words[1..]).map(|word| format!("0x{word:08x} ")).collect();
        let mut settings = Settings::default();
        (settings.kind, settings.columns) = (Some(InputKind::Hex), Target::all().filter(|target| target.represents_series()).collect());
        let comparison = Comparison::new(&text, &settings);
        for (column, encoding) in comparison.inspect(0).unwrap().encodings.iter().enumerate() {
            let bits = encoding.words.iter().map(|fields| fields.iter().map(|field| field.bits.as_str()).collect::<String>());
            let hex: Vec<String> = bits.map(|bits| format!("{:08x}", u32::from_str_radix(&bits, 2).unwrap())).collect();
            prop_assert_eq!(hex.join(" "), comparison.cell(0, column).hex());
            prop_assert!(encoding.words.iter().all(|fields| fields.iter().map(|field| field.bits.len()).sum::<usize>() == 32));
            prop_assert_eq!(comparison.flip(0, column, bit).is_ok(), (bit as usize) < 32 * hex.len());
        }
    }

    #[test]
    fn any_text_can_be_asked_anything(text in "(v_mov_b32 |s_branch |s_waitcnt |image_load |v\\[?[0-9]|[ ,:;\n\"(\\[\\]|é😀\u{a0}]|/\\*|\\*/|x|1|.long |vmcnt){0,24}") {
        let comparison = compare(&text, "gfx900", &[]);
        for token in (0..text.lines().count()).flat_map(|line| comparison.tokens(line)) {
            prop_assert!(text.get(token.span.range()).is_some_and(|word| !word.is_empty()));
            prop_assert!(token.kind != TokenKind::Mnemonic || comparison.hover(token.span.start as usize).is_some());
        }
        for offset in (0..text.len() + 2).filter(|&offset| offset > text.len() || text.is_char_boundary(offset)) {
            let spans = [comparison.complete(offset).map(|all| all.span), comparison.hover(offset).map(|help| help.span), comparison.definition(offset)];
            prop_assert!(spans.iter().flatten().all(|span| text.get(span.range()).is_some()));
        }
        for row in 0..comparison.row_count() {
            let is_instruction = comparison.cell(row, 1).status == Status::AsWritten;
            prop_assert!(comparison.inspect(row).is_some() || !is_instruction);
            prop_assert!(comparison.flip(row, 1, 0).is_ok() || !is_instruction);
        }
    }
}
