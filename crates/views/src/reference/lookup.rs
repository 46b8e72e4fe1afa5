//! Small questions that many pages put to the tables.

use gfxasm_codec::availability;
use gfxasm_codec::target::Target;
use gfxasm_isa::{Form, GENERIC_PROCESSORS, Operation, PROCESSORS, Processor, Processors, Topic};

/// An operation's form in its own format, from which its other forms take their opcodes.
pub(super) fn home(operation: &'static Operation, processor: &Processor) -> Option<&'static Form> {
    operation.forms_on(processor).next()
}

/// `having`, or only `target` if that is among them.
pub(super) fn narrowed(having: Processors, target: Option<Target>) -> Processors {
    match target {
        Some(target) if having.contains(target.processor) => Processors::only(target.processor),
        _ => having,
    }
}

pub(super) fn scope(target: Option<Target>) -> Processors {
    target.map_or_else(availability::everywhere, |target| Processors::only(target.processor))
}

/// The processors, and then the generic targets.
pub(super) fn targets() -> impl Iterator<Item = &'static Processor> {
    PROCESSORS.iter().chain(&GENERIC_PROCESSORS)
}

pub(super) fn all_targets() -> Processors {
    targets().map(Processors::only).collect()
}

/// Whether `part` leaves out no processor of `whole`. Lists of processors do not name generic targets.
pub(super) fn covers(part: Processors, whole: Processors) -> bool {
    whole.iter().all(|processor| part.contains(processor))
}

/// What the glossary says about a name, or nothing.
pub(super) fn meaning(topic: Topic, name: &str) -> &'static str {
    topic.term(name).map_or("", |term| term.meaning)
}
