//! Turns a signature, with one row's arguments and flags, into the syntaxes of its forms.

use crate::condition::Scope;
use crate::effects::state;
use crate::emit::{Output, optional};
use crate::field::{Field, Words};
use crate::formats::{Layout, Layouts};
use crate::items::Items;
use crate::source::{Entry, Result, number, option};

/// A form, short of its operation.
#[derive(Clone)]
pub struct FormTemplate<'a> {
    pub layout: &'a Layout,
    /// What the form adds to the row's opcode.
    pub opcode_step: i64,
    /// A reference to the generated `Syntax`.
    pub syntax: String,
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

/// The forms of a row whose opcode is given in the format `home`.
pub fn templates<'a>(
    signature: &'a Entry,
    scope: Scope<'a>,
    home: &str,
    layouts: &'a Layouts,
    out: &mut Output,
) -> Result<Vec<FormTemplate<'a>>> {
    let mut lines = Vec::new();
    collect(signature, scope, home, layouts, &mut lines)?;
    let has = |suffix: &str| lines.iter().any(|line| line.layout.suffix == suffix);
    let siblings = Siblings { short_and_long: has("_e32") && has("_e64"), sdwa: has("_sdwa") };
    lines.iter().map(|line| line.entry.locate(template(line, siblings, out))).collect()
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

fn template<'a>(line: &Line<'a>, siblings: Siblings, out: &mut Output) -> Result<FormTemplate<'a>> {
    let Line { entry, scope, layout, opcode_step } = line;
    let mut items = Items::new(scope, layout, siblings.sdwa);
    let (attributes, words): (Vec<&str>, Vec<&str>) =
        scope.select(entry.rest(1))?.into_iter().partition(|word| word.starts_with('@'));
    let attributes: Vec<&str> = attributes.iter().map(|word| &word[1..]).collect();
    attributes.iter().try_for_each(|attribute| check_attribute(attribute, layout))?;
    for word in words {
        if let Some((field, value)) = word.split_once('=') {
            items.select(layout.field(field)?, number(value)? as u32);
        } else if let Some((field, class)) = word.rsplit_once(':') {
            items.operand(field, class, &attributes, out)?;
        } else {
            items.modifier(word, out)?;
        }
    }

    let has = |attribute: &str| attributes.contains(&attribute);
    // A suffix is printed where it tells the form from another, unless the form says otherwise.
    let is_plain = matches!(layout.suffix.as_str(), "_e32" | "_e64");
    let prints_suffix = !has("bare") && (!is_plain || siblings.short_and_long);
    let uses_literal_dword = Field::dword(layout.dwords).get(&items.used) != 0;
    let syntax = format!(
        "Syntax {{ format: &FORMATS[{}], operands: {}, modifiers: {}, fixed: {:?}, selector: {:?}, used: {:?}, \
         dwords: {}, prints_suffix: {prints_suffix}, bus_limit: {}, implicit_read: {}, precomputed: Precomputed::EMPTY }}.with_precomputed()",
        layout.index,
        out.share_slice("&Operand", &items.operands),
        out.share_slice("&Modifier", &items.modifiers),
        items.fixed,
        items.selector,
        items.used,
        layout.dwords + u8::from(uses_literal_dword),
        option(&attributes, "bus").map_or(Ok(0), number)?,
        optional(option(&attributes, "bus_reads").map(|name| state(scope.data, name)).transpose()?),
    );
    Ok(FormTemplate {
        layout,
        opcode_step: *opcode_step,
        syntax: out.share("Syntax", syntax),
        fixed: items.fixed,
        is_alias: has("alias"),
        is_padding: has("padding"),
    })
}

fn check_attribute(attribute: &str, layout: &Layout) -> Result<()> {
    match attribute.split_once('=').unwrap_or((attribute, "")) {
        ("alias" | "bare" | "padding", "") | ("bus" | "bus_reads", _) => Ok(()),
        ("reads" | "writes" | "merges" | "updates" | "relative" | "returns" | "returns_half", field) => {
            match layout.named(field).exists() {
                true => Ok(()),
                false => Err(format!("{} has no field `{field}`", layout.name)),
            }
        }
        _ => Err(format!("there is no attribute `@{attribute}`")),
    }
}
