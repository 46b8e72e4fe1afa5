//! Any text through the checks, and against itself in a comparison.

use gfxasm_core::{ChangeKind, Kind, compare_programs};

use crate::choices::Choices;
use crate::common::span_lies_in;
use crate::{Seeds, import};

pub fn check(input: &[u8]) {
    let Some((choices, rest)) = Choices::split(input) else { return };
    let Ok(text) = str::from_utf8(rest) else { return };
    let analysis = gfxasm_core::check(text, &choices.options());
    for diagnostic in analysis.diagnostics() {
        span_lies_in(text, diagnostic.span);
        let fix = diagnostic.fix.as_ref().filter(|_| matches!(diagnostic.kind, Kind::Wait | Kind::Hazard));
        for line in fix.into_iter().flat_map(|fix| fix.replacement.trim().lines()) {
            assert!(gfxasm_core::assemble_instruction(line.trim(), analysis.target()).is_ok(), "{line}");
        }
    }
    for (index, function) in analysis.functions().iter().enumerate() {
        assert!(function.loops.iter().all(|one| one.figures.size <= function.figures.size));
        assert!(analysis.live_registers(index).iter().all(|live| live.vgprs <= function.figures.vgprs));
    }
    let differences = compare_programs(&analysis, &analysis);
    let matched = differences.iter().filter(|one| one.before == one.after);
    assert!(matched.flat_map(|one| &one.changes).all(|change| change.kind == ChangeKind::Same));
}

pub fn seeds() -> Seeds {
    import::seeds().into_iter().chain(crate::assemble::seeds()).collect()
}
