//! The directives that choose a section.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::number::parse_integer;
use gfxasm_object::module::{SHF_GROUP, SHF_LINK_ORDER, SHF_MERGE, SHT_NOBITS, SHT_PROGBITS};

use super::arguments::symbol_name;
use super::builder::Builder;
use super::directive::Switch;
use super::sections::{Identity, Part};
use crate::parsed::{Section, TEXT};
use crate::vocabulary::{SECTION_FLAGS, SECTION_TYPES, implied_by};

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
            let (identity, flags, kind) = by_convention(name);
            (out.sections.index(identity, Section::new(flags, kind)), subsection(&mut operands, out)?)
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

fn by_convention(name: &str) -> (Identity, u32, u32) {
    // The name that code had in the first code objects.
    let name = if name == ".hsatext" { TEXT } else { name };
    let (flags, kind) = implied_by(name);
    (Identity { name: name.to_owned(), ..Identity::default() }, flags, kind)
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
    let (mut identity, implied, mut kind) = by_convention(name);

    let (mut number, mut has_more) = (0, operands.eat(b','));
    if has_more && pushes && operands.peek() != b'"' {
        number = subsection(operands, out)?;
        has_more = operands.eat(b',');
    }
    let shares_group = has_more && operands.clone().string().is_ok_and(|letters| letters.contains('?'));
    let stated = if has_more { flags(operands)? } else { 0 };
    let has_type = operands.eat(b',');
    if has_type {
        _ = operands.eat(b'@') || operands.eat(b'%');
        kind = section_type(operands, out.parsed.makes_object)?;
    }
    let mut section = Section::new(implied | stated, kind);
    identify(&mut identity, &mut section, operands, out)?;
    if let Some(group) =
        out.sections.current().group.clone().filter(|_| shares_group && out.parsed.makes_object)
    {
        identity.group += &group.0;
        (section.group, section.flags) = (Some(group), section.flags | SHF_GROUP);
    }

    let (flags, is_zeroed) = (section.flags, kind == SHT_NOBITS);
    let index = out.sections.index(identity, section);
    let known = out.sections.at(index);
    if (stated != 0 || has_type) && (known.flags != flags || (has_type && known.is_zeroed != is_zeroed)) {
        let message = format!("`{}` had other flags or another type before", excerpt(name));
        return Err(Diagnostic::error(Kind::Directive, operands.since(start), message));
    }
    Ok((index, number))
}

/// Unless an object needs it, a type that is not known passes for the usual one.
fn section_type(operands: &mut Cursor, must_be_known: bool) -> Fallible<u32> {
    let start = operands.position();
    if operands.at_number() {
        return operands.number_as(parse_integer).map(|number: u128| number as u32);
    }
    let word = symbol_name(operands).ok_or_else(|| operands.expected("a type such as `@progbits`"))?;
    let known = SECTION_TYPES.iter().find(|entry| entry.0 == word).map(|entry| entry.1);
    known.or((!must_be_known).then_some(SHT_PROGBITS)).ok_or_else(|| {
        Diagnostic::error(
            Kind::Directive,
            operands.since(start),
            format!("a section has no type `{}`", excerpt(word)),
        )
    })
}

fn flags(operands: &mut Cursor) -> Fallible<u32> {
    let (start, mut bits) = (operands.position(), 0);
    let unknown = |operands: &Cursor| {
        Diagnostic::error(Kind::Directive, operands.since(start), "a section has no such flag")
    };
    while operands.eat(b'#') {
        let word = operands.identifier().ok_or_else(|| operands.expected("a flag"))?;
        bits |= SECTION_FLAGS.iter().find(|flag| flag.1 == word).ok_or_else(|| unknown(operands))?.2;
        if !operands.eat(b',') {
            return Ok(bits);
        }
    }
    for letter in operands.string()?.chars() {
        bits |= SECTION_FLAGS.iter().find(|flag| flag.0 == letter).ok_or_else(|| unknown(operands))?.2;
    }
    Ok(bits)
}

/// Reads what follows the type, which depends on the flags.
fn identify(
    identity: &mut Identity,
    section: &mut Section,
    operands: &mut Cursor,
    out: &mut Builder,
) -> Fallible<()> {
    let name = |operands: &mut Cursor| {
        operands.expect(b',')?;
        symbol_name(operands).map(str::to_owned).ok_or_else(|| operands.expected("a name"))
    };
    if section.flags & SHF_MERGE != 0 {
        operands.expect(b',')?;
        section.entry_size = out.constant(operands)?.0 as u64;
    }
    if section.flags & SHF_LINK_ORDER != 0 {
        identity.group = section.follows.insert(name(operands)?).clone() + ",";
    }
    if section.flags & SHF_GROUP != 0 {
        identity.group += &section.group.insert((name(operands)?, false)).0;
    }
    while operands.eat(b',') {
        match operands.identifier() {
            Some("comdat") if section.group.is_some() => {
                section.group.iter_mut().for_each(|group| group.1 = true)
            }
            Some("unique") => {
                operands.expect(b',')?;
                identity.unique = Some(out.constant(operands)?.0);
            }
            _ => return Err(operands.expected("`unique` and a number")),
        }
    }
    Ok(())
}
