//! Puts missing waits and hazards into words, each with the instructions that mend it.

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, counted};
use gfxasm_codec::translate::waiting_for;
use gfxasm_isa::{Quantity, SORTS, WAIT_STATE_STEP};

use super::hazards::Clash;
use super::waits::MissingWait;
use crate::code::{Listing, Use};

/// A warning, and the lines to put before its instruction.
pub(super) type Worded = (Box<Diagnostic>, Vec<String>);

pub(super) fn missing_wait(listing: &Listing, missing: &MissingWait) -> Worded {
    let (registers, cause) = (missing.slots.name(listing.target), place(listing, missing.cause));
    let message = match (missing.is_unread, missing.used.reads) {
        (true, _) => format!("{registers} is overwritten while {cause} may not have read it yet"),
        (false, true) => format!("{registers} is read while {cause} may still be loading it"),
        (false, false) => format!("{registers} is overwritten while {cause} may still be loading it"),
    };
    let waits = waiting_for(&missing.limits, listing.target).unwrap_or_default();
    let lines = Vec::from_iter(waits.iter().map(|wait| wait.text(None)));
    let help = format!("`{}` before this is enough", lines.join("` and `"));
    (Diagnostic::warning(Kind::Wait, listing.steps[missing.step].span, message).with_help(help), lines)
}

pub(super) fn clash(listing: &Listing, clash: &Clash) -> Worded {
    let (first, second) = (place(listing, clash.first), listing.facts(clash.second).name());
    let verb = |used: Use| if used.writes { "writes" } else { "reads" };
    let event = match clash.link {
        Some((slots, earlier, later)) => {
            let (registers, later) =
                (slots.name(listing.target), if later.reads { "reads" } else { "writes" });
            format!("`{second}` {later} {registers} too soon after {first} {} it", verb(earlier))
        }
        None => format!("`{second}` comes too soon after {first}"),
    };
    let lines = mending(clash, listing.target);
    let message = match (clash.needs, clash.hazard.counting) {
        (0, _) => event,
        (needs, None) => format!("{event}: it needs {}, and has {}", counted(needs, "wait state"), clash.has),
        (needs, Some(sort)) => {
            format!(
                "{event}: it needs {needs} instructions between, each {}, and has {}",
                SORTS[sort as usize].noun, clash.has
            )
        }
    };
    let (reason, name) = (clash.hazard.reason, clash.hazard.name);
    let help = format!("{reason}\n`{}` before this is enough; the rule is {name}", lines.join("` and `"));
    (Diagnostic::warning(Kind::Hazard, listing.steps[clash.second].span, message).with_help(help), lines)
}

pub(super) fn mending(clash: &Clash, target: Target) -> Vec<String> {
    if !clash.hazard.fix.is_empty() {
        return vec![clash.hazard.fix.to_owned()];
    }
    let (lacking, most) = (usize::from(clash.needs - clash.has), 1 << Quantity::NopBits.on(target.processor));
    let nop = |given: usize| format!("{} {}", WAIT_STATE_STEP.name, (lacking - given).min(most) - 1);
    (0..lacking).step_by(most).map(nop).collect()
}

/// "`ds_read_b32` on line 12"
fn place(listing: &Listing, step: usize) -> String {
    format!("`{}` on line {}", listing.facts(step).name(), listing.steps[step].line + 1)
}
