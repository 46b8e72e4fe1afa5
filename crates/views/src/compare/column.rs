//! A column's target, and its totals.

use gfxasm_codec::diagnostic::counted;

use gfxasm_codec::target::Target;
use gfxasm_codec::translate::TargetInstruction;
use gfxasm_codec::usage::RegisterUse;
use gfxasm_isa::{Group, REGISTER_FILES, RegisterFile};

use super::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    pub target: Target,
    /// The text was written for this target.
    pub is_source: bool,
    /// In bytes, without the rows that are missing.
    pub size: usize,
    /// How many rows the target has no instruction for.
    pub missing: usize,
    /// One more than the highest `s` register that an operand names.
    pub sgprs: u16,
    pub vgprs: u16,
    pub agprs: u16,
}

impl Column {
    pub(super) fn new(target: Target, is_source: bool) -> Column {
        Column { target, is_source, size: 0, missing: 0, sgprs: 0, vgprs: 0, agprs: 0 }
    }

    /// The columns that the settings ask for, with no totals yet.
    pub(super) fn all(settings: &Settings, source: Target) -> Vec<Column> {
        let (mut columns, wave) = (Vec::new(), settings.source.wave.unwrap_or(source.wave()));
        let mut add = |target: Target| {
            let target = target.with_wave(wave).unwrap_or(target);
            columns.push(Column::new(target, target == source));
        };
        settings.columns.iter().for_each(|&target| add(target));
        let is_shown =
            |target: &Target| target.processor.is_usual_column || target.family() == source.family();
        for target in Target::all()
            .filter(|target| settings.columns.is_empty() && target.represents_family())
            .filter(is_shown)
        {
            add(if target.family() == source.family() { source } else { target });
        }
        columns
    }

    /// "52 B, 2 lines missing, 6 SGPRs, 4 VGPRs".
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let mut summary = format!("{} B", self.size);
        for (count, noun, more) in [
            (self.missing as u64, "line", " missing"),
            (self.sgprs.into(), "SGPR", ""),
            (self.vgprs.into(), "VGPR", ""),
            (self.agprs.into(), "AGPR", ""),
        ] {
            if count > 0 {
                summary = summary + ", " + &counted(count, noun) + more;
            }
        }
        summary
    }

    /// The processor, with the wave size where it has a choice: "gfx1030 wave64".
    #[doc(hidden)]
    pub fn title(&self) -> String {
        match self.target.processor.wave_sizes().len() > 1 {
            true => format!("{} wave{}", self.target, self.target.wave().lanes()),
            false => self.target.to_string(),
        }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, registers: &Registers) {
        self.sgprs = self.sgprs.max(registers[0]);
        self.vgprs = self.vgprs.max(registers[1]);
        self.agprs = self.agprs.max(registers[2]);
    }
}

/// One more than the highest `s`, `v` and `a` register that an instruction names.
pub(super) type Registers = [u16; 3];

pub(super) fn registers<'a>(instructions: impl IntoIterator<Item = &'a TargetInstruction>) -> Registers {
    let mut ends = Registers::default();
    for targeted in instructions {
        for RegisterUse { registers, .. } in targeted.register_uses() {
            // The other scalar file is the trap handler's.
            let is_first = |file: &&RegisterFile| {
                file.group == registers.group && file.processors.contains(targeted.target.processor)
            };
            let Some(file) = REGISTER_FILES.iter().find(is_first) else { continue };
            let place = [Group::Sgpr, Group::Vgpr, Group::Agpr].iter().position(|&group| group == file.group);
            if let Some(place) = place.filter(|_| registers.code - file.code < file.count) {
                ends[place] = ends[place].max(registers.code - file.code + u16::from(registers.dwords));
            }
        }
    }
    ends
}
