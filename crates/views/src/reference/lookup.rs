//! Small questions that many pages put to the tables.

use gfxasm_codec::availability;
use gfxasm_codec::target::Target;
use gfxasm_isa::{Form, Operation, Processor, Processors, Topic};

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
    narrowed(availability::everywhere(), target)
}

/// What the glossary says about a name, or nothing.
pub(super) fn meaning(topic: Topic, name: &str) -> &'static str {
    topic.term(name).map_or("", |term| term.meaning)
}
