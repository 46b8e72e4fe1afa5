//! The directives that matter only to an object file. Without one to make, they are stepped over.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_object::module::{Home, SHF_ALLOC, SHF_WRITE, SHT_NOBITS, STT_OBJECT};
use gfxasm_object::{System, VERSIONS};

use super::arguments::expect_symbol;
use super::builder::Builder;
use super::data::text_of;
use super::directive::Declaration;
use super::sections::Identity;
use crate::parsed::{Extent, Gap, Pattern, Section};
use crate::row::RowKind;
use crate::symbols::{Binding, Term};

const DEFAULT_LDS_ALIGNMENT: i64 = 4;

pub(super) fn read(
    declaration: Declaration,
    name: &str,
    span: Span,
    mut operands: Cursor,
    out: &mut Builder,
) -> Fallible<()> {
    match declaration {
        Declaration::Version => {
            let (version, span) = out.constant(&mut operands)?;
            let known =
                u8::try_from(version).ok().filter(|version| VERSIONS.contains(version)).ok_or_else(|| {
                    let (first, last) = VERSIONS.into_inner();
                    Diagnostic::error(
                        Kind::Range,
                        span,
                        format!("code object version {version} cannot be written, only {first} to {last}"),
                    )
                })?;
            let (span, declarations) = (out.reporter.source_span(span), &mut out.parsed.declarations);
            (declarations.version, declarations.identity_span) = (Some(known), span);
        }
        Declaration::Comment => {
            out.parsed.declarations.comments.extend(text_of(&mut operands)?.into_iter().chain([0]))
        }
        Declaration::File if operands.peek() == b'"' => out
            .parsed
            .declarations
            .file_names
            .push(String::from_utf8_lossy(&text_of(&mut operands)?).into_owned()),
        Declaration::File | Declaration::Lines | Declaration::Frames => {
            out.parsed.declarations.lacks_line_table |= declaration != Declaration::Frames;
            let message = "debug information and call frames are left out of the object";
            let warning = out.reporter.in_source(Diagnostic::warning(Kind::Lost, span, message), name);
            out.reporter.report.add_once("debug", warning);
            return Ok(());
        }
        Declaration::Significant => out.parsed.declarations.has_significant = true,
        Declaration::SignificantSymbol => {
            out.parsed.declarations.significant.push(expect_symbol(&mut operands)?.0.to_owned())
        }
        Declaration::Common => return common(operands, false, out),
        Declaration::Lds => return lds(operands, out),
        Declaration::Unwritable => return Err(unwritable(name, span)),
    }
    operands.expect_end()
}

pub(super) fn unwritable(name: &str, span: Span) -> Box<Diagnostic> {
    let (first, last) = VERSIONS.into_inner();
    Diagnostic::error(Kind::Directive, span, format!("`{name}` cannot be written to an object file")).with_help(format!(
        "gfxasm writes code objects of versions {first} to {last}, whose kernels have `.amdhsa_kernel` and `.amdgpu_metadata`"
    ))
}

/// The system and the features in `.amdgcn_target`.
pub(super) fn target(mut operands: Cursor, out: &mut Builder) -> Fallible<()> {
    let span = operands.rest_span();
    let error = |message| Diagnostic::error(Kind::Directive, span, message);
    let (system, features) = System::with_features(operands.string()?).map_err(error)?;
    let (in_source, declarations) = (out.reporter.source_span(span), &mut out.parsed.declarations);
    let conflict =
        || error(format!("this says `{features}`, but the target has `{}`", declarations.features));
    declarations.features = declarations.features.joined(features).ok_or_else(conflict)?;
    (declarations.system, declarations.identity_span) = (system, in_source);
    operands.expect_end()
}

/// `.comm name, size, exponent`, or `.lcomm name, size`.
pub(super) fn common(mut operands: Cursor, is_local: bool, out: &mut Builder) -> Fallible<()> {
    let (name, span, size) = name_and_size(&mut operands, out)?;
    let (exponent, exponent_span) =
        if !is_local && operands.eat(b',') { out.constant(&mut operands)? } else { Default::default() };
    operands.expect_end()?;
    if !(0..32).contains(&exponent) {
        return Err(Diagnostic::error(Kind::Range, exponent_span, "the exponent must be from 0 to 31"));
    }
    let attributes = out.parsed.symbols.attributes_mut(name);
    if !is_local && attributes.binding != Some(Binding::Local) {
        return leave_unplaced(name, span, size, (Home::Common, 1 << exponent), out);
    }
    (attributes.binding, attributes.kind, attributes.size) =
        (Some(Binding::Local), STT_OBJECT, Some(Term::Constant(size)));

    let (part, previous) = (out.sections.part(), out.sections.previous);
    let zeros = out.sections.index(
        Identity { name: ".bss".to_owned(), ..Identity::default() },
        Section::new(SHF_ALLOC | SHF_WRITE, SHT_NOBITS),
    );
    out.sections.switch_to((zeros, 0), out.next_row());
    let add_zeros = |extent, out: &mut Builder| {
        out.parsed.gaps.push(Gap {
            row: out.next_row(),
            extent,
            pattern: Pattern::Value { value: 0, size: 1 },
        });
        out.sections.break_stretch();
        out.add_row(RowKind::Skipped.into(), "");
    };
    add_zeros(Extent::Align { boundary: 1 << exponent, most: u64::MAX }, out);
    let result = out.define_label(name, span);
    add_zeros(Extent::Repeat(Term::Constant(size)), out);
    out.sections.switch_to(part, out.next_row());
    out.sections.previous = previous;
    result
}

/// `.amdgpu_lds name, size, alignment`
fn lds(mut operands: Cursor, out: &mut Builder) -> Fallible<()> {
    let (name, span, size) = name_and_size(&mut operands, out)?;
    let (alignment, alignment_span) =
        if operands.eat(b',') { out.constant(&mut operands)? } else { (DEFAULT_LDS_ALIGNMENT, span) };
    operands.expect_end()?;
    if !(1..1 << 31).contains(&alignment) || alignment.count_ones() != 1 {
        return Err(Diagnostic::error(
            Kind::Range,
            alignment_span,
            "the alignment must be a power of two, up to 2^30",
        ));
    }
    leave_unplaced(name, span, size, (Home::Lds, alignment as u32), out)
}

fn name_and_size<'a>(operands: &mut Cursor<'a>, out: &mut Builder) -> Fallible<(&'a str, Span, i64)> {
    let (name, span) = expect_symbol(operands)?;
    operands.expect(b',')?;
    match out.constant(operands)? {
        (size, _) if u32::try_from(size).is_ok() => Ok((name, span, size)),
        (_, span) => {
            Err(Diagnostic::error(Kind::Range, span, format!("the size must be from 0 to {}", u32::MAX)))
        }
    }
}

/// Declares a symbol that a linker has to find room for.
fn leave_unplaced(name: &str, span: Span, size: i64, room: (Home, u32), out: &mut Builder) -> Fallible<()> {
    if out.parsed.symbols.get(name).is_some() {
        return Err(Diagnostic::error(Kind::Symbol, span, format!("`{}` is already defined", excerpt(name))));
    }
    let attributes = out.parsed.symbols.attributes_mut(name);
    attributes.binding.get_or_insert(Binding::Global);
    (attributes.kind, attributes.size, attributes.room) =
        (STT_OBJECT, Some(Term::Constant(size)), Some(room));
    Ok(())
}
