//! Code objects written, listed and turned back into source. The fixtures are LLVM's.

use std::collections::BTreeMap;

use gfxasm_core::{Build, CodeObject, ObjectKind, assemble_with, code_objects, read_binary};
use gfxasm_import::take_binary;
use object::{Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, RelocationTarget};

use crate::*;

fn kernels_source() -> String {
    String::from_utf8(object("kernels.s")).unwrap()
}

fn build(source: &str, kind: ObjectKind) -> Assembly {
    let mut build = Build::default();
    build.object = Some(kind);
    assemble_with(source, &options(""), &build)
}

#[track_caller]
fn built(source: &str, kind: ObjectKind) -> Vec<u8> {
    let assembly = build(source, kind);
    assert_eq!(assembly.diagnostics(), [], "in:\n{source}");
    assembly.object().unwrap().to_vec()
}

fn first(file: &[u8]) -> CodeObject<'_> {
    code_objects(file).next().unwrap().unwrap()
}

/// The header, the loaded sections with their relocations, and the global symbols, as another reader sees them.
fn facts(bytes: &[u8]) -> BTreeMap<String, String> {
    let file = object::File::parse(bytes).unwrap();
    let mut facts = BTreeMap::from([("header".into(), format!("{:?}", (&bytes[..20], file.flags())))]);
    let home = |symbol: &object::Symbol| {
        symbol.section_index().map(|index| file.section_by_index(index).unwrap().name().unwrap())
    };
    for section in file.sections() {
        let name = section.name().unwrap();
        if ![".text", ".text.twice", ".rodata", ".data", ".note"].contains(&name) {
            continue;
        }
        let about = (section.flags(), section.address(), section.align(), hex(section.data().unwrap()));
        facts.insert(name.into(), format!("{about:?}"));
        for (offset, relocation) in section.relocations() {
            let RelocationTarget::Symbol(index) = relocation.target() else { panic!("{relocation:?}") };
            let symbol = file.symbol_table().unwrap().symbol_by_index(index).unwrap();
            let place = (relocation.flags(), home(&symbol), symbol.address() as i64 + relocation.addend());
            facts.insert(format!("{name}+{offset}"), format!("{place:?}"));
        }
    }
    for (offset, relocation) in file.dynamic_relocations().into_iter().flatten() {
        facts.insert(format!("at {offset}"), format!("{:?}", (relocation.flags(), relocation.addend())));
    }
    for symbol in file.symbols().chain(file.dynamic_symbols()).filter(|symbol| symbol.is_global()) {
        let about = (symbol.flags(), home(&symbol), symbol.address(), symbol.size());
        facts.insert(symbol.name().unwrap().into(), format!("{about:?}"));
    }
    facts
}

#[test]
fn the_files_hold_what_llvms_hold() {
    for (name, kind) in [("kernels.o", ObjectKind::Relocatable), ("kernels.co", ObjectKind::Shared)] {
        assert!(facts(&object(name)).len() > 10);
        assert_eq!(facts(&built(&kernels_source(), kind)), facts(&object(name)), "{name}");
    }
}

#[test]
fn a_source_makes_an_equal_code_object() {
    for name in ["kernels.o", "kernels.co", "gfx900.o", "gfx1030.co"] {
        let kind = if name.ends_with(".o") { ObjectKind::Relocatable } else { ObjectKind::Shared };
        let source = first(&object(name)).to_source(&[]).unwrap();
        assert_has(&source, ".amdhsa_next_free_vgpr");
        assert_has(&source, "amdhsa.kernels:");
        assert_eq!(facts(&built(&source, kind)), facts(&object(name)), "{name}");
    }
}

#[test]
fn an_edit_moves_tables_and_functions_as_in_the_first_source() {
    let edit = |source: &str| {
        let grown = source.replacen("\ts_endpgm\n", "\t.fill 300, 4, 0xbf800000\n\ts_endpgm\n", 1);
        built(&grown.replacen("\ntable:", "\n.zero 64\ntable:", 1), ObjectKind::Shared)
    };
    let addresses = |file: Vec<u8>| {
        let source = first(&file).to_source(&[]).unwrap();
        Vec::from_iter(
            source.lines().filter(|line| line.contains("@rel32") || line.contains(".quad")).map(String::from),
        )
    };
    let original = addresses(object("kernels.co"));
    assert_eq!(original.len(), 7);
    assert_eq!(addresses(edit(&first(&object("kernels.co")).to_source(&[]).unwrap())), original);
    assert_eq!(addresses(edit(&kernels_source())), original);
}

#[test]
fn one_kernel_comes_with_what_it_needs() {
    let file = object("kernels.co");
    for name in ["_Z4fillPfi", "fill", "fill(float*, int)"] {
        let source = first(&file).to_source(&[name]).unwrap();
        assert!(
            source.contains("twice:") && source.contains("table:") && !source.contains("idle"),
            "{source}"
        );
        let again = built(&source, ObjectKind::Shared);
        assert_eq!(first(&again).kernels().unwrap(), first(&file).kernels().unwrap()[..1]);
    }
    assert!(!first(&file).to_source(&["idle"]).unwrap().contains("twice"));
    assert_has(&first(&file).to_source(&["fil"]).unwrap_err().to_string(), "no function `fil`");
    assert_has(&first(&file).to_source(&["\x1b[2J"]).unwrap_err().to_string(), "no function `?[2J`");
}

#[test]
fn the_header_says_the_version_and_the_features() {
    for (id, version, abi, flags) in [
        ("gfx90a", 4, 2, 0x53f),
        ("gfx90a:sramecc+:xnack-", 5, 3, 0xe3f),
        ("gfx803", 6, 4, 0x2a),
        ("gfx11-generic", 6, 4, 0x0100_0054_u32),
    ] {
        let source = format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--{id}\"\n.amdhsa_code_object_version {version}\ns_nop 0"
        );
        let file = built(&source, ObjectKind::Relocatable);
        assert_eq!((file[8], &file[48..52]), (abi, &flags.to_le_bytes()[..]), "{id}");
        assert_eq!((first(&file).target_id().as_str(), first(&file).version()), (id, Some(version)));
    }
}

#[test]
fn a_fault_in_what_describes_a_kernel_is_pointed_at() {
    for (right, wrong, place, message) in [
        ("next_free_vgpr 5", "next_free_vgpr 257", "257", "the most is 256"),
        (".amdhsa_kernarg_size 12", ".amdhsa_kernarg_sise 12", ".amdhsa_kernarg_sise", "has no"),
        (".amdhsa_kernarg_size 12", ".amdhsa_tg_split 1", ".amdhsa_tg_split", "gfx900 has no"),
        (".amdhsa_kernarg_size 12", ".amdhsa_reserve_xnack_mask 1", "1", "must be 0"),
        (".amdhsa_next_free_sgpr 32", "", ".amdhsa_kernel", "is missing"),
        (".vgpr_count: 5", ".vgpr_count: five", ".vgpr_count: five", "whole number"),
        ("version 5", "version 3", "3", "only 4 to 6"),
        ("address_of twice", "address_of thrice", "address_of thrice", "thrice"),
    ] {
        let source = kernels_source().replacen(right, wrong, 1);
        let assembly = build(&source, ObjectKind::Shared);
        let error = assembly.diagnostics().iter().find(|one| one.severity == Severity::Error).expect(wrong);
        assert_has(&source[error.span.range()], place);
        assert_has(&error.message, message);
        assert_eq!(assembly.object(), None);
    }
    assert_has(&build("s_endpgm", ObjectKind::Shared).diagnostics()[0].message, "processor");
}

#[test]
fn a_bundle_gives_each_object_and_its_kernels() {
    for name in ["plain.bundle", "zstd.bundle", "zlib.bundle"] {
        let file = object(name);
        let objects = Vec::from_iter(code_objects(&file).map(Result::unwrap));
        assert_eq!(Vec::from_iter(objects.iter().map(CodeObject::target_id)), ["gfx1030", "gfx900:xnack-"]);
        assert_eq!(objects[1].bytes(), object("kernels.co"));
        let fill = &objects[1].kernels().unwrap()[0];
        assert_eq!(fill.demangled_name().unwrap(), "fill(float*, int)");
        assert_eq!((fill.vgprs, fill.sgprs, fill.lds_bytes, fill.arguments[1].offset), (5, 38, 256, 8));
        let chosen = take_binary(file[..].into(), options("gfx900").target).unwrap();
        assert_eq!(chosen.bytes(), read_binary(&object("kernels.co")).unwrap().bytes());
    }
}

#[test]
fn a_cut_bundle_is_refused_by_its_part() {
    for name in ["plain.bundle", "zstd.bundle", "zlib.bundle"] {
        let file = object(name);
        for length in (24..file.len()).step_by(7) {
            let error = code_objects(&file[..length]).last().unwrap().unwrap_err().to_string();
            assert!(error.contains("cut off") && error.contains("bundle"), "{name}, {length}: {error}");
        }
    }
}

#[test]
fn a_bundle_that_would_unpack_past_the_limit_is_refused() {
    let mut file = object("zstd.bundle");
    file[16..24].copy_from_slice(&(1u64 << 40).to_le_bytes());
    assert_has(&code_objects(&file).next().unwrap().unwrap_err().to_string(), "512 MiB");
}

#[test]
fn an_old_header_is_shown_by_its_fields() {
    let file = object("header.o");
    let source = first(&file).to_source(&[]).unwrap();
    assert_has(&source, "kernarg_segment_byte_size = 24\n");
    assert!(!source.contains(".long"), "{source}");
    assert_eq!(first(&file).kernels().unwrap()[0].vgprs, 9);
}
