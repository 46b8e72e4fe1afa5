//! What a code object says about each of its kernels.

use gfxasm_isa::{KERNEL_DESCRIPTOR, KERNEL_HEADER, KernelRole, Quantity};
use serde::Serialize;

use crate::descriptor::{self, SUFFIX};
use crate::error::{ElfError, damaged};
use crate::file::File;
use crate::metadata::{KERNELS, Node};
use crate::module::{Module, STT_KERNEL, Symbol};
use crate::names::demangled;

/// One kernel of a code object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Kernel {
    /// The symbol of its code.
    pub name: String,
    /// Without those that a runtime adds by itself. Empty if the object has no metadata.
    pub arguments: Vec<Argument>,
    /// The size of all arguments, with those of the runtime.
    pub argument_bytes: u64,
    /// Vector registers. Where accumulation registers share their file, they are counted in.
    pub vgprs: u64,
    /// Accumulation registers.
    pub agprs: u64,
    /// Scalar registers. Zero if the object does not say.
    pub sgprs: u64,
    /// For each group, before any that a dispatch adds.
    pub lds_bytes: u64,
    /// For each lane.
    pub scratch_bytes: u64,
    /// 32 or 64.
    pub wave: u64,
}

/// One argument of a [`Kernel`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// If the compiler kept it.
    pub name: Option<String>,
    /// As the source language has it, if the compiler kept it.
    pub type_name: Option<String>,
    /// The metadata's word, such as `by_value` or `global_buffer`.
    pub kind: String,
    /// In bytes, from the first argument.
    pub offset: u64,
    /// In bytes.
    pub size: u64,
}

impl Kernel {
    /// The name as C++ has it, if it is a mangled one.
    pub fn demangled_name(&self) -> Option<String> {
        demangled(&self.name)
    }

    /// What it takes of the hardware, for people to read.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let Kernel { vgprs, agprs, sgprs, lds_bytes, scratch_bytes, wave, argument_bytes, .. } = self;
        let others = [(agprs, "AGPRs"), (sgprs, "SGPRs")].into_iter().filter(|entry| *entry.0 > 0);
        let others = String::from_iter(others.map(|(count, file)| format!("{count} {file}, ")));
        format!(
            "wave{wave}, {vgprs} VGPRs, {others}{lds_bytes} bytes of LDS, {scratch_bytes} of scratch, \
             {argument_bytes} of arguments"
        )
    }
}

impl File<'_> {
    /// From the metadata. An object without any has only its descriptors to go by.
    pub fn kernels(&self) -> Result<Vec<Kernel>, ElfError> {
        let (mut kernels, mut is_described) = (Vec::new(), false);
        for packed in self.metadata()? {
            let root = Node::unpack(packed).map_err(|problem| damaged(format!("its metadata {problem}")))?;
            let listed = root.get(KERNELS);
            is_described |= listed.is_some();
            kernels.extend(listed.into_iter().flat_map(Node::items).map(from_metadata));
        }
        if is_described {
            return Ok(kernels);
        }
        let module = self.load(self.describe().target.map_err(ElfError::Target)?)?;
        let of_symbol = |symbol| from_descriptor(&module, symbol).or_else(|| from_header(&module, symbol));
        Ok(module.symbols.iter().filter_map(of_symbol).collect())
    }
}

fn from_metadata(kernel: &Node) -> Kernel {
    let number = |node: &Node, key| node.get(key).and_then(Node::number).unwrap_or(0);
    let text = |node: &Node, key| node.get(key).and_then(Node::text).map(str::to_owned);
    let is_written = |argument: &&Node| {
        !argument.get(".value_kind").and_then(Node::text).is_some_and(|kind| kind.starts_with("hidden_"))
    };
    let argument = |argument: &Node| Argument {
        name: text(argument, ".name"),
        type_name: text(argument, ".type_name"),
        kind: text(argument, ".value_kind").unwrap_or_default(),
        offset: number(argument, ".offset"),
        size: number(argument, ".size"),
    };
    let symbol = kernel.get(".symbol").and_then(Node::text).and_then(|symbol| symbol.strip_suffix(SUFFIX));
    Kernel {
        name: symbol.map(str::to_owned).or_else(|| text(kernel, ".name")).unwrap_or_default(),
        arguments: kernel
            .get(".args")
            .into_iter()
            .flat_map(Node::items)
            .filter(is_written)
            .map(argument)
            .collect(),
        argument_bytes: number(kernel, ".kernarg_segment_size"),
        vgprs: number(kernel, ".vgpr_count"),
        agprs: number(kernel, ".agpr_count"),
        sgprs: number(kernel, ".sgpr_count"),
        lds_bytes: number(kernel, ".group_segment_fixed_size"),
        scratch_bytes: number(kernel, ".private_segment_fixed_size"),
        wave: number(kernel, ".wavefront_size"),
    }
}

/// Registers come in whole blocks there.
fn from_descriptor(module: &Module, symbol: &Symbol) -> Option<Kernel> {
    let (name, bytes) = (symbol.name.strip_suffix(SUFFIX)?, module.bytes_at(symbol, KERNEL_DESCRIPTOR.size)?);
    let (stated, processor) = (descriptor::decode(bytes, module.identity), module.identity.target.processor);
    let value = |role| stated.iter().find(|one| one.0.role == Some(role)).map(|one| one.1 as u64);
    let kernel = with_roles(name, |role| value(role).unwrap_or(0));
    let sgprs = KERNEL_DESCRIPTOR.by_role(KernelRole::Sgprs, processor).filter(|field| field.width > 0);
    Some(Kernel {
        agprs: value(KernelRole::Accumulators).map_or(0, |first| kernel.vgprs.saturating_sub(first)),
        sgprs: sgprs.map_or(0, |field| (field.get(bytes) + 1) * Quantity::SgprBlock.on(processor)),
        ..kernel
    })
}

fn from_header(module: &Module, symbol: &Symbol) -> Option<Kernel> {
    let bytes = module.bytes_at(symbol, KERNEL_HEADER.size).filter(|_| symbol.kind == STT_KERNEL)?;
    let processor = module.identity.target.processor;
    Some(with_roles(&symbol.name, |role| {
        KERNEL_HEADER.by_role(role, processor).map_or(0, |field| field.get(bytes))
    }))
}

fn with_roles(name: &str, value: impl Fn(KernelRole) -> u64) -> Kernel {
    Kernel {
        name: name.to_owned(),
        argument_bytes: value(KernelRole::ArgumentBytes),
        vgprs: value(KernelRole::Vgprs),
        sgprs: value(KernelRole::Sgprs),
        lds_bytes: value(KernelRole::Lds),
        scratch_bytes: value(KernelRole::Scratch),
        wave: if value(KernelRole::Wave32) == 1 { 32 } else { 64 },
        ..Kernel::default()
    }
}
