//! Turns the numbers of a text into bytes, in the order in which they are written.

use gfxasm_asm::limits::{self, MAX_ERRORS, MAX_INPUT_BYTES};
use gfxasm_asm::source::Line;
use gfxasm_asm::{Directive, Report};
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Severity, Span, counted, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{NoSymbols, evaluate};

use super::origins::Origins;
use super::style::Style;
use crate::detect::Survey;
use crate::detection::{ByteOrder, Dialect};
use crate::hex_line::{Scanner, Shape, Token};
use crate::listing_line::{ListingLine, repeat_count};
use crate::paste::Paste;
use crate::resemblance::looks_like_instruction;

#[derive(Default)]
pub(crate) struct HexReader {
    /// In the order written, before the byte order is applied.
    pub bytes: Vec<u8>,
    pub origins: Origins,
    pub report: Report,
}

/// The form, the byte order that it usually has, and whether that is all but certain.
type Form = (Dialect, ByteOrder, bool);

/// A row of a dump: its address, where its bytes start, and the `*` after it.
struct DumpRow<'a> {
    address: &'a str,
    start: usize,
    repeat: Option<Line<'a>>,
}

impl HexReader {
    pub fn read(&mut self, text: &Paste) -> Fallible<Form> {
        let style = Style::of(text);
        let mut scanner = Scanner { has_offsets: style.has_offsets, ..Scanner::default() };
        let mut previous: Option<DumpRow> = None;
        for line in text.source().lines() {
            let first_array = scanner.declaration;
            let shape = scanner.scan(&line, text.is_markup(&line));
            if first_array
                .is_some_and(|first| scanner.declaration.is_some_and(|now| !std::ptr::eq(first, now)))
                && !self.bytes.is_empty()
            {
                let warning = Diagnostic::warning(
                    Kind::Input,
                    line.statement_span(),
                    "another array starts here; only the first is decoded",
                );
                self.report.add(warning.with_help("paste one array at a time"));
                let rest = text
                    .source()
                    .lines()
                    .filter(|later| later.start >= line.start && !later.statement.is_empty());
                self.origins.skipped.extend(rest.map(|later| later.number));
                break;
            }
            match (shape, &mut previous) {
                (Shape::Blank, _) => continue,
                (Shape::Repeat, Some(row)) => row.repeat = Some(line),
                (Shape::Other | Shape::Repeat, _) => {
                    let is_among_values =
                        style.has_values() && (scanner.declaration.is_some() || !self.bytes.is_empty());
                    if is_among_values && line.statement.ends_with(',') && !line.statement.contains('=') {
                        let message = "this line is left out, because it is not a list of plain numbers";
                        self.report.add_once(
                            "element",
                            Diagnostic::warning(Kind::Input, line.statement_span(), message),
                        );
                    }
                    self.origins.skipped.push(line.number);
                }
                (Shape::Removed, _) if style.has_kept_lines => {
                    let message = "this line is left out, because the patch removes it";
                    self.report.add_once(
                        "removed",
                        Diagnostic::new(Severity::Note, Kind::Input, line.statement_span(), message),
                    );
                    self.origins.skipped.push(line.number);
                }
                _ => {
                    if let Some(address) = scanner.address {
                        previous.take().map_or(Ok(()), |row| self.continue_dump(&row, address, &line))?;
                        previous = Some(DumpRow { address, start: self.bytes.len(), repeat: None });
                    }
                    let swaps_pairs = scanner.address.is_some() && !scanner.address_has_colon;
                    for token in &scanner.tokens {
                        self.origins.tokens.push((self.bytes.len() as u32, token.span));
                        self.add(token, &style, swaps_pairs).unwrap_or_else(|error| self.report.add(error));
                        self.check_limits(token.span)?;
                    }
                    self.end_line(&line);
                }
            }
            if let Shape::Broken(span) = shape {
                let message =
                    format!("`{}` is not a hex number", excerpt(&text.source().text()[span.range()]));
                self.report.add(Diagnostic::error(Kind::Input, span, message));
                self.check_limits(span)?;
                previous = None;
            }
        }
        if let Some(line) = previous.and_then(|row| row.repeat) {
            self.report.add(Diagnostic::warning(
                Kind::Input,
                line.statement_span(),
                "no address follows to tell how often the row repeats",
            ));
        }
        if let Some(first) = text
            .source()
            .lines()
            .find(|line| !line.statement.is_empty())
            .filter(|_| self.bytes.is_empty() && self.report.errors == 0)
        {
            return Err(Diagnostic::error(Kind::Input, first.statement_span(), "there is no hex in this text")
                .with_help("hex may be dwords such as `bf810000`, bytes, a C or Rust array, or the output of xxd or hexdump"));
        }
        if self.bytes.is_empty()
            && self.report.errors == 0
            && let Some(error) = text.commented_code(Severity::Error)
        {
            return Err(error);
        }
        let dialect = match style.usual_order() {
            _ if style.is_array => Dialect::Array,
            _ if style.has_addresses => Dialect::Dump,
            ByteOrder::Big => Dialect::Dwords,
            ByteOrder::Little => Dialect::Bytes,
        };
        Ok((dialect, style.usual_order(), style.has_values()))
    }

    fn end_line(&mut self, line: &Line) {
        self.origins.lines.push((line.number, self.bytes.len() as u32));
    }

    fn check_limits(&self, span: Span) -> Fallible<()> {
        if self.report.errors >= MAX_ERRORS {
            Err(limits::too_many_errors(span))
        } else {
            check_size(self.bytes.len() as u64, span)
        }
    }

    fn add(&mut self, token: &Token, style: &Style, swaps_pairs: bool) -> Fallible<()> {
        let error = |problem: &str| {
            Diagnostic::error(Kind::Input, token.span, format!("`{}` {problem}", excerpt(token.digits)))
        };
        if token.has_prefix || style.has_values() {
            let (radix, unit) = (if token.has_prefix { 16 } else { 10 }, style.unit());
            let mut digits = token.digits.chars().filter_map(|digit| digit.to_digit(radix));
            let value =
                digits.try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
            let value = value.filter(|value| unit == 8 || value >> (8 * unit) == 0);
            let value = value.ok_or_else(|| error(&format!("does not fit in {} bits", 8 * unit)))?;
            if radix == 10 && token.digits.starts_with('0') && value > 7 {
                return Err(error("may be octal, decimal or hex; write it with `0x`"));
            }
            match unit {
                1 | 2 => self.bytes.extend(&value.to_le_bytes()[..unit]),
                _ => self.bytes.extend(&value.rotate_left(32).to_be_bytes()[..unit]),
            }
            return Ok(());
        }
        let (width, is_dwords) = (token.digits.len(), style.usual_order() == ByteOrder::Big);
        let is_trailing_byte = width == 2 && token.span.start >= style.last_wide;
        if is_dwords && token.digits == "0" {
            self.bytes.extend([0; 4]);
        } else if is_dwords && width % 8 != 0 && !is_trailing_byte && !(style.has_addresses && width % 2 == 0)
        {
            let error = error(&format!("has {}, and a dword has 8", counted(width as u64, "digit")));
            return Err(if width < 8 {
                error.with_replacement(format!("{:0>8}", token.digits))
            } else {
                error
            });
        } else if width % 2 != 0 {
            return Err(error("has an odd number of digits, and a byte has 2"));
        } else {
            let start = self.bytes.len();
            self.bytes.extend(
                (0..width).step_by(2).filter_map(|at| u8::from_str_radix(&token.digits[at..at + 2], 16).ok()),
            );
            // Plain hexdump and od show 16-bit values, where xxd shows pairs of bytes.
            if swaps_pairs && width == 4 {
                self.bytes.swap(start, start + 1);
            }
        }
        Ok(())
    }

    /// Fills in the rows that a `*` hides, and checks that the dump has no hole.
    fn continue_dump(&mut self, row: &DumpRow, address: &str, line: &Line) -> Fallible<()> {
        let length = (self.bytes.len() - row.start) as u64;
        let step = |radix| {
            u64::from_str_radix(address, radix)
                .ok()?
                .checked_sub(u64::from_str_radix(row.address, radix).ok()?)
        };
        let Some(star) = row.repeat.filter(|_| length > 0) else {
            let steps = || [16, 8, 10].into_iter().filter_map(step);
            if length > 0 && line.statement.len() == address.len() && steps().any(|step| step + 1 == length) {
                // Half of the last 16-bit value lies past the end.
                self.bytes.pop();
                self.origins.lines.last_mut().into_iter().for_each(|line| line.1 -= 1);
            } else if length > 0 && !steps().any(|step| step == length || step.wrapping_mul(4) == length) {
                let message = format!(
                    "this address does not follow from the {} on the row before",
                    counted(length, "byte")
                );
                self.report
                    .add_once("hole", Diagnostic::warning(Kind::Input, line.statement_span(), message));
            }
            return Ok(());
        };
        let is_octal = self.has_octal_addresses(row, address);
        let total = step(if is_octal { 8 } else { 16 }).filter(|&total| total >= length);
        let total = total.ok_or_else(|| {
            Diagnostic::error(Kind::Input, line.statement_span(), "this address is not past the repeated row")
        })?;
        check_size((row.start as u64).saturating_add(total), star.statement_span())?;
        self.origins.tokens.push((self.bytes.len() as u32, star.statement_span()));
        self.repeat_from(row.start, total as usize);
        self.end_line(&star);
        Ok(())
    }

    /// od counts in octal. The bytes so far tell, unless the first row is the one that repeats.
    fn has_octal_addresses(&self, row: &DumpRow, next: &str) -> bool {
        let is_possible = next.len() == 7 && u64::from_str_radix(next, 8).is_ok_and(|next| next % 4 == 0);
        let is_od_row = self.origins.tokens.last().is_some_and(|token| token.1.range().len() != 4);
        match row.start {
            0 => is_possible && is_od_row,
            start => is_possible && u64::from_str_radix(row.address, 8) == Ok(start as u64),
        }
    }

    /// Repeats the bytes from `start` on until there are `total` of them.
    fn repeat_from(&mut self, start: usize, total: usize) {
        while self.bytes.len() > start && self.bytes.len() - start < total {
            let have = self.bytes.len() - start;
            self.bytes.extend_from_within(start..start + have.min(total - have));
        }
    }

    /// Takes the words of a listing, whatever its text says.
    pub fn read_listing(&mut self, text: &Paste, survey: &Survey) -> Fallible<Form> {
        let (mut latest, mut addresses) = (0, None);
        for line in text.source().lines().filter(|line| !line.statement.is_empty()) {
            if text.is_markup(&line) {
                self.origins.skipped.push(line.number);
                continue;
            }
            let (listed, span) = (ListingLine::new(&line), line.statement_span());
            let is_instruction = looks_like_instruction(listed.text);
            if let Some(count) = repeat_count(listed.text) {
                let total = count.saturating_add(1).saturating_mul((self.bytes.len() - latest) as u64);
                check_size(total.saturating_add(latest as u64), span)?;
                self.repeat_from(latest, total as usize);
            } else if !listed.words.is_empty()
                && (is_instruction
                    || !listed.has_leading_words
                    || listed.text.is_empty() && survey.dialect == Dialect::Listing)
            {
                let next =
                    listed.address.map(|address| address.saturating_add(4 * listed.words.len() as u64));
                // A longer gap is padding, or lines that were left out.
                if let Some(missing @ 1..=16) = std::mem::replace(&mut addresses, next)
                    .zip(listed.address)
                    .and_then(|(end, address)| address.checked_sub(end))
                {
                    let message = format!(
                        "by the addresses, {} missing before this line",
                        counted(missing, "byte") + if missing == 1 { " is" } else { " are" }
                    );
                    self.report.add_once("hole", Diagnostic::warning(Kind::Input, span, message));
                }
                latest = self.bytes.len();
                self.origins
                    .tokens
                    .push((latest as u32, Span::new(line.start, line.start + line.whole.len())));
                self.bytes.extend(listed.words.iter().flat_map(|word| word.to_be_bytes()));
            } else if let Some(bytes) = listed.address.and_then(|_| trailing_bytes(listed.text)) {
                self.bytes.extend(bytes);
            } else if let Some(words) = listed_data(listed.cursor()) {
                self.origins.tokens.push((self.bytes.len() as u32, span));
                self.bytes.extend(words.iter().flat_map(|word| word.to_be_bytes()));
                addresses = None;
            } else if is_instruction {
                let message = if survey.has_words {
                    "this instruction is listed without its words"
                } else {
                    "this is assembly, not machine code"
                };
                return Err(Diagnostic::error(Kind::Input, span, message)
                    .with_help("assemble it instead; on the command line that is `gfxasm asm`"));
            } else {
                self.origins.skipped.push(line.number);
                continue;
            }
            self.end_line(&line);
        }
        if self.bytes.is_empty() {
            return Err(Diagnostic::error(Kind::Input, Span::default(), "there is no hex in this text"));
        }
        Ok((if survey.dialect.is_listing() { survey.dialect } else { Dialect::Dwords }, ByteOrder::Big, true))
    }
}

/// Hex may hold as much code as a binary file may.
fn check_size(bytes: u64, span: Span) -> Fallible<()> {
    if bytes <= MAX_INPUT_BYTES as u64 { Ok(()) } else { Err(limits::input_too_large().moved_to(span)) }
}

/// The bytes in `01 02  .byte 0x01, 0x02`, with which a listing may end.
fn trailing_bytes(text: &str) -> Option<Vec<u8>> {
    text.split_once(".byte")?
        .0
        .split_ascii_whitespace()
        .map(|byte| u8::from_str_radix(byte, 16).ok())
        .collect()
}

/// The values in `.long 1, 2`, as a disassembler writes words that it does not know.
fn listed_data(mut cursor: Cursor) -> Option<Vec<u32>> {
    Directive::named(cursor.identifier()?).filter(|directive| directive.holds_dwords())?;
    let mut words = Vec::new();
    while words.is_empty() || cursor.eat(b',') {
        words.push(evaluate(&mut cursor, &NoSymbols).ok()?? as u32);
    }
    cursor.at_end().then_some(words)
}
