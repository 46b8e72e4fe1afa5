//! Tells the sorts of value apart.

use super::list::List;
use super::number::{Type, integer};
use crate::launch::quoted;

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Numbers(List),
    /// Numbers without a type, which depends on where they go.
    Bare(&'a str),
    Buffer(Contents<'a>),
    /// A buffer in which each work-item's address lies so many bytes after the last one's.
    Strided(u64, Contents<'a>),
    /// So many bytes of LDS.
    Local(u64),
    /// The address of the arguments.
    Arguments,
    /// The descriptor of the scratch memory.
    Scratch,
    /// The group's number, or its place along one axis.
    Group(Option<usize>),
}

/// What a buffer starts with.
#[derive(Clone, Debug)]
pub enum Contents<'a> {
    File(&'a str),
    Zeros(u64),
    Bytes(Vec<u8>),
    Numbers(u64, List),
}

impl Value<'_> {
    pub fn parse(text: &str) -> Result<Value<'_>, String> {
        let text = text.trim();
        let looks_numeric = |letter: char| letter.is_ascii_digit() || "+-.".contains(letter);
        Ok(match (text, text.split_once(':').filter(|_| !text.starts_with('@'))) {
            ("args", _) => Value::Arguments,
            ("scratch", _) => Value::Scratch,
            ("group", _) => Value::Group(None),
            ("group.x", _) => Value::Group(Some(0)),
            ("group.y", _) => Value::Group(Some(1)),
            ("group.z", _) => Value::Group(Some(2)),
            (_, Some(("local", size))) => Value::Local(count(size)?),
            (_, Some(("stride", rest))) => {
                let (stride, buffer) = rest.split_once(':').ok_or("expected `stride:BYTES:BUFFER`")?;
                Value::Strided(count(stride)?, Contents::parse(buffer)?)
            }
            (_, Some((name, list))) => match Type::named(name) {
                Some(element) => Value::Numbers(List::parse(list, element)?),
                None => Value::Buffer(Contents::parse(text)?),
            },
            _ if text.starts_with(looks_numeric) || ["inf", "nan", "random"].contains(&text) => {
                Value::Bare(text)
            }
            _ => Value::Buffer(Contents::parse(text)?),
        })
    }
}

impl Contents<'_> {
    fn parse(text: &str) -> Result<Contents<'_>, String> {
        if let Some(name) = text.strip_prefix('@') {
            return Ok(Contents::File(name));
        }
        let unknown = || {
            let examples = "`u32:7`, `f32:0.5`, `zeros:1024`, `f32[64]:0,1,...` or `@FILE`";
            format!("{} is not a value; write one such as {examples}", quoted(text))
        };
        match text.split_once(':').ok_or_else(unknown)? {
            ("zeros", size) => count(size).map(Contents::Zeros),
            ("hex", digits) => hex::decode(digits.replace(char::is_whitespace, ""))
                .map(Contents::Bytes)
                .map_err(|_| "`hex:` needs two hex digits for each byte".to_owned()),
            (array, list) => {
                let (name, length) =
                    array.strip_suffix(']').and_then(|start| start.split_once('[')).ok_or_else(unknown)?;
                let element = Type::named(name).filter(|element| !element.is_packed).ok_or_else(unknown)?;
                let (length, list) = (count(length)?, List::parse(list, element)?);
                if list.given() as u64 > length {
                    return Err(format!("{} numbers do not fit in {}", list.given(), quoted(array)));
                }
                Ok(Contents::Numbers(length, list))
            }
        }
    }
}

fn count(text: &str) -> Result<u64, String> {
    let number = integer(text.trim()).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("{} is not a count", quoted(text)))
}
