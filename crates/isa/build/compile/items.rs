//! The operands and modifiers of one form line, and the bits that they account for.

use super::Result;
use super::condition::{Scope, type_is};
use super::emit::{self, Output, camel_case};
use super::field::{Field, Words};
use super::formats::Layout;
use super::source::{Entry, number, numbers, option, range};

const VECTOR_GROUPS: [&str; 2] = ["vgpr", "agpr"];
const SCALAR_GROUPS: [&str; 10] =
    ["sgpr", "special", "vcc", "m0", "exec", "exec_hi", "null", "status", "aperture", "lds_direct"];

pub struct Items<'a> {
    scope: &'a Scope<'a>,
    layout: &'a Layout,
    has_sdwa_form: bool,
    pub operands: Vec<usize>,
    pub modifiers: Vec<usize>,
    pub fixed: Words,
    pub selector: Words,
    pub used: Words,
}

/// The words of a class or modifier after its kind.
struct Options<'a>(Vec<&'a str>);

impl Options<'_> {
    fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    fn text(&self, name: &str) -> Option<&str> {
        option(&self.0, name)
    }

    fn number(&self, name: &str, default: i64) -> Result<i64> {
        self.text(name).map_or(Ok(default), number)
    }

    /// A reference to the generated table that the option names.
    fn table(&self, name: &str) -> Result<String> {
        self.text(name)
            .map(|table| format!("&{}", table.to_uppercase()))
            .ok_or(format!("`{name}=` is missing"))
    }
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

    /// Notes that the text determines a field, and returns it as source.
    fn claim(&mut self, field: Field) -> String {
        field.set(&mut self.used, u32::MAX);
        emit::field(field)
    }

    /// Adds `field:class.type`, unless the class or the type is an argument that the row leaves out.
    pub fn operand(&mut self, field_text: &str, class: &str, out: &mut Output) -> Result<()> {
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
            "symbol" => format!("Symbol({})", options.table("symbols")?),
            "counters" => {
                format!(
                    "Counters {{ parts: {}, saturating: {} }}",
                    options.table("packed")?,
                    options.has("saturating")
                )
            }
            "attribute" => format!("Attribute {{ channel: {} }}", self.claim(self.layout.named("attrchan"))),
            "export" => {
                let enable = self
                    .layout
                    .companion(name, if options.has("pair") { "enable_pair" } else { "enable" })?;
                format!("Export {{ enable: {}, repeats: {} }}", self.claim(enable), options.has("repeats"))
            }
            "image_address" => self.image_address(&type_name, &options),
            plain => camel_case(plain),
        };
        let operand = format!("Operand::new({name:?}, {}, OperandKind::{kind})", self.claim(field));
        self.operands.push(out.place("OPERANDS", "Operand", operand));
        Ok(())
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
        let mut companion = |role: &str, wanted: bool| -> Result<String> {
            Ok(self.claim(if wanted { self.layout.companion(field, role)? } else { Field::ABSENT }))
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
        Ok(format!(
            "By {{ field: {}, dwords: &{table:?}, names: {:?} }}",
            emit::field(field),
            present.join(", ")
        ))
    }

    fn image_address(&mut self, ray_dwords: &str, options: &Options) -> String {
        format!(
            "ImageAddress(ImageAddress {{ extra: {}, sampled: {}, coordinates: {}, level: {}, gradients: {}, half_gradients: {}, \
             ray: {}, dim: {}, a16: {}, nsa: {} }})",
            options.0.iter().filter(|&&word| word == "extra").count(),
            options.has("sampled"),
            options.has("coordinates"),
            options.has("level"),
            options.has("gradients"),
            options.has("half_gradients"),
            if options.has("ray") { ray_dwords } else { "0" },
            emit::field(self.layout.named("dim")),
            emit::field(self.layout.named("a16")),
            self.claim(self.layout.named("nsa")),
        )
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
                options.table("symbols")?,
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
            plain => camel_case(plain),
        };
        let required = marks_form || options.has("required");
        let modifier = format!(
            "Modifier {{ name: {name:?}, also: {:?}, field: {}, default: {default}, required: {required}, always: {}, \
             only: &{:?}, kind: ModifierKind::{kind} }}",
            options.text("also").unwrap_or_default(),
            emit::field(field),
            required || options.has("always"),
            if marks_form { vec![1] } else { options.text("only").map_or(Ok(Vec::new()), numbers)? },
        );
        self.modifiers.push(out.place("MODIFIERS", "Modifier", modifier));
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
            choices
                .push(format!("Choice {{ word: {word:?}, argument: Argument::{argument}, code: {code} }}"));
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
