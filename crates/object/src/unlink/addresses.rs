//! Finds the fields that hold addresses and distances, and makes a reference of each.

use std::collections::BTreeMap;

use foldhash::HashMap;
use gfxasm_isa::KERNEL_DESCRIPTOR;

use super::code::{Piece, Step, pieces};
use super::places::{Place, Places, Reach};
use super::sums::{Half, Sum};
use crate::descriptor::{self, SUFFIX};
use crate::module::{
    AddressMap, Module, Reference, STB_GLOBAL, STB_LOCAL, STT_SECTION, STV_HIDDEN, STV_INTERNAL, Section,
    Symbol,
};
use crate::relocation::RelocationType as Type;

/// The table of addresses, which a linker makes again from the references to it.
pub const SLOTS: &str = ".got";

/// Code that works out an address in a way that was not followed, so that an edit must not move what it means.
pub struct Unfollowed {
    pub section: usize,
    pub offset: usize,
}

struct Unlinker<'m, 'a> {
    module: &'m mut Module<'a>,
    is_linked: bool,
    places: Places,
    map: AddressMap,
    /// Each section's references, by their offsets.
    references: Vec<BTreeMap<u64, Reference>>,
    unfollowed: Vec<Unfollowed>,
}

/// Afterwards each reference has a symbol with a name, unless it is to a fixed address.
pub fn unlink(module: &mut Module, is_linked: bool) -> Vec<Unfollowed> {
    if is_linked {
        // A linker made these local.
        let is_hidden = |visibility| [STV_HIDDEN, STV_INTERNAL].contains(&visibility);
        let hidden = module
            .symbols
            .iter_mut()
            .filter(|symbol| symbol.binding == STB_LOCAL && is_hidden(symbol.visibility));
        hidden.for_each(|symbol| symbol.binding = STB_GLOBAL);
    }
    let by_offset =
        |section: &mut Section| section.references.drain(..).map(|one| (one.offset, one)).collect();
    let references = module.sections.iter_mut().map(by_offset).collect();
    let (places, map, pieces) = (Places::new(module), AddressMap::of(module), pieces(module));
    let mut unlinker = Unlinker { module, is_linked, places, map, references, unfollowed: Vec::new() };
    for (section, pieces) in pieces.iter().enumerate() {
        unlinker.code(section, pieces);
    }
    if is_linked {
        unlinker.descriptors();
    }
    unlinker.finish()
}

impl Unlinker<'_, '_> {
    fn code(&mut self, section: usize, pieces: &[Piece]) {
        let (mut branches, mut sums) = (Vec::new(), Vec::new());
        let bytes = &self.module.sections[section].bytes;
        // Only what starts an instruction can have a label that a branch goes to.
        let mut starts =
            vec![false; if self.module.sections[section].is_code() { bytes.len() + 1 } else { 0 }];
        for (piece, target) in pieces.iter().filter_map(|piece| Some((piece, piece.target?))) {
            for step in piece.steps(bytes) {
                (starts[step.offset], starts[step.end()]) = (true, true);
                let Some(instruction) = step.decoded.instruction() else { continue };
                branches.extend(
                    instruction.branch_offset().map(|dwords| (step.offset, 4 + 4 * isize::from(dwords))),
                );
                if Sum::starts_with(instruction) {
                    let rest =
                        std::iter::successors(Some(step), |last: &Step| piece.step_at(last.end(), bytes));
                    sums.push(Sum::of(rest, target));
                }
            }
        }
        for (offset, distance) in branches {
            let goal = offset.checked_add_signed(distance).filter(|&goal| starts.get(goal) == Some(&true));
            if let Some(goal) = goal.filter(|_| !self.references[section].contains_key(&(offset as u64))) {
                let symbol = Some(self.places.label(section, goal as u64, false, self.module));
                self.add(
                    section,
                    Reference { offset: offset as u64, kind: Type::REL16, symbol, addend: 0, base: symbol },
                );
            }
        }
        for sum in sums {
            if let Err(offset) = sum.and_then(|sum| self.sum(section, &sum).ok_or(sum.start)) {
                self.unfollowed.push(Unfollowed { section, offset });
            }
        }
    }

    /// Nothing if it could not be given its symbol.
    fn sum(&mut self, section: usize, sum: &Sum) -> Option<()> {
        let fields =
            [Some(sum.low.0), if let Half::Literal(field, _) = sum.high { Some(field) } else { None }];
        // A relocation is measured from its own field, and the sum from the address that the code has read.
        let bias = |field: usize| (field - sum.base) as i64;
        if self.references[section].contains_key(&(sum.low.0 as u64)) {
            fields.into_iter().flatten().for_each(|field| self.rename(section, field as u64, bias(field)));
            return Some(());
        }
        let own = &self.module.sections[section];
        let offset = sum.distance().wrapping_add(sum.base as i64);
        let place = if self.is_linked {
            self.map.find(own.address.wrapping_add(offset as u64))?
        } else {
            (section, offset)
        };
        // A constant for the high half holds only while the goal stays on the same side.
        if place.0 != section && fields[1].is_none() {
            return None;
        }
        let is_near = !self.is_linked || (place.0 == section && !self.places.is_named(place));
        let (kinds, (symbol, past), base) = if self.module.sections[place.0].name == SLOTS && self.is_linked {
            ([Type::GOTPCREL32_LO, Type::GOTPCREL32_HI], (self.in_slot(place)?, 0), None)
        } else if is_near {
            let base = self.places.label(section, sum.base as u64, false, self.module);
            (
                [Type::REL32_LO, Type::REL32_HI],
                self.places.symbol(place, Reach::Local, self.module),
                Some(base),
            )
        } else {
            ([Type::REL32_LO, Type::REL32_HI], self.places.symbol(place, Reach::Fixed, self.module), None)
        };
        for (field, kind) in fields.into_iter().flatten().zip(kinds) {
            let addend = past.wrapping_add(if base.is_some() { 0 } else { bias(field) });
            self.add(section, Reference { offset: field as u64, kind, symbol: Some(symbol), addend, base });
        }
        Some(())
    }

    /// The symbol whose address a loader puts in a slot.
    fn in_slot(&mut self, (table, offset): Place) -> Option<usize> {
        let Reference { symbol, addend, .. } = *self.references[table].get(&(offset as u64))?;
        let (symbol, past) = match symbol {
            Some(symbol) => (symbol, addend),
            None => self.places.symbol(self.map.find(addend as u64)?, Reach::Slot, self.module),
        };
        (past == 0).then_some(symbol)
    }

    /// Each descriptor has the distance to its code.
    fn descriptors(&mut self) {
        let (entry, module) = (descriptor::entry_field(), &*self.module);
        let by_name: HashMap<_, _> =
            module.symbols.iter().zip(0..).map(|(symbol, index)| (&*symbol.name, index)).collect();
        let mut found = Vec::new();
        for symbol in &module.symbols {
            let Some((name, bytes)) =
                symbol.name.strip_suffix(SUFFIX).zip(module.bytes_at(symbol, KERNEL_DESCRIPTOR.size))
            else {
                continue;
            };
            let Some(section) = symbol.section() else { continue };
            let address =
                module.sections[section].address.wrapping_add(symbol.value).wrapping_add(entry.get(bytes));
            let Some(place) = self.map.find(address) else { continue };
            let is_there = |&index: &usize| {
                let kernel: &Symbol = &module.symbols[index];
                (kernel.section(), kernel.value as i64) == (Some(place.0), place.1)
                    && !kernel.is_preemptible()
            };
            found.push((section, symbol.value, place, by_name.get(name).copied().filter(is_there)));
        }
        for (section, start, place, kernel) in found {
            let (symbol, past) = kernel
                .map_or_else(|| self.places.symbol(place, Reach::Fixed, self.module), |kernel| (kernel, 0));
            let inside = u64::from(entry.low / 8);
            let addend = past.wrapping_add(inside as i64);
            self.add(
                section,
                Reference {
                    offset: start + inside,
                    kind: Type::REL64,
                    symbol: Some(symbol),
                    addend,
                    base: None,
                },
            );
        }
    }

    /// Gives a name to a reference that has only a section or an address. It means the place `bias` before its addend.
    fn rename(&mut self, section: usize, offset: u64, bias: i64) {
        let Some(&reference) = self.references[section].get(&offset) else { return };
        let (place, reach, kind) = match reference.symbol.map(|symbol| &self.module.symbols[symbol]) {
            Some(symbol) if symbol.is_temporary && (symbol.kind == STT_SECTION || symbol.name.is_empty()) => {
                let offset = reference.addend.wrapping_add(symbol.value as i64).wrapping_sub(bias);
                (symbol.section().map(|section| (section, offset)), Reach::Local, reference.kind)
            }
            None if reference.kind == Type::RELATIVE64 => {
                (self.map.find(reference.addend as u64), Reach::Fixed, Type::ABS64)
            }
            _ => return,
        };
        let Some(place) = place else { return };
        let (symbol, past) = self.places.symbol(place, reach, self.module);
        self.add(
            section,
            Reference { kind, symbol: Some(symbol), addend: past.wrapping_add(bias), ..reference },
        );
    }

    fn add(&mut self, section: usize, reference: Reference) {
        self.references[section].insert(reference.offset, reference);
    }

    fn finish(mut self) -> Vec<Unfollowed> {
        for section in 0..self.references.len() {
            if self.is_linked && self.module.sections[section].name == SLOTS {
                continue;
            }
            Vec::from_iter(self.references[section].keys().copied())
                .into_iter()
                .for_each(|offset| self.rename(section, offset, 0));
            self.module.sections[section].references = self.references[section].values().copied().collect();
            let followed = self.module.sections[section]
                .follows
                .and_then(|symbol| self.module.symbols[symbol].section());
            self.module.sections[section].follows =
                followed.map(|followed| self.places.label(followed, 0, false, self.module));
        }
        self.unfollowed
    }
}
