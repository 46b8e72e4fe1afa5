//! Makes programs from the rules in `grammar.txt`, which describes them.

use std::collections::HashMap;

use fastrand::Rng;

/// Below so many rules inside each other, each takes its first choice, which has to end the nesting.
const DEEPEST: usize = 9;

pub struct Grammar(HashMap<&'static str, Vec<&'static str>>);

struct Writer<'a> {
    grammar: &'a Grammar,
    dice: Rng,
    /// What each rule has given in this program as `{+rule}`.
    taken: HashMap<&'static str, Vec<String>>,
}

impl Grammar {
    pub fn new() -> Grammar {
        let rule = |text: &'static str| {
            let mut lines = text.lines().filter(|line| !line.is_empty());
            let name = lines.next().unwrap_or_default();
            let weighted = |line: &'static str| {
                let weight =
                    line.split_once("× ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
                let (weight, choice) = weight.unwrap_or((1, line));
                std::iter::repeat_n(choice, weight)
            };
            (name, lines.flat_map(weighted).collect())
        };
        Grammar(include_str!("grammar.txt").split("\n== ").skip(1).map(rule).collect())
    }

    pub fn program(&self, seed: u64) -> String {
        let mut writer = Writer { grammar: self, dice: Rng::with_seed(seed), taken: HashMap::new() };
        writer.expand("program", 0).replace('⏎', "\n").replace('∅', "")
    }
}

impl Writer<'_> {
    fn expand(&mut self, rule: &'static str, depth: usize) -> String {
        let choices = &self.grammar.0[rule];
        let mut rest = choices[if depth > DEEPEST { 0 } else { self.dice.usize(..choices.len()) }];
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            let (name, after) = after.split_once('}').expect("each brace in the grammar is closed");
            text = text + before + &self.fill(name, depth + 1);
            rest = after;
        }
        text + rest
    }

    fn fill(&mut self, name: &'static str, depth: usize) -> String {
        let (mark, rule) = name.split_at(name.find(char::is_alphabetic).unwrap_or(0));
        let taken = self.taken.get(rule).cloned().unwrap_or_default();
        match mark {
            "+" => {
                let mut text = self.expand(rule, 0);
                while taken.contains(&text) {
                    text += "0";
                }
                self.taken.entry(rule).or_default().push(text.clone());
                text
            }
            "=" => self.dice.choice(taken).expect("a rule gives a name before one is asked for"),
            "<" => taken.last().expect("a rule gives a name before one is asked for").clone(),
            "*" => (0..self.dice.usize(..5)).map(|_| self.expand(rule, depth)).collect(),
            _ => self.expand(rule, depth),
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_program_and_other_seeds_give_others() {
    let grammar = Grammar::new();
    let programs: std::collections::HashSet<String> = (0..300).map(|seed| grammar.program(seed)).collect();
    assert_eq!(programs.len(), 300);
    assert!(programs.contains(&grammar.program(7)));
}
