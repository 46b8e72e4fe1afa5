//! Checks statements, and turns them into Rust.

use super::expressions::{Part, Whole};
use super::integer::Integer;
use super::scope::Scope;
use super::tree::{Expression, Kind, Statement};
use super::types::{Class, REAL, Type};
use super::value::Value;
use crate::emit::camel_case;
use crate::source::Result;

const SETTINGS: [&str; 5] = [
    "rounding to nearest",
    "rounding toward zero",
    "denormals flushed",
    "denormals kept",
    "constants in both halves",
];

impl Scope<'_> {
    pub fn statements(&mut self, statements: &[Statement]) -> Result<String> {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &Statement) -> Result<String> {
        let outer = self.bound.len();
        let code = match statement {
            Statement::Assign(target, source) => {
                let value = self.value(source)?;
                return self.assign(target, value);
            }
            Statement::Call(call) => self.call_statement(call)?,
            Statement::For(counter, body) => {
                format!("{} {{ {} }}", self.count(counter), self.statements(body)?)
            }
            Statement::When(test, body) => self.branch(Some(test), body)?,
            Statement::Else(test, body) => format!("else {}", self.branch(test.as_ref(), body)?),
            Statement::With(words) if SETTINGS.contains(&words.as_str()) => {
                self.settings.push(format!("With::{}", camel_case(&words.replace(' ', "_"))));
                String::new()
            }
            Statement::With(words) => return Err(format!("there is no setting `{words}`")),
            Statement::Nothing => String::new(),
        };
        self.bound.truncate(outer);
        Ok(code)
    }

    fn branch(&mut self, test: Option<&Expression>, body: &[Statement]) -> Result<String> {
        let test = test.map(|test| self.value(test)?.truth()).transpose()?;
        let was_conditional = std::mem::replace(&mut self.is_conditional, true);
        let body = self.statements(body)?;
        self.is_conditional = was_conditional;
        Ok(format!("{}{{ {body} }}", test.map(|test| format!("if {test} ")).unwrap_or_default()))
    }

    fn call_statement(&mut self, call: &Expression) -> Result<String> {
        if let Kind::Call(name, arguments) = &call.kind
            && let ("swap", [first, second]) = (name.as_str(), arguments.as_slice())
        {
            let (held, other) = (self.value(first)?.integer()?, self.value(second)?);
            let mentions = self.mentions.len();
            let code =
                self.assign(first, other)? + &self.assign(second, Value::Integer(held.named("held")))?;
            self.mentions.truncate(mentions);
            return Ok(format!("let held = {}; {code}", held.code()));
        }
        match self.value(call)? {
            Value::Nothing(code) => Ok(code),
            _ => Err("this value is not used".to_owned()),
        }
    }

    fn assign(&mut self, target: &Expression, value: Value) -> Result<String> {
        if let Some(name) = target.name().filter(|name| self.names.shape(name).is_none()) {
            return self.define(name, target, value);
        }
        let part = self.part(target)?;
        match &part.whole {
            Whole::Variable(index) => self.assign_variable(*index, &part, target, &value),
            Whole::Value(Value::Place(place)) => self.store(place, &part, &value),
            _ => Err("this cannot be assigned".to_owned()),
        }
    }

    fn define(&mut self, name: &str, target: &Expression, value: Value) -> Result<String> {
        let local = format!("{name}_{}", self.variables.len());
        let (code, named, shown_as, shown) = match &value {
            Value::Float(of, code) => {
                (code.clone(), Value::Float(of, local.clone()), *of, format!("{local}.bits()"))
            }
            Value::Place(code) => {
                (code.clone(), Value::Place(local.clone()), "b64", format!("{local}.address()"))
            }
            Value::Dwords(dwords, code) => {
                self.bound.push((name.to_owned(), Value::Dwords(*dwords, local.clone()), None));
                return Ok(format!("let {local} = {code};"));
            }
            _ => {
                let integer = value.integer()?;
                let shown_as = if integer.range[0] < 0 { "i64" } else { "u64" };
                (
                    integer.code().to_owned(),
                    Value::Integer(integer.named(&local)),
                    shown_as,
                    format!("{local} as u64"),
                )
            }
        };
        let index = self.add_local(name, named, Type::named(shown_as)?);
        self.mention(&target.span, index, None, true);
        if self.batches.is_some() {
            return Ok(format!("let {local} = {code};"));
        }
        Ok(format!("let {local} = {code}; if lane == context.watched {{ context.keep({index}, {shown}); }}"))
    }

    fn assign_variable(
        &mut self,
        index: usize,
        part: &Part,
        target: &Expression,
        value: &Value,
    ) -> Result<String> {
        let (of, bits) = self.reach(index, part)?;
        self.mention_part(index, part, &target.span, true);
        // A counter's loop comes to each element in turn, but a modifier picks only one.
        let is_sure = part.low.known().is_some() || part.low.code().contains("_count");
        let variable = &mut self.variables[index];
        if !variable.shape.is_written {
            return Err(format!("no form writes `{}`", variable.name));
        }
        variable.is_written = true;
        variable.is_conditional |= self.is_conditional;
        variable.assigned.extend(bits.filter(|_| is_sure && !self.is_conditional));
        let dwords = variable.code();
        if variable.is_lane_bit {
            return Ok(format!("{dwords}[0] = ({} as u32).wrapping_neg();", value.truth()?));
        }
        if variable.name == "scc" {
            return Ok(format!("{dwords}[0] = {} as u32;", value.truth()?));
        }
        let first = part.low.known().filter(|low| low % 32 == 0).map(|low| low / 32);
        if let (Value::Dwords(count, code), Some(first)) = (value, first)
            && 32 * count == of.bits
        {
            let each = (0..*count).map(|at| format!("{dwords}[{first} + {at}] = all[{at}];"));
            return Ok(format!("let all = {code}; {}", each.collect::<String>()));
        }
        let pattern = self.result_bits(value, of)?;
        Ok(match (first, of.bits) {
            (Some(first), 32) => format!("{dwords}[{first}] = {};", pattern.cast("u32")),
            (Some(first), 64) => format!(
                "let pattern = {}; {dwords}[{first}] = pattern as u32; {dwords}[{first} + 1] = (pattern >> 32) as u32;",
                pattern.cast("u64")
            ),
            _ => format!(
                "let pattern = {}; set_bits(&mut {dwords}, {}, {}, pattern);",
                pattern.cast("u64"),
                part.low.cast("u32"),
                of.bits
            ),
        })
    }

    /// What an operand gets, after the modifiers that act on results.
    fn result_bits(&mut self, value: &Value, of: Type) -> Result<Integer> {
        if let Class::Float(name) = of.class {
            self.is_quick = Some(matches!(name, "f32" | "f64") && self.is_quick != Some(false));
            let code =
                format!("({{ let value = {}; floats.result(value) }})", rounded(value, of)?.float(name)?);
            return Ok(Integer::from_bits(&code, Type::bits(of.bits)));
        }
        if of.bits > 64 {
            return Err("an integer fills at most 64 bits".to_owned());
        }
        let integer = if of.class == Class::Bits { value.bit_pattern()? } else { value.integer()? };
        if value.float_type().is_some() && integer.width != Some(of.bits) {
            return Err("this float needs a type to be assigned as".to_owned());
        }
        let may_saturate =
            of.class != Class::Bits && !integer.fits(of.range()) && self.names.modifiers.contains("clamp");
        Ok(if may_saturate {
            Integer::choice("saturates", &integer.saturated(of), &integer)
        } else {
            integer
        })
    }

    fn store(&mut self, place: &str, part: &Part, value: &Value) -> Result<String> {
        let of = part.taken_as.ok_or("a store needs a type")?;
        if let Some(batches) = &mut self.batches {
            let dwords = match value {
                Value::Dwords(_, code) => code.clone(),
                _ => format!(
                    "{{ let all = {}; [all as u32, (all >> 32) as u32] }}",
                    value.integer()?.cast("u64")
                ),
            };
            let byte = part.low.known().ok_or("its place varies")? / 8;
            return batches.store(&format!("{place}.wrapping_add({byte})"), of.bits / 8, &dwords);
        }
        if let Value::Dwords(count, code) = value
            && 32 * count == of.bits
        {
            return Ok(format!("let (to, stored) = (&{place}, {code}); context.store_dwords(to, stored);"));
        }
        if !matches!(of.bits, 8 | 16 | 32 | 64) {
            return Err("a store takes 1, 2, 4 or 8 bytes of an integer or a float".to_owned());
        }
        let pattern = match of.class {
            Class::Float(name) => Value::Float(name, value.float(name)?).bit_pattern()?,
            _ => value.integer()?,
        };
        let byte = part.low.binary("/", &Integer::constant(8))?.cast("u32");
        let arguments = format!("to, {byte}, {}, stored", of.bits / 8);
        let store = match self.is_atomic {
            true => format!("if !context.store_conditional({arguments}) {{ continue 'again; }}"),
            false => format!("context.store({arguments});"),
        };
        Ok(format!("let (to, stored) = (&{place}, {}); {store}", pattern.cast("u64")))
    }
}

/// A real number is rounded to the type that it is assigned to.
fn rounded(value: &Value, to: Type) -> Result<Value> {
    if value.float_type() == Some(REAL) { value.converted(to) } else { Ok(value.clone()) }
}
