//! Puts the statements of one operation into a loop over lanes.

use super::scope::Scope;
use super::tree::Statement;
use super::variables::Variable;
use super::{parse, product};
use crate::source::Result;

/// The Rust for one operation's pseudocode.
pub struct Body {
    /// The inside of its function.
    pub code: String,
    /// The variant of `Extent`.
    pub extent: &'static str,
}

/// Each line comes with its place among all of the operation's.
pub fn compile(scope: &mut Scope, lines: &[(usize, &str)]) -> Result<Body> {
    let (mut code, mut is_product, mut follows_when) = (String::new(), false, false);
    for &(index, text) in lines {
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
        code += &compile_line().map_err(|problem| format!("in `{text}`: {problem}"))?;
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

fn looped(scope: &Scope, statements: &str, has_lanes: bool) -> String {
    let (mut head, mut before, mut after) = (String::new(), String::new(), String::new());
    for (index, variable) in scope.variables.iter().enumerate().filter(|(_, one)| !one.is_local) {
        let (name, dwords) = (variable.code(), variable.dwords());
        if variable.is_input() {
            head += &format!("let {name}_rows = context.inputs::<{dwords}>(INPUT_{index});");
            before += &format!("let mut {name} = in_lane({name}_rows, lane);");
        } else {
            before += &format!("let mut {name} = [0u32; {dwords}];");
        }
        if variable.is_written {
            after += &format!("put(results, RESULT_{index}, lane, {name});");
        }
    }
    let mut lane = format!("{before} {statements} {after}");
    if scope.is_atomic {
        lane = format!("'again: loop {{ {lane} break; }}");
    }
    let each = match (has_lanes, scope.needs_wave) {
        (false, _) => format!("let lane = 0usize; {lane}"),
        (true, true) => format!("for lane in context.active_lanes() {{ {lane} }}"),
        (true, false) => format!("for lane in 0..lanes {{ {lane} }}"),
    };
    // The host's own arithmetic is right in the usual mode, except for which NaN it gives.
    let quick = match scope.has_native_result && has_lanes && !scope.needs_wave {
        true => format!("if let Some(floats) = floats.quick() {{ {each} if !met_nan {{ return; }} }}"),
        false => String::new(),
    };
    format!(
        "let (floats, lanes, saturates, mut met_nan) = (context.floats(), context.lanes(), context.saturates(), false); \
         {head} {quick} {each}"
    )
}
