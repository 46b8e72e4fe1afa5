//! Turns each block of metadata into its note.

use foldhash::HashSet;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span, excerpt};
use gfxasm_object::metadata::{KERNELS, Node, Note};
use gfxasm_object::module::{Home, Module, SHF_ALLOC, SHT_NOTE, STB_LOCAL, Section};

use crate::declarations::Metadata;
use crate::report::Report;

const SECTION: &str = ".note";

pub(super) fn add(metadata: &Metadata, module: &mut Module, is_linked: bool, report: &mut Report) {
    let span_of = |line: u32| {
        metadata.lines.get(line as usize).or(metadata.lines.last()).map_or(metadata.span, |span| *span)
    };
    let root = match Node::from_yaml(&metadata.text) {
        Ok(root) => root,
        Err(fault) => {
            return report.add(Diagnostic::error(Kind::Directive, span_of(fault.line), fault.message));
        }
    };
    check(&root, module, is_linked, &span_of, report);

    let known =
        module.sections.iter().position(|section| section.name == SECTION && section.kind == SHT_NOTE);
    let index = known.unwrap_or_else(|| {
        module.sections.push(Section {
            name: SECTION.into(),
            kind: SHT_NOTE,
            flags: SHF_ALLOC,
            ..Section::default()
        });
        module.sections.len() - 1
    });
    let section = &mut module.sections[index];
    Note::metadata(&root.pack()).write(section.bytes.to_mut());
    section.size = section.bytes.len() as u64;
    section.alignment = section.alignment.max(Note::ALIGNMENT as u64);
}

/// LLVM lets these pass, but a runtime would not find its kernel or would take it for another GPU's.
fn check(root: &Node, module: &Module, is_linked: bool, span_of: &dyn Fn(u32) -> Span, report: &mut Report) {
    let identity = module.identity.to_string();
    if let Some(target) = root.get("amdhsa.target").filter(|target| target.text() != Some(&identity)) {
        let message = format!("this is not what the object is for, which is {identity}");
        report.add(Diagnostic::warning(Kind::Directive, span_of(target.line), message));
    }
    let kernels = root.get(KERNELS).filter(|_| is_linked).map_or(&[][..], Node::items);
    if kernels.is_empty() {
        return;
    }
    let exported =
        module.symbols.iter().filter(|symbol| symbol.home != Home::Undefined && symbol.binding != STB_LOCAL);
    let exported = HashSet::from_iter(exported.map(|symbol| &*symbol.name));
    for symbol in kernels.iter().filter_map(|kernel| kernel.get(".symbol")) {
        if let Some(name) = symbol.text().filter(|name| !exported.contains(name)) {
            let message =
                format!("a runtime will not find this kernel: there is no global symbol `{}`", excerpt(name));
            report.add(Diagnostic::warning(Kind::Symbol, span_of(symbol.line), message));
        }
    }
}
