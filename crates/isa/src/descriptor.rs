//! The structures that describe a kernel, a buffer or an image to the hardware.

use crate::processor::{Processor, Processors};
use crate::symbols::Symbols;

#[derive(Debug)]
pub struct Structure {
    /// In bytes.
    pub size: usize,
    /// What the directive of each field starts with.
    pub prefix: &'static str,
    /// Of all processors, in the order that a compiler writes them.
    pub fields: &'static [KernelField],
}

#[derive(Debug)]
pub struct KernelField {
    pub name: &'static str,
    /// A caption that fits its bits in a diagram. Empty if the name does.
    pub short: &'static str,
    pub meaning: &'static str,
    /// The lowest bit, counted from the start of the structure.
    pub low: u16,
    /// Zero for a value that only goes into another field.
    pub width: u8,
    pub default: u8,
    /// The user registers that each unit of its value takes.
    pub user_sgprs: u8,
    /// Whether its value must be known on its own line.
    pub is_early: bool,
    pub role: Option<KernelRole>,
    pub names: Option<&'static Symbols>,
    /// Bits that have no name stand for the number `(bits + plus) * 2^shift`.
    pub plus: u8,
    pub shift: i8,
    pub is_signed: bool,
    /// It is an address, and so is shown in hex.
    pub is_hex: bool,
    pub processors: Processors,
}

/// What a field means, where a program has to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelRole {
    Lds,
    Scratch,
    ArgumentBytes,
    /// The distance to the code, which no directive sets.
    Entry,
    UserSgprs,
    PreloadLength,
    PreloadOffset,
    Wave32,
    Vgprs,
    Sgprs,
    Accumulators,
    SharedVgprs,
    ReserveVcc,
    ReserveFlatScratch,
    ReserveXnackMask,
    DynamicStack,
    /// A group may use both compute units of a pair.
    BothUnits,
    /// The dimensions beyond x in which a lane is told its place.
    ItemIds,
    // What a launch passes to a wave, in a register or in memory.
    ScratchBuffer,
    DispatchPacket,
    Queue,
    Arguments,
    Descriptor,
    DispatchId,
    FlatScratchInit,
    LaneScratch,
    ScratchOffset,
    SharedBase,
    PrivateBase,
    Dimensions,
    GridSizeX,
    GridSizeY,
    GridSizeZ,
    GroupSizeX,
    GroupSizeY,
    GroupSizeZ,
    GroupX,
    GroupY,
    GroupZ,
    GroupInfo,
    WaveCount,
    WaveNumber,
    FirstWave,
    ItemX,
    ItemY,
    ItemZ,
}

impl Structure {
    pub fn on(&self, processor: &Processor) -> impl Iterator<Item = &'static KernelField> {
        self.fields.iter().filter(|field| field.processors.contains(processor))
    }

    pub fn by_role(&self, role: KernelRole, processor: &Processor) -> Option<&'static KernelField> {
        self.on(processor).find(|field| field.role == Some(role))
    }
}

impl KernelField {
    /// The largest value that its bits hold.
    pub fn max(&self) -> u64 {
        ((1u128 << self.width) - 1) as u64
    }

    /// Bytes past the end of `structure` count as zeros.
    pub fn get(&self, structure: &[u8]) -> u64 {
        let bytes = structure.iter().skip(usize::from(self.low / 8)).take(8);
        let window = bytes.rev().fold(0, |window, &byte| window << 8 | u64::from(byte));
        window >> (self.low % 8) & self.max()
    }

    /// Stores the low bits of `value`.
    pub fn set(&self, structure: &mut [u8], value: u64) {
        let change = ((self.get(structure) ^ value) & self.max()) << (self.low % 8);
        let bytes = structure.iter_mut().skip(usize::from(self.low / 8));
        bytes.zip(change.to_le_bytes()).for_each(|(byte, change)| *byte ^= change);
    }
}
