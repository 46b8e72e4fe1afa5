//! The named functions: declared in the data, and written in the emulator.

use super::integer::Integer;
use super::types::{Class, Type};
use super::value::Value;
use crate::emit::camel_case;
use crate::source::{Entry, Result};

/// The type that stands for any one float type.
const ANY_FLOAT: &str = "float";

/// `function NAME PARAMETER:TYPE... [-> TYPE] [wave | inert | arithmetic] [batch=MEMORY]`
pub struct Function<'a> {
    name: &'a str,
    parameters: Vec<(&'a str, &'a str)>,
    result: Option<&'a str>,
    /// It reaches memory or the wave's state.
    pub needs_wave: bool,
    /// It changes only the timing, which is not emulated.
    is_inert: bool,
    /// It stands with the operators, and has a quick way as they do.
    is_arithmetic: bool,
    /// The variant of `Space` that its argument is an address in.
    pub space: Option<String>,
}

impl<'a> Function<'a> {
    pub fn read(entry: &'a Entry) -> Result<Function<'a>> {
        let words = entry.rest(2);
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        Ok(Function {
            name: entry.word(1)?,
            parameters: words.iter().filter_map(|word| word.split_once(':')).collect(),
            result: words.iter().skip_while(|word| *word != "->").nth(1).map(String::as_str),
            needs_wave: has("wave"),
            is_inert: has("inert"),
            is_arithmetic: has("arithmetic"),
            space: entry.option("batch").map(camel_case),
        })
    }

    /// As the reference shows it.
    pub fn heading(&self) -> String {
        let names: Vec<&str> = self.parameters.iter().map(|parameter| parameter.0).collect();
        format!("{}({})", self.name, names.join(", "))
    }

    /// The place that it gives, as a plain address.
    pub fn address(&self, argument: &Value) -> Result<Value> {
        Ok(Value::Place(format!("({} as u64)", passed(argument, Type::named(self.parameters[0].1)?)?)))
    }

    pub fn call(&self, arguments: &[Value]) -> Result<Value> {
        if arguments.len() != self.parameters.len() {
            return Err(format!("the arguments are not those of `{}`", self.heading()));
        }
        let pairs = || arguments.iter().zip(self.parameters.iter().map(|parameter| parameter.1));
        let float = pairs().filter(|pair| pair.1 == ANY_FLOAT).find_map(|pair| pair.0.float_type());
        let resolved = |name: &str| match name {
            ANY_FLOAT => Type::named(float.ok_or(format!("`{}` takes floats", self.name))?),
            _ => Type::named(name),
        };
        let mut codes = Vec::new();
        if self.needs_wave {
            codes.push("context, lane".to_owned());
        } else if arguments.iter().any(|argument| argument.float_type().is_some()) {
            codes.push("&floats".to_owned());
        }
        for (argument, wanted) in pairs() {
            codes.push(match (wanted, argument) {
                ("bit", _) => argument.truth()?,
                ("place", Value::Place(code)) => format!("&{code}"),
                _ => passed(argument, resolved(wanted)?)?,
            });
        }
        let code = match self.is_arithmetic {
            true => format!("floats.{}({})", self.name, codes[1..].join(", ")),
            false => format!("functions::{}({})", self.name, codes.join(", ")),
        };
        Ok(match self.result {
            None => Value::Nothing(if self.is_inert { String::new() } else { code + ";" }),
            Some("bit") => Value::Truth(code),
            Some("place") => Value::Place(code),
            Some(name) => match resolved(name)? {
                Type { class: Class::Float(name), .. } => Value::Float(name, code),
                Type { bits: bits @ 65.., .. } => Value::Dwords(bits / 32, code),
                of => Value::Integer(Integer::from_bits(&code, of)),
            },
        })
    }
}

fn passed(argument: &Value, wanted: Type) -> Result<String> {
    match (argument, wanted.class) {
        (_, Class::Float(name)) => argument.float(name),
        (Value::Dwords(dwords, code), _) if 32 * dwords == wanted.bits => Ok(code.clone()),
        _ => Ok(argument.integer()?.cast(&wanted.name())),
    }
}
