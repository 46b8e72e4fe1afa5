//! `gfxasm ref`, `diff` and `tables`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::run;

fn printed(arguments: &str) -> String {
    let run = run(arguments, "");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    run.out
}

fn parsed(arguments: &str) -> Value {
    serde_json::from_str(&printed(arguments)).unwrap()
}

fn titles(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with(char::is_lowercase)).collect()
}

#[test]
fn a_name_gives_its_entry_and_words_give_a_list() {
    let entry = printed("ref V_FMA_F32_e64");
    assert_eq!(titles(&entry), ["v_fma_f32"]);
    for part in [
        "GFX8, GFX9 and CDNA",
        "VOP3 0x1cb",
        "v_fma_f32 v0, v1, v2, v3  d1cb0000 040e0501",
        "110100 0111001011",
    ] {
        assert!(entry.contains(part), "{part} in {entry}");
    }
    assert!(!entry.contains("](#") && !entry.contains('`'), "{entry}");
    assert_eq!(titles(&printed("ref v_add_u32")), ["v_add_co_u32", "v_add_nc_u32"]);
    assert_eq!(titles(&printed("ref v_add_u32 --target vega10")), ["v_add_nc_u32"]);
    assert!(printed("ref mul").split_once("OTHER MATCHES").unwrap().1.contains("v_mul_f32 "));
    assert!(printed("ref fused multiply").starts_with("v_fma_f32 "));
    assert!(printed("ref --encoding vop1 --type f16 --category math").contains("v_rcp_f16 "));
    assert!(printed("ref VOP2 --target gfx803").contains("was 0x03"));
}

#[test]
fn no_match_and_a_wrong_call_have_their_own_status() {
    let none = run("ref qqqqqq", "");
    assert_eq!((none.status, none.out.as_str()), (1, ""));
    assert!(none.err.contains("nothing in the reference matches"), "{none:?}");
    for call in ["ref", "ref add --type f128", "diff gfx900", "diff gfx900 gfx1250"] {
        assert_eq!(run(call, "").status, 2, "{call}");
    }
}

#[test]
fn diff_comes_as_text_markdown_and_json() {
    let text = printed("diff fiji gfx900");
    assert!(text.starts_with("gfx803 to gfx900\n") && text.contains("\nRENAMED\n"), "{text}");
    let markdown = printed("diff gfx803 gfx900 --format markdown");
    assert!(markdown.contains("## Renamed\n\n| On gfx803 | On gfx900 |\n| --- | --- |\n"), "{markdown}");
    assert!(markdown.contains("| `v_add_u32` | `v_add_co_u32` |\n"));

    let diff = parsed("diff gfx700 gfx803 --format json");
    let has = |member: &str, item: Value| assert!(diff[member].as_array().unwrap().contains(&item), "{item}");
    let side =
        |mnemonic: &str, opcode: u32| json!({ "mnemonic": mnemonic, "format": "VOP2", "opcode": opcode });
    let add = json!({ "operation": "v_add_co_u32", "from": side("v_add_i32", 0x25), "to": side("v_add_u32", 0x19) });
    has("renamed", add.clone());
    has("renumbered", add);
    has("added", json!({ "operation": "v_add_f16", "to": side("v_add_f16", 0x1f) }));
    has(
        "fields",
        json!({ "format": "VOP3", "field": "clamp", "from": { "bits": [[11, 11]] }, "to": { "bits": [[15, 15]] } }),
    );
    assert_eq!(diff["formats"], json!({ "added": ["SMEM", "SDWA", "DPP"], "removed": ["SMRD"] }));
}

/// Each member that a document has, with its type.
fn shape(path: &str, value: &Value, members: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| shape(&format!("{path}[]"), item, members)),
        Value::Object(all) => {
            all.iter().for_each(|(name, one)| shape(&format!("{path}.{name}"), one, members))
        }
        Value::String(_) => _ = members.insert(format!("{path} string")),
        Value::Number(_) => _ = members.insert(format!("{path} number")),
        Value::Bool(_) => _ = members.insert(format!("{path} boolean")),
        Value::Null => panic!("{path} is null"),
    }
}

/// Version 1 may gain members, so lines may be added to the file, but never changed.
#[test]
fn the_json_has_its_frozen_shape_and_is_enough_to_decode_with() {
    let (tables, mut members) = (parsed("tables"), BTreeSet::new());
    shape("tables", &tables, &mut members);
    shape("diff", &parsed("diff gfx803 gfx1030 --format json"), &mut members);
    shape("diff", &parsed("diff gfx803 gfx900 --format json"), &mut members);
    assert_eq!(Vec::from_iter(members).join("\n") + "\n", include_str!("json_version_1.txt"));
    assert_eq!(tables["version"], 1);

    let operations = tables["operations"].as_array().unwrap();
    let mut by_opcode = ByOpcode::new();
    for operation in operations {
        for form in operation["forms"].as_array().unwrap() {
            by_opcode.entry(form["opcode"].as_u64().unwrap()).or_default().push((&operation["name"], form));
        }
    }
    for operation in operations {
        let example = &operation["example"];
        let mut found = decode(&tables, &by_opcode, &example["processor"], &numbers(&example["words"]));
        if operation.get("alone").is_some() {
            assert_eq!(found.len(), 2, "{example}");
            found = Vec::from_iter(found.into_iter().find(|&name| *name == operation["name"]));
        }
        assert_eq!(found, [&operation["name"]]);
    }
    let found = parsed("ref v_fma_f32 --format json");
    let own = operations.iter().find(|operation| operation["name"] == "v_fma_f32").unwrap();
    let hit = json!({ "kind": "operation", "name": "v_fma_f32", "summary": own["summary"], "is_exact": true, "operation": own });
    assert_eq!(found, json!({ "version": 1, "matches": [hit] }));
    assert_eq!(parsed("ref tahiti --format json")["matches"][0]["processor"], tables["processors"][0]);
    assert_eq!(parsed("ref sopp --format json")["matches"][0]["formats"][0]["mask"], json!([0xff800000u32]));
}

fn numbers(list: &Value) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|number| number.as_u64().unwrap()).collect()
}

/// Each form, with the name of its operation.
type ByOpcode<'a> = BTreeMap<u64, Vec<(&'a Value, &'a Value)>>;

/// The recipe in docs/reference.md.
fn decode<'a>(
    tables: &'a Value,
    by_opcode: &ByOpcode<'a>,
    processor: &Value,
    words: &[u64],
) -> Vec<&'a Value> {
    let items = |list: &'a Value| list.as_array().unwrap().iter();
    let is_here = |one: &&'a Value| items(&one["processors"]).any(|name| name == processor);
    let agrees = |mask: &Value, bits: &Value| {
        let pairs = numbers(mask).into_iter().zip(numbers(bits)).enumerate();
        pairs.into_iter().all(|(at, (mask, bits))| (words.get(at).unwrap_or(&0) ^ bits) & mask == 0)
    };
    let ones = |format: &Value| numbers(&format["mask"]).iter().map(|mask| mask.count_ones()).sum::<u32>();
    let mut formats: Vec<&Value> = items(&tables["formats"]).filter(is_here).collect();
    formats.retain(|format| items(&format["prefixes"]).any(|prefix| agrees(&format["mask"], prefix)));
    let longest = formats.iter().map(|format| ones(format)).max();
    formats.retain(|format| Some(ones(format)) == longest);

    let operations_in = |format: &'a Value| {
        let fields = items(&format["fields"]).filter(|field| field["name"] == "op");
        let opcode =
            fields.flat_map(|field| items(&field["bits"])).map(numbers).rev().fold(0, |opcode, piece| {
                let width = piece[0] - piece[1] + 1;
                opcode << width | words[piece[1] as usize / 32] >> (piece[1] % 32) & ((1 << width) - 1)
            });
        let is_it = |form: &'a Value| {
            format["variant"] == form["variant"]
                && is_here(&form)
                && agrees(&form["selector"], &form["blank"])
        };
        let mut names: Vec<_> =
            by_opcode[&opcode].iter().filter(|one| is_it(one.1)).map(|one| one.0).collect();
        names.dedup();
        names
    };
    formats.into_iter().flat_map(operations_in).collect()
}
