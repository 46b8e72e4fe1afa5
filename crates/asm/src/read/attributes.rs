//! The directives that set a symbol, or say something about one or about the program.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{NoSymbols, evaluate};
use gfxasm_codec::{Target, TargetError};
use gfxasm_object::module::SHT_NOBITS;

use super::arguments::{expect_symbol, symbol_name};
use super::builder::Builder;
use super::directive::{Attribute, Data};
use super::sections::Identity;
use super::{data, declare};
use crate::parsed::Section;
use crate::row::RowKind;
use crate::symbols::Binding;
use crate::vocabulary;

/// `.set name, value`
pub(super) fn set(is_final: bool, mut operands: Cursor, out: &mut Builder) -> Fallible<RowKind> {
    let (name, span) = expect_symbol(&mut operands)?;
    operands.expect(b',')?;
    if !is_final {
        return assign(name, span, operands, out);
    }
    if out.parsed.symbols.get(name).is_some() {
        return Err(Diagnostic::error(Kind::Symbol, span, format!("`{}` is already defined", excerpt(name))));
    }
    assign(name, span, operands, out).inspect(|_| out.parsed.symbols.make_final(name))
}

pub(super) fn assign(name: &str, span: Span, mut value: Cursor, out: &mut Builder) -> Fallible<RowKind> {
    if name == "." {
        return data::read(Data::Origin, value, out);
    }
    let (expression, _) = out.expression(&mut value)?;
    value.expect_end()?;
    out.parsed.symbols.assign(name, expression.term, expression.blocker, out.reporter.statement, span)?;
    Ok(RowKind::Directive)
}

pub(super) fn describe(attribute: Attribute, mut operands: Cursor, out: &mut Builder) -> Fallible<()> {
    let binding = match attribute {
        Attribute::Global => Some(Binding::Global),
        Attribute::Weak => Some(Binding::Weak),
        Attribute::Local => Some(Binding::Local),
        Attribute::Visibility(_) => None,
        Attribute::Reserved if out.parsed.makes_object => return declare::common(operands, true, out),
        Attribute::Reserved => return reserve(operands, out),
        Attribute::Type => return set_type(operands, out),
        Attribute::Size => return set_size(operands, out),
    };
    let mut has_more = !operands.at_end();
    while has_more {
        let (name, span) = expect_symbol(&mut operands)?;
        if attribute == Attribute::Global && name.starts_with(".L") {
            return Err(Diagnostic::error(
                Kind::Symbol,
                span,
                "a name that starts with `.L` is always local",
            ));
        }
        binding.map_or(Ok(()), |binding| out.parsed.symbols.bind(name, binding, span))?;
        if let (Attribute::Visibility(visibility), true) = (attribute, out.parsed.makes_object) {
            out.parsed.symbols.attributes_mut(name).visibility = visibility;
        }
        has_more = operands.eat(b',');
    }
    operands.expect_end()
}

/// `.lcomm name, size`. No bytes come of it, so the name is a label in a section of its own.
fn reserve(mut operands: Cursor, out: &mut Builder) -> Fallible<()> {
    let (name, span) = expect_symbol(&mut operands)?;
    operands.expect(b',')?;
    out.constant(&mut operands)?;
    let (part, previous, row) = (out.sections.part(), out.sections.previous, out.next_row());
    let section = out.sections.index(
        Identity { name: ".bss".to_owned(), group: name.to_owned(), unique: None },
        Section::new(0, SHT_NOBITS),
    );
    out.sections.switch_to((section, 0), row);
    let result = out.define_label(name, span);
    out.add_row(RowKind::Skipped.into(), "");
    out.sections.switch_to(part, row + 1);
    out.sections.previous = previous;
    result
}

/// `.type name, @function`
fn set_type(mut operands: Cursor, out: &mut Builder) -> Fallible<()> {
    let (name, _) = expect_symbol(&mut operands)?;
    operands.eat(b',');
    _ = b"@%#".iter().any(|&mark| operands.eat(mark));
    let span = operands.rest_span();
    let word = symbol_name(&mut operands).ok_or_else(|| operands.expected("a type such as `@function`"))?;
    if let Some(kind) = vocabulary::symbol_type(word) {
        let attributes = out.parsed.symbols.attributes_mut(name);
        attributes.kind = vocabulary::stronger_type(attributes.kind, kind);
        if word == vocabulary::UNIQUE_OBJECT && out.parsed.makes_object {
            attributes.binding = Some(Binding::Unique);
        }
    } else if out.parsed.makes_object {
        return Err(Diagnostic::error(
            Kind::Directive,
            span,
            format!("a symbol has no type `{}`", excerpt(word)),
        ));
    }
    operands.expect_end()
}

/// `.size name, value`
fn set_size(mut operands: Cursor, out: &mut Builder) -> Fallible<()> {
    let (name, _) = expect_symbol(&mut operands)?;
    operands.expect(b',')?;
    if out.parsed.makes_object {
        let (size, statement) = (out.expression(&mut operands)?.0.term, out.reporter.statement);
        let attributes = out.parsed.symbols.attributes_mut(name);
        (attributes.size, attributes.size_span) = (Some(size), statement.span);
    } else {
        evaluate(&mut operands, &NoSymbols)?;
    }
    operands.expect_end()
}

/// `.amdgcn_target "amdgcn-amd-amdhsa--gfx900:xnack+"`. Only the processor is checked.
pub(super) fn check_target(mut operands: Cursor, target: Target, out: &mut Builder) -> Fallible<()> {
    let span = operands.rest_span();
    let text = operands.string()?;
    let name = text.find("gfx").and_then(|at| text[at..].split([':', '+']).next()).unwrap_or_default();
    let named = Target::parse(name);
    out.parsed.declared = out.parsed.declared.or(named.as_ref().ok().copied());
    match named {
        // Code for a generic processor runs on several.
        _ if name.ends_with("generic") && !out.parsed.makes_object => Ok(()),
        Ok(named) if named.name() == target.name() => Ok(()),
        Ok(_) | Err(TargetError::Unsupported(_)) => Err(Diagnostic::error(
            Kind::Directive,
            span,
            format!("this is for {}, not for {}", excerpt(name), target.name()),
        )),
        Err(error) if out.parsed.makes_object => {
            Err(Diagnostic::error(Kind::Directive, span, error.to_string()))
        }
        Err(_) => Ok(()),
    }
}
