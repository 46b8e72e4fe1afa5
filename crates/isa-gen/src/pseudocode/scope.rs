//! What is known while the lines of one operation are compiled.

use std::ops::Range;

use super::batch::Batches;
use super::integer::Integer;
use super::tree::Counter;
use super::types::Type;
use super::value::Value;
use super::variables::{Names, Shape, Variable};
use crate::emit::optional;
use crate::source::{Data, Result};

pub struct Scope<'a> {
    pub data: &'a Data,
    pub names: &'a Names,
    /// Each of its loads and the store after it happen as one.
    pub is_atomic: bool,
    pub variables: Vec<Variable>,
    /// Counters and locals, the latest last. A local has its place among the variables.
    pub bound: Vec<(String, Value, Option<usize>)>,
    /// The source of each `Mention`.
    pub mentions: Vec<String>,
    /// The variants of `With`.
    pub settings: Vec<String>,
    /// Set while its accesses are compiled for all lanes at once.
    pub batches: Option<Batches>,
    pub line: usize,
    /// It is under a `when`.
    pub is_conditional: bool,
    pub uses_lane: bool,
    /// It reaches memory or the wave's state, so inactive lanes must not run it.
    pub needs_wave: bool,
    /// Whether the floats that it gives to operands are of types that the host computes in, if it gives any.
    pub is_quick: Option<bool>,
}

impl<'a> Scope<'a> {
    pub fn new(data: &'a Data, names: &'a Names, is_atomic: bool) -> Scope<'a> {
        Scope {
            data,
            names,
            is_atomic,
            variables: Vec::new(),
            bound: Vec::new(),
            mentions: Vec::new(),
            settings: Vec::new(),
            batches: None,
            line: 0,
            is_conditional: false,
            uses_lane: false,
            needs_wave: false,
            is_quick: None,
        }
    }

    /// The place among the variables of an operand, a modifier or a register.
    pub fn variable(&mut self, name: &str, is_lane_bit: bool) -> Result<usize> {
        let shape = self.names.shape(name).ok_or_else(|| format!("nothing is called `{name}`"))?;
        let is_same = |one: &Variable| one.name == name && one.is_lane_bit == is_lane_bit;
        Ok(self.variables.iter().position(is_same).unwrap_or_else(|| {
            self.variables.push(Variable {
                name: name.to_owned(),
                shape,
                is_lane_bit,
                ..Variable::default()
            });
            self.variables.len() - 1
        }))
    }

    pub fn add_local(&mut self, name: &str, value: Value, shown_as: Type) -> usize {
        let (shape, index) = (Shape { dwords: 2, ..Shape::default() }, self.variables.len());
        let local = Variable {
            name: name.to_owned(),
            shape,
            is_local: true,
            is_written: true,
            ..Variable::default()
        };
        self.variables.push(Variable { extent: 64, taken_as: Some(shown_as), ..local });
        self.bound.push((name.to_owned(), value, Some(index)));
        index
    }

    pub fn bound(&self, name: &str) -> Option<(Value, Option<usize>)> {
        self.bound.iter().rfind(|one| one.0 == name).map(|one| (one.1.clone(), one.2))
    }

    /// Binds a counter, and gives the head of its loop.
    pub fn count(&mut self, counter: &Counter) -> String {
        let Counter { name, first, last } = counter;
        let value = Integer::new(&format!("{name}_count"), "u32", [*first, *last], None);
        self.bound.push((name.clone(), Value::Integer(value), None));
        format!("for {name}_count in {first}u32..{}", last + 1)
    }

    /// Notes where a line shows a variable, or the part of it with that lowest bit and type.
    pub fn mention(
        &mut self,
        span: &Range<usize>,
        variable: usize,
        part: Option<(i128, Type)>,
        is_after: bool,
    ) {
        self.mentions.push(format!(
            "Mention {{ line: {}, start: {}, end: {}, variable: {variable}, part: {}, is_after: {is_after} }}",
            self.line,
            span.start,
            span.end,
            optional(part.map(|(low, of)| format!("({low}, {:?})", of.name()))),
        ));
    }
}
