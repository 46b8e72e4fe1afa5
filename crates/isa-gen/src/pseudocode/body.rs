//! Puts the statements of one operation into a loop over lanes.

use super::scope::Scope;
use super::tree::Statement;
use super::variables::Variable;
use super::{parse, product};
use crate::descriptions::Line;
use crate::source::Result;

/// The Rust for one operation's pseudocode.
pub struct Body {
    /// The inside of its function.
    pub code: String,
    /// The variant of `Extent`.
    pub extent: &'static str,
}

/// Takes all of the operation's lines, and the numbers of those to compile.
pub fn compile(scope: &mut Scope, lines: &[Line], chosen: &[usize]) -> Result<Body> {
    let (mut code, mut is_product, mut follows_when) = (String::new(), false, false);
    for &index in chosen {
        let Line { text, place, .. } = &lines[index];
        scope.line = index;
        let mut compile_line = || -> Result<String> {
            let statements = parse::line(text)?;
            if matches!(statements.first(), Some(Statement::Else(..))) && !follows_when {
                return Err("`else` follows no `when`".to_owned());
            }
            follows_when =
                matches!(statements.first(), Some(Statement::When(..) | Statement::Else(Some(_), _)));
            match statements.first().map(|first| product::compile(scope, first)).transpose()?.flatten() {
                Some(call) => {
                    is_product = true;
                    Ok(call)
                }
                None => scope.statements(&statements),
            }
        };
        code += &compile_line().map_err(|problem| format!("{place}: {problem} in `{text}`"))?;
    }
    let extent = match scope.uses_lane || scope.names.runs_in_lanes() {
        _ if is_product => "Wave",
        true => "Lanes",
        false => "Once",
    };
    let mut code = if is_product { code } else { looped(scope, &code, extent == "Lanes") };
    // From the last, so that no name is replaced inside a longer one.
    for index in (0..scope.variables.len()).rev() {
        let before = |wanted: fn(&Variable) -> bool| -> u32 {
            scope.variables[..index].iter().filter(|one| wanted(one)).map(Variable::dwords).sum()
        };
        code = code.replace(&format!("INPUT_{index}"), &before(Variable::is_input).to_string());
        code = code.replace(&format!("RESULT_{index}"), &before(|one| one.is_written).to_string());
    }
    Ok(Body { code, extent })
}

/// The code names each row and counts its lanes by itself, since a thousand functions that go through
/// iterators and generic helpers take minutes to compile.
fn looped(scope: &Scope, statements: &str, has_lanes: bool) -> String {
    let (mut head, mut before, mut after) = (String::new(), String::new(), String::new());
    for (index, variable) in scope.variables.iter().enumerate().filter(|(_, one)| !one.is_local) {
        let (name, dwords) = (variable.code(), 0..variable.dwords());
        if variable.is_input() {
            head.extend(
                dwords.clone().map(|at| format!("let {name}_{at} = context.input(INPUT_{index} + {at});")),
            );
            before += &format!("let mut {name} = {};", variable.in_lane("lane"));
        } else {
            before += &format!("let mut {name} = [0u32; {}];", dwords.len());
        }
        if variable.is_written {
            after.extend(dwords.map(|at| format!("results[RESULT_{index} + {at}][lane] = {name}[{at}];")));
        }
    }
    let mut lane = format!("{before} {statements} {after}");
    if scope.is_atomic {
        lane = format!("'again: loop {{ {lane} break; }}");
    }
    let each = match (has_lanes, scope.needs_wave) {
        (false, _) => format!("let lane = 0usize; {lane}"),
        (true, true) => format!(
            "let mut rest = context.active; \
             while rest != 0 {{ let lane = rest.trailing_zeros() as usize; rest &= rest - 1; {lane} }}"
        ),
        (true, false) => format!("let mut lane = 0; while lane < lanes {{ {lane} lane += 1; }}"),
    };
    let quick = match scope.is_quick == Some(true) && has_lanes && !scope.needs_wave {
        true => format!(
            "if let Some(mut floats) = Quick::new(floats) {{ {each} if !floats.met_nan {{ return; }} }}"
        ),
        false => String::new(),
    };
    let code = format!("{head} {quick} {each}");
    let shared = [("floats", "floats"), ("lanes", "lanes()"), ("saturates", "given.clamps")];
    let used = shared.iter().filter(|(name, _)| code.contains(name));
    used.map(|(name, member)| format!("let {name} = context.{member};")).collect::<String>() + &code
}
