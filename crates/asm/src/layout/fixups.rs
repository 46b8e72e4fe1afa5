//! Fills in the fields that depend on labels, as LLVM's object writer does, or leaves a relocation.

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, closest, excerpt};
use gfxasm_codec::encode::explain;
use gfxasm_object::{Relocation, RelocationType};

use super::offsets::{Layout, OpenField, Planner, locate};
use crate::limits::MAX_ERRORS;
use crate::parsed::{Field, Fixup, Parsed};
use crate::report::Report;
use crate::symbols::{Address, Definition, Evaluator, Failure, Stage, Term, Value, is_numeric};

/// Searching every symbol for a similar name is only worth it for the first few errors.
const SUGGESTIONS: usize = 20;

/// A field of the laid-out program.
struct Site<'a> {
    fixup: &'a Fixup,
    /// Its place among the fixups.
    index: usize,
    section: u32,
    offset: u32,
    is_code: bool,
    bytes: &'a mut [u8],
}

struct Resolver<'a> {
    parsed: &'a Parsed,
    target: Target,
    report: &'a mut Report,
    relocations: Vec<Relocation>,
    open_fields: Vec<OpenField>,
    suggestions: usize,
}

pub(crate) fn fill_fixups(planner: &Planner, layout: &mut Layout, report: &mut Report) -> Vec<Relocation> {
    let parsed = planner.parsed;
    let mut resolver = Resolver {
        parsed,
        target: planner.target,
        report,
        relocations: Vec::new(),
        open_fields: Vec::new(),
        suggestions: 0,
    };
    let locate = |place| locate(parsed, &layout.offsets, place);
    let mut evaluator = Evaluator::new(&parsed.symbols.store, Stage::LaidOut(&locate));
    for (index, fixup) in parsed.fixups.iter().enumerate() {
        let row = fixup.row as usize;
        let length = planner.contents.of(row).len() as u32;
        if length == 0 || layout.sizes[row] == 0 {
            continue;
        }
        let (inside, size) = match fixup.field {
            Field::Branch => (0, 2),
            Field::Literal { .. } => (length - 4, 4),
            Field::Data { inside, size } => (inside, usize::from(size)),
        };
        let (section, offset) = (parsed.section_of(fixup.row), layout.offsets[row] + inside);
        // A field in a section without bytes has to have a value all the same.
        let (is_code, mut unused) = (parsed.sections[section as usize].is_code, [0; 8]);
        let bytes = if parsed.has_bytes(section) {
            &mut layout.sections[section as usize][offset as usize..]
        } else {
            &mut unused[..]
        };
        let site = Site { fixup, index, section, offset, is_code, bytes: &mut bytes[..size] };
        let value =
            evaluator.value(fixup.term).map_err(|failure| parsed.symbols.explain(failure, fixup.span));
        if let Err(error) = value.and_then(|value| resolver.resolve(site, value)) {
            let is_last = error.kind == Kind::Limit || layout.errors.len() >= MAX_ERRORS;
            layout.errors.push((fixup.row, error));
            if is_last {
                break;
            }
        }
    }
    if layout.errors.is_empty() {
        check_for_circles(parsed, &mut evaluator, resolver.report);
    }
    layout.open_fields = resolver.open_fields;
    resolver.relocations
}

/// A symbol that is defined by itself is an error even if nothing uses it, unless no object file would name it.
fn check_for_circles(parsed: &Parsed, evaluator: &mut Evaluator, report: &mut Report) {
    for (id, symbol) in parsed.symbols.store.symbols.iter().enumerate() {
        if let (Definition::Expression(_), Some(statement)) = (symbol.definition, symbol.statement)
            && parsed.symbols.is_written_out(id as u32)
            && let Err(failure @ Failure::Circular) = evaluator.value(Term::Symbol(id as u32, None))
        {
            return report.add(parsed.symbols.explain(failure, statement.span));
        }
    }
}

impl Resolver<'_> {
    fn resolve(&mut self, site: Site, value: Value) -> Fallible<()> {
        match site.fixup.field {
            Field::Branch => self.branch(site, value),
            Field::Literal { is_relative } => self.number(site, value, is_relative),
            Field::Data { .. } => self.number(site, value, false),
        }
    }

    fn branch(&mut self, mut site: Site, value: Value) -> Fallible<()> {
        let span = site.fixup.span;
        let Some(address) = value.plus.filter(|address| value.minus.is_none() && address.specifier.is_none())
        else {
            return Err(Diagnostic::error(
                Kind::Symbol,
                span,
                "a branch needs a label, or a number that is set before it",
            ));
        };
        let name = self.parsed.symbols.name(address.symbol);
        let Some((section, offset)) = address.location else {
            return Err(self.undefined_label(name, span));
        };
        if section != site.section || self.parsed.symbols.is_global(address.symbol) {
            let reason = if section == site.section { "global" } else { "in another section" };
            let message =
                format!("`{}` is {reason}, so this branch is left for a linker to finish", excerpt(name));
            self.report.add(
                Diagnostic::warning(Kind::Symbol, span, message)
                    .with_help("branch to a local label to have it resolved"),
            );
            self.relocate(&site, RelocationType::REL16, Some(address), value.addend);
            site.write(-1);
            return Ok(());
        }
        let bytes = value.addend.wrapping_add(i64::from(offset) - i64::from(site.offset) - 4);
        if bytes % 4 != 0 {
            let message = format!("this branch goes {bytes} bytes, which is not a whole number of dwords");
            self.report.add(Diagnostic::warning(Kind::Lost, span, message));
        }
        let dwords = i16::try_from(bytes / 4).map_err(|_| {
            let message = format!("this branch goes {} dwords, and the range is -32768 to 32767", bytes / 4);
            Diagnostic::error(Kind::Range, span, message)
                .with_help("a longer jump needs s_getpc_b64 and s_setpc_b64")
        })?;
        site.write(dwords.into());
        Ok(())
    }

    fn undefined_label(&mut self, name: &str, span: Span) -> Box<Diagnostic> {
        if is_numeric(name) {
            return Diagnostic::error(
                Kind::Symbol,
                span,
                format!("no label `{}:` comes after this", excerpt(name)),
            );
        }
        let error =
            Diagnostic::error(Kind::Symbol, span, format!("the label `{}` is not defined", excerpt(name)));
        self.suggestions += 1;
        let may_search = self.suggestions <= SUGGESTIONS && name.len() <= 64;
        let others = self.parsed.symbols.defined_names().take(10_000).filter(|other| *other != name);
        match may_search.then(|| closest(name, others)).flatten() {
            Some(similar) if span.range().len() == name.len() => {
                error.with_help(format!("did you mean `{similar}`?")).with_replacement(similar)
            }
            _ => error,
        }
    }

    fn number(&mut self, mut site: Site, mut value: Value, mut is_relative: bool) -> Fallible<()> {
        let (span, size) = (site.fixup.span, site.bytes.len());
        let fail = |failure| Err(self.parsed.symbols.explain(failure, span));
        if let Some(minus) = value.minus {
            match minus.location {
                Some((section, offset))
                    if section == site.section && !is_relative && value.plus.is_some() =>
                {
                    value.addend = value.addend.wrapping_add(i64::from(site.offset) - i64::from(offset));
                    is_relative = true;
                }
                _ => return fail(value.failure()),
            }
        }
        let Some(address) = value.plus else {
            if is_relative {
                self.report.add(late_constant(span, value.addend));
                self.relocate(&site, RelocationType::REL32, None, value.addend);
                value.addend = 0;
            } else if let (Field::Data { .. }, Err(error)) =
                (site.fixup.field, check_fits(value.addend, size, span))
            {
                self.report.add(
                    Diagnostic::warning(Kind::Lost, span, error.message)
                        .with_help("only the low bits are kept"),
                );
            }
            site.write(value.addend);
            return Ok(());
        };
        let name = self.parsed.symbols.name(address.symbol);
        let is_temporary = name.starts_with(".L") || is_numeric(name);
        match address.location {
            None if is_temporary => {
                return Err(self.undefined_label(name, span));
            }
            None if site.is_code
                && address.specifier.is_none()
                && !self.parsed.symbols.is_global(address.symbol) =>
            {
                let message =
                    format!("`{}` is not defined, so this is zero until a linker fills it in", excerpt(name));
                let mut warning = Diagnostic::warning(Kind::Symbol, span, message);
                if let Some(slip) =
                    explain::undefined(name, span, self.target).filter(|_| span.range().len() == name.len())
                {
                    (warning.help, warning.fix) = (slip.help, slip.fix);
                }
                self.report.add(warning);
            }
            Some((section, offset))
                if is_relative
                    && section == site.section
                    && address.specifier.is_none()
                    && !self.parsed.symbols.is_global(address.symbol) =>
            {
                site.write(value.addend.wrapping_add(i64::from(offset) - i64::from(site.offset)));
                return Ok(());
            }
            _ => {}
        }
        let kind = match (address.specifier, size, is_relative) {
            (Some(specifier), 4 | 8, _) => specifier,
            (None, 4, true) => RelocationType::REL32,
            (None, 4, false) => RelocationType::ABS32,
            (None, 8, true) => RelocationType::REL64,
            (None, 8, false) => RelocationType::ABS64,
            _ => {
                const MESSAGE: &str = "an address needs a field of 4 or 8 bytes";
                address.location.ok_or_else(|| Diagnostic::error(Kind::Symbol, span, MESSAGE))?;
                self.report
                    .add(Diagnostic::warning(Kind::Lost, span, MESSAGE).with_help("this one stays zero"));
                RelocationType::NONE
            }
        };
        self.relocate(&site, kind, Some(address), value.addend);
        site.write(0);
        Ok(())
    }

    fn relocate(&mut self, site: &Site, kind: RelocationType, address: Option<Address>, addend: i64) {
        let symbol = address.map_or("", |address| self.parsed.symbols.name(address.symbol));
        let (row, offset) = (site.fixup.row as usize, site.offset as usize);
        self.relocations.extend(site.is_code.then(|| Relocation::new(row, offset, kind, symbol, addend)));
        if self.parsed.makes_object {
            let named = address.map(|address| address.alias.unwrap_or((address.symbol, 0)));
            let (symbol, addend) =
                (named.map(|named| named.0), addend.wrapping_sub(named.map_or(0, |named| named.1)));
            let &Site { index: fixup, section, offset, .. } = site;
            self.open_fields.push(OpenField { fixup, section, offset, kind, symbol, addend });
        }
    }
}

impl Site<'_> {
    fn write(&mut self, value: i64) {
        let size = self.bytes.len();
        self.bytes.copy_from_slice(&i128::from(value).to_le_bytes()[..size]);
    }
}

/// A data field takes a value as signed or as unsigned.
pub(crate) fn check_fits(value: i64, size: usize, span: Span) -> Fallible<()> {
    let bits = 8 * size.min(8) as u32;
    let (least, most) = (-1i64 << (bits - 1), u64::MAX >> (64 - bits));
    if value >= least && (value < 0 || value as u64 <= most) {
        return Ok(());
    }
    Err(Diagnostic::error(
        Kind::Range,
        span,
        format!("{value} does not fit in {bits} bits: the range is {least} to {most}"),
    ))
}

fn late_constant(span: Span, value: i64) -> Box<Diagnostic> {
    let message =
        format!("this literal holds 0, not {value}: LLVM takes a symbol with no value yet for an address");
    Diagnostic::warning(Kind::Symbol, span, message).with_help(
        "set the symbol to a number before this line, or write the distance between the labels here",
    )
}
