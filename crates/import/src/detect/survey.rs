//! Reads the start of a text to see what it is, without assembling it.

use gfxasm_asm::source::Line;
use gfxasm_asm::{Conditional, Directive};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span, excerpt};
use gfxasm_codec::encode::is_mnemonic;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::target::{Target, TargetError, Wave};

use super::foreign::{self, LANGUAGES, SP3};
use super::headers;
use super::marks::ToolMarks;
use super::plausibility::wave_of_masks;
use crate::detection::{Detection, Dialect, InputKind, Options};
use crate::hex_line;
use crate::listing_line::ListingLine;
use crate::paste::Paste;
use crate::resemblance::looks_like_instruction;
use crate::text::{single_spaced, starts_with_any};

/// Enough to know a text by, and few enough that a large one is not read twice.
const ENOUGH_INSTRUCTIONS: usize = 200;
/// So many instructions and directives do as well: a compiler writes dozens of those for each function.
const ENOUGH_OF_BOTH: (usize, usize) = (40, 150);
/// A dump of registers or intermediate code may come before the first instruction.
const MOST_LINES: usize = 200_000;
/// A text with no instructions in so many lines is not going to show its language later.
const LINES_WITH_MARKS: u32 = 20_000;

pub struct Survey {
    pub kind: InputKind,
    /// The tool that the text comes from, if it turns out to be a listing.
    pub(crate) dialect: Dialect,
    pub(crate) marks: ToolMarks,
    /// The processor that a header names, with that header.
    pub(crate) hint: Option<(Target, String)>,
    /// Where that header is, if it is one that a compiler writes and an assembler checks.
    pub(crate) declaration: Option<Span>,
    /// What a header says, and else what the use of the execution mask suggests.
    pub(crate) stated_wave: Option<Wave>,
    pub(crate) wave: Option<Wave>,
    /// An error for a header that names no processor.
    pub(crate) unknown_processor: Option<Box<Diagnostic>>,
    /// Whether some instructions come with their words.
    pub(crate) has_words: bool,
    pub(crate) has_instructions: bool,
    /// Whether it has a directive such as `.long`.
    pub(crate) has_data: bool,
    refusal: Option<Box<Diagnostic>>,
}

impl InputKind {
    /// Judges by the start of the text. Whatever is not hex counts as assembly.
    pub fn of(text: &str) -> InputKind {
        Survey::of(&Paste::new(text, false)).kind
    }
}

#[derive(Default)]
struct Evidence {
    instructions: usize,
    /// Those with a mnemonic that some processor has.
    known: usize,
    directives: usize,
    has_macros: bool,
    has_data: bool,
    hex_lines: usize,
    first_line: Option<Span>,
    marks: ToolMarks,
    /// A line inside a condition may never be read, so it shows no language and no later GPU.
    open_conditions: usize,
    hint: Option<(Target, String)>,
    declaration: Option<Span>,
    stated_wave: Option<Wave>,
    wave_by_masks: Option<Wave>,
    later_header: Option<Box<Diagnostic>>,
    unknown_processor: Option<Box<Diagnostic>>,
    later_instructions: (usize, Option<Box<Diagnostic>>),
    languages: [(usize, Span); LANGUAGES.len()],
}

impl Survey {
    pub fn of(text: &Paste) -> Survey {
        let mut evidence = Evidence { marks: ToolMarks::new(text.tool), ..Evidence::default() };
        let lines = text.source().lines().filter(|line| !line.whole.is_empty() && !text.is_markup(line));
        for line in lines.take(MOST_LINES) {
            evidence.add(&line);
            let has_both =
                evidence.instructions >= ENOUGH_OF_BOTH.0 && evidence.directives >= ENOUGH_OF_BOTH.1;
            if evidence.instructions >= ENOUGH_INSTRUCTIONS || has_both {
                break;
            }
        }
        let foreign = evidence.foreign();
        let is_hex =
            foreign.is_none() && evidence.instructions + evidence.directives == 0 && evidence.hex_lines > 0;
        let dialect = evidence.marks.tool(evidence.directives > 0);
        let first_line = evidence.first_line.unwrap_or_default();
        let hex = || {
            Diagnostic::error(Kind::Input, first_line, "this is machine code in hex, not assembly")
                .with_help("read it as hex to decode it; on the command line that is `gfxasm disasm`")
        };
        Survey {
            kind: if is_hex { InputKind::Hex } else { InputKind::Assembly },
            dialect,
            hint: evidence.hint,
            declaration: evidence.declaration,
            stated_wave: evidence.stated_wave,
            unknown_processor: evidence.unknown_processor,
            wave: evidence.stated_wave.or(evidence.wave_by_masks),
            has_words: evidence.marks.with_words > 0 && dialect.is_listing(),
            marks: evidence.marks,
            has_instructions: evidence.instructions > 0,
            has_data: evidence.has_data,
            refusal: foreign.or_else(|| is_hex.then(hex)),
        }
    }

    /// What the text is, if that explains why it cannot be assembled.
    pub(crate) fn refusal(&self) -> Option<Box<Diagnostic>> {
        self.refusal.clone()
    }

    /// A note for when the text declares one processor and the caller chose another.
    pub(crate) fn other_target(&self, options: &Options) -> Option<Box<Diagnostic>> {
        let (span, declared, chosen) = (self.declaration?, self.hinted()?, options.target?);
        let message = format!("this was written for {declared}, but is assembled for {chosen}");
        (declared.name() != chosen.name())
            .then(|| Diagnostic::new(Severity::Note, Kind::Directive, span, message))
    }

    pub(crate) fn hinted(&self) -> Option<Target> {
        self.hint.as_ref().map(|hint| hint.0)
    }

    /// What the caller and the headers say, before any trial.
    pub(crate) fn detection(&self, options: &Options) -> Detection {
        let (target, reason) = match (options.target, &self.hint) {
            (Some(target), _) => (target, format!("{target} was chosen.")),
            (None, Some((target, header))) => (*target, format!("The text names {target}: `{header}`.")),
            (None, None) => {
                (options.candidates(None)[0], "Nothing in the text points to a processor.".to_owned())
            }
        };
        Detection::new(InputKind::Assembly, Dialect::Llvm, options.in_wave(target, self.wave), reason)
    }
}

impl Evidence {
    fn add(&mut self, line: &Line) {
        let whole = line.whole.trim_ascii();
        if whole.is_empty() {
            return;
        }
        let listed = ListingLine::new(line);
        let mut cursor = listed.cursor();
        let mut after_label = cursor;
        after_label.advance(after_label.peek_word().len());
        if after_label.eat(b':') && listed.label.is_none() {
            self.marks.add_label(cursor.peek_word());
            cursor = after_label;
        }
        if !line.statement.is_empty() {
            self.first_line.get_or_insert(line.statement_span());
        }
        if looks_like_instruction(cursor.rest()) {
            self.marks.add_instruction(line, &listed);
            self.add_instruction(cursor);
        } else if !line.statement.starts_with('.') && hex_line::is_data(line.statement) {
            self.hex_lines += 1;
            // A listing's own data follows its code.
            if self.instructions > 0 {
                self.marks.add_other(line, &listed);
            }
        } else {
            self.marks.add_other(line, &listed);
            self.add_other(line, whole, cursor.peek_word());
        }
        // Hex shows no language, and has many lines.
        let is_text = whole.starts_with("#version") || !line.statement.bytes().all(is_in_list_of_numbers);
        let is_assignment = after_label.peek() == b'=' && !cursor.peek_word().is_empty();
        let may_be_foreign = self.open_conditions == 0 && !is_assignment && !is_mnemonic(cursor.peek_word());
        if line.number < LINES_WITH_MARKS && is_text && may_be_foreign {
            let text = &*single_spaced(if whole.starts_with("#version") { whole } else { line.statement });
            for (_, seen) in LANGUAGES.iter().zip(&mut self.languages).filter(|pair| pair.0.matches(text)) {
                *seen = (seen.0 + 1, if seen.0 == 0 { line.statement_span() } else { seen.1 });
            }
        }
    }

    fn add_instruction(&mut self, cursor: Cursor) {
        let (word, text) = (cursor.peek_word(), cursor.rest());
        self.instructions += 1;
        self.known += usize::from(is_mnemonic(word));

        if self.open_conditions == 0 && foreign::is_later_mnemonic(word) {
            let span = Span::new(cursor.position(), cursor.position() + text.len());
            self.later_instructions.0 += 1;
            self.later_instructions.1.get_or_insert_with(|| {
                foreign::later_generation(span, &format!("it has `{}`", excerpt(word)))
            });
        }
        self.wave_by_masks = self.wave_by_masks.or_else(|| wave_of_masks(text));
        self.stated_wave = self.stated_wave.or_else(|| headers::declared_wave(text));
    }

    fn add_other(&mut self, line: &Line, whole: &str, word: &str) {
        let whole = &*single_spaced(whole);
        match Directive::named(word) {
            Some(directive) if directive.holds_dwords() => self.has_data = true,
            Some(Directive::Conditional(Conditional::If(..))) => self.open_conditions += 1,
            Some(Directive::Conditional(Conditional::End)) => {
                self.open_conditions = self.open_conditions.saturating_sub(1)
            }
            _ => {}
        }
        let is_directive = word.len() > 1 && word.starts_with('.') && !word.starts_with("..");
        self.directives += usize::from(is_directive && line.statement.starts_with(word));
        self.has_macros |= word == ".macro";
        // The name of a symbol, such as `is_gfx90a`, says nothing about the processor.
        if word == ".set" || (line.number >= LINES_WITH_MARKS && !is_directive && self.hex_lines > 0) {
            return;
        }
        self.stated_wave = self.stated_wave.or_else(|| headers::stated_wave(whole));
        let is_declaration = headers::is_declaration(whole) && self.open_conditions == 0;
        match headers::named_processor(whole) {
            Some(Ok(target)) if self.hint.is_none() || (is_declaration && self.declaration.is_none()) => {
                self.hint = Some((target, excerpt(whole)));
                self.declaration =
                    is_declaration.then(|| Span::new(line.start, line.start + line.whole.len()));
            }
            Some(Err(TargetError::Unsupported(name)))
                if is_declaration || starts_with_any(whole, &["asic(", ".gpu "]) =>
            {
                let evidence = format!("it names {name}");
                self.later_header
                    .get_or_insert_with(|| foreign::later_generation(line.statement_span(), &evidence));
            }
            Some(Err(error)) if whole.starts_with(".gpu ") => {
                self.unknown_processor.get_or_insert_with(|| {
                    Diagnostic::error(Kind::Directive, line.statement_span(), error.to_string())
                });
            }
            _ => {}
        }
    }

    fn foreign(&mut self) -> Option<Box<Diagnostic>> {
        let later = self.later_instructions.0;
        let is_later =
            !self.has_macros && (later > 1 || later * 4 >= self.instructions || self.marks.with_words > 0);
        let later =
            self.later_header.take().or_else(|| self.later_instructions.1.take().filter(|_| is_later));
        let is_sp3 = self.languages[SP3].0 > 0
            && self.instructions > 0
            && self.marks.with_words == 0
            && !self.has_macros;
        let seen = LANGUAGES.iter().zip(self.languages).rev().max_by_key(|(_, seen)| seen.0);
        let other = seen.filter(|_| !self.has_macros).filter(|(_, seen)| {
            seen.0 > self.known && seen.0 * 2 > self.hex_lines && self.marks.with_words == 0
        });
        let language = if is_sp3 { Some((&LANGUAGES[SP3], self.languages[SP3])) } else { other };
        language.map(|(language, seen)| language.refusal(seen.1)).or(later)
    }
}

fn is_in_list_of_numbers(byte: u8) -> bool {
    byte.is_ascii_hexdigit() || matches!(byte, b'x' | b' ' | b',')
}
