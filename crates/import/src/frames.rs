//! Takes instructions out of what they were posted in: a patch, a table, or emphasis.
//!
//! Characters are only blanked or swapped, so spans hold in the original.

use std::ops::Range;

use gfxasm_asm::source::Line;
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_isa::{Number, OperandKind};

use crate::detection::Dialect;
use crate::listing_line::ListingLine;
use crate::resemblance::looks_like_instruction;
use crate::text::{is_decimal, is_hex, starts_with_any, without_0x};

/// A frame shows itself in so many bytes at the start.
const START: usize = 1 << 14;
const TAGS: [&str; 15] = [
    "<br>",
    "<br/>",
    "<br />",
    "<b>",
    "</b>",
    "<strong>",
    "</strong>",
    "<code>",
    "</code>",
    "<pre>",
    "</pre>",
    "<p>",
    "</p>",
    "&nbsp;",
    "&#160;",
];

pub(crate) struct Unframed {
    pub text: String,
    /// Where the lines start that belong to the frame.
    pub markup: Vec<usize>,
    /// The tool that writes such a table.
    pub tool: Option<Dialect>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    /// `| text | words |`
    Markdown,
    /// RGA's `address,mnemonic,"operands",unit,cycles,words`
    Csv,
    /// RGA's `line | count | registers | text`
    LiveRegisters,
    /// The profiler's `index  mnemonic  operands  hits  cost  8 clk`
    Profile,
}

/// Nothing if the text has no frame.
pub(crate) fn unframed(text: &str) -> Option<Unframed> {
    let start = || {
        text.lines().scan(0, |read, line| {
            *read += line.len() + 1;
            (*read <= START + line.len()).then_some(line)
        })
    };
    let table = start().find_map(|line| Table::of(line).filter(|table| table.row(line).is_some()));
    let is_patch = start().any(|line| line.strip_prefix(['+', '-']).is_some_and(has_instruction));
    // A tag in a line that is no instruction either way is just a part of that mistake.
    let is_marked_up =
        start().filter_map(without_emphasis).any(|plain| plain.trim().is_empty() || has_instruction(&plain));
    if table.is_none() && !is_patch && !is_marked_up {
        return None;
    }
    let keeps_some =
        text.lines().any(|line| !line.starts_with('-') && has_instruction(line.trim_start_matches('+')));

    let tool = table.map(|table| if table == Table::Markdown { Dialect::Listing } else { Dialect::Amd });
    let mut result = Unframed { text: String::with_capacity(text.len()), markup: Vec::new(), tool };
    for whole in text.split_inclusive('\n') {
        let (mut line, mut is_frame) = (whole.trim_end_matches('\n').to_owned(), false);
        if is_patch {
            is_frame = starts_with_any(&line, &["+++ ", "--- ", "@@ ", "diff ", "index ", "\\ No newline"])
                || (keeps_some && line.starts_with('-'));
            if !is_frame && line.starts_with(['+', '-']) {
                line.replace_range(..1, " ");
            }
        }
        line = without_emphasis(&line).unwrap_or(line);
        match table.filter(|&table| Table::of(&line) == Some(table)).map(|table| table.row(&line)) {
            Some(Some(row)) => line = row,
            Some(None) => is_frame = true,
            None => {}
        }
        result.markup.extend(is_frame.then_some(result.text.len()));
        result.text.extend([&line, &whole[line.len()..]]);
    }
    Some(result)
}

fn has_instruction(text: &str) -> bool {
    let statement = text.trim_ascii();
    let line = Line { number: 0, start: 0, whole: statement, statement, statement_start: 0 };
    Mnemonic::find(ListingLine::new(&line).cursor().peek_word()).is_some()
}

/// Blanks `**` around a line and the tags of a web page, if it has any.
fn without_emphasis(line: &str) -> Option<String> {
    let bold = line.trim_ascii().strip_prefix("**").filter(|rest| has_instruction(rest));
    if bold.is_none() && !line.contains(['<', '&']) {
        return None;
    }
    let mut plain = if bold.is_some() { line.replace("**", "  ") } else { line.to_owned() };
    // objdump's label for a function `b` is no tag.
    for tag in TAGS.iter().filter(|_| !line.trim_ascii_end().ends_with(">:")) {
        plain = plain.replace(tag, &" ".repeat(tag.len()));
    }
    (plain != line).then_some(plain)
}

impl Table {
    /// The kind of table that a line could be a row of.
    fn of(line: &str) -> Option<Table> {
        let line = line.trim_ascii();
        let (first, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_alphanumeric).count());
        match rest.trim_ascii_start().as_bytes() {
            [b'|', ..] if first.is_empty() => Some(Table::Markdown),
            [b'|', ..] if is_decimal(first) => Some(Table::LiveRegisters),
            [b',', ..] if is_hex(without_0x(first)) && first.len() >= 6 => Some(Table::Csv),
            _ if is_decimal(first) && line.ends_with("clk") => Some(Table::Profile),
            _ => None,
        }
    }

    /// The row as a line of a listing, if it holds an instruction or a label.
    fn row(self, line: &str) -> Option<String> {
        let cells = self.cells(line);
        let text = |cell: &Range<usize>| line[cell.clone()].trim_matches([' ', '\t', '"', '`']);
        let is_label = |text: &str| {
            Cursor::new(text, 0).identifier().is_some_and(|name| text[name.len()..].starts_with(':'))
        };
        let first =
            cells.iter().position(|cell| looks_like_instruction(text(cell)) || is_label(text(cell)))?;
        let mut last = first;
        if let Some((mnemonic, next)) = Mnemonic::find(text(&cells[first])).zip(cells.get(first + 1)) {
            // A count of hits may follow a mnemonic that needs no operands.
            let needs_operands = mnemonic.forms.iter().all(|form| {
                form.syntax().operands.iter().any(|operand| {
                    !matches!(operand.kind, OperandKind::Number(Number { optional: true, .. }))
                })
            });
            last += usize::from(self == Table::Csv || (needs_operands && !is_words(text(next))));
        }
        let words = cells.iter().enumerate().rfind(|(at, cell)| {
            !(first..=last).contains(at) && is_words(text(cell)) && (*at > 0 || self == Table::Markdown)
        });

        let mut row = " ".repeat(line.len());
        for cell in cells[first..=last].iter().chain(words.map(|words| words.1)) {
            row.replace_range(
                cell.clone(),
                &line[cell.clone()].replace("\\|", " |").replace(['"', '`'], " "),
            );
        }
        if let Some((_, words)) = words.filter(|words| words.0 > last) {
            row.replace_range(words.start - 1..words.start, ";");
        }
        Some(row)
    }

    fn cells(self, line: &str) -> Vec<Range<usize>> {
        let (mut cells, mut start, mut is_quoted) = (Vec::new(), 0, false);
        let (bytes, has_tabs) = (line.as_bytes(), line.contains('\t'));
        for (at, &byte) in bytes.iter().enumerate() {
            is_quoted ^= byte == b'"';
            let ends_cell = match self {
                Table::Markdown => byte == b'|' && !line[..at].ends_with('\\'),
                Table::Csv => byte == b',' && !is_quoted,
                // The text may have bars of its own.
                Table::LiveRegisters => byte == b'|' && cells.len() < 3,
                // A forum turns each tab into blanks.
                Table::Profile if has_tabs => byte == b'\t',
                Table::Profile => bytes[at..].starts_with(b"  ") && at > 0 && bytes[at - 1] != b' ',
            };
            if ends_cell {
                cells.push(std::mem::replace(&mut start, at + 1)..at);
            }
        }
        cells.push(start..line.len());
        cells
    }
}

fn is_words(text: &str) -> bool {
    !text.is_empty() && text.split_ascii_whitespace().all(|word| word.len() == 8 && is_hex(word))
}
