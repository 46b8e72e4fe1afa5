//! Loads a code object as a runtime does.

use std::collections::HashMap;

use gfxasm_codec::Target;
use gfxasm_import::{CodeObject, InputError, Options};
use gfxasm_isa::KERNEL_DESCRIPTOR;
use gfxasm_object::descriptor::{SUFFIX, entry_field};
use gfxasm_object::elf::ElfError;
use gfxasm_object::metadata::{KERNELS, Node};
use gfxasm_object::module::{
    Home, Module, Reference, SHF_ALLOC, SHF_WRITE, STB_WEAK, STT_KERNEL, Section, Symbol,
};
use gfxasm_object::{File, RelocationType, write};

use super::data::{Executable, Image, Kernel, Parameter};
use crate::launch::{LaunchError, Setting, quoted};
use crate::limits::MOST_MEMORY_BYTES;

impl Executable {
    /// One of a file's [`code_objects`](gfxasm_import::code_objects). It is linked first, if it has not been.
    pub fn from_object(object: &CodeObject) -> Result<Executable, LaunchError> {
        Executable::from_object_with(object, &Options::default())
    }

    /// The options give the wave size of an object without kernels.
    #[doc(hidden)]
    pub fn from_object_with(object: &CodeObject, options: &Options) -> Result<Executable, LaunchError> {
        let target = object.description.target.clone().map_err(refusal)?;
        let mut options = *options;
        options.target = Some(target);
        let target = object.code(None, &[]).map_err(refusal)?.detect(&options).target;
        if object.description.is_linked {
            return load(object.bytes(), target);
        }
        let module = File::parse(object.bytes()).and_then(|file| file.load(target)).map_err(unreadable)?;
        let linked = write::self_contained(module).map_err(|errors| {
            let first = errors.first().map_or("", |error| &error.message).replace(char::is_control, "?");
            refusal(format!("this object cannot be linked by itself: {first}"))
        })?;
        load(&linked.file, target)
    }
}

pub(super) fn load(linked: &[u8], target: Target) -> Result<Executable, LaunchError> {
    let file = File::parse(linked).map_err(unreadable)?;
    let module = file.load(target).map_err(unreadable)?;
    if module.symbols.iter().any(|symbol| symbol.kind == STT_KERNEL) {
        return Err(refusal(
            "this is a code object of version 2, and only kernels with a descriptor can be launched",
        ));
    }
    let mut executable = Executable::new(target, image(&module)?);
    let notes = file.metadata().map_err(unreadable)?.into_iter().map(Node::unpack);
    let notes: Vec<_> =
        notes.collect::<Result<_, _>>().map_err(|how| refusal(format!("the metadata {how}")))?;
    let described = notes.iter().filter_map(|root| root.get(KERNELS)).flat_map(Node::items);
    let described: HashMap<_, _> =
        described.filter_map(|node| Some((node.get(".symbol")?.text()?, node))).collect();
    let sizes: HashMap<_, _> = module.symbols.iter().map(|symbol| (&*symbol.name, symbol.size)).collect();
    for symbol in &module.symbols {
        let Some(mut kernel) = kernel(&module, symbol, &executable.image) else { continue };
        if let Some(&size) = sizes.get(&*kernel.name).filter(|&&size| size > 0) {
            kernel.code.end = kernel.code.end.min(kernel.code.start.saturating_add(narrowed(size)));
        }
        described.get(&*symbol.name).inspect(|node| describe(&mut kernel, node));
        executable.kernels.push(kernel);
    }
    executable.kernels.sort_by_key(|kernel| kernel.descriptor);
    Ok(executable)
}

fn image(module: &Module) -> Result<Image, LaunchError> {
    let loaded = || module.sections.iter().filter(|section| section.has(SHF_ALLOC) && section.size > 0);
    let end = |section: &Section| section.address.saturating_add(section.size);
    let size = loaded().map(end).max().unwrap_or(0);
    if size > MOST_MEMORY_BYTES {
        return Err(refusal(format!(
            "the program is too large: the limit is {} MiB",
            MOST_MEMORY_BYTES >> 20
        )));
    }
    let code = || loaded().filter(|section| section.is_code());
    let (first, last) = (code().map(|section| section.address).min(), code().map(end).max());
    let stored = || loaded().filter(|section| !section.bytes.is_empty());
    let mut image = Image {
        bytes: vec![0; stored().map(end).max().unwrap_or(0) as usize],
        size: size as u32,
        code: first.unwrap_or(0) as u32..last.unwrap_or(0) as u32,
        is_writable: loaded().any(|section| section.has(SHF_WRITE)),
        pointers: Vec::new(),
    };
    for section in stored() {
        let bytes = &mut image.bytes[section.address as usize..][..section.bytes.len()];
        bytes.copy_from_slice(&section.bytes);
        for reference in &section.references {
            let (value, is_inside) = resolve(module, reference)?;
            bytes[reference.offset as usize..][..8].copy_from_slice(&value.to_le_bytes());
            image.pointers.extend(is_inside.then_some((section.address + reference.offset) as u32));
        }
    }
    Ok(image)
}

/// What a loader writes for a relocation, and whether that is an address in the image.
fn resolve(module: &Module, reference: &Reference) -> Result<(u64, bool), LaunchError> {
    if ![RelocationType::ABS64, RelocationType::RELATIVE64].contains(&reference.kind) {
        return Err(refusal(format!("a relocation of the type {} cannot be loaded", reference.kind.name())));
    }
    let (base, is_inside) = match reference.symbol.map(|index| &module.symbols[index]) {
        None => (0, reference.kind == RelocationType::RELATIVE64),
        Some(symbol) => match symbol.home {
            Home::Section(index) => (module.sections[index].address.wrapping_add(symbol.value), true),
            Home::Absolute => (symbol.value, false),
            _ if symbol.binding == STB_WEAK => (0, false),
            _ => {
                return Err(refusal(format!(
                    "the program needs {}, and does not define it",
                    quoted(&symbol.name)
                )));
            }
        },
    };
    Ok((base.wrapping_add_signed(reference.addend), is_inside))
}

/// The kernel whose descriptor a symbol names, if it names one.
fn kernel(module: &Module, symbol: &Symbol, image: &Image) -> Option<Kernel> {
    let (name, bytes) = (symbol.name.strip_suffix(SUFFIX)?, module.bytes_at(symbol, KERNEL_DESCRIPTOR.size)?);
    let descriptor = module.sections[symbol.section()?].address.wrapping_add(symbol.value);
    let code = narrowed(descriptor.wrapping_add(entry_field().get(bytes)))..image.code.end;
    Some(Kernel { name: name.to_owned(), code, descriptor: narrowed(descriptor), ..Kernel::default() })
}

fn describe(kernel: &mut Kernel, metadata: &Node) {
    let number = |node: &Node, key| node.get(key).and_then(Node::number).map(narrowed);
    let text = |node: &Node, key| node.get(key).and_then(Node::text).map(str::to_owned);
    let items = |key| metadata.get(key).map_or(&[][..], Node::items).iter();
    let parameter = |node: &Node| Parameter {
        name: text(node, ".name"),
        type_name: text(node, ".type_name"),
        kind: text(node, ".value_kind").unwrap_or_default(),
        offset: number(node, ".offset").unwrap_or(0),
        size: number(node, ".size").unwrap_or(0),
        alignment: number(node, ".pointee_align"),
    };
    kernel.parameters = Some(items(".args").map(parameter).collect());
    kernel.argument_bytes = number(metadata, ".kernarg_segment_size").unwrap_or(0);
    kernel.most_group_items = number(metadata, ".max_flat_workgroup_size").filter(|&most| most > 0);
    let required =
        items(".reqd_workgroup_size").filter_map(Node::number).map(narrowed).filter(|&size| size > 0);
    kernel.required_group = Vec::from_iter(required).try_into().ok();
}

/// A number that is too large stays so, and a launch refuses it.
fn narrowed(number: u64) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

fn unreadable(error: ElfError) -> LaunchError {
    refusal(InputError::from(error))
}

fn refusal(problem: impl ToString) -> LaunchError {
    Setting::Program.error(problem.to_string())
}
