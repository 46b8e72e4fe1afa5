//! The directives that choose a section.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;

use super::arguments::symbol_name;
use super::builder::Builder;
use super::directive::Switch;
use super::sections::{ALLOCATED, EXECUTABLE, Identity, Part, WRITABLE};
use crate::parsed::TEXT;

const MERGED: u32 = 0x10;
const ORDERED: u32 = 0x80;
const GROUPED: u32 = 0x200;
const THREAD_LOCAL: u32 = 0x400;

/// Each flag's letter, its word in the older syntax, and its bit in an ELF file.
const FLAGS: [(char, &str, u32); 11] = [
    ('?', "", 0),
    ('w', "write", WRITABLE),
    ('a', "alloc", ALLOCATED),
    ('x', "execinstr", EXECUTABLE),
    ('M', "", MERGED),
    ('S', "", 0x20),
    ('o', "", ORDERED),
    ('G', "", GROUPED),
    ('T', "tls", THREAD_LOCAL),
    ('R', "", 0x20_0000),
    ('e', "", 0x8000_0000),
];

/// The flags that a name implies, alone or with more after a dot, and whether it holds only zeros.
const CONVENTIONS: [(&str, u32, bool); 8] = [
    (TEXT, ALLOCATED | EXECUTABLE, false),
    (".init", ALLOCATED | EXECUTABLE, false),
    (".fini", ALLOCATED | EXECUTABLE, false),
    (".rodata", ALLOCATED, false),
    (".data", ALLOCATED | WRITABLE, false),
    (".bss", ALLOCATED | WRITABLE, true),
    (".tdata", ALLOCATED | WRITABLE | THREAD_LOCAL, false),
    (".tbss", ALLOCATED | WRITABLE | THREAD_LOCAL, true),
];

pub(super) fn switch(
    switch: Switch,
    name: &str,
    span: Span,
    mut operands: Cursor,
    out: &mut Builder,
) -> Fallible<()> {
    let missing =
        |what: &str| Diagnostic::error(Kind::Directive, span, format!("no {what} comes before this"));
    let (current, previous) = (out.sections.part(), out.sections.previous);
    let mut restored = None;
    let part = match switch {
        Switch::Named => {
            let (identity, flags, is_zeroed) = by_convention(name);
            (out.sections.index(identity, flags, is_zeroed), subsection(&mut operands, out)?)
        }
        Switch::Section | Switch::Push => section(&mut operands, switch == Switch::Push, out)?,
        Switch::Subsection => (current.0, subsection(&mut operands, out)?),
        Switch::Previous => previous.ok_or_else(|| missing("other section"))?,
        Switch::Pop => restored.insert(out.sections.stack.pop().ok_or_else(|| missing("`.pushsection`"))?).0,
    };
    operands.expect_end()?;
    out.sections.stack.extend((switch == Switch::Push).then_some((current, previous)));
    out.sections.switch_to(part, out.next_row());
    if let Some((_, previous)) = restored {
        out.sections.previous = previous;
    }
    Ok(())
}

fn by_convention(name: &str) -> (Identity, u32, bool) {
    // The name that code had in the first code objects.
    let name = if name == ".hsatext" { TEXT } else { name };
    let is_it =
        |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let (_, flags, is_zeroed) = CONVENTIONS.into_iter().find(|entry| is_it(entry.0)).unwrap_or_default();
    (Identity { name: name.to_owned(), ..Identity::default() }, flags, is_zeroed)
}

fn subsection(operands: &mut Cursor, out: &mut Builder) -> Fallible<u32> {
    if operands.at_end() {
        return Ok(0);
    }
    let (number, span) = out.constant(operands)?;
    let message = || format!("{number} is not a subsection: the range is 0 to {}", i32::MAX);
    let is_valid = (0..=i32::MAX.into()).contains(&number);
    is_valid.then_some(number as u32).ok_or_else(|| Diagnostic::error(Kind::Range, span, message()))
}

/// `name, "flags", @type, ...`, where `.pushsection` may have a subsection after the name.
fn section(operands: &mut Cursor, pushes: bool, out: &mut Builder) -> Fallible<Part> {
    let start = operands.position();
    let name = if operands.peek() == b'"' {
        operands.string()?
    } else {
        let name = operands.rest().split([',', ' ', '\t']).next().unwrap_or_default();
        operands.advance(name.len());
        name
    };
    if name.is_empty() {
        return Err(operands.expected("the name of a section"));
    }
    let (mut identity, implied, mut is_zeroed) = by_convention(name);

    let (mut number, mut has_more) = (0, operands.eat(b','));
    if has_more && pushes && operands.peek() != b'"' {
        number = subsection(operands, out)?;
        has_more = operands.eat(b',');
    }
    let stated = if has_more { flags(operands)? } else { 0 };
    let has_type = operands.eat(b',');
    if has_type {
        _ = operands.eat(b'@') || operands.eat(b'%');
        is_zeroed =
            symbol_name(operands).ok_or_else(|| operands.expected("a type such as `@progbits`"))? == "nobits";
    }
    identify(&mut identity, stated, operands, out)?;

    let index = out.sections.index(identity, implied | stated, is_zeroed);
    let known = out.sections.at(index);
    if (stated != 0 || has_type)
        && (known.flags != implied | stated || (has_type && known.is_zeroed != is_zeroed))
    {
        let message = format!("`{}` had other flags or another type before", excerpt(name));
        return Err(Diagnostic::error(Kind::Directive, operands.since(start), message));
    }
    Ok((index, number))
}

fn flags(operands: &mut Cursor) -> Fallible<u32> {
    let (start, mut bits) = (operands.position(), 0);
    let unknown = |operands: &Cursor| {
        Diagnostic::error(Kind::Directive, operands.since(start), "a section has no such flag")
    };
    while operands.eat(b'#') {
        let word = operands.identifier().ok_or_else(|| operands.expected("a flag"))?;
        bits |= FLAGS.iter().find(|flag| flag.1 == word).ok_or_else(|| unknown(operands))?.2;
        if !operands.eat(b',') {
            return Ok(bits);
        }
    }
    for letter in operands.string()?.chars() {
        bits |= FLAGS.iter().find(|flag| flag.0 == letter).ok_or_else(|| unknown(operands))?.2;
    }
    Ok(bits)
}

/// Reads what follows the type, which depends on the flags.
fn identify(identity: &mut Identity, flags: u32, operands: &mut Cursor, out: &mut Builder) -> Fallible<()> {
    if flags & MERGED != 0 {
        operands.expect(b',')?;
        out.constant(operands)?;
    }
    for flag in [ORDERED, GROUPED].into_iter().filter(|flag| flags & flag != 0) {
        operands.expect(b',')?;
        identity.group += symbol_name(operands).ok_or_else(|| operands.expected("a name"))?;
        identity.group.extend((flag == ORDERED).then_some(','));
    }
    while operands.eat(b',') {
        match operands.identifier() {
            Some("comdat") if flags & GROUPED != 0 => {}
            Some("unique") => {
                operands.expect(b',')?;
                identity.unique = Some(out.constant(operands)?.0);
            }
            _ => return Err(operands.expected("`unique` and a number")),
        }
    }
    Ok(())
}
