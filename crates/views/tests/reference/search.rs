use gfxasm_core::Target;
use gfxasm_isa::{PROCESSORS, forms_named, mnemonics};
use gfxasm_views::reference::{Filters, Hit, page, results, search};
use proptest::prelude::*;

use crate::{Kind, lines, target};

fn paths(query: &str, filters: Filters) -> Vec<String> {
    search(query, filters).unwrap().iter().map(Hit::path).collect()
}

#[test]
fn realistic_queries_find_their_page_among_the_first_three() {
    let cases: Vec<_> = include_str!("queries.txt").lines().filter_map(|line| line.split_once('|')).collect();
    assert!(cases.len() >= 40);
    let miss = |&(query, wanted): &(&str, &str)| {
        let first: Vec<String> = paths(query, Filters::default()).into_iter().take(3).collect();
        (!first.iter().any(|path| path == wanted.trim())).then(|| format!("{}: {first:?}", query.trim()))
    };
    assert_eq!(cases.iter().filter_map(miss).collect::<Vec<_>>(), [""; 0]);
}

/// `gfxasm ref NAME` prints the pages of the exact hits.
#[test]
fn every_mnemonic_is_an_exact_hit_however_it_is_written() {
    let exact = |query: &str, target: Option<Target>| -> Vec<String> {
        let hits = search(query, Filters { target, ..Filters::default() }).unwrap();
        hits.iter().take_while(|hit| hit.is_exact).map(Hit::path).filter(|path| !path.contains('/')).collect()
    };
    for &name in mnemonics() {
        let forms = forms_named(name);
        let mut spellings = vec![name.to_owned(), name.to_uppercase()];
        spellings.extend(["_e32", "_E64", "_sdwa", "_dpp"].map(|suffix| format!("{name}{suffix}")));
        for spelling in spellings {
            let found = exact(&spelling, None);
            assert!(
                forms.iter().all(|form| found.iter().any(|path| path == form.operation().name)),
                "{spelling}"
            );
        }
        // Where the processor matters, it decides.
        if forms.iter().any(|form| form.operation().name != name) {
            for (processor, target) in PROCESSORS.iter().zip(Target::all()) {
                if let Some(form) = forms.iter().find(|form| form.is_on(processor)) {
                    assert_eq!(exact(name, Some(target)), [form.operation().name], "{name} on {target}");
                }
            }
        }
    }
}

#[test]
fn an_exact_name_comes_first() {
    assert_eq!(paths("v_fma_f16", Filters::default())[..2], ["v_fma_f16", "v_fma_legacy_f16"]);
    assert_eq!(paths("s_waitcnt", Filters::default())[0], "s_waitcnt");
    assert_eq!(paths("exp", Filters::default())[..2], ["exp", "formats/EXP"]);
}

#[test]
fn filters_narrow_a_search_or_list_by_themselves() {
    let none = Filters::default();
    assert_eq!(paths("reciprocal", Filters { data_type: "F16", ..none })[0], "v_rcp_f16");
    assert_eq!(paths("add", Filters { format: "sop2", ..none })[0], "s_add_u32");
    assert!(paths("add", Filters { category: "atomic", ..none }).iter().all(|path| !path.starts_with("v_")));
    assert!(
        !paths("mac", Filters { target: Some(target("gfx1030")), ..none }).contains(&"v_mac_f32".to_owned())
    );
    assert_eq!(
        paths("0x3", Filters { target: Some(target("gfx803")), format: "VOP2", ..none }),
        ["v_subrev_f32"]
    );
    assert_eq!(
        paths("", Filters { format: "VINTRP", ..none }),
        ["v_interp_p1_f32", "v_interp_p2_f32", "v_interp_mov_f32"]
    );
    assert_eq!(paths("", none).len(), gfxasm_isa::OPERATIONS.len());
    let refusal = search("", Filters { category: "nonsense", ..none }).err().unwrap();
    assert!(refusal.starts_with("There is no category \"nonsense\". There are arithmetic, "), "{refusal}");
}

#[test]
fn results_say_why_they_were_found() {
    let remarks = |query: &str| -> Vec<String> {
        let page = results(&search(query, Filters::default()).unwrap(), None, 2);
        lines(&page, Kind::Hit).iter().map(|hit| hit.rsplit(" | ").next().unwrap().to_owned()).collect()
    };
    assert_eq!(remarks("v_add_u32"), ["v_add_u32 on GFX8", "v_add_u32 on GFX9, CDNA and GFX11 to GFX12"]);
    assert_eq!(remarks("ds_load_b3")[0], "also ds_load_b32");
    assert_eq!(remarks("0x1cb"), ["VOP3 0x1cb on GFX8, GFX9 and CDNA"]);
    assert_eq!(remarks("06000501")[1], "v_subrev_f32_e32 v0, v1, v2 on GFX8, GFX9 and CDNA");
    for nonsense in ["qqqqqq", "???", "日本語", "ffffffff"] {
        assert_eq!(remarks(nonsense), [""; 0], "{nonsense}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Cells are markup, so a query that got into one could plant a link.
    #[test]
    fn no_query_breaks_the_search_or_gets_into_a_page(
        start in "(v_add_u32|0x|gfx9|vop3|bf810000|formats/|operands/|[0-9a-f ]{0,40}|\\PC{0,300})[ _]?",
        end in "[a-z0-9_ \t,/]{0,12}",
    ) {
        for query in [format!("{start}{end}"), format!("{start}[planted](#{end})")] {
            let listed = results(&search(&query, Filters::default()).unwrap(), None, 5);
            for page in [listed].into_iter().chain(page(&query, None)) {
                prop_assert!(!serde_json::to_string(&page).unwrap().contains("planted"));
            }
        }
    }
}

#[test]
fn a_processor_in_the_query_decides_what_a_name_or_a_word_of_code_means() {
    for (query, path) in [
        ("v_add_u32 gfx900", "v_add_nc_u32"),
        ("GFX9 v_add_u32", "v_add_nc_u32"),
        ("v_add_u32 gfx803", "v_add_co_u32"),
        ("06000501 gfx803", "v_subrev_f32"),
        ("gfx700 06000501", "v_add_f32"),
    ] {
        assert_eq!(paths(query, Filters::default())[0], path, "{query}");
    }
}
