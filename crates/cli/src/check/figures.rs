//! The figures of a function, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use gfxasm_codec::diagnostic::counted;
use gfxasm_core::{Declared, Figures, Function, Limit, Loop};
use serde::Serialize;

/// Deeper loops are not indented further.
const DEEPEST: usize = 16;

#[derive(Serialize)]
pub struct Json<'a> {
    name: &'a str,
    #[serde(flatten)]
    code: Code,
    declared: Option<Declared>,
    occupancy: u32,
    most_waves: u32,
    limits: &'a [Limit],
    advice: &'a str,
    loops: Vec<JsonLoop<'a>>,
}

#[derive(Serialize)]
struct JsonLoop<'a> {
    label: &'a str,
    depth: u32,
    #[serde(flatten)]
    code: Code,
}

#[derive(Serialize)]
struct Code {
    first_line: usize,
    last_line: usize,
    size: u32,
    instructions: u32,
    sgprs: u16,
    vgprs: u16,
    agprs: u16,
    mix: BTreeMap<&'static str, u32>,
}

impl Code {
    fn new(lines: &RangeInclusive<usize>, figures: &Figures) -> Code {
        let Figures { size, instructions, sgprs, vgprs, agprs, .. } = *figures;
        let (first_line, last_line, mix) = (lines.start() + 1, lines.end() + 1, figures.mix().collect());
        Code { first_line, last_line, size, instructions, sgprs, vgprs, agprs, mix }
    }
}

impl<'a> From<&'a Function> for Json<'a> {
    fn from(function: &'a Function) -> Json<'a> {
        let of_loop = |one: &'a Loop| JsonLoop {
            label: &one.label,
            depth: one.depth,
            code: Code::new(&one.lines, &one.figures),
        };
        Json {
            name: &function.name,
            code: Code::new(&function.lines, &function.figures),
            declared: function.declared,
            occupancy: function.occupancy.waves,
            most_waves: function.occupancy.most,
            limits: &function.occupancy.limits,
            advice: &function.occupancy.advice,
            loops: function.loops.iter().map(of_loop).collect(),
        }
    }
}

pub fn title(function: &Function) -> String {
    if function.name.is_empty() {
        "(no name)".to_owned()
    } else {
        function.name.replace(char::is_control, "?")
    }
}

pub fn text(out: &mut impl Write, function: &Function) -> fmt::Result {
    let kind = if function.declared.is_some() { "kernel, " } else { "" };
    writeln!(out, "{}: {kind}{}", title(function), lines(&function.lines))?;
    code(out, "  ", &function.figures)?;
    if let Some(Declared { vgprs, sgprs, lds_bytes, scratch_bytes, .. }) = function.declared {
        let (vgprs, sgprs) = (counted(vgprs, "VGPR"), counted(sgprs, "SGPR"));
        writeln!(out, "  declares   {vgprs}, {sgprs}, {lds_bytes} B of LDS, {scratch_bytes} B of scratch")?;
    }
    let occupancy = &function.occupancy;
    let and = if occupancy.advice.is_empty() { "" } else { "; " };
    writeln!(out, "  occupancy  {} of {} waves{and}{}", occupancy.waves, occupancy.most, occupancy.advice)?;
    for one in &function.loops {
        let indent = "  ".repeat((one.depth as usize).min(DEEPEST));
        let label = format!("loop {}", one.label.replace(char::is_control, "?"));
        writeln!(out, "{indent}{}: {}", label.trim_end(), lines(&one.lines))?;
        code(out, &(indent + "  "), &one.figures)?;
    }
    writeln!(out)
}

fn lines(lines: &RangeInclusive<usize>) -> String {
    match (lines.start() + 1, lines.end() + 1) {
        (first, last) if first == last => format!("line {first}"),
        (first, last) => format!("lines {first} to {last}"),
    }
}

fn code(out: &mut impl Write, indent: &str, figures: &Figures) -> fmt::Result {
    write!(out, "{indent}code       {}, {} B", counted(figures.instructions, "instruction"), figures.size)?;
    for (count, noun) in [(figures.vgprs, "VGPR"), (figures.agprs, "AGPR"), (figures.sgprs, "SGPR")] {
        if count > 0 {
            write!(out, ", {}", counted(count, noun))?;
        }
    }
    let mix =
        Vec::from_iter(figures.mix().map(|(unit, count)| format!("{count} {}", Figures::unit_name(unit))));
    writeln!(out, "\n{indent}mix        {}", mix.join(", "))
}
