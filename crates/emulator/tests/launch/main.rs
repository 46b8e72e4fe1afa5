//! All that is around a wave: loading, launching, the schedule, stepping and vectors.

mod arguments;
mod faults;
mod footprints;
mod initial_state;
mod loading;
mod schedule;
mod stepping;
mod values;
mod vectors;

use gfxasm_codec::Target;
use gfxasm_emulator::{Executable, Launch, LaunchError, Machine};
use gfxasm_import::Options;

fn executable(target: &str, source: &str) -> Executable {
    let options = Options::for_target(Target::parse(target).unwrap());
    Executable::from_text(source, &options).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

/// From words such as `grid 8,8 arg u32:7 set s0=1`.
fn launch(words: &str) -> Launch {
    let (mut launch, words) = (Launch::default(), Vec::from_iter(words.split_whitespace()));
    for pair in words.chunks(2) {
        let (value, size) =
            (pair[1].to_owned(), || pair[1].split(',').map(|one| one.parse().unwrap()).collect());
        match pair[0] {
            "kernel" => launch.kernel = Some(value),
            "grid" => launch.grid = size(),
            "group" => launch.group = size(),
            "arg" => launch.arguments.push(value),
            "set" => launch.set.push(value),
            "lds" => launch.lds = value.parse().unwrap(),
            "steps" => launch.max_steps = Some(value.parse().unwrap()),
            other => panic!("there is no setting {other}"),
        }
    }
    launch
}

fn start(target: &str, source: &str, words: &str) -> Machine {
    Machine::new(executable(target, source), &launch(words)).unwrap()
}

fn ran(target: &str, source: &str, words: &str) -> Machine {
    let mut machine = start(target, source, words);
    machine.run().unwrap();
    machine
}

fn refusal(target: &str, source: &str, words: &str) -> LaunchError {
    Machine::new(executable(target, source), &launch(words))
        .err()
        .unwrap_or_else(|| panic!("`{words}` was taken"))
}

/// A kernel whose code starts on line 0. The directives have a comma between each two.
fn kernel(name: &str, directives: &str, code: &str) -> String {
    let directives = directives.split(',').map(str::trim).filter(|one| !one.is_empty());
    let directives = String::from_iter(directives.map(|one| format!(".amdhsa_{one}\n")));
    format!(
        "{name}: {code}\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 32\n\
         .amdhsa_next_free_sgpr 64\n{directives}.end_amdhsa_kernel\n.text\n.p2align 8\n.globl {name}\n"
    )
}

/// For the kernel `k`. Each argument has its kind, offset and size, and perhaps more keys.
fn metadata(arguments: &[(&str, u32, u32)], more: &str) -> String {
    let argument = |(kind, offset, size): &(&str, u32, u32)| {
        format!("{{.offset: {offset}, .size: {size}, .value_kind: {kind}}}")
    };
    let size = arguments.iter().map(|argument| argument.1 + argument.2).max().unwrap_or(0);
    format!(
        ".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n- {{.name: k, .symbol: k.kd, {more}\
         .kernarg_segment_size: {size}, .kernarg_segment_align: 8, .group_segment_fixed_size: 0, \
         .private_segment_fixed_size: 0, .max_flat_workgroup_size: 256, .sgpr_count: 64, .vgpr_count: 32, \
         .wavefront_size: 64, .args: [{}]}}\n.end_amdgpu_metadata\n",
        Vec::from_iter(arguments.iter().map(argument)).join(", ")
    )
}

fn scalars(machine: &Machine, numbers: std::ops::Range<u32>) -> Vec<u32> {
    numbers.map(|number| scalar(machine, &format!("s{number}"))).collect()
}

fn scalar(machine: &Machine, name: &str) -> u32 {
    machine.register(name).unwrap()[0]
}

fn dwords(machine: &Machine, buffer: usize) -> Vec<u32> {
    machine.read_buffer(buffer, 0, usize::MAX).as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn line(machine: &Machine) -> Option<usize> {
    machine.location()?.line
}
