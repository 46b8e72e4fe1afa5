//! The tables of named things: registers, inline floats and symbols.

use crate::condition::having;
use crate::emit::{self, Output, camel_case};
use crate::processors::Processor;
use crate::source::{Data, Entry, Result, alternatives, numbers};

pub fn emit(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let available = |entry: &Entry| having(data, processors, &[entry]);
    for (keyword, table, row_type, name, size) in [
        ("file", "REGISTER_FILES", "RegisterFile", "prefix", "count"),
        ("register", "NAMED_REGISTERS", "NamedRegister", "name", "dwords"),
    ] {
        let mut rows = Vec::new();
        for entry in data.all(keyword) {
            rows.push(format!(
                "{row_type} {{ {name}: {:?}, code: {}, {size}: {}, group: Group::{}, processors: {} }}",
                entry.word(1)?,
                entry.number(2)?,
                entry.number(3)?,
                camel_case(entry.word(4)?),
                available(entry)?,
            ));
        }
        out.array("pub", table, row_type, &rows);
    }

    let mut floats = Vec::new();
    for entry in data.all("constant") {
        let [_, code, f16, bf16, f32, f64, text, longer @ ..] = entry.words.as_slice() else {
            return entry.fail("this line is too short");
        };
        floats.push(format!(
            "InlineFloat {{ code: {code}, f16: {f16}, bf16: {bf16}, f32: {f32}, f64: {f64}, text: {text:?}, \
             f64_text: {:?}, processors: {} }}",
            longer.first().unwrap_or(text),
            available(entry)?,
        ));
    }
    out.array("pub", "INLINE_FLOATS", "InlineFloat", &floats);

    data.all("symbols").try_for_each(|table| emit_symbols(data, processors, table, out))
}

fn emit_symbols(data: &Data, processors: &[Processor], table: &Entry, out: &mut Output) -> Result<()> {
    let copied = table.option("copies").map(|name| table.locate(data.get("symbols", name))).transpose()?;
    let mut symbols = Vec::new();
    for line in table.children.iter().chain(copied.iter().flat_map(|copied| &copied.children)) {
        let counts = line.locate(numbers(line.option("counts").unwrap_or("0,0")))?;
        let [array, usual] = ["array", "usual"].map(|mark| line.rest(2).iter().any(|word| word == mark));
        let next =
            line.option("next").map_or("None".to_owned(), |name| format!("Some(&{})", name.to_uppercase()));
        let available = having(data, processors, &[table, line])?;
        for (name, value) in line.locate(alternatives(line.word(0)?))?.iter().zip(line.number(1)?..) {
            symbols.push(format!(
                "Symbol {{ name: {name:?}, value: {value}, counts: {counts:?}, is_array: {array}, is_usual: {usual}, \
                 next: {next}, processors: {available} }}"
            ));
        }
    }
    out.line(format!(
        "pub static {}: Symbols = Symbols {{ prefix: {:?}, entries: &{} }};",
        table.word(1)?.to_uppercase(),
        table.option("prefix").unwrap_or_default(),
        emit::list(&symbols),
    ));
    Ok(())
}
