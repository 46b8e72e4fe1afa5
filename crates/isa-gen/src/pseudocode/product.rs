//! The one statement on whole matrices: `D = A * B + C`, with the shape of each.

use super::scope::Scope;
use super::tree::{Expression, Kind, Statement};
use crate::emit::camel_case;
use crate::source::Result;

struct Matrix<'a> {
    name: &'a str,
    element: &'a str,
    shape: [u32; 2],
    /// `expand` or `scaled`, and the operand that goes with the matrix there.
    wrapper: Option<(&'a str, &'a str)>,
}

/// The call that does a product, if the statement is one. A `for` around it counts its blocks.
pub fn compile(scope: &mut Scope, statement: &Statement) -> Result<Option<String>> {
    let (blocks, statement) = match statement {
        Statement::For(counter, body) if body.len() == 1 => (counter.last + 1, &body[0]),
        _ => (1, statement),
    };
    let Statement::Assign(target @ Expression { kind: Kind::Matrix(..), .. }, source) = statement else {
        return Ok(None);
    };
    let wrong = "a product is `D = A * B + C`";
    let Kind::Binary("+", product, addend) = &source.kind else { return Err(wrong.to_owned()) };
    let Kind::Binary("*", left, right) = &product.kind else { return Err(wrong.to_owned()) };
    let (d, a, b, c) = (matrix(target)?, matrix(left)?, matrix(right)?, matrix(addend)?);
    let ([rows, depth], columns) = (a.shape, b.shape[1]);
    if b.shape[0] != depth || c.shape != [rows, columns] || d.shape != c.shape || d.element != c.element {
        return Err("the shapes or types of this product do not agree".to_owned());
    }
    let mut factors = Vec::new();
    for factor in [&a, &b, &c] {
        let variable = operand(scope, factor.name, false)?;
        let wrapper = match factor.wrapper {
            Some((name @ ("expand" | "scaled"), other)) => {
                format!("{}(INPUT_{})", camel_case(name), operand(scope, other, false)?)
            }
            Some((name, _)) => return Err(format!("a matrix cannot go through `{name}`")),
            None => "None".to_owned(),
        };
        let element = camel_case(factor.element);
        factors.push(format!(
            "Matrix {{ input: INPUT_{variable}, element: Element::{element}, wrapper: Wrapper::{wrapper} }}"
        ));
        scope.variables[variable].taken_as = super::types::Type::named(factor.element).ok();
    }
    let result = operand(scope, d.name, true)?;
    scope.variables[result].taken_as = super::types::Type::named(d.element).ok();
    Ok(Some(format!(
        "Product {{ blocks: {blocks}, rows: {rows}, columns: {columns}, depth: {depth}, sources: [{}], old: INPUT_{result}, result: RESULT_{result} }}\
         .run(context);",
        factors.join(", ")
    )))
}

/// A result is an input too, since some products write only half of each register.
fn operand(scope: &mut Scope, name: &str, is_result: bool) -> Result<usize> {
    let index = scope.variable(name, false)?;
    let variable = &mut scope.variables[index];
    variable.extent = 32 * variable.shape.dwords;
    variable.is_read |= !is_result;
    variable.is_written |= is_result;
    Ok(index)
}

fn matrix(expression: &Expression) -> Result<Matrix<'_>> {
    let read = || {
        let Kind::Matrix(base, shape) = &expression.kind else { return None };
        let (viewed, wrapper) = match &base.kind {
            Kind::Call(name, arguments) => {
                (arguments.first()?, Some((name.as_str(), arguments.get(1)?.name()?)))
            }
            _ => (&**base, None),
        };
        let Kind::View(operand, element) = &viewed.kind else { return None };
        Some(Matrix { name: operand.name()?, element, shape: *shape, wrapper })
    };
    read().ok_or_else(|| "a matrix is an operand with a type and a shape".to_owned())
}
