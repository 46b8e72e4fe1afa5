//! Quantities and structures, such as those in descriptors.txt.

use std::ops::Range;

use crate::condition::{Scope, having};
use crate::emit::{Output, camel_case, optional};
use crate::processors::{Processor, ProcessorSet};
use crate::rows::Row;
use crate::source::{Data, Entry, Options, Result, number, starred};

pub fn emit(data: &Data, processors: &[Processor], rows: &[Row], out: &mut Output) -> Result<()> {
    quantities(data, processors, out)?;
    for entry in data.all("step") {
        let name = entry.word(2)?;
        let Some(row) = rows.iter().position(|row| row.name == name) else {
            return entry.fail(format!("there is no operation `{name}`"));
        };
        let step = entry.word(1)?.to_uppercase();
        out.line(format!("pub static {step}_STEP: &Operation = &OPERATIONS[{row}];"));
    }
    data.all("structure").try_for_each(|entry| structure(data, processors, entry, out))
}

fn quantities(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let (mut variants, mut rows) = (Vec::new(), Vec::new());
    for entry in data.all("quantity") {
        let mut values = vec![entry.number(2)?; processors.len()];
        for line in &entry.children {
            let names = line.rest(1);
            let is_named = |name: &String| processors.iter().any(|processor| processor.name == *name);
            if let Some(unknown) = names.iter().find(|name| !name.contains('*') && !is_named(name)) {
                return line.fail(format!("there is no processor `{unknown}`"));
            }
            for (processor, value) in processors.iter().zip(&mut values) {
                let is_meant =
                    names.is_empty() || names.iter().any(|name| starred(name, &processor.name).is_some());
                if Scope::new(data, processor).admits(line)? && is_meant {
                    *value = line.number(0)?;
                }
            }
        }
        variants.push((entry.word(1)?, entry.rest(3).join(" ")));
        rows.push(format!("{values:?}"));
    }
    out.named_enum("Quantity", "A number that kernels and code objects depend on.", &variants);
    out.array("pub(crate)", "QUANTITIES", &format!("[u16; {}]", processors.len()), &rows);
    Ok(())
}

fn structure(data: &Data, processors: &[Processor], entry: &Entry, out: &mut Output) -> Result<()> {
    let (size, prefix) = (entry.number(2)?, entry.words.get(3).map_or("", String::as_str));
    // For each field so far: its name, its bits and its processors.
    let (mut earlier, mut fields) = (Vec::<(&str, Range<i64>, _)>::new(), Vec::new());
    for line in &entry.children {
        let (name, bits, set) =
            (line.word(0)?, line.locate(bits(line))?, having(data, processors, &[entry, line])?);
        if bits.end > 8 * size || bits.start % 8 + (bits.end - bits.start) > 64 {
            return line.fail("these bits do not fit");
        }
        let clashes = |(other, taken, those): &&(&str, Range<i64>, ProcessorSet)| {
            set.0 & those.0 != 0 && (*other == name || (taken.start < bits.end && bits.start < taken.end))
        };
        if let Some((other, ..)) = earlier.iter().find(clashes) {
            return line.fail(format!("this clashes with `{other}`"));
        }
        let known = ["short", "role", "default", "sgprs", "early", "names", "plus", "shift", "signed", "hex"];
        let (options, meaning) = line.locate(Options::with_prose(line.rest(3), &known))?;
        fields.push(format!(
            "KernelField {{ name: {name:?}, short: {:?}, meaning: {:?}, low: {}, width: {}, default: {}, user_sgprs: {}, \
             is_early: {}, role: {}, names: {}, plus: {}, shift: {}, is_signed: {}, is_hex: {}, processors: {set} }}",
            options.text("short").unwrap_or_default(),
            meaning.unwrap_or_default(),
            bits.start,
            bits.end - bits.start,
            line.locate(options.number("default", 0))?,
            line.locate(options.number("sgprs", 0))?,
            options.has("early"),
            optional(options.text("role").map(|role| format!("KernelRole::{}", camel_case(role)))),
            optional(options.text("names").map(|names| format!("&{}", names.to_uppercase()))),
            line.locate(options.number("plus", 0))?,
            line.locate(options.number("shift", 0))?,
            options.has("signed"),
            options.has("hex"),
        ));
        earlier.push((name, bits, set));
    }
    let (name, fields) = (entry.word(1)?.to_uppercase(), out.share_slice("KernelField", &fields));
    out.line(format!(
        "pub static {name}: Structure = Structure {{ size: {size}, prefix: {prefix:?}, fields: {fields} }};"
    ));
    Ok(())
}

/// A field's bits, counted from the start of its structure.
fn bits(line: &Entry) -> Result<Range<i64>> {
    let (byte, bits) = (line.word(1)?, line.word(2)?);
    if byte == "-" {
        return Ok(0..0);
    }
    let (start, (high, low)) = (8 * number(byte)?, bits.split_once(':').unwrap_or((bits, bits)));
    Ok(start + number(low)?..start + number(high)? + 1)
}
