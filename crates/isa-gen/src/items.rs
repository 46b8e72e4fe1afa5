//! The operands and modifiers of one form line, and the bits that they account for.

use crate::condition::Scope;
use crate::effects;
use crate::emit::optional;
use crate::field::{Field, Words};
use crate::formats::Layout;
use crate::pseudocode::Names;
use crate::source::{Options, Result, range};

pub const NUMBER_OPTIONS: &[&str] =
    &["range", "wraps", "signed", "hex", "hex_from", "as_constant", "optional", "quiet", "dwords", "counter"];

pub struct Items<'a> {
    pub scope: &'a Scope<'a>,
    pub layout: &'a Layout,
    pub has_sdwa_form: bool,
    /// What the names of operands end in, in one half of a pair.
    pub ending: &'static str,
    pub operands: Vec<String>,
    pub modifiers: Vec<String>,
    pub names: Names,
    pub fixed: Words,
    pub selector: Words,
    pub used: Words,
}

impl<'a> Items<'a> {
    pub fn new(scope: &'a Scope, layout: &'a Layout, has_sdwa_form: bool) -> Self {
        let mut used = layout.mask;
        layout.named("op").set(&mut used, u32::MAX);
        let (operands, modifiers, fixed) = (Vec::new(), Vec::new(), layout.prefixes[0]);
        Items {
            scope,
            layout,
            has_sdwa_form,
            ending: "",
            operands,
            modifiers,
            names: Names::default(),
            fixed,
            selector: Words::default(),
            used,
        }
    }

    /// Gives a field the value that marks this form.
    pub fn select(&mut self, field: Field, value: u32) {
        field.set(&mut self.fixed, value);
        field.set(&mut self.selector, u32::MAX);
    }

    pub fn symbols(&self, options: &Options) -> Result<String> {
        Ok(options.symbols(self.scope.data, "symbols")?.ok_or("`symbols=` is missing")?)
    }

    /// Notes that the text determines a field.
    pub fn claim(&mut self, field: Field) -> Field {
        field.set(&mut self.used, u32::MAX);
        field
    }

    pub fn number(&self, field: Field, options: &Options) -> Result<String> {
        let top = i64::from(field.max());
        let (min, max) = match options.text("range") {
            Some(text) => range(text)?,
            None if options.has("wraps") => (i64::MIN, i64::MAX),
            None if options.has("signed") => (-(top + 1) / 2, top / 2),
            None => (0, top),
        };
        Ok(format!(
            "Number {{ min: {min}, max: {max}, signed: {}, hex_from: {}, as_constant: {}, optional: {}, quiet: {}, \
             counts_dwords: {}, counter: {} }}",
            options.has("signed"),
            options.number("hex_from", if options.has("hex") { 0 } else { i64::from(u32::MAX) })?,
            options.has("as_constant"),
            options.has("optional"),
            options.has("quiet"),
            options.has("dwords"),
            optional(
                options.text("counter").map(|name| effects::counter(self.scope.data, name)).transpose()?
            ),
        ))
    }
}
