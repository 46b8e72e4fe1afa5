//! What can be seen and edited between two steps.

use std::collections::BTreeSet;

use gfxasm_codec::Target;
use serde::Serialize;

use super::running::{Machine, Traced};
use super::state::Edit;
use super::usage::{Reading, Snapshot, is_save, readings, written, written_as};
use crate::launch::{LaunchError, Setting, quoted};
use crate::report::{Fault, Location, Warning, WarningKind};
use crate::setup::{BufferInfo, Registers, registers_named};
use crate::value::{Type, Value};
use crate::wave::{ExplainedLine, Register, Status, Wave, touched};

/// One register of the watched wave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RegisterValues {
    pub name: String,
    /// One value, or one for each lane.
    pub values: Vec<u32>,
    /// A bit for each value that the last step or run has changed.
    pub changed: u64,
    pub is_written: bool,
    /// An instruction whose result hardware only approximates has written it.
    pub is_approximate: bool,
    /// What the program seems to take it for, such as `f32`; `b32` where that does not show.
    pub type_name: String,
    /// It is the second register of a number of 64 bits.
    pub is_high: bool,
}

/// What one `exp` has sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SentValues {
    pub location: Location,
    pub group: [u32; 3],
    pub wave: u32,
    /// Such as `mrt0`.
    pub target: String,
    pub active: u64,
    /// The name of each register, with its value in every lane.
    pub values: Vec<(String, Vec<u32>)>,
}

impl Machine {
    /// The processor, in the wave size that the launch runs in.
    pub fn target(&self) -> Target {
        self.plan.target
    }

    /// The watched wave's next instruction, unless it has ended.
    pub fn location(&self) -> Option<Location> {
        (self.wave().status != Status::Ended).then(|| self.plan.locate(self.wave().pc))
    }

    /// A bit for each active lane of the watched wave.
    pub fn exec(&self) -> u64 {
        self.plan.active(self.wave())
    }

    /// A register of the watched wave, such as `s4`, `v1`, `vcc_lo` or `scc`: one value, or one for each lane.
    pub fn register(&self, name: &str) -> Option<&[u32]> {
        let named = registers_named(name, self.target()).ok().filter(|named| named.dwords == 1)?;
        Some(self.wave().get(named.first))
    }

    /// Changes registers of the watched wave. The setting is written as for [`Launch::set`](crate::Launch::set),
    /// and its value must be numbers.
    pub fn set(&mut self, setting: &str) -> Result<(), LaunchError> {
        let halves = setting.split_once('=').ok_or_else(|| "expected REGISTER=VALUE".to_owned());
        let done = halves.and_then(|(name, value)| self.set_lanes(name, value, u64::MAX));
        done.map_err(|problem| Setting::Set(0).error(format!("{}: {problem}", quoted(setting))))
    }

    /// The bytes that the buffer of an argument holds now. Arguments count from zero.
    pub fn argument_buffer(&self, argument: usize) -> Option<Vec<u8>> {
        let index = self.buffers().iter().position(|buffer| buffer.setting == Setting::Argument(argument))?;
        Some(self.read_buffer(index, 0, usize::MAX))
    }

    /// The same for a buffer that [`Launch::set`](crate::Launch::set) gave to registers, such as `s[0:1]`.
    pub fn register_buffer(&self, registers: &str) -> Option<Vec<u8>> {
        let index = self.buffers().iter().rposition(|buffer| buffer.name == registers)?;
        Some(self.read_buffer(index, 0, usize::MAX))
    }

    /// Why the run has stopped, if it has failed.
    pub fn fault(&self) -> Option<&Fault> {
        self.state.fault.as_deref()
    }

    /// So far, in the order of their instructions.
    pub fn warnings(&self) -> Vec<Warning> {
        let warning = |kind, message, address| Warning { kind, message, location: self.plan.locate(address) };
        let reads =
            Vec::from_iter(self.state.notes.unwritten.keys().filter(|read| !is_save(&self.plan, read.0)));
        let unwritten = reads.chunk_by(|one, next| one.0 == next.0).map(|reads| {
            let names = Vec::from_iter(reads.iter().map(|read| read.1.name(self.target()))).join(", ");
            warning(
                WarningKind::Unwritten,
                format!("this reads {names}, which nothing has written"),
                reads[0].0,
            )
        });
        let approximate = self.state.notes.approximate.keys().map(|&address| {
            let message = "hardware only approximates this result, so its last bits may differ there";
            warning(WarningKind::Approximate, message.to_owned(), address)
        });
        let mut all = Vec::from_iter(unwritten.chain(approximate));
        all.sort_by_key(|warning| warning.location.address);
        all
    }
}

#[doc(hidden)]
impl Machine {
    /// Nothing for a snippet.
    pub fn kernel_name(&self) -> Option<&str> {
        self.plan.kernel.as_ref().map(|kernel| &*kernel.name)
    }

    /// The work-items of the grid and of a whole group, with the defaults filled in.
    pub fn sizes(&self) -> ([u32; 3], [u32; 3]) {
        (self.plan.grid.items, self.plan.grid.group)
    }

    pub fn group_count(&self) -> u64 {
        self.plan.grid.group_count()
    }

    /// The current group's number, and its place in the grid.
    pub fn group(&self) -> (u64, [u32; 3]) {
        (self.state.group.number, self.plan.place_of(self.state.group.number))
    }

    /// Those of the current group.
    pub fn waves(&self) -> &[Wave] {
        &self.state.group.waves
    }

    /// The watched one.
    pub fn wave(&self) -> &Wave {
        self.state.wave(self.watched)
    }

    /// The instructions that all waves have run.
    pub fn steps(&self) -> u64 {
        self.state.other_steps + self.state.group.steps()
    }

    /// Whether every wave has ended, or one has failed.
    pub fn is_over(&self) -> bool {
        self.state.is_over(&self.plan)
    }

    pub fn can_step_back(&self) -> bool {
        !self.history.is_empty() && self.state.clock() > 0
    }

    /// Those that the program names, and those that anything has written, scalar ones first.
    pub fn registers(&self) -> Vec<RegisterValues> {
        let (wave, group) = (self.wave(), self.state.group.number);
        let named = self.readings.get_or_init(|| readings(&self.plan));
        let before =
            self.before.as_ref().filter(|before| (before.group, before.wave) == (group, wave.number));
        let is_changed = |register| before.is_some_and(|before| before.changes(wave, register, 1) != 0);
        // The second half of `exec` means nothing in wave32.
        let spare = registers_named("exec_hi", self.target()).ok().filter(|_| self.plan.lanes() == 32);
        let is_shown =
            |&register: &Register| spare.is_none_or(|spare| spare.first != register) || is_changed(register);
        let all = BTreeSet::from_iter(named.keys().copied().chain(written(wave).filter(is_shown)));
        self.describe(all, before)
    }

    /// Those in which the watched wave differs from its start.
    pub fn changed_registers(&self) -> Vec<RegisterValues> {
        let (mut waves, group) = (Vec::new(), self.state.group.number);
        self.plan.start(group, &mut waves);
        let start = Snapshot::of(&waves[self.wave().number as usize], group);
        let all = written(self.wave()).filter(|&register| start.changes(self.wave(), register, 1) != 0);
        self.describe(all, Some(&start))
    }

    /// Each of some registers, such as `v[2:3]`, with its values for all work-items or waves of the current group.
    pub fn in_all_waves(&self, name: &str) -> Result<Vec<RegisterValues>, String> {
        let (named, items) = (registers_named(name, self.target())?, self.sizes().1.iter().product::<u32>());
        let mut all = self.describe(named.all(), None);
        for (register, one) in named.all().zip(&mut all) {
            one.values = self
                .waves()
                .iter()
                .flat_map(|wave| wave.get(register))
                .copied()
                .take(items as usize)
                .collect();
            one.is_written = self.waves().iter().any(|wave| wave.is_written(register));
        }
        Ok(all)
    }

    /// What an instruction has just written, as it takes them. For [`trace`](Self::trace).
    pub fn results(&self, traced: &Traced) -> Vec<RegisterValues> {
        let pc = self.plan.base + traced.location.address;
        let named = self.plan.code.instruction(pc).as_ref().map(touched).unwrap_or_default();
        let result = |&register: &Register| {
            let reading = written_as(&named, register);
            self.values(register, reading, 0, self.state.notes.approximate.contains_key(&pc))
        };
        traced.written.iter().map(result).collect()
    }

    fn describe(
        &self,
        all: impl IntoIterator<Item = Register>,
        before: Option<&Snapshot>,
    ) -> Vec<RegisterValues> {
        let readings = self.readings.get_or_init(|| readings(&self.plan));
        let inexact =
            self.state.notes.approximate.keys().filter_map(|&address| self.plan.code.instruction(address));
        let results = inexact.flat_map(|instruction| touched(&instruction)).filter(|one| one.is_written);
        let inexact = BTreeSet::from_iter(
            results.flat_map(|one| Registers { first: one.first, dwords: one.dwords }.all()),
        );
        let describe = |register| {
            let changed = before.map_or(0, |before| before.changes(self.wave(), register, self.exec()));
            self.values(register, readings.get(&register).copied(), changed, inexact.contains(&register))
        };
        all.into_iter().map(describe).collect()
    }

    fn values(
        &self,
        register: Register,
        reading: Option<Reading>,
        changed: u64,
        is_approximate: bool,
    ) -> RegisterValues {
        let (element, is_high) = reading.unwrap_or((Type::DWORD, false));
        RegisterValues {
            name: register.name(self.target()),
            values: self.wave().get(register).to_vec(),
            changed,
            is_written: self.wave().is_written(register),
            is_approximate,
            type_name: element.to_string(),
            is_high,
        }
    }

    /// Sets registers of the watched wave to numbers, such as `f32:0.5`, in the lanes that have their bit set.
    pub fn set_lanes(&mut self, name: &str, value: &str, lanes: u64) -> Result<(), String> {
        let registers = registers_named(name, self.target())?;
        let dwords = registers.numbers(Value::parse(value)?, self.plan.lanes(), 0, self.target())?;
        let wave = self.wave().number as usize;
        for (index, register) in registers.all().enumerate() {
            let own = dwords[index..].iter().step_by(registers.dwords).enumerate();
            let values =
                own.map(|(lane, &value)| (lanes >> lane & 1 == 1 || !register.has_lanes()).then_some(value));
            self.edit(Edit::Register { wave, register, values: values.collect() });
        }
        Ok(())
    }

    /// Of the current group.
    pub fn lds(&self) -> &[u8] {
        &self.state.group.shared.lds
    }

    pub fn write_lds(&mut self, offset: usize, bytes: &[u8]) -> Result<(), String> {
        check_range(offset, bytes, self.lds().len())?;
        self.edit(Edit::Lds { offset, bytes: bytes.to_vec() });
        Ok(())
    }

    /// Those of the arguments, and then those of registers.
    pub fn buffers(&self) -> &[BufferInfo] {
        &self.plan.buffers
    }

    /// As many of those bytes as one of [`buffers`](Self::buffers) has.
    pub fn read_buffer(&self, index: usize, offset: usize, size: usize) -> Vec<u8> {
        let buffer = self.buffers().get(index).and_then(|info| self.state.memory.buffer_at(info.address));
        buffer.map(|buffer| buffer.read(offset, size)).unwrap_or_default()
    }

    pub fn write_buffer(&mut self, index: usize, offset: usize, bytes: &[u8]) -> Result<(), String> {
        let buffer = self.buffers().get(index).ok_or("there is no such buffer")?;
        check_range(offset, bytes, buffer.size)?;
        self.edit(Edit::Memory { address: buffer.address, offset, bytes: bytes.to_vec() });
        Ok(())
    }

    /// The pseudocode of the watched wave's next instruction, with the values that it will have in a lane.
    pub fn explain(&self, lane: u32) -> Vec<ExplainedLine> {
        if self.wave().status == Status::Ended || lane as usize >= self.plan.lanes() {
            return Vec::new();
        }
        self.wave().explain(&self.plan.code, &self.state.memory, &self.state.group.shared, lane)
    }

    /// In the order of their groups.
    pub fn exports(&self) -> Vec<SentValues> {
        let name = |(register, values): &(Register, Vec<u32>)| (register.name(self.target()), values.clone());
        Vec::from_iter(self.state.notes.exports.iter().map(|(group, export)| SentValues {
            location: self.plan.locate(export.address),
            group: self.plan.place_of(*group),
            wave: export.wave,
            target: export.target.clone(),
            active: export.active,
            values: export.values.iter().map(name).collect(),
        }))
    }

    /// Those past the limit.
    pub fn dropped_exports(&self) -> u64 {
        self.state.notes.dropped_exports
    }

    fn edit(&mut self, edit: Edit) {
        self.history.edit(&mut self.state, &self.plan, edit);
    }
}

fn check_range(offset: usize, bytes: &[u8], size: usize) -> Result<(), String> {
    match offset.saturating_add(bytes.len()) <= size {
        true => Ok(()),
        false => Err(format!("this reaches past the end, which is at byte {size}")),
    }
}
