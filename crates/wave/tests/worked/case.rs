//! Reads a file of cases.
//!
//! ```text
//! on gfx1100/64                   the processor and wave size of the cases below; drops what was given
//! given WORDS                     inputs of all cases up to the next `on`
//! PROGRAM | WORDS | WORDS         a case: instructions with `;` between them, its inputs, and its results
//! ```
//!
//! An indented line goes on with the one before. Whatever the results do not name must stay as it was.
//! All numbers in words are hex.
//!
//! | Word | Meaning |
//! | --- | --- |
//! | `s4=1f`, `scc=1`, `mode=3f0` | A register |
//! | `s[4:5]=1f:0`, `exec=3:0` | The dwords of a range, from the first. They repeat. |
//! | `v1=5,6,7` | A value for each lane. They repeat, unless the last is `-`: the other lanes then stay. |
//! | `v1=100+4` | 100 in lane 0, and 4 more in each lane after it |
//! | `v1.2a=5` | Only lane 2a |
//! | `memory@10=1:2`, `lds@10=1:2` | Dwords from that offset. The memory is at the address `0:1`. |
//! | `waves=2` | The group has another wave, which never runs. |
//! | `then=blocked` | How the program ends, if not by itself: at a barrier, or with that kind of fault |
//! | `exported=mrt0:v1:v2` | The target and the registers of an export |

use gfxasm_codec::{Target, Wave};

pub struct Case<'a> {
    pub line: usize,
    pub target: Target,
    pub program: String,
    pub inputs: Vec<&'a str>,
    pub results: Vec<&'a str>,
}

pub fn read(text: &str) -> Vec<Case<'_>> {
    let (mut cases, mut target, mut given) = (Vec::new(), None, Vec::new());
    for (line, words) in statements(text) {
        match words[..] {
            ["on", name] => (target, given) = (Some(target_named(name)), Vec::new()),
            ["given", ..] => given.extend(&words[1..]),
            _ => {
                let [program, inputs, results] = Vec::from_iter(words.split(|&word| word == "|"))[..] else {
                    panic!("line {line} does not have three parts");
                };
                cases.push(Case {
                    line,
                    target: target.expect("a file starts with `on`"),
                    program: program.join(" "),
                    inputs: [&given, inputs].concat(),
                    results: results.to_vec(),
                });
            }
        }
    }
    cases
}

/// The words of each, with its first line.
fn statements(text: &str) -> Vec<(usize, Vec<&str>)> {
    let mut all: Vec<(usize, Vec<&str>)> = Vec::new();
    for (number, line) in
        (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    {
        match all.last_mut().filter(|_| line.starts_with(' ')) {
            Some((_, words)) => words.extend(line.split_whitespace()),
            None => all.push((number, line.split_whitespace().collect())),
        }
    }
    all
}

fn target_named(name: &str) -> Target {
    match name.strip_suffix("/64") {
        Some(processor) => Target::parse(processor).unwrap().with_wave(Wave::W64).unwrap(),
        None => Target::parse(name).unwrap(),
    }
}
