//! What the registers hold when a wave starts. All that can be is worked out once, since groups are many.

use gfxasm_isa::{KernelField, KernelRole};

use super::grid::Size;
use crate::wave::{Register, Wave};

/// Later entries win.
pub(super) type Initial = Vec<(Register, Source)>;

pub(super) enum Source {
    Fixed(u32),
    /// By the work-item's number in its group, up to the end of the last wave.
    Items(Vec<u32>),
    /// The same for each size that a group has.
    ItemsBySize(Vec<(Size, Vec<u32>)>),
    /// The fields of one dword, whose roles depend on the group and the wave.
    Fields(Vec<&'static KernelField>),
    /// The group's number, or its place along one axis.
    Group(Option<usize>),
}

/// Where a group is in the grid.
pub(super) struct Position {
    pub number: u64,
    pub place: Size,
    pub size: Size,
    pub waves: u32,
}

pub(super) fn fill(wave: &mut Wave, initial: &Initial, position: &Position) {
    let number = wave.number;
    for (register, source) in initial {
        let lanes = wave.set(*register);
        let mut copy =
            |items: &[u32]| lanes.copy_from_slice(&items[number as usize * lanes.len()..][..lanes.len()]);
        match source {
            Source::Items(items) => copy(items),
            Source::ItemsBySize(all) => {
                all.iter().filter(|one| one.0 == position.size).for_each(|one| copy(&one.1))
            }
            Source::Fixed(value) => lanes.fill(*value),
            Source::Group(axis) => {
                lanes.fill(axis.map_or(position.number as u32, |axis| position.place[axis]))
            }
            Source::Fields(fields) => lanes.fill(packed(fields, |role| position.value(role, number))),
        }
    }
}

/// The dword that some of a structure's fields make.
pub(super) fn packed(fields: &[&KernelField], value: impl Fn(KernelRole) -> u32) -> u32 {
    let bits = |field: &&KernelField| (field.role.map_or(0, &value) & field.max() as u32) << (field.low % 32);
    fields.iter().map(bits).sum()
}

impl Position {
    fn value(&self, role: KernelRole, wave: u32) -> u32 {
        match role {
            KernelRole::GroupX => self.place[0],
            KernelRole::GroupY => self.place[1],
            KernelRole::GroupZ => self.place[2],
            KernelRole::WaveCount => self.waves,
            KernelRole::WaveNumber => wave,
            KernelRole::FirstWave => (wave == 0).into(),
            // Each wave has scratch memory of its own, so its offset there is zero.
            _ => 0,
        }
    }
}
