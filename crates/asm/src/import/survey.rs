//! Reads the start of a text to see what it is, without assembling it.

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span, excerpt};
use gfxasm_codec::encode::is_mnemonic;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::target::{Target, TargetError, Wave};
use gfxasm_isa::LATER_OPERANDS;

use super::foreign::{self, LANGUAGES, SP3};
use super::headers::{self, tool_of_header};
use super::plausibility::wave_of_masks;
use super::scan::Scan;
use super::{
    CleanText, Detection, Dialect, InputKind, Line, Options, Peeled, hex_line, is_decimal, is_hex,
    looks_like_instruction, single_spaced,
};

/// Enough to know a text by, and few enough that a large one is not read twice.
const ENOUGH_INSTRUCTIONS: usize = 200;
/// So many instructions and directives do as well: a compiler writes dozens of those for each function.
const ENOUGH_OF_BOTH: (usize, usize) = (40, 150);
/// A dump of registers or intermediate code may come before the first instruction.
const MOST_LINES: usize = 200_000;
/// A text with no instructions in so many lines is not going to show its language later.
const LINES_WITH_MARKS: u32 = 20_000;

#[derive(Clone)]
pub struct Survey {
    /// How much of the text decided it, unless that is all of it.
    pub extent: Option<usize>,
    pub kind: InputKind,
    pub dialect: Dialect,
    /// The processor that a header names, with that header.
    pub hint: Option<(Target, String)>,
    /// Where that header is, if it is one that a compiler writes and an assembler checks.
    pub declaration: Option<Span>,
    pub wave: Option<Wave>,
    /// Whether some instructions come with their words.
    pub has_words: bool,
    pub has_instructions: bool,
    refusal: Option<Box<Diagnostic>>,
}

#[derive(Default)]
struct Evidence {
    instructions: usize,
    /// Those with a mnemonic that some processor has.
    known: usize,
    with_words: usize,
    directives: usize,
    has_macros: bool,
    hex_lines: usize,
    first_line: Option<Span>,
    /// The tool that headers, the shape of lines, and the style of labels point to.
    by_header: Option<Dialect>,
    by_shape: Option<Dialect>,
    by_style: Option<Dialect>,
    shape_is_certain: bool,
    hint: Option<(Target, String)>,
    declaration: Option<Span>,
    stated_wave: Option<Wave>,
    wave_by_masks: Option<Wave>,
    later_header: Option<Box<Diagnostic>>,
    later_instructions: (usize, Option<Box<Diagnostic>>),
    languages: [(usize, Span); LANGUAGES.len()],
}

impl Survey {
    pub fn of(text: &CleanText) -> Survey {
        let (mut evidence, mut extent) = (Evidence::default(), None);
        for line in text.lines().filter(|line| !line.is_markup && !line.whole.is_empty()).take(MOST_LINES) {
            evidence.add(&line);
            let has_both =
                evidence.instructions >= ENOUGH_OF_BOTH.0 && evidence.directives >= ENOUGH_OF_BOTH.1;
            if evidence.instructions >= ENOUGH_INSTRUCTIONS || has_both {
                extent = Some(line.start + line.whole.len() + 1);
                break;
            }
        }
        let foreign = evidence.foreign();
        let is_hex =
            foreign.is_none() && evidence.instructions + evidence.directives == 0 && evidence.hex_lines > 0;
        let dialect = if foreign.is_some() { Dialect::Foreign } else { evidence.dialect() };
        let first_line = evidence.first_line.unwrap_or_default();
        let hex = || {
            Diagnostic::error(Kind::Input, first_line, "this is machine code in hex, not assembly")
                .with_help("read it as hex to decode it; on the command line that is `gfxasm disasm`")
        };
        Survey {
            extent,
            kind: if is_hex { InputKind::Hex } else { InputKind::Assembly },
            dialect,
            hint: evidence.hint,
            declaration: evidence.declaration,
            wave: evidence.stated_wave.or(evidence.wave_by_masks),
            has_words: evidence.with_words > 0 && dialect.is_listing(),
            has_instructions: evidence.instructions > 0,
            refusal: foreign.or_else(|| is_hex.then(hex)),
        }
    }

    /// Why the text cannot be assembled at all.
    pub fn refusal(&self) -> Option<Box<Diagnostic>> {
        self.refusal.clone()
    }

    /// Whether instructions have to be tried on several processors.
    pub fn needs_trial(&self, options: &Options) -> bool {
        self.has_words || (options.target.is_none() && self.declaration.is_none())
    }

    /// A note for when the text declares one processor and the caller chose another.
    pub fn other_target(&self, options: &Options) -> Option<Box<Diagnostic>> {
        let (span, declared, chosen) = (self.declaration?, self.hinted()?, options.target?);
        let message = format!("this was written for {declared}, but is assembled for {chosen}");
        (declared.name() != chosen.name())
            .then(|| Diagnostic::new(Severity::Note, Kind::Directive, span, message))
    }

    pub fn hinted(&self) -> Option<Target> {
        self.hint.as_ref().map(|hint| hint.0)
    }

    /// What the caller and the headers say, before any trial.
    pub fn detection(&self, options: &Options) -> Detection {
        let (target, reason) = match (options.target, &self.hint) {
            (Some(target), _) => (target, format!("{target} was chosen.")),
            (None, Some((target, header))) => (*target, format!("The text names {target}: `{header}`.")),
            (None, None) => {
                (options.candidates(None)[0], "Nothing in the text points to a processor.".to_owned())
            }
        };
        Detection::new(InputKind::Assembly, self.dialect, options.in_wave(target, self.wave), reason)
    }
}

impl Evidence {
    fn add(&mut self, line: &Line) {
        let whole = line.whole.trim_ascii();
        if whole.is_empty() {
            return;
        }
        let peeled = Peeled::new(line);
        let mut cursor = peeled.cursor();
        let mut after_label = cursor;
        after_label.advance(after_label.peek_word().len());
        if after_label.eat(b':') && peeled.label.is_none() {
            self.add_label(cursor.peek_word());
            cursor = after_label;
        }
        if !line.statement.is_empty() {
            self.first_line.get_or_insert(line.statement_span());
        }
        if looks_like_instruction(cursor.rest()) {
            self.add_instruction(cursor, &peeled);
        } else if !line.statement.starts_with('.') && hex_line::is_data(line.statement) {
            self.hex_lines += 1;
        } else {
            self.add_other(line, whole, cursor.peek_word());
            self.by_header = self.by_header.or(peeled.label.map(|_| Dialect::Objdump));
        }
        // Hex shows no language, and has many lines.
        let is_text = whole.starts_with("#version") || !line.statement.bytes().all(is_in_list_of_numbers);
        if line.number < LINES_WITH_MARKS && is_text && !is_mnemonic(cursor.peek_word()) {
            let text = &*single_spaced(if whole.starts_with("#version") { whole } else { line.statement });
            for (_, seen) in LANGUAGES.iter().zip(&mut self.languages).filter(|pair| pair.0.matches(text)) {
                *seen = (seen.0 + 1, if seen.0 == 0 { line.statement_span() } else { seen.1 });
            }
        }
    }

    fn add_label(&mut self, name: &str) {
        let is_numbered = |rest: &str| {
            rest.split_once('_').is_some_and(|(one, other)| is_decimal(one) && is_decimal(other))
        };
        let style = match (name.strip_prefix("label_"), name.strip_prefix("BB"), name.strip_prefix(".L")) {
            (Some(offset), ..) if offset.len() >= 4 && is_hex(offset) => Dialect::Amd,
            (_, Some(number), _) if is_decimal(number) => Dialect::Aco,
            (_, Some(numbers), _) if is_numbered(numbers) => Dialect::Mesa,
            (.., Some(numbers)) if is_numbered(numbers) => Dialect::Clrx,
            _ => return,
        };
        self.by_style.get_or_insert(style);
    }

    fn add_instruction(&mut self, cursor: Cursor, peeled: &Peeled) {
        let (word, text) = (cursor.peek_word(), cursor.rest());
        self.instructions += 1;
        self.known += usize::from(is_mnemonic(word));
        self.with_words += usize::from(!peeled.words.is_empty());
        if peeled.is_certain && !self.shape_is_certain {
            (self.by_shape, self.shape_is_certain) = (peeled.shape, true);
        }
        self.by_shape = self.by_shape.or(peeled.shape);
        let later_operand = || LATER_OPERANDS.pairs().map(|pair| pair.0).find(|name| text.has(name));
        if let Some(found) = foreign::is_later_mnemonic(word).then_some(word).or_else(later_operand) {
            let span = Span::new(cursor.position(), cursor.position() + text.len());
            self.later_instructions.0 += 1;
            self.later_instructions.1.get_or_insert_with(|| {
                foreign::later_generation(span, &format!("it has `{}`", excerpt(found)))
            });
        }
        self.wave_by_masks = self.wave_by_masks.or_else(|| wave_of_masks(text));
    }

    fn add_other(&mut self, line: &Line, whole: &str, word: &str) {
        let whole = &*single_spaced(whole);
        self.by_header = self.by_header.or_else(|| tool_of_header(whole));
        let is_directive = word.len() > 1 && word.starts_with('.') && !word.starts_with("..");
        self.directives += usize::from(is_directive && line.statement.starts_with(word));
        self.has_macros |= word == ".macro";
        // The name of a symbol, such as `is_gfx90a`, says nothing about the processor.
        if word == ".set" || (line.number >= LINES_WITH_MARKS && !is_directive && self.hex_lines > 0) {
            return;
        }
        self.stated_wave = self.stated_wave.or_else(|| headers::stated_wave(whole));
        let is_declaration = headers::is_declaration(whole);
        match headers::named_processor(whole) {
            Some(Ok(target)) if self.hint.is_none() || (is_declaration && self.declaration.is_none()) => {
                self.hint = Some((target, excerpt(whole)));
                self.declaration = (is_declaration && !whole.has("generic"))
                    .then(|| Span::new(line.start, line.start + line.whole.len()));
            }
            Some(Err(TargetError::Unsupported(name))) if is_declaration || whole.starts_with("asic(") => {
                let evidence = format!("it names {name}");
                self.later_header
                    .get_or_insert_with(|| foreign::later_generation(line.statement_span(), &evidence));
            }
            _ => {}
        }
    }

    fn dialect(&self) -> Dialect {
        let shape =
            self.by_shape.filter(|_| self.shape_is_certain || self.with_words * 3 >= self.instructions);
        // A program for LLVM's assembler may name its labels as a tool does.
        let style = self.by_style.filter(|_| self.directives == 0 || shape.is_some());
        match (self.by_header, shape) {
            (_, Some(shape @ (Dialect::LlvmMc | Dialect::Gdb | Dialect::Umr | Dialect::Clrx))) => shape,
            (Some(Dialect::Llvm), Some(shape)) => shape,
            (Some(tool), _) => tool,
            (None, Some(Dialect::Amd)) => Dialect::Amd,
            (None, _) => style.or(shape).unwrap_or(Dialect::Llvm),
        }
    }

    fn foreign(&mut self) -> Option<Box<Diagnostic>> {
        let later = self.later_instructions.0;
        let is_later =
            !self.has_macros && (later > 1 || later * 4 >= self.instructions || self.with_words > 0);
        let later =
            self.later_header.take().or_else(|| self.later_instructions.1.take().filter(|_| is_later));
        let is_sp3 =
            self.languages[SP3].0 > 0 && self.instructions > 0 && self.with_words == 0 && !self.has_macros;
        let seen = LANGUAGES.iter().zip(self.languages).rev().max_by_key(|(_, seen)| seen.0);
        let other = seen
            .filter(|_| !self.has_macros)
            .filter(|(_, seen)| seen.0 > self.known && seen.0 * 2 > self.hex_lines && self.with_words == 0);
        let language = if is_sp3 { Some((&LANGUAGES[SP3], self.languages[SP3])) } else { other };
        language.map(|(language, seen)| language.refusal(seen.1)).or(later)
    }
}

fn is_in_list_of_numbers(byte: u8) -> bool {
    byte.is_ascii_hexdigit() || matches!(byte, b'x' | b' ' | b',')
}
