//! A column's target, and its totals.

use gfxasm_isa::{Group, OperandKind};

use super::Settings;
use crate::instruction::{address_dwords, address_field};
use crate::target::Target;
use crate::translate::{Held, Placed};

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
    /// The columns that the settings ask for, with no totals yet.
    pub(super) fn all(settings: &Settings, source: Target) -> Vec<Column> {
        let own = |target: Target| if target.family() == source.family() { source } else { target };
        let targets = match settings.columns.is_empty() {
            true => Target::all().filter(|target| target.represents_family()).map(own).collect(),
            false => settings.columns.clone(),
        };
        let wave = settings.source.wave.unwrap_or(source.wave());
        let column = |target: Target| {
            let target = target.with_wave(wave).unwrap_or(target);
            Column { target, is_source: target == source, size: 0, missing: 0, sgprs: 0, vgprs: 0, agprs: 0 }
        };
        targets.into_iter().map(column).collect()
    }

    /// "52 B, 2 lines missing, 6 SGPRs, 4 VGPRs".
    pub fn summary(&self) -> String {
        let counted =
            |count: usize, noun: &str| (count > 0).then(|| crate::diagnostic::counted(count as u64, noun));
        let facts = [
            Some(format!("{} B", self.size)),
            counted(self.missing, "line").map(|lines| lines + " missing"),
            counted(self.sgprs.into(), "SGPR"),
            counted(self.vgprs.into(), "VGPR"),
            counted(self.agprs.into(), "AGPR"),
        ];
        facts.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }

    /// The processor, with the wave size where it has a choice: "gfx1030 wave64".
    pub fn title(&self) -> String {
        match self.target.has(gfxasm_isa::Feature::Wave32) {
            true => format!("{} wave{}", self.target, self.target.wave().lanes()),
            false => self.target.to_string(),
        }
    }

    #[inline]
    pub(super) fn count_registers(&mut self, placed: &Placed) {
        let (syntax, words) = (placed.instruction.syntax(), &placed.instruction.words);
        for operand in syntax.operands {
            let first = || operand.field.get(words) as u16;
            let (count, end) = match &operand.kind {
                OperandKind::Value(_) => match placed.held(operand) {
                    Some((Held::Numbered(file, first), dwords)) => match file.group {
                        Group::Vgpr => (&mut self.vgprs, first + u16::from(dwords)),
                        Group::Agpr => (&mut self.agprs, first + u16::from(dwords)),
                        // The other scalar file is the trap handler's.
                        _ if file.code == 0 => (&mut self.sgprs, first + u16::from(dwords)),
                        _ => continue,
                    },
                    _ => continue,
                },
                OperandKind::Export { enable, .. } if enable.is_set(words) => (&mut self.vgprs, first() + 1),
                OperandKind::ImageAddress(address) => {
                    let dwords =
                        placed.address_dwords.unwrap_or(address_dwords(address, words, placed.target).0);
                    let own_fields = 0..dwords.min(1 + 4 * address.nsa.get(words) as u8);
                    let highest =
                        own_fields.map(|at| address_field(operand, syntax, at).get(words) as u16).max();
                    let end = if address.nsa.is_set(words) {
                        highest.unwrap_or(0) + 1
                    } else {
                        first() + u16::from(dwords)
                    };
                    (&mut self.vgprs, end)
                }
                _ => continue,
            };
            *count = end.max(*count);
        }
    }
}
