//! Gathers a program into a module, and has that written.

use foldhash::HashMap;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span, excerpt};
use gfxasm_object::System;
use gfxasm_object::module::{
    Home, Module, Reference, SHF_ALLOC, SHF_MERGE, SHF_STRINGS, SHT_PROGBITS, Section, Symbol,
};
use gfxasm_object::write::{self, LinkError, Linked};

use super::notes;
use super::symbols::Symbols;
use crate::layout::locate;
use crate::limits::MAX_ERRORS;
use crate::parsed::Extent;
use crate::program::Program;
use crate::report::Report;
use crate::row::Row;
use crate::symbols::{Evaluator, Stage};

/// That of `.text`, before any directive asks for more.
const CODE_ALIGNMENT: u64 = 4;

/// The sorts of ELF file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectKind {
    /// What `llvm-mc` writes, for a linker to finish: a `.o`.
    Relocatable,
    /// What `ld.lld -shared` makes of that, for a runtime to load: a `.hsaco`.
    Shared,
}

impl Program {
    /// The file, unless there are errors, which join the diagnostics. The program must have been read for it.
    pub fn object_file(&mut self, kind: ObjectKind) -> Option<Vec<u8>> {
        self.written(kind, |module| match kind {
            ObjectKind::Relocatable => Ok(write::relocatable(&module)),
            ObjectKind::Shared => write::shared(&module),
        })
    }

    /// Like [`object_file`](Self::object_file), for a file that is to be run by itself.
    pub fn self_contained_file(&mut self) -> Option<Linked> {
        self.written(ObjectKind::Shared, write::self_contained)
    }

    /// The rows that hold code, each with its address in that file.
    pub fn linked_rows<'a>(&'a self, linked: &'a Linked) -> impl Iterator<Item = (u64, Row<'a>)> {
        (0..self.row_count()).filter_map(|index| {
            let (section, row) = (self.parsed.section_of(index as u32) as usize, self.row(index));
            let is_code = self.parsed.sections[section].is_code && !row.bytes.is_empty();
            Some((linked.addresses[section].filter(|_| is_code)? + row.offset as u64, row))
        })
    }

    fn written<T>(
        &mut self,
        kind: ObjectKind,
        write: impl FnOnce(Module) -> Result<T, Vec<LinkError>>,
    ) -> Option<T> {
        if self.error_count() > 0 {
            return None;
        }
        let mut report = Report::default();
        let module = self.module(kind, &mut report);
        let file = (report.errors == 0)
            .then(|| write(module).map_err(|errors| self.explain(errors, &mut report)).ok());
        let mut found = report.finish();
        self.parsed.inclusions.bring_home(&mut found);
        self.edit_diagnostics(|diagnostics| diagnostics.extend(found));
        file.flatten()
    }

    fn module(&self, kind: ObjectKind, report: &mut Report) -> Module<'_> {
        let (parsed, identity) = (&*self.parsed, self.identity());
        let declarations = &parsed.declarations;
        if let Err(problem) = identity.check() {
            report.add(Diagnostic::error(Kind::Directive, declarations.identity_span, problem));
        }
        let blocks = declarations.descriptors.iter().map(|one| one.span);
        let first_block = blocks.chain(declarations.metadata.iter().map(|one| one.span)).next();
        if let Some(span) = first_block.filter(|_| identity.system != System::Hsa) {
            report.add(Diagnostic::error(
                Kind::Directive,
                span,
                format!("this is for amdhsa, and the target is {identity}"),
            ));
        }
        let mut module =
            Module { identity, sections: self.sections(), symbols: Vec::new(), significant: None };
        let locate = |place| locate(parsed, &self.layout.offsets, place);
        let mut evaluator = Evaluator::new(&parsed.symbols.store, Stage::LaidOut(&locate));
        for descriptor in &declarations.descriptors {
            let row = descriptor.rows[1];
            let (section, offset) =
                (parsed.section_of(row) as usize, self.layout.offsets[row as usize] as usize);
            match self.encode_descriptor(descriptor, &mut evaluator) {
                Ok(bytes) => {
                    module.sections[section].bytes.to_mut()[offset..][..bytes.len()].copy_from_slice(&bytes)
                }
                Err(error) => report.add(error),
            }
        }
        self.add_symbols(&mut module, evaluator, report);
        if declarations.lacks_line_table {
            let is_debug =
                |section: &&mut Section| section.name.starts_with(".debug_") && !section.has(SHF_ALLOC);
            for section in module.sections.iter_mut().filter(is_debug) {
                (section.bytes, section.size, section.references) = Default::default();
            }
        }
        if !declarations.comments.is_empty() {
            let bytes = [&[0], &declarations.comments[..]].concat();
            let (kind, flags, size) = (SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, bytes.len() as u64);
            let section = Section { kind, flags, size, alignment: 1, entry_size: 1, ..Section::default() };
            module.sections.push(Section { name: ".comment".into(), bytes: bytes.into(), ..section });
        }
        for metadata in &declarations.metadata {
            notes::add(metadata, &mut module, kind == ObjectKind::Shared, report);
        }
        module
    }

    fn sections(&self) -> Vec<Section<'_>> {
        let parsed = &*self.parsed;
        let mut sections =
            Vec::from_iter(parsed.sections.iter().enumerate().map(|(index, section)| Section {
                name: section.name.as_str().into(),
                kind: section.kind,
                flags: section.flags,
                alignment: if index == 0 { CODE_ALIGNMENT } else { 1 },
                entry_size: section.entry_size,
                size: self.layout.lengths[index],
                bytes: self.layout.sections[index].as_slice().into(),
                ..Section::default()
            }));
        for gap in &parsed.gaps {
            if let Extent::Align { boundary, .. } = gap.extent {
                let section = &mut sections[parsed.section_of(gap.row) as usize];
                section.alignment = section.alignment.max(boundary);
            }
        }
        sections
    }

    /// With all that refers to them.
    fn add_symbols<'a>(&'a self, module: &mut Module<'a>, evaluator: Evaluator, report: &mut Report) {
        let parsed = &*self.parsed;
        let mut symbols = Symbols::new(parsed, evaluator, report);
        let mut errors = Vec::new();
        for field in &self.layout.open_fields {
            let symbol =
                field.symbol.map(|id| symbols.of_definition(id).ok_or(id)).transpose().unwrap_or_else(|id| {
                    let message = format!(
                        "`{}` has no address that a relocation could name",
                        excerpt(parsed.symbols.name(id))
                    );
                    errors.push(Diagnostic::error(Kind::Symbol, parsed.fixups[field.fixup].span, message));
                    None
                });
            let reference = Reference {
                offset: field.offset.into(),
                kind: field.kind,
                symbol,
                addend: field.addend,
                base: None,
            };
            module.sections[field.section as usize].references.push(reference);
        }
        let mut signatures = HashMap::default();
        for (index, (section, stated)) in module.sections.iter_mut().zip(&parsed.sections).enumerate() {
            section.group = stated.group.as_ref().map(|(name, is_comdat)| {
                let signature = signatures.entry(name).or_insert_with(|| {
                    symbols.of_name(name).unwrap_or_else(|| {
                        symbols.all.push(Symbol { name: name.into(), ..Symbol::default() });
                        symbols.all.len() - 1
                    })
                });
                (*signature, *is_comdat)
            });
            let Some(name) = stated.follows.as_ref().filter(|name| *name != "0") else { continue };
            section.follows =
                symbols.of_name(name).filter(|&symbol| matches!(symbols.all[symbol].home, Home::Section(_)));
            if section.follows.is_none() {
                let message = format!("this section goes with `{}`, which is no label", excerpt(name));
                errors.push(Diagnostic::error(Kind::Symbol, parsed.span_of_section(index), message));
            }
        }
        let significant = parsed.declarations.significant.iter().filter_map(|name| symbols.of_name(name));
        module.significant = parsed.declarations.has_significant.then(|| significant.collect());
        module.symbols = symbols.all;
        errors.into_iter().for_each(|error| report.add(error));
    }

    fn explain(&self, errors: Vec<LinkError>, report: &mut Report) {
        let mut spans = vec![Vec::new(); self.parsed.sections.len()];
        for field in &self.layout.open_fields {
            spans[field.section as usize].push(self.parsed.fixups[field.fixup].span);
        }
        for LinkError { reference, message, help } in errors.into_iter().take(MAX_ERRORS) {
            let span = reference.map_or(Span::default(), |(section, number)| spans[section][number]);
            let mut error = Diagnostic::error(Kind::Symbol, span, message);
            error.help = help.map(str::to_owned);
            report.add(error);
        }
    }
}
