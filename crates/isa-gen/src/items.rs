//! The operands and modifiers of one form line, and the bits that they account for.

use crate::condition::{Scope, type_is};
use crate::emit::{self, Output, camel_case};
use crate::field::{Field, Words};
use crate::formats::Layout;
use crate::source::{Entry, Options, Result, number, numbers, range};

const VECTOR_GROUPS: [&str; 2] = ["vgpr", "agpr"];
const SCALAR_GROUPS: [&str; 10] =
    ["sgpr", "special", "vcc", "m0", "exec", "exec_hi", "null", "status", "aperture", "lds_direct"];

pub struct Items<'a> {
    scope: &'a Scope<'a>,
    layout: &'a Layout,
    has_sdwa_form: bool,
    pub operands: Vec<String>,
    pub modifiers: Vec<String>,
    pub fixed: Words,
    pub selector: Words,
    pub used: Words,
}

impl<'a> Items<'a> {
    pub fn new(scope: &'a Scope, layout: &'a Layout, has_sdwa_form: bool) -> Self {
        let mut used = layout.mask;
        layout.named("op").set(&mut used, u32::MAX);
        let (operands, modifiers, fixed) = (Vec::new(), Vec::new(), layout.prefixes[0]);
        Items { scope, layout, has_sdwa_form, operands, modifiers, fixed, selector: Words::default(), used }
    }

    /// Gives a field the value that marks this form.
    pub fn select(&mut self, field: Field, value: u32) {
        field.set(&mut self.fixed, value);
        field.set(&mut self.selector, u32::MAX);
    }

    fn symbols(&self, options: &Options) -> Result<String> {
        Ok(options.symbols(self.scope.data, "symbols")?.ok_or("`symbols=` is missing")?)
    }

    /// Notes that the text determines a field.
    fn claim(&mut self, field: Field) -> Field {
        field.set(&mut self.used, u32::MAX);
        field
    }

    /// Adds `field:class.type`, unless the class or the type is an argument that the row leaves out.
    pub fn operand(
        &mut self,
        field_text: &str,
        class: &str,
        attributes: &[&str],
        out: &mut Output,
    ) -> Result<()> {
        let (class, type_text) = class.split_once('.').unwrap_or((class, ""));
        let (type_text, dwords) = type_text.split_once('@').unwrap_or((type_text, "-"));
        let (Some(class), Some(type_name)) = (self.scope.value(class)?, self.scope.value(type_text)?) else {
            return Ok(());
        };
        let class = self.scope.data.get("class", &class)?;
        let options = Options(self.scope.select(class.rest(3))?);
        let (name, field) =
            (field_text.split('[').next().unwrap_or(field_text), self.layout.field(field_text)?);
        if !name.is_empty() && !field.exists() {
            return Err(format!("{} has no field `{name}`", self.layout.name));
        }
        let kind = match class.word(2)? {
            "value" => self.value(name, field.width(), &type_name, self.scope.value(dwords)?, &options)?,
            "vcc" => format!("Vcc {{ read: {} }}", options.has("read")),
            "number" => format!("Number({})", number_source(field, &options)?),
            "symbol" => format!("Symbol({})", self.symbols(&options)?),
            "packed" => {
                format!("Packed(&{})", self.scope.data.get("packed", class.word(3)?)?.word(1)?.to_uppercase())
            }
            "attribute" => format!("Attribute {{ channel: {} }}", self.claim(self.layout.named("attrchan"))),
            "export" => {
                let enable = self
                    .layout
                    .companion(name, if options.has("pair") { "enable_pair" } else { "enable" })?;
                format!("Export {{ enable: {}, repeats: {} }}", self.claim(enable), options.has("repeats"))
            }
            "image_address" => self.image_address(name, class.word(3)?, &options, out)?,
            plain @ ("off" | "branch") => camel_case(plain),
            other => return Err(format!("there is no kind of operand `{other}`")),
        };
        let is_result = self.layout.holds_result(name) || (class.word(2)? == "vcc" && !options.has("read"));
        let access = self.access(name, is_result, attributes)?;
        let operand =
            format!("Operand::new({name:?}, {}, Access::{access}, OperandKind::{kind})", self.claim(field));
        self.operands.push(out.share("Operand", operand));
        Ok(())
    }

    /// The variant of `Access`. The last attribute that names the field decides, and else the format.
    fn access(&self, field: &str, is_result: bool, attributes: &[&str]) -> Result<String> {
        let verb = attributes.iter().rev().find_map(|word| word.strip_suffix(field)?.strip_suffix('='));
        Ok(match verb.unwrap_or(if is_result { "writes" } else { "reads" }) {
            "reads" => "Read".to_owned(),
            "writes" => "Write".to_owned(),
            "updates" => "ReadWrite".to_owned(),
            verb @ ("returns" | "returns_half") => {
                let when = self.layout.companion(field, "returned")?;
                format!("Returning {{ when: {when}, is_half: {} }}", verb == "returns_half")
            }
            other => return Err(format!("`@{other}` does not take a field")),
        })
    }

    fn value(
        &mut self,
        field: &str,
        bits: u32,
        type_name: &str,
        dwords: Option<String>,
        options: &Options,
    ) -> Result<String> {
        let named_type = self.scope.data.find("type", type_name);
        let float = named_type.is_some_and(|named| type_is(named, "float"));
        let takes_vector = VECTOR_GROUPS.iter().any(|group| options.has(group));
        // A type that is only a size rules out constants, and in a vector operand scalars too.
        let allowed = |group: &&str| match *group {
            "literal" => named_type.is_some() && self.layout.takes_literal(field),
            "inline" => named_type.is_some(),
            _ => {
                VECTOR_GROUPS.contains(group)
                    || (SCALAR_GROUPS.contains(group) && (named_type.is_some() || !takes_vector))
            }
        };
        let groups: Vec<String> = options
            .0
            .iter()
            .copied()
            .filter(allowed)
            .map(|group| format!("Group::{}", camel_case(group)))
            .collect();
        let dwords =
            dwords.as_deref().or(named_type.and_then(|named| named.word(2).ok())).unwrap_or(type_name);
        let width = self.width(dwords, options)?;
        let mut companion = |role: &str, wanted: bool| -> Result<Field> {
            Ok(self.claim(if wanted { self.layout.companion(field, role)? } else { Field::default() }))
        };
        let (modifiers, folding) = (options.has("modifiers"), options.has("folding"));
        Ok(format!(
            "Value(Value {{ groups: Groups::of(&{}), width: Width::{width}, constants: Constants::{}, \
             type_name: {type_name:?}, shift: {}, base: {}, scalar: {}, acc: {}, neg: {}, abs: {}, sext: {}, folds_sign: {}, \
             folds_sext: {}, read: {}, m0_is_free: {}, even: {}, either_width: {}, whole_or_apart: {} }})",
            emit::list(&groups),
            named_type.map_or(Ok("Bits32"), |named| named.word(3))?,
            options.number("shift", 0)?,
            if takes_vector && bits < 9 { "VECTOR_CODE" } else { "0" },
            companion("scalar", groups.len() > 1)?,
            companion("acc", options.has("agpr"))?,
            companion("neg", modifiers && float)?,
            companion("abs", modifiers && float)?,
            companion("sext", modifiers && !float)?,
            folding && float,
            options.has("literal")
                && named_type.is_some_and(|named| type_is(named, "extendable"))
                && self.has_sdwa_form,
            options.has("read"),
            options.has("m0_is_free"),
            options.has("even"),
            options.has("either_width"),
            options.has("whole_or_apart"),
        ))
    }

    fn width(&self, dwords: &str, options: &Options) -> Result<String> {
        let (names, table): (&str, Vec<Option<i64>>) = if options.has("by_dmask") {
            let names = if options.has("packs_d16") { "dmask,tfe,d16" } else { "dmask,tfe" };
            let least = options.number("least", 1)?;
            let all = 0..=self.layout.field(names)?.max();
            let entry = |bits: u32| -> Result<Option<i64>> {
                let mut words = Words::default();
                self.layout.field(names)?.set(&mut words, bits);
                let [dmask, tfe, d16] =
                    ["dmask", "tfe", "d16"].map(|name| self.layout.named(name).get(&words));
                let components = if options.has("gathers") { 4 } else { dmask.count_ones().max(1) };
                let dwords = i64::from(components.div_ceil(1 + d16) + tfe);
                // LLVM has no three-register gather.
                Ok((dwords >= least && !(options.has("gathers") && dwords == 3)).then_some(dwords))
            };
            (names, all.map(entry).collect::<Result<_>>()?)
        } else if let Some((names, widths)) = options.text("by").zip(options.text("widths")) {
            (names, numbers(widths)?.into_iter().map(Some).collect())
        } else if dwords == "mask" {
            return Ok("LaneMask".to_owned());
        } else {
            return Ok(format!("Dwords({})", number(dwords)?));
        };
        let field = self.layout.field(names)?;
        if table.len() != field.max() as usize + 1 {
            return Err(format!("the widths do not cover each value of `{names}`"));
        }
        let present: Vec<&str> = names.split(',').filter(|name| self.layout.named(name).exists()).collect();
        Ok(format!("By {{ field: {}, dwords: &{table:?}, names: {:?} }}", field, present.join(", ")))
    }

    fn image_address(
        &mut self,
        field: &str,
        layout: &str,
        options: &Options,
        out: &mut Output,
    ) -> Result<String> {
        let mut parts = Vec::new();
        for line in &self.scope.data.get("address", layout)?.children {
            if self.scope.admits(line)? {
                parts.push(line.locate(self.address_part(line))?);
            }
        }
        Ok(format!(
            "ImageAddress(ImageAddress {{ parts: {}, is_fixed: {}, sampled: {}, dim: {}, array: {}, a16: {}, nsa: {}, \
             registers: {} }})",
            out.share_slice("AddressPart", &parts),
            options.has("fixed"),
            options.has("sampled"),
            self.layout.named("dim"),
            self.layout.named("da"),
            self.layout.named("a16"),
            self.claim(self.layout.named("nsa")),
            out.share_slice("NamedField", &self.layout.with_following(field)?),
        ))
    }

    fn address_part(&self, line: &'a Entry) -> Result<String> {
        let (mut growth, mut packing) = (None, "Never");
        for word in self.scope.select(line.rest(2))? {
            match word {
                "coordinates" | "slopes" => growth = Some(format!("Growth::{}", camel_case(word))),
                "packed" => packing = "Always",
                "a16" => packing = "WithA16",
                _ => return Err(format!("there is no option `{word}`")),
            }
        }
        let (name, values, growth) = (line.word(0)?, line.number(1)?, emit::optional(growth));
        Ok(format!(
            "AddressPart {{ name: {name:?}, growth: {growth}, values: {values}, packing: Packing::{packing} }}"
        ))
    }

    /// Adds `name`, or `name!` for a flag that this form must have.
    pub fn modifier(&mut self, word: &str, out: &mut Output) -> Result<()> {
        let entry = self.scope.data.get("modifier", word.trim_end_matches('!'))?;
        let name = entry.words[1].split('/').next().unwrap_or_default();
        let options = Options(self.scope.select(entry.rest(3))?);
        let field_text = options.text("field").unwrap_or(name);
        let field = self.layout.field(field_text)?;
        if !field.exists() && field_text != "-" {
            return Ok(());
        }
        let marks_form = word.ends_with('!');
        let default = options.number("default", i64::from(marks_form))?;
        if marks_form {
            self.select(field, 1);
        } else {
            field.set(&mut self.fixed, default as u32);
            self.claim(field);
        }
        let kind = match entry.word(2)? {
            "flag" => format!("Flag {{ unordered: {} }}", options.has("unordered")),
            "number" => format!("Number({})", number_source(field, &options)?),
            "symbol" => format!(
                "Symbol {{ symbols: {}, numeric: {} }}",
                self.symbols(&options)?,
                options.has("numeric")
            ),
            "bits" => format!(
                "Bits {{ strict: {}, ignored: {}, entries: {} }}",
                options.has("strict"),
                options.number("ignored", 0)?,
                options.number("entries", i64::from(field.width()))?
            ),
            "choice" => format!("Choice({})", out.share_slice("Choice", &self.choices(entry)?)),
            "format" => format!("Format {{ unified: {} }}", field_text == name),
            "swizzle" => "Swizzle".to_owned(),
            other => return entry.fail(format!("there is no kind of modifier `{other}`")),
        };
        let purpose = emit::optional(purpose(&options)?);
        let required = marks_form || options.has("required");
        let modifier = format!(
            "Modifier {{ name: {name:?}, also: {:?}, field: {}, default: {default}, required: {required}, always: {}, \
             only: &{:?}, kind: ModifierKind::{kind}, purpose: {purpose} }}",
            options.text("also").unwrap_or_default(),
            field,
            required || options.has("always"),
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
}

fn number_source(field: Field, options: &Options) -> Result<String> {
    let top = i64::from(field.max());
    let (min, max) = match options.text("range") {
        Some(text) => range(text)?,
        None if options.has("wraps") => (i64::MIN, i64::MAX),
        None if options.has("signed") => (-(top + 1) / 2, top / 2),
        None => (0, top),
    };
    Ok(format!(
        "Number {{ min: {min}, max: {max}, signed: {}, hex_from: {}, as_constant: {}, optional: {}, quiet: {}, \
         counts_dwords: {} }}",
        options.has("signed"),
        options.number("hex_from", if options.has("hex") { 0 } else { i64::from(u32::MAX) })?,
        options.has("as_constant"),
        options.has("optional"),
        options.has("quiet"),
        options.has("dwords"),
    ))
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
