//! All that the page shows of a machine between two steps.

use gfxasm_emulator::wave::{ExplainedLine, Status};
use gfxasm_emulator::{Location, Machine, RegisterValues, WarningKind};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::footprint::Touched;
use crate::memory::{Area, MemoryTable, Part, areas};
use crate::registers::{self, Formats};
use crate::table::{Row, ValueTable, Window, flags};

/// A large kernel can draw a warning on every other line.
const MOST_NOTES: usize = 50;

/// What the reader is looking at.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    lane: u32,
    formats: Formats,
    vectors: Window,
    /// The page is going to scroll to the register that has changed, and must not find its rows missing.
    follows: bool,
    exports: Window,
    pub memory: Part,
    /// The rows of `memory`. There are none while it is a picture.
    pub memory_rows: Option<Window>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    progress: Progress,
    /// The watched wave's next instruction, unless it has ended.
    next: Option<Next>,
    touched: Vec<Touched>,
    /// For each lane.
    active: Vec<bool>,
    scalars: Vec<Row>,
    vectors: ValueTable,
    exports: ValueTable,
    areas: Vec<Area>,
    memory: Option<MemoryTable>,
    fault: Option<Note>,
    /// The lane that is to blame for it.
    fault_lane: Option<u32>,
    notes: Vec<Note>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// Of all waves.
    steps: f64,
    is_over: bool,
    can_step_back: bool,
    /// The current one, counted from 0.
    group: f64,
    groups: f64,
    /// The watched one.
    wave: u32,
    /// What each wave of the group is doing, in words.
    waves: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct Next {
    /// Counts from 0.
    line: Option<usize>,
    text: String,
    /// The pieces of each line, each with its value in the lane, if it has one.
    pseudocode: Vec<Vec<(String, Option<String>)>>,
}

#[derive(Serialize, Tsify)]
pub struct Note {
    #[tsify(type = r#""fault" | "warning" | "approximate""#)]
    kind: &'static str,
    /// Counts from 0.
    line: Option<usize>,
    /// The line, or else the address.
    place: String,
    message: String,
}

impl Scene {
    pub fn of(
        machine: &Machine,
        look: &Look,
        quiet: &[RegisterValues],
        memory: Option<MemoryTable>,
    ) -> Scene {
        let (mut all, lanes) = (machine.registers(), machine.target().wave().lanes());
        all.retain(|one| !quiet.iter().any(|other| (&other.name, &other.values) == (&one.name, &one.values)));
        let (scalars, vectors) = registers::tables(machine, &all, &look.formats, look.vectors, look.follows);
        let next = machine.location().map(|Location { line, text, .. }| {
            let lines = machine.explain(look.lane.min(lanes - 1)).into_iter();
            Next { line, text, pseudocode: lines.map(|ExplainedLine { pieces, .. }| pieces).collect() }
        });
        let fault = machine.fault().map(|fault| Note {
            place: format!("{}, {}", fault.location, fault.who()),
            ..Note::at(&fault.location, "fault", &fault.message)
        });
        Scene {
            progress: Progress::of(machine),
            next,
            touched: machine.footprints().into_iter().map(Touched::from).collect(),
            active: flags(machine.exec(), lanes as usize),
            scalars,
            vectors,
            exports: registers::exports(machine, &all, look.formats.all(), look.exports),
            areas: areas(machine),
            memory,
            fault,
            fault_lane: machine.fault().and_then(|fault| fault.lane),
            notes: notes(machine),
        }
    }
}

impl Progress {
    fn of(machine: &Machine) -> Progress {
        let waves = machine.waves().iter().map(|wave| match wave.status {
            Status::Running => format!("Wave {}", wave.number),
            Status::Blocked => format!("Wave {}, at a barrier", wave.number),
            Status::Ended => format!("Wave {}, ended", wave.number),
        });
        Progress {
            steps: machine.steps() as f64,
            is_over: machine.is_over(),
            can_step_back: machine.can_step_back(),
            group: machine.group().0 as f64,
            groups: machine.group_count() as f64,
            wave: machine.wave().number,
            waves: waves.collect(),
        }
    }
}

impl Note {
    fn at(location: &Location, kind: &'static str, message: &str) -> Note {
        Note { kind, line: location.line, place: location.to_string(), message: message.to_owned() }
    }
}

fn notes(machine: &Machine) -> Vec<Note> {
    let warnings = machine.warnings();
    let mut notes = Vec::from_iter(warnings.iter().take(MOST_NOTES).map(|warning| {
        let kind = if warning.kind == WarningKind::Approximate { "approximate" } else { "warning" };
        Note::at(&warning.location, kind, &warning.message)
    }));
    let left_out = [
        (warnings.len().saturating_sub(MOST_NOTES) as u64, "warnings are not shown"),
        (machine.dropped_exports(), "exports were not kept"),
    ];
    for (count, what) in left_out.into_iter().filter(|one| one.0 > 0) {
        notes.push(Note {
            kind: "warning",
            line: None,
            place: String::new(),
            message: format!("{count} more {what}"),
        });
    }
    notes
}
