//! Reads the rules that pair an instruction with LLVM IR.

use anyhow::{Context, Result};
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::{Target, assemble_instruction};

use super::numbers::Type;

const RULES: &str = include_str!("rules.txt");
const FILTERS: [&str; 4] = ["normal", "quiet", "numbers", "nonzero"];

pub struct Rule {
    pub text: String,
    pub instruction: TargetInstruction,
    pub filters: Vec<String>,
    pub mode: Option<u32>,
    pub sources: Vec<Type>,
    pub result: Type,
    pub steps: Vec<String>,
}

pub fn all() -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for line in RULES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (instruction, rest) = line.split_once(" : ").context("a rule has a `:`")?;
        for (instruction, meanings) in choices(instruction) {
            let filled = (1..).zip(&meanings).fold(rest.to_owned(), |text, (place, meaning)| {
                text.replace(&format!("{{{place}}}"), meaning)
            });
            rules
                .push(read(&instruction, &filled).with_context(|| format!("in `{instruction} : {filled}`"))?);
        }
    }
    Ok(rules)
}

/// Each way to fill in the braces, with what the choices stand for.
fn choices(text: &str) -> Vec<(String, Vec<&str>)> {
    let Some((before, (inside, after))) =
        text.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
    else {
        return vec![(text.to_owned(), Vec::new())];
    };
    let mut all = Vec::new();
    for (word, meaning) in inside.split(',').map(|choice| choice.split_once(':').unwrap_or((choice, choice)))
    {
        all.extend(
            choices(after)
                .into_iter()
                .map(|(end, later)| (format!("{before}{word}{end}"), [vec![meaning], later].concat())),
        );
    }
    all
}

fn read(head: &str, rest: &str) -> Result<Rule> {
    let (types, steps) = rest.split_once(" = ").context("a rule has a `=`")?;
    let (sources, result) = types.split_once(" -> ").context("a rule has a `->`")?;
    let (sources, result) =
        (sources.split(' ').map(Type::named).collect::<Result<Vec<_>>>()?, Type::named(result)?);
    let (options, words): (Vec<&str>, Vec<&str>) =
        head.split(' ').partition(|word| FILTERS.contains(word) || word.starts_with("mode="));
    let (target, mut text) = (Target::parse(words[0])?, words[1..].join(" "));
    let is_scalar = text.starts_with("s_") || text.starts_with("v_s_");
    for ((letter, of), first) in
        ["D", "A", "B", "C"].into_iter().zip([&result].into_iter().chain(&sources)).zip((0..).step_by(2))
    {
        text = text.replace(
            letter,
            &format!("{}[{first}:{}]", if is_scalar { 's' } else { 'v' }, first + of.bits / 64),
        );
    }
    let instruction = assemble_instruction(&text, target).map_err(|error| anyhow::anyhow!(error.message))?.0;
    let mode = options.iter().find_map(|word| word.strip_prefix("mode=0x"));
    Ok(Rule {
        text: format!("{} {text} {}", words[0], options.join(" ")),
        instruction: TargetInstruction::new(instruction, target),
        filters: options.iter().map(|word| (*word).to_owned()).collect(),
        mode: mode.map(|digits| u32::from_str_radix(digits, 16)).transpose()?,
        sources,
        result,
        steps: steps.split("; ").map(str::to_owned).collect(),
    })
}
