//! Gives every row its forms on every processor, and checks them.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::condition::Scope;
use super::emit::{Numbering, Output};
use super::field::Words;
use super::formats::{Layout, Layouts};
use super::processors::Processor;
use super::rows::{FIRST_GENERATION, Row, cell};
use super::signatures::{Shape, shapes};
use super::source::Data;
use super::{Result, differences, pack};

/// As `src/unpack.rs` numbers them.
const ROLES: [&str; 3] = ["Primary", "Alias", "Former"];

/// In the order of the finished table: by mnemonic, then as the signature lists them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Form<'a> {
    written: &'a str,
    row: usize,
    rank: usize,
    printed: &'a str,
    role: &'static str,
    layout: usize,
    opcode: i64,
    syntax: usize,
}

#[derive(Default)]
pub struct Forms<'a> {
    /// Each form, and the set of processors that have it.
    all: BTreeMap<Form<'a>, u64>,
    syntaxes: Numbering<pack::Syntax>,
    /// For each processor, the word that pads code.
    pub padding: Vec<u32>,
}

/// The row that has each prefix mask, prefix and opcode.
type Owners<'a> = HashMap<(Words, Words, i64), &'a str>;

/// What a row comes to on one processor.
struct TargetInstruction<'a> {
    scope: Scope<'a>,
    home: &'a str,
    opcode: i64,
    name: &'a str,
    /// Each mnemonic that names the row, with its role and signature.
    spellings: Vec<(&'a str, &'static str, &'a str)>,
}

pub fn expand<'a>(
    data: &'a Data,
    processors: &'a [Processor],
    layouts: &'a [Layouts],
    rows: &'a [Row],
    out: &mut Output,
) -> Result<Forms<'a>> {
    let mut forms = Forms { padding: vec![0; processors.len()], ..Forms::default() };
    for (index, processor) in processors.iter().enumerate() {
        let alike = |other: &Processor| {
            (other.generation, &other.features) == (processor.generation, &processor.features)
        };
        // Processors with the same features have the same forms, so the first does the work for all.
        if !processors[..index].iter().any(alike) {
            let set = (0..processors.len()).filter(|&at| alike(&processors[at])).map(|at| 1 << at).sum();
            forms.add_processor(&Scope::new(data, processor), set, &layouts[index], rows, out)?;
        }
    }
    let used: BTreeSet<usize> = forms.all.keys().map(|form| form.row).collect();
    match (0..rows.len()).find(|row| !used.contains(row)) {
        Some(row) => rows[row].entry.fail(format!("no processor has `{}`", rows[row].name)),
        None => Ok(forms),
    }
}

fn place<'a>(row: &'a Row, mut scope: Scope<'a>, layouts: &Layouts) -> Result<Option<TargetInstruction<'a>>> {
    let mut parameters = scope.data.get("signature", row.signature)?.rest(2).iter();
    for word in scope.select(&row.words)? {
        if scope.data.find("flag", word).is_some() {
            scope.flags.push(word);
        } else {
            let parameter = parameters.next().ok_or(format!("`{word}` is neither a flag nor an argument"))?;
            scope.bind(parameter, scope.value(word)?);
        }
    }
    for entry in row.members.iter().chain([&row.entry]) {
        if !scope.admits(entry)? {
            return Ok(None);
        }
    }
    let Some(mut own) = row.cells[(scope.processor.generation - FIRST_GENERATION) as usize] else {
        return Ok(None);
    };
    let (mut name, mut spellings) = (row.name.as_str(), Vec::new());
    for line in &row.entry.children {
        match line.word(0)? {
            _ if !scope.admits(line)? => {}
            "spelled" => name = line.word(1)?,
            "opcode" => own = cell(line.word(1)?)?,
            "alias" => spellings.push((line.word(1)?, "Alias", line.word(2).unwrap_or(row.signature))),
            "formerly" => spellings.push((line.word(1)?, "Former", row.signature)),
            "nearest" | "rewrite" => {}
            word => return line.fail(format!("a row has no `{word}`")),
        }
    }
    let section = row.formats.iter().find(|format| layouts.iter().any(|layout| layout.name == **format));
    let home =
        own.0.or(section.map(String::as_str)).ok_or(format!("{} lacks the format", scope.processor.name))?;
    spellings.push((name, "Primary", row.signature));
    Ok(Some(TargetInstruction { scope, home, opcode: own.1, name, spellings }))
}

impl<'a> Forms<'a> {
    fn add_processor(
        &mut self,
        base: &Scope<'a>,
        set: u64,
        layouts: &'a Layouts,
        rows: &'a [Row],
        out: &mut Output,
    ) -> Result<()> {
        let mut known: HashMap<(&str, &str, &[String]), Vec<Shape>> = HashMap::new();
        let mut owners = Owners::new();
        for (index, row) in rows.iter().enumerate() {
            let Some(targeted) = row.entry.locate(place(row, base.clone(), layouts))? else { continue };
            for &(written, role, signature) in &targeted.spellings {
                let key = (signature, targeted.home, row.words.as_slice());
                if let Entry::Vacant(slot) = known.entry(key) {
                    let (signature, scope) =
                        (row.entry.locate(base.data.get("signature", signature))?, targeted.scope.clone());
                    slot.insert(row.entry.locate(shapes(
                        signature,
                        scope,
                        targeted.home,
                        layouts,
                        &mut self.syntaxes,
                        out,
                    ))?);
                }
                if known[&key].is_empty() {
                    return row
                        .entry
                        .fail(format!("its signature gives it no form on {}", base.processor.name));
                }
                for (rank, shape) in known[&key].iter().enumerate() {
                    let (layout, opcode) = (shape.layout, targeted.opcode + shape.opcode_step);
                    row.entry.locate(claim(&mut owners, layout, opcode, &row.name, base.processor))?;
                    let role = if shape.is_alias && role == "Primary" { "Alias" } else { role };
                    let (printed, syntax) = (targeted.name, shape.syntax);
                    let form = Form {
                        written,
                        row: index,
                        rank,
                        printed,
                        role,
                        layout: layout.index,
                        opcode,
                        syntax,
                    };
                    *self.all.entry(form).or_default() |= set;
                    if shape.is_padding {
                        self.set_padding(shape, opcode, set);
                    }
                }
            }
        }
        Ok(())
    }

    fn set_padding(&mut self, shape: &Shape, opcode: i64, set: u64) {
        let mut words = shape.fixed;
        shape.layout.named("op").set(&mut words, opcode as u32);
        for index in (0..self.padding.len()).filter(|index| set >> index & 1 != 0) {
            self.padding[index] = words[0];
        }
    }

    pub fn emit(&self, data: &Data, rows: &[Row], out: &mut Output) -> Result<()> {
        let mut names = Numbering::default();
        self.all.keys().for_each(|form| _ = names.number(form.written));
        let mut forms = Vec::new();
        for (form, set) in &self.all {
            forms.push(pack::Form {
                written: names.number(form.written),
                printed: names.number(form.printed),
                operation: form.row,
                opcode: form.opcode,
                role: ROLES.iter().take_while(|&&role| role != form.role).count(),
                syntax: form.syntax,
                processors: out.place("PROCESSOR_SETS", "Processors", format!("Processors({set:#x})")),
            });
        }
        let row_names: Vec<usize> = rows.iter().map(|row| names.number(&row.name)).collect();
        pack::emit(&self.syntaxes.values, &forms, &row_names, out);

        let names = names.values.join(" ") + " ";
        if names.len().max(forms.len()) > usize::from(u16::MAX) {
            return Err("the forms or their names have outgrown the 16 bits that index them".to_owned());
        }
        out.line(format!("pub(crate) static NAMES: &str = {names:?};"));
        for (index, row) in rows.iter().enumerate() {
            if let Some(nearest) = nearest(data, row, rows)? {
                out.place("NEAREST", "(u16, Nearest)", format!("({index}, {nearest})"));
            }
        }
        Ok(())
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
    match *owners.entry((layout.mask, layout.prefixes[0], opcode)).or_insert(row) {
        owner if owner == row => Ok(()),
        owner => {
            Err(format!("{} opcode {opcode:#x} belongs to `{owner}` on {}", layout.name, processor.name))
        }
    }
}

fn nearest(data: &Data, row: &Row, rows: &[Row]) -> Result<Option<String>> {
    let mut nearest =
        differences::instead(data, row, rows).map(|(index, difference)| (index, difference, false));
    if let Some(line) =
        row.entry.children.iter().find(|line| matches!(line.words[0].as_str(), "nearest" | "rewrite"))
    {
        let other = line.word(1)?;
        let Some(index) = rows.iter().position(|row| row.name == other) else {
            return line.fail(format!("there is no row `{other}`"));
        };
        nearest = Some((index, line.rest(2).join(" "), line.words[0] == "nearest"));
    }
    Ok(nearest.map(|(index, difference, same)| {
        format!("Nearest {{ difference: {difference:?}, same_operands: {same}, operation: {index} }}")
    }))
}
