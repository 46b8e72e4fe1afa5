//! Checks expressions, and turns them into Rust.

use std::ops::Range;

use super::functions::Function;
use super::integer::Integer;
use super::operators;
use super::scope::Scope;
use super::tree::{Counter, Expression, Kind};
use super::types::{Class, Type, rust_float};
use super::value::Value;
use crate::emit::list;
use crate::source::{Result, number};

/// Some bits of something: what `x.u8[i]` or `x[7:4]` stands for, to be read or assigned.
pub struct Part {
    pub whole: Whole,
    pub low: Integer,
    /// With none, it is all of the whole.
    pub taken_as: Option<Type>,
    /// Where the whole alone stands in the line.
    pub whole_span: Range<usize>,
}

pub enum Whole {
    Variable(usize),
    /// A variable as another lane had it.
    InLane(usize, Integer),
    Value(Value),
}

impl Part {
    /// The low bits of a value that is given apart.
    fn first(of: Type) -> Part {
        let (whole, low) = (Whole::Value(Value::Nothing(String::new())), Integer::constant(0));
        Part { whole, low, taken_as: Some(of), whole_span: 0..0 }
    }
}

impl Scope<'_> {
    pub fn value(&mut self, expression: &Expression) -> Result<Value> {
        match &expression.kind {
            Kind::Integer(value) => Ok(Value::Integer(Integer::constant(*value))),
            Kind::Float(value) => Ok(Value::loose(*value)),
            Kind::Unary(operator, operand) => operators::unary(operator, &self.value(operand)?),
            Kind::Binary(operator, left, right) => {
                operators::binary(operator, &self.value(left)?, &self.value(right)?)
            }
            Kind::Choice(parts) => {
                operators::choice(&self.value(&parts[0])?, &self.value(&parts[1])?, &self.value(&parts[2])?)
            }
            Kind::Sum(counter, term) => self.sum(counter, term),
            Kind::Call(name, arguments) if name != "register" => self.call(name, arguments),
            Kind::Matrix(..) => Err("a matrix can only be part of a product".to_owned()),
            _ => {
                let part = self.part(expression)?;
                self.read(part, &expression.span)
            }
        }
    }

    fn sum(&mut self, counter: &Counter, term: &Expression) -> Result<Value> {
        let over = self.count(counter);
        let term = self.value(term)?;
        self.bound.pop();
        Ok(match term {
            Value::Float(name, code) => {
                let zero = Value::loose(-0.0).float(name)?;
                let add = format!("total = floats.add(total, {code});");
                Value::Float(name, format!("({{ let mut total = {zero}; {over} {{ {add} }} total }})"))
            }
            _ => Value::Integer(term.integer()?.summed(&over, counter.last - counter.first + 1)),
        })
    }

    fn call(&mut self, name: &str, arguments: &[Expression]) -> Result<Value> {
        let arguments: Vec<Value> = arguments.iter().map(|one| self.value(one)).collect::<Result<_>>()?;
        match (Type::named(name), arguments.as_slice()) {
            (Ok(to), [value]) => return value.converted(to),
            (Ok(Type { class: Class::Float(to), .. }), [Value::Float(_, code), random]) => {
                let random = random.integer()?.cast("u32");
                return Ok(Value::Float(
                    to,
                    format!("floats.dither::<_, {}>({code}, {random})", rust_float(to)),
                ));
            }
            _ => {}
        }
        if let Some(result) = operators::on_integers(name, &arguments)? {
            return Ok(Value::Integer(result));
        }
        let function = Function::read(self.data.get("function", name)?)?;
        self.needs_wave |= function.needs_wave;
        let Some(batches) = &mut self.batches else { return function.call(&arguments) };
        batches.enter(function.space.clone())?;
        function.address(&arguments[0])
    }

    pub fn part(&mut self, expression: &Expression) -> Result<Part> {
        let all_of = |whole| Part {
            whole,
            low: Integer::constant(0),
            taken_as: None,
            whole_span: expression.span.clone(),
        };
        Ok(match &expression.kind {
            Kind::Name(name) => all_of(self.named(name, &expression.span)?),
            Kind::Call(name, arguments) if name == "register" => all_of(self.relative(arguments)?),
            Kind::InLane(base, lane) => {
                let variable = self.variable(base.name().ok_or("only an operand has lanes")?, false)?;
                all_of(Whole::InLane(variable, self.value(lane)?.integer()?))
            }
            Kind::View(base, name) if base.name() == Some("mode") => {
                let field = self
                    .data
                    .get("structure", "mode_register")?
                    .children
                    .iter()
                    .find(|one| one.words[0] == *name);
                let bits = field.ok_or(format!("`mode` has no `{name}`"))?.word(2)?;
                let (high, low) = bits.split_once(':').unwrap_or((bits, bits));
                self.bits(base, number(high)? as u32, number(low)? as u32)?
            }
            Kind::View(base, name) => Part { taken_as: Some(Type::named(name)?), ..self.part(base)? },
            Kind::Bits(base, high, low) => self.bits(base, *high, *low)?,
            Kind::Index(base, index) if self.is_lane_bit(base, index) => {
                self.uses_lane = true;
                let variable = self.variable(base.name().unwrap_or_default(), true)?;
                Part { taken_as: Some(Type::bits(32)), ..all_of(Whole::Variable(variable)) }
            }
            Kind::Index(base, index) => {
                let part = self.part(base)?;
                let element =
                    part.taken_as.filter(|_| matches!(base.kind, Kind::View(..))).unwrap_or(Type::bits(1));
                let step =
                    self.value(index)?.integer()?.binary("*", &Integer::constant(element.bits.into()))?;
                Part { low: part.low.binary("+", &step)?, taken_as: Some(element), ..part }
            }
            _ => all_of(Whole::Value(self.value(expression)?)),
        })
    }

    fn bits(&mut self, base: &Expression, high: u32, low: u32) -> Result<Part> {
        let part = self.part(base)?;
        let taken_as = Some(Type::bits(high - low + 1));
        Ok(Part { low: part.low.binary("+", &Integer::constant(low.into()))?, taken_as, ..part })
    }

    fn is_lane_bit(&self, base: &Expression, index: &Expression) -> bool {
        let is_mask =
            |name| matches!(name, "exec" | "vcc") || self.names.shape(name).is_some_and(|one| one.is_mask);
        index.name() == Some("lane") && base.name().is_some_and(is_mask)
    }

    fn named(&mut self, name: &str, span: &Range<usize>) -> Result<Whole> {
        if let Some((value, local)) = self.bound(name) {
            local.into_iter().for_each(|local| self.mention(span, local, None, true));
            return Ok(Whole::Value(value));
        }
        self.uses_lane |= name == "lane";
        Ok(match name {
            "lane" => Whole::Value(Value::Integer(Integer::new("lane", "usize", [0, 63], None))),
            "lanes" => Whole::Value(Value::Integer(Integer::new("lanes", "usize", [32, 64], None))),
            "MAX" => Whole::Value(Value::Loose("<F as Float>::largest()".to_owned())),
            _ => Whole::Variable(self.variable(name, false)?),
        })
    }

    /// `register(x, m0)` or `register(x, m0[9:0])`.
    fn relative(&mut self, arguments: &[Expression]) -> Result<Whole> {
        let wrong = "`register` takes an operand, and `m0` or some of its bits";
        let [operand, offset] = arguments else { return Err(wrong.to_owned()) };
        let (source, bits) = match &offset.kind {
            Kind::Bits(base, high, low) => (&**base, (*low, high - low + 1)),
            _ => (offset, (0, 32)),
        };
        let variable =
            self.variable(operand.name().filter(|_| source.name() == Some("m0")).ok_or(wrong)?, false)?;
        self.variables[variable].relative = Some(bits);
        self.value(offset).map(|_| Whole::Variable(variable))
    }

    /// Notes which bits of a variable a part may be, and gives the part's type and those bits.
    pub fn reach(&mut self, variable: usize, part: &Part) -> Result<(Type, Range<u32>)> {
        let variable = &mut self.variables[variable];
        let all = Type::bits(if variable.name == "scc" { 1 } else { 32 * variable.shape.dwords });
        let of = part.taken_as.unwrap_or(all);
        let [first, last] = part.low.range.map(|low| u32::try_from(low).unwrap_or(u32::MAX / 2));
        // The condition code has a dword to itself.
        let bits = first..last + if variable.name == "scc" { 32 } else { of.bits };
        variable.reach(bits.end, part.taken_as.filter(|of| of.class != Class::Bits || of.bits == 16))?;
        Ok((of, bits))
    }

    /// A part whose place depends on a counter or another value is shown by its whole.
    pub fn mention_part(&mut self, variable: usize, part: &Part, span: &Range<usize>, is_after: bool) {
        match part.low.known().zip(part.taken_as).filter(|_| !self.variables[variable].is_lane_bit) {
            Some(shown) if shown.1.bits <= 64 => self.mention(span, variable, Some(shown), is_after),
            _ => self.mention(&part.whole_span, variable, None, is_after),
        }
    }

    pub fn read(&mut self, part: Part, span: &Range<usize>) -> Result<Value> {
        let (index, lane) = match &part.whole {
            Whole::Variable(index) => (*index, None),
            Whole::InLane(index, lane) => (*index, Some(lane.cast("usize"))),
            Whole::Value(value) => return self.read_value(value, &part),
        };
        let (of, bits) = self.reach(index, &part)?;
        let variable = &mut self.variables[index];
        let is_new = lane.is_none() && bits.clone().all(|bit| variable.assigned.contains(&bit));
        variable.is_read |= !is_new;
        let (code, is_lane_bit) = (variable.code(), variable.is_lane_bit);
        let dwords = match lane {
            Some(lane) => {
                variable.crosses_lanes = true;
                let each = (0..variable.dwords())
                    .map(|at| format!("context.file.row({code}_{at}.row)[{lane} % 64]"));
                list(&Vec::from_iter(each))
            }
            None => {
                self.mention_part(index, &part, span, is_new);
                code
            }
        };
        Ok(match (part.low.known().map(|low| (low / 32, low as u32 % 32)), of.bits) {
            _ if is_lane_bit => Value::Truth(format!("({dwords}[0] != 0)")),
            (Some((first, 0)), 32) => Value::from_bits(&format!("{dwords}[{first}]"), of),
            (Some((first, 0)), 64) => Value::from_bits(
                &format!("({dwords}[{first}] as u64 | ({dwords}[{first} + 1] as u64) << 32)"),
                of,
            ),
            (Some((first, 0)), 65..) => {
                let each =
                    Vec::from_iter((0..of.bits / 32).map(|more| format!("{dwords}[{first} + {more}]")));
                Value::Dwords(of.bits / 32, list(&each))
            }
            (_, 65..) => return Err("so many bits must start at a known dword".to_owned()),
            (Some((first, low)), bits) if low + bits <= 32 => Value::from_bits(
                &format!("({dwords}[{first}] >> {low} & {})", Type::bits(bits).range()[1]),
                of,
            ),
            _ => Value::from_bits(&format!("bits(&{dwords}, {}, {})", part.low.cast("u32"), of.bits), of),
        })
    }

    fn read_value(&mut self, whole: &Value, part: &Part) -> Result<Value> {
        let Some(of) = part.taken_as else { return Ok(whole.clone()) };
        match whole {
            Value::Place(place) => {
                let (byte, size) = (part.low.binary("/", &Integer::constant(8))?.cast("u32"), of.bits / 8);
                if let Some(batches) = &mut self.batches {
                    let dwords = batches.load(&format!("{place}.wrapping_add({byte} as u64)"), size);
                    return self.read_value(&Value::Dwords(size.div_ceil(4), dwords), &Part::first(of));
                }
                let method = if self.is_atomic { "load_linked" } else { "load" };
                Ok(match of.bits {
                    8 | 16 | 32 | 64 => {
                        Value::from_bits(&format!("context.{method}(&{place}, {byte}, {size})"), of)
                    }
                    65.. => Value::Dwords(size / 4, format!("context.load_dwords::<{}>(&{place})", size / 4)),
                    _ => return Err("memory holds whole bytes".to_owned()),
                })
            }
            Value::Dwords(count, _) if of.bits > 64 && of.bits == 32 * count => Ok(whole.clone()),
            Value::Dwords(_, code) => {
                Ok(Value::from_bits(&format!("bits(&{code}, {}, {})", part.low.cast("u32"), of.bits), of))
            }
            _ => Ok(Value::from_bits(whole.bit_pattern()?.part(&part.low, of)?.code(), of)),
        }
    }
}
