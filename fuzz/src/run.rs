//! Any text, code or code object, with any settings, through the emulator.

use gfxasm_core::{Executable, Launch, Machine, Pause, code_objects};

use crate::choices::Choices;
use crate::common::{MOST_BYTES, span_lies_in};
use crate::{Seeds, material};

const MOST_STEPS: u64 = 200;
/// It divides the program from its settings, which have a line each.
const DIVIDER: &[u8] = b"\n@@\n";
const SETTINGS: &str =
    "zeros:256\nf32[64]:0,0.5,...\nu32:7\nv1=u16x2:random\ns[0:3]=u8[300]:1,2\nv[2:3]=stride:4:hex:00ff";

pub fn check(input: &[u8]) {
    let Some((choices, rest)) = Choices::split(input) else { return };
    let divider = rest.windows(DIVIDER.len()).rposition(|window| window == DIVIDER);
    let (program, settings) =
        divider.map_or((rest, &[][..]), |at| (&rest[..at], &rest[at + DIVIDER.len()..]));
    let text = str::from_utf8(program).ok();
    let executable = match (code_objects(program).next(), text) {
        (Some(Ok(object)), _) => Executable::from_object(&object).ok(),
        (_, Some(text)) => Executable::from_text(text, &choices.options()).ok(),
        _ => Some(Executable::from_code(program, choices.target())),
    };
    let Some(executable) = executable.filter(|executable| executable.size() <= 16 * MOST_BYTES) else {
        return;
    };
    let launch = launch(&executable, &String::from_utf8_lossy(settings));
    match Machine::new(executable.clone(), &launch) {
        Ok(machine) => {
            compare(machine, Machine::new(executable, &launch).expect("it was taken before"), text)
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

fn launch(executable: &Executable, settings: &str) -> Launch {
    let mut launch = Launch::default();
    // Long numbers ask for large buffers, which only take time.
    let is_small = |line: &&str| {
        !line.contains("0x")
            && line.split(|letter: char| !letter.is_ascii_digit()).all(|digits| digits.len() < 6)
    };
    (launch.set, launch.arguments) =
        settings.lines().filter(is_small).map(str::to_owned).partition(|line| line.contains('='));
    launch.kernel = executable.kernels().first().map(|kernel| kernel.name.clone());
    (launch.grid, launch.group, launch.max_steps) = (vec![80], vec![70], Some(MOST_STEPS));
    launch
}

/// Stepping, with steps taken back on the way, ends where running does.
fn compare(mut stepped: Machine, mut whole: Machine, text: Option<&str>) {
    let verdict = whole.run_with(1, &|_| ());
    for _ in 0..3 {
        let before = (stepped.location(), stepped.registers());
        stepped.explain(0);
        if stepped.step() == Pause::Stepped {
            assert!(stepped.step_back());
            assert_eq!((stepped.location(), stepped.registers()), before);
            stepped.step();
        }
    }
    while stepped.advance(37, &[]) == Pause::Budget {}
    let buffers = |machine: &Machine| {
        Vec::from_iter((0..machine.buffers().len()).map(|index| machine.read_buffer(index, 0, usize::MAX)))
    };
    assert_eq!((stepped.fault(), stepped.steps()), (verdict.as_ref().err(), whole.steps()));
    assert_eq!((stepped.warnings(), buffers(&stepped)), (whole.warnings(), buffers(&whole)));
    let spans = whole
        .warnings()
        .into_iter()
        .map(|warning| warning.location)
        .chain(verdict.err().map(|fault| fault.location));
    spans.filter_map(|location| location.span).for_each(|span| span_lies_in(text.unwrap_or_default(), span));
}

pub fn seeds() -> Seeds {
    let objects = material::code_objects().into_iter().map(|object| Choices::seed("", &object));
    let programs = material::examples().into_iter().chain(objects).chain(material::vector_code());
    programs.map(|program| [&program, DIVIDER, SETTINGS.as_bytes()].concat()).collect()
}
