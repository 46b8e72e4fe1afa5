//! What a kernel's descriptor asks to be passed.

use gfxasm_codec::{Target, registers};
use gfxasm_isa::KernelRole::{self, *};
use gfxasm_isa::{
    DISPATCH_PACKET, GROUP_INFO, ITEM_IDS, KERNEL_DESCRIPTOR, KernelField, QUEUE, SYSTEM_SGPRS, Structure,
    TRAP_REGISTERS,
};

use super::grid::{Grid, Size, place_in, volume};
use super::initial::{Initial, Source, packed};
use crate::launch::{LaunchError, Setting};
use crate::wave::{PRIVATE_BASE, Register, SHARED_BASE, Wave, flat_scratch_init, scratch_descriptor};

const ITEM_ROLES: [KernelRole; 3] = [ItemX, ItemY, ItemZ];
const GROUP_ROLES: [KernelRole; 3] = [GroupX, GroupY, GroupZ];

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub descriptor: &'a [u8],
    pub target: Target,
}

/// What is the same for all waves. The last four are addresses.
pub(super) struct Dispatch {
    pub grid: Grid,
    pub lds_bytes: u64,
    pub scratch_bytes: u64,
    pub descriptor: u64,
    pub arguments: u64,
    pub packet: u64,
    pub queue: u64,
}

impl Request<'_> {
    /// Zero if the processor has no such field.
    pub fn get(&self, role: KernelRole) -> u64 {
        KERNEL_DESCRIPTOR.by_role(role, self.target.processor).map_or(0, |field| field.get(self.descriptor))
    }

    pub fn registers(&self, dispatch: &Dispatch, arguments: &[u8]) -> Result<Initial, LaunchError> {
        let user = self.user_sgprs(dispatch, arguments)?;
        let first_system = self.get(UserSgprs) as u16;
        if user.len() > first_system.into() {
            let message =
                format!("the descriptor asks for {} user registers, and counts {first_system}", user.len());
            return Err(Setting::Program.error(message));
        }
        let mut initial =
            Initial::from_iter((0..).map(Register::scalar).zip(user.into_iter().map(Source::Fixed)));
        initial.extend((first_system..).map(Register::scalar).zip(self.system_sgprs()));
        initial.extend(self.trap_registers(&dispatch.grid)?);
        initial.extend(self.item_ids(&dispatch.grid));
        initial.push((Register::MODE, Source::Fixed(self.mode())));
        Ok(initial)
    }

    fn mode(&self) -> u32 {
        let mut wave = Wave::new(self.target);
        wave.set_mode_from(self.descriptor);
        wave.get(Register::MODE)[0]
    }

    fn user_sgprs(&self, dispatch: &Dispatch, arguments: &[u8]) -> Result<Vec<u32>, LaunchError> {
        let is_asked = |field: &&KernelField| field.user_sgprs > 0 && field.get(self.descriptor) > 0;
        let mut asked = Vec::from_iter(KERNEL_DESCRIPTOR.on(self.target.processor).filter(is_asked));
        asked.sort_by_key(|field| field.low);
        let mut values = Vec::new();
        for field in asked {
            match field.role {
                Some(ScratchBuffer) => values.extend(scratch_descriptor(self.target)),
                Some(FlatScratchInit) => {
                    values.extend(flat_scratch_init(self.target, dispatch.scratch_bytes as u32))
                }
                Some(PreloadLength) => {
                    let (first, count) = (self.get(PreloadOffset) as usize, self.get(PreloadLength) as usize);
                    let lacking =
                        || Setting::Arguments.error("the kernel preloads more arguments than it is given");
                    let dwords = arguments.as_chunks().0.get(first..first + count).ok_or_else(lacking)?;
                    values.extend(dwords.iter().copied().map(u32::from_le_bytes));
                }
                role => {
                    let value = role.map_or(0, |role| dispatch.value(role));
                    values.extend(&[value as u32, (value >> 32) as u32][..field.user_sgprs.into()]);
                }
            }
        }
        Ok(values)
    }

    fn system_sgprs(&self) -> impl Iterator<Item = Source> {
        let processor = self.target.processor;
        let asked =
            SYSTEM_SGPRS.on(processor).filter(|field| field.role.is_some_and(|role| self.get(role) == 1));
        asked.map(|field| match field.role {
            Some(GroupInfo) => Source::Fields(GROUP_INFO.on(processor).collect()),
            _ => Source::Fields(vec![field]),
        })
    }

    fn trap_registers(&self, grid: &Grid) -> Result<Initial, LaunchError> {
        let processor = self.target.processor;
        for (role, groups) in GROUP_ROLES.into_iter().zip(grid.groups()) {
            if let Some(field) =
                TRAP_REGISTERS.by_role(role, processor).filter(|field| u64::from(groups) > field.max() + 1)
            {
                let message =
                    format!("{} can number only {} groups in that dimension", self.target, field.max() + 1);
                return Err(Setting::Grid.error(message));
            }
        }
        // A place along an axis that the kernel does not ask for reads as zero.
        let is_given = |role: KernelRole| !GROUP_ROLES.contains(&role) || self.get(role) == 1;
        let first = registers::file("ttmp", self.target).map_or(0, |file| file.code);
        let dwords = by_dword(&TRAP_REGISTERS, self.target, is_given);
        Ok(dwords.map(|(index, fields)| (Register::scalar(first + index), Source::Fields(fields))).collect())
    }

    fn item_ids(&self, grid: &Grid) -> Initial {
        let last = grid.size_at(grid.groups().map(|count| count - 1));
        let corner = |which: u32| -> Size {
            std::array::from_fn(|axis| if which >> axis & 1 == 0 { grid.group[axis] } else { last[axis] })
        };
        let mut sizes = Vec::from_iter((0..8).map(corner));
        sizes.sort_unstable();
        sizes.dedup();
        let axis = |role| ITEM_ROLES.iter().position(|&one| one == role).unwrap_or(0);
        let ids = |fields: &[&KernelField], size: Size| {
            let places = (0..volume(size)).map(|item| place_in(size, item));
            let mut ids = Vec::from_iter(places.map(|place| packed(fields, |role| place[axis(role)])));
            ids.resize(ids.len().next_multiple_of(self.target.wave().lanes() as usize), 0);
            (size, ids)
        };
        let source =
            |fields: &[_]| Source::ItemsBySize(sizes.iter().map(|&size| ids(fields, size)).collect());
        let dwords = by_dword(&ITEM_IDS, self.target, |role| axis(role) as u64 <= self.get(ItemIds));
        dwords.map(|(index, fields)| (Register::vector(index), source(&fields))).collect()
    }
}

/// The dwords of a structure that have any field that is given.
fn by_dword(
    structure: &'static Structure,
    target: Target,
    is_given: impl Fn(KernelRole) -> bool,
) -> impl Iterator<Item = (u16, Vec<&'static KernelField>)> {
    let dword = move |index: u16| {
        let is_inside = |field: &&KernelField| field.low / 32 == index && field.role.is_some_and(&is_given);
        (index, Vec::from_iter(structure.on(target.processor).filter(is_inside)))
    };
    (0..structure.size as u16 / 4).map(dword).filter(|(_, fields)| !fields.is_empty())
}

impl Dispatch {
    pub fn packet_bytes(&self, target: Target) -> Vec<u8> {
        self.filled(&DISPATCH_PACKET, target)
    }

    pub fn queue_bytes(&self, target: Target) -> Vec<u8> {
        self.filled(&QUEUE, target)
    }

    fn filled(&self, structure: &Structure, target: Target) -> Vec<u8> {
        let mut bytes = vec![0; structure.size];
        for field in structure.on(target.processor) {
            field.set(&mut bytes, field.role.map_or(field.default.into(), |role| self.value(role)));
        }
        bytes
    }

    fn value(&self, role: KernelRole) -> u64 {
        let Grid { items, group, dimensions } = self.grid;
        match role {
            Lds => self.lds_bytes,
            LaneScratch => self.scratch_bytes,
            Descriptor => self.descriptor,
            Arguments => self.arguments,
            DispatchPacket => self.packet,
            Queue => self.queue,
            SharedBase => SHARED_BASE >> 32,
            PrivateBase => PRIVATE_BASE >> 32,
            Dimensions => dimensions as u64,
            GridSizeX => items[0].into(),
            GridSizeY => items[1].into(),
            GridSizeZ => items[2].into(),
            GroupSizeX => group[0].into(),
            GroupSizeY => group[1].into(),
            GroupSizeZ => group[2].into(),
            // The dispatch's id: it is the first of its queue.
            _ => 0,
        }
    }
}
