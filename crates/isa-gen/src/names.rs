//! The tables of named things: registers, inline floats and symbols.

use crate::condition::having;
use crate::effects;
use crate::emit::{self, Output, camel_case};
use crate::glossary::check_term;
use crate::processors::Processor;
use crate::source::{Data, Entry, Options, Result, alternatives, numbers};

pub fn emit(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let available = |entry: &Entry| having(data, processors, &[entry]);
    let place = |entry: &Entry, size: &str| -> Result<String> {
        entry.locate(check_term(data, "group", entry.word(4)?))?;
        let (code, number, group) = (entry.number(2)?, entry.number(3)?, camel_case(entry.word(4)?));
        Ok(format!(
            "code: {code}, {size}: {number}, group: Group::{group}, processors: {}",
            available(entry)?
        ))
    };

    let mut files = Vec::new();
    for entry in data.all("file") {
        files.push(format!("RegisterFile {{ prefix: {:?}, {} }}", entry.word(1)?, place(entry, "count")?));
    }
    out.array("pub", "REGISTER_FILES", "RegisterFile", &files);

    let mut registers = Vec::new();
    for entry in data.all("register") {
        let (options, _) = entry.locate(Options::with_prose(entry.rest(5), &["reads", "loads"]))?;
        let mut effects = Vec::new();
        for (verb, object) in options.0.iter().filter_map(|word| word.split_once('=')) {
            effects.extend(entry.locate(effects::read(data, verb, object, available(entry)?))?);
        }
        let (name, place, effects) = (entry.word(1)?, place(entry, "dwords")?, emit::list(&effects));
        registers.push(format!("NamedRegister {{ name: {name:?}, {place}, effects: &{effects} }}"));
    }
    out.array("pub", "NAMED_REGISTERS", "NamedRegister", &registers);
    let mask = data.all("register").find(|entry| entry.words[4] == "vcc");
    out.early_constant("VCC_CODE", "u16", mask.ok_or("no register is of the group `vcc`")?.number(2)?);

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
        let (options, _) = line.locate(Options::with_prose(
            line.rest(2),
            &["counts", "array", "usual", "next", "was", "beside", "apart"],
        ))?;
        let counts = line.locate(numbers(options.text("counts").unwrap_or("0,0")))?;
        let [array, usual] = ["array", "usual"].map(|mark| options.has(mark));
        let next = emit::optional(line.locate(options.symbols(data, "next"))?);
        let available = having(data, processors, &[table, line])?;
        let beside = [("beside", "Is"), ("apart", "IsNot")].into_iter();
        let beside =
            beside.filter_map(|(word, test)| Some(format!("Beside::{test}({})", options.text(word)?))).next();
        let (beside, was) = (emit::optional(beside), options.text("was"));
        for (name, value) in line.locate(alternatives(line.word(0)?))?.iter().zip(line.number(1)?..) {
            symbols.push(format!(
                "Symbol {{ name: {name:?}, value: {value}, counts: {counts:?}, is_array: {array}, is_usual: {usual}, \
                 next: {next}, beside: {beside}, was: {was:?}, processors: {available} }}"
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
