//! Turns `field:class.type` into an operand.

use crate::condition::type_is;
use crate::emit::{self, Output, camel_case};
use crate::field::{Field, Words};
use crate::items::{Items, NUMBER_OPTIONS};
use crate::pseudocode::Shape;
use crate::source::{Entry, Options, Result, number, numbers};

const VECTOR_GROUPS: [&str; 2] = ["vgpr", "agpr"];
const SCALAR_GROUPS: [&str; 10] =
    ["sgpr", "special", "vcc", "m0", "exec", "exec_hi", "null", "status", "aperture", "lds_direct"];
const VALUE_OPTIONS: &[&str] = &[
    "inline",
    "literal",
    "read",
    "modifiers",
    "folding",
    "either_width",
    "all_digits",
    "exact_half",
    "cut_to_m0",
    "shift",
    "m0_is_free",
    "even",
    "whole_or_apart",
    "by",
    "widths",
    "by_dmask",
    "gathers",
    "packs_d16",
    "least",
    "port",
    "banks",
];

/// The options that a class of that kind may have, and the place of the first among its words.
fn options_of(kind: &str) -> (usize, Vec<&'static str>) {
    match kind {
        "value" => (3, [&VECTOR_GROUPS[..], &SCALAR_GROUPS, VALUE_OPTIONS].concat()),
        "number" => (3, NUMBER_OPTIONS.to_vec()),
        "vcc" => (3, vec!["read"]),
        "symbol" => (3, vec!["symbols"]),
        "export" => (3, vec!["pair", "repeats"]),
        "image_address" => (4, vec!["sampled", "fixed", "by_part"]),
        "packed" => (4, Vec::new()),
        _ => (3, Vec::new()),
    }
}

impl<'a> Items<'a> {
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
        let (first, known) = options_of(class.word(2)?);
        let options = class.locate(Options::among(self.scope.select(class.rest(first))?, &known))?;
        let (name, field) =
            (field_text.split('[').next().unwrap_or(field_text), self.layout.field(field_text)?);
        if !name.is_empty() && !field.exists() {
            return Err(format!("{} has no field `{name}`", self.layout.name));
        }
        let dwords = self.scope.value(dwords)?;
        let kind = match class.word(2)? {
            "value" => self.value((name, field.width()), class, &type_name, dwords.clone(), &options)?,
            "vcc" => format!("Vcc {{ read: {} }}", options.has("read")),
            "number" => format!("Number({})", self.number(field, &options)?),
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
        if !name.is_empty() {
            let shape = self.shape(dwords.as_deref().unwrap_or(&type_name), &options)?;
            self.names.add_operand(name, Shape { is_written: access != "Read", ..shape });
        }
        let is_relative = attributes.iter().any(|word| word.strip_prefix("relative=") == Some(name));
        let operand = format!(
            "Operand::new({:?}, {}, Access::{access}, {is_relative}, OperandKind::{kind})",
            name.to_owned() + if name == "literal" { "" } else { self.ending },
            self.claim(field)
        );
        self.operands.push(out.share("Operand", operand));
        Ok(())
    }

    /// `size` is a type, a number of dwords, `mask`, or nothing for a plain number.
    fn shape(&self, size: &str, options: &Options) -> Result<Shape> {
        let dwords = match (options.text("widths"), self.scope.data.find("type", size)) {
            (Some(widths), _) => numbers(widths)?.into_iter().max().unwrap_or(0),
            (_, Some(named)) => named.number(2)?,
            _ => number(size).unwrap_or(1),
        };
        let is_vector = VECTOR_GROUPS.iter().any(|group| options.has(group));
        Ok(Shape { dwords: dwords as u32, is_mask: size == "mask", is_vector, is_written: false })
    }

    /// Adds the name of the second operation of a pair, whose opcode marks the form.
    pub fn partner(&mut self, row: usize, name: &str, opcode: i64, out: &mut Output) {
        let field = self.layout.named("op");
        self.select(field, opcode as u32);
        let operand = format!(
            "Operand::new(\"op{}\", {field}, Access::Read, false, \
             OperandKind::Partner {{ name: {name:?}, operation: &OPERATIONS[{row}] }})",
            self.ending
        );
        self.operands.push(out.share("Operand", operand));
    }

    /// The variant of `Access`. The last attribute that names the field decides, and else the format.
    fn access(&self, field: &str, is_result: bool, attributes: &[&str]) -> Result<String> {
        let verb = attributes
            .iter()
            .filter_map(|word| word.strip_suffix(field)?.strip_suffix('='))
            .rfind(|verb| *verb != "relative");
        Ok(match verb.unwrap_or(if is_result { "writes" } else { "reads" }) {
            "reads" => "Read".to_owned(),
            "writes" => "Write".to_owned(),
            "merges" => "Merge".to_owned(),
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
        (field, bits): (&str, u32),
        class: &Entry,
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
        let half = named_type.filter(|named| takes_vector && type_is(named, "half"));
        let half = half.map(|named| self.half(field, type_is(named, "halved"))).transpose()?.flatten();
        let opposite = Field::parse(self.layout.option_of(field, "opposite").unwrap_or("-"))?;
        let mut mistaken = Vec::new();
        for line in &class.children {
            mistaken.extend(self.scope.admits(line)?.then_some((line.word(0)?, line.number(1)?)));
        }
        let bank = options.text("port").zip(options.text("banks"));
        let bank = bank.map(|(port, banks)| format!("Bank {{ port: {port}, count: {banks} }}"));
        let mut companion = |role: &str, wanted: bool| -> Result<Field> {
            Ok(self.claim(if wanted { self.layout.companion(field, role)? } else { Field::default() }))
        };
        let (modifiers, folding) = (options.has("modifiers"), options.has("folding"));
        Ok(format!(
            "Value(Value {{ groups: Groups::of(&{}), width: Width::{width}, constants: Constants::{}, \
             type_name: {type_name:?}, shift: {}, base: {}, scalar: {}, acc: {}, neg: {}, abs: {}, sext: {}, folds_sign: {}, \
             folds_sext: {}, read: {}, m0_is_free: {}, even: {}, either_width: {}, all_digits: {}, \
             exact_half: {}, cut_to_m0: {}, whole_or_apart: {}, half: {}, bank: {}, opposite: {}, mistaken: &{mistaken:?} }})",
            emit::list(&groups),
            named_type.map_or(Ok("Bits32"), |named| named.word(3))?,
            options.number("shift", opposite.width().into())?,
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
            options.has("all_digits"),
            options.has("exact_half"),
            options.has("cut_to_m0"),
            options.has("whole_or_apart"),
            emit::optional(half),
            emit::optional(bank),
            opposite,
        ))
    }

    /// The source of a `Half`, if the field can name half a register.
    fn half(&mut self, field: &str, is_required: bool) -> Result<Option<String>> {
        let Some(place) = self.layout.option_of(field, "high") else { return Ok(None) };
        let high = if place == "top" { Field::default() } else { self.claim(self.layout.field(place)?) };
        Ok(Some(format!("Half {{ high: {high}, is_required: {is_required} }}")))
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
        let layout = self.layout;
        layout.numbered(field).for_each(|(_, field)| _ = self.claim(field));
        Ok(format!(
            "ImageAddress(ImageAddress {{ parts: {}, is_fixed: {}, by_part: {}, sampled: {}, dim: {}, array: {}, a16: {}, nsa: {}, \
             registers: {} }})",
            out.share_slice("AddressPart", &parts),
            options.has("fixed"),
            options.has("by_part"),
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
                "a16_joins" => packing = "IntoPrevious",
                _ => return Err(format!("there is no option `{word}`")),
            }
        }
        let (name, values, growth) = (line.word(0)?, line.number(1)?, emit::optional(growth));
        Ok(format!(
            "AddressPart {{ name: {name:?}, growth: {growth}, values: {values}, packing: Packing::{packing} }}"
        ))
    }
}
