//! Puts statements into a loop over lanes, between the reading of inputs and the writing of results.
//!
//! The code names each row and counts its lanes by itself, since a thousand functions that go through iterators
//! and generic helpers take minutes to compile.

use super::batch::Batched;
use super::scope::Scope;
use super::variables::Variable;
use crate::emit::list;

/// Has a function compiled a second time, for processors with wider vectors and a fused multiply-add.
const VECTORISED: &str =
    "#[cfg_attr(not(debug_assertions), multiversion::multiversion(targets(\"x86_64+avx2+fma+bmi2\")))]";
/// What the compiler cannot vectorise.
const OBSTACLES: [&str; 8] = ["context.", "_count in", "F16", "Bf", "Fp", "Real", "_zeros", "reverse_bits"];
/// The functions that are no obstacle.
const PLAIN_FUNCTIONS: [&str; 9] =
    ["abs", "min", "max", "flush", "is_nan", "floor", "ceil", "trunc", "round_even"];

/// The parts of a function that each variable adds to.
#[derive(Default)]
struct Parts {
    head: String,
    /// Before and after a loop.
    start: String,
    end: String,
    /// Before and after the statements, in each lane.
    before: String,
    after: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Once,
    /// 32 lanes at a time, whose results are written before the next are read.
    Halves {
        is_vectorised: bool,
    },
    /// All lanes, before anything is written.
    Whole,
}

/// What stands before the function, and inside.
pub fn looped(
    scope: &Scope,
    statements: &str,
    has_lanes: bool,
    batched: Option<Batched>,
) -> (&'static str, String) {
    let mut calls = statements.split("functions::").skip(1);
    let is_vectorised = !OBSTACLES.iter().any(|obstacle| statements.contains(obstacle))
        && calls.all(|call| PLAIN_FUNCTIONS.iter().any(|name| call.starts_with(&format!("{name}("))));
    let shape = match scope.needs_wave || scope.variables.iter().any(|one| one.crosses_lanes) {
        _ if !has_lanes => Shape::Once,
        true => Shape::Whole,
        false => Shape::Halves { is_vectorised },
    };
    let mut parts = Parts::default();
    for (index, variable) in scope.variables.iter().enumerate().filter(|(_, one)| !one.is_local) {
        parts.read(index, variable, shape, batched.is_some());
        if variable.is_written {
            parts.write(index, variable, shape);
        }
    }
    let Parts { head, start, end, before, after } = parts;
    let mut lane = format!("{before} {statements} {after}");
    if scope.is_atomic {
        lane = format!("'again: loop {{ {lane} break; }}");
    }
    let in_lane = |statements: &str, writes: bool| {
        format!("{before} {statements} {}", if writes { &after } else { "" })
    };
    let batched = batched.map(|batched| batched.code(in_lane, &start, &end));
    let attribute =
        if batched.is_some() || shape == (Shape::Halves { is_vectorised: true }) { VECTORISED } else { "" };
    let end = if scope.needs_wave { format!("if context.event.is_none() {{ {end} }}") } else { end };
    let code = match shape {
        Shape::Once => format!("{head} let lane = 0usize; {start} {lane} {end}"),
        Shape::Whole => format!(
            "{head} let active = context.active(); let mut rest = active; {} {start} \
             while rest != 0 {{ let lane = rest.trailing_zeros() as usize; rest &= rest - 1; {lane} }} {end}",
            batched.unwrap_or_default(),
        ),
        Shape::Halves { .. } => format!("{head} {}", in_halves(scope, &start, &lane, &end)),
    };
    let shared = [
        ("slots", "&given.slots[..ALL_SLOTS]"),
        ("floats", "context.floats"),
        ("lanes", "context.facts.lanes"),
        ("saturates", "given.clamps"),
    ];
    let used = shared.iter().filter(|(name, _)| code.contains(name));
    let code = used.map(|(name, value)| format!("let {name} = {value};")).collect::<String>() + &code;
    (attribute, code)
}

fn in_halves(scope: &Scope, start: &str, lane: &str, end: &str) -> String {
    let mut each = format!(
        "let mut place = 0; while place < 32 {{ let lane = half % 2 * 32 + place; {lane} place += 1; }}"
    );
    // The compiler would work out the wide number that saturating needs, whether or not it is wanted.
    if lane.contains("saturates") && lane.contains("i128") {
        each = format!("if saturates {{ {each} }} else {{ let saturates = false; {each} }}");
    }
    if scope.is_quick == Some(true) {
        let quick = format!(
            "match Quick::new(floats) {{ Some(mut floats) => {{ {each} floats.met_nan }} None => true }}"
        );
        each = format!("if {quick} {{ {each} }}");
    }
    format!(
        "let mut half = 0; loop {{ let active = context.file.scalar(given.active.plus(half)); {start} \
         if active != 0 {{ {each} }} {end} half += 1; if 32 * half >= lanes {{ break; }} }}"
    )
}

impl Parts {
    /// A loop that fills a batch is vectorised only if it reads copies, which the batch cannot overlap.
    fn read(&mut self, index: usize, variable: &Variable, shape: Shape, copies: bool) {
        let (name, dwords) = (variable.code(), 0..variable.dwords());
        let slot = |at: &str| format!("slots[INPUT_{index} + {at}]");
        let value = if !variable.is_input() {
            format!("[0u32; {}]", dwords.len())
        } else if variable.is_lane_bit && shape == Shape::Whole {
            format!("[context.uniform({}) & LANE_BITS[lane % 32]]", slot("lane / 32"))
        } else if variable.is_lane_bit {
            self.start += &format!("let {name}_mask = context.uniform({});", slot("half % 2"));
            format!("[{name}_mask & LANE_BITS[place]]")
        } else if variable.has_lanes && copies {
            let copy = |at: u32| {
                format!("let {name}_{at} = Aligned(*context.file.row({}.row));", slot(&at.to_string()))
            };
            self.head.extend(dwords.clone().map(copy));
            list(&Vec::from_iter(dwords.map(|at| format!("{name}_{at}.0[lane]"))))
        } else if variable.has_lanes {
            self.head
                .extend(dwords.clone().map(|at| format!("let {name}_{at} = {};", slot(&at.to_string()))));
            list(&Vec::from_iter(dwords.map(|at| format!("context.file.row({name}_{at}.row)[lane]"))))
        } else {
            self.head.extend(
                dwords
                    .clone()
                    .map(|at| format!("let {name}_{at} = context.uniform({});", slot(&at.to_string()))),
            );
            list(&Vec::from_iter(dwords.map(|at| format!("{name}_{at}"))))
        };
        self.before += &format!("let mut {name} = {value};");
    }

    fn write(&mut self, index: usize, variable: &Variable, shape: Shape) {
        let name = variable.code();
        for at in 0..variable.dwords() {
            let (new, row) = (format!("{name}_new_{at}"), format!("slots[RESULT_{index} + {at}].row"));
            let (start, after, end) = match shape {
                Shape::Once => (
                    "0u32",
                    format!("{new} = {name}[{at}];"),
                    format!("context.file.set_scalar(Register({row}), {new});"),
                ),
                // No operation that needs all lanes at once gives a mask.
                _ if variable.is_lane_bit => (
                    "0u32",
                    format!("{new} |= {name}[0] & LANE_BITS[place];"),
                    format!(
                        "context.file.set_scalar(Register(slots[RESULT_{index} + half % 2].row), {new} & active);"
                    ),
                ),
                Shape::Whole => (
                    "Aligned([0u32; 64])",
                    format!("{new}.0[lane] = {name}[{at}];"),
                    format!("context.file.put({row}, &{new}.0, active);"),
                ),
                Shape::Halves { is_vectorised } => {
                    let end = match is_vectorised {
                        true => format!("blend(context.file.half_mut({row}, half), &{new}.0, active);"),
                        false => format!("context.file.put_half({row}, half, &{new}.0, active);"),
                    };
                    ("Aligned([0u32; 32])", format!("{new}.0[place] = {name}[{at}];"), end)
                }
            };
            self.start += &format!("let mut {new} = {start};");
            self.after += &after;
            self.end += &end;
        }
    }
}
