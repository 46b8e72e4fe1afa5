//! Values that are keyed by generation, as in `gfx6=0x1f gfx8=0x16`. Each holds until the next.

use crate::processors::Processor;
use crate::source::{Result, number};

/// Each value with the generation that it starts in, oldest first.
#[derive(Clone)]
pub struct History<'a>(Vec<(i64, &'a str)>);

impl<'a> History<'a> {
    /// Takes the leading words and returns the rest. A first word with no key holds from the start.
    pub fn read(words: &'a [String], processors: &[Processor]) -> Result<(History<'a>, &'a [String])> {
        let mut values = Vec::new();
        for word in words {
            match word.strip_prefix("gfx").and_then(|keyed| keyed.split_once('=')) {
                Some((key, value)) => {
                    let generation = number(key)?;
                    if !processors.iter().any(|processor| processor.generation == generation) {
                        return Err(format!("no processor is of generation gfx{key}"));
                    }
                    if values.last().is_some_and(|&(before, _)| before >= generation) {
                        return Err(format!("`{word}` is out of order"));
                    }
                    values.push((generation, value));
                }
                None if values.is_empty() => values.push((0, word.as_str())),
                None => break,
            }
        }
        let rest = &words[values.len()..];
        if values.is_empty() { Err("this line is too short".to_owned()) } else { Ok((History(values), rest)) }
    }

    pub fn at(&self, generation: i64) -> Option<&'a str> {
        self.until(generation).last()
    }

    /// Each value that has started by then.
    pub fn until(&self, generation: i64) -> impl Iterator<Item = &'a str> {
        self.0.iter().take_while(move |(start, _)| *start <= generation).map(|(_, value)| *value)
    }
}
