//! Any saved file, through the importers to a comparison, and all that the page asks of that.

use gfxasm_core::ByteOrder;
use gfxasm_import::open_file;
use gfxasm_views::compare::{Comparison, Export};

use crate::choices::Choices;
use crate::common::{MOST_BYTES, assembles_to, diagnostics_lie_in, hex_reads_back, span_lies_in};
use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    let Some((choices, file)) = Choices::split(input) else { return };
    let Ok((text, _)) = open_file(file) else { return };
    let comparison = Comparison::new(&text, &choices.settings());
    diagnostics_lie_in(&text, comparison.diagnostics());
    let is_small = comparison.columns().iter().all(|column| column.size <= MOST_BYTES);
    if !is_small || comparison.row_count() > MOST_BYTES {
        return;
    }
    // The costlier questions go to one place, which any change to the input moves.
    let pick = input.iter().fold(0, |sum: usize, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    check_editor(&comparison, &text, pick);
    check_rows(&comparison, &text, pick);
    check_exports(&comparison, pick % comparison.columns().len());
}

fn check_editor(comparison: &Comparison, text: &str, pick: usize) {
    for line in 0..=text.lines().count() {
        let tokens = comparison.tokens(line);
        assert!(tokens.iter().flat_map(|token| [token.span.start, token.span.end]).is_sorted());
        assert!(tokens.last().is_none_or(|last| last.span.range().end <= text.len()));
        assert!(comparison.rows_of_line(line).end <= comparison.row_count());
    }
    let offset = (0..=pick % (text.len() + 1)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let completion = comparison.complete(offset).map(|found| found.span);
    let spans = [completion, comparison.hover(offset).map(|help| help.span), comparison.definition(offset)];
    assert!(spans.iter().flatten().all(|span| span.start <= span.end && span.range().end <= text.len()));
}

fn check_rows(comparison: &Comparison, text: &str, pick: usize) {
    // The table asks for every cell.
    assert!(comparison.markdown().ends_with('\n'));
    let Some(row) = pick.checked_rem(comparison.row_count()) else { return };
    for encoding in comparison.inspect(row).iter().flat_map(|inspection| &inspection.encodings) {
        for fields in &encoding.words {
            assert_eq!(fields.iter().map(|field| field.bits.len()).sum::<usize>(), 32, "the bits of a dword");
        }
    }
    if let Ok(fix) = comparison.flip(row, pick / 64 % comparison.columns().len(), pick as u32 % 64) {
        span_lies_in(text, fix.span);
    }
}

fn check_exports(comparison: &Comparison, column: usize) {
    let code = comparison.export(column, Export::Binary);
    let text = |form| String::from_utf8(comparison.export(column, form)).expect("an export is UTF-8");
    assembles_to(&text(Export::Assembly), &code);
    hex_reads_back(&text(Export::Bytes), Some(ByteOrder::Little), &code);
    hex_reads_back(&text(Export::Dwords), Some(ByteOrder::Big), &code);
    let order = if code.len().is_multiple_of(4) { ByteOrder::Big } else { ByteOrder::Little };
    hex_reads_back(&text(Export::C), Some(order), &code);
}

pub fn seeds() -> Seeds {
    let in_utf16 = |seed: &Vec<u8>| {
        let text = format!("\u{feff}{}", String::from_utf8_lossy(&seed[2..]).replace('\n', "\r\n"));
        Choices::seed("", &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>())
    };
    let examples = material::examples();
    let saved = examples.iter().take(2).map(in_utf16).collect();
    [material::pastes(), material::vector_lines(), material::programs(), examples, saved].concat()
}
