//! Metadata as a tree, and as MessagePack.

use std::borrow::Cow;
use std::cmp::Ordering;

use rmpv::ValueRef;

/// Lists and maps inside each other.
pub(super) const MOST_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub value: Value<'a>,
    /// Where it starts in its text, counted from zero.
    pub line: u32,
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// As the text gave it, which is below zero but for `-0`.
    Signed(i64),
    Unsigned(u64),
    Nil,
    Boolean(bool),
    Float(f64),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<(Node<'a>, Node<'a>)>),
}

/// What is wrong with the YAML.
#[derive(Debug)]
pub struct Fault {
    /// Counts from zero.
    pub line: u32,
    pub message: String,
}

impl<'a> Node<'a> {
    pub fn unpack(mut packed: &'a [u8]) -> Result<Node<'a>, String> {
        // The decoder counts two levels for each list or map.
        let value = rmpv::decode::read_value_ref_with_max_depth(&mut packed, 2 * MOST_DEPTH);
        let value = value.map_err(|error| match error {
            rmpv::decode::Error::DepthLimitExceeded => format!("nests more than {MOST_DEPTH} levels deep"),
            _ => "is cut off, or is not MessagePack".to_owned(),
        })?;
        Node::from_packed(value).ok_or_else(|| "holds a value that is neither text nor a number".to_owned())
    }

    fn from_packed(value: ValueRef<'a>) -> Option<Node<'a>> {
        let pair = |(key, value)| Node::from_packed(key).zip(Node::from_packed(value));
        let value = match value {
            ValueRef::Nil => Value::Nil,
            ValueRef::Boolean(value) => Value::Boolean(value),
            ValueRef::Integer(value) => {
                value.as_u64().map(Value::Unsigned).or(value.as_i64().map(Value::Signed))?
            }
            ValueRef::F32(value) => Value::Float(value.into()),
            ValueRef::F64(value) => Value::Float(value),
            ValueRef::String(text) => Value::Text(match text.into_str() {
                Some(text) => text.into(),
                None => String::from_utf8_lossy(text.as_bytes()).into_owned().into(),
            }),
            ValueRef::Array(items) => {
                Value::List(items.into_iter().map(Node::from_packed).collect::<Option<_>>()?)
            }
            ValueRef::Map(pairs) => Value::Map(pairs.into_iter().map(pair).collect::<Option<_>>()?),
            ValueRef::Binary(_) | ValueRef::Ext(..) => return None,
        };
        Some(Node { value, line: 0 })
    }

    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value_ref(&mut bytes, &self.to_packed()).expect("a vector takes any bytes");
        bytes
    }

    fn to_packed(&self) -> ValueRef<'_> {
        // LLVM narrows whatever is in range, even if that loses digits.
        let is_narrow = |value: f64| (f32::MIN_POSITIVE.into()..=f32::MAX.into()).contains(&value.abs());
        match &self.value {
            Value::Signed(value) => (*value).into(),
            Value::Unsigned(value) => (*value).into(),
            Value::Nil => ValueRef::Nil,
            Value::Boolean(value) => ValueRef::Boolean(*value),
            Value::Float(value) if is_narrow(*value) => ValueRef::F32(*value as f32),
            Value::Float(value) => ValueRef::F64(*value),
            Value::Text(text) => (**text).into(),
            Value::List(items) => ValueRef::Array(items.iter().map(Node::to_packed).collect()),
            Value::Map(pairs) => {
                ValueRef::Map(pairs.iter().map(|(key, value)| (key.to_packed(), value.to_packed())).collect())
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        let Value::Map(pairs) = &self.value else { return None };
        pairs.iter().find(|pair| pair.0.text() == Some(key)).map(|pair| &pair.1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node<'a>> {
        let Value::Map(pairs) = &mut self.value else { return None };
        pairs.iter_mut().find(|pair| pair.0.text() == Some(key)).map(|pair| &mut pair.1)
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<u64> {
        if let Value::Unsigned(number) = self.value { Some(number) } else { None }
    }

    /// Nothing unless it is a list.
    pub fn items(&self) -> &[Node<'a>] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub(super) fn fault<T>(&self, message: String) -> Result<T, Fault> {
        Err(Fault { line: self.line, message })
    }
}

impl Value<'_> {
    /// The order in which LLVM writes the keys of a map: by type, and then by value.
    pub(super) fn order(&self, other: &Value) -> Ordering {
        let rank = |value: &Value| match value {
            Value::Signed(_) => 0,
            Value::Unsigned(_) => 1,
            Value::Nil => 2,
            Value::Boolean(_) => 3,
            Value::Float(_) => 4,
            Value::Text(_) | Value::List(_) | Value::Map(_) => 5,
        };
        match (self, other) {
            (Value::Signed(one), Value::Signed(other)) => one.cmp(other),
            (Value::Unsigned(one), Value::Unsigned(other)) => one.cmp(other),
            (Value::Boolean(one), Value::Boolean(other)) => one.cmp(other),
            (Value::Float(one), Value::Float(other)) => one.total_cmp(other),
            (Value::Text(one), Value::Text(other)) => one.cmp(other),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}
