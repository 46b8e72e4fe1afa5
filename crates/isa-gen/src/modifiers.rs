//! Turns a modifier's name into the modifier that it is in one format.

use crate::emit::{self, Output, camel_case};
use crate::field::Field;
use crate::items::{Items, NUMBER_OPTIONS};
use crate::source::{Entry, Options, Result, number, numbers, range};

const OPTIONS: &[&str] = &[
    "field",
    "default",
    "also",
    "required",
    "always",
    "only",
    "whole",
    "enables",
    "dimension",
    "zero_fill",
    "unordered",
    "symbols",
    "numeric",
    "strict",
    "ignored",
    "entries",
    "beside",
    "needs_halves",
];

impl Items<'_> {
    /// Adds `name`, or `name!` for a flag that this form must have.
    pub fn modifier(&mut self, word: &str, out: &mut Output) -> Result<()> {
        let entry = self.scope.data.get("modifier", word.trim_end_matches('!'))?;
        let name = entry.words[1].split('/').next().unwrap_or_default();
        let options = entry
            .locate(Options::among(self.scope.select(entry.rest(3))?, &[OPTIONS, NUMBER_OPTIONS].concat()))?;
        let field_text = options.text("field").unwrap_or(name);
        let field = self.layout.field(field_text)?;
        if !field.exists() && field_text != "-" {
            return Ok(());
        }
        self.names.modifiers.insert(name.to_owned());
        let marks_form = word.ends_with('!');
        let default = options.number("default", i64::from(marks_form))?;
        if marks_form {
            self.select(field, 1);
        } else {
            field.set(&mut self.fixed, default as u32);
            self.claim(field);
        }
        let kind = match entry.word(2)? {
            "flag" => "Flag".to_owned(),
            "number" => format!("Number({})", self.number(field, &options)?),
            "symbol" => format!(
                "Symbol {{ symbols: {}, numeric: {}, beside: {} }}",
                self.symbols(&options)?,
                options.has("numeric"),
                self.layout.field(options.text("beside").unwrap_or("-"))?
            ),
            "bits" => format!(
                "Bits {{ strict: {}, ignored: {}, entries: {}, needs_halves: {} }}",
                options.has("strict"),
                options.number("ignored", 0)?,
                options.number("entries", i64::from(field.width()))?,
                options.has("needs_halves")
            ),
            "choice" => format!("Choice({})", out.share_slice("Choice", &self.choices(entry)?)),
            "format" => format!("Format {{ unified: {} }}", field_text == name),
            "swizzle" => "Swizzle".to_owned(),
            other => return entry.fail(format!("there is no kind of modifier `{other}`")),
        };
        let purpose = emit::optional(purpose(&options)?);
        let whole_with = emit::list(&self.whole_with(field, &options)?);
        let required = marks_form || options.has("required");
        let modifier = format!(
            "Modifier {{ name: {name:?}, also: {:?}, field: {}, default: {default}, required: {required}, always: {}, \
             unordered: {}, only: &{:?}, kind: ModifierKind::{kind}, purpose: {purpose}, whole_with: &{whole_with} }}",
            options.text("also").unwrap_or_default(),
            field,
            required || options.has("always"),
            options.has("unordered"),
            if marks_form { vec![1] } else { options.text("only").map_or(Ok(Vec::new()), numbers)? },
        );
        self.modifiers.push(out.share("Modifier", modifier));
        Ok(())
    }

    fn choices(&self, modifier: &Entry) -> Result<Vec<String>> {
        let mut choices = Vec::new();
        for line in &modifier.children {
            if !self.scope.admits(line)? {
                continue;
            }
            let argument = match (line.word(1)?, line.word(1)?.split_once('x')) {
                ("-", _) => "None".to_owned(),
                (_, Some((count, bits))) => format!("Lanes {{ count: {count}, bits: {bits} }}"),
                (values, None) => line
                    .locate(range(values))
                    .map(|(min, max)| format!("Range {{ min: {min}, max: {max} }}"))?,
            };
            let (word, code) = (line.word(0)?, line.number(2)?);
            let lanes = emit::optional(line.locate(line.option("reads").map(lane_move).transpose())?);
            choices.push(format!(
                "Choice {{ word: {word:?}, argument: Argument::{argument}, code: {code}, lanes: {lanes} }}"
            ));
        }
        Ok(choices)
    }

    /// The fields and values that `whole=` lists.
    fn whole_with(&self, own: Field, options: &Options) -> Result<Vec<String>> {
        let read = |item: &str| {
            let (field, value) = match item.split_once(':') {
                Some((name, value)) => (self.layout.field(name)?, value),
                None => (own, item),
            };
            Ok(format!("({field}, {})", number(value)?))
        };
        options.text("whole").into_iter().flat_map(|list| list.split(',')).map(read).collect()
    }
}

fn purpose(options: &Options) -> Result<Option<String>> {
    if let Some(text) = options.text("enables") {
        let (noun, lanes) =
            text.split_once('/').ok_or("`enables=` takes a name, a slash and a number of lanes")?;
        return Ok(Some(format!(
            "ModifierPurpose::EnablesLanes {{ noun: {noun:?}, lanes: {} }}",
            number(lanes)?
        )));
    }
    Ok(["dimension", "zero_fill"]
        .into_iter()
        .find(|word| options.has(word))
        .map(|word| format!("ModifierPurpose::{}", camel_case(word))))
}

/// `above/16`, or `above` for the whole wave.
fn lane_move(text: &str) -> Result<String> {
    const PATTERNS: [&str; 9] =
        ["listed", "above", "below", "around_above", "around_below", "mirror", "one", "xor", "previous"];
    let (pattern, group) =
        text.split_once('/').map_or((text, None), |(pattern, group)| (pattern, Some(group)));
    if !PATTERNS.contains(&pattern) {
        return Err(format!("there is no pattern of lanes `{pattern}`"));
    }
    let group = emit::optional(group.map(number).transpose()?);
    Ok(format!("LaneMove {{ pattern: LanePattern::{}, group: {group} }}", camel_case(pattern)))
}
