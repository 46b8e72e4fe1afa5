//! Fills in the fields that depend on labels, as LLVM's object writer does, or leaves a relocation.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Severity, Span, closest, excerpt};

use super::evaluate::{Address, Evaluator, Failure, Stage, Value};
use super::layout::{Layout, Planner, locate};
use super::limits::{self, MAX_ERRORS, MAX_EVALUATION_STEPS};
use super::parsed::{Field, Fixup, Parsed};
use super::relocation::{Relocation, Specifier};
use super::report::Report;

/// Searching every symbol for a similar name is only worth it for the first few errors.
const SUGGESTIONS: usize = 20;

/// A field of the laid-out code.
struct Site<'a> {
    fixup: &'a Fixup,
    section: u32,
    offset: u32,
    bytes: &'a mut [u8],
}

struct Linker<'a> {
    parsed: &'a Parsed,
    keeps_listed: bool,
    report: &'a mut Report,
    relocations: Vec<Relocation>,
    suggestions: usize,
}

pub(super) fn link(planner: &Planner, layout: &mut Layout, report: &mut Report) -> Vec<Relocation> {
    let parsed = planner.parsed;
    let mut linker = Linker {
        parsed,
        keeps_listed: planner.keeps_listed,
        report,
        relocations: Vec::new(),
        suggestions: 0,
    };
    let locate = |place| locate(parsed, &layout.offsets, place);
    let mut evaluator = Evaluator::new(&parsed.symbols, Stage::LaidOut(&locate));
    for fixup in &parsed.fixups {
        let row = fixup.row as usize;
        let length = planner.contents.of(row).len() as u32;
        if length == 0 || layout.sizes[row] == 0 {
            continue;
        }
        let (inside, size) = match fixup.field {
            Field::Branch { .. } => (0, 2),
            Field::Literal { .. } => (length - 4, 4),
            Field::Data { inside, size } => (inside, usize::from(size)),
        };
        let (section, offset) = (parsed.section_of(fixup.row), layout.offsets[row] + inside);
        let bytes = &mut layout.sections[section as usize][offset as usize..][..size];
        let site = Site { fixup, section, offset, bytes };
        let value = evaluator.value(fixup.term).map_err(|failure| failure_error(parsed, failure, fixup.span));
        if let Err(error) = value.and_then(|value| linker.resolve(site, value)) {
            let is_last = error.kind == Kind::Limit || layout.errors.len() >= MAX_ERRORS;
            layout.errors.push((fixup.row, error));
            if is_last {
                break;
            }
        }
    }
    linker.relocations
}

impl Linker<'_> {
    fn resolve(&mut self, site: Site, value: Value) -> Fallible<()> {
        match site.fixup.field {
            Field::Branch { is_listed } => self.branch(site, value, is_listed),
            Field::Literal { is_relative } => self.number(site, value, is_relative),
            Field::Data { .. } => self.number(site, value, false),
        }
    }

    fn branch(&mut self, mut site: Site, value: Value, is_listed: bool) -> Fallible<()> {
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
            if !is_listed {
                return Err(self.undefined_label(name, span));
            }
            let message =
                format!("the label `{}` is not in this listing, so the listed offset is kept", excerpt(name));
            self.report
                .add_once("missing label", Diagnostic::new(Severity::Note, Kind::Listing, span, message));
            return Ok(());
        };
        if section != site.section || self.parsed.symbols.is_global(address.symbol) {
            let reason = if section == site.section { "global" } else { "in another section" };
            let message =
                format!("`{}` is {reason}, so this branch is left for a linker to finish", excerpt(name));
            self.report.add(
                Diagnostic::warning(Kind::Symbol, span, message)
                    .with_help("branch to a local label to have it resolved"),
            );
            self.relocate(&site, Specifier::REL16, Some(address), value.addend);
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
        let listed = i16::from_le_bytes([site.bytes[0], site.bytes[1]]);
        if is_listed && self.keeps_listed && listed != dwords {
            let message = format!(
                "the label is {dwords} dwords away, but the listed words say {listed}; the label is used"
            );
            self.report.add(Diagnostic::warning(Kind::Listing, span, message));
        }
        site.write(dwords.into());
        Ok(())
    }

    fn undefined_label(&mut self, name: &str, span: Span) -> Box<Diagnostic> {
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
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
        let others = self.parsed.symbols.names().take(10_000).filter(|other| *other != name);
        match may_search.then(|| closest(name, others)).flatten() {
            Some(similar) if span.range().len() == name.len() => {
                error.with_help(format!("did you mean `{similar}`?")).with_replacement(similar)
            }
            _ => error,
        }
    }

    fn number(&mut self, mut site: Site, mut value: Value, mut is_relative: bool) -> Fallible<()> {
        let (span, size) = (site.fixup.span, site.bytes.len());
        let fail = |failure| Err(failure_error(self.parsed, failure, span));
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
                self.relocate(&site, Specifier::REL32, None, value.addend);
                value.addend = 0;
            } else if matches!(site.fixup.field, Field::Data { .. }) {
                check_fits(value.addend, size, span)?;
            }
            site.write(value.addend);
            return Ok(());
        };
        let name = self.parsed.symbols.name(address.symbol);
        let is_temporary = name.starts_with(".L") || name.bytes().all(|byte| byte.is_ascii_digit());
        match address.location {
            None if is_temporary && !self.parsed.symbols.labels_may_repeat => {
                return Err(self.undefined_label(name, span));
            }
            None if address.specifier.is_none() && !self.parsed.symbols.is_global(address.symbol) => {
                let message =
                    format!("`{}` is not defined, so this is zero until a linker fills it in", excerpt(name));
                self.report.add(Diagnostic::warning(Kind::Symbol, span, message));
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
            (None, 4, true) => Specifier::REL32,
            (None, 4, false) => Specifier::ABS32,
            (None, 8, true) => Specifier::REL64,
            (None, 8, false) => Specifier::ABS64,
            _ => {
                return Err(Diagnostic::error(
                    Kind::Symbol,
                    span,
                    "an address needs a field of 4 or 8 bytes",
                ));
            }
        };
        self.relocate(&site, kind, Some(address), value.addend);
        site.write(0);
        Ok(())
    }

    fn relocate(&mut self, site: &Site, kind: Specifier, address: Option<Address>, addend: i64) {
        let symbol = address.map_or("", |address| self.parsed.symbols.name(address.symbol)).to_owned();
        let (row, offset) = (site.fixup.row as usize, site.offset as usize);
        self.relocations.push(Relocation { row, offset, kind: kind.name(), symbol, addend });
    }
}

impl Site<'_> {
    fn write(&mut self, value: i64) {
        let size = self.bytes.len();
        self.bytes.copy_from_slice(&i128::from(value).to_le_bytes()[..size]);
    }
}

/// A data field takes a value as signed or as unsigned.
pub(super) fn check_fits(value: i64, size: usize, span: Span) -> Fallible<()> {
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

pub(super) fn failure_error(parsed: &Parsed, failure: Failure, span: Span) -> Box<Diagnostic> {
    let message = match failure {
        Failure::Circular => "this depends on a symbol that is defined by itself".to_owned(),
        Failure::Undefined(symbol) => {
            format!("`{}` is not defined", excerpt(parsed.symbols.name(symbol)))
        }
        Failure::NotLinear => {
            "this needs the address of a label; only distances within one section are known".to_owned()
        }
        Failure::DividesByZero => "this divides by zero".to_owned(),
        Failure::TooLong => return too_many_steps(span),
    };
    Diagnostic::error(Kind::Symbol, span, message)
}

pub(super) fn too_many_steps(span: Span) -> Box<Diagnostic> {
    limits::exceeded(span, "following these symbols takes too long", format!("{MAX_EVALUATION_STEPS} steps"))
}
