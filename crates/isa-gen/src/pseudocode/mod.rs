//! Checks the pseudocode of each operation, and compiles it to Rust for the emulator.

mod batch;
mod body;
mod expressions;
mod functions;
mod integer;
mod lanes;
mod operators;
mod parse;
mod product;
mod scope;
mod statements;
mod tree;
mod types;
mod value;
mod variables;

use indexmap::{IndexMap, IndexSet};

pub use self::functions::Function;
use self::scope::Scope;
use self::variables::Variable;
pub use self::variables::{Names, Shape};
use crate::descriptions::Description;
use crate::emit::{Output, list};
use crate::processors::ProcessorSet;
use crate::rows::Row;
use crate::source::{Data, Result};

/// What the compiler needs to know of one row.
pub struct Subject<'a> {
    pub row: &'a Row<'a>,
    pub description: &'a Description,
    pub names: &'a Names,
    pub processors: ProcessorSet,
}

/// The functions, and a table that leads from each operation to its own.
pub fn compile<'a>(data: &Data, subjects: impl Iterator<Item = Subject<'a>>) -> Result<String> {
    let (mut out, mut bodies, mut table) = (Output::default(), IndexSet::new(), Vec::new());
    let mut problems = Vec::new();
    for Subject { row, description, names, processors } in subjects {
        let mut behaviours = Vec::new();
        for (lines, having) in variants(description, processors) {
            if lines.is_empty() {
                problems.push(format!(
                    "{}: `{}` has neither pseudocode nor a reason why it stops",
                    row.entry.place, row.name
                ));
            }
            let mut scope = Scope::new(data, names, description.category == "atomic");
            let Ok(body) = body::compile(&mut scope, &description.pseudocode, &lines)
                .map_err(|problem| problems.push(format!("{problem}, for `{}`", row.name)))
            else {
                continue;
            };
            let variables: Vec<String> = scope.variables.iter().map(Variable::source).collect();
            behaviours.push(format!(
                "Behaviour {{ processors: {having}, body: body_{}, extent: Extent::{}, settings: &{}, variables: {}, \
                 mentions: {} }}",
                bodies.insert_full((body.attribute, body.code)).0,
                body.extent,
                list(&scope.settings),
                out.share_slice("Variable", &variables),
                out.share_slice("Mention", &scope.mentions),
            ));
        }
        table.push(out.share_slice("Behaviour", &behaviours));
    }
    if !problems.is_empty() {
        return Err(problems.join("\n"));
    }
    for (index, (attribute, code)) in bodies.iter().enumerate() {
        out.line(format!("{attribute} fn body_{index}(context: &mut Context, given: &Given) {{ {code} }}"));
    }
    out.array("pub", "BEHAVIOURS", "&[Behaviour]", &table);
    Ok(out.finish().tables)
}

/// Each set of lines that some processors have, with those processors. None for an operation that stops.
fn variants(description: &Description, processors: ProcessorSet) -> IndexMap<Vec<usize>, ProcessorSet> {
    let mut variants = IndexMap::<_, ProcessorSet>::new();
    for bit in (0..u64::BITS).map(|index| 1 << index).filter(|bit| processors.0 & bit != 0) {
        let lines =
            description.pseudocode.iter().enumerate().filter(|(_, line)| line.processors.0 & bit != 0);
        if description.stops.is_empty() {
            variants.entry(lines.map(|(index, _)| index).collect()).or_default().0 |= bit;
        }
    }
    variants
}
