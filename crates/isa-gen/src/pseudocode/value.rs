//! The typed Rust expressions that pseudocode becomes.

use super::integer::Integer;
use super::types::{Class, Type, rust_float};
use crate::source::Result;

#[derive(Clone)]
pub enum Value {
    Integer(Integer),
    Truth(String),
    /// The name of its type, and its code.
    Float(&'static str, String),
    /// A float constant that takes the type of what it meets: code with `F` for that type.
    Loose(String),
    /// More than 64 bits, as an array of so many dwords.
    Dwords(u32, String),
    /// Where in memory an access goes.
    Place(String),
    Nothing(String),
}

impl Value {
    /// `code` is an unsigned number with only the type's bits.
    pub fn from_bits(code: &str, of: Type) -> Value {
        match of.class {
            Class::Float(name) => {
                Value::Float(name, format!("floats.read::<{}>({code} as u64)", rust_float(name)))
            }
            _ => Value::Integer(Integer::from_bits(code, of)),
        }
    }

    pub fn loose(number: f64) -> Value {
        Value::Loose(format!("<F as Float>::nearest({number:?})"))
    }

    pub fn float_type(&self) -> Option<&'static str> {
        if let Value::Float(name, _) = self { Some(name) } else { None }
    }

    pub fn integer(&self) -> Result<Integer> {
        match self {
            Value::Integer(integer) => Ok(integer.clone()),
            Value::Truth(code) => Ok(Integer::new(code, "bool", [0, 1], Some(1))),
            _ => Err(format!("an integer is needed, and not {}", self.description())),
        }
    }

    pub fn truth(&self) -> Result<String> {
        match self {
            Value::Truth(code) => Ok(code.clone()),
            _ => Ok(format!("({} != 0)", self.integer()?.code())),
        }
    }

    /// Only a constant becomes a float by itself.
    pub fn float(&self, wanted: &str) -> Result<String> {
        match self {
            Value::Float(name, code) if *name == wanted => Ok(code.clone()),
            Value::Loose(code) => Ok(code.replace("<F ", &format!("<{} ", rust_float(wanted)))),
            Value::Integer(integer) if integer.known().is_some() => {
                Value::loose(integer.range[0] as f64).float(wanted)
            }
            _ => Err(format!("{wanted} is needed, and not {}", self.description())),
        }
    }

    /// An integer with a width stays as it is, and a float gives its bits.
    pub fn bit_pattern(&self) -> Result<Integer> {
        let Value::Float(name, code) = self else { return self.integer() };
        Ok(Integer::from_bits(&format!("floats.write({code})"), Type::bits(Type::named(name)?.bits)))
    }

    /// What `f16(x)` and `u8(x)` give.
    pub fn converted(&self, to: Type) -> Result<Value> {
        Ok(match (self, to.class) {
            (Value::Float(_, code), Class::Float(name)) => {
                Value::Float(name, format!("floats.convert::<_, {}>({code})", rust_float(name)))
            }
            (Value::Float(_, code), _) => {
                let holder = if to.class == Class::Signed { "i32" } else { "u32" };
                let range = Type::named(holder)?.range();
                Value::Integer(
                    Integer::new(&format!("floats.widen({code})"), "f64", range, None).saturated(to),
                )
            }
            (_, Class::Float(name)) if self.integer()?.fits([-1 << 53, 1 << 53]) => Value::Float(
                name,
                format!("floats.round::<{}>({})", rust_float(name), self.integer()?.cast("f64")),
            ),
            (_, Class::Float(_)) => return Err("this integer is too large to convert".to_owned()),
            _ => Value::Integer(self.integer()?.saturated(to)),
        })
    }

    fn description(&self) -> &str {
        match self {
            Value::Integer(_) | Value::Truth(_) => "an integer",
            Value::Float(name, _) => name,
            Value::Loose(_) => "a float constant",
            Value::Dwords(..) => "more than 64 bits",
            Value::Place(_) => "a place in memory",
            Value::Nothing(_) => "nothing",
        }
    }
}
