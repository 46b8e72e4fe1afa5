use std::collections::BTreeSet;

use gfxasm_core::{Options, assemble};
use gfxasm_views::reference::{Block, Diagram, Differences, Filters, Page, opcode_map, page, search};

use crate::{Kind, assert_has, lines, target};

pub fn open(path: &str, processor: &str) -> Page {
    page(path, (!processor.is_empty()).then(|| target(processor))).unwrap()
}

/// What a fragment shows, read as docs/reference.md describes it.
fn follow(fragment: &str) -> Result<Option<Page>, String> {
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let processor = parameter("processor").map(target);
    match *path.splitn(3, '/').collect::<Vec<_>>() {
        ["#", "reference"] if !query.is_empty() => {
            let [category, data_type] = ["category", "type"].map(|name| parameter(name).unwrap_or_default());
            let hits = search(
                parameter("q").unwrap_or_default(),
                Filters { target: processor, format: "", category, data_type },
            )?;
            if hits.is_empty() { Err("nothing is listed".into()) } else { Ok(None) }
        }
        ["#", "reference"] => page("", None).map(Some),
        ["#", "reference", rest] => page(rest, processor).map(Some),
        ["#", "differences", rest] => match *rest.split('/').collect::<Vec<_>>() {
            [from, to] => Ok(Some(Differences::new(target(from), target(to)).page())),
            [from, to, format] => opcode_map(target(from), target(to), format).map(Some),
            _ => Err("no such route".into()),
        },
        _ => Err("no such route".into()),
    }
}

/// Published links must keep working: add to this list, and never change it.
#[test]
fn routes_are_frozen() {
    for (fragment, title) in [
        ("#/reference", "Reference"),
        ("#/reference/v_fma_f32", "v_fma_f32"),
        ("#/reference/V_FMA_F32_E64", "v_fma_f32"),
        ("#/reference/v_add_co_u32", "v_add_co_u32"),
        ("#/reference/v_add_co_ci_u32", "v_addc_co_u32"),
        ("#/reference/v_add_u32", "v_add_u32"),
        ("#/reference/v_add_u32?processor=gfx803", "v_add_co_u32"),
        ("#/reference/v_add_u32?processor=gfx900", "v_add_nc_u32"),
        ("#/reference/v_fma_f16?processor=gfx803", "v_fma_f16"),
        ("#/reference/formats", "Formats"),
        ("#/reference/formats/VOP3?processor=gfx700", "VOP3"),
        ("#/reference/formats/sdwa", "SDWA"),
        ("#/reference/operands", "Operand codes"),
        ("#/reference/operands/m0", "m0"),
        ("#/reference/operands/vmcnt", "vmcnt"),
        ("#/reference/modifiers", "Modifiers"),
        ("#/reference/modifiers/row_shr", "row_shr"),
        ("#/reference/processors", "Processors"),
        ("#/reference/processors/gfx90a", "gfx90a"),
        ("#/reference/processors/Fiji", "gfx803"),
        ("#/reference/pseudocode", "Pseudocode"),
        ("#/differences/gfx803/vega10", "gfx803 to gfx900"),
        ("#/differences/gfx700/gfx803/VOP2", "gfx700 to gfx803"),
        ("#/reference/buffer_load_b32", "buffer_load_dword"),
        ("#/reference/formats/VOPD", "VOPD"),
        ("#/reference/formats/VOP3P+DPP8", "VOP3P+DPP8"),
        ("#/reference/processors/gfx11-generic", "gfx11-generic"),
    ] {
        assert_eq!(lines(&follow(fragment).unwrap().unwrap(), Kind::Title), [title], "{fragment}");
    }
    let missing = page("formats/VOP9", None).err();
    assert_eq!(missing.as_deref(), Some("The reference has no page on \"formats/VOP9\"."));
}

/// An entry's URL is the name of its row. As long as that is a mnemonic, the URL outlives a change
/// of the row's name, because every mnemonic has a page.
#[test]
fn entries_keep_their_addresses() {
    for operation in gfxasm_isa::OPERATIONS.iter() {
        let mut named = gfxasm_isa::forms_named(operation.name).iter();
        assert!(named.any(|form| std::ptr::eq(form.operation(), operation)), "{}", operation.name);
    }
}

/// Walks the whole reference from its front page.
#[test]
fn every_link_leads_somewhere_and_every_example_does_what_it_shows() {
    let entries = gfxasm_isa::OPERATIONS.iter().map(|operation| format!("#/reference/{}", operation.name));
    let mut waiting: Vec<String> = entries.chain(["#/reference".to_owned()]).collect();
    let mut seen: BTreeSet<String> = waiting.iter().cloned().collect();
    let mut examples = 0;
    while let Some(fragment) = waiting.pop() {
        let Some(page) = follow(&fragment).unwrap_or_else(|error| panic!("{fragment}: {error}")) else {
            continue;
        };
        assert!(!lines(&page, Kind::Lead)[0].is_empty(), "{fragment} has no summary");
        examples += diagrams(&page).filter(|diagram| diagram.code.is_some()).map(check_example).count();
        for rest in serde_json::to_string(&page).unwrap().split(r#""route":""#).skip(1) {
            let link = format!("#/{}", rest.split_once('"').unwrap().0);
            // Each processor has its own copy of some pages, and one says as much as all.
            let is_copy = link.contains("gfx") && !link.contains("gfx1010") && !link.contains("processors/");
            if !is_copy && seen.insert(link.clone()) {
                waiting.push(link);
            }
        }
    }
    assert!(seen.contains("#/reference/formats/VOP3"));
    assert!(examples > gfxasm_isa::OPERATIONS.len());
}

fn diagrams(page: &Page) -> impl Iterator<Item = &Diagram> {
    page.blocks
        .iter()
        .flat_map(|block| if let Block::Diagrams(diagrams) = block { &diagrams[..] } else { &[] })
}

fn bits(diagram: &Diagram) -> String {
    diagram.words.iter().flatten().map(|field| field.bits.as_str()).collect()
}

/// The caption, the diagram and the playground must all give the same words.
fn check_example(diagram: &Diagram) {
    let (text, code) = (&diagram.caption, diagram.code.as_ref().unwrap());
    let mut options = Options::default();
    options.target = Some(target(code.processor));
    let assembly = assemble(text, &options);
    assert_eq!(assembly.diagnostics(), [], "{text}");
    let words = assembly.code().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    assert_eq!(code.hex, words.clone().map(|word| format!("{word:08x}")).collect::<Vec<_>>().join(" "));
    assert_eq!(bits(diagram), words.map(|word| format!("{word:032b}")).collect::<String>(), "{text}");
}

#[test]
fn an_entry_follows_its_operation_through_the_generations() {
    let entry = open("v_add_co_u32", "");
    assert_eq!(
        lines(&entry, Kind::Row),
        [
            "GFX6 and GFX7 | v_add_i32 | VOP2 0x25, VOP3 0x125",
            "GFX8 | v_add_u32 | VOP2 0x19, VOP3 0x119, SDWA, DPP",
            "GFX9 and CDNA | v_add_co_u32 | VOP2 0x19, VOP3 0x119, SDWA, DPP",
            "GFX10 and GFX10.3 | v_add_co_u32 | VOP3 0x30f",
            "GFX11 to GFX12 | v_add_co_u32 | VOP3 0x300, VOP3+DPP, VOP3+DPP8",
        ]
    );
    assert_has(
        &entry,
        Kind::Item,
        &["GFX8 renamed v_add_i32 to v_add_u32. GFX9 renamed v_add_u32 to v_add_co_u32."],
    );
    assert!(
        lines(&entry, Kind::Warning)[0]
            .contains("v_add_u32 on GFX9, CDNA and GFX11 to GFX12 is v_add_nc_u32")
    );

    let mac = open("v_mac_f32", "gfx1030");
    assert_has(&mac, Kind::Warning, &["Not on gfx1030: removed in GFX10.3."]);
    assert_has(
        &mac,
        Kind::Row,
        &["CDNA3, CDNA4 and GFX10.3 to GFX12 | none | nearest: v_fmac_f32, which rounds once"],
    );
    assert_has(&mac, Kind::Item, &["CDNA3 removed this operation.", "GFX10.3 removed this operation."]);
    assert_has(&open("v_dot4_u32_u8", ""), Kind::Item, &["gfx906 added this operation."]);
}

#[test]
fn an_entry_gives_effects_and_syntax() {
    let facts = lines(&open("ds_read_b32", ""), Kind::Fact).join("\n");
    for part in ["Effects | loads from LDS", "reads m0", "Wait counter | lgkmcnt"] {
        assert!(facts.contains(part), "{part} in {facts}");
    }
    assert_eq!(
        lines(&open("v_fma_f32", "gfx1030"), Kind::Syntax),
        [
            "gfx1030 | VOP3, 8 bytes, 4 more with a literal | v_fma_f32 vdst, src0, src1, src2 | vdst | f32: a vector register \
          | src0, src1, src2 | f32: a vector or scalar register or a constant; takes neg and abs | modifiers | clamp omod"
        ]
    );
    assert_has(&open("s_waitcnt", ""), Kind::Row, &["lgkmcnt | bits 13:8 | GFX10 and GFX10.3"]);
}

#[test]
fn a_spelling_of_two_operations_offers_both() {
    let hits = lines(&open("v_add_u32", ""), Kind::Hit);
    assert!(hits[0].starts_with("v_add_co_u32 |") && hits[0].ends_with("| v_add_u32 on GFX8"), "{hits:?}");
    assert!(
        hits[1].starts_with("v_add_nc_u32 |") && hits[1].ends_with("on GFX9, CDNA and GFX11 to GFX12"),
        "{hits:?}"
    );
}

#[test]
fn formats_codes_modifiers_and_processors_have_pages() {
    let format = open("formats/VOP3", "");
    assert_has(&format, Kind::Item, &["GFX10 changed the VOP3 prefix from 110100 to 110101."]);
    assert_eq!(BTreeSet::from_iter(diagrams(&format).map(|diagram| bits(diagram).len())), [64].into());
    assert_has(&open("operands", "gfx700"), Kind::Row, &["104 to 105 | flat_scratch | special | GFX7"]);
    assert_has(
        &open("modifiers/row_shr", ""),
        Kind::Row,
        &["row_shr:1..15 | 0x111 to 0x11f | GFX8 to GFX12 and CDNA"],
    );
    assert_has(
        &open("modifiers/offset", "gfx1030"),
        Kind::Row,
        &["gfx1030 | GLOBAL | bits 11:0 | offset:N, from -2048 to 2047"],
    );
    assert_has(
        &open("processors/navi21", ""),
        Kind::Fact,
        &["Lanes in a wave | 32 or 64", "ELF machine | 0x36"],
    );
}

#[test]
fn entries_show_pairs_wave_sizes_and_replacements() {
    let captions = |page: Page| diagrams(&page).map(|one| one.caption.clone()).collect::<Vec<_>>();
    assert_eq!(captions(open("v_dual_and_b32", "")), ["v_dual_mov_b32 v0, v1 :: v_dual_and_b32 v3, v4, v5"]);
    assert_eq!(captions(open("s_barrier_wait", "")), ["s_barrier_wait 0xffff"]);
    assert_has(
        &open("v_dual_and_b32", ""),
        Kind::Row,
        &["GFX6 to GFX10.3 and CDNA | none | done by v_and_b32"],
    );
    assert_has(
        &open("s_barrier", ""),
        Kind::Row,
        &["GFX12 | none | done by s_barrier_signal -1 and s_barrier_wait -1"],
    );
    let syntax = lines(&open("v_wmma_f32_16x16x16_f16", "gfx1200"), Kind::Syntax);
    assert!(syntax[0].contains("in wave32") && syntax[0].contains("vdst | 8 vector registers"), "{syntax:?}");
    assert!(syntax[1].contains("in wave64") && syntax[1].contains("vdst | 4 vector registers"), "{syntax:?}");
}

#[test]
fn a_generic_target_narrows_a_page_as_a_processor_does() {
    let syntax = lines(&open("v_fma_f32", "gfx9-generic"), Kind::Syntax);
    assert!(syntax.len() == 1 && syntax[0].starts_with("gfx9-generic | VOP3"), "{syntax:?}");
    assert!(
        lines(&open("v_mad_mix_f32", "gfx9-generic"), Kind::Warning)[0].starts_with("Not on gfx9-generic")
    );
    assert_eq!(lines(&open("formats/VOPD", "gfx11-generic"), Kind::Warning), [""; 0]);
    assert_has(
        &open("operands", "gfx12-generic"),
        Kind::Row,
        &["128 to 192 | 0 to 64 | inline | every processor"],
    );
    let finds = |name| {
        let hits =
            search("scalar float", Filters { target: Some(target(name)), ..Filters::default() }).unwrap();
        hits.iter().any(|hit| hit.path() == "s_add_f32")
    };
    assert_eq!(["gfx11-generic", "gfx12-generic"].map(finds), [false, true]);
}
