//! The tables of named things: registers, inline floats, symbols and the parts of immediates.

use super::Result;
use super::emit::{self, Output, camel_case};
use super::formats::bit_ranges;
use super::processors::{Processor, having};
use super::source::{Data, Entry, numbers, range};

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

    for entry in data.all("packed") {
        let mut parts = Vec::new();
        for line in &entry.children {
            let (name, field) = (line.word(0)?, emit::field(line.locate(bit_ranges(line.word(1)?))?));
            parts
                .push(format!("Part {{ name: {name:?}, field: {field}, processors: {} }}", available(line)?));
        }
        out.array("pub", &entry.word(1)?.to_uppercase(), "Part", &parts);
    }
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
        for (name, value) in line.locate(spell_out(line.word(0)?))?.iter().zip(line.number(1)?..) {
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

/// The names that `mrt{0..7}` or `32_{UINT,SINT}` stands for.
fn spell_out(pattern: &str) -> Result<Vec<String>> {
    let Some((stem, endings)) = pattern.trim_end_matches('}').split_once('{') else {
        return Ok(vec![pattern.to_owned()]);
    };
    if endings.contains("..") {
        let (first, last) = range(endings)?;
        return Ok((first..=last).map(|ending| format!("{stem}{ending}")).collect());
    }
    Ok(endings.split(',').map(|ending| format!("{stem}{ending}")).collect())
}
