//! Decides how to read a paste, and has it assembled.
//!
//! A text that LLVM accepts gives LLVM's bytes, unless it plainly is a listing. So the text is assembled
//! as it stands first, and is changed only if that fails.

use gfxasm_asm::{EncodingCache, Program, RowKind, Source, assemble, limits};
use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};
use gfxasm_codec::syntax::cursor::Cursor;

use crate::detect::{Finding, StatedWave, Survey, later_generation_help, try_targets};
use crate::detection::{Detection, Dialect, Options};
use crate::dialect::{LenientEncoder, Repair};
use crate::edits::{Edits, NOTHING};
use crate::listing::{Extent, Extraction, Listed, extract, is_left_over};
use crate::paste::Paste;

pub(crate) struct Importer<'a> {
    pub paste: &'a Paste<'a>,
    pub survey: &'a Survey,
    pub options: &'a Options,
    pub cache: &'a mut EncodingCache,
}

impl Importer<'_> {
    pub fn run(&mut self) -> (Program, Detection) {
        let (mut program, detection) = self.choose();
        let note = self.survey.other_target(self.options).filter(|_| !self.options.strict);
        let unknown = self
            .survey
            .unknown_processor
            .clone()
            .filter(|_| self.options.target.is_none() && !self.options.strict);
        let commented =
            (program.row_count() == 0).then(|| self.paste.commented_code(Severity::Warning)).flatten();
        program.edit_diagnostics(|diagnostics| {
            diagnostics.extend(note.into_iter().chain(unknown).chain(commented).map(|notice| *notice));
            self.paste.align_spans(diagnostics);
            for error in diagnostics.iter_mut().filter(|error| error.kind == Kind::UnknownMnemonic) {
                if let Some(help) = later_generation_help(&self.paste.original[error.span.range()]) {
                    (error.help, error.fix) = (Some(help), None);
                }
            }
        });
        (program, detection)
    }

    fn choose(&mut self) -> (Program, Detection) {
        let (survey, marks) = (self.survey, &self.survey.marks);
        if self.paste.is_too_large() {
            return self.refuse(limits::input_too_large());
        }
        let may_be_listing = survey.dialect.is_listing() && !self.options.strict;
        let extraction = may_be_listing.then(|| as_listing(self.paste, survey, self.options));
        let finding = find_target(self.paste, extraction.as_ref(), survey, self.options);
        if may_be_listing && marks.is_plainly_a_listing(finding.words) && survey.refusal().is_none() {
            return self.import_listing(finding, extraction);
        }

        let mut detection = finding.detection.clone();
        let conflict = self.stated_wave(&detection).settle(&self.paste.written, &mut detection, self.options);
        let mut written = assemble(&self.paste.written, detection.target, self.cache);
        written.edit_diagnostics(|diagnostics| diagnostics.extend(conflict.map(|conflict| *conflict)));
        if written.error_count() == 0 || self.options.strict {
            // Words that agree with their text tell where it comes from, even if they decide nothing.
            let dialect = if finding.words.agreed > 0 { survey.dialect } else { Dialect::Llvm };
            return (written, Detection { dialect, ..detection });
        }
        if let Some(refusal) = survey.refusal() {
            return self.refuse(refusal);
        }
        if may_be_listing && marks.explain_rejection(finding.words) {
            return self.import_listing(finding, extraction);
        }
        // Importing it would only take as long again to reach the same limit.
        if written.diagnostics().iter().any(|error| error.kind == Kind::Limit) && !self.paste.is_tidied() {
            return (written, detection);
        }

        if may_be_listing && marks.suggest_habits() {
            let extraction = extract(self.paste, Extent::Labels, finding.detection.target);
            let imported =
                self.import(extraction, Detection { dialect: survey.dialect, ..finding.detection.clone() });
            if imported.0.error_count() < written.error_count() {
                return imported;
            }
        }
        if self.has_remedy(&written) {
            self.import(extract(self.paste, Extent::Markup, finding.detection.target), finding.detection)
        } else {
            (written, detection)
        }
    }

    fn stated_wave(&self, detection: &Detection) -> StatedWave {
        StatedWave::of(self.paste.source().text(), self.survey.stated_wave, detection.target)
    }

    /// Whether importing would change anything that the assembler objected to. Most errors are just slips.
    fn has_remedy(&self, written: &Program) -> bool {
        let mut encoder = LenientEncoder::new(written.target(), Dialect::Llvm, self.options.wave.is_none());
        self.paste.is_tidied()
            || written.faulty_rows().any(|row| {
                let text = row.text(self.paste.written.code());
                is_left_over(text)
                    || match encoder.encode(&Cursor::new(text, 0), written.symbols()) {
                        Ok(accepted) => !accepted.is_valid_as_written || accepted.target != written.target(),
                        Err(rejected) => rejected.respelling.is_some(),
                    }
            })
    }

    /// `first` is the extraction that the target was found with.
    fn import_listing(
        &mut self,
        Finding { detection, listed_for, .. }: Finding,
        first: Option<Extraction>,
    ) -> (Program, Detection) {
        let dialect = self.survey.dialect;
        let extraction =
            first.filter(|first| !first.depends_on_target && listed_for.is_none()).unwrap_or_else(|| {
                extract(
                    self.paste,
                    Extent::Listing { dialect, has_words: listed_for.is_none() },
                    detection.target,
                )
            });
        let (mut program, detection) = self.import(extraction, Detection { dialect, ..detection });
        let first = program
            .rows()
            .find(|row| matches!(row.kind, RowKind::Instruction | RowKind::Data | RowKind::Error))
            .map(|row| row.span);
        let notice = match (first, listed_for) {
            (Some(span), Some(other)) => {
                let message = format!(
                    "the listed words are for {other}, so only the text is assembled for {}",
                    detection.target
                );
                Some(Diagnostic::new(Severity::Note, Kind::Listing, span, message))
            }
            // A listing in which nothing was found must not pass for an empty program.
            (None, _) if program.error_count() == 0 => {
                let span = program.rows().next().map_or(Span::default(), |row| row.span);
                Some(Diagnostic::error(
                    Kind::Listing,
                    span,
                    format!("this {} holds no instructions", dialect.name()),
                ))
            }
            _ => None,
        };
        program.edit_diagnostics(|diagnostics| diagnostics.extend(notice.map(|notice| *notice)));
        (program, detection)
    }

    /// Puts the instructions into LLVM's syntax, and assembles the result.
    fn import(&mut self, extraction: Extraction, mut detection: Detection) -> (Program, Detection) {
        let Extraction { statements, to_paste, edits: found, listed, .. } = extraction;
        let setup = self.paste.written.setup();
        let statements = statements.with_setup(setup);
        let wave = self.stated_wave(&detection);
        let conflict = wave.settle(&statements, &mut detection, self.options);
        let mut repair =
            Repair::new(detection.target, detection.dialect, self.options.wave.is_none(), &listed);
        repair.may_mix_waves = wave.is_mixed;
        conflict.into_iter().for_each(|conflict| repair.edits.report.add(conflict));
        let Repair { edits: mut repaired, branches, .. } = repair.of(&statements);
        let (plain, to_statements) = repaired.apply(statements.text());

        let mut program = assemble(&Source::new(plain).with_setup(setup), detection.target, self.cache);
        if setup.makes_object {
            // The directive has been taken out, in case it names another processor.
            program.declare_target(self.paste.source());
        }
        for &(line, was, is) in found.kinds.iter().chain(&repaired.kinds) {
            for row in program.rows_of_line(line as usize) {
                if program.row(row).kind == was {
                    program.set_kind(row, is);
                }
            }
        }
        program.trace_back(|span| to_statements.original(span));
        program.edit_diagnostics(|diagnostics| diagnostics.extend(repaired.report.finish()));
        program.trace_back(|span| to_paste.original(span));
        let moved = moved_branches(&program, &branches);
        program.edit_diagnostics(|diagnostics| {
            diagnostics.extend(found.report.finish().into_iter().chain(moved))
        });
        (program, detection)
    }

    /// Reads nothing, for the reason given.
    pub fn refuse(&self, reason: Box<Diagnostic>) -> (Program, Detection) {
        let mut detection = self.survey.detection(self.options);
        if reason.kind == Kind::Foreign {
            detection.dialect = Dialect::Foreign;
        }
        let mut program = skip_all(self.paste.source(), detection.target);
        program.edit_diagnostics(|diagnostics| *diagnostics = vec![*reason]);
        (program, detection)
    }
}

/// A program in which each statement has its row, and is skipped.
fn skip_all(source: &Source, target: Target) -> Program {
    let mut edits = Edits::default();
    source
        .lines()
        .filter(|line| !line.statement.is_empty())
        .for_each(|line| edits.replace(line.statement_span(), NOTHING));
    let (text, map) = edits.apply(source.text());
    let mut program = assemble(&Source::new(text), target, &mut EncodingCache::default());
    program.trace_back(|span| map.original(span));
    program
}

/// A warning for each branch whose label is not where its listed words go.
fn moved_branches(program: &Program, branches: &[(u32, i16)]) -> Vec<Diagnostic> {
    let warning = |&(line, listed): &(u32, i16)| {
        let row = program
            .rows_of_line(line as usize)
            .map(|row| program.row(row))
            .find(|row| row.kind == RowKind::Instruction)?;
        let dwords = i16::from_le_bytes(*row.bytes.first_chunk()?);
        let message = || {
            format!("the label is {dwords} dwords away, but the listed words say {listed}; the label is used")
        };
        (dwords != listed).then(|| *Diagnostic::warning(Kind::Listing, row.span, message()))
    };
    branches.iter().filter_map(warning).collect()
}

/// The paste read as a listing, before its target is known.
pub(crate) fn as_listing(paste: &Paste, survey: &Survey, options: &Options) -> Extraction {
    extract(
        paste,
        Extent::Listing { dialect: survey.dialect, has_words: true },
        survey.detection(options).target,
    )
}

/// Tries the instructions on each processor, against their words if the text may be a listing.
pub(crate) fn find_target(
    paste: &Paste,
    listing: Option<&Extraction>,
    survey: &Survey,
    options: &Options,
) -> Finding {
    match listing {
        Some(listing) => try_targets(&listing.statements, &listing.listed, survey.dialect, survey, options),
        None => try_targets(paste.source(), &Listed::default(), Dialect::Llvm, survey, options),
    }
}
