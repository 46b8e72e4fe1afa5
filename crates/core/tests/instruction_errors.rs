//! What is said about a line that is wrong, and about words that are odd.

use std::fmt::Write;

use gfxasm_core::{Diagnostic, Kind, Target, Wave, assemble_instruction, disassemble_instruction};

fn target(label: &str) -> Target {
    match label.split_once('/') {
        Some((name, _)) => Target::parse(name).unwrap().with_wave(Wave::W64).unwrap(),
        None => Target::parse(label).unwrap(),
    }
}

fn first_diagnostic(line: &str, target: Target) -> Option<Diagnostic> {
    assemble_instruction(line, target).map_or_else(|error| Some(*error), |done| done.1.into_iter().next())
}

fn cases() -> impl Iterator<Item = (&'static str, &'static str, Diagnostic)> {
    include_str!("instruction_errors.txt").lines().skip(1).map(|row| {
        let (label, line) = row.split_once(' ').map(|(label, line)| (label, line.trim())).unwrap();
        (label, line, first_diagnostic(line, target(label)).unwrap_or_else(|| panic!("`{line}` is accepted")))
    })
}

fn fixed(line: &str, diagnostic: &Diagnostic) -> Option<String> {
    let fix = diagnostic.fix.as_ref()?;
    Some(format!("{}{}{}", &line[..fix.span.start as usize], fix.replacement, &line[fix.span.end as usize..]))
}

#[test]
fn messages() {
    let mut all = String::new();
    for (label, line, diagnostic) in cases() {
        let Diagnostic { severity, kind, span, message, help, .. } = &diagnostic;
        let underline = " ".repeat(span.start as usize) + &"^".repeat(span.range().len().max(1));
        writeln!(all, "{line}  [{label}]\n{underline}\n{severity:?}, {kind:?}: {message}").unwrap();
        all.extend(help.iter().map(|help| format!("help: {help}\n")));
        all.extend(fixed(line, &diagnostic).map(|fixed| format!("fix: {fixed}\n")));
        all.push('\n');
    }
    insta::assert_snapshot!(all);
}

#[test]
fn the_cases_cover_every_kind_that_one_line_can_have() {
    use Kind::*;
    let seen: Vec<Kind> = cases().map(|case| case.2.kind).collect();
    let kinds = [Syntax, UnknownMnemonic, Renamed, Unavailable, OperandCount, OperandClass, Width, Alignment];
    for kind in
        kinds.into_iter().chain([WaveSize, Range, Modifier, ConstantBus, Literal, Conflict, Lost, Symbol])
    {
        assert!(seen.contains(&kind), "no case of {kind:?}");
    }
}

#[test]
fn following_the_fixes_ends_in_a_valid_line() {
    for (label, line, diagnostic) in cases().filter(|case| case.2.fix.is_some()) {
        let mut text = fixed(line, &diagnostic).unwrap();
        for _ in 0..3 {
            text =
                first_diagnostic(&text, target(label)).and_then(|next| fixed(&text, &next)).unwrap_or(text);
        }
        assert!(assemble_instruction(&text, target(label)).is_ok(), "`{line}` became `{text}`");
    }
}

#[test]
fn odd_words() {
    let cases: &[(&str, &[u32])] = &[
        ("gfx803", &[0xbe801c80]),
        ("gfx900", &[0xd1ff0000, 0x80000102]),
        ("gfx803", &[0xd1ff0000, 0x00000102]),
        ("gfx900", &[0xd2ff0000, 0x80000102]),
        ("gfx900", &[0x7e0002ff]),
        ("gfx900", &[0xfc000000]),
        ("gfx900", &[0xbe810100]),
        ("gfx900", &[0x7e0002d1]),
        ("gfx900", &[0x7e0002f9, 0x00061701]),
        ("gfx900", &[0xd1cb0000, 0x04080200]),
        ("gfx900", &[0xd1cb0000, 0x040a02ff]),
        ("gfx900", &[0x3e0000ff, 0x12345678]),
        ("gfx700", &[0xd2961000, 0x040a0301]),
        ("gfx700", &[0xc00000ff, 0x00000010]),
        ("gfx1030", &[0xf0000102, 0x00000000, 0x00000001]),
        ("gfx900", &[0x7e0002ff, 0x00000001]),
        ("gfx900", &[0xd1400000, 0x00000000]),
        ("gfx900", &[0xbf8c1234]),
        ("gfx900", &[0x4c0000f0]),
    ];
    let describe = |&(label, words): &(&str, &[u32])| {
        let (text, dwords) = disassemble_instruction(words, target(label)).unwrap();
        assert_eq!(dwords, words.len(), "{text}");
        format!("{label}: {text}\n")
    };
    insta::assert_snapshot!(cases.iter().map(describe).collect::<String>());
}

#[test]
fn targets_go_by_many_names() {
    assert_eq!(Target::all().count(), 45);
    for (text, name) in [
        ("Tahiti", "gfx600"),
        ("polaris10", "gfx803"),
        ("GFX90A:sramecc+:xnack-", "gfx90a"),
        ("Radeon RX 7900 XTX", "gfx1100"),
        ("Strix Halo", "gfx1151"),
        ("RX 9070 XT", "gfx1201"),
        ("gfx10-3-generic", "gfx10-3-generic"),
    ] {
        assert_eq!(Target::parse(text).unwrap().name(), name);
    }
    let errors = ["gfx1250", "gfx1251", "hawai", "gfx900:fast"]
        .map(|text| Target::parse(text).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn habits_from_other_languages_have_a_fix() {
    for (line, expected) in [
        ("v_mov v1, v2", "v_mov_b32 v1, v2"),
        ("v_rcp v1, v2", "v_rcp_f32 v1, v2"),
        ("v_mov_b32 v0, 1.0f", "v_mov_b32 v0, 1.0"),
        ("v_mov_b32 v0, -.5F", "v_mov_b32 v0, -.5"),
        ("ds_read_b32 v0, v1 offset=4", "ds_read_b32 v0, v1 offset:4"),
    ] {
        let diagnostic = first_diagnostic(line, target("gfx900")).unwrap();
        assert_eq!(fixed(line, &diagnostic).as_deref(), Some(expected));
    }
}
