//! Carries packed operands part by part, and named values by their names.

use gfxasm_isa::{
    DATA_FORMATS, HARDWARE_REGISTER_PARTS, HARDWARE_REGISTERS, MESSAGE_PARTS, MESSAGES, NUMBER_FORMATS, Part,
    SWIZZLE_MODES, Symbols, UNIFIED_FORMATS,
};

use super::{Change, MissingReason, Step, Transfer};
use crate::packed::{buffer_format, counters};

impl Transfer<'_> {
    pub(super) fn symbol(&self, value: u32, names: &'static Symbols) -> Step<u32> {
        let was = names.by_value(value, self.source.target.processor).ok_or(MissingReason::Invalid)?;
        let symbol = names.by_name(was.name, self.target.processor);
        // A name that the target keeps only as an alias stands for something else there.
        let is_own = |value: &u32| {
            names.by_value(*value, self.target.processor).is_some_and(|own| own.name == was.name)
        };
        symbol.map(|symbol| symbol.value).filter(is_own).ok_or(MissingReason::Symbol(names, was))
    }

    /// A value that may also be a bare number. That stays, unless it has a meaning on the target.
    fn symbol_or_number(&self, value: u32, names: &'static Symbols) -> Step<u32> {
        match [self.source.target, self.target].map(|target| names.by_value(value, target.processor)) {
            [Some(_), _] => self.symbol(value, names),
            [None, Some(symbol)] => Err(MissingReason::Redefined(symbol)),
            [None, None] => Ok(value),
        }
    }

    /// A counter at its largest value waits for nothing, and so becomes the target's largest.
    pub(super) fn counters(&mut self, packed: u32, parts: &'static [Part]) -> u32 {
        let (from, to) = (self.source.target, self.target);
        let has_stray_bits = packed & !counters::idle(parts, from) != 0;
        let mut carried = counters::idle(parts, to) | if has_stray_bits { packed } else { 0 };
        for part in counters::on(parts, to) {
            let was = counters::on(parts, from).find(|was| was.name == part.name);
            let Some(was) = was.filter(|was| was.get(packed) != was.field.max()) else { continue };
            if was.get(packed) > part.field.max() {
                self.note(Change::Counter(part.name, part.field.max()));
            }
            carried = part.with(carried, was.get(packed).min(part.field.max()));
        }
        for was in counters::on(parts, from).filter(|was| was.get(packed) != was.field.max()) {
            if !counters::on(parts, to).any(|part| part.name == was.name) {
                self.note(Change::NoCounter(was.name));
            }
        }
        carried
    }

    pub(super) fn hardware_register(&self, packed: u32) -> Step<u32> {
        let register = &HARDWARE_REGISTER_PARTS[0];
        Ok(register.with(packed, self.symbol_or_number(register.get(packed), &HARDWARE_REGISTERS)?))
    }

    pub(super) fn message(&self, packed: u32) -> Step<u32> {
        let (mut carried, mut names) = (packed, Some(&MESSAGES));
        for part in &MESSAGE_PARTS {
            let Some(table) = names else { break };
            carried = part.with(carried, self.symbol_or_number(part.get(packed), table)?);
            names =
                table.by_value(part.get(packed), self.source.target.processor).and_then(|symbol| symbol.next);
        }
        Ok(carried)
    }

    /// Later modes took bit patterns that earlier processors read as a quad permutation.
    pub(super) fn swizzle(&self, packed: u32) -> Step<u32> {
        let modes = [self.source.target, self.target].map(|target| {
            let selected =
                SWIZZLE_MODES.on(target.processor).filter(|mode| packed & mode.value == mode.value);
            selected.max_by_key(|mode| mode.value)
        });
        match modes {
            [Some(was), Some(mode)] if was.value > mode.value => {
                Err(MissingReason::Symbol(&SWIZZLE_MODES, was))
            }
            [Some(was), Some(mode)] if was.value < mode.value => Err(MissingReason::Redefined(mode)),
            _ => Ok(packed),
        }
    }

    pub(super) fn buffer_format(&mut self, format: u32, was_unified: bool, unified: bool) -> Step<u32> {
        let carried = match (was_unified, unified) {
            (true, true) => return self.symbol_or_number(format, &UNIFIED_FORMATS),
            (false, false) => {
                let [data, number] = buffer_format::split(format);
                return Ok(buffer_format::join([
                    self.symbol(data, &DATA_FORMATS)?,
                    self.symbol(number, &NUMBER_FORMATS)?,
                ]));
            }
            // Zero is the invalid format in both numberings.
            _ if format == 0 => return Ok(0),
            (false, true) => buffer_format::unify(buffer_format::split(format), self.target),
            (true, false) => self.split_format(format),
        };
        let format = carried.ok_or(MissingReason::BufferFormat)?;
        self.note(Change::BufferFormat { format, unified });
        Ok(format)
    }

    fn split_format(&self, format: u32) -> Option<u32> {
        let (data, number) =
            UNIFIED_FORMATS.by_value(format, self.source.target.processor)?.name.rsplit_once('_')?;
        let processor = self.target.processor;
        Some(buffer_format::join([
            DATA_FORMATS.by_name(data, processor)?.value,
            NUMBER_FORMATS.by_name(number, processor)?.value,
        ]))
    }
}
