//! Tells a code section's instructions from its data, and goes through them.

use std::ops::Range;

use foldhash::HashMap;
use gfxasm_codec::Target;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_isa::{KERNEL_DESCRIPTOR, KERNEL_HEADER, MAX_DWORDS};

use crate::descriptor::{self, SUFFIX};
use crate::module::{Module, STT_KERNEL, STT_OBJECT, Section, Symbol};

/// Bytes of a section in which no symbol starts.
#[derive(Clone)]
pub struct Piece {
    pub bytes: Range<usize>,
    /// What its code is for, unless it is data.
    pub target: Option<Target>,
}

/// Some dwords, and what they are.
pub struct Step {
    pub offset: usize,
    pub decoded: Decoded,
    /// With those that follow, as far as the piece has any.
    pub words: [u32; MAX_DWORDS],
}

/// The pieces of each section. A function that is no kernel has the wave size of the kernel before it.
pub fn pieces(module: &Module) -> Vec<Vec<Piece>> {
    let target = module.identity.target;
    let wave = |symbol: &Symbol| {
        module.bytes_at(symbol, KERNEL_DESCRIPTOR.size).map(|bytes| descriptor::wave(bytes, target))
    };
    let waves: HashMap<_, _> = module
        .symbols
        .iter()
        .filter_map(|symbol| symbol.name.strip_suffix(SUFFIX).zip(wave(symbol)))
        .collect();
    let mut own = vec![Vec::new(); module.sections.len()];
    for symbol in module.symbols.iter().filter(|symbol| !symbol.is_temporary) {
        if let Some(section) =
            symbol.section().filter(|&section| symbol.value < module.sections[section].size)
        {
            own[section].push(symbol);
        }
    }
    let of_section = |(section, mut symbols): (&Section, Vec<&Symbol>)| {
        let size = section.size as usize;
        if !section.is_code() {
            return vec![Piece { bytes: 0..size, target: None }];
        }
        let data_end = |symbol: &Symbol| match symbol.kind {
            STT_KERNEL => symbol.value + KERNEL_HEADER.size as u64,
            STT_OBJECT => symbol.value.saturating_add(symbol.size),
            _ => symbol.value,
        };
        symbols.sort_by_key(|symbol| symbol.value);
        let cuts = symbols.iter().flat_map(|symbol| [symbol.value, data_end(symbol)]);
        let mut cuts =
            Vec::from_iter(cuts.chain([0, section.size]).map(|cut| cut.min(section.size) as usize));
        cuts.sort_unstable();
        cuts.dedup();
        let (mut symbols, mut data, mut current) = (symbols.into_iter().peekable(), 0, target);
        let piece = |cuts: &[usize]| {
            while let Some(symbol) = symbols.next_if(|symbol| symbol.value <= cuts[0] as u64) {
                data = data.max(data_end(symbol));
                current =
                    waves.get(&*symbol.name).and_then(|&wave| target.with_wave(wave)).unwrap_or(current);
            }
            Piece { bytes: cuts[0]..cuts[1], target: (data <= cuts[0] as u64).then_some(current) }
        };
        cuts.windows(2).map(piece).collect()
    };
    module.sections.iter().zip(own).map(of_section).collect()
}

impl Piece {
    /// What is at an offset, if it is code and a whole dword is left. `section` holds the piece.
    pub fn step_at(&self, offset: usize, section: &[u8]) -> Option<Step> {
        let (target, dwords) = (self.target?, section.get(offset..self.bytes.end)?.as_chunks().0);
        let words = std::array::from_fn(|at| dwords.get(at).map_or(0, |&dword| u32::from_le_bytes(dword)));
        let count = dwords.len().min(MAX_DWORDS);
        (count > 0).then(|| Step { offset, decoded: decode(&words[..count], target), words })
    }

    pub fn steps(&self, section: &[u8]) -> impl Iterator<Item = Step> {
        std::iter::successors(self.step_at(self.bytes.start, section), move |last| {
            self.step_at(last.end(), section)
        })
    }
}

impl Step {
    pub fn end(&self) -> usize {
        self.offset + 4 * self.decoded.dwords()
    }
}
