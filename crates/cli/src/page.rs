//! Draws a page of the reference as plain text or as Markdown.

use gfxasm_views::reference::{
    Block, Diagram, DiagramField, Fact, Match, OpcodePlace, OpcodeState, Page, Prose, Table, Usage,
};

const WIDTH: usize = 100;
/// A longer cell pushes the rest of its own row along, and leaves the others aligned.
const WIDEST_COLUMN: usize = 44;
/// The last column of a table wraps, but never to less than this.
const NARROWEST_COLUMN: usize = 32;

pub fn text(page: &Page) -> String {
    let (mut text, mut follows_heading) = (String::new(), true);
    for block in &page.blocks {
        let Some(drawn) = block_text(block) else { continue };
        text.extend([if follows_heading { "" } else { "\n" }, &drawn]);
        follows_heading = matches!(block, Block::Title(_) | Block::Heading(_));
    }
    text
}

fn block_text(block: &Block) -> Option<String> {
    let each_wrapped =
        |start, texts: &[Prose]| texts.iter().map(|text| wrapped(start, &text.plain())).collect();
    Some(match block {
        Block::Title(title) => title.plain() + "\n",
        Block::Heading(heading) => heading.plain().to_uppercase() + "\n",
        Block::Lead(lead) => wrapped("  ", &lead.plain()),
        Block::Paragraphs(texts) | Block::Warnings(texts) => each_wrapped("  ", texts),
        Block::Items(items) => each_wrapped("  - ", items),
        Block::Code(lines) => lines.iter().map(|line| format!("      {line}\n")).collect(),
        Block::Links(links) => wrapped("  ", &plain(links).join(", ")),
        Block::Facts(all) => facts("  ", all),
        Block::Table(Table { head, rows }) => {
            columns("  ", &Vec::from_iter([head].into_iter().chain(rows).map(|row| plain(row))))
        }
        Block::Matches(matches) => columns("", &Vec::from_iter(matches.iter().map(search_match))),
        Block::Count { all, shown } if all != shown => format!("These are the first {shown} of {all}.\n"),
        Block::Usages(usages) => Vec::from_iter(usages.iter().map(usage)).join("\n"),
        Block::Diagrams(diagrams) => Vec::from_iter(diagrams.iter().map(diagram)).join("\n"),
        Block::OpcodeMap(places) => columns("  ", &opcodes(places)),
        Block::Reading(reading) => Vec::from_iter(reading.blocks.iter().filter_map(block_text)).join("\n"),
        Block::Count { .. } | Block::Tabs(_) | Block::Trial(_) => return None,
    })
}

pub fn markdown(page: &Page) -> String {
    Vec::from_iter(page.blocks.iter().filter_map(block_markdown)).join("\n")
}

fn block_markdown(block: &Block) -> Option<String> {
    let cell = |text: &Prose| text.markdown().replace('|', "\\|");
    let line = |start: &str, text: &Prose| format!("{start}{}\n", cell(text));
    let row = |cells: &Vec<Prose>| format!("| {} |\n", Vec::from_iter(cells.iter().map(cell)).join(" | "));
    Some(match block {
        Block::Title(title) => line("# ", title),
        Block::Heading(heading) => line("## ", heading),
        Block::Lead(lead) => line("", lead),
        Block::Paragraphs(texts) | Block::Warnings(texts) => {
            texts.iter().map(|text| line("", text)).collect()
        }
        Block::Items(items) | Block::Links(items) => items.iter().map(|item| line("- ", item)).collect(),
        Block::Table(Table { head, rows }) => {
            row(head) + &"| --- ".repeat(head.len()) + "|\n" + &String::from_iter(rows.iter().map(row))
        }
        aligned => format!("```\n{}```\n", block_text(aligned)?),
    })
}

fn plain(texts: &[Prose]) -> Vec<String> {
    texts.iter().map(Prose::plain).collect()
}

/// The text after `start`, with further lines indented as far.
fn wrapped(start: &str, text: &str) -> String {
    let room = WIDTH.saturating_sub(start.len()).max(NARROWEST_COLUMN);
    let (mut lines, mut used) = (start.to_owned(), 0);
    for word in text.split(' ') {
        if used > 0 && used + word.len() > room {
            lines = format!("{}\n{}", lines.trim_end(), " ".repeat(start.len()));
            used = 0;
        }
        lines.extend([word, " "]);
        used += word.len() + 1;
    }
    lines.trim_end().to_owned() + "\n"
}

fn columns(indent: &str, rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().map(|row| row[column].len()).filter(|&width| width <= WIDEST_COLUMN).max()
    };
    let widths: Vec<usize> =
        (0..rows.first().map_or(0, Vec::len)).map(|column| width(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let (last, others) = row.split_last()?;
        let start: String =
            others.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        Some(wrapped(&(indent.to_owned() + &start), last))
    };
    rows.iter().filter_map(line).collect()
}

fn facts(indent: &str, facts: &[Fact]) -> String {
    columns(indent, &Vec::from_iter(facts.iter().map(|fact| vec![fact.name.plain(), fact.value.plain()])))
}

fn search_match(Match { link, summary, remark }: &Match) -> Vec<String> {
    let (summary, remark) = (summary.plain(), remark.plain());
    vec![link.plain(), if remark.is_empty() { summary } else { format!("{summary} ({remark})") }]
}

fn usage(Usage { processors, encoding, pattern, operands }: &Usage) -> String {
    let place = wrapped("    ", &format!("{}; on {processors}", encoding.plain()));
    format!("  {pattern}\n{place}{}", facts("      ", operands))
}

/// Each dword as its bits, with the fields' names and values under them.
fn diagram(Diagram { processors, caption, code, words }: &Diagram) -> String {
    let hex = code.as_ref().map_or("", |code| &code.hex);
    let mut lines = vec![format!("  {processors}  {caption}  {hex}")];
    for word in words {
        let fields = Vec::from_iter(word.iter().map(field));
        lines.extend((0..3).map(|line| {
            format!("    {}", Vec::from_iter(fields.iter().map(|field| field[line].as_str())).join(" "))
        }));
    }
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// The bits, the name and the value, at one width. A field with no value shows where it lies.
fn field(DiagramField { name, value, bits, high, .. }: &DiagramField) -> [String; 3] {
    let place =
        if bits.len() == 1 { high.to_string() } else { format!("{high}:{}", high + 1 - bits.len() as u32) };
    let cells = [bits, *name, if value.is_empty() && bits.contains('.') { &place } else { value }];
    let width = cells.iter().map(|cell| cell.len()).max().unwrap_or(0);
    cells.map(|cell| format!("{cell:width$}"))
}

/// One row for each opcode in use, and one for each run of holes.
fn opcodes(places: &[OpcodePlace]) -> Vec<Vec<String>> {
    let runs = places.chunk_by(|one, next| [one.state, next.state] == [OpcodeState::Unused; 2]);
    let row = |run: &[OpcodePlace]| {
        let OpcodePlace { opcode, link, remark, .. } = &run[0];
        let range = match run {
            [_, .., last] => format!("{opcode:#04x}-{:#04x}", last.opcode),
            _ => format!("{opcode:#04x}"),
        };
        vec![range, if link.0.is_empty() { "unused".to_owned() } else { link.plain() }, remark.plain()]
    };
    runs.map(row).collect()
}
