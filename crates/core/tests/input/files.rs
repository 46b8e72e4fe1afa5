use gfxasm_core::{InputError, Wave, disassemble};
use gfxasm_import::{File, open_file, read_file};

use crate::*;

/// Checks that each sample gives its code after being saved in some way.
#[track_caller]
fn assert_survives(save: impl Fn(&str) -> Vec<u8>) {
    for Sample { name, text, words, .. } in samples() {
        let saved = save(&text);
        let Ok(File::Text(text)) = read_file(&saved) else { panic!("{name} is not read as text") };
        assert_eq!(read(&text, ""), words, "{name}");
    }
}

#[test]
fn line_ends() {
    for end in ["\r\n", "\r", "\r\r\n", " \t\n", "\n\n"] {
        assert_survives(|text| text.replace('\n', end).into());
    }
    assert_survives(|text| text.trim_end().into());
}

#[test]
fn byte_order_mark() {
    assert_survives(|text| format!("\u{feff}{text}").into());
}

#[test]
fn utf16() {
    for mark in ["\u{feff}", ""] {
        let units =
            |text: &str| format!("{mark}{}", text.replace('\n', "\r\n")).encode_utf16().collect::<Vec<_>>();
        assert_survives(|text| units(text).into_iter().flat_map(u16::to_le_bytes).collect());
        assert_survives(|text| units(text).into_iter().flat_map(u16::to_be_bytes).collect());
    }
}

#[test]
fn windows_code_page() {
    assert_survives(|text| [b"// caf\xe9\n", text.as_bytes()].concat());
}

#[test]
fn tabs() {
    assert_survives(|text| text.replace("    ", "\t").replace(", ", ",\t").into());
}

#[test]
fn non_breaking_spaces() {
    assert_survives(|text| text.replace(' ', "\u{a0}").into());
    assert_survives(|text| text.replace("  ", " \u{a0}").into());
}

#[test]
fn unicode_minus() {
    assert_survives(|text| text.replace('-', "\u{2212}").into());
    assert_eq!(words("v_mov_b32 v0, −1.0e−3", "gfx900"), words("v_mov_b32 v0, -1.0e-3", "gfx900"));
    assert_eq!(words(".asciz \"−\"", "gfx900"), "009288e2");
}

#[test]
fn markdown() {
    let fenced = |text: &str| {
        format!("Why is this slow?\n\n```asm\n{}\n```\nThanks, 0xdead\n", text.replace("```", ""))
    };
    assert_survives(|text| fenced(text).into());
    assert_survives(|text| text.lines().map(|line| format!("> {line}\n")).collect::<String>().into());
    assert_survives(|text| {
        fenced(text).lines().map(|line| format!(">> {line}\n")).collect::<String>().into()
    });
    assert_eq!(words("`s_endpgm`", ""), "bf810000");
}

#[test]
fn spans_hold_after_non_ascii_text() {
    let source = "\u{feff}; 着色器 🙂\r\n>\u{a0}/* é */\u{a0}v_mov_b32\u{a0}v0,\u{a0}v999";
    assert_eq!(&source[assembled(source, "gfx900").diagnostics()[0].span.range()], "v999");
}

#[test]
fn a_code_object_decodes_with_its_target_and_symbols_and_assembles_back() {
    for (name, target, wave) in [("gfx1030.co", "gfx1030", Wave::W32), ("gfx900.o", "gfx900", Wave::W64)] {
        let (text, found) = open_file(&object(name)).unwrap();
        assert_eq!(found.map(|found| (found.name(), found.wave())), Some((target, wave)));
        assert_has(&text, "\nscale:\n");
        assert_eq!(assembled(&text, "").code(), object(&format!("{name}.text")));
    }
    assert_has(&open_file(&object("gfx900.o")).unwrap().0, "; R_AMDGPU_REL32_LO twice+4");
}

#[test]
fn a_bundle_gives_its_code_object() {
    let bundle = [b"__CLANG_OFFLOAD_BUNDLE__\0\0\0".to_vec(), object("gfx1030.co")].concat();
    assert_eq!(open_file(&bundle), open_file(&object("gfx1030.co")));
}

#[test]
fn objects_for_other_processors_are_named() {
    assert_has(&open_file(&object("gfx1250.o")).unwrap_err().to_string(), "gfx1250 is not supported");
    let mut x86 = object("gfx900.o");
    x86[18] = 62;
    assert!(matches!(open_file(&x86), Err(InputError::NoCode(_))));
}

#[test]
fn a_truncated_object_is_refused() {
    let whole = object("gfx1030.co");
    for length in 4..whole.len() {
        assert!(matches!(open_file(&whole[..length]), Err(InputError::DamagedObject(_))), "{length}");
    }
}

#[test]
fn a_damaged_object_is_refused_or_decoded_without_loss() {
    let (whole, mut decoded) = (object("gfx900.o"), 0);
    for (at, value) in (0..whole.len()).flat_map(|at| [(at, 0xff), (at, 3)]) {
        let mut damaged = whole.clone();
        damaged[at] = value;
        let Ok(File::Code(code)) = read_file(&damaged) else { continue };
        let text = disassemble(&code, code.detect(&options("")).target).to_assembly();
        let assembly = assembled(&text, "");
        assert_eq!(
            assembly.rows().flat_map(|row| row.bytes).copied().collect::<Vec<_>>(),
            code.bytes(),
            "{at}"
        );
        decoded += 1;
    }
    assert!(decoded > whole.len());
}

/// Where the header of each section starts.
fn section_headers(object: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let start = u64::from_le_bytes(object[40..48].try_into().unwrap()) as usize;
    (0..usize::from(object[60])).map(move |index| start + 64 * index)
}

#[test]
fn a_code_section_without_a_name_assembles_back() {
    let mut nameless = object("gfx900.o");
    section_headers(&nameless).for_each(|at| nameless[at..at + 4].fill(0));
    let assembly = assembled(&open_file(&nameless).unwrap().0, "");
    assert_eq!((assembly.code(), assembly.has_errors()), (&object("gfx900.o.text")[..], false));
}

#[test]
fn sections_that_share_their_relocations_are_not_read_without_end() {
    let mut file = object("gfx900.o");
    let headers: Vec<Vec<u8>> = section_headers(&file).map(|at| file[at..at + 64].to_vec()).collect();
    let mut relocations = headers.iter().find(|header| header[4] == 4).unwrap().clone();
    relocations[24..32].copy_from_slice(&(file.len() as u64).to_le_bytes());
    relocations[32..40].copy_from_slice(&(24u64 << 16).to_le_bytes());
    file.extend(vec![0xff; 24 << 16]);
    let start = file.len() as u64;
    file[40..48].copy_from_slice(&start.to_le_bytes());
    file[60..62].copy_from_slice(&(60_000 + headers.len() as u16).to_le_bytes());
    file.extend([headers.concat(), relocations.repeat(60_000)].concat());
    assert_eq!(open_file(&file), Err(InputError::TooLarge));
}

#[test]
fn a_raw_binary_opens_as_hex() {
    let binary = object("gfx900.o.text");
    let (text, target) = open_file(&binary).unwrap();
    assert_eq!((read(&text, ""), target), (hex(&binary), None));
}
