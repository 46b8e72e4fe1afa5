//! What a source says that only an object file needs. It is read only if one is to be made.

use gfxasm_codec::diagnostic::Span;
use gfxasm_isa::KernelField;
use gfxasm_object::{Features, System};

use crate::symbols::Term;

#[derive(Default)]
pub(crate) struct Declarations {
    pub system: System,
    pub features: Features,
    pub version: Option<u8>,
    /// The last directive that changed one of those.
    pub identity_span: Span,
    pub descriptors: Vec<Descriptor>,
    pub metadata: Vec<Metadata>,
    /// What `.ident` said, each with a zero after it.
    pub comments: Vec<u8>,
    pub file_names: Vec<String>,
    /// The names after `.addrsig_sym`, which count only if there is an `.addrsig`.
    pub significant: Vec<String>,
    pub has_significant: bool,
    /// Whether debug sections would need a table that is not made.
    pub lacks_line_table: bool,
}

/// An `.amdhsa_kernel` block.
pub(crate) struct Descriptor {
    pub name: String,
    /// The rows of its first line and of its last, which has the bytes.
    pub rows: [u32; 2],
    pub span: Span,
    pub directives: Vec<DescriptorDirective>,
}

pub(crate) struct DescriptorDirective {
    pub field: &'static KernelField,
    pub term: Term,
    /// That of the value.
    pub span: Span,
}

/// An `.amdgpu_metadata` block.
pub(crate) struct Metadata {
    pub span: Span,
    pub text: String,
    /// That of each line of the text.
    pub lines: Vec<Span>,
}

impl Declarations {
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let descriptors = self.descriptors.iter_mut().flat_map(|Descriptor { span, directives, .. }| {
            directives.iter_mut().map(|directive| &mut directive.span).chain([span])
        });
        let metadata =
            self.metadata.iter_mut().flat_map(|Metadata { span, lines, .. }| lines.iter_mut().chain([span]));
        descriptors.chain(metadata).chain([&mut self.identity_span])
    }
}
