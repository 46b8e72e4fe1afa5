//! Works out each kernel descriptor, now that all symbols have their values.

use std::ops::RangeInclusive;

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Severity, Span};
use gfxasm_isa::KernelField;
use gfxasm_object::descriptor::{self, Stated};

use crate::declarations::Descriptor;
use crate::layout::locate;
use crate::program::Program;
use crate::symbols::{Evaluator, Stage};

/// An `.amdhsa_kernel` block, for showing.
pub struct DescriptorBlock {
    pub kernel: String,
    /// They count from zero.
    pub lines: RangeInclusive<usize>,
    /// Each directive, and where its value is in the source.
    pub directives: Vec<(&'static KernelField, Span)>,
    pub bytes: Fallible<Vec<u8>>,
}

impl Program {
    /// The first descriptor that comes from a line. The program must have been read for an object.
    pub fn descriptor_at(&self, line: usize) -> Option<DescriptorBlock> {
        let parsed = &*self.parsed;
        let lines = |descriptor: &Descriptor| {
            let line_of =
                |row: u32| parsed.statements.get(row as usize).map_or(usize::MAX, |row| row.line as usize);
            line_of(descriptor.rows[0])..=line_of(descriptor.rows[1])
        };
        let found =
            parsed.declarations.descriptors.iter().find(|descriptor| lines(descriptor).contains(&line))?;
        let is_inside = |error: &&Diagnostic| {
            let spans =
                found.rows.map(|row| parsed.statements.get(row as usize).map_or(found.span, |row| row.span));
            error.severity == Severity::Error && (spans[0].start..=spans[1].end).contains(&error.span.start)
        };
        let locate = |place| locate(parsed, &self.layout.offsets, place);
        let bytes = match self.diagnostics().iter().find(is_inside) {
            Some(error) => Err(Box::new(error.clone())),
            None => self.encode_descriptor(
                found,
                &mut Evaluator::new(&parsed.symbols.store, Stage::LaidOut(&locate)),
            ),
        };
        let directives =
            found.directives.iter().map(|one| (one.field, parsed.inclusions.in_source(one.span))).collect();
        Some(DescriptorBlock { kernel: found.name.clone(), lines: lines(found), directives, bytes })
    }

    pub(super) fn encode_descriptor(
        &self,
        descriptor: &Descriptor,
        evaluator: &mut Evaluator,
    ) -> Fallible<Vec<u8>> {
        descriptor::encode(&self.stated(descriptor, evaluator)?, self.identity()).map_err(|fault| match fault
            .directive
        {
            Some(place) => Diagnostic::error(Kind::Range, descriptor.directives[place].span, fault.message),
            None => Diagnostic::error(Kind::Directive, descriptor.span, fault.message),
        })
    }

    pub(crate) fn stated(&self, descriptor: &Descriptor, evaluator: &mut Evaluator) -> Fallible<Vec<Stated>> {
        let mut stated = Vec::<Stated>::new();
        for directive in &descriptor.directives {
            let value =
                evaluator.value(directive.term).and_then(|value| value.constant().ok_or(value.failure()));
            stated.push((
                directive.field,
                value.map_err(|failure| self.parsed.symbols.explain(failure, directive.span))?,
            ));
        }
        Ok(stated)
    }
}
