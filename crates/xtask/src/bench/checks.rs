//! `gfxasm check` beside `gfxasm asm`, and on ten times the input.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::input::{FOLDER, Input, LATER_PROCESSOR, PROCESSOR};
use super::native::{Native, Work, gfxasm};
use super::table::{Bar, Table};

/// The loops of the smaller of two functions.
const LOOPS: usize = 10_000;

pub fn beside_asm(native: &Native, table: &mut Table) -> Result<()> {
    let mut compare = |row: &str, mut commands: [Command; 2], bar| {
        let [slow, fast] = native.costs_on_one_core(&mut commands)?.map(|cost| cost.milliseconds);
        let detail = format!("{slow:.1} ms and {fast:.1} ms");
        table.add(&format!("`gfxasm check`, {row}"), slow / fast, "x", Bar::AtMost(bar), &detail);
        anyhow::Ok(())
    };
    for processor in [PROCESSOR, LATER_PROCESSOR] {
        let input = Input::compiled_for(processor)?;
        let commands = [check(&input.source, processor), Work::Assemble.checked(&input)?];
        compare(&format!("time over `asm` on {processor}"), commands, 3.0)?;
    }
    let both = |sources: [PathBuf; 2]| sources.map(|source| check(&source, PROCESSOR));
    compare("time for ten times the input", both([Input::tenfold()?.source, Input::once()?.source]), 12.0)?;
    compare("time for one function of ten times the loops", both([loops(10 * LOOPS)?, loops(LOOPS)?]), 12.0)
}

fn check(source: &Path, processor: &str) -> Command {
    let mut command = gfxasm("check", source);
    command.args(["--target", processor]);
    command
}

/// Each loop keeps a load under way from one turn to the next, and ten of them lie in one more.
fn loops(count: usize) -> Result<PathBuf> {
    let one = |number: usize| {
        let (register, outer) = (10 + number % 200, number - number % 10);
        let mut text = format!(
            ".L{number}:\n  s_waitcnt vmcnt(0)\n  v_add_f32 v2, v2, v{register}\n  \
             global_load_dword v{register}, v[0:1], off offset:{}\n  s_sub_u32 s0, s0, 1\n  s_cbranch_scc1 .L{number}\n",
            number % 4096
        );
        if number % 10 == 9 {
            text += &format!("  s_cbranch_vccnz .L{outer}\n");
        }
        text
    };
    let path = Path::new(FOLDER).join(format!("loops-{count}.s"));
    fs::write(&path, String::from_iter((0..count).map(one)) + "  s_endpgm\n")?;
    Ok(path)
}
