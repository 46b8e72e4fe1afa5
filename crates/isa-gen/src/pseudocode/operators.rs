//! Operators, and the functions whose types depend on their arguments' widths.

use super::integer::Integer;
use super::types::Type;
use super::value::Value;
use crate::source::Result;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const FLOAT_METHODS: [(&str, &str); 4] =
    [("+", "add"), ("-", "subtract"), ("*", "multiply"), ("/", "divide")];

pub fn unary(operator: &str, operand: &Value) -> Result<Value> {
    Ok(match (operator, operand) {
        ("!", _) => Value::Truth(format!("(!{})", operand.truth()?)),
        ("-", Value::Float(name, code)) => Value::Float(name, format!("{code}.negated()")),
        ("-", Value::Loose(code)) => Value::Loose(format!("{code}.negated()")),
        ("-", _) => Value::Integer(Integer::constant(0).binary("-", &operand.integer()?)?),
        _ => Value::Integer(operand.integer()?.inverted()?),
    })
}

pub fn binary(operator: &str, left: &Value, right: &Value) -> Result<Value> {
    if matches!(operator, "&&" | "||") {
        // No operand has an effect, and without a branch the loop can be vectorised.
        return Ok(Value::Truth(format!("({} {} {})", left.truth()?, &operator[1..], right.truth()?)));
    }
    let is_comparison = COMPARISONS.contains(&operator);
    let Some(name) = left.float_type().or(right.float_type()) else {
        let (left, right) = (left.integer()?, right.integer()?);
        if !is_comparison {
            return left.binary(operator, &right).map(Value::Integer);
        }
        let (left, right, _) = left.alike(&right);
        return Ok(Value::Truth(format!("({left} {operator} {right})")));
    };
    let (left, right) = (left.float(name)?, right.float(name)?);
    match FLOAT_METHODS.iter().find(|method| method.0 == operator) {
        Some((_, method)) => Ok(Value::Float(name, format!("floats.{method}({left}, {right})"))),
        None if is_comparison => Ok(Value::Truth(format!("({left} {operator} {right})"))),
        None => Err(format!("floats have no `{operator}`")),
    }
}

pub fn choice(test: &Value, chosen: &Value, other: &Value) -> Result<Value> {
    let test = test.truth()?;
    Ok(match chosen.float_type().or(other.float_type()) {
        Some(name) => Value::Float(
            name,
            format!("(if {test} {{ {} }} else {{ {} }})", chosen.float(name)?, other.float(name)?),
        ),
        None => Value::Integer(Integer::choice(&test, &chosen.integer()?, &other.integer()?)),
    })
}

/// `None` if there is no such function for these arguments.
pub fn on_integers(function: &str, arguments: &[Value]) -> Result<Option<Integer>> {
    if function == "concat" {
        return concatenated(arguments).map(Some);
    }
    let Ok(arguments) = arguments.iter().map(Value::integer).collect::<Result<Vec<Integer>>>() else {
        return Ok(None);
    };
    Ok(Some(match (function, arguments.as_slice()) {
        ("min" | "max", [one, other]) => one.extreme(function, other),
        ("median", [a, b, c]) => a.extreme("min", b).extreme("max", &a.extreme("max", b).extreme("min", c)),
        ("abs", [one]) => one.extreme("max", &Integer::constant(0).binary("-", one)?),
        ("ones" | "leading_zeros" | "trailing_zeros" | "reverse", [one]) => counted(function, one)?,
        ("field", [one, offset, width]) => {
            let (holder, bits) = (if one.range[0] < 0 { "i64" } else { "u64" }, one.binary(">>", offset)?);
            let code = format!("field({}, {})", bits.cast(holder), width.cast("u32"));
            Integer::new(&code, holder, one.range, one.width)
        }
        _ => return Ok(None),
    }))
}

fn concatenated(parts: &[Value]) -> Result<Integer> {
    let mut whole = Integer::constant(0);
    whole.width = Some(0);
    for part in parts {
        let part = part.bit_pattern()?;
        let width = part.width.ok_or("a part of `concat` has no width")?;
        let total = whole.width.map(|above| above + width);
        let bits = part.part(&Integer::constant(0), Type::bits(width))?;
        whole = whole.binary("<<", &Integer::constant(width.into()))?.binary("|", &bits)?;
        whole.width = total;
    }
    Ok(whole)
}

fn counted(function: &str, of: &Integer) -> Result<Integer> {
    if !of.fits([0, u64::MAX.into()]) {
        return Err(format!("`{function}` takes an unsigned integer"));
    }
    let holder = if of.fits([0, u32::MAX.into()]) { "u32" } else { "u64" };
    if matches!(function, "leading_zeros" | "reverse") && of.width != Some(Type::named(holder)?.bits) {
        return Err(format!("`{function}` takes 32 or 64 bits"));
    }
    let code = of.cast(holder);
    Ok(match function {
        "ones" => Integer::new(&format!("{code}.count_ones()"), "u32", [0, 64], None),
        "reverse" => Integer::new(&format!("{code}.reverse_bits()"), holder, of.range, of.width),
        _ => {
            let code = format!("(match {code} {{ 0 => -1, bits => bits.{function}() as i32 }})");
            Integer::new(&code, "i32", [-1, 63], None)
        }
    })
}
