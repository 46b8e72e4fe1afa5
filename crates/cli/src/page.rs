//! Draws a page of the reference as plain text or as Markdown.

use gfxasm_views::reference::{Kind, Page};

const WIDTH: usize = 100;
/// A longer cell pushes the rest of its own row along, and leaves the others aligned.
const WIDEST_COLUMN: usize = 44;
/// The last column of a table wraps, but never to less than this.
const NARROWEST_COLUMN: usize = 32;

type Rows = Vec<Vec<String>>;

pub fn text(page: &Page) -> String {
    let mut text = String::new();
    let mut last = Kind::Title;
    for (kind, rows) in blocks(page, &|cell| without_links(cell).replace('`', "")) {
        let first = |row: &Vec<String>| row[0].clone();
        let block: String = match kind {
            Kind::Title => rows[0][0].clone() + "\n",
            Kind::Heading => rows[0][0].to_uppercase() + "\n",
            Kind::Lead | Kind::Text | Kind::Warning => {
                rows.iter().map(|row| wrapped("  ", &row[0])).collect()
            }
            Kind::Item => rows.iter().map(|row| wrapped("  - ", &row[0])).collect(),
            Kind::Code => rows.iter().map(|row| format!("      {}\n", row[0])).collect(),
            Kind::Link => wrapped("  ", &rows.iter().map(first).collect::<Vec<String>>().join(", ")),
            Kind::Fact | Kind::Head | Kind::Row => columns("  ", &rows),
            Kind::Hit => columns("", &rows.iter().map(|row| hit(row)).collect::<Rows>()),
            Kind::Count if rows[0][0] != rows[0][1] => {
                format!("These are the first {} of {}.\n", rows[0][1], rows[0][0])
            }
            Kind::Syntax => rows.iter().map(|row| syntax(row)).collect::<Vec<String>>().join("\n"),
            Kind::Bits => rows.iter().map(|row| diagram(row)).collect::<Vec<String>>().join("\n"),
            Kind::Opcode => columns("  ", &opcodes(&rows)),
            Kind::Count | Kind::Tab => continue,
        };
        if !matches!(std::mem::replace(&mut last, kind), Kind::Title | Kind::Heading) {
            text.push('\n');
        }
        text += &block;
    }
    text
}

/// For the kinds of line that the differences have.
pub fn markdown(page: &Page) -> String {
    let mut parts: Vec<String> = Vec::new();
    for (kind, mut rows) in blocks(page, &|cell| without_links(cell).replace('|', "\\|")) {
        let (start, end) = match kind {
            Kind::Tab => continue,
            Kind::Title => ("# ", ""),
            Kind::Heading => ("## ", ""),
            Kind::Item => ("- ", ""),
            Kind::Row => {
                rows.insert(1, vec!["---".to_owned(); rows[0].len()]);
                ("| ", " |")
            }
            _ => ("", ""),
        };
        parts.push(rows.iter().map(|row| format!("{start}{}{end}\n", row.join(" | "))).collect());
    }
    parts.join("\n")
}

/// Runs of lines of one kind, with a table's head as its first row.
fn blocks(page: &Page, plain: &dyn Fn(&str) -> String) -> Vec<(Kind, Rows)> {
    let mut blocks: Vec<(Kind, Rows)> = Vec::new();
    for line in &page.lines {
        let cells = line.cells().into_iter().map(plain).collect();
        match blocks.last_mut() {
            Some((kind, rows)) if *kind == line.kind => rows.push(cells),
            _ => blocks.push((if line.kind == Kind::Head { Kind::Row } else { line.kind }, vec![cells])),
        }
    }
    blocks
}

/// A link leads within the site, whose address is not known here, so only its label stays.
fn without_links(mut cell: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = cell.split_once("](#") {
        let (text, label) = before.rsplit_once('[').unwrap_or((before, ""));
        plain.extend([text, label]);
        cell = after.split_once(')').map_or("", |(_, rest)| rest);
    }
    plain + cell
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

fn columns(indent: &str, rows: &Rows) -> String {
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

fn hit(row: &[String]) -> Vec<String> {
    vec![row[0].clone(), if row[2].is_empty() { row[1].clone() } else { format!("{} ({})", row[1], row[2]) }]
}

fn syntax(row: &[String]) -> String {
    let operands: Rows = row[3..].chunks(2).map(<[String]>::to_vec).collect();
    format!(
        "  {}\n{}{}",
        row[2],
        wrapped("    ", &format!("{}; on {}", row[1], row[0])),
        columns("      ", &operands)
    )
}

/// Each dword as its bits, with the fields' names and values under them.
fn diagram(row: &[String]) -> String {
    let caption = [&row[0], &row[1], &row[2]].map(String::as_str).join("  ");
    let mut text = format!("  {}\n", caption.trim_end());
    let (mut word, mut used): (Rows, usize) = (vec![Vec::new(); 3], 0);
    for field in row[4..].chunks(4) {
        let (name, value, bits) = (&field[1], &field[2], &field[3]);
        let high = used / 32 * 32 + 31 - used % 32;
        // A field with no value shows where it lies.
        let place =
            if bits.len() == 1 { high.to_string() } else { format!("{high}:{}", high + 1 - bits.len()) };
        let cells = [bits, name, if value.is_empty() && bits.contains('.') { &place } else { value }];
        let width = cells.iter().map(|cell| cell.len()).max().unwrap_or(0);
        word.iter_mut().zip(cells).for_each(|(line, cell)| line.push(format!("{cell:width$}")));
        used += bits.len();
        if used % 32 == 0 {
            text.extend(
                word.iter_mut().map(|line| {
                    format!("    {}", std::mem::take(line).join(" ")).trim_end().to_owned() + "\n"
                }),
            );
        }
    }
    text
}

/// One row for each opcode in use, and one for each run of holes.
fn opcodes(places: &Rows) -> Rows {
    let runs = places.chunk_by(|one, next| one[0] == "unused" && next[0] == "unused");
    let row = |run: &[Vec<String>]| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let range = if run.len() == 1 { first[1].clone() } else { format!("{}-{}", first[1], last[1]) };
        vec![
            range,
            if first[2].is_empty() { "unused".to_owned() } else { first[2].clone() },
            first[3].clone(),
        ]
    };
    runs.map(row).collect()
}
