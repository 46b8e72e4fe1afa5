//! The signs that a text is a tool's listing, and how much they prove.
//!
//! A program for LLVM's assembler may name its labels as a tool does, and say anything in a comment.
//! So one label or one comment proves nothing.

use gfxasm_asm::source::Line;

use super::headers::tool_of_header;
use crate::detection::Dialect;
use crate::listing_line::ListingLine;
use crate::text::{is_decimal, is_hex, single_spaced};

#[derive(Default)]
pub(crate) struct ToolMarks {
    /// The tools that headers, the shape of lines, and the style of labels point to.
    by_header: Option<Dialect>,
    by_shape: Option<Dialect>,
    by_style: Option<Dialect>,
    /// Whether a header, or something in front of an instruction, is neither a comment nor a label.
    has_foreign_text: bool,
    styled_labels: usize,
    instructions: usize,
    pub with_words: usize,
    /// The instructions in a shape that people do not write by hand.
    in_certain_shape: usize,
}

/// How many of the lines with words were tried, and how many of those have the words of their text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Agreement {
    pub tried: usize,
    pub agreed: usize,
}

impl ToolMarks {
    /// `tool` is the one whose table the text was taken out of.
    pub fn new(tool: Option<Dialect>) -> ToolMarks {
        ToolMarks { by_header: tool, has_foreign_text: tool.is_some(), ..ToolMarks::default() }
    }

    pub fn add_label(&mut self, name: &str) {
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
        self.styled_labels += usize::from(*self.by_style.get_or_insert(style) == style);
    }

    pub fn add_instruction(&mut self, line: &Line, listed: &ListingLine) {
        self.instructions += 1;
        self.with_words += usize::from(!listed.words.is_empty());
        if listed.is_certain && self.in_certain_shape == 0 {
            self.by_shape = listed.shape;
        }
        self.in_certain_shape += usize::from(listed.is_certain);
        self.by_shape = self.by_shape.or(listed.shape);
        let prefix = line.statement[..listed.start - line.statement_start].trim_ascii_end();
        self.has_foreign_text |= !prefix.is_empty() && !prefix.strip_suffix(':').is_some_and(is_decimal);
    }

    pub fn add_other(&mut self, line: &Line, listed: &ListingLine) {
        let tool = tool_of_header(&single_spaced(line.whole.trim_ascii()))
            .or(listed.label.map(|_| Dialect::Objdump));
        self.by_header = self.by_header.or(tool);
        let is_label = line.statement.strip_suffix(':').is_some_and(|name| !name.contains([' ', '<']));
        self.has_foreign_text |= tool.is_some() && !line.statement.is_empty() && !is_label;
    }

    /// The tool that the signs point to, however weak they are.
    pub fn tool(&self, has_directives: bool) -> Dialect {
        let shape =
            self.by_shape.filter(|_| self.in_certain_shape > 0 || self.with_words * 3 >= self.instructions);
        let style = self.by_style.filter(|_| !has_directives || shape.is_some());
        match (self.by_header, shape) {
            (_, Some(shape @ (Dialect::LlvmMc | Dialect::Gdb | Dialect::Umr | Dialect::Clrx))) => shape,
            (Some(Dialect::Llvm | Dialect::Listing), Some(shape)) => shape,
            (Some(tool), _) => tool,
            (None, Some(Dialect::Amd)) => Dialect::Amd,
            (None, _) => style.or(shape).unwrap_or(Dialect::Llvm),
        }
    }

    /// Whether it is a listing even if LLVM would accept it.
    pub fn is_plainly_a_listing(&self, words: Agreement) -> bool {
        words.agreed >= 2 && words.agreed * 2 >= words.tried && self.with_words * 3 >= self.instructions
    }

    /// Whether it is a listing, given that LLVM rejects it.
    pub fn explain_rejection(&self, words: Agreement) -> bool {
        let is_confirmed =
            words.agreed > 0 && (self.with_words >= 2 || self.in_certain_shape == self.instructions);
        let is_consistent = self.by_header.is_some() && self.by_header == self.by_style;
        self.has_foreign_text || self.in_certain_shape >= 2 || is_confirmed || is_consistent
    }

    /// Whether a tool's habits are worth a try, though no line may be dropped.
    pub fn suggest_habits(&self) -> bool {
        self.styled_labels >= 2 || self.by_header.is_some()
    }
}
