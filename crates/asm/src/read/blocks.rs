//! The blocks that describe kernels, read for an object file.

use gfxasm_codec::Target;
use gfxasm_codec::availability;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, closest, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{Operator, not_constant};
use gfxasm_isa::{KERNEL_DESCRIPTOR, KernelField, KernelRole};
use gfxasm_object::module::{STT_OBJECT, STV_DEFAULT, STV_PROTECTED};
use gfxasm_object::{RelocationType, descriptor};

use super::arguments::expect_symbol;
use super::builder::Builder;
use super::data::check_zeros;
use super::directive::{Block, Holds};
use super::{declare, functions};
use crate::declarations::{Descriptor, DescriptorDirective, Metadata};
use crate::limits::{self, MAX_OUTPUT_BYTES};
use crate::parsed::Field;
use crate::row::RowKind;
use crate::symbols::{Binding, Term};

pub(super) fn open(
    block: Block,
    name: &str,
    span: Span,
    mut operands: Cursor,
    out: &mut Builder,
) -> Fallible<()> {
    let (row, in_source) = (out.next_row(), out.reporter.source_span(span));
    let declarations = &mut out.parsed.declarations;
    match block.holds {
        Holds::Descriptor => {
            let kernel = expect_symbol(&mut operands).map(|(name, _)| name.to_owned());
            declarations.descriptors.push(Descriptor {
                name: kernel.clone().unwrap_or_default(),
                rows: [row; 2],
                span: in_source,
                directives: Vec::new(),
            });
            kernel?;
        }
        Holds::Metadata => {
            declarations.metadata.push(Metadata { span: in_source, text: String::new(), lines: Vec::new() })
        }
        Holds::Other => return Err(declare::unwritable(name, span)),
    }
    operands.expect_end()
}

/// A line of an open block, which may be its last.
pub(super) fn line(block: Block, mut cursor: Cursor, target: Target, out: &mut Builder) -> Fallible<RowKind> {
    match (block.holds, cursor.peek_word() == block.end) {
        (Holds::Descriptor, true) => {
            let span = cursor.rest_span();
            cursor.advance(block.end.len());
            return cursor.expect_end().and_then(|()| place_descriptor(span, out));
        }
        (Holds::Descriptor, false) => directives(cursor, target, out)?,
        (Holds::Metadata, false) => metadata_line(cursor, out),
        _ => {}
    }
    Ok(RowKind::Skipped)
}

fn open_descriptor(out: &mut Builder) -> &mut Descriptor {
    out.parsed.declarations.descriptors.last_mut().expect("opening the block added it")
}

/// LLVM needs no line break between them.
fn directives(mut cursor: Cursor, target: Target, out: &mut Builder) -> Fallible<()> {
    while !cursor.at_end() {
        let start = cursor.position();
        let name = cursor
            .identifier()
            .ok_or_else(|| cursor.expected("a directive such as `.amdhsa_next_free_vgpr`"))?;
        let name_span = cursor.since(start);
        let field = field_named(name, name_span, target)?;
        if open_descriptor(out).directives.iter().any(|earlier| std::ptr::eq(earlier.field, field)) {
            return Err(Diagnostic::error(
                Kind::Directive,
                name_span,
                format!("this descriptor already has `{name}`"),
            ));
        }
        let (term, span) = functions::expression(&mut cursor, target, out)?;
        if field.is_early && out.parsed.symbols.early_value(term).is_none() {
            return Err(not_constant(cursor.slice(span), span));
        }
        let span = out.reporter.source_span(span);
        open_descriptor(out).directives.push(DescriptorDirective { field, term, span });
    }
    Ok(())
}

fn field_named(name: &str, span: Span, target: Target) -> Fallible<&'static KernelField> {
    let prefix = KERNEL_DESCRIPTOR.prefix;
    let fields = || KERNEL_DESCRIPTOR.fields.iter().filter(|field| field.role != Some(KernelRole::Entry));
    let named = || fields().filter(|field| name.strip_prefix(prefix) == Some(field.name));
    if let Some(field) = named().find(|field| field.processors.contains(target.processor)) {
        return Ok(field);
    }
    if named().next().is_some() {
        let others = availability::names(named().map(|field| field.processors).collect());
        return Err(Diagnostic::error(Kind::Unavailable, span, format!("{target} has no `{name}`"))
            .with_help(format!("it is for {others}")));
    }
    let error =
        Diagnostic::error(Kind::Directive, span, format!("a kernel descriptor has no `{}`", excerpt(name)));
    Err(match name.strip_prefix(prefix).and_then(|rest| closest(rest, fields().map(|field| field.name))) {
        Some(similar) => error
            .with_help(format!("did you mean `{prefix}{similar}`?"))
            .with_replacement(format!("{prefix}{similar}")),
        None => error.with_help(format!("only `{prefix}` directives may come before `.end_amdhsa_kernel`")),
    })
}

/// Gives the descriptor its symbol and its room. The bytes come when all symbols are known.
fn place_descriptor(span: Span, out: &mut Builder) -> Fallible<RowKind> {
    let (row, descriptor) = (out.next_row(), open_descriptor(out));
    descriptor.rows[1] = row;
    let (kernel, here) = (descriptor.name.clone(), out.here());
    let name = kernel.clone() + descriptor::SUFFIX;
    if (out.contents.bytes.len() + KERNEL_DESCRIPTOR.size) as u64 > MAX_OUTPUT_BYTES {
        return Err(limits::output_too_large(span));
    }
    out.define_label(&name, span)?;

    // It is as visible as its kernel is so far, and the kernel must not be replaced by another.
    let symbols = &mut out.parsed.symbols;
    let implied = if symbols.get(&kernel).is_some() { Binding::Local } else { Binding::Global };
    let own = symbols.attributes_mut(&kernel);
    let (binding, visibility) = (own.binding.unwrap_or(implied), own.visibility);
    own.visibility = if visibility == STV_DEFAULT { STV_PROTECTED } else { visibility };
    let size = Some(Term::Constant(KERNEL_DESCRIPTOR.size as i64));
    let attributes = symbols.attributes_mut(&name);
    (attributes.binding, attributes.visibility) = (Some(binding), visibility);
    (attributes.kind, attributes.size) = (STT_OBJECT, size);

    // The relocation measures from its own field, and the hardware from the descriptor.
    let inside = u32::from(descriptor::entry_field().low / 8);
    let code = Term::Symbol(symbols.reference(&kernel, here, span)?, Some(RelocationType::REL64));
    let term = Term::Node(symbols.store.add_node(Operator::Add, [code, Term::Constant(inside.into())]));
    out.add_fixup(Field::Data { inside, size: RelocationType::REL64.size() as u8 }, term, span)?;
    out.contents.bytes.extend(std::iter::repeat_n(0, KERNEL_DESCRIPTOR.size));
    if out.sections.current().is_zeroed {
        check_zeros(span, out)?;
    }
    Ok(out.data_kind())
}

fn metadata_line(cursor: Cursor, out: &mut Builder) {
    let (span, indent) = (out.reporter.source_span(cursor.rest_span()), out.reporter.whole().indent);
    let Metadata { text, lines, .. } =
        out.parsed.declarations.metadata.last_mut().expect("opening the block added it");
    text.extend(std::iter::repeat_n(' ', indent.into()));
    // YAML takes few tabs, and LLVM takes all.
    let (plain, quoted) =
        cursor.rest().split_at(cursor.rest().find(['"', '\'']).unwrap_or(cursor.rest().len()));
    text.extend([&plain.replace('\t', " "), quoted, "\n"]);
    lines.push(span);
}
