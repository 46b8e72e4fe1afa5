//! All of a launch that running it does not change.

use std::ops::Range;

use gfxasm_codec::{Span, Target};
use gfxasm_import::Resolver;
use gfxasm_isa::{KERNEL_DESCRIPTOR, KernelRole, Quantity, State};
use gfxasm_object::{descriptor, is_named};

use super::arguments::Arguments;
use super::buffers::{BufferInfo, Buffers};
use super::grid::{Grid, Size, place_in, volume};
use super::initial::{self, Initial, Position, Source};
use super::kernel::{Dispatch, Request};
use super::presets::Presets;
use crate::executable::{Executable, Kernel};
use crate::launch::{Launch, LaunchError, Setting, quoted};
use crate::limits::{DEFAULT_GROUP_STEPS, MOST_SCRATCH_BYTES, MOST_VALUES, STACK_BYTES};
use crate::report::Location;
use crate::wave::{Code, Memory, Register, Wave};

/// Compilers widen a load where they know that the rest of such a block is there.
const ARGUMENT_BLOCK: usize = 64;
/// The same for LDS, scratch memory, and arguments that no metadata describes.
const WIDEST_ACCESS: u64 = 16;

pub struct Plan {
    pub executable: Executable,
    pub kernel: Option<Kernel>,
    pub target: Target,
    pub code: Code,
    /// Where the executable lies in memory.
    pub base: u64,
    pub grid: Grid,
    pub lds_bytes: usize,
    /// What it starts with, before the zeros.
    pub lds_start: Vec<u8>,
    pub scratch_bytes: u32,
    pub max_steps: u64,
    pub buffers: Vec<BufferInfo>,
    entry: u64,
    descriptor: Option<Vec<u8>>,
    exec: Register,
    initial: Initial,
}

impl Plan {
    pub fn new(
        executable: Executable,
        launch: &Launch,
        files: Resolver,
    ) -> Result<(Plan, Memory), LaunchError> {
        if launch.arguments.len().max(launch.set.len()) > MOST_VALUES {
            return Err(
                Setting::Arguments.error(format!("there are too many values: the limit is {MOST_VALUES}"))
            );
        }
        let mut buffers = Buffers::new(files);
        let mut plan = Plan::without_inputs(executable, launch, &mut buffers)?;
        let arguments = plan.pass_arguments(launch, &mut buffers)?;
        let items = plan.waves_of(plan.grid.group) * plan.lanes();
        let (target, lds, lds_bytes) = (plan.target, &mut plan.lds_start, plan.lds_bytes);
        let mut presets = Presets { buffers: &mut buffers, target, items, arguments, lds, lds_bytes };
        for (index, text) in launch.set.iter().enumerate() {
            let blame = |problem| Setting::Set(index).error(format!("{}: {problem}", quoted(text)));
            plan.initial.extend(presets.read(index, text).map_err(blame)?);
        }
        plan.buffers = buffers.listed;
        Ok((plan, buffers.memory))
    }

    /// Chooses the kernel and the grid, and loads the program.
    fn without_inputs(
        executable: Executable,
        launch: &Launch,
        buffers: &mut Buffers,
    ) -> Result<Plan, LaunchError> {
        let refusal = |problem: &str| Setting::Program.error(problem);
        let (image, kernel) = (&executable.image, choose(&executable, launch)?.cloned());
        let code = image
            .get(&image.code)
            .filter(|code| code.len() >= 4)
            .ok_or_else(|| refusal("there is no code to run"))?;
        let mut target =
            executable.target().ok_or_else(|| refusal("the program is for an unknown processor"))?;
        let (mut entry, mut descriptor) = (u64::from(image.code.start), None);
        if let Some(kernel) = &kernel {
            let bytes = image
                .get(&(kernel.descriptor..kernel.descriptor.saturating_add(KERNEL_DESCRIPTOR.size as u32)));
            let bytes = bytes.filter(|_| image.code.contains(&kernel.code.start));
            let bytes = bytes.ok_or_else(|| refusal("the kernel's descriptor does not lead to its code"))?;
            target = target.with_wave(descriptor::wave(bytes, target)).unwrap_or(target);
            let preloads = Request { descriptor: bytes, target }.get(KernelRole::PreloadLength) > 0;
            let passed_over = if preloads { 4 * Quantity::PreloadPrologue.on(target.processor) } else { 0 };
            (entry, descriptor) = (u64::from(kernel.code.start) + passed_over, Some(bytes.to_vec()));
        }
        let grid = Grid::new(launch, kernel.as_ref(), target)?;
        let loaded = buffers.add("the program", image.size.into(), &image.bytes, image.is_writable);
        let loaded = loaded.map_err(|problem| refusal(&problem))?;
        let base = loaded.address;
        for &at in &image.pointers {
            let Ok(address) = loaded.read(at as usize, 8).try_into().map(u64::from_le_bytes) else {
                continue;
            };
            loaded.write(at as usize, &base.wrapping_add(address).to_le_bytes());
        }
        let waves = volume(grid.group).div_ceil(target.wave().lanes().into());
        Ok(Plan {
            code: Code::new(target, base + u64::from(image.code.start), code, kernel.is_none()),
            entry: base + entry,
            max_steps: launch.max_steps.unwrap_or(DEFAULT_GROUP_STEPS / waves),
            exec: Register::of_state(State::Exec, target).expect("every processor has exec"),
            lds_bytes: 0,
            lds_start: Vec::new(),
            scratch_bytes: 0,
            buffers: Vec::new(),
            initial: Vec::new(),
            executable,
            kernel,
            target,
            base,
            grid,
            descriptor,
        })
    }

    /// Sizes LDS and scratch memory too, and sets the registers that lead to all three. Gives the address
    /// and size of the arguments.
    fn pass_arguments(
        &mut self,
        launch: &Launch,
        buffers: &mut Buffers,
    ) -> Result<(u64, usize), LaunchError> {
        let (target, refusal) = (self.target, |problem: String| Setting::Program.error(problem));
        let request = Request { descriptor: self.descriptor.as_deref().unwrap_or_default(), target };
        let (fixed_lds, most_lds) =
            (request.get(KernelRole::Lds), Quantity::MostLds.on(target.processor) << 10);
        let has_stack = self.kernel.is_none() || request.get(KernelRole::DynamicStack) == 1;
        let scratch_bytes = request.get(KernelRole::Scratch) + if has_stack { STACK_BYTES } else { 0 };
        if scratch_bytes > MOST_SCRATCH_BYTES {
            let limit = MOST_SCRATCH_BYTES >> 10;
            return Err(refusal(format!(
                "the kernel needs too much scratch memory: the limit is {limit} KiB for each lane"
            )));
        }
        let descriptor = self.kernel.as_ref().map_or(0, |kernel| self.base + u64::from(kernel.descriptor));
        let mut dispatch = Dispatch {
            grid: self.grid,
            lds_bytes: 0,
            scratch_bytes,
            descriptor,
            arguments: 0,
            packet: 0,
            queue: 0,
        };
        let add = |buffers: &mut Buffers, name: &str, bytes: &[u8]| {
            buffers.add(name, bytes.len() as u64, bytes, false).map(|buffer| buffer.address).map_err(refusal)
        };
        dispatch.queue = add(buffers, "the queue", &dispatch.queue_bytes(target))?;

        let mut arguments =
            Arguments { buffers, bytes: Vec::new(), lds_bytes: fixed_lds + u64::from(launch.lds) };
        self.lay_out(&mut arguments, launch, request, dispatch.queue)?;
        let Arguments { bytes, lds_bytes, .. } = arguments;
        if lds_bytes > most_lds {
            return Err(Setting::Lds
                .error(format!("a group would have {lds_bytes} bytes of LDS, and {target} has {most_lds}")));
        }
        (dispatch.lds_bytes, dispatch.arguments) = (lds_bytes, add(buffers, "the arguments", &bytes)?);
        dispatch.packet = add(buffers, "the dispatch packet", &dispatch.packet_bytes(target))?;

        let items = (self.waves_of(self.grid.group) * self.lanes()) as u32;
        (self.initial, self.lds_bytes) = match self.kernel {
            Some(_) => {
                (request.registers(&dispatch, &bytes)?, lds_bytes.next_multiple_of(WIDEST_ACCESS) as usize)
            }
            None => (vec![(Register::vector(0), Source::Items((0..items).collect()))], most_lds as usize),
        };
        self.scratch_bytes = scratch_bytes.next_multiple_of(WIDEST_ACCESS) as u32;
        Ok((dispatch.arguments, bytes.len()))
    }

    fn lay_out(
        &self,
        arguments: &mut Arguments,
        launch: &Launch,
        request: Request,
        queue: u64,
    ) -> Result<(), LaunchError> {
        let described = self
            .kernel
            .as_ref()
            .and_then(|kernel| Some((kernel.parameters.as_ref()?, kernel.argument_bytes)));
        let Some((parameters, size)) = described else {
            arguments.add_in_order(&launch.arguments)?;
            let (given, wanted) = (arguments.bytes.len() as u64, request.get(KernelRole::ArgumentBytes));
            if given.next_multiple_of(8) < wanted {
                let message = format!("the kernel takes {wanted} bytes of arguments, and is given {given}");
                return Err(Setting::Arguments.error(message));
            }
            arguments.bytes.resize(given.next_multiple_of(WIDEST_ACCESS) as usize, 0);
            return Ok(());
        };
        arguments.add_described(&launch.arguments, parameters)?;
        let mut hidden = parameters.iter().filter(|parameter| parameter.is_hidden());
        hidden
            .try_for_each(|parameter| {
                arguments.add_hidden(parameter, &self.grid, queue, request.get(KernelRole::Lds))
            })
            .and_then(|()| arguments.put(size.into(), &[]))
            .map_err(|problem| Setting::Program.error(problem))?;
        arguments.bytes.resize(arguments.bytes.len().next_multiple_of(ARGUMENT_BLOCK), 0);
        Ok(())
    }

    /// Makes `waves` those of a group, as they start. It reuses the ones that are there.
    pub fn start(&self, number: u64, waves: &mut Vec<Wave>) {
        let place = self.place_of(number);
        let size = self.grid.size_at(place);
        let position = Position { number, place, size, waves: self.waves_of(size) as u32 };
        waves.truncate(position.waves as usize);
        waves.iter_mut().for_each(Wave::reset);
        waves.resize_with(position.waves as usize, || Wave::new(self.target));
        for (wave, index) in waves.iter_mut().zip(0..) {
            (wave.number, wave.pc, wave.scratch_bytes) = (index, self.entry, self.scratch_bytes);
            let lanes = self.lanes() as u64;
            let active = u64::MAX >> (64 - lanes.min(volume(size) - u64::from(index) * lanes));
            wave.set(self.exec)[0] = active as u32;
            wave.set(self.exec.plus(1))[0] = (active >> 32) as u32;
            initial::fill(wave, &self.initial, &position);
        }
    }

    pub fn place_of(&self, group: u64) -> Size {
        place_in(self.grid.groups(), group)
    }

    /// A wave's `exec`.
    pub fn active(&self, wave: &Wave) -> u64 {
        let both = u64::from(wave.get(self.exec)[0]) | u64::from(wave.get(self.exec.plus(1))[0]) << 32;
        both & u64::MAX >> (64 - self.lanes())
    }

    /// The addresses of the kernel's own code, or of the whole snippet.
    pub fn own_code(&self) -> Range<u64> {
        let code = self.kernel.as_ref().map_or(&self.executable.image.code, |kernel| &kernel.code);
        self.base + u64::from(code.start)..self.base + u64::from(code.end.min(self.executable.image.code.end))
    }

    pub fn locate(&self, pc: u64) -> Location {
        let address = pc.checked_sub(self.base).filter(|&offset| offset <= self.executable.image.size.into());
        let place = address.and_then(|address| self.executable.place(address));
        Location {
            address: address.unwrap_or(pc),
            line: place.map(|place| place.line as usize),
            span: place.map(|place| Span { start: place.span.0, end: place.span.1 }),
            text: self.code.instruction(pc).map(|instruction| instruction.text(None)).unwrap_or_default(),
        }
    }

    pub fn lanes(&self) -> usize {
        self.target.wave().lanes() as usize
    }

    fn waves_of(&self, size: Size) -> usize {
        (volume(size) as usize).div_ceil(self.lanes())
    }
}

/// Nothing for a snippet.
fn choose<'a>(executable: &'a Executable, launch: &Launch) -> Result<Option<&'a Kernel>, LaunchError> {
    const MOST_NAMED: usize = 8;
    let all = executable.kernels();
    let fitting = |is_meant: &dyn Fn(&str, &str) -> bool| {
        Vec::from_iter(
            all.iter()
                .filter(|kernel| launch.kernel.as_ref().is_none_or(|name| is_meant(&kernel.name, name))),
        )
    };
    let exact = fitting(&|name, wanted| name == wanted);
    let fitting = if exact.is_empty() { fitting(&is_named) } else { exact };
    let list = |kernels: &[&Kernel]| {
        let names =
            Vec::from_iter(kernels.iter().take(MOST_NAMED).map(|kernel| quoted(&kernel.name))).join(", ");
        if kernels.len() > MOST_NAMED {
            format!("{names} and {} more", kernels.len() - MOST_NAMED)
        } else {
            names
        }
    };
    Err(Setting::Kernel.error(match (&fitting[..], &launch.kernel) {
        ([only], _) => return Ok(Some(only)),
        ([], None) => return Ok(None),
        ([], Some(name)) if all.is_empty() => {
            format!("there is no kernel {}: the program has no descriptor", quoted(name))
        }
        ([], Some(name)) => {
            format!("there is no kernel {}, only {}", quoted(name), list(&Vec::from_iter(all)))
        }
        (several, _) => format!("choose one of the kernels {}", list(several)),
    }))
}
