//! What a glance shows of an edited line is what the whole text gives it.

use gfxasm_core::{InputKind, Options, Target, assemble};
use gfxasm_views::TextIndex;
use gfxasm_views::compare::{Comparison, Glance, Settings, Unchanged};

const COMPILED: &str = include_str!("../../core/tests/pastes/clang-s.gfx906.txt");

fn code(comparison: &Comparison, line: usize) -> Vec<Vec<u8>> {
    let cells = comparison.rows_of_line(line).flat_map(|row| comparison.cells(row));
    cells.map(|cell| cell.bytes.to_vec()).collect()
}

/// Puts a line in before `at`, and gives whether there is a glance. All code that it has read must be right.
fn glances(text: &str, at: usize, typed: &str) -> bool {
    let (earlier, mut lines) =
        (Comparison::new(text, &Settings::default()), Vec::from_iter(text.split('\n')));
    let unchanged = Unchanged { first: at, last: lines.len() - at };
    lines.insert(at, typed);
    let (edited, mut settings) = (lines.join("\n"), Settings::default());
    let Some(glance) = Glance::new(&earlier, (&edited, &TextIndex::new(&edited)), unchanged, &settings)
    else {
        return false;
    };
    // The page keeps the processor through an edit.
    settings.source.target = Some(earlier.detection().target);
    let whole = Comparison::new(&edited, &settings);
    for line in 0..lines.len() {
        let origin = glance.origin(line);
        if std::ptr::eq(origin.comparison, &earlier) {
            assert_eq!(origin.line, line - usize::from(line > at));
            continue;
        }
        // A line that needs a symbol from further away has no code until the whole text is read.
        let found = code(origin.comparison, origin.line);
        if found.iter().any(|bytes| !bytes.is_empty()) {
            assert_eq!(found, code(&whole, line), "{typed:?} at {at}, line {line}, in\n{text}");
        }
        if let Some(row) = origin
            .comparison
            .rows_of_line(origin.line)
            .next()
            .filter(|_| whole.detection().kind == InputKind::Hex)
        {
            let offset = origin.offset + origin.comparison.cell(row, 0).offset;
            assert_eq!(offset, whole.cell(whole.rows_of_line(line).start, 0).offset);
        }
    }
    true
}

#[test]
fn a_line_typed_anywhere_in_any_kind_of_text_is_right_or_waits() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../core/tests/pastes")).unwrap();
    let paths = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "txt"));
    let mut shown = 0;
    for text in paths.map(|path| std::fs::read_to_string(path).unwrap().replace('\r', "")) {
        let is_hex = Comparison::new(&text, &Settings::default()).detection().kind == InputKind::Hex;
        let lines = Vec::from_iter(text.lines());
        for at in (0..lines.len().min(90)).step_by(3) {
            let typed = if is_hex { lines[at] } else { ["v_fma_f32 v1, -v1, s2, 1.0", lines[at]][at % 2] };
            shown += usize::from(glances(&text, at, typed));
        }
    }
    assert!(shown > 100, "{shown}");
}

#[test]
fn a_dword_that_starts_a_long_instruction_takes_in_the_next_line() {
    let code = assemble(COMPILED, &Options::for_target(Target::parse("gfx906").unwrap())).code().repeat(3);
    let dwords =
        Vec::from_iter(code.as_chunks().0.iter().map(|&dword| format!("{:08x}", u32::from_le_bytes(dword))));
    let shown = (0..dwords.len()).filter(|&at| glances(&dwords.join("\n"), at, "d1cb0001")).count();
    assert!(shown * 10 > dwords.len() * 9, "{shown} of {}", dwords.len());
}

#[test]
fn what_depends_on_distant_lines_waits_for_the_whole_text() {
    let nops = "s_nop 0\n".repeat(30);
    let between = |head: &str, tail: &str| format!("{head}\n{nops}{nops}{tail}\n");
    let plain = between("top: .set n, 4", "s_endpgm");
    assert!(glances(&plain, 30, "s_mov_b32 s0, 4") && glances(&plain, 30, "s_mov_b"));
    for typed in ["s_branch top", "s_branch 20", "s_mov_b32 s0, n", ".rept 2\rs_nop 1\r.endr"] {
        assert!(!glances(&plain, 30, typed), "{typed}");
    }
    for (head, tail) in
        [(".if 0", ".endif"), (".macro m", ".endm"), ("/*", "*/ s_endpgm"), (".rept 2", ".endr")]
    {
        assert!(!glances(&between(head, tail), 30, "s_mov_b32 s0, 4"), "{head}");
    }
}
