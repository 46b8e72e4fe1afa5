//! Any text, through the assembler.

use gfxasm_core::{Code, RowKind, Severity, Target, assemble, assemble_instruction};

use crate::choices::Choices;
use crate::common::{MOST_BYTES, code_survives_as_text, diagnostics_lie_in, instruction_survives_as_text};
use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    let Some((choices, text)) = Choices::split(input) else { return };
    let text = String::from_utf8_lossy(text);
    text.lines().take(2).for_each(|line| check_line(line, choices.target()));

    let assembly = assemble(&text, &choices.options());
    diagnostics_lie_in(&text, assembly.diagnostics());
    assert!(assembly.rows().map(|row| (row.line, row.text(&text))).is_sorted_by_key(|row| row.0));
    if assembly.rows().any(|row| row.kind == RowKind::Error) {
        assert!(assembly.has_errors(), "a row failed, and no error says why");
    }
    assert!(assembly.relocations().iter().all(|relocation| relocation.row < assembly.program.row_count()));
    if assembly.code().len() <= MOST_BYTES {
        let rows: Vec<u8> = assembly.program.code_rows().flat_map(|row| row.bytes).copied().collect();
        assert_eq!(rows, assembly.code(), "the rows are not the code");
        code_survives_as_text(&Code::new(rows), assembly.target());
    }
}

fn check_line(line: &str, target: Target) {
    match assemble_instruction(line, target) {
        Ok((instruction, warnings)) => {
            diagnostics_lie_in(line, &warnings);
            instruction_survives_as_text(instruction.words(), target);
        }
        Err(error) => {
            assert_eq!(error.severity, Severity::Error);
            diagnostics_lie_in(line, &[*error]);
        }
    }
}

pub fn seeds() -> Seeds {
    [material::programs(), material::faulty_lines(), material::vector_lines(), material::examples()].concat()
}
