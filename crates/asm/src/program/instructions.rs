//! Turns an instruction statement into words, and settles what its text and its listed words say.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Severity, Span, closest, excerpt};
use gfxasm_codec::encode::{Fixup, FixupKind, explain};
use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_isa::Feature;

use super::RowKind;
use super::parsed::{Content, Field};
use super::reader::Reader;
use crate::import::{Accepted, Dialect, Words, agrees, later_generation_help};

impl Reader<'_> {
    /// Gives its row to a line's statement, if that has been read before and can only mean the same again.
    #[inline(always)]
    pub fn add_known(&mut self, statement: &str) -> bool {
        let is_read_as_before = self.macros.are_unused()
            && self.block.is_none()
            && self.conditions.is_active()
            && self.sections.in_code()
            && self.jury.is_none()
            && !self.counts_registers;
        let known = match statement.as_bytes() {
            text @ [first, ..] if *first != b'.' && is_read_as_before => self.encoder.recall(text),
            _ => None,
        };
        let Some(instruction) = known else { return false };
        self.add_instruction(&instruction, instruction.words());
        self.end_row(Content::Row(RowKind::Instruction));
        true
    }

    #[inline(always)]
    fn add_instruction(&mut self, instruction: &Instruction, words: &[u32]) {
        self.contents.add_words(words);
        self.scope.ends += u32::from(instruction.ends_program());
    }

    /// `listed` holds the words that a listing gives for the line, if any.
    #[inline]
    pub fn instruction(&mut self, cursor: &Cursor, listed: &[u32]) -> Content {
        let statement = *cursor;
        if let Some(jury) = &mut self.jury {
            // What follows the end of a program may be data that only looks like code.
            if !self.listing.is_past_end {
                jury.hear(statement, listed, &self.parsed.symbols);
            }
            return RowKind::Skipped.into();
        }
        if !self.sections.in_code() {
            let message = "this instruction is in a section that holds no code, so it is left out";
            let warning = Diagnostic::warning(Kind::Directive, span_of(statement), message);
            self.note_once("not code", warning.with_help("switch back with `.text`"), statement);
            return RowKind::Skipped.into();
        }
        let listed = if self.listing.words_apply { listed } else { &[] };
        let result = match self.encoder.encode(cursor, &self.parsed.symbols) {
            Ok(ref accepted) => self.emit(accepted, statement, listed),
            Err(error) => Err(error),
        };
        match result {
            Ok(()) => RowKind::Instruction.into(),
            Err(error) if error.kind != Kind::Limit && !listed.is_empty() => {
                self.fall_back(&error, statement, listed).into()
            }
            Err(error) => {
                self.encoder.take_warnings();
                let error = self.with_context(error, statement.peek_word());
                self.fail(error, statement.rest());
                Content::FailedInstruction
            }
        }
    }

    #[inline]
    fn emit(&mut self, accepted: &Accepted, statement: Cursor, listed: &[u32]) -> Fallible<()> {
        let instruction = &accepted.encoded.instruction;
        let is_kept = !listed.is_empty() && agrees(accepted, statement, listed, self.encoder.target());
        if let Some(fixup) = accepted.encoded.fixup {
            self.defer(fixup, accepted, statement, listed, is_kept)?;
        }
        self.add_instruction(instruction, if is_kept { listed } else { instruction.words() });
        if self.counts_registers {
            self.count_registers(statement);
        }
        if self.encoder.has_warnings() {
            for warning in self.encoder.take_warnings().into_iter().filter(|_| !is_kept) {
                self.diagnose(Box::new(warning), statement.rest());
            }
        }
        if !is_kept && (!listed.is_empty() || accepted.rewrite.is_some() || accepted.changes_wave) {
            self.report_changes(accepted, statement, listed);
        }
        Ok(())
    }

    #[inline(never)]
    fn defer(
        &mut self,
        fixup: Fixup,
        accepted: &Accepted,
        statement: Cursor,
        listed: &[u32],
        is_kept: bool,
    ) -> Fallible<()> {
        let line = accepted.rewrite.as_ref().map_or(statement, |rewrite| Cursor::new(&rewrite.text, 0));
        let span = if accepted.rewrite.is_some() { span_of(statement) } else { fixup.span };
        let at_source = |error: Box<Diagnostic>| {
            if span == fixup.span { error } else { error.moved_to(span) }
        };
        let (expression, _) = self.expression(&mut line.within(fixup.span)).map_err(at_source)?;
        if fixup.kind == FixupKind::Branch {
            if self.target.has(Feature::Branch3fBug) {
                self.sections.break_stretch();
            }
            return self.add_fixup(Field::Branch { is_listed: is_kept }, expression.term, span);
        }
        if is_kept {
            return Ok(());
        }
        // In a listing, a lone name that means nothing is a mistyped register, not a relocation.
        let name = line.slice(fixup.span);
        let is_lone_name =
            Cursor::new(name, 0).peek_word() == name && self.parsed.symbols.get(name).is_none();
        let has_symbols = matches!(self.dialect, Dialect::Llvm | Dialect::LlvmMc | Dialect::Mesa);
        if is_lone_name && (!listed.is_empty() || !has_symbols) {
            let message = format!("`{}` is neither a register nor a known symbol", excerpt(name));
            let slip = explain::undefined(name, fixup.span, self.target);
            return Err(at_source(slip.unwrap_or_else(|| Diagnostic::error(Kind::Symbol, span, message))));
        }
        self.add_fixup(Field::Literal { is_relative: expression.is_relative }, expression.term, span)
    }

    #[cold]
    fn report_changes(&mut self, accepted: &Accepted, statement: Cursor, listed: &[u32]) {
        let span = span_of(statement);
        if !listed.is_empty() && !accepted.encoded.instruction.words().starts_with(listed) {
            let words: Vec<String> = listed.iter().map(|word| format!("{word:08x}")).collect();
            let decoded = gfxasm_codec::disassemble_instruction(listed, self.target).unwrap_or_default().0;
            let warning = Diagnostic::warning(
                Kind::Listing,
                span,
                "the text and the listed words disagree; the text is used",
            );
            self.diagnose(warning.with_help(format!("{} is `{decoded}`", words.join(" "))), statement.rest());
        }
        if let Some(rewrite) =
            accepted.rewrite.as_ref().filter(|rewrite| rewrite.change.is_risky || !self.dialect.is_listing())
        {
            let severity = if rewrite.change.is_risky && !self.dialect.is_listing() {
                Severity::Warning
            } else {
                Severity::Note
            };
            let note = Diagnostic::new(severity, Kind::Listing, span, rewrite.change.description);
            let note = note.with_help(format!("it is read as `{}`", rewrite.text));
            self.note_once(
                rewrite.change.description,
                note.with_fix(span, &rewrite.text, "write it as LLVM does"),
                statement,
            );
        }
        if accepted.changes_wave && !self.dialect.is_listing() {
            let lanes = self.encoder.target().wave().lanes();
            let message =
                format!("this lane mask is for wave{lanes}, but earlier ones are for wave{}", 96 - lanes);
            self.note_once("wave", Diagnostic::warning(Kind::WaveSize, span, message), statement);
        }
    }

    fn note_once(&mut self, topic: &'static str, diagnostic: Box<Diagnostic>, statement: Cursor) {
        let diagnostic = self.in_source(diagnostic, statement.rest());
        self.report.add_once(topic, diagnostic);
    }

    /// Takes the listed words of a line whose text cannot be read.
    #[cold]
    fn fall_back(&mut self, error: &Diagnostic, statement: Cursor, listed: &[u32]) -> RowKind {
        self.encoder.take_warnings();
        let span = span_of(statement);
        if matches!(statement.peek_word(), "" | "...") || self.listing.is_past_end {
            let note = Diagnostic::new(
                Severity::Note,
                Kind::Listing,
                span,
                "this is no instruction, so its listed words are used",
            );
            self.report.add_once("unreadable", note);
        } else {
            let message =
                format!("the listed words are used, because the text cannot be read: {}", error.message);
            let mut warning = Box::new(error.clone());
            (warning.severity, warning.kind, warning.message) = (Severity::Warning, Kind::Listing, message);
            self.report.add(warning);
        }
        self.add_listed_words(listed)
    }

    pub fn add_listed_words(&mut self, words: &[u32]) -> RowKind {
        self.contents.add_words(words);
        if Words::is_instruction(words, self.target) { RowKind::Instruction } else { RowKind::Data }
    }

    /// Adds what only the whole program can tell about an unknown mnemonic.
    #[cold]
    fn with_context(&self, mut error: Box<Diagnostic>, mnemonic: &str) -> Box<Diagnostic> {
        if error.kind != Kind::UnknownMnemonic {
            return error;
        }
        if let Some(help) = later_generation_help(mnemonic) {
            error.fix = None;
            return error.with_help(help);
        }
        let macros = self.macros.names().take(if self.report.errors < 100 { 1000 } else { 0 });
        match closest(mnemonic, macros).filter(|_| error.fix.is_none()) {
            Some(similar) => {
                error.with_help(format!("did you mean the macro `{similar}`?")).with_replacement(similar)
            }
            None => error,
        }
    }
}

fn span_of(statement: Cursor) -> Span {
    Span::new(statement.position(), statement.position() + statement.rest().len())
}
