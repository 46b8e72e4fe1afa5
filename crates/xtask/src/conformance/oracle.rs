//! Asks llvm-mc about many lines or encodings at a time.

use std::io::Write;
use std::process::{Command, Output, Stdio};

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

    fn has_halves(&self) -> bool {
        self.target.version().0 >= 11
    }

    /// LLVM has a switch for each spelling of 16-bit operands. People paste both, so either may answer.
    pub fn assemble(&self, lines: &[String]) -> Result<Vec<Answer>> {
        let mut answers = self.assemble_with("+real-true16", lines)?;
        let is_open =
            |&at: &usize| self.has_halves() && answers[at] == Answer::Rejected && lines[at].contains("16");
        let open: Vec<usize> = (0..lines.len()).filter(is_open).collect();
        let again: Vec<String> = open.iter().map(|&at| lines[at].clone()).collect();
        for (at, answer) in open.into_iter().zip(self.assemble_with("-real-true16", &again)?) {
            answers[at] = answer;
        }
        Ok(answers)
    }

    /// A few errors leave a line its encoding, so the lines that have one are asked about again.
    fn assemble_with(&self, halves: &str, lines: &[String]) -> Result<Vec<Answer>> {
        let mut answers = self.encodings(halves, lines)?;
        let encoded: Vec<usize> =
            (0..lines.len()).filter(|&at| matches!(answers[at], Answer::Words(_))).collect();
        let source = encoded.iter().map(|&at| format!("{}\n", lines[at])).collect();
        let errors = self.run("-filetype=null", halves, source, Stdio::piped())?.map(|done| done.stderr);
        for row in String::from_utf8_lossy(&errors.unwrap_or_default())
            .lines()
            .filter(|row| row.contains(": error: "))
        {
            let line: usize = row.split(':').nth(1).context("an error has no line")?.parse()?;
            answers[encoded[line - 1]] = Answer::Rejected;
        }
        Ok(answers)
    }

    fn encodings(&self, halves: &str, lines: &[String]) -> Result<Vec<Answer>> {
        in_batches(lines, Answer::None, &|batch| {
            // Labels tie each answer to its line; the blank line keeps an error from spilling over.
            let source: String =
                batch.iter().enumerate().map(|(at, line)| format!("case{at}:\n{line}\n\n")).collect();
            let Some(out) = self.output("-show-encoding", halves, source)? else { return Ok(None) };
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
            let Some(out) = self.output("-disassemble", "+real-true16", source)? else { return Ok(None) };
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
    fn output(&self, mode: &str, halves: &str, input: String) -> Result<Option<String>> {
        let done = self.run(mode, halves, input, Stdio::null())?;
        Ok(done.map(|done| String::from_utf8_lossy(&done.stdout).into_owned()))
    }

    fn run(&self, mode: &str, halves: &str, input: String, errors: Stdio) -> Result<Option<Output>> {
        let mut child = Command::new(&self.program)
            .args(["-triple=amdgcn", mode, &format!("-mcpu={}", self.target)])
            .arg(format!("-mattr=+wavefrontsize{}", self.target.wave().lanes()))
            .args(self.has_halves().then(|| format!("-mattr={halves}")))
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors)
            .spawn()
            .with_context(|| {
                format!("cannot run {}: install LLVM 22, or set LLVM_MC to its llvm-mc", self.program)
            })?;
        // llvm-mc reads all of its input before it writes anything.
        child.stdin.take().context("llvm-mc has no standard input")?.write_all(input.as_bytes())?;
        let done = child.wait_with_output()?;
        Ok(matches!(done.status.code(), Some(0 | 1)).then_some(done))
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
