//! Binds the variables of an operation's pseudocode to what one instruction names.

mod binding;
mod results;
mod sources;

use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::{Action, Memory, OPERATIONS, Operation, State};

pub use self::binding::Indexing;
use self::binding::{Bound, Holder, bind};
use self::sources::Sources;
use super::behaviour::{Behaviour, Extent, Kind, Start};
use super::compiled::BEHAVIOURS;
use super::context::{Addressing, Given};
use super::fault::Fault;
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
    let mut steps = halves(instruction).into_iter().map(|half| prepare_half(half, address, indexing));
    let first = steps.next().expect("an instruction has at least one half")?;
    Ok(Step { partner: steps.next().transpose()?.map(Box::new), ..first })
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

fn prepare_half(instruction: TargetInstruction, address: u64, indexing: Indexing) -> Result<Step, Fault> {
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
    let mut sources = Sources::new(&instruction, behaviour);
    bound.iter().filter(|one| one.variable.is_input()).try_for_each(|one| sources.add(one))?;
    let Sources { inputs, fetches, .. } = sources;
    let addressing = Addressing {
        has_index: is_set("idxen"),
        has_offset: is_set("offen"),
        has_base: is_set("addr64"),
        format: modifiers::value(&instruction, "format"),
    };
    let (has_lanes, factor) = (behaviour.extent != Extent::Once, modifiers::factor(&instruction));
    Ok(Step {
        given: Given { instruction, address, inputs, clamps: is_set("clamp"), has_lanes, addressing },
        behaviour,
        fetches,
        commits: results::commits(&instruction, behaviour, &bound)?,
        reads: reads(&instruction, &bound, &actions),
        permutation: modifiers::permutation(&instruction)?.map(Box::new),
        factor,
        adjusts: factor.is_some() || is_set("clamp") || !behaviour.settings.is_empty(),
        obeys_exec: actions.contains(&Action::Reads(State::Exec)),
        is_approximate: !form.operation().description().approximates.is_empty(),
        is_relative: behaviour.variables.iter().any(|variable| variable.relative.is_some()),
        partner: None,
    })
}

fn reads(instruction: &TargetInstruction, bound: &[Bound], actions: &[Action]) -> Vec<Register> {
    let (m0, mut reads) = (Register::of_state(State::M0, instruction.target), Vec::new());
    for one in bound.iter().filter(|one| one.variable.start == Start::Read) {
        let Holder::Registers { first, dwords } = one.holder else { continue };
        // Pseudocode names `m0` even for the forms that do not read it.
        if one.operand.is_some() || Some(first) != m0 || actions.contains(&Action::Reads(State::M0)) {
            let used =
                if one.variable.kind == Kind::LaneBit { dwords } else { dwords.min(one.variable.dwords()) };
            reads.extend((0..used).map(|index| first.plus(index)));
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
