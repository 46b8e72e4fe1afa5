//! Turns a signature, with one row's arguments and flags, into the syntaxes of its forms.

use crate::condition::Scope;
use crate::effects::state;
use crate::emit::{Output, optional};
use crate::field::{Field, Words};
use crate::formats::{HALF_ENDINGS, Layout, Layouts};
use crate::items::Items;
use crate::pseudocode::Names;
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
    pub names: Names,
    pub line: Line<'a>,
}

/// One form line of a signature, and what was in force where it stood.
#[derive(Clone)]
pub struct Line<'a> {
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
            formats => {
                for format in formats.split(',') {
                    entry.locate(scope.data.get("format", format))?;
                    let Some(layout) = layouts.iter().find(|layout| layout.name == format) else { continue };
                    if let Some(&(_, opcode_step)) =
                        layout.carries.iter().find(|(carried, _)| carried == home)
                    {
                        lines.push(Line { entry, scope: scope.clone(), layout, opcode_step });
                    }
                }
            }
        }
    }
    Ok(())
}

fn template<'a>(line: &Line<'a>, siblings: Siblings, out: &mut Output) -> Result<FormTemplate<'a>> {
    let mut items = Items::new(&line.scope, line.layout, siblings.sdwa);
    let attributes = add_items(line, &mut items, out)?;
    let has = |attribute: &str| attributes.contains(&attribute);
    // A suffix is printed where it tells the form from another, unless the form says otherwise.
    let is_plain = matches!(line.layout.suffix.as_str(), "_e32" | "_e64");
    let prints_suffix = !has("bare") && (!is_plain || siblings.short_and_long);
    Ok(FormTemplate {
        layout: line.layout,
        opcode_step: line.opcode_step,
        syntax: syntax(&items, &attributes, prints_suffix, out)?,
        fixed: items.fixed,
        is_alias: has("alias"),
        is_padding: has("padding"),
        names: items.names,
        line: line.clone(),
    })
}

/// One operation of a pair, on one processor.
pub struct Half<'a> {
    pub line: Line<'a>,
    pub row: usize,
    pub name: String,
    pub opcode: i64,
}

impl Half<'_> {
    pub fn format(&self) -> &str {
        &self.line.layout.name
    }
}

/// A reference to the `Syntax` that holds both operations. In each, `PARTNER` is the other's mnemonic.
pub fn pair_syntax(layout: &Layout, halves: [&Half; 2], out: &mut Output) -> Result<String> {
    let lines = [0, 1].map(|side| {
        let mut line = halves[side].line.clone();
        line.scope.bind("PARTNER", Some(halves[1 - side].name.clone()));
        line
    });
    let (mut items, mut attributes) = (Items::new(&lines[0].scope, layout, false), Vec::new());
    for (side, line) in lines.iter().enumerate() {
        (items.scope, items.layout, items.ending) = (&line.scope, line.layout, HALF_ENDINGS[side]);
        if side == 1 {
            items.partner(halves[side].row, &halves[side].name, halves[side].opcode, out);
        }
        attributes.extend(line.entry.locate(add_items(line, &mut items, out))?);
    }
    items.layout = layout;
    syntax(&items, &attributes, false, out)
}

/// Returns the line's attributes, without their `@`.
fn add_items<'a>(line: &Line<'a>, items: &mut Items, out: &mut Output) -> Result<Vec<&'a str>> {
    let Line { entry, scope, layout, .. } = line;
    let (attributes, words): (Vec<&str>, Vec<&str>) =
        scope.select(entry.rest(1))?.into_iter().partition(|word| word.starts_with('@'));
    let attributes: Vec<&str> = attributes.iter().map(|word| &word[1..]).collect();
    attributes.iter().try_for_each(|attribute| check_attribute(attribute, layout))?;
    for word in words {
        if let Some((field, value)) = word.split_once('=') {
            items.select(layout.field(field)?, number_or_register(value, scope)? as u32);
        } else if let Some((field, class)) = word.rsplit_once(':') {
            items.operand(field, class, &attributes, out)?;
        } else {
            items.modifier(word, out)?;
        }
    }
    Ok(attributes)
}

fn number_or_register(text: &str, scope: &Scope) -> Result<i64> {
    for register in scope.data.all("register").filter(|register| register.words[1] == text) {
        if scope.admits(register)? {
            return register.number(2);
        }
    }
    number(text)
}

fn syntax(items: &Items, attributes: &[&str], prints_suffix: bool, out: &mut Output) -> Result<String> {
    let uses_literal_dword = Field::dword(items.layout.dwords).get(&items.used) != 0;
    let implicit_read = option(attributes, "bus_reads").map(|name| state(items.scope.data, name));
    let syntax = format!(
        "Syntax {{ format: &FORMATS[{}], operands: {}, modifiers: {}, fixed: {:?}, selector: {:?}, used: {:?}, \
         dwords: {}, prints_suffix: {prints_suffix}, bus_limit: {}, implicit_read: {}, lanes: {}, \
         precomputed: Precomputed::EMPTY }}.with_precomputed()",
        items.layout.index,
        out.share_slice("&Operand", &items.operands),
        out.share_slice("&Modifier", &items.modifiers),
        items.fixed,
        items.selector,
        items.used,
        items.layout.dwords + u8::from(uses_literal_dword),
        option(attributes, "bus").map_or(Ok(0), number)?,
        optional(implicit_read.transpose()?),
        optional(option(attributes, "wave").map(number).transpose()?),
    );
    Ok(out.share("Syntax", syntax))
}

fn check_attribute(attribute: &str, layout: &Layout) -> Result<()> {
    match attribute.split_once('=').unwrap_or((attribute, "")) {
        ("alias" | "bare" | "padding", "") | ("bus" | "bus_reads" | "wave", _) => Ok(()),
        ("reads" | "writes" | "merges" | "updates" | "relative" | "returns" | "returns_half", field) => {
            match layout.named(field).exists() {
                true => Ok(()),
                false => Err(format!("{} has no field `{field}`", layout.name)),
            }
        }
        _ => Err(format!("there is no attribute `@{attribute}`")),
    }
}
