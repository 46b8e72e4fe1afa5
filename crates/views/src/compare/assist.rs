//! The editor's questions, answered for the processor that the text was written for.

use std::cell::OnceCell;

use gfxasm_asm::{Directive, Row, RowKind};
use gfxasm_codec::diagnostic::{Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::translate::TextSpans;

use super::Comparison;
use super::programs::Programs;
use super::rows::statement;
use crate::editor::{self, Completions, Help, Token, TokenKind};
use crate::inspect::{BitField, SourceText, bit_fields};

impl Comparison {
    /// The tokens of a line, in order, for highlighting.
    #[doc(hidden)]
    pub fn tokens(&self, line: usize) -> Vec<Token> {
        let (text, start) = self.line(line);
        let carried = self.carried_comment(text, start);
        let is_symbol =
            |word: &str| self.program().is_some_and(|program| program.source.definition(word).is_some());
        let mut tokens = editor::tokens(&text[carried..], start + carried, &is_symbol);
        if carried > 0 {
            tokens.insert(0, Token { span: Span::new(start, start + carried), kind: TokenKind::Comment });
        }
        // Hex such as `a0` would pass for a register.
        tokens.retain(|token| self.program().is_some() || token.kind == TokenKind::Comment);
        tokens
    }

    /// How much of a line belongs to a block comment that began on an earlier one.
    fn carried_comment(&self, line: &str, start: usize) -> usize {
        let rest = line.trim_ascii_start();
        let is_blanked = !rest.is_empty() && self.text.as_bytes()[start + line.len() - rest.len()] == b' ';
        if is_blanked && !rest.starts_with('#') {
            line.find("*/").map_or(line.len(), |end| end + 2)
        } else {
            0
        }
    }

    /// What may stand in place of the word at a byte offset.
    #[doc(hidden)]
    pub fn complete(&self, offset: usize) -> Option<Completions> {
        let (text, start) = self.line(self.line_at(offset));
        let carried = self.carried_comment(text, start);
        self.complete_in(&text[carried..], start + carried, offset)
    }

    /// The same in a line that starts at the byte `start` of a later text, with this one's processor and labels.
    #[doc(hidden)]
    pub fn complete_in(&self, line: &str, start: usize, offset: usize) -> Option<Completions> {
        let (program, names) = (self.program()?, OnceCell::new());
        let labels = |visit: &mut dyn FnMut(&str)| {
            names.get_or_init(|| self.defined_names(program)).iter().for_each(|name| visit(name));
        };
        editor::complete(line, start, offset.checked_sub(start)?, self.detection().target, &labels)
    }

    /// The labels and symbols of the text itself, as against those that its macros make.
    fn defined_names<'a>(&'a self, program: &'a Programs) -> Vec<&'a str> {
        let name = |row: Row<'a>| {
            let mut cursor = Cursor::new(statement(&row, &self.text), 0);
            let first = cursor.identifier()?;
            match (row.kind, Directive::named(first)) {
                (RowKind::Label, _) => Some(first),
                (_, Some(Directive::Assign { .. })) => cursor.identifier(),
                _ => cursor.eat(b'=').then_some(first),
            }
        };
        let defines = |row: &Row| matches!(row.kind, RowKind::Label | RowKind::Directive);
        program.source.rows().filter(|row| defines(row) && row.expansion.is_none()).filter_map(name).collect()
    }

    /// Help on the token at a byte offset.
    #[doc(hidden)]
    pub fn hover(&self, offset: usize) -> Option<Help> {
        let Token { span, kind } = self.token_at(offset)?;
        let word = self.text.get(span.range())?;
        let mut lines = match kind {
            TokenKind::Mnemonic => editor::mnemonic_help(word, self.detection().target)?,
            TokenKind::Label => {
                vec![format!("Defined on line {}.", self.program()?.source.definition(word)? + 1)]
            }
            _ => self.fields_at(span).unwrap_or_default(),
        };
        if kind == TokenKind::Special {
            lines.append(&mut editor::register_help(word));
        }
        let entry = editor::entry(word, kind, self.detection().target);
        (entry.is_some() || !lines.is_empty()).then(|| Help {
            span,
            title: excerpt(word),
            entry,
            text: lines.join("\n"),
        })
    }

    /// Where the label or symbol at a byte offset is defined.
    #[doc(hidden)]
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let (program, span) = (self.program()?, self.token_at(offset)?.span);
        let word = self.text.get(span.range())?;
        let (name, line) = match program.source.definition(word) {
            Some(line) => (word, line),
            None => self.numeric_label(program, word, self.line_at(offset))?,
        };
        let own = self.tokens(line).into_iter().find(|token| self.text.get(token.span.range()) == Some(name));
        let (text, start) = self.line(line);
        Some(own.map_or(Span::new(start, start + text.len()), |token| token.span))
    }

    /// The `1:` that `1b` or `1f` on a line refers to.
    fn numeric_label<'a>(&self, program: &Programs, word: &'a str, line: usize) -> Option<(&'a str, usize)> {
        let name = word.strip_suffix(['b', 'f']).filter(|name| name.parse::<u64>().is_ok())?;
        let (source, after) = (&program.source, program.source.rows_of_line(line).end);
        let is_it = |&index: &usize| {
            let row = source.row(index);
            row.kind == RowKind::Label && Cursor::new(statement(&row, &self.text), 0).peek_word() == name
        };
        let found = if word.ends_with('b') {
            (0..after).rfind(is_it)
        } else {
            (after..source.row_count()).find(is_it)
        };
        Some((name, source.row(found?).line))
    }

    /// The token that holds an offset, or else the one that ends there.
    fn token_at(&self, offset: usize) -> Option<Token> {
        let tokens = self.tokens(self.line_at(offset));
        tokens
            .into_iter()
            .rfind(|token| (token.span.start as usize..=token.span.end as usize).contains(&offset))
    }

    /// The fields that encode a token: "src1, bits 49:41: 000000010".
    fn fields_at(&self, token: Span) -> Option<Vec<String>> {
        let row = self.rows_of_line(self.line_at(token.start as usize)).next()?;
        let (source, statement) = (self.written(row)?, self.program()?.row(row));
        if statement.expansion.is_some() {
            return None;
        }
        let spans = TextSpans::of(self.row(row).text, &source.instruction);
        let (source_text, mut lines) =
            (SourceText { spans, base: statement.span.start, symbol: None }, Vec::new());
        for word in
            &bit_fields(source.instruction.words(), source.target, source.address_dwords, &source_text)
        {
            for BitField { name, high, bits, span, .. } in word {
                if span.is_some_and(|span| span.start <= token.start && token.end <= span.end) {
                    lines.push(match bits.len() as u32 {
                        1 => format!("{name}, bit {high}: {bits}"),
                        width => format!("{name}, bits {high}:{}: {bits}", high + 1 - width),
                    });
                }
            }
        }
        Some(lines)
    }
}
