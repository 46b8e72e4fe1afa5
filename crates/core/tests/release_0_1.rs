//! A program that uses the whole public API of release 0.1.0, with the results that it got there.
//! It is frozen: a change that needs an edit here breaks other people's programs.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use gfxasm_core::{
    Assembly, ByteOrder, Code, Detection, Diagnostic, Dialect, Disassembly, Fix, HexDump, InputError,
    InputKind, Instruction, Item, ItemKind, Kind, Options, Relocation, Row, RowKind, Severity, Span, Target,
    TargetError, Wave, assemble, assemble_instruction, disassemble, disassemble_instruction, read_binary,
    read_hex,
};
use serde::Serialize;
use serde_json::{json, to_value};

fn gfx900() -> Target {
    Target::parse("gfx900").unwrap()
}

#[test]
fn types_keep_their_traits() {
    fn shared<T: Send + Sync + Unpin>() {}
    fn value<T: Clone + Debug + Eq + Send + Sync>() {}
    fn small<T: Copy + Debug + Eq + Send + Sync>() {}
    fn key<T: Copy + Debug + Eq + Hash + Serialize + Send + Sync>() {}
    fn ordered<T: Ord>() {}
    fn hashed<T: Hash>() {}
    fn empty<T: Default + Clone + Debug>() {}
    fn shown<T: Display>() {}
    fn serialised<T: Serialize>() {}
    fn error<T: Error + Clone + Eq + Send + Sync + From<TargetError> + 'static>() {}
    fn compared<T: Copy + Debug + PartialEq + Send + Sync>() {}

    _ = [shared::<Assembly>, shared::<Code>, shared::<Disassembly>, shared::<HexDump>];
    _ = [value::<Diagnostic>, value::<Fix>, value::<Detection>, value::<Relocation>];
    _ = [small::<Item>, small::<ItemKind>, small::<Row>, small::<RowKind>, small::<Options>];
    _ = [small::<Target>, small::<Wave>, hashed::<Wave>, compared::<Instruction>];
    _ = [key::<Span>, key::<Severity>, key::<Kind>, key::<ByteOrder>, key::<InputKind>, key::<Dialect>];
    _ = [ordered::<Severity>, ordered::<Kind>, empty::<Span>, empty::<Code>, empty::<Options>];
    _ = [shown::<Target>, shown::<Relocation>, error::<TargetError>, error::<InputError>];
    _ = [serialised::<Diagnostic>, serialised::<Fix>, serialised::<Relocation>];
}

#[test]
fn enums_keep_their_variants_and_their_names_in_json() {
    fn names(values: &[impl Serialize]) -> String {
        Vec::from_iter(values.iter().map(|one| to_value(one).unwrap().as_str().unwrap().to_owned())).join(" ")
    }
    // These four may be matched with no wildcard.
    let (Severity::Note | Severity::Warning | Severity::Error) = Severity::Note;
    let (ByteOrder::Little | ByteOrder::Big) = ByteOrder::Big;
    let (InputKind::Assembly | InputKind::Hex) = InputKind::Hex;
    let (Wave::W32 | Wave::W64) = Wave::W32;
    assert!(Severity::Note < Severity::Warning && Severity::Warning < Severity::Error);
    assert_eq!(names(&[Severity::Note, Severity::Warning, Severity::Error]), "note warning error");
    assert_eq!(names(&[ByteOrder::Little, ByteOrder::Big]), "little big");
    assert_eq!(names(&[InputKind::Assembly, InputKind::Hex]), "assembly hex");
    {
        use ItemKind::*;
        assert_eq!(
            names(&[Instruction, Data, Label, Section, Comment]),
            "instruction data label section comment"
        );
    }
    {
        use RowKind::*;
        assert_eq!(
            names(&[Instruction, Data, Label, Directive, Skipped, Error]),
            "instruction data label directive skipped error"
        );
    }
    {
        use Kind::*;
        #[rustfmt::skip]
        let kinds = [
            Syntax, UnknownMnemonic, Renamed, Unavailable, OperandCount, OperandClass, Width, Alignment,
            WaveSize, Range, Modifier, ConstantBus, Literal, Conflict, Lost, Symbol, Directive, Limit,
            Listing, Foreign, Input,
        ];
        assert_eq!(
            names(&kinds),
            "syntax unknown-mnemonic renamed unavailable operand-count operand-class width alignment \
             wave-size range modifier constant-bus literal conflict lost symbol directive limit listing \
             foreign input"
        );
    }
    use Dialect::*;
    #[rustfmt::skip]
    let dialects = [
        Llvm, Amd, Aco, Mesa, Objdump, LlvmMc, Gdb, Umr, Clrx, Listing, Dwords, Bytes, Array, Dump, Binary,
        CodeObject, Foreign,
    ];
    assert_eq!(
        names(&dialects),
        "llvm amd aco mesa objdump llvm-mc gdb umr clrx listing dwords bytes array dump binary code-object foreign"
    );
    let name: &'static str = Dialect::Llvm.name();
    assert!(name.contains("LLVM"));
}

#[test]
fn targets() {
    let fiji = Target::from_str("Fiji").unwrap();
    let (name, series, code_names): (&'static str, &'static str, &'static [&'static str]) =
        (fiji.name(), fiji.series(), fiji.code_names());
    assert_eq!((name, series, fiji.to_string()), ("gfx803", "GFX8", "gfx803".to_owned()));
    assert!(code_names.contains(&"fiji"));
    assert_eq!((fiji.wave(), fiji.with_wave(Wave::W32)), (Wave::W64, None));
    let navi = Target::parse("gfx1010:xnack-").unwrap();
    assert_eq!([navi, navi.with_wave(Wave::W64).unwrap()].map(|one| one.wave().lanes()), [32u32, 64]);
    let all = Target::all();
    assert!(all.clone().count() >= 35 && all.take(2).map(Target::name).eq(["gfx600", "gfx601"]));

    let Err(TargetError::Unknown { name, suggestion, .. }) = Target::parse("fijj") else { panic!() };
    assert_eq!((name, suggestion), ("fijj".to_owned(), Some("fiji")));
    assert_eq!(Target::parse("gfx900:odd+"), Err(TargetError::Feature("odd+".into())));
    assert!(TargetError::Unsupported("this".to_owned()).to_string().contains("this"));
}

#[test]
fn a_program_gives_code_rows_relocations_and_a_listing() {
    let source = ".macro rest n\ns_sleep \\n\n.endm\nagain:\nrest 1\ns_branch again\n.long f@abs32@lo+4\n";
    let assembly: Assembly = assemble(source, &Options::for_target(gfx900()));
    assert_eq!(
        (assembly.has_errors(), assembly.diagnostics(), assembly.target()),
        (false, &[][..], gfx900())
    );
    assert_eq!(assembly.code(), [1, 0, 0x8e, 0xbf, 0xfe, 0xff, 0x82, 0xbf, 0, 0, 0, 0]);

    assert_eq!(assembly.rows().len(), assembly.rows().count());
    let rows: Vec<_> = assembly
        .rows()
        .filter(|row| row.kind != RowKind::Directive)
        .map(|row| (row.line, row.kind, row.span.range(), row.expansion, row.offset, row.text(source)))
        .collect();
    assert_eq!(
        rows,
        [
            (3, RowKind::Label, 31..37, None, 0, "again:"),
            (4, RowKind::Instruction, 38..44, Some("s_sleep 1"), 0, "s_sleep 1"),
            (5, RowKind::Instruction, 45..59, None, 4, "s_branch again"),
            (6, RowKind::Data, 60..78, None, 8, ".long f@abs32@lo+4"),
        ]
    );

    let [Relocation { row, offset, kind, symbol, addend, .. }] = assembly.relocations() else { panic!() };
    assert_eq!((*offset, *kind, symbol, *addend), (8usize, "R_AMDGPU_ABS32_LO", &"f".to_owned(), 4i64));
    let row: Row = assembly.rows().nth(*row).unwrap();
    assert_eq!((row.line, row.section, row.bytes), (6, ".text", &[0; 4][..]));

    let mut listing = String::new();
    assembly.write_listing(source, &mut listing).unwrap();
    assert_eq!(
        listing,
        "again:\n; rest 1\n000000: bf8e0001           s_sleep 1\n000004: bf82fffe           s_branch again\n\
         000008: 00000000           .long f@abs32@lo+4 ; R_AMDGPU_ABS32_LO f+4\n"
    );
}

#[test]
fn a_fault_is_a_diagnostic_with_a_fix() {
    let assembly = assemble("s_endpgn\ns_nop 0", &Options::for_target(gfx900()));
    assert_eq!((assembly.has_errors(), assembly.code().len()), (true, 4));
    let [found @ Diagnostic { severity, kind, span, message, help, fix, .. }] = assembly.diagnostics() else {
        panic!()
    };
    let _: (&String, &Option<String>) = (message, help);
    assert_eq!(
        (*severity, *kind, *span),
        (Severity::Error, Kind::UnknownMnemonic, Span { start: 0, end: 8 })
    );
    let Some(Fix { span, replacement, label, .. }) = fix else { panic!() };
    assert_eq!((span.range(), replacement.as_str()), (0..8, "s_endpgm"));
    assert_eq!(
        to_value(found).unwrap(),
        json!({
            "severity": "error", "kind": "unknown-mnemonic", "span": { "start": 0, "end": 8 },
            "message": message, "help": help,
            "fix": { "span": { "start": 0, "end": 8 }, "replacement": "s_endpgm", "label": label },
        })
    );
}

#[test]
fn a_tools_listing_is_detected() {
    let listing = include_str!("pastes/rga.gfx803.txt");
    let assembly = assemble(listing, &Options::default());
    let Detection { kind, dialect, target, byte_order, .. } = *assembly.detection();
    assert_eq!(
        (kind, dialect, target.name(), byte_order),
        (InputKind::Assembly, Dialect::Amd, "gfx803", None)
    );
    let dwords = include_str!("pastes/rga.gfx803.hex").split_whitespace();
    let bytes = dwords.flat_map(|dword| u32::from_str_radix(dword, 16).unwrap().to_le_bytes());
    assert_eq!(assembly.code(), Vec::from_iter(bytes));
}

#[test]
fn hex_is_read_and_decoded() {
    let mut options = Options::default();
    (options.target, options.wave) = (Target::parse("gfx1030").ok(), Some(Wave::W64));
    options.byte_order = Some(ByteOrder::Little);
    let hex = "ff ff 82 bf 00 00 81 bf";
    assert_eq!(InputKind::of(hex), InputKind::Hex);
    let dump: HexDump = read_hex(hex, &options);
    let HexDump { code, detection, diagnostics, .. } = &dump;
    assert!(!dump.has_errors() && diagnostics.is_empty());
    let Detection { dialect, is_guess, reason, alternatives, .. } = detection;
    let _: (&String, &Vec<Target>) = (reason, alternatives);
    assert_eq!((*dialect, *is_guess), (Dialect::Bytes, false));

    let disassembly: Disassembly = disassemble(code, detection.target);
    assert_eq!(disassembly.target(), detection.target);
    let (mut assembly, mut listing, mut items) = (String::new(), String::new(), Vec::new());
    disassembly.write_assembly(&mut assembly).unwrap();
    disassembly.write_listing(&mut listing).unwrap();
    assert_eq!(assembly, "; target: gfx1030, wave64\n.L0000:\n\ts_branch .L0000\n\ts_endpgm\n");
    assert_eq!(assembly, disassembly.to_assembly());
    assert_eq!(
        listing,
        ".L0000:\n000000: bf82ffff           s_branch .L0000\n000004: bf810000           s_endpgm\n"
    );
    let stopped = disassembly.try_for_each(|&Item { kind, offset, bytes, text, remark, .. }| {
        items.push(format!("{kind:?} {offset} {bytes:x?} {text}{remark}"));
        if items.len() == 2 { Err("enough") } else { Ok(()) }
    });
    assert_eq!(stopped, Err("enough"));
    assert_eq!(items, ["Label 0 [] .L0000", "Instruction 0 [ff, ff, 82, bf] s_branch .L0000"]);
}

#[test]
fn binaries_are_read() {
    let object = include_bytes!("input/objects/gfx1030.co");
    let code: Code = read_binary(object).unwrap();
    let detection: Detection = code.detect(&Options::default());
    assert_eq!((detection.dialect, detection.target.name()), (Dialect::CodeObject, "gfx1030"));
    assert_eq!(read_binary(&[0, 0, 0x81, 0xbf]).unwrap().bytes(), Code::new(vec![0, 0, 0x81, 0xbf]).bytes());
    let Err(InputError::DamagedObject(reason)) = read_binary(&object[..100]) else { panic!() };
    let _: String = reason;
    _ = [InputError::TooLarge, InputError::NoCode(""), InputError::Target(TargetError::Feature("".into()))];
}

#[test]
fn single_instructions() {
    let result: Result<(Instruction, Vec<Diagnostic>), Box<Diagnostic>> =
        assemble_instruction("v_fma_f32 v1, -v1, s2, 1.0", gfx900());
    let (instruction, warnings) = result.unwrap();
    let format: &'static str = instruction.format_name();
    assert_eq!((instruction.words(), format, warnings), (&[0xd1cb0001u32, 0x23c80501][..], "VOP3", vec![]));
    assert_eq!(
        disassemble_instruction(instruction.words(), gfx900()),
        Some(("v_fma_f32 v1, -v1, s2, 1.0".to_owned(), 2usize))
    );
    assert_eq!(assemble_instruction("v_mov_b32 v999, 0", gfx900()).unwrap_err().kind, Kind::Range);
    assert_eq!(disassemble_instruction(&[], gfx900()), None);
}

#[test]
fn the_comparison_that_the_manual_names() {
    use gfxasm_core::compare::{Comparison, Settings, translate};

    let comparison = Comparison::new("v_fma_f32 v1, -v1, s2, 1.0", &Settings::default());
    assert_eq!(
        [0, 1, 2].map(|column| comparison.cell(0, column).hex()),
        ["d2960001 23c80501", "d1cb0001 23c80501", "d54b0001 23c80501"]
    );
    let [from, to] = ["gfx803", "gfx900"].map(|name| Target::parse(name).unwrap());
    assert_eq!(
        translate("v_add_u32 v0, vcc, v1, v2", from, to).unwrap().text,
        "v_add_co_u32_e32 v0, vcc, v1, v2"
    );
}
