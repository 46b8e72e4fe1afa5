//! The benchmark's input: part of libclc, compiled by llc, with what LLVM makes of it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// Holds the inputs, which are made once, and the outputs of the latest run.
pub const FOLDER: &str = "target/bench";
pub const PROCESSOR: &str = "gfx900";
/// `asm` and `disasm` are measured on this one too.
pub const LATER_PROCESSOR: &str = "gfx1100";
const TRIPLE: &str = "amdgcn-amd-amdhsa";
const LIBRARY: &str = "/usr/lib/clc/tahiti-amdgcn--.bc";
/// The built-in functions with short names, on vectors of two or three numbers.
const FUNCTIONS: &str = "^_Z[0-9][a-z].*Dv[23]_(f|d|i|l|Dh)";
/// The tables of constants that those functions read.
const TABLES: &str = "_TBL|_JBY64_";
const NEEDS: &str = "the benchmark needs LLVM 22 and its libclc, which are llvm-22 and libclc-22 on Debian";

pub struct Input {
    pub processor: &'static str,
    pub source: PathBuf,
    /// What llvm-mc makes of the source.
    pub object: PathBuf,
    /// The object's `.text`.
    pub code: PathBuf,
}

impl Input {
    pub fn once() -> Result<Input> {
        Input::compiled_for(PROCESSOR)
    }

    pub fn compiled_for(processor: &'static str) -> Result<Input> {
        Input::cached(processor, processor, &|source| compile(source, processor, None)).context(NEEDS)
    }

    /// With the tables, without which it has undefined symbols.
    pub fn linkable() -> Result<Input> {
        Input::cached("linkable", PROCESSOR, &|source| compile(source, PROCESSOR, Some(TABLES)))
            .context(NEEDS)
    }

    pub fn tenfold() -> Result<Input> {
        let once = fs::read_to_string(Input::once()?.source)?;
        Input::cached("tenfold", PROCESSOR, &|source| Ok(fs::write(source, repeated(&once, 10))?))
    }

    fn cached(name: &str, processor: &'static str, make: &dyn Fn(&Path) -> Result<()>) -> Result<Input> {
        let [source, object, code] =
            ["s", "o", "bin"].map(|end| Path::new(FOLDER).join(format!("{name}.{end}")));
        let input = Input { processor, source, object, code };
        // The code is written last, so a run that was cut short starts again.
        if !input.code.exists() {
            fs::create_dir_all(FOLDER)?;
            make(&input.source)?;
            shell::run(&mut input.llvm_mc(&input.object))?;
            let text_only = ["--output-target=binary", "--only-section=.text"];
            shell::run(llvm("llvm-objcopy").args(text_only).args([&input.object, &input.code]))?;
        }
        Ok(input)
    }

    pub fn llvm_objdump(&self) -> Command {
        let mut command = llvm("llvm-objdump");
        command.arg("-d").arg(&self.object);
        command
    }

    pub fn llvm_mc(&self, object: &Path) -> Command {
        let mut command = llvm("llvm-mc");
        command.args([
            &format!("-triple={TRIPLE}"),
            &format!("-mcpu={}", self.processor),
            "-filetype=obj",
            "-o",
        ]);
        command.args([object, &self.source]);
        command
    }
}

pub fn lld(object: &Path, shared: &Path) -> Command {
    let mut command = llvm("ld.lld");
    command.args(["-shared", "-o"]).args([shared, object]);
    command
}

/// One of LLVM's programs. A variable such as `LLVM_MC` may name it.
fn llvm(name: &str) -> Command {
    let chosen = std::env::var_os(name.to_ascii_uppercase().replace(['-', '.'], "_"));
    Command::new(chosen.unwrap_or_else(|| format!("{name}-22").into()))
}

fn compile(source: &Path, processor: &str, data: Option<&str>) -> Result<()> {
    let (library, module) =
        (std::env::var_os("LIBCLC").unwrap_or(LIBRARY.into()), source.with_extension("ll"));
    let mut extract = llvm("llvm-extract");
    extract.arg(format!("--rfunc={FUNCTIONS}")).args(data.map(|names| format!("--rglob={names}")));
    shell::run(extract.args(["--recursive", "-S", "-o"]).arg(&module).arg(library))?;
    // Each function names the processor that the library was built for, which would win over -mcpu.
    let mut text = fs::read_to_string(&module)?;
    for attribute in ["target-cpu", "target-features"] {
        text = text.replace(&format!("\"{attribute}\"="), &format!("\"former-{attribute}\"="));
    }
    fs::write(&module, text)?;
    let target = [format!("-mtriple={TRIPLE}"), format!("-mcpu={processor}")];
    shell::run(llvm("llc").args(target).arg("-o").args([source, &module]))?;
    Ok(fs::remove_file(module)?)
}

/// The program so many times over, each copy with symbols of its own, and its metadata once.
fn repeated(text: &str, copies: usize) -> String {
    let (program, metadata) = text.split_at(text.find(".amdgpu_metadata").unwrap_or(text.len()));
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && !"_.$".contains(character);
    let defined: HashSet<&str> = program
        .lines()
        .filter_map(|line| match line.trim_start().strip_prefix(".set ") {
            Some(rest) => rest.split(',').next(),
            None => line.split(' ').next()?.strip_suffix(':'),
        })
        .collect();
    let mut all = program.to_owned();
    for copy in 1..copies {
        for piece in program.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            let mark = if defined.contains(word) { format!(".{copy}") } else { String::new() };
            all.extend([word, &mark, &piece[word.len()..]]);
        }
    }
    all + metadata
}

#[test]
fn each_copy_has_its_own_symbols() {
    let copy = |mark: &str| format!("f{mark}: ; x\n\t.set f.n{mark}, 1\n\ts_branch f{mark}\n");
    let end = ".amdgpu_metadata\n";
    assert_eq!(repeated(&(copy("") + end), 3), [copy(""), copy(".1"), copy(".2")].concat() + end);
}
