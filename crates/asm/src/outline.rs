//! What an analysis needs of a program: its code in the order of addresses, its labels and its kernels.

use gfxasm_codec::Span;
use gfxasm_object::descriptor::{self, Stated};
use gfxasm_object::module::{STT_FUNC, STT_KERNEL};

use crate::layout::locate;
use crate::program::Program;
use crate::row::RowKind;
use crate::symbols::{Binding, Definition, Evaluator, Stage, is_numeric};

/// A row of a code section.
pub struct CodeRow<'a> {
    pub index: usize,
    pub line: u32,
    /// In the source itself, even for a row of an included file.
    pub span: Span,
    pub section: u32,
    pub offset: u32,
    pub kind: RowKind,
    pub bytes: &'a [u8],
}

pub struct Label<'a> {
    pub name: &'a str,
    pub row: usize,
    /// It starts with `.L`, or is a number.
    pub is_temporary: bool,
    pub is_global: bool,
    /// `.type` says so.
    pub is_function: bool,
}

/// An `.amdhsa_kernel` block whose values are all known and allowed.
pub struct DeclaredKernel<'a> {
    pub name: &'a str,
    pub stated: Vec<Stated>,
    /// Where each of those values is in the source.
    pub spans: Vec<Span>,
}

impl Program {
    /// The rows of all code sections, by section and then by offset.
    pub fn rows_in_code(&self) -> impl Iterator<Item = CodeRow<'_>> {
        let runs = self.parsed.runs_in_order().into_iter();
        runs.filter(|run| self.parsed.sections[run.section as usize].is_code).flat_map(move |run| {
            run.rows.map(move |index| CodeRow {
                index,
                line: self.parsed.statements[index].line,
                span: self.parsed.inclusions.in_source(self.parsed.statements[index].span),
                section: run.section,
                offset: self.layout.offsets[index],
                kind: self.contents.kinds[index].kind(),
                bytes: self.layout.bytes(run.section as usize, index),
            })
        })
    }

    /// In the order of their rows.
    pub fn labels(&self) -> Vec<Label<'_>> {
        let symbols = &self.parsed.symbols;
        let mut labels = Vec::from_iter(symbols.entries().filter_map(|entry| {
            let Definition::Label(place) = symbols.store.symbol(entry.symbol?).definition else {
                return None;
            };
            (entry.name != ".").then(|| Label {
                name: entry.name,
                row: place.row as usize,
                is_temporary: entry.name.starts_with(".L") || is_numeric(entry.name),
                is_global: entry.attributes.binding.is_some_and(|binding| binding != Binding::Local),
                is_function: [STT_FUNC, STT_KERNEL].contains(&entry.attributes.kind),
            })
        }));
        labels.sort_by_key(|label| label.row);
        labels
    }

    /// The program must have been read for an object.
    pub fn declared_kernels(&self) -> Vec<DeclaredKernel<'_>> {
        let parsed = &*self.parsed;
        let locate = |place| locate(parsed, &self.layout.offsets, place);
        let mut evaluator = Evaluator::new(&parsed.symbols.store, Stage::LaidOut(&locate));
        let kernels = parsed.declarations.descriptors.iter().filter_map(|block| {
            let stated = self.stated(block, &mut evaluator).ok()?;
            descriptor::encode(&stated, self.identity()).ok()?;
            let spans = block.directives.iter().map(|one| parsed.inclusions.in_source(one.span)).collect();
            Some(DeclaredKernel { name: &block.name, stated, spans })
        });
        kernels.collect()
    }

    /// The YAML of each `.amdgpu_metadata` block. The program must have been read for an object.
    pub fn metadata(&self) -> impl Iterator<Item = &str> {
        self.parsed.declarations.metadata.iter().map(|metadata| metadata.text.as_str())
    }
}
