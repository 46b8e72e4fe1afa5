//! Turns a signature, with one row's arguments and flags, into the syntaxes of its forms.

use super::Result;
use super::condition::Scope;
use super::emit::{Numbering, Output};
use super::field::{Field, Words};
use super::formats::{Layout, Layouts};
use super::items::Items;
use super::pack::Syntax;
use super::source::{Entry, number, option};

/// A form, short of its operation.
#[derive(Clone)]
pub struct Shape<'a> {
    pub layout: &'a Layout,
    /// What the form adds to the row's opcode.
    pub opcode_step: i64,
    pub syntax: usize,
    pub fixed: Words,
    pub is_alias: bool,
    pub is_padding: bool,
}

/// One form line of a signature, and what was in force where it stood.
struct Line<'a> {
    entry: &'a Entry,
    scope: Scope<'a>,
    layout: &'a Layout,
    opcode_step: i64,
}

/// The shapes of a row whose opcode is given in the format `home`.
pub fn shapes<'a>(
    signature: &'a Entry,
    scope: Scope<'a>,
    home: &str,
    layouts: &'a Layouts,
    syntaxes: &mut Numbering<Syntax>,
    out: &mut Output,
) -> Result<Vec<Shape<'a>>> {
    let mut lines = Vec::new();
    collect(signature, scope, home, layouts, &mut lines)?;
    let has = |suffix: &str| lines.iter().any(|line| line.layout.suffix == suffix);
    let siblings = Siblings { short_and_long: has("_e32") && has("_e64"), sdwa: has("_sdwa") };
    lines.iter().map(|line| line.entry.locate(shape(line, siblings, syntaxes, out))).collect()
}

/// Which other forms the operation has on this processor.
#[derive(Clone, Copy)]
struct Siblings {
    short_and_long: bool,
    sdwa: bool,
}

fn collect<'a>(
    signature: &'a Entry,
    mut scope: Scope<'a>,
    home: &str,
    layouts: &'a Layouts,
    lines: &mut Vec<Line<'a>>,
) -> Result<()> {
    for entry in &signature.children {
        if !scope.admits(entry)? {
            continue;
        }
        match entry.word(0)? {
            "set" => scope.bind(entry.word(1)?, entry.locate(scope.value(entry.word(2)?))?),
            "like" => {
                let mut inner = scope.clone();
                for word in entry.rest(2) {
                    match word.split_once('=') {
                        Some((name, value)) => inner.bind(name, entry.locate(scope.value(value))?),
                        None => inner.flags.push(entry.locate(scope.data.get("flag", word))?.word(1)?),
                    }
                }
                collect(
                    entry.locate(scope.data.get("signature", entry.word(1)?))?,
                    inner,
                    home,
                    layouts,
                    lines,
                )?;
            }
            format => {
                entry.locate(scope.data.get("format", format))?;
                let Some(layout) = layouts.iter().find(|layout| layout.name == format) else { continue };
                if let Some(&(_, opcode_step)) = layout.carries.iter().find(|(carried, _)| carried == home) {
                    lines.push(Line { entry, scope: scope.clone(), layout, opcode_step });
                }
            }
        }
    }
    Ok(())
}

fn shape<'a>(
    line: &Line<'a>,
    siblings: Siblings,
    syntaxes: &mut Numbering<Syntax>,
    out: &mut Output,
) -> Result<Shape<'a>> {
    let Line { entry, scope, layout, opcode_step } = line;
    let mut items = Items::new(scope, layout, siblings.sdwa);
    let mut attributes = Vec::new();
    for word in scope.select(entry.rest(1))? {
        if let Some(attribute) = word.strip_prefix('@') {
            attributes.push(attribute);
        } else if let Some((field, value)) = word.split_once('=') {
            items.select(layout.field(field)?, number(value)? as u32);
        } else if let Some((field, class)) = word.rsplit_once(':') {
            items.operand(field, class, out)?;
        } else {
            items.modifier(word, out)?;
        }
    }
    const KNOWN: [&str; 6] = ["alias", "bare", "ends", "padding", "bus", "reads"];
    if let Some(odd) = attributes.iter().find(|word| !KNOWN.contains(&word.split('=').next().unwrap_or(word)))
    {
        return Err(format!("there is no attribute `@{odd}`"));
    }

    let has = |attribute: &str| attributes.contains(&attribute);
    // A suffix is printed where it tells the form from another, unless the form says otherwise.
    let is_plain = matches!(layout.suffix.as_str(), "_e32" | "_e64");
    let prints_suffix = !has("bare") && (!is_plain || siblings.short_and_long);
    let uses_literal_dword = Field::bits(layout.dwords * 32, 32).get(&items.used) != 0;
    let syntax = Syntax {
        format: layout.index,
        operands: items.operands,
        modifiers: items.modifiers,
        words: [items.fixed, items.selector, items.used],
        dwords: layout.dwords + u8::from(uses_literal_dword),
        prints_suffix,
        ends_program: has("ends"),
        bus_limit: option(&attributes, "bus").map_or(Ok(0), number)? as u8,
        implicit_read: out.place(
            "IMPLICIT_READS",
            "Option<&str>",
            format!("{:?}", option(&attributes, "reads")),
        ),
    };
    Ok(Shape {
        layout,
        opcode_step: *opcode_step,
        syntax: syntaxes.number(syntax),
        fixed: items.fixed,
        is_alias: has("alias"),
        is_padding: has("padding"),
    })
}
