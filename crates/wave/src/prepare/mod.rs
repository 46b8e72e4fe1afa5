//! Binds the variables of an operation's pseudocode to what one instruction names.

mod binding;
mod results;
mod sources;

use std::ops::Range;
use std::sync::OnceLock;

use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::{Action, Memory, OPERATIONS, Operation, State};

pub use self::binding::Indexing;
use self::binding::{Bound, Holder, bind};
use self::results::Results;
use self::sources::Sources;
use super::behaviour::{Behaviour, Extent, Start};
use super::compiled::BEHAVIOURS;
use super::context::{Addressing, Given};
use super::fault::Fault;
use super::file::{ALL_LANES, SPARE_ROWS};
use super::modifiers;
use super::register::Register;
use super::step::Step;

/// Registers that an instruction's pseudocode reads or writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Touched {
    /// As the pseudocode has it: `src0`, `scc`.
    pub name: &'static str,
    pub first: Register,
    pub dwords: usize,
    /// What its elements are taken as, such as `f16` or `i32`; `mask` for a bit in each lane.
    pub type_name: &'static str,
    /// Its old value matters, if only because some of it may stay.
    pub is_read: bool,
    pub is_written: bool,
}

/// Why an operation does not run, if it does not. The words follow "because".
pub fn why_not(operation: &Operation) -> Option<&'static str> {
    Some(operation.description().stops).filter(|reason| !reason.is_empty())
}

pub fn touched(instruction: &TargetInstruction) -> Vec<Touched> {
    let mut all = Vec::new();
    for half in halves(*instruction) {
        let variables = behaviour(&half).map_or(&[][..], |behaviour| behaviour.variables);
        for bound in
            variables.iter().filter_map(|variable| bind(&half, variable, 0, Indexing::default()).ok())
        {
            let (Holder::Registers { first, dwords }, variable) = (bound.holder, bound.variable) else {
                continue;
            };
            let (is_read, is_written) = (bound.has_old_value(), bound.is_written(&half));
            all.push(Touched {
                name: variable.name,
                first,
                dwords,
                type_name: variable.type_name,
                is_read,
                is_written,
            });
        }
    }
    all
}

pub fn prepare(instruction: TargetInstruction, address: u64, indexing: Indexing) -> Result<Step, Fault> {
    let (halves, middle) = (halves(instruction), SPARE_ROWS.start.midpoint(SPARE_ROWS.end));
    let Some(&second) = halves.get(1) else {
        return prepare_half(halves[0], address, indexing, SPARE_ROWS, &[]);
    };
    let partner = prepare_half(second, address, indexing, middle..SPARE_ROWS.end, &[])?;
    let first = prepare_half(halves[0], address, indexing, SPARE_ROWS.start..middle, &partner.reads)?;
    Ok(Step {
        is_special: first.is_special || partner.is_special,
        has_more: true,
        partner: Some(partner.into()),
        ..first
    })
}

fn halves(whole: TargetInstruction) -> Vec<TargetInstruction> {
    let halves = whole.instruction.halves(whole.target);
    halves
        .map_or(vec![whole], |both| both.map(|instruction| TargetInstruction { instruction, ..whole }).into())
}

fn behaviour(instruction: &TargetInstruction) -> Result<&'static Behaviour, Fault> {
    let form = instruction.instruction.form;
    let index = OPERATIONS.iter().position(|operation| std::ptr::eq(operation, form.operation()));
    let found = index.and_then(|index| {
        BEHAVIOURS[index].iter().find(|one| one.processors.contains(instruction.target.processor))
    });
    found.ok_or_else(|| Fault::unsupported(form.name(), form.operation().description().stops))
}

/// `awaited` are the registers that the other half has yet to read.
fn prepare_half(
    instruction: TargetInstruction,
    address: u64,
    indexing: Indexing,
    spare: Range<u16>,
    awaited: &[Register],
) -> Result<Step, Fault> {
    let (behaviour, form) = (behaviour(&instruction)?, instruction.instruction.form);
    let actions = Vec::from_iter(instruction.effects().map(|effect| effect.action));
    let is_set = |name| modifiers::value(&instruction, name).is_some_and(|value| value != 0);
    if actions.iter().any(|action| matches!(action, Action::Loads(Memory::Gds) | Action::Stores(Memory::Gds)))
        || is_set("gds")
    {
        return Err(Fault::unsupported(form.name(), "GDS is not emulated"));
    }
    if is_set("tfe") {
        return Err(Fault::unsupported(form.name(), "the status that `tfe` asks for is not emulated"));
    }
    let bound = behaviour.variables.iter().map(|variable| bind(&instruction, variable, address, indexing));
    let bound: Vec<Bound> = bound.collect::<Result<_, _>>()?;
    let mut sources = Sources::new(&instruction, behaviour, spare)?;
    bound.iter().filter(|one| one.variable.is_input()).try_for_each(|one| sources.add(one))?;
    let mut results = Results::default();
    for one in bound.iter().filter(|one| one.variable.is_written) {
        results.add((&instruction, behaviour), one, awaited, || sources.spare_row())?;
    }
    let exec = Register::of_state(State::Exec, instruction.target)
        .filter(|_| actions.contains(&Action::Reads(State::Exec)));
    let (active, slots) =
        (sources.enabled().or(exec).unwrap_or(ALL_LANES), [sources.slots, results.slots].concat().into());
    let addressing = Addressing {
        has_index: is_set("idxen"),
        has_offset: is_set("offen"),
        has_base: is_set("addr64"),
        format: modifiers::value(&instruction, "format"),
    };
    let (has_lanes, factor) = (behaviour.extent != Extent::Once, modifiers::factor(&instruction));
    let writes =
        |state: State| behaviour.variables.iter().any(|one| one.is_written && one.name == state.name());
    let is_relative = behaviour.variables.iter().any(|variable| variable.relative.is_some());
    // Integers saturate in the pseudocode, which needs no other floats for that.
    let clamps_floats = is_set("clamp")
        && behaviour.variables.iter().any(|one| one.is_written && one.type_name.contains('f'));
    Ok(Step {
        given: Given { instruction, address, slots, active, clamps: is_set("clamp"), has_lanes, addressing },
        behaviour,
        body: behaviour.body,
        fetches: sources.fetches.into(),
        has_more: !results.commits.is_empty(),
        commits: results.commits.into(),
        partner: None,
        number: 0,
        following: OnceLock::new(),
        next: address + 4 * u64::from(instruction.instruction.dwords),
        reads: reads(&instruction, &bound, &actions).into(),
        writes: results.writes.into(),
        factor,
        is_approximate: !form.operation().description().approximates.is_empty(),
        jumps: writes(State::Pc),
        is_relative,
        is_special: is_relative
            || factor.is_some()
            || clamps_floats
            || !behaviour.settings.is_empty()
            || writes(State::Mode),
    })
}

fn reads(instruction: &TargetInstruction, bound: &[Bound], actions: &[Action]) -> Vec<Register> {
    let (m0, mut reads) = (Register::of_state(State::M0, instruction.target), Vec::new());
    for one in bound.iter().filter(|one| one.variable.start == Start::Read) {
        let Holder::Registers { first, dwords } = one.holder else { continue };
        // Pseudocode names `m0` even for the forms that do not read it.
        if one.operand.is_some() || Some(first) != m0 || actions.contains(&Action::Reads(State::M0)) {
            reads.extend((0..dwords.min(one.variable.dwords())).map(|index| first.plus(index)));
        }
    }
    // There it is the limit of LDS addresses.
    let reaches_lds = actions
        .iter()
        .any(|action| matches!(action, Action::Loads(Memory::Lds) | Action::Stores(Memory::Lds)));
    reads.extend(m0.filter(|_| reaches_lds && actions.contains(&Action::Reads(State::M0))));
    if actions.contains(&Action::Stores(Memory::Exports)) {
        reads.extend(instruction.register_uses().iter().map(|used| Register::first_of(used.registers)));
    }
    reads
}
