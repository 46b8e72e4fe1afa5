//! What describes kernels: descriptors, the headers of version 2, and metadata.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use gfxasm_isa::{KERNEL_DESCRIPTOR, KERNEL_HEADER};
use gfxasm_object::descriptor::{self, SUFFIX};
use gfxasm_object::metadata::{KERNELS, Node, Note, Value, notes};
use gfxasm_object::module::{Module, STT_OBJECT, STV_DEFAULT, STV_PROTECTED, Section, Symbol};
use gfxasm_object::{Identity, RelocationType, System};

use super::names::Names;
use crate::export::push_number;

/// The descriptors that an `.amdhsa_kernel` block gives exactly, each with its kernel. All are symbols' indices.
pub(super) fn blocks(module: &Module, names: &Names) -> HashMap<usize, usize> {
    let inside = u64::from(descriptor::entry_field().low / 8);
    let kernel_of = |index: usize, symbol: &Symbol| {
        let (name, bytes) =
            (symbol.name.strip_suffix(SUFFIX)?, module.bytes_at(symbol, KERNEL_DESCRIPTOR.size)?);
        let section = &module.sections[symbol.section()?];
        let first = section.references.partition_point(|reference| reference.offset + 8 <= symbol.value);
        let mut references = section.references[first..]
            .iter()
            .take_while(|one| one.offset < symbol.value + bytes.len() as u64);
        let (Some(entry), None) = (references.next(), references.next()) else { return None };
        let (own, kernel) = (entry.symbol?, &module.symbols[entry.symbol?]);
        let is_entry = (entry.offset, entry.kind, entry.addend)
            == (symbol.value + inside, RelocationType::REL64, inside as i64);
        let keeps_names =
            names.of(own).trim_matches('"') == name && names.of(index).trim_matches('"') == symbol.name;
        // The block takes these from what has been said about its kernel by then.
        let comes_first =
            !section.is_code() && kernel.section().is_none_or(|section| module.sections[section].is_code());
        let is_visible = match symbol.visibility {
            STV_DEFAULT => kernel.visibility == STV_PROTECTED,
            visibility => kernel.visibility == visibility,
        };
        let is_alike =
            (symbol.binding, symbol.kind, symbol.size) == (kernel.binding, STT_OBJECT, bytes.len() as u64);
        let is_exact =
            || descriptor::is_exact(&descriptor::decode(bytes, module.identity), bytes, module.identity);
        (is_entry && keeps_names && comes_first && is_visible && is_alike && is_exact()).then_some(own)
    };
    let symbols = module.symbols.iter().enumerate().filter(|_| module.identity.system == System::Hsa);
    let mut taken = HashSet::default();
    let found = symbols.filter_map(|(index, symbol)| Some((index, kernel_of(index, symbol)?)));
    found
        .filter(|&(index, _)| taken.insert((module.symbols[index].section(), module.symbols[index].value)))
        .collect()
}

pub(super) fn block(kernel: &str, bytes: &[u8], identity: Identity, out: &mut String) {
    _ = writeln!(out, "\t.amdhsa_kernel {kernel}");
    for (field, value) in descriptor::decode(bytes, identity) {
        _ = writeln!(out, "\t\t{}{} {value}", KERNEL_DESCRIPTOR.prefix, field.name);
    }
    out.push_str("\t.end_amdhsa_kernel\n");
}

/// One dword of a descriptor that no block gives, with what its fields hold.
pub(super) fn dword(bytes: &[u8], inside: usize, identity: Identity, out: &mut String) {
    out.push_str("\t.long 0x");
    push_number(out, &bytes[inside..inside + 4]);
    let stated = descriptor::decode(bytes, identity);
    let here = stated.iter().filter(|(field, value)| {
        field.width > 0 && usize::from(field.low / 32) == inside / 4 && (*value != 0 || field.width == 32)
    });
    for (index, (field, value)) in here.enumerate() {
        _ = write!(out, "{} {} {value}", if index == 0 { " ;" } else { "," }, field.name);
    }
    out.push('\n');
}

/// The header in front of a kernel in version 2.
pub(super) fn header(bytes: &[u8], out: &mut String) {
    out.push_str("\t.amd_kernel_code_t\n");
    let mut rest = bytes.to_vec();
    for field in KERNEL_HEADER.fields {
        _ = writeln!(out, "\t\t{} = {}", field.name, field.get(bytes));
        field.set(&mut rest, 0);
    }
    for (at, byte) in rest.iter().enumerate().filter(|pair| *pair.1 != 0) {
        _ = writeln!(out, "\t\t; byte {at} also has the bits {byte:#04x}, which no field names");
    }
    out.push_str("\t.end_amd_kernel_code_t\n");
}

/// The notes that a section holds: the bytes of those that must stay bytes, and the blocks for those after them.
/// With `kept`, which are names of descriptors, other kernels are left out.
pub(super) fn note_blocks(
    section: &Section,
    kept: Option<&HashSet<&str>>,
    may_be_text: bool,
) -> Option<(Vec<u8>, String)> {
    let (mut bytes, mut blocks, mut pending, mut again) = (Vec::new(), String::new(), Vec::new(), Vec::new());
    for note in notes(&section.bytes)? {
        note.write(&mut again);
        let narrowed = kept.filter(|_| note.is_metadata()).and_then(|kept| narrowed(note.contents, kept));
        let note = narrowed.as_deref().map_or(note, Note::metadata);
        note.write(&mut pending);
        match Node::exact_yaml(note.contents).filter(|_| note.is_metadata() && may_be_text) {
            Some(yaml) => blocks.extend(["\n\t.amdgpu_metadata\n", &yaml, "\t.end_amdgpu_metadata\n"]),
            // The assembler puts a block's note after all that the section has.
            None => {
                bytes.append(&mut pending);
                blocks.clear();
            }
        }
    }
    (again == *section.bytes).then_some((bytes, blocks))
}

fn narrowed(packed: &[u8], kept: &HashSet<&str>) -> Option<Vec<u8>> {
    let mut root = Node::unpack(packed).ok()?;
    let Value::List(kernels) = &mut root.get_mut(KERNELS)?.value else { return None };
    kernels
        .retain(|kernel| kernel.get(".symbol").and_then(Node::text).is_some_and(|name| kept.contains(name)));
    Some(root.pack())
}
