use gfxasm_core::{ByteOrder, InputKind, Severity, read_hex};

use crate::*;

const CODE: &str = "c0060082 00000008 bf8cc07f 7e000280 bf810000";

#[test]
fn every_form_gives_the_same_code() {
    for text in [
        "C0060082 00000008\nBF8CC07F 7E000280 BF810000",
        "0xc0060082,0x8,0xbf8cc07f,0x7e000280,0xbf810000",
        "c006008200000008 bf8cc07f 7e000280 bf810000",
        "820006c0 08000000 7fc08cbf 8002007e 000081bf",
        "820006c0080000007fc08cbf8002007e000081bf",
        "82 00 06 c0 08 00 00 00\n7f c0 8c bf 80 02 00 7e 00 00 81 bf",
        "c0 06 00 82 00 00 00 08 bf 8c c0 7f 7e 00 02 80 bf 81 00 00",
        "[0x82,0x0,0x6,0xc0,0x8,0,0,0]\n[0x7f 0xc0 0x8c 0xbf] [0x80,0x02,0x00,0x7e,0x00,0x00,0x81,0xbf]",
        "code = b\"\\x82\\x00\\x06\\xc0\\x08\\x00\\x00\\x00\\x7f\\xc0\\x8c\\xbf\"\n\"\\x80\\x02\\x00\\x7e\\x00\\x00\\x81\\xbf\"",
        "const CODE: [u32; 5] = [0xc006_0082, 8, 0xbf8cc07f_u32,\n 0x7e000280u32, 0xbf810000];",
        "#include <stdint.h>\nuint32_t code[0x5] =\n{\n 0xc0060082UL, /* 0x1234\n 0x5678 */ 0x00000008, // 0x9\n 0xbf8cc07f, 0x7e000280, 0xbf810000 };",
        "unsigned char a_bin[] = {\n 0x82, 0x00, 0x06, 0xc0, 0x08, 0x00, 0x00, 0x00, 0x7f, 0xc0, 0x8c, 0xbf,\n 0x80, 0x02, 0x00, 0x7e, 0x00, 0x00, 0x81, 0xbf\n};\nunsigned int a_bin_len = 20;",
        "let code = vec![3221618818, 8, 3213672575, 2113929856, 3212902400];",
        "--- a/t.h\n+++ b/t.h\n@@ -1,2 +1,3 @@ static const uint32_t t[] = {\n \t0xc0060082, 0x00000008,\n-\t0xbf800000,\n+\t0xbf8cc07f, 0x7e000280,\n+\t0xbf810000,",
        "-\t0xc0060082, 0x00000008, 0xbf8cc07f,\n-\t0x7e000280, 0xbf810000,",
        "My shader\n\nc0060082 00000008 ; load\nbf8cc07f # wait\n7e000280 bf810000",
        "00000000: 8200 06c0 0800 0000 7fc0 8cbf 8002 007e  .../*..........~\n00000010: 0000 81bf                                abcd",
        "00000000: c0060082 00000008 bf8cc07f 7e000280  ...............~\n00000010: bf810000                             ....",
        "0000000 0082 c006 0008 0000 c07f bf8c 0280 7e00\n0000010 0000 bf81\n0000014",
        "0000000 c0060082 00000008 bf8cc07f 7e000280\n0000020 bf810000\n0000024",
        "00000000  82 00 06 c0 08 00 00 00  7f c0 8c bf 80 02 00 7e  |12 34;/*.......~|\n00000010  00 00 81 bf   |....|\n00000014",
        "Contents of section .text:\n 1000 820006c0 08000000 7fc08cbf 8002007e  ...............~\n 1010 000081bf                             ....",
        "Hex dump of section '.text':\n  0x00001000 820006c0 08000000 7fc08cbf 8002007e ...............~\n  0x00001010 000081bf                            ....",
        "(gdb) x/5xw $pc\n0x7f00 <f>:\t0xc0060082\t0x00000008\t0xbf8cc07f\t0x7e000280\n0x7f10 <f+16>:\t0xbf810000",
        "203c: 82 00 06 c0 08 00 00 00  op\n2044: 7f c0 8c bf  op\n2048: 80 02 00 7e 00 00 81 bf",
    ] {
        assert_eq!(InputKind::of(text), InputKind::Hex, "{text}");
        let dump = read_hex(text, &options(""));
        assert_eq!(hex(dump.code.bytes()), CODE, "{text}");
        assert!(
            dump.diagnostics.iter().all(|one| one.severity == Severity::Note),
            "{text}: {:?}",
            dump.diagnostics
        );
    }
}

#[test]
fn a_listing_read_as_hex_gives_its_words() {
    for name in ["aco", "bytes-first", "objdump", "rga", "umr"] {
        let sample = sample(name);
        assert_eq!(hex(read_hex(&sample.text, &options("")).code.bytes()), sample.words, "{name}");
    }
}

#[test]
fn the_byte_order_is_shown_and_can_be_overridden() {
    let inferred = read_hex("000081bf", &options(""));
    assert_eq!(
        (hex(inferred.code.bytes()), inferred.detection.byte_order),
        ("bf810000".into(), Some(ByteOrder::Little))
    );
    assert_has(&inferred.detection.reason, "lowest byte first");
    let mut stated = options("");
    stated.byte_order = Some(ByteOrder::Big);
    assert_eq!(hex(read_hex("000081bf", &stated).code.bytes()), "000081bf");
    assert_eq!(read("06000501", ""), "06000501");
}

#[test]
fn what_is_not_hex_is_an_error_at_its_place() {
    for (text, place, message) in [
        ("bf810000 bf81000g", "bf81000g", "not a hex number"),
        ("bf800000\nbf8l0000", "bf8l0000", "not a hex number"),
        ("bf800000 bf81000", "bf81000", "7 digits"),
        ("00 00 8 bf", "8", "odd number"),
        ("0000: 00 00 8g bf", "8g", "not a hex number"),
        ("0xbf810000, 0x1bf810000", "0x1bf810000", "32 bits"),
        ("hello there", "hello there", "no hex"),
        ("s_endpgm", "s_endpgm", "assembly, not machine code"),
    ] {
        let dump = read_hex(text, &options(""));
        assert!(dump.has_errors(), "{text}");
        assert_eq!(&text[dump.diagnostics[0].span.range()], place);
        assert_has(&dump.diagnostics[0].message, message);
    }
    assert_has(&error("bf810000", ""), "machine code in hex");
    assert_has(
        &read_hex("0000: 00 00 80 bf\n0020: 00 00 81 bf", &options("")).diagnostics[0].message,
        "does not follow",
    );
}

#[test]
fn bytes_are_traced_to_their_lines() {
    let text = "code = {\n0xd1cb0001,\n\n0x23c80501, 0xbf810000\n}";
    let dump = read_hex(text, &options(""));
    assert_eq!([0, 1, 2, 3].map(|line| dump.bytes_of_line(line)), [0..0, 0..4, 4..4, 4..12]);
    assert!(dump.is_skipped(0) && !dump.is_skipped(1));
    assert_eq!(&text[dump.span_of(9).range()], "0xbf810000");
}

#[test]
fn exports_read_back() {
    for source in ["s_nop 0\n.fill 9, 4, 7\ns_endpgm", "s_nop 0\n.byte 1\ns_endpgm\n.byte 2"] {
        let assembly = assembled(source, "gfx900");
        let rows = || assembly.program.code_rows().map(|row| (row.bytes, row.text(source)));
        let (mut dwords, mut array) = (String::new(), String::new());
        export::write_hex(&mut dwords, rows()).unwrap();
        export::write_c(&mut array, assembly.code().len(), rows()).unwrap();
        assert_eq!([read(&dwords, ""), read(&array, "")], [hex(assembly.code()), hex(assembly.code())]);
    }
}

#[test]
fn a_list_of_decimal_numbers_needs_no_declaration() {
    for text in ["[128, 2, 0, 126, 0, 0, 129, 191]", "[2113929856, 3212902400]", "2113929856\n3212902400"] {
        assert_eq!(read(text, "gfx900"), "7e000280 bf810000", "{text}");
    }
}

#[test]
fn no_part_of_an_array_is_lost_or_misread_in_silence() {
    for (text, message) in [
        ("0x7e000280 | 0x100, 0xbf810000", "`|` is not a hex number"),
        ("u32 code[] = {\n0x7e000280,\nBUILD(1, 2), 0x7e000281,\n0xbf810000 };", "left out"),
        ("u32 code[] = { 010, 0xbf810000 };", "may be octal"),
        (r#""\x01\x05\x00\x02AB\x81\xbf""#, "not a hex number"),
    ] {
        let dump = gfxasm_core::read_hex(text, &options("gfx900"));
        assert_has(dump.diagnostics.first().map_or(text, |first| &first.message), message);
    }
}
