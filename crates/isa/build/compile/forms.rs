//! Gives every row its forms on every processor, checks them, and indexes them by name and opcode.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Result;
use super::condition::Scope;
use super::differences;
use super::emit::{Numbering, Output, list};
use super::field::Words;
use super::formats::{Layout, Layouts};
use super::processors::Processor;
use super::rows::{FIRST_GENERATION, Row, cell};
use super::signatures::{Shape, shapes};
use super::source::Data;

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
    syntaxes: Numbering,
    layout_count: usize,
    /// For each processor, the word that pads code.
    pub padding: Vec<u32>,
}

/// The row that has each prefix mask, prefix and opcode.
type Owners<'a> = HashMap<(Words, Words, i64), &'a str>;

/// What a row comes to on one processor.
struct Placed<'a> {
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
    forms.layout_count = layouts.iter().flatten().map(|layout| layout.index + 1).max().unwrap_or(0);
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

fn place<'a>(row: &'a Row, mut scope: Scope<'a>, layouts: &Layouts) -> Result<Option<Placed<'a>>> {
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
    Ok(Some(Placed { scope, home, opcode: own.1, name, spellings }))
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
            let Some(placed) = row.entry.locate(place(row, base.clone(), layouts))? else { continue };
            for &(written, role, signature) in &placed.spellings {
                let key = (signature, placed.home, row.words.as_slice());
                if let Entry::Vacant(slot) = known.entry(key) {
                    let (signature, scope) =
                        (row.entry.locate(base.data.get("signature", signature))?, placed.scope.clone());
                    slot.insert(row.entry.locate(shapes(
                        signature,
                        scope,
                        placed.home,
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
                    let (layout, opcode) = (shape.layout, placed.opcode + shape.opcode_step);
                    row.entry.locate(claim(&mut owners, layout, opcode, &row.name, base.processor))?;
                    let role = if shape.is_alias && role == "Primary" { "Alias" } else { role };
                    let (printed, syntax) = (placed.name, shape.syntax);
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
        let mut starts = Vec::new();
        for (index, form) in self.all.keys().enumerate() {
            if names.number(form.written.to_owned()) == starts.len() {
                starts.push(index);
            }
        }
        starts.push(self.all.len());
        let mut mnemonics = phf_codegen::Map::new();
        for (index, name) in names.values.iter().enumerate() {
            mnemonics.entry(name.as_str(), index.to_string());
        }
        out.line(format!("pub(crate) static MNEMONICS: phf::Map<&str, u16> = {};", mnemonics.build()));
        out.line(format!("pub(crate) static NAMES: [&str; {}] = {:?};", names.values.len(), names.values));
        out.array("pub(crate)", "NAME_STARTS", "u16", &starts);

        let mut sets = Numbering::default();
        let mut names_of_rows = vec![BTreeSet::new(); rows.len()];
        let mut forms = Vec::new();
        for (Form { printed, row, role, opcode, syntax, .. }, set) in &self.all {
            let (name, set) =
                (names.number((*printed).to_owned()), sets.number(format!("Processors({set:#x})")));
            names_of_rows[*row].insert(name);
            forms.push(format!("form({opcode}, Role::{role}, {name}, {row}, {syntax}, {set})"));
        }
        out.line(
            "const fn form(opcode: u16, role: Role, name: u16, operation: u16, syntax: u16, processors: u8) -> Form {
                Form { opcode, role, name, operation, syntax, processors }
            }",
        );
        out.array("pub", "FORMS", "Form", &forms);
        out.array("pub(crate)", "PROCESSOR_SETS", "Processors", &sets.values);
        out.array("pub(crate)", "SYNTAXES", "Syntax", &self.syntaxes.values);
        let operations: Vec<String> = rows
            .iter()
            .zip(&names_of_rows)
            .map(|(row, names)| operation(data, row, names, rows))
            .collect::<Result<_>>()?;
        out.array("pub", "OPERATIONS", "Operation", &operations);
        let indexes: Vec<String> = (0..self.layout_count).map(|layout| self.opcode_index(layout)).collect();
        out.array("pub(crate)", "OPCODE_INDEXES", "OpcodeIndex", &indexes);
        Ok(())
    }

    fn opcode_index(&self, layout: usize) -> String {
        let decodable =
            self.all.keys().enumerate().filter(|(_, form)| form.layout == layout && form.role == "Primary");
        let mut found: Vec<(i64, usize)> = decodable.map(|(index, form)| (form.opcode, index)).collect();
        found.sort();
        let end = found.last().map_or(0, |last| last.0 + 1);
        let starts: Vec<usize> =
            (0..=end).map(|opcode| found.partition_point(|one| one.0 < opcode)).collect();
        let forms: Vec<usize> = found.iter().map(|one| one.1).collect();
        format!("OpcodeIndex {{ starts: &{}, forms: &{} }}", list(&starts), list(&forms))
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

fn operation(data: &Data, row: &Row, names: &BTreeSet<usize>, rows: &[Row]) -> Result<String> {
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
    let nearest = nearest.map_or("None".to_owned(), |(index, difference, same)| {
        format!("Some(Nearest {{ difference: {difference:?}, same_operands: {same}, operation: {index} }})")
    });
    let (name, names) = (&row.name, Vec::from_iter(names));
    Ok(format!("Operation {{ name: {name:?}, names: &{names:?}, nearest: {nearest} }}"))
}
