//! The checks, the figures and the comparison of two programs.

mod difference;
mod figures;
mod hazards;
mod resources;
mod waits;

use gfxasm_analysis::Analysis;
use gfxasm_codec::{Kind, Target};
use gfxasm_import::Options;

/// Lines may be parted by `|`.
fn check(processor: &str, source: &str) -> Analysis {
    gfxasm_analysis::check(&lines(source), &Options::for_target(Target::parse(processor).unwrap()))
}

fn lines(source: &str) -> String {
    source.replace(" | ", "\n")
}

/// The kind and the line of each diagnostic.
fn found(processor: &str, source: &str) -> Vec<(Kind, usize)> {
    let text = lines(source);
    let line = |offset| text[..offset as usize].matches('\n').count() + 1;
    check(processor, source).diagnostics().iter().map(|one| (one.kind, line(one.span.start))).collect()
}

fn with_fixes(processor: &str, source: &str) -> String {
    let mut text = lines(source);
    for diagnostic in check(processor, source).diagnostics().iter().rev() {
        let fix = diagnostic.fix.as_ref().unwrap_or_else(|| panic!("{diagnostic:?} has no fix"));
        text.replace_range(fix.span.range(), &fix.replacement);
    }
    text
}

/// A kernel with that code and those directives.
fn kernel(code: &str, directives: &str) -> String {
    let directives: String = directives.split(", ").map(|one| format!(".amdhsa_{one}\n")).collect();
    format!("k:\n{code}\n.rodata\n.p2align 6\n.amdhsa_kernel k\n{directives}.end_amdhsa_kernel\n")
}
