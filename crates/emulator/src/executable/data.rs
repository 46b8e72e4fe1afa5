//! A program as plain data: its bytes as they lie in memory, its kernels, and the line of each instruction.

use std::ops::Range;

use gfxasm_codec::{Span, Target, Wave};
use serde::{Deserialize, Serialize};

/// A program that is linked and ready to run.
///
/// Its serialised form is for handing it to another thread or module, and may change in any release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Executable {
    processor: String,
    /// A kernel's descriptor overrides it.
    is_wave32: bool,
    pub(crate) image: Image,
    pub(crate) kernels: Vec<Kernel>,
    /// In the order of their addresses.
    pub(crate) places: Vec<Place>,
}

/// What is loaded. Addresses count from its start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Image {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// With the zeros that follow the bytes.
    pub size: u32,
    pub code: Range<u32>,
    pub is_writable: bool,
    /// The fields that hold an address in the image, to which its own is still to be added.
    pub pointers: Vec<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Kernel {
    pub name: String,
    /// From its entry on.
    pub(crate) code: Range<u32>,
    pub(crate) descriptor: u32,
    /// Nothing without metadata.
    pub parameters: Option<Vec<Parameter>>,
    pub(crate) argument_bytes: u32,
    pub required_group: Option<[u32; 3]>,
    pub most_group_items: Option<u32>,
}

/// What the metadata says about one argument.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Option<String>,
    pub type_name: Option<String>,
    /// Such as `by_value` or `hidden_block_count_x`.
    pub kind: String,
    pub offset: u32,
    pub size: u32,
    /// Of the LDS that it points to.
    pub alignment: Option<u32>,
}

/// The bytes that one statement gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Place {
    pub address: u32,
    pub size: u32,
    pub line: u32,
    pub span: (u32, u32),
}

impl Executable {
    /// Raw machine code, which runs as a snippet.
    pub fn from_code(bytes: &[u8], target: Target) -> Executable {
        // A launch refuses an image of this size.
        let size = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        Executable::new(target, Image { bytes: bytes.to_vec(), size, code: 0..size, ..Image::default() })
    }

    pub(super) fn new(target: Target, image: Image) -> Executable {
        let (processor, is_wave32) = (target.name().to_owned(), target.wave() == Wave::W32);
        Executable { processor, is_wave32, image, kernels: Vec::new(), places: Vec::new() }
    }

    /// With none, the program runs as a snippet.
    #[doc(hidden)]
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The bytes that it takes in memory.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        self.image.size as usize
    }

    /// Nothing only for one that was deserialised from something else.
    #[doc(hidden)]
    pub fn target(&self) -> Option<Target> {
        Target::parse(&self.processor).ok()?.with_wave(if self.is_wave32 { Wave::W32 } else { Wave::W64 })
    }

    pub(crate) fn place(&self, address: u64) -> Option<&Place> {
        let before = self.places.partition_point(|place| u64::from(place.address) <= address);
        self.places[..before]
            .last()
            .filter(|place| address < u64::from(place.address) + u64::from(place.size))
    }
}

impl Image {
    pub fn get(&self, range: &Range<u32>) -> Option<&[u8]> {
        self.bytes.get(range.start as usize..range.end as usize)
    }
}

impl Parameter {
    /// Whether a runtime passes it by itself.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }
}

impl Place {
    pub fn new(address: usize, size: usize, line: usize, span: Span) -> Place {
        Place { address: address as u32, size: size as u32, line: line as u32, span: (span.start, span.end) }
    }
}
