//! Compiles the lines of one operation to a function.

use super::batch::{Batched, Batches};
use super::scope::Scope;
use super::tree::Statement;
use super::variables::Variable;
use super::{lanes, parse, product};
use crate::descriptions::Line;
use crate::source::Result;

/// The Rust for one operation's pseudocode.
pub struct Body {
    /// What stands before its function, and inside.
    pub attribute: &'static str,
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
    scope
        .variables
        .iter_mut()
        .for_each(|one| one.has_lanes = one.shape.is_vector && (extent != "Once" || one.crosses_lanes));
    let (attribute, mut code) = match extent {
        "Wave" => ("", code),
        _ => lanes::looped(scope, &code, extent == "Lanes", batched(scope, lines, chosen)),
    };
    let inputs: u32 = scope.variables.iter().filter(|one| one.is_input()).map(Variable::slots).sum();
    let results: u32 = scope.variables.iter().filter(|one| one.is_written).map(Variable::slots).sum();
    code = code.replace("ALL_SLOTS", &(inputs + results).to_string());
    // From the last, so that no name is replaced inside a longer one.
    for index in (0..scope.variables.len()).rev() {
        let before = |wanted: fn(&Variable) -> bool| -> u32 {
            scope.variables[..index].iter().filter(|one| wanted(one)).map(Variable::slots).sum()
        };
        code = code.replace(&format!("INPUT_{index}"), &before(Variable::is_input).to_string());
        code = code.replace(&format!("RESULT_{index}"), &(inputs + before(|one| one.is_written)).to_string());
    }
    Ok(Body { attribute, code, extent })
}

/// `None` unless the lines only load, or only store, in a way that suits all lanes at once.
fn batched(whole: &Scope, lines: &[Line], chosen: &[usize]) -> Option<Batched> {
    let mut scope = Scope::new(whole.data, whole.names, false);
    let (mut statements, mut guard) = (String::new(), String::new());
    scope.batches = Some(Batches::default());
    for &index in chosen.iter().filter(|_| whole.needs_wave && !whole.is_atomic) {
        match parse::line(&lines[index].text).ok()?.as_slice() {
            // The line is for the forms with that modifier, which are left to go lane by lane.
            [Statement::When(test, _)] => {
                let modifier = test.name().filter(|name| whole.names.modifiers.contains(*name))?;
                guard += &format!("&& {modifier}_dwords_0 == 0");
            }
            [Statement::For(..) | Statement::Else(..)] => return None,
            plain => statements += &scope.statements(plain).ok()?,
        }
    }
    let batches = scope.batches.filter(|batches| batches.loads != batches.stores)?;
    Some(Batched { batches, statements, guard })
}
