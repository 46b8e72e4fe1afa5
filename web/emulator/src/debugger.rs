//! The page's handle on one run.

use gfxasm_codec::Target;
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_emulator::value::Type;
use gfxasm_emulator::vectors::default_inputs;
use gfxasm_emulator::{Executable, Machine, Pause, RegisterValues};
use js_sys::Date;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::inputs::{Inputs, Launched, NamedFile, Refusal};
use crate::memory::{Excerpt, Part};
use crate::picture::{Picture, picture};
use crate::scene::{Look, Scene};
use crate::{JsResult, error, registers, unpacked};

/// How long a call runs, and so how soon the worker hears the page again.
const SLICE_MS: f64 = 30.0;
/// The instructions between two looks at the clock. Even matrix products are through so many in a slice or two.
const BUDGET: u64 = 1024;

/// This is the page's own interface, and may change in any release. Lines count from 0.
#[wasm_bindgen]
#[derive(Default)]
pub struct Debugger {
    machine: Option<Machine>,
    quiet: Vec<RegisterValues>,
    /// The memory that the page has last been shown, and what it was shown before the last step.
    seen: Option<Excerpt>,
    before: Option<Excerpt>,
}

#[wasm_bindgen]
impl Debugger {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Debugger {
        Debugger::default()
    }

    /// Ends the present run, and stands before the first instruction of another.
    pub fn launch(
        &mut self,
        executable: &[u8],
        inputs: Ts<Inputs>,
        files: Vec<Ts<NamedFile>>,
    ) -> JsResult<Ts<Launched>> {
        self.end();
        let (executable, inputs) = (unpacked(executable)?, inputs.to_rust()?);
        let files = files.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?;
        let kernels = executable.kernels().iter().map(|kernel| kernel.name.clone()).collect();
        let suggested = inputs.suggested_arguments(&executable);
        let refusal = start(executable, &inputs, &files).map(|machine| self.machine = Some(machine)).err();
        self.quiet = self.machine.iter().flat_map(registers::quiet).collect();
        Ok(Launched { kernels, suggested, refusal }.into_ts()?)
    }

    pub fn end(&mut self) {
        *self = Debugger::default();
    }

    /// Settings of registers with which an instruction shows what it does.
    #[wasm_bindgen(js_name = defaultInputs)]
    pub fn default_inputs(&self, words: &[u32], processor: &str) -> JsResult<Vec<String>> {
        let instruction = TargetInstruction::decoded(words, Target::parse(processor)?);
        Ok(default_inputs(&instruction.ok_or_else(|| error("that is no instruction"))?))
    }

    /// Whether it is done. Other waves may have to run first, and the same call then goes on.
    pub fn step(&mut self) -> bool {
        self.for_a_slice(|machine| machine.step_within(BUDGET))
    }

    /// Whether it has come to a breakpoint, a fault or the end. Otherwise the same call goes on.
    pub fn run(&mut self, breakpoints: &[usize]) -> bool {
        self.for_a_slice(|machine| machine.advance(BUDGET, breakpoints))
    }

    #[wasm_bindgen(js_name = stepBack)]
    pub fn step_back(&mut self) {
        self.before = None;
        self.machine.as_mut().map(Machine::step_back);
    }

    pub fn watch(&mut self, wave: usize) {
        self.machine.as_mut().map(|machine| machine.watch(wave));
    }

    pub fn scene(&mut self, look: Ts<Look>) -> JsResult<Option<Ts<Scene>>> {
        let (Some(machine), look) = (&self.machine, look.to_rust()?) else { return Ok(None) };
        let memory;
        (memory, self.seen) =
            look.memory_rows.and_then(|rows| look.memory.table(machine, rows, self.before.as_ref())).unzip();
        Ok(Some(Scene::of(machine, &look, &self.quiet, memory).into_ts()?))
    }

    /// Apart from the scene, which must not wait for a million pixels.
    pub fn picture(&self, part: Ts<Part>) -> JsResult<Option<Ts<Picture>>> {
        let part = part.to_rust()?;
        let made = self.machine.as_ref().and_then(|machine| picture(machine, &part));
        Ok(made.map(|made| made.into_ts()).transpose()?)
    }

    /// The name and the type are those of a row.
    #[wasm_bindgen(js_name = editRegister)]
    pub fn edit_register(&mut self, name: &str, type_name: &str, lane: u32, text: &str) -> JsResult<()> {
        let element = Type::named(type_name).ok_or_else(|| error("there is no such type"))?;
        registers::edit(self.launched()?, name, element, lane, text).map_err(error)
    }

    #[wasm_bindgen(js_name = editMemory)]
    pub fn edit_memory(&mut self, part: Ts<Part>, cell: usize, text: &str) -> JsResult<()> {
        part.to_rust()?.edit(self.launched()?, cell, text).map_err(error)
    }
}

impl Debugger {
    fn launched(&mut self) -> JsResult<&mut Machine> {
        self.machine.as_mut().ok_or_else(|| error("nothing is running"))
    }

    fn for_a_slice(&mut self, mut go_on: impl FnMut(&mut Machine) -> Pause) -> bool {
        let Some(machine) = &mut self.machine else { return true };
        self.before = self.seen.take();
        let end = Date::now() + SLICE_MS;
        while go_on(machine) == Pause::Budget {
            if Date::now() >= end {
                return false;
            }
        }
        true
    }
}

fn start(executable: Executable, inputs: &Inputs, files: &[NamedFile]) -> Result<Machine, Refusal> {
    let read = |name: &str| {
        let file = files.iter().rfind(|file| file.name == name);
        file.map(|file| file.bytes.clone()).ok_or_else(|| "open it together with the source".to_owned())
    };
    Ok(Machine::with_files(executable, &inputs.to_launch()?, &read)?)
}
