//! What `gfxasm compare --with` prints.

use std::fmt::{self, Write};

use gfxasm_core::{Change, ChangeKind, Function, FunctionDifference, compare_programs};
use serde_json::json;

use super::figures;
use super::reading::Checked;
use crate::json;
use crate::output::Sink;

/// The unchanged instructions that are shown on each side of a change.
const CONTEXT: usize = 2;

pub fn text(out: &mut Sink, programs: &[Checked; 2]) -> fmt::Result {
    for (mark, program) in ["---", "+++"].into_iter().zip(programs) {
        writeln!(out, "{mark} {} ({:?})", program.name, program.analysis.target())?;
    }
    for difference in differences(programs) {
        let functions = functions(programs, &difference);
        writeln!(out, "\n{}", heading(functions, &difference))?;
        let [Some(before), Some(after)] = functions else { continue };
        for (name, [old, new]) in before.changed_figures(after) {
            writeln!(out, "  {name:24} {old:>7} -> {new:<7} ({:+})", new as i64 - old as i64)?;
        }
        instructions(out, &difference.changes)?;
    }
    Ok(())
}

pub fn markdown(out: &mut Sink, programs: &[Checked; 2]) -> fmt::Result {
    for difference in differences(programs) {
        let functions = functions(programs, &difference);
        // Names stay text inside a code span, which nothing in them can end.
        writeln!(out, "### `{}`\n", heading(functions, &difference).replace('`', "'"))?;
        let [Some(before), Some(after)] = functions else { continue };
        let changed = before.changed_figures(after);
        if !changed.is_empty() {
            writeln!(out, "| Figure | Before | After |\n| --- | ---: | ---: |")?;
            changed.iter().try_for_each(|(name, [old, new])| writeln!(out, "| {name} | {old} | {new} |"))?;
            writeln!(out)?;
        }
        let mut lines = String::new();
        instructions(&mut lines, &difference.changes)?;
        if !lines.is_empty() {
            writeln!(out, "```diff\n{}```\n", lines.replace('`', "'"))?;
        }
    }
    Ok(())
}

pub fn json(out: &mut Sink, programs: &[Checked; 2]) -> fmt::Result {
    let [before, after] = programs.each_ref().map(|program| {
        let target = program.analysis.target();
        json!({ "target": target.name(), "wave": target.wave().lanes() })
    });
    write!(out, "{{\"version\":1,\"before\":{before},\"after\":{after}")?;
    json::list(out, "functions", |list| {
        differences(programs).iter().try_for_each(|difference| {
            let [before, after] =
                functions(programs, difference).map(|function| function.map(figures::Json::from));
            let side = |side: &Option<(usize, String)>| {
                side.as_ref().map(|(line, text)| json!({ "line": line + 1, "text": text }))
            };
            let changed = difference.changes.iter().filter(|change| change.kind != ChangeKind::Same);
            let changes = changed.map(
                |one| json!({ "kind": one.kind, "before": side(&one.before), "after": side(&one.after) }),
            );
            list.item(&json!({ "before": before, "after": after, "changes": Vec::from_iter(changes) }))
        })
    })?;
    out.write_str("}\n")
}

fn differences([before, after]: &[Checked; 2]) -> Vec<FunctionDifference> {
    compare_programs(&before.analysis, &after.analysis)
}

fn functions<'a>(
    [before, after]: &'a [Checked; 2],
    difference: &FunctionDifference,
) -> [Option<&'a Function>; 2] {
    [(before, difference.before), (after, difference.after)]
        .map(|(program, at)| Some(&program.analysis.functions()[at?]))
}

fn heading(functions: [Option<&Function>; 2], difference: &FunctionDifference) -> String {
    let name = functions[1].or(functions[0]).map(figures::title).unwrap_or_default();
    format!("{name}: {}", difference.summary())
}

/// The changes, each with a few of the instructions around it.
fn instructions(out: &mut impl Write, changes: &[Change]) -> fmt::Result {
    let mut last_shown = None;
    for (at, change) in changes.iter().enumerate() {
        let near = &changes[at.saturating_sub(CONTEXT)..changes.len().min(at + CONTEXT + 1)];
        if near.iter().all(|change| change.kind == ChangeKind::Same) {
            continue;
        }
        if last_shown.replace(at).is_none_or(|last| last + 1 < at) {
            writeln!(out, "@@")?;
        }
        let [old, new] =
            [&change.before, &change.after].map(|side| side.as_ref().map(|side| (side.0 + 1).to_string()));
        let [old, new] = [old.unwrap_or_default(), new.unwrap_or_default()];
        let mut line = |mark: char, old: &str, new: &str, side: &Option<(usize, String)>| {
            side.iter().try_for_each(|side| {
                writeln!(out, "{mark} {old:>6} {new:>6}  {}", side.1.replace(char::is_control, "?"))
            })
        };
        if change.kind == ChangeKind::Same {
            line(' ', &old, &new, &change.after)?;
        } else {
            line('-', &old, "", &change.before)?;
            line('+', "", &new, &change.after)?;
        }
    }
    Ok(())
}
