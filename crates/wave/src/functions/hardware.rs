//! Hardware registers.

use gfxasm_isa::{HARDWARE_REGISTERS, HWREG};

use crate::bits::ones;
use crate::context::{Context, Event};
use crate::memory::{PRIVATE_BASE, SHARED_BASE};
use crate::register::Register;

enum Hardware {
    Kept(Register),
    Fixed(u32),
}

/// The register that a `hwreg` names, and its field's lowest bit and mask.
fn find(context: &mut Context, bits: u32) -> Option<(Hardware, u32, u32)> {
    let [number, low, size_less_one] = HWREG.split(bits);
    let symbol = HARDWARE_REGISTERS.by_value(number, context.facts.target.processor);
    let register = match symbol.map(|symbol| symbol.identity()) {
        Some("HW_REG_MODE") => Hardware::Kept(Register::MODE),
        Some("HW_REG_FLAT_SCR_LO") => Hardware::Kept(context.facts.flat_scratch),
        Some("HW_REG_FLAT_SCR_HI") => Hardware::Kept(context.facts.flat_scratch.plus(1)),
        Some("HW_REG_SH_MEM_BASES") => Hardware::Fixed((SHARED_BASE >> 32 | PRIVATE_BASE >> 48) as u32),
        _ => {
            let name =
                symbol.map_or_else(|| format!("hardware register {number}"), |symbol| symbol.name.to_owned());
            context.refuse(&format!("{name} is not emulated"));
            return None;
        }
    };
    Some((register, low, (ones(size_less_one + 1) << low) as u32))
}

pub fn hardware_register(context: &mut Context, _: usize, bits: u32) -> u32 {
    match find(context, bits) {
        Some((Hardware::Kept(register), low, mask)) => (context.file.scalar(register) & mask) >> low,
        Some((Hardware::Fixed(value), low, mask)) => (value & mask) >> low,
        None => 0,
    }
}

pub fn set_hardware_register(context: &mut Context, _: usize, bits: u32, value: u32) {
    match find(context, bits) {
        Some((Hardware::Kept(register), low, mask)) => {
            let whole = context.file.scalar(register) & !mask | value << low & mask;
            context.raise(Event::Write(vec![(register, whole)], None));
        }
        _ => context.refuse("this hardware register can only be read"),
    }
}

pub fn debug_flag(_: &Context, _: usize, _is_user: bool) -> bool {
    false
}

pub fn wave_number(context: &Context, _: usize) -> u32 {
    context.surroundings.wave_number
}
