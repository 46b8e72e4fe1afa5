//! Reads the lines of a paste, many of which may not be statements.

use foldhash::HashSet;
use gfxasm_asm::source::{Line, Lines};
use gfxasm_asm::{Block, Directive, RowKind, Source, symbol_name};
use gfxasm_codec::Target;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{NoSymbols, evaluate};
use gfxasm_isa::Flow;

use super::found::Found;
use super::listed::{Listed, ListedLine};
use super::names::{ListedNames, Scope};
use crate::detection::Dialect;
use crate::edits::{Edits, NEXT, NOTHING, SpanMap};
use crate::listing_line::{Heading, ListingLine, repeat_count};
use crate::paste::Paste;
use crate::resemblance::looks_like_instruction;

/// CLRX directives after which all is metadata, up to the next `.text`.
const CLRX_METADATA: [&str; 8] =
    [".amd", ".amdcl2", ".gallium", ".rocm", ".kernel", ".globaldata", ".rwdata", ".data"];

/// How much of a paste is taken for a tool's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Only markup, and what is left of a compiler's output in an excerpt.
    Markup,
    /// Also labels, which may then repeat.
    Labels,
    /// All that is no statement. Without `has_words`, listed words are for another processor and never used.
    Listing { dialect: Dialect, has_words: bool },
}

/// The statements of a paste, and what it says about them.
pub(crate) struct Extraction {
    pub statements: Source<'static>,
    pub to_paste: SpanMap,
    /// What made the statements, with the notices about it.
    pub edits: Edits,
    pub listed: Listed,
    /// Whether another target would have given other statements.
    pub depends_on_target: bool,
}

pub(crate) fn extract(paste: &Paste, extent: Extent, target: Target) -> Extraction {
    let (dialect, has_words) = match extent {
        Extent::Listing { dialect, has_words } => (dialect, has_words),
        _ => (Dialect::Llvm, false),
    };
    let mut reader = Reader {
        written: paste.written.text(),
        dialect,
        has_words,
        target,
        place: Place::default(),
        names: ListedNames::default(),
        found: Found::default(),
    };
    let mut lines = paste.source().lines();
    while let Some(line) = lines.next() {
        match line.statement {
            "" => {}
            _ if paste.is_markup(&line) => reader.found.drop(line.statement_span()),
            _ if dialect.is_listing() => reader.listing_line(&line, &mut lines),
            _ => reader.statement(line.number, Cursor::new(line.statement, line.statement_start)),
        }
    }
    let Reader { mut names, mut found, .. } = reader;
    found.drop_unused_settings(&mut names);
    found.report_dropped();
    if extent != Extent::Markup {
        found.listed.defined = names.settle(&mut found.edits);
    }
    let Found { mut edits, listed, depends_on_target, .. } = found;
    let (statements, to_paste) = edits.apply(paste.source().text());
    Extraction { statements: Source::new(statements), to_paste, edits, listed, depends_on_target }
}

/// Whether a statement that the assembler rejects may be one that [`Extent::Markup`] takes out.
pub(crate) fn is_left_over(statement: &str) -> bool {
    let word = Cursor::new(statement, 0).peek_word();
    is_ellipsis(statement)
        || statement.ends_with(':')
        || Block::holds(word)
        || matches!(Directive::named(word), Some(Directive::Target))
}

struct Reader<'a> {
    written: &'a str,
    dialect: Dialect,
    has_words: bool,
    target: Target,
    place: Place<'a>,
    names: ListedNames<'a>,
    found: Found<'a>,
}

/// What the lines so far say about the next.
#[derive(Default)]
struct Place<'a> {
    scope: Scope,
    is_past_end: bool,
    /// In a compiler's intermediate form, or in CLRX's metadata.
    is_intermediate: bool,
    is_metadata: bool,
    /// The address of the last line that had one, and where that line's words end.
    addresses: Option<(u64, u64)>,
    /// The line before and its text, if that is an instruction.
    latest: Option<(u32, &'a str)>,
    /// The lines of blocks and bodies are the assembler's business.
    block: Option<Block>,
    open_bodies: usize,
    macros: HashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn listing_line(&mut self, line: &Line<'a>, rest: &mut Lines<'a>) {
        let mut listed = ListingLine::new(line);
        listed.step_over_odd_bytes();
        let is_label_or_words = listed.label.is_some() || listed.text.is_empty();
        let span = if is_label_or_words { line.statement_span() } else { listed.span() };
        if span.start as usize > line.statement_start {
            self.found.edits.replace(Span::new(line.statement_start, listed.start), "");
        }
        if self.place.block.is_some() || self.place.open_bodies > 0 {
            return self.statement(line.number, listed.cursor());
        }

        let latest = self.place.latest.take();
        self.place.pass(line, &listed);
        let is_only_words =
            listed.text.is_empty() && listed.address.is_some() && listed.shape == Some(self.dialect);
        if self.place.is_intermediate {
            self.found.drop(span);
        } else if let Some(name) = listed.label {
            self.place.is_past_end = false;
            match Cursor::new(name, 0).identifier() == Some(name) {
                true => self.names.add_label(name, span, ":", self.place.scope),
                false => self.found.keep_as_label(line.number, span),
            }
        } else if let Some(count) = repeat_count(listed.text) {
            self.repeat(line.number, span, count, latest);
        } else if listed.text == "..." && self.dialect == Dialect::Objdump {
            self.elided_zeros(span, rest.clone());
        } else if is_ellipsis(listed.text) && listed.words.is_empty() {
            self.found.elide(span);
        } else if self.is_statement(&listed) {
            self.join_continuations(&mut listed, rest);
            if self.dialect == Dialect::Clrx && listed.words.is_empty() {
                self.split_statements(line);
            }
            self.listed_statement(line.number, listed);
        } else if is_only_words && self.dialect != Dialect::Gdb && self.has_words {
            self.found.take_words(line.number, span, &listed, self.target);
        } else if let Some((name, value)) = setting(listed.cursor()) {
            self.names.add_use(value, self.place.scope);
            self.found.settings.push((self.found.statements, span, name));
        } else {
            self.found.drop(span);
        }
    }

    /// Whether a line is an instruction, a label, a directive or a macro call.
    fn is_statement(&mut self, listed: &ListingLine) -> bool {
        let mut cursor = listed.cursor();
        let has_label = std::iter::from_fn(|| label(&mut cursor)).count() > 0;
        let word = cursor.peek_word();
        let is_instruction = looks_like_instruction(cursor.rest());
        if self.dialect == Dialect::Clrx {
            self.place.is_metadata = CLRX_METADATA.contains(&word)
                || (self.place.is_metadata && !is_instruction && word != ".text");
            if self.place.is_metadata && ![".macro", ".set"].contains(&word) {
                return false;
            }
        }
        // Tools have directives of their own.
        if word.starts_with('.') && word.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            return Directive::named(word).is_some() || self.place.macros.contains(word);
        }
        // Debuggers put addresses before source lines, register dumps and relocations too.
        let has_address_first = listed.shape == Some(Dialect::Listing) && listed.address.is_some();
        let is_prose = listed.has_leading_words
            || listed.text.contains(" = ")
            || (has_address_first && (listed.words.is_empty() || self.dialect != Dialect::Listing));
        let is_marked = listed.shape.is_some() && !listed.text.is_empty() && !is_prose;
        self.place.is_past_end &= !(has_label && (is_instruction || cursor.at_end()));
        is_instruction
            || is_marked
            || self.place.macros.contains(word)
            || (has_label && cursor.at_end())
            || is_function_name(listed.text)
    }

    /// In CLRX, `;` parts statements. What is no instruction is left as the comment that it was meant to be.
    fn split_statements(&mut self, line: &Line) {
        let mut at = line.statement_span().end as usize;
        // In the tidied text, a `#` comment starts with `;` too.
        let written = &self.written[..line.start + line.whole.len()];
        while let Some(rest) = written[at..].trim_ascii_start().strip_prefix(';') {
            let statement = &rest[..rest.find([';', '#']).unwrap_or(rest.len())];
            if Mnemonic::find(Cursor::new(statement, 0).peek_word()).is_none() {
                break;
            }
            at = written.len() - rest.len();
            self.found.edits.replace(Span::new(at - 1, at), &NEXT.to_string());
            at += statement.len();
        }
    }

    /// umr, and objdump with long instructions, continue the words on lines of their own.
    fn join_continuations(&mut self, listed: &mut ListingLine<'a>, rest: &mut Lines<'a>) {
        while !listed.words.is_empty() {
            let mut ahead = rest.clone();
            let Some(line) = ahead.find(|line| !line.statement.is_empty()) else { break };
            if Mnemonic::find(Cursor::new(line.statement, 0).peek_word()).is_some() {
                break;
            }
            let more = ListingLine::new(&line);
            let is_cut_off =
                || !self.has_words || matches!(decode(&listed.words, self.target), Decoded::CutOff { .. });
            let is_only_words = more.text.is_empty() && !more.words.is_empty();
            self.found.depends_on_target |= is_only_words;
            let continues = is_only_words && (line.whole.contains(";;") || is_cut_off());
            if !continues || !listed.words.append(&more.words) {
                break;
            }
            self.found.edits.replace(line.statement_span(), NOTHING);
            *rest = ahead;
        }
    }

    fn listed_statement(&mut self, number: u32, listed: ListingLine<'a>) {
        let (mut cursor, is_past_end) = (listed.cursor(), self.place.is_past_end);
        while label(&mut cursor).is_some() {}
        let word = cursor.peek_word();
        let has_words = self.has_words && !listed.words.is_empty() && !cursor.at_end();
        if has_words && (word.is_empty() || word == "..." || cursor.at_number()) {
            return self.found.take_words(number, cursor.rest_span(), &listed, self.target);
        }
        let ends = self.place.scope.ends;
        self.statement(number, listed.cursor());
        self.place.is_past_end |= !listed.words.is_empty() && self.place.scope.ends > ends;
        if !cursor.at_end() && !word.starts_with('.') && !self.place.macros.contains(word) {
            self.place.latest = Some((number, cursor.rest()));
            self.found.listed.lines.extend(has_words.then_some(ListedLine {
                number,
                words: listed.words,
                is_past_end,
            }));
        }
    }

    /// Notes what a statement defines and opens, and drops it if it only looks like one.
    fn statement(&mut self, number: u32, mut cursor: Cursor<'a>) {
        let place = &mut self.place;
        if let Some(block) = place.block {
            place.block.take_if(|_| cursor.peek_word() == block.end);
            return;
        }
        if is_ellipsis(cursor.rest()) {
            return self.found.elide(cursor.rest_span());
        }
        if place.open_bodies == 0 && is_function_name(cursor.rest()) {
            return self.found.keep_as_label(number, cursor.rest_span());
        }
        while let Some((name, span)) = label(&mut cursor) {
            let is_plain =
                span.range().len() == name.len() && !name.starts_with(|first: char| first.is_ascii_digit());
            if is_plain && place.open_bodies == 0 {
                self.names.add_label(name, span, "", place.scope);
            }
        }
        let (span, word) = (cursor.rest_span(), cursor.peek_word());
        cursor.advance(word.len());
        match word.starts_with('.').then(|| Directive::named(word)).flatten() {
            Some(Directive::Block(block)) => place.block = Some(block),
            Some(Directive::Macro) => {
                place.macros.insert(cursor.peek_word());
                place.open_bodies += 1;
            }
            Some(Directive::Repeat(_)) => place.open_bodies += 1,
            Some(Directive::EndMacro | Directive::EndRepeat) => {
                place.open_bodies = place.open_bodies.saturating_sub(1)
            }
            Some(Directive::Assign { .. }) => self.names.add_symbol(cursor.peek_word()),
            // The importer has read it, and says so if another processor is chosen.
            Some(Directive::Target)
                if Target::all()
                    .chain(Target::generic())
                    .any(|known| cursor.rest().contains(known.name())) =>
            {
                return self.found.edits.replace(span, NOTHING);
            }
            // A paste may start inside a kernel descriptor.
            None if word.starts_with('.') && Block::holds(word) => return self.found.drop(span),
            None if cursor.peek() == b'=' => self.names.add_symbol(word),
            _ => {}
        }
        self.names.add_use(cursor, place.scope);
        let form = Mnemonic::find(word).and_then(|mnemonic| mnemonic.forms.first());
        place.scope.ends += u32::from(form.is_some_and(|form| form.operation().flow == Flow::End));
        self.found.statements += 1;
    }

    /// ACO's `(then repeated N times)`.
    fn repeat(&mut self, number: u32, span: Span, count: u64, latest: Option<(u32, &str)>) {
        let Found { edits, listed, .. } = &mut self.found;
        let Some((line, text)) = latest else {
            edits.replace(span, NOTHING);
            edits.kinds.push((number, RowKind::Skipped, RowKind::Error));
            return edits.report.add(Diagnostic::error(
                Kind::Listing,
                span,
                "there is no instruction on the line before to repeat",
            ));
        };
        edits.replace(span, &format!(".rept {}{NEXT}{text}{NEXT}.endr", count.min(i64::MAX as u64)));
        let words = listed.of_line(line).map(|line| ListedLine { number, ..line.clone() });
        listed.lines.extend(words);
    }

    /// objdump's `...`, which stands for zeros up to the next address.
    fn elided_zeros(&mut self, span: Span, rest: Lines) {
        let next = rest.take(4).find_map(|line| ListingLine::new(&line).address);
        let known_end = self.place.addresses.filter(|_| self.has_words);
        let length =
            known_end.zip(next).and_then(|((_, end), next)| i64::try_from(next.checked_sub(end)?).ok());
        let (text, message) = match length {
            Some(length) => (
                format!(".zero {length}"),
                format!("this stands for {length} bytes of zeros, up to the next address"),
            ),
            None => (NOTHING.to_owned(), "zeros are left out here, and no address tells how many".to_owned()),
        };
        self.place.addresses = next.map(|next| (next, next));
        self.found.edits.replace(span, &text);
        self.found.edits.report.add(Diagnostic::new(Severity::Note, Kind::Listing, span, message));
    }
}

impl Place<'_> {
    /// A heading, or an address that goes back, starts another shader.
    fn pass(&mut self, line: &Line, listed: &ListingLine) {
        let heading = listed.shape.is_none().then(|| Heading::of(line.statement)).flatten();
        let goes_back = listed.address.zip(self.addresses).is_some_and(|(address, (last, _))| address < last);
        if heading.is_some() || goes_back {
            self.scope.part += 1;
            (self.addresses, self.is_past_end) = (None, false);
        }
        self.is_intermediate = heading
            .map_or(self.is_intermediate, |heading| heading == Heading::Intermediate)
            && listed.words.is_empty();
        if let Some(address) = listed.address {
            self.addresses = Some((address, address.saturating_add(4 * listed.words.len() as u64)));
        }
    }
}

/// Takes `name:`, and gives the name's place.
fn label<'a>(cursor: &mut Cursor<'a>) -> Option<(&'a str, Span)> {
    let mut ahead = *cursor;
    let label = (symbol_name(&mut ahead)?, ahead.since(cursor.position()));
    ahead.eat(b':').then(|| {
        *cursor = ahead;
        label
    })
}

/// The two sides of `name = expression`.
fn setting(mut cursor: Cursor<'_>) -> Option<(&str, Cursor<'_>)> {
    let name = cursor.identifier().filter(|name| *name != "." && cursor.eat(b'='))?;
    let mut rest = cursor;
    (evaluate(&mut rest, &NoSymbols).is_ok() && rest.at_end()).then_some((name, cursor))
}

/// Whether a line is like `void scale<float>(float*):`, as Compiler Explorer shows a function's label.
fn is_function_name(text: &str) -> bool {
    let signature = text.strip_suffix(':').map(|name| name.trim_end_matches(" const"));
    let is_signature = signature.is_some_and(|name| name.ends_with(')') && name.contains('('));
    is_signature
        && !looks_like_instruction(text)
        && Cursor::new(text, 0)
            .identifier()
            .is_some_and(|word| !word.starts_with('.') && Mnemonic::find(word).is_none())
}

/// Whether a line is like `...` or `[...]`.
fn is_ellipsis(text: &str) -> bool {
    let dots = text.trim_matches(['[', ']', '(', ')', '<', '>']);
    dots.len() >= 3 && dots.bytes().all(|byte| byte == b'.')
}
