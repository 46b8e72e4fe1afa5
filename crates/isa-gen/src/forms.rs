//! Gives every row its forms on every processor, and checks them.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

use crate::condition::Scope;
use crate::emit::Output;
use crate::field::{Field, Words};
use crate::formats::{Layout, Layouts};
use crate::processors::{Processor, ProcessorSet};
use crate::pseudocode::Names;
use crate::rows::{Resolved, Row};
use crate::signatures::{FormTemplate, Half, pair_syntax, templates};
use crate::source::{Data, Result};

/// In the order of the finished table: by mnemonic, then as the signature lists them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Form {
    mnemonic: String,
    row: usize,
    rank: usize,
    printed: String,
    role: &'static str,
    layout: usize,
    opcode: i64,
    syntax: usize,
}

#[derive(Default)]
pub struct Forms {
    /// Each form, and the processors that have it.
    all: BTreeMap<Form, ProcessorSet>,
    /// References to the generated syntaxes.
    syntaxes: IndexSet<String>,
    /// For each processor, the word that pads code.
    pub padding: Vec<u32>,
    /// For each row, the operands and modifiers of all its forms.
    pub names: Vec<Names>,
}

/// The row that has each prefix mask, prefix, opcode field and opcode.
type Owners<'a> = HashMap<(Words, Words, Field, i64), &'a str>;

pub fn expand<'a>(
    data: &'a Data,
    processors: &'a [Processor],
    layouts: &'a [Layouts],
    rows: &'a [Row],
    out: &mut Output,
) -> Result<Forms> {
    let mut forms = Forms::default();
    (forms.padding, forms.names) = (vec![0; processors.len()], vec![Names::default(); rows.len()]);
    for (index, processor) in processors.iter().enumerate() {
        let alike = |other: &Processor| {
            (other.generation, &other.features) == (processor.generation, &processor.features)
        };
        // Processors with the same features have the same forms, so the first does the work for all.
        if !processors[..index].iter().any(alike) {
            let set = (0..processors.len()).filter(|&at| alike(&processors[at])).map(|at| 1 << at).sum();
            forms.add_processor(&Scope::new(data, processor), processors, set, &layouts[index], rows, out)?;
        }
    }
    match forms.processors_of_rows(rows.len()).iter().position(|set| set.0 == 0) {
        Some(row) => rows[row].entry.fail(format!("no processor has `{}`", rows[row].name)),
        None => Ok(forms),
    }
}

/// A processor's scope, with a row's flags and arguments.
fn scope_of<'a>(row: &'a Row, mut scope: Scope<'a>) -> Result<Scope<'a>> {
    let mut parameters = scope.data.get("signature", row.signature)?.rest(2).iter();
    for word in scope.select(&row.words)? {
        if scope.data.find("flag", word).is_some() {
            scope.flags.push(word);
        } else {
            let parameter = parameters.next().ok_or(format!("`{word}` is neither a flag nor an argument"))?;
            scope.bind(parameter, scope.value(word)?);
        }
    }
    Ok(scope)
}

impl Forms {
    fn add_processor<'a>(
        &mut self,
        base: &Scope<'a>,
        processors: &[Processor],
        set: u64,
        layouts: &'a Layouts,
        rows: &'a [Row],
        out: &mut Output,
    ) -> Result<()> {
        let mut known: HashMap<(&str, &str, &[String]), Vec<FormTemplate>> = HashMap::new();
        let (mut owners, mut halves) = (Owners::new(), Vec::new());
        for (index, row) in rows.iter().enumerate() {
            let scope = row.entry.locate(scope_of(row, base.clone()))?;
            let resolved = row.entry.locate(row.resolve(&scope, processors))?;
            let Some(Resolved { opcode, name, spellings }) = resolved else { continue };
            let section =
                row.formats.iter().find(|format| layouts.iter().any(|layout| layout.name == **format));
            let Some(home) = opcode.format.or(section.map(String::as_str)) else {
                return row.entry.fail(format!("{} lacks the format", base.processor.name));
            };
            for (mnemonic, role, signature) in spellings {
                let key = (signature, home, row.words.as_slice());
                if let Entry::Vacant(slot) = known.entry(key) {
                    let signature = row.entry.locate(base.data.get("signature", signature))?;
                    slot.insert(row.entry.locate(templates(signature, scope.clone(), home, layouts, out))?);
                }
                if known[&key].is_empty() {
                    return row
                        .entry
                        .fail(format!("its signature gives it no form on {}", base.processor.name));
                }
                for (rank, template) in known[&key].iter().enumerate() {
                    let (layout, opcode) = (template.layout, opcode.number + template.opcode_step);
                    row.entry.locate(claim(&mut owners, layout, opcode, &row.name, base.processor))?;
                    let role = match role {
                        "Primary" if layout.is_half => "Half",
                        "Primary" if template.is_alias => "Alias",
                        _ => role,
                    };
                    if layout.is_half {
                        halves.push(Half {
                            line: template.line.clone(),
                            row: index,
                            name: name.clone(),
                            opcode,
                        });
                    }
                    let (mnemonic, printed, syntax) = (
                        mnemonic.clone(),
                        name.clone(),
                        self.syntaxes.insert_full(template.syntax.clone()).0,
                    );
                    let form = Form {
                        mnemonic,
                        row: index,
                        rank,
                        printed,
                        role,
                        layout: layout.index,
                        opcode,
                        syntax,
                    };
                    self.all.entry(form).or_default().0 |= set;
                    self.names[index].extend(&template.names);
                    if template.is_padding {
                        self.set_padding(template, opcode, set);
                    }
                }
            }
        }
        layouts.iter().try_for_each(|layout| self.add_pairs(layout, &halves, set, out))
    }

    /// In a format that holds two operations, each first one gets a form for each second.
    fn add_pairs(&mut self, layout: &Layout, halves: &[Half], set: u64, out: &mut Output) -> Result<()> {
        let Some(formats) = &layout.halves else { return Ok(()) };
        let [firsts, seconds] =
            formats.each_ref().map(|name| halves.iter().filter(move |half| half.format() == name));
        for (first, second) in firsts.flat_map(|first| seconds.clone().map(move |second| (first, second))) {
            let form = Form {
                mnemonic: first.name.clone(),
                row: first.row,
                rank: formats.len() + second.opcode as usize,
                printed: first.name.clone(),
                role: "Pair",
                layout: layout.index,
                opcode: first.opcode,
                syntax: self.syntaxes.insert_full(pair_syntax(layout, [first, second], out)?).0,
            };
            self.all.entry(form).or_default().0 |= set;
        }
        Ok(())
    }

    fn set_padding(&mut self, template: &FormTemplate, opcode: i64, set: u64) {
        let mut words = template.fixed;
        template.layout.named("op").set(&mut words, opcode as u32);
        for index in (0..self.padding.len()).filter(|index| set >> index & 1 != 0) {
            self.padding[index] = words[0];
        }
    }

    pub fn processors_of_rows(&self, rows: usize) -> Vec<ProcessorSet> {
        let mut sets = vec![ProcessorSet::default(); rows];
        self.all.iter().for_each(|(form, set)| sets[form.row].0 |= set.0);
        sets
    }

    /// For each row, references to its own forms: neither aliases nor pairs.
    pub fn primary_of_rows(&self, rows: usize) -> Vec<Vec<String>> {
        let mut lists = vec![Vec::new(); rows];
        for (index, form) in
            self.all.keys().enumerate().filter(|(_, form)| matches!(form.role, "Primary" | "Half"))
        {
            lists[form.row].push(format!("&FORMS[{index}]"));
        }
        lists
    }

    pub fn emit(&self, out: &mut Output) {
        let source = |(form, set): (&Form, &ProcessorSet)| {
            let Form { row, printed, role, opcode, .. } = form;
            let syntax = &self.syntaxes[form.syntax];
            format!(
                "Form {{ name: {printed:?}, opcode: {opcode}, role: Role::{role}, operation: &OPERATIONS[{row}], \
                 syntax: {syntax}, processors: {set} }}"
            )
        };
        out.line("/// Every form, by mnemonic and then in the order in which the assembler tries them.");
        out.array("pub", "FORMS", "Form", &self.all.iter().map(source).collect::<Vec<String>>());

        let forms: Vec<&Form> = self.all.keys().collect();
        let runs = forms.chunk_by(|one, next| one.mnemonic == next.mnemonic);
        let (names, counts): (Vec<String>, Vec<usize>) =
            runs.map(|run| (format!("{:?}", run[0].mnemonic), run.len())).unzip();
        out.array("pub(crate)", "MNEMONICS", "&str", &names);
        out.array("pub(crate)", "FORM_COUNTS", "u8", &counts);
    }
}

/// Gives an opcode to a row. Formats with the same prefix share their opcodes.
fn claim<'a>(
    owners: &mut Owners<'a>,
    layout: &Layout,
    opcode: i64,
    row: &'a str,
    processor: &Processor,
) -> Result<()> {
    if opcode > i64::from(layout.named("op").max()) {
        return Err(format!("opcode {opcode:#x} does not fit {}", layout.name));
    }
    match *owners.entry((layout.mask, layout.prefixes[0], layout.named("op"), opcode)).or_insert(row) {
        owner if owner == row => Ok(()),
        owner => {
            Err(format!("{} opcode {opcode:#x} belongs to `{owner}` on {}", layout.name, processor.name))
        }
    }
}
