//! The operations worth a look from one entry.

use gfxasm_isa::{Description, OPERATIONS, Operation};

const MOST: usize = 16;

/// Those that the tables name, and then those with the most similar names, each with its distance.
pub(super) fn to(operation: &'static Operation, description: &Description) -> Vec<(u64, &'static Operation)> {
    let stands_in = |one: &Operation, other: &Operation| {
        one.nearest().iter().any(|nearest| std::ptr::eq(nearest.operation(), other))
    };
    let own: Vec<&str> = operation.name.split('_').collect();
    let mut ranked = Vec::new();
    for other in OPERATIONS.iter().filter(|&other| !std::ptr::eq(other, operation)) {
        let is_named = description.related.iter().any(|&named| std::ptr::eq(named, other));
        if is_named || stands_in(operation, other) || stands_in(other, operation) {
            ranked.push((0, other));
        } else if let Some(distance) = distance(&own, other.name) {
            ranked.push((distance, other));
        }
    }
    ranked.sort_by_key(|one| one.0);
    ranked.truncate(MOST);
    ranked
}

/// How unlike two names are, if their verbs are akin, as `fma` is to `fmac`. The verb is the word
/// after the unit.
fn distance(own: &[&str], name: &str) -> Option<u64> {
    let other: Vec<&str> = name.split('_').collect();
    let (verb, other_verb) = (own.get(1)?, other.get(1)?);
    if !verb.starts_with(other_verb) && !other_verb.starts_with(verb) {
        return None;
    }
    let unshared =
        |one: &[&str], other: &[&str]| one.iter().filter(|word| !other.contains(word)).count() as u64;
    let distance = 3 * unshared(own, &other) + 2 * unshared(&other, own) + u64::from(own[0] != other[0]);
    (distance <= 10).then_some(distance)
}
