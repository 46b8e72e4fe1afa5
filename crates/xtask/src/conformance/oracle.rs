//! Asks llvm-mc about many lines or encodings at a time.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use gfxasm_core::Target;

use crate::shell;

const BATCH: usize = 8000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Words(Vec<u32>),
    Rejected,
    /// The line names a symbol, so that it has no words yet; or llvm-mc crashed on it.
    None,
}

pub struct Oracle {
    pub target: Target,
    program: String,
}

impl Oracle {
    pub fn new(target: Target) -> Oracle {
        Oracle { target, program: shell::llvm_mc() }
    }

    pub fn can_decode(&self) -> bool {
        self.target.family() != "GFX6/7"
    }

    pub fn assemble(&self, lines: &[String]) -> Result<Vec<Answer>> {
        in_batches(lines, Answer::None, &|batch| {
            // Labels tie each answer to its line; the blank line keeps an error from spilling over.
            let source: String =
                batch.iter().enumerate().map(|(at, line)| format!("case{at}:\n{line}\n\n")).collect();
            let Some(out) = self.run("-show-encoding", source)? else { return Ok(None) };
            let mut answers = vec![Answer::Rejected; batch.len()];
            let mut case = 0;
            if !out.contains(&format!("case{}:", batch.len() - 1)) {
                return Ok(None);
            }
            for row in out.lines() {
                if let Some(number) = row.strip_prefix("case").and_then(|rest| rest.strip_suffix(':')) {
                    case = number.parse()?;
                } else if let Some((_, bytes)) = row.split_once("; encoding: [") {
                    answers[case] = encoding(bytes).map_or(Answer::None, Answer::Words);
                }
            }
            Ok(Some(answers))
        })
    }

    /// The text of each encoding that is exactly one instruction to LLVM.
    pub fn decode(&self, encodings: &[Vec<u32>]) -> Result<Vec<Option<String>>> {
        const FENCE: &str = "s_mov_b32 s71, 0x7ea5e11e";
        const PADDING: &str = "s_nop 0";
        let answers = self.assemble(&[FENCE, PADDING].map(str::to_owned))?;
        let [Answer::Words(fence), Answer::Words(padding)] = answers.as_slice() else {
            anyhow::bail!("llvm-mc rejects `{FENCE}`")
        };
        let block = |words: &[u32]| {
            let bytes: Vec<String> =
                words.iter().flat_map(|word| word.to_le_bytes()).map(|byte| byte.to_string()).collect();
            format!("[{}]\n", bytes.join(" "))
        };
        in_batches(encodings, None, &|batch| {
            // The padding keeps a case that wants one more dword from reading past it.
            let source = batch
                .iter()
                .map(|words| block(&[words.as_slice(), padding].concat()) + &block(fence))
                .collect();
            let Some(out) = self.run("-disassemble", source)? else { return Ok(None) };
            let rows: Vec<&str> =
                out.lines().map(str::trim).filter(|row| !row.is_empty() && *row != ".text").collect();
            let cases = rows.split_inclusive(|&row| row == FENCE);
            let texts: Vec<Option<String>> =
                cases.map(|case| matches!(case, [_, PADDING, _]).then(|| without_comment(case[0]))).collect();
            Ok((texts.len() == batch.len()).then_some(texts))
        })
    }

    /// Standard output, or `None` after a crash. Its errors are dropped: it writes them a letter at a
    /// time, which is slow through a pipe, and a line that has no encoding was rejected.
    fn run(&self, mode: &str, input: String) -> Result<Option<String>> {
        let mut child = Command::new(&self.program)
            .args(["-triple=amdgcn", mode, &format!("-mcpu={}", self.target)])
            .arg(format!("-mattr=+wavefrontsize{}", self.target.wave().lanes()))
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| {
                format!("cannot run {}: install LLVM 22, or set LLVM_MC to its llvm-mc", self.program)
            })?;
        // llvm-mc reads all of its input before it writes anything.
        child.stdin.take().context("llvm-mc has no standard input")?.write_all(input.as_bytes())?;
        let done = child.wait_with_output()?;
        Ok(matches!(done.status.code(), Some(0 | 1))
            .then(|| String::from_utf8_lossy(&done.stdout).into_owned()))
    }
}

type Ask<'a, Case, Reply> = &'a dyn Fn(&[Case]) -> Result<Option<Vec<Reply>>>;

/// Halves a batch that fails until the case at fault stands alone, and gives that one `crashed`.
fn in_batches<Case, Reply: Clone>(
    cases: &[Case],
    crashed: Reply,
    ask: Ask<Case, Reply>,
) -> Result<Vec<Reply>> {
    let mut replies = Vec::new();
    let mut pending: Vec<&[Case]> = cases.chunks(BATCH).rev().collect();
    while let Some(batch) = pending.pop() {
        match ask(batch)? {
            Some(found) => replies.extend(found),
            None if batch.len() == 1 => replies.push(crashed.clone()),
            None => pending.extend([&batch[batch.len() / 2..], &batch[..batch.len() / 2]]),
        }
    }
    Ok(replies)
}

/// `None` where a byte waits for a symbol.
fn encoding(list: &str) -> Option<Vec<u32>> {
    let list = list.trim_end_matches(']');
    let bytes: Vec<u8> = list
        .split(',')
        .map(|byte| u8::from_str_radix(byte.strip_prefix("0x")?, 16).ok())
        .collect::<Option<_>>()?;
    Some(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn without_comment(row: &str) -> String {
    row.split(';').next().unwrap_or(row).split_whitespace().collect::<Vec<&str>>().join(" ")
}

pub fn hex(words: &[u32]) -> String {
    words.iter().map(|word| format!("{word:08x}")).collect::<Vec<String>>().join(" ")
}
