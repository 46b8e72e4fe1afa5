//! How many waves a SIMD can hold at once, and what keeps it from holding more.

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{counted, listed};
use gfxasm_isa::Quantity;
use serde::Serialize;

use crate::kernel::Kernel;

/// The work-items of a group, where no metadata says.
const USUAL_GROUP: u64 = 256;

/// The waves that one SIMD can hold at once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Occupancy {
    /// Zero if a group does not fit at all.
    pub waves: u32,
    /// What the processor allows.
    pub most: u32,
    /// Those that keep it from holding more. Empty if it holds the most.
    pub limits: Vec<Limit>,
    /// For people to read: "4 fewer VGPRs would give 8 waves". Empty if it holds the most.
    pub advice: String,
}

/// What the waves of a SIMD share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Limit {
    /// Vector registers, with the accumulation registers.
    Vgprs,
    /// Scalar registers.
    Sgprs,
    /// The local data share.
    Lds,
    /// Only whole groups are held, and each of several waves takes a barrier.
    GroupSize,
}

/// What a function asks for.
pub(crate) struct Demand<'a> {
    pub target: Target,
    pub vgprs: u64,
    pub sgprs: u64,
    pub kernel: Option<&'a Kernel>,
}

impl Demand<'_> {
    pub fn occupancy(&self) -> Occupancy {
        let lds = self.kernel.map_or(0, |kernel| kernel.declared.lds_bytes);
        let mut amounts = [
            (Limit::Vgprs, self.vgprs),
            (Limit::Sgprs, self.sgprs),
            (Limit::Lds, lds),
            (Limit::GroupSize, 0),
        ];
        let waves_with =
            |amounts: &[(Limit, u64)]| amounts.iter().map(|&(limit, amount)| self.waves(limit, amount)).min();
        let (waves, most) = (waves_with(&amounts).unwrap_or(0), self.quantity(Quantity::WaveSlots));
        let (mut limits, mut savings) = (Vec::new(), Vec::new());
        for (limit, amount) in
            amounts.iter_mut().filter(|one| waves < most && self.waves(one.0, one.1) == waves)
        {
            limits.push(*limit);
            let (noun, granule) = match limit {
                Limit::Vgprs => ("fewer VGPR", 1),
                Limit::Sgprs => ("fewer SGPR", 1),
                Limit::Lds => ("fewer byte", self.quantity(Quantity::LdsGranule)),
                Limit::GroupSize => continue,
            };
            // No file has this many granules, so the search is short whatever a descriptor says.
            let mut smaller =
                (0..amount.div_ceil(granule).min(1 << 10)).rev().map(|granules| granules * granule);
            let enough = smaller.find(|&less| self.waves(*limit, less) > waves).unwrap_or(0);
            savings.push(counted(*amount - enough, noun) + if *limit == Limit::Lds { " of LDS" } else { "" });
            *amount = enough;
        }
        let advice = match waves_with(&amounts).filter(|&more| more > waves) {
            Some(more) => format!("{} would give {}", listed(savings, "and"), counted(more, "wave")),
            None if waves < most => format!("whole groups of {} work-items fill no more", self.group_size()),
            None => String::new(),
        };
        Occupancy { waves: waves as u32, most: most as u32, limits, advice }
    }

    /// The waves that one limit allows, if so much is asked of it.
    fn waves(&self, limit: Limit, amount: u64) -> u64 {
        let most = self.quantity(Quantity::WaveSlots);
        let shares =
            |all: u64, granule: u64| all / amount.max(1).min(u32::MAX.into()).next_multiple_of(granule);
        let per_wave64 = 64 / u64::from(self.target.wave().lanes());
        let waves = match limit {
            Limit::Vgprs => {
                let [file, granule] =
                    [Quantity::VectorFile, Quantity::VectorGranule].map(|one| self.quantity(one));
                shares(file * per_wave64, granule * per_wave64).max(1)
            }
            Limit::Sgprs => match self.quantity(Quantity::ScalarFile) {
                0 => most,
                file => shares(file, self.quantity(Quantity::ScalarGranule))
                    .max(self.quantity(Quantity::WavesWithAllSgprs)),
            },
            Limit::Lds if amount > 0 => self.waves_of(shares(
                self.of_units(Quantity::UnitLds) << 10,
                self.quantity(Quantity::LdsGranule),
            )),
            Limit::GroupSize
                if self.kernel.is_some_and(|kernel| matches!(kernel.group_size, Some((_, true)))) =>
            {
                let groups = most * self.of_units(Quantity::UnitSimds) / self.waves_in_group();
                let barriers =
                    if self.waves_in_group() > 1 { self.of_units(Quantity::UnitBarriers) } else { groups };
                self.waves_of(groups.min(barriers))
            }
            Limit::Lds | Limit::GroupSize => most,
        };
        waves.min(most)
    }

    /// The waves on the fullest SIMD, with so many groups on a compute unit.
    fn waves_of(&self, groups: u64) -> u64 {
        groups.saturating_mul(self.waves_in_group()).div_ceil(self.of_units(Quantity::UnitSimds))
    }

    fn group_size(&self) -> u64 {
        self.kernel.and_then(|kernel| kernel.group_size).map_or(USUAL_GROUP, |size| size.0)
    }

    fn waves_in_group(&self) -> u64 {
        self.group_size().div_ceil(self.target.wave().lanes().into())
    }

    /// What the compute units that a group may use have together.
    fn of_units(&self, quantity: Quantity) -> u64 {
        self.quantity(quantity) << u8::from(self.kernel.is_some_and(|kernel| kernel.uses_both_units))
    }

    fn quantity(&self, quantity: Quantity) -> u64 {
        quantity.on(self.target.processor)
    }
}
