//! `gfxasm run` beside the same OpenCL compiled for this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::input::{FOLDER, LATER_PROCESSOR, PROCESSOR};
use super::native::{Native, gfxasm, output};
use super::table::{Bar, Table};
use crate::shell;

const SOURCES: &str = "crates/xtask/src/bench/kernels";
/// What the table calls each kernel, its name, and the side of its square of items. A side that is a power of two
/// would slow this machine's caches down.
const KERNELS: [(&str, &str, u32); 2] =
    [("a matrix product", "product", 560), ("a divergent loop", "divergent", 880)];

pub fn beside_this_machine(native: &Native, table: &mut Table) -> Result<()> {
    fs::create_dir_all(FOLDER)?;
    for (title, kernel, side) in KERNELS {
        // Small whole numbers give the same sums with a fused multiply-add as without.
        let numbers = (0..side * side).flat_map(|index| ((index * 7 % 19) as f32 - 9.0).to_le_bytes());
        fs::write(output("in"), Vec::from_iter(numbers))?;
        for processor in [PROCESSOR, LATER_PROCESSOR] {
            let program = for_gpu(processor)?;
            let emulated = |threads: &str| {
                let mut command = gfxasm("run", &program);
                command.args(["--kernel", kernel, "--grid", &format!("{side},{side}"), "--group", "16,16"]);
                command.args(["--arg", &format!("@{}", output("in").display()), "--threads", threads]);
                command.args([
                    "--arg",
                    &format!("zeros:{}", 4 * side * side),
                    "--arg",
                    &format!("u32:{side}"),
                ]);
                command
                    .arg("--save")
                    .arg(format!("1={}", output("emulated").display()))
                    .stdout(Stdio::null());
                command
            };
            let [ours, theirs] =
                native.costs_on_one_core(&mut [emulated("1"), for_this_machine(kernel, side)?])?;
            let [one, two] = native.costs(&mut [emulated("1"), emulated("2")])?;
            ensure!(
                fs::read(output("emulated"))? == fs::read(output("direct"))?,
                "the results of {title} differ"
            );
            for (what, [slow, fast], bar) in [
                ("time over this machine's", [ours, theirs], Bar::AtMost(10.0)),
                ("speed on two cores over one", [one, two], Bar::AtLeast(1.7)),
            ] {
                let detail = format!("{:.0} ms and {:.0} ms", slow.milliseconds, fast.milliseconds);
                let row = format!("`gfxasm run`, {title} on {processor}, {what}");
                table.add(&row, slow.milliseconds / fast.milliseconds, "x", bar, &detail);
            }
        }
    }
    Ok(())
}

fn compile(flags: &[&str], to: &Path) -> Result<()> {
    let mut clang = Command::new("clang-22");
    clang.args(["-x", "cl", "-cl-std=CL1.2", "-O2"]).args(flags).arg(format!("{SOURCES}/kernels.cl"));
    shell::run(clang.arg("-o").arg(to)).context("this needs Clang 22, which is clang-22 on Debian")
}

fn for_gpu(processor: &str) -> Result<PathBuf> {
    let path = output("gpu.s");
    compile(&["-target", "amdgcn-amd-amdhsa", &format!("-mcpu={processor}"), "-nogpulib", "-S"], &path)
        .map(|()| path)
}

fn for_this_machine(kernel: &str, side: u32) -> Result<Command> {
    let (object, program) = (output("host.o"), output("host"));
    compile(&["-fno-vectorize", "-fno-slp-vectorize", "-fPIC", "-c"], &object)?;
    let mut link = Command::new("cc");
    link.args(["-O2", &format!("-DKERNEL={kernel}"), &format!("{SOURCES}/host.c")]);
    shell::run(link.arg(&object).arg("-o").arg(&program))?;
    let mut command = Command::new(program);
    command.args([output("in"), output("direct")]).arg(side.to_string());
    Ok(command)
}
