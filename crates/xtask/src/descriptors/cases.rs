//! The `.amdhsa_kernel` blocks that are compared.

use fastrand::Rng;
use gfxasm_core::Target;
use gfxasm_isa::{KERNEL_DESCRIPTOR, KernelField, KernelRole};

/// Each directive's name and value.
pub type Case = Vec<(&'static str, i64)>;

/// Past the most registers that any processor has, in each file.
const VGPRS: i64 = 520;
const SGPRS: i64 = 112;

/// Every directive of every processor at the edges of its range, every count of registers, and mixtures.
pub fn all(target: Target, mixtures: usize, random: &mut Rng) -> Vec<Case> {
    let own = Vec::from_iter(KERNEL_DESCRIPTOR.on(target.processor).filter(is_directive));
    let required = Vec::from_iter(own.iter().filter_map(|field| Some((field.name, needed(field)?))));
    let with = |changes: &[(&'static str, i64)]| {
        let kept = required.iter().filter(|one| changes.iter().all(|change| change.0 != one.0));
        Case::from_iter(kept.chain(changes).copied())
    };
    let mut cases = vec![required.clone()];
    for field in KERNEL_DESCRIPTOR.fields {
        cases.extend(values(field).into_iter().map(|value| with(&[(field.name, value)])));
        cases.push(with(&[(field.name, needed(field).unwrap_or(0)); 2]));
    }
    for (name, _) in &required {
        cases.push(required.iter().filter(|one| one.0 != *name).copied().collect());
    }
    for _ in 0..mixtures {
        let mut changes = Case::new();
        for field in &own {
            if random.u8(..if field.role.is_some() { 3 } else { 6 }) == 0 {
                changes.push((field.name, plausible(field, random)));
            }
        }
        random.shuffle(&mut changes);
        cases.push(with(&changes));
    }
    cases
}

fn is_directive(field: &&KernelField) -> bool {
    field.role != Some(KernelRole::Entry)
}

/// A valid value for a directive that a block must have.
fn needed(field: &KernelField) -> Option<i64> {
    match field.role? {
        KernelRole::Vgprs => Some(64),
        KernelRole::Sgprs => Some(16),
        KernelRole::Accumulators => Some(4),
        _ => None,
    }
}

fn values(field: &KernelField) -> Vec<i64> {
    let most = field.max().min(u32::MAX.into()) as i64;
    let swept = match field.role {
        Some(KernelRole::Vgprs | KernelRole::Accumulators) => VGPRS,
        Some(KernelRole::Sgprs) => SGPRS,
        Some(_) if most < 128 => most,
        _ => 2,
    };
    let mut values = Vec::from_iter((-1..=swept).chain([most, most + 1, 1 << 32, (1 << 32) + 4]));
    values.sort_unstable();
    values.dedup();
    values
}

/// A value that is often valid, so that the rules between directives decide.
fn plausible(field: &KernelField, random: &mut Rng) -> i64 {
    match field.role {
        Some(KernelRole::Vgprs) => random.i64(0..=VGPRS) >> random.u8(..2),
        Some(KernelRole::Sgprs) => random.i64(0..=SGPRS) >> (3 * random.u8(..2)),
        Some(KernelRole::Accumulators) => 4 * random.i64(1..20),
        Some(KernelRole::ArgumentBytes) => random.i64(0..100),
        Some(KernelRole::PreloadLength | KernelRole::PreloadOffset) => random.i64(0..18),
        _ => random.u64(0..=field.max().max(1)) as i64,
    }
}
