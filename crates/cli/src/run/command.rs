//! Its flags, and the course of a run.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Args, ValueEnum};
use gfxasm_core::{Launch, Machine};
use gfxasm_emulator::limits::MOST_MEMORY_BYTES;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::program::{self, Program};
use super::saves::{self, Save};
use super::{json, text};
use crate::failure::{Failure, Outcome};
use crate::output;

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    program: program::Flags,
    /// Work-items in all [default: one group]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_size)]
    grid: Option<Size>,
    /// Work-items in each group [default: what the kernel requires, or one wave]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_size)]
    group: Option<Size>,
    /// The next argument: @FILE, zeros:BYTES, f32[64]:0,1,..., u32:7, f32:0.5 or local:BYTES
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// Write the buffer of argument N, counted from 0, or of the registers N that --set gave one
    #[arg(long = "save", value_name = "N=OUT")]
    saves: Vec<Save>,
    /// Set registers before each wave starts: s4=7, v1=f32:0,0.5,... or s[0:3]=zeros:256
    #[arg(long, value_name = "REGISTER=VALUE")]
    set: Vec<String>,
    /// LDS for each group, beyond what the kernel declares
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    lds: u32,
    /// Show each instruction with what it writes, on one thread
    #[arg(long)]
    trace: bool,
    /// The instructions that each wave may run [default: 32 million, shared by a group's waves]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Threads to run groups on [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone)]
struct Size(Vec<u32>);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A snippet's changed registers, exports, and the start of each buffer
    Text,
    /// The same with every lane, and the warnings and the fault
    Json,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let is_json = arguments.format == Format::Json;
    let is_output_taken = arguments.saves.iter().any(Save::is_standard_output);
    if is_output_taken && (is_json || arguments.trace) {
        return Err(Failure::Usage("a buffer cannot share standard output with JSON or a trace".to_owned()));
    }
    let (program, executable) = Program::read(&arguments.program)?;
    let Some(executable) = executable else {
        let written = is_json.then(|| output::write(&None, |out| json::refusal(out, &program)));
        return written.transpose().and(Err(Failure::Reported));
    };
    let machine = Machine::with_files(executable, &arguments.launch(), &read_buffer);
    let mut machine = machine.map_err(|error| program.failure(&error))?;
    let saves = saves::find(&arguments.saves, &machine)?;
    if !arguments.trace {
        run_with_progress(&mut machine, arguments.threads);
    }
    let written = output::write(&None, |out| match arguments.format {
        Format::Json => json::document(out, &program, &mut machine, arguments.trace),
        Format::Text if is_output_taken => Ok(()),
        Format::Text if arguments.trace => {
            text::trace(out, &mut machine).and_then(|()| text::results(out, &machine))
        }
        Format::Text => text::results(out, &machine),
    });
    // A reader that has left a trace early still wants the files.
    if written.is_ok() && !saves.is_empty() {
        run_with_progress(&mut machine, arguments.threads);
    }
    program.report(&machine).and(written)?;
    saves::write(&saves, &machine)
}

impl Arguments {
    fn launch(&self) -> Launch {
        let mut launch = Launch::default();
        [launch.grid, launch.group] =
            [&self.grid, &self.group].map(|size| size.clone().map_or(Vec::new(), |size| size.0));
        (launch.arguments, launch.set) = (self.arguments.clone(), self.set.clone());
        (launch.kernel, launch.lds, launch.max_steps) =
            (self.program.kernel.clone(), self.lds, self.max_steps);
        launch
    }
}

fn parse_size(text: &str) -> Result<Size, String> {
    let numbers = text.split(',').map(|number| number.trim().parse()).collect::<Result<_, _>>();
    numbers
        .map(Size)
        .map_err(|_| format!("expected up to three numbers of at most {}, such as 256 or 16,16", u32::MAX))
}

/// Reading stops just past the limit, since a device may never end.
fn read_buffer(name: &str) -> Result<Vec<u8>, String> {
    let file = File::open(name).map_err(|error| error.to_string())?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > MOST_MEMORY_BYTES) {
        return Err(format!("it is too large: the limit is {} MiB", MOST_MEMORY_BYTES >> 20));
    }
    let mut bytes = Vec::new();
    file.take(MOST_MEMORY_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// The machine keeps any fault. The bar draws only on a terminal.
fn run_with_progress(machine: &mut Machine, threads: Option<NonZeroUsize>) {
    let threads = threads.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} groups, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(machine.group_count()), ProgressDrawTarget::hidden());
    let bar = bar.with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear);
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.tick();
            }
        });
        _ = machine.run_with(threads, &|groups| bar.inc(groups));
        drop(running);
    });
}
