//! Conditions such as `gfx9+ & !cdna3 | D.float`, and the words that they switch on and off.

use std::collections::BTreeMap;

use crate::processors::{Processor, ProcessorSet};
use crate::source::{Data, Entry, Result, number};

/// What a condition can ask about: a processor and, within a signature, a row's flags and arguments.
#[derive(Clone)]
pub struct Scope<'a> {
    pub data: &'a Data,
    pub processor: &'a Processor,
    pub flags: Vec<&'a str>,
    /// An argument that is left out has no entry.
    pub arguments: BTreeMap<&'a str, String>,
}

impl<'a> Scope<'a> {
    pub fn new(data: &'a Data, processor: &'a Processor) -> Self {
        Scope { data, processor, flags: Vec::new(), arguments: BTreeMap::new() }
    }

    /// Whether the condition after an entry's `if` holds.
    pub fn admits(&self, entry: &Entry) -> Result<bool> {
        entry.locate(self.holds(&entry.condition))
    }

    /// `&` binds more tightly than `|`. Every atom is looked at, so that no misspelt one hides.
    pub fn holds(&self, condition: &str) -> Result<bool> {
        let mut any = condition.is_empty();
        for alternative in condition.split_terminator('|') {
            let mut all = true;
            for atom in alternative.split('&') {
                all &= match atom.strip_prefix('!') {
                    Some(atom) => !self.atom(atom)?,
                    None => self.atom(atom)?,
                };
            }
            any |= all;
        }
        Ok(any)
    }

    fn atom(&self, atom: &str) -> Result<bool> {
        if let Some(generations) = atom.strip_prefix("gfx") {
            let (first, last) = match generations.strip_suffix('+') {
                Some(first) => (first, "255"),
                None => generations.split_once('-').unwrap_or((generations, generations)),
            };
            return Ok((number(first)?..=number(last)?).contains(&self.processor.generation));
        }
        if atom.starts_with(char::is_uppercase) {
            return self.argument_test(atom);
        }
        if self.data.find("feature", atom).is_some() {
            Ok(self.processor.features.contains(atom))
        } else if self.data.find("flag", atom).is_some() {
            Ok(self.flags.contains(&atom))
        } else if let Some(named) = self.data.find("let", atom) {
            self.holds(&named.rest(2).concat())
        } else {
            Err(format!("`{atom}` is not a feature, a flag or a named condition"))
        }
    }

    /// `A` (is given), `A=4`, `A.float`, `A.half` or `A.wide`.
    fn argument_test(&self, atom: &str) -> Result<bool> {
        if let Some((name, value)) = atom.split_once('=') {
            return Ok(self.arguments.get(name).is_some_and(|argument| argument == value));
        }
        let (name, property) = atom.split_once('.').unwrap_or((atom, ""));
        let Some(argument) = self.arguments.get(name) else { return Ok(false) };
        let named_type = self.data.find("type", argument);
        match property {
            "" => Ok(true),
            "float" | "half" => Ok(named_type.is_some_and(|named| type_is(named, property))),
            "wide" => Ok(named_type.map_or_else(|| number(argument), |named| named.number(2))? > 1),
            _ => Err(format!("types have no property `{property}`")),
        }
    }

    /// The words whose `?condition` holds, with each `$list` replaced by its words.
    pub fn select(&self, words: &'a [String]) -> Result<Vec<&'a str>> {
        let mut selected = Vec::new();
        for word in words {
            let (word, condition) = word.split_once('?').unwrap_or((word, ""));
            if !self.holds(condition)? {
                continue;
            }
            match word.strip_prefix('$') {
                Some(list) => selected.extend(self.select(self.data.get("list", list)?.rest(2))?),
                None => selected.push(word),
            }
        }
        Ok(selected)
    }

    /// The value of `N`, `N*2`, `N+1`, `N/2` (rounded up) or a plain word; `None` if it is left out.
    pub fn value(&self, text: &str) -> Result<Option<String>> {
        let (name, step) = text.split_at(text.find(['*', '+', '/']).unwrap_or(text.len()));
        let base = match name {
            "-" => None,
            _ if name.starts_with(char::is_uppercase) => self.arguments.get(name).cloned(),
            _ => Some(name.to_owned()),
        };
        let (Some(left), Some((operator, right))) = (&base, step.split_at_checked(1)) else {
            return Ok(base);
        };
        let (left, right) = (number(left)?, number(right)?);
        let value = match operator {
            "*" => left * right,
            "+" => left + right,
            _ => (left + right - 1) / right,
        };
        Ok(Some(value.to_string()))
    }

    pub fn bind(&mut self, name: &'a str, value: Option<String>) {
        match value {
            Some(value) => self.arguments.insert(name, value),
            None => self.arguments.remove(name),
        };
    }
}

pub fn type_is(named_type: &Entry, property: &str) -> bool {
    named_type.rest(4).iter().any(|word| word == property)
}

/// The processors on which the conditions of all those entries hold.
pub fn having(data: &Data, processors: &[Processor], entries: &[&Entry]) -> Result<ProcessorSet> {
    let mut set = 0u64;
    for (index, processor) in processors.iter().enumerate() {
        let scope = Scope::new(data, processor);
        let admitted: Vec<bool> = entries.iter().map(|entry| scope.admits(entry)).collect::<Result<_>>()?;
        set |= u64::from(!admitted.contains(&false)) << index;
    }
    Ok(ProcessorSet(set))
}
