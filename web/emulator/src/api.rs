//! What the npm package runs programs with, behind js/emulator.js. Its types are public: js/emulator-types.d.ts is
//! made from them.

use gfxasm_emulator as emulator;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{JsResult, read_file, unpacked};

/// The settings of one run, in the words of `gfxasm run`.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    /// Needed only where there are several.
    #[tsify(type = "string | undefined")]
    kernel: Option<String>,
    /// Work-items, in up to three dimensions. The default is one group.
    #[tsify(type = "number[] | undefined")]
    grid: Option<Vec<u32>>,
    /// Work-items in each group. The default is what the kernel requires, or else one wave.
    #[tsify(type = "number[] | undefined")]
    group: Option<Vec<u32>>,
    /// Such as `zeros:1024`, `f32[64]:0,1,...`, `@FILE` or `u32:7`.
    #[tsify(type = "string[] | undefined")]
    arguments: Option<Vec<String>>,
    /// Registers to set before each wave starts, such as `v1=f32:0.5`.
    #[tsify(type = "string[] | undefined")]
    set: Option<Vec<String>>,
    /// Bytes of LDS beyond those that the kernel declares.
    #[tsify(type = "number | undefined")]
    lds: Option<u32>,
    /// The instructions that each wave may run.
    #[tsify(type = "number | undefined")]
    max_steps: Option<u64>,
}

/// Why a call has returned. After `budget` the same call goes on, and after `fault`, `fault()` says more.
#[derive(Serialize, Tsify)]
#[tsify(type = r#""stepped" | "breakpoint" | "budget" | "ended" | "fault""#)]
pub struct Pause(emulator::Pause);

/// Where an instruction is.
#[derive(Serialize, Tsify)]
pub struct Location {
    /// As a disassembler shows it.
    address: f64,
    /// Counts from 1. Only a program that was given as text has lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// The instruction as it decodes.
    text: String,
}

/// Why a run cannot go on.
#[derive(Serialize, Tsify)]
pub struct Fault {
    /// Such as `memory`, `unsupported`, `illegal`, `step-limit` or `barrier`.
    #[tsify(type = "string")]
    kind: emulator::FaultKind,
    message: String,
    location: Location,
    /// The group's place in the grid.
    group: [u32; 3],
    /// The wave's number in its group.
    wave: u32,
    /// The first lane that is to blame, unless it is the wave as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    lane: Option<u32>,
}

/// What a run has met that does not stop it.
#[derive(Serialize, Tsify)]
pub struct Warning {
    /// Such as `unwritten` or `approximate`.
    #[tsify(type = "string")]
    kind: emulator::WarningKind,
    message: String,
    location: Location,
}

#[wasm_bindgen]
pub struct Machine(emulator::Machine);

#[wasm_bindgen]
impl Machine {
    #[wasm_bindgen(constructor)]
    pub fn new(executable: &[u8], given: Ts<Launch>, files: &js_sys::Function) -> JsResult<Machine> {
        let (given, mut launch) = (given.to_rust()?, emulator::Launch::default());
        (launch.grid, launch.group) = (given.grid.unwrap_or_default(), given.group.unwrap_or_default());
        (launch.arguments, launch.set) = (given.arguments.unwrap_or_default(), given.set.unwrap_or_default());
        (launch.kernel, launch.lds, launch.max_steps) =
            (given.kernel, given.lds.unwrap_or(0), given.max_steps);
        let read = |name: &str| read_file(files, name);
        Ok(Machine(emulator::Machine::with_files(unpacked(executable)?, &launch, &read)?))
    }

    /// The lines count from 1.
    pub fn run(&mut self, budget: f64, breakpoints: &[usize]) -> JsResult<Ts<Pause>> {
        let lines = Vec::from_iter(breakpoints.iter().map(|line| line.saturating_sub(1)));
        Ok(Pause(self.0.advance(budget as u64, &lines)).into_ts()?)
    }

    pub fn step(&mut self) -> JsResult<Ts<Pause>> {
        Ok(Pause(self.0.step()).into_ts()?)
    }

    #[wasm_bindgen(js_name = stepBack)]
    pub fn step_back(&mut self) -> bool {
        self.0.step_back()
    }

    pub fn watch(&mut self, wave: usize) -> bool {
        self.0.watch(wave)
    }

    pub fn location(&self) -> JsResult<Option<Ts<Location>>> {
        Ok(self.0.location().map(|at| Location::from(at).into_ts()).transpose()?)
    }

    pub fn register(&self, name: &str) -> Option<Vec<u32>> {
        self.0.register(name).map(<[u32]>::to_vec)
    }

    pub fn set(&mut self, setting: &str) -> JsResult<()> {
        Ok(self.0.set(setting)?)
    }

    pub fn buffer(&self, argument: usize) -> Option<Vec<u8>> {
        self.0.argument_buffer(argument)
    }

    pub fn fault(&self) -> JsResult<Option<Ts<Fault>>> {
        let fault = self.0.fault().cloned().map(
            |emulator::Fault { kind, message, location, group, wave, lane, .. }| Fault {
                kind,
                message,
                location: location.into(),
                group,
                wave,
                lane,
            },
        );
        Ok(fault.map(|fault| fault.into_ts()).transpose()?)
    }

    pub fn warnings(&self) -> JsResult<Vec<Ts<Warning>>> {
        let each = |emulator::Warning { kind, message, location, .. }| {
            Ok(Warning { kind, message, location: location.into() }.into_ts()?)
        };
        self.0.warnings().into_iter().map(each).collect()
    }
}

impl From<emulator::Location> for Location {
    fn from(location: emulator::Location) -> Location {
        Location {
            address: location.address as f64,
            line: location.line.map(|line| line + 1),
            text: location.text,
        }
    }
}

/// The module's own declarations also hold the page's types, so the package ships these apart.
#[test]
fn the_packages_declarations_are_current() {
    let declarations = [Launch::DECL, Pause::DECL, Location::DECL, Fault::DECL, Warning::DECL];
    let header =
        "// Generated from emulator/src/api.rs by `UPDATE_EXPECT=1 cargo test -p gfxasm-web-emulator`.";
    expect_test::expect_file!["../../js/emulator-types.d.ts"]
        .assert_eq(&format!("{header}\n\n{}\n", declarations.join("\n\n")));
}
