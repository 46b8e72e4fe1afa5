//! Turns each instruction into LLVM's syntax, and settles what its text and its listed words say.

use std::ops::ControlFlow;

use gfxasm_asm::{FAULTY_OFFSET, RowKind, Source, Visit, needs_padding, visit_instructions};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span, excerpt};
use gfxasm_codec::encode::{FixupKind, explain};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::{Target, disassemble_instruction};

use super::agreement::{agrees, omitted};
use super::lenient::{Accepted, LenientEncoder, Rejected};
use super::respell::Respelling;
use crate::detection::Dialect;
use crate::edits::{Edits, NOTHING};
use crate::listing::{Listed, ListedLine};

pub(crate) struct Repair<'a> {
    encoder: LenientEncoder,
    dialect: Dialect,
    listed: &'a Listed,
    /// Whether the text has kernels of both sizes.
    pub may_mix_waves: bool,
    pub edits: Edits,
    /// The lines of branches to labels, each with the offset that its words give.
    pub branches: Vec<(u32, i16)>,
}

impl<'a> Repair<'a> {
    pub fn new(target: Target, dialect: Dialect, wave_is_open: bool, listed: &'a Listed) -> Self {
        let encoder = LenientEncoder::new(target, dialect, wave_is_open);
        Repair {
            encoder,
            dialect,
            listed,
            may_mix_waves: false,
            edits: Edits::default(),
            branches: Vec::new(),
        }
    }

    pub fn of(mut self, source: &Source) -> Self {
        // A repeat comes to the same statement again and again.
        let mut last = None;
        visit_instructions(source, self.encoder.target(), |visit| {
            let place = Some((visit.line, visit.statement.position()));
            if visit.is_written && std::mem::replace(&mut last, place) != place {
                self.add(&visit);
            }
            ControlFlow::Continue(())
        });
        self
    }

    fn add(&mut self, visit: &Visit) {
        let listed = self.listed.of_line(visit.line);
        match (self.encoder.encode(&visit.statement, visit.symbols), listed) {
            (Ok(accepted), Some(listed)) if agrees(&accepted, visit.statement, &listed.words) => {
                self.keep(visit, &accepted, listed)
            }
            (Ok(accepted), Some(listed)) if self.keep_omitted(visit, &accepted, listed) => {}
            (Ok(accepted), _) => match (self.mistyped_register(visit, &accepted, listed.is_some()), listed) {
                (Some(error), Some(listed)) => self.fall_back(visit, error, listed),
                (Some(error), None) => {
                    self.edits.replace(visit.statement.rest_span(), NOTHING);
                    self.edits.kinds.push((visit.line, RowKind::Skipped, RowKind::Error));
                    self.edits.report.add(error);
                }
                (None, _) => {
                    listed.inspect(|listed| self.report_disagreement(visit, &listed.words));
                    self.use_text(visit, &accepted);
                }
            },
            (Err(Rejected { error, respelling }), Some(listed)) if error.kind != Kind::Limit => {
                let error =
                    if respelling.is_some() { error.moved_to(visit.statement.rest_span()) } else { error };
                self.fall_back(visit, error, listed);
            }
            (Err(Rejected { respelling: Some(respelling), .. }), _) => {
                self.edits.replace(visit.statement.rest_span(), &respelling.text)
            }
            (Err(_), _) => {}
        }
    }

    fn use_text(&mut self, visit: &Visit, accepted: &Accepted) {
        let span = visit.statement.rest_span();
        if let Some(respelling) = &accepted.respelling {
            self.report_respelling(span, respelling);
        }
        if accepted.target == self.encoder.target() {
            accepted.respelling.iter().for_each(|respelling| self.edits.replace(span, &respelling.text));
        } else if accepted.encoded.fixup.is_none() && !visit.is_expansion {
            self.edits.replace_by_words(
                visit.line,
                span,
                accepted.encoded.instruction.words(),
                RowKind::Instruction,
            );
            if !self.dialect.is_listing() && !self.may_mix_waves {
                let (lanes, earlier) = (accepted.target.wave().lanes(), self.encoder.target().wave().lanes());
                let message =
                    format!("this lane mask is for wave{lanes}, but earlier ones are for wave{earlier}");
                self.edits.report.add_once("wave", Diagnostic::warning(Kind::WaveSize, span, message));
            }
        }
    }

    /// For words that are one way to encode the text.
    fn keep(&mut self, visit: &Visit, accepted: &Accepted, listed: &ListedLine) {
        let (span, words) = (visit.statement.rest_span(), &*listed.words);
        let mut notice = None;
        match accepted.encoded.fixup {
            Some(fixup) if fixup.kind == FixupKind::Branch => {
                let (label, offset) = (accepted.text(visit.statement).slice(fixup.span), words[0] as i16);
                if !self.is_unknown_name(label) {
                    self.branches.push((visit.line, offset));
                    if offset == FAULTY_OFFSET && needs_padding(words, accepted.target) {
                        // As an instruction, it would get padding that the listed code does not have.
                        self.edits.replace(span, &format!(".short (({label})-.-4)/4,{:#x}", words[0] >> 16));
                        self.edits.kinds.push((visit.line, RowKind::Data, RowKind::Instruction));
                    } else if let Some(respelling) = &accepted.respelling {
                        self.edits.replace(span, &respelling.text);
                    }
                    return;
                }
                notice = Some(format!(
                    "the label `{}` is not in this listing, so the listed offset is kept",
                    excerpt(label)
                ));
            }
            None if words == accepted.encoded.instruction.words() => {
                if accepted.respelling.is_none()
                    && !accepted.has_warnings
                    && accepted.target == self.encoder.target()
                {
                    return;
                }
            }
            _ => {
                notice = Some(
                    "the listed words are kept: they mean the same, but the text alone would give others"
                        .to_owned(),
                )
            }
        }
        self.edits.replace_by_words(visit.line, span, words, RowKind::Instruction);
        if let Some(message) = notice {
            self.edits.report.add(Diagnostic::new(Severity::Note, Kind::Listing, span, message));
        }
    }

    /// Takes the listed words if they only say more than the text. Returns whether they do.
    fn keep_omitted(&mut self, visit: &Visit, accepted: &Accepted, listed: &ListedLine) -> bool {
        let Some(names) = omitted(accepted, visit.statement, &listed.words) else { return false };
        let span = visit.statement.rest_span();
        self.edits.replace_by_words(visit.line, span, &listed.words, RowKind::Instruction);
        let message = format!("the text leaves out `{}`, so the listed words are kept", names.join("`, `"));
        self.edits.report.add(
            Diagnostic::warning(Kind::Listing, span, message)
                .with_help("delete the words to have the text alone assembled"),
        );
        true
    }

    /// Takes the listed words of a line whose text cannot be read.
    fn fall_back(&mut self, visit: &Visit, mut error: Box<Diagnostic>, listed: &ListedLine) {
        let span = visit.statement.rest_span();
        self.edits.replace_by_words(
            visit.line,
            span,
            &listed.words,
            listed.words.kind(self.encoder.target()),
        );
        if listed.is_past_end {
            return self.edits.report.add(Listed::no_instruction(span));
        }
        error.message =
            format!("the listed words are used, because the text cannot be read: {}", error.message);
        (error.severity, error.kind) = (Severity::Warning, Kind::Listing);
        self.edits.report.add(error);
    }

    /// In a listing, a lone name that means nothing is a mistyped register, not a relocation.
    fn mistyped_register(
        &self,
        visit: &Visit,
        accepted: &Accepted,
        has_words: bool,
    ) -> Option<Box<Diagnostic>> {
        let fixup =
            accepted.encoded.fixup.filter(|fixup| fixup.kind == FixupKind::Literal && !visit.is_expansion)?;
        let has_symbols = matches!(self.dialect, Dialect::Llvm | Dialect::LlvmMc | Dialect::Mesa);
        let name = accepted.text(visit.statement).slice(fixup.span);
        if (has_symbols && !has_words) || !self.is_unknown_name(name) {
            return None;
        }
        let message = format!("`{}` is neither a register nor a known symbol", excerpt(name));
        let error = explain::undefined(name, fixup.span, accepted.target)
            .unwrap_or_else(|| Diagnostic::error(Kind::Symbol, fixup.span, message));
        Some(if accepted.respelling.is_some() { error.moved_to(visit.statement.rest_span()) } else { error })
    }

    fn is_unknown_name(&self, text: &str) -> bool {
        Cursor::new(text, 0).identifier() == Some(text) && text != "." && !self.listed.defines(text)
    }

    fn report_disagreement(&mut self, visit: &Visit, words: &[u32]) {
        let hex = Vec::from_iter(words.iter().map(|word| format!("{word:08x}"))).join(" ");
        let decoded = disassemble_instruction(words, self.encoder.target()).unwrap_or_default().0;
        let message = "the text and the listed words disagree; the text is used";
        let warning = Diagnostic::warning(Kind::Listing, visit.statement.rest_span(), message);
        self.edits.report.add(warning.with_help(format!("{hex} is `{decoded}`")));
    }

    fn report_respelling(&mut self, span: Span, Respelling { text, change }: &Respelling) {
        let severity = match (change.is_risky, self.dialect.is_listing()) {
            (false, true) => return,
            (true, false) => Severity::Warning,
            _ => Severity::Note,
        };
        let note = Diagnostic::new(severity, Kind::Listing, span, change.description)
            .with_help(format!("it is read as `{text}`"));
        self.edits.report.add_once(change.description, note.with_fix(span, text, "write it as LLVM does"));
    }
}
