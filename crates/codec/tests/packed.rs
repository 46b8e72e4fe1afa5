//! A packed operand that the codec has never seen needs nothing but its declaration.

use gfxasm_codec::packed::{PackedParser, explain, names_within, print};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::syntax::statement::Statement;
use gfxasm_codec::{Span, Target};
use gfxasm_isa::{Field, Notation, Packed, Part, PartKind, Processors, SELECTS};

const fn part(name: &'static str, field: Field, kind: PartKind) -> Part {
    let processors = Processors(u64::MAX);
    Part {
        name,
        noun: name,
        key: None,
        field,
        kind,
        default: 0,
        is_optional: false,
        counter: None,
        processors,
    }
}

static PICK: Packed = Packed {
    word: "choice",
    notation: Notation::Keyed { separator: Some("|"), saturating: false, repeatable: false },
    raw: None,
    parts: &[
        part("take", Field::bits(0, 3), PartKind::Named(&SELECTS)),
        part("skip", Field::bits(4, 2), PartKind::Number { least: 0 }),
    ],
};

fn target() -> Target {
    Target::parse("gfx900").unwrap()
}

fn parse(text: &str) -> Result<Option<u32>, String> {
    let mut statement = Statement::new("", Span::new(0, 0), Cursor::new(text, 0));
    statement.read_items(&NoSymbols).unwrap();
    let (symbols, warnings) = (&NoSymbols, &mut Vec::new());
    let mut parser =
        PackedParser { packed: &PICK, statement: &statement, symbols, target: target(), warnings };
    parser.parse(&mut 0).map_err(|error| error.message)
}

#[test]
fn every_value_prints_as_a_text_that_gives_it_back() {
    let text_of = |bits: u32| {
        let mut text = String::new();
        print(&PICK, bits, target().processor, &mut text).unwrap();
        text
    };
    assert_eq!(text_of(0x25), "take(WORD_1) | skip(2)");
    for bits in (0..7).flat_map(|take| (0..4).map(move |skip| take | skip << 4)).skip(1) {
        assert_eq!(parse(&text_of(bits)), Ok(Some(bits)));
    }
}

#[test]
fn mistakes_are_named() {
    assert_eq!(parse("take(DWORD) skip(1)").unwrap_err(), "expected `|` before the next choice");
    assert_eq!(parse("skip(1) | skip(2)").unwrap_err(), "skip is given twice");
    assert_eq!(parse("skid(1)").unwrap_err(), "`skid` is not a choice");
}

#[test]
fn it_is_explained_and_completed() {
    let lines = explain(&PICK, 0x25, target().processor);
    let lines: Vec<(&str, &str)> = lines.iter().map(|line| (line.name, line.meaning.as_str())).collect();
    assert_eq!(lines, [("take", "WORD_1 (5)"), ("skip", "2")]);
    assert!(std::ptr::eq(names_within(&PICK, "take", "", target().processor).unwrap(), &SELECTS));
}
