//! What changes the course of a wave, or reaches beyond it.

use gfxasm_codec::packed::swizzle::Swizzle;
use gfxasm_isa::{MESSAGES, MODE_REGISTER, OperandKind};

use crate::context::{Context, Event};
use crate::facts::Bits;
use crate::fault::Fault;
use crate::group::Export;
use crate::register::Register;

/// The number by which instructions name the work-group's barrier.
const GROUP_BARRIER: i32 = -1;

pub fn end(context: &mut Context, _: usize) {
    context.raise(Event::End);
}

pub fn halt(context: &mut Context, _: usize) {
    context.refuse("no debugger or host is there to let a halted wave go on");
}

pub fn illegal(context: &mut Context, _: usize) {
    let name = context.given.instruction.instruction.form.name();
    context.raise(Event::Fault(Fault::illegal(format!(
        "the wave ran into `{name}`, which is an illegal instruction"
    ))));
}

pub fn send(context: &mut Context, _: usize, message: u32) {
    let harmless = MESSAGES.by_name("MSG_DEALLOC_VGPRS", context.facts.target.processor);
    if harmless.is_none_or(|symbol| symbol.value != message) {
        context.refuse("nothing is there to take this message");
    }
}

pub fn export(context: &mut Context, _: usize) {
    let (instruction, facts) = (context.given.instruction.instruction, context.facts);
    let (mut target, mut values) = (String::new(), Vec::new());
    for operand in instruction.syntax().operands {
        let number = operand.field.get(&instruction.words);
        match operand.kind {
            OperandKind::Symbol(targets) => match targets.by_value(number, facts.target.processor) {
                Some(symbol) => target = symbol.name.to_owned(),
                None => return context.refuse("it has no valid target"),
            },
            OperandKind::Export { enable, repeats: false } if enable.is_set(&instruction.words) => {
                let register = Register::vector(number as u16);
                values.push((register, context.file.row(register.0)[..facts.lanes].to_vec()));
            }
            _ => {}
        }
    }
    let (address, wave, active) = (context.given.address, context.surroundings.wave_number, context.active());
    context.surroundings.shared.findings.add_export(Export { address, wave, target, active, values });
}

pub fn swizzled(context: &mut Context, lane: usize, offset: u32) -> u32 {
    let pattern = Swizzle::unpack(offset, context.facts.target);
    if pattern.is_none() {
        context.refuse("its offset is none of the known patterns");
    }
    pattern.map_or(0, |pattern| pattern.source(lane as u32))
}

fn is_group_barrier(context: &mut Context, barrier: i32) -> bool {
    if barrier != GROUP_BARRIER {
        context.refuse("only the work-group's barrier, -1, is emulated");
    }
    barrier == GROUP_BARRIER
}

/// A wave that waits runs its instruction again, and must not count twice.
pub fn arrive(context: &mut Context, _: usize, number: i32) {
    if is_group_barrier(context, number) && context.surroundings.private.awaited.is_none() {
        context.surroundings.private.awaited = Some(context.surroundings.shared.barrier.arrive());
    }
}

pub fn wait_for_barrier(context: &mut Context, _: usize, number: i32) {
    let (barrier, awaited) = (context.surroundings.shared.barrier, context.surroundings.private.awaited);
    if is_group_barrier(context, number)
        && awaited.map_or(barrier.is_for_one_wave, |count| barrier.completed >= count)
    {
        context.surroundings.private.awaited = None;
    } else {
        context.raise(Event::Block);
    }
}

pub fn barrier_state(context: &mut Context, _: usize, number: i32) -> u32 {
    let barrier = context.surroundings.shared.barrier;
    if is_group_barrier(context, number) { barrier.arrived << 16 | barrier.members << 4 | 1 } else { 0 }
}

pub fn fork(context: &mut Context, _: usize, taken: u64, address: u64) {
    let next = context.given.address + 4 * u64::from(context.given.instruction.instruction.dwords);
    let mut sides = [(taken, address), (context.file.pair(context.facts.exec) & !taken, next)];
    if let Some(empty) = sides.iter().rposition(|side| side.0 == 0) {
        return context.raise(Event::Write(Vec::new(), Some(sides[1 - empty].1)));
    }
    sides.sort_by_key(|side| side.0.count_ones());
    let ([now, later], (depth, mode)) = (sides, stack(context, 1));
    let entry = Register::scalar(4 * depth);
    let writes = [halves(context.facts.exec, now.0), halves(entry, later.0), halves(entry.plus(2), later.1)];
    context.raise(Event::Write([writes.concat(), vec![mode]].concat(), Some(now.1)));
}

pub fn join(context: &mut Context, _: usize) {
    let (depth, mode) = stack(context, -1);
    let Some(entry) = depth.checked_sub(1).map(|top| Register::scalar(4 * top)) else {
        return context.refuse("the stack of forks is empty");
    };
    let [low, high] = halves(context.facts.exec, context.file.pair(entry));
    context.raise(Event::Write(vec![low, high, mode], Some(context.file.pair(entry.plus(2)))));
}

/// The entries on the stack, and the write that changes their number.
fn stack(context: &Context, change: i64) -> (u16, (Register, u32)) {
    let (field, mode) =
        (Bits::of(&MODE_REGISTER, "csp", context.facts.target), context.file.scalar(Register::MODE));
    let depth = field.get(mode);
    (depth as u16, (Register::MODE, field.with(mode, depth.wrapping_add_signed(change)) as u32))
}

fn halves(first: Register, value: u64) -> [(Register, u32); 2] {
    [(first, value as u32), (first.plus(1), (value >> 32) as u32)]
}
