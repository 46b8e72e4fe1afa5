//! What code objects say about themselves, and the files that they come in.

use gfxasm_core::{Wave, read_binary, read_hex};
use gfxasm_import::{open_file, take_binary};

use crate::*;

/// An object that names its processor only in a note, as these three numbers.
fn with_isa_note(version: [u8; 3]) -> Vec<u8> {
    let mut file = object("two-waves.o");
    let end = file.windows(10).position(|bytes| bytes == b"AMD\0AMDGPU").unwrap();
    file[48] = 0;
    (0..3).for_each(|part| file[end - 12 + 4 * part] = version[part]);
    file
}

#[test]
fn old_versions_name_their_processors() {
    for (version, name) in [
        ([8, 0, 0], "gfx802"),
        ([8, 0, 4], "gfx803"),
        ([9, 0, 1], "gfx900"),
        ([9, 0, 3], "gfx902"),
        ([9, 0, 5], "gfx904"),
        ([9, 0, 7], "gfx906"),
    ] {
        assert_eq!(open_file(&with_isa_note(version)).unwrap().1.unwrap().name(), name);
    }
}

#[test]
fn a_chosen_processor_wins_over_an_unknown_one() {
    let file = with_isa_note([8, 5, 5]);
    assert_has(&read_binary(&file).unwrap_err().to_string(), "gfx855");
    let code = take_binary(file.into(), options("gfx803").target).unwrap();
    assert_eq!((code.bytes().len(), code.detect(&options("gfx803")).target.name()), (8, "gfx803"));
}

#[test]
fn each_kernel_is_decoded_in_the_wave_size_of_its_descriptor() {
    let (text, target) = open_file(&object("two-waves.o")).unwrap();
    assert_eq!(target.unwrap().wave(), Wave::W64);
    let masks = Vec::from_iter(text.lines().filter_map(|line| line.trim().strip_prefix("v_cmp_eq_u32_e32 ")));
    assert_eq!(masks, ["vcc, v0, v1", "vcc_lo, v0, v1"]);
    let assembly = assembled(&text, "");
    assert_eq!((hex(assembly.code()).as_str(), assembly.diagnostics()), ("7d840300 7d840300", &[][..]));
}

#[test]
fn a_container_gives_its_code_object() {
    let inner = object("gfx900.o");
    let archive = format!("!<arch>\n{:16}{:32}{:<10}`\n", "k.o/", "0", inner.len());
    for header in [archive.as_bytes(), b"\x10\xff\x10\xad\x01\0\0\0", b"\x01\0\0\0\x01\0\0\0k\0\0\0\0"] {
        assert_eq!(open_file(&[header, &inner].concat()), open_file(&inner));
    }
}

#[test]
fn a_format_without_a_code_object_is_named() {
    let with_machine = |machine: u16| {
        let mut file = object("gfx900.o");
        file[18..20].copy_from_slice(&machine.to_le_bytes());
        file
    };
    for (file, name) in [
        (b"BC\xc0\xde\x35\x14\0\0".to_vec(), "bitcode"),
        (b"!<arch>\nnotes.txt/".to_vec(), "archive"),
        (b"\x10\xff\x10\xad\x01\0\0\0BC\xc0\xde".to_vec(), "offload binary"),
        ([with_machine(0x3fd), with_machine(0x7d)].concat(), "Catalyst"),
        ([b"\x01\0\0\0".to_vec(), with_machine(0), b".AMDGPU.config\0".to_vec()].concat(), "Gallium"),
    ] {
        assert_has(&open_file(&file).unwrap_err().to_string(), name);
    }
}

#[test]
fn a_code_object_may_be_written_as_hex() {
    let file = object("gfx900.o");
    let bytes: String = file
        .chunks(16)
        .map(|row| row.iter().map(|byte| format!("{byte}, ")).collect::<String>() + "\n")
        .collect();
    for text in [format!("uint8_t object[] = {{\n{bytes}}};"), hex(&file)] {
        let dump = read_hex(&text, &options(""));
        assert_eq!(
            (dump.code.bytes(), dump.detection.target.name()),
            (&object("gfx900.o.text")[..], "gfx900")
        );
        assert_has(&dump.diagnostics[0].message, "code object");
    }
}
