//! Reads the first document of a YAML text into a tree.

use gfxasm_codec::diagnostic::excerpt;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::node::{Fault, MOST_DEPTH, Node, Value};
use super::scalar;

struct Reader<'a>(Parser<'a, StrInput<'a>>);

pub(super) fn read(text: &str) -> Result<Node<'_>, Fault> {
    let mut reader = Reader(Parser::new_from_str(text));
    reader.node(0, false)?.ok_or_else(|| Fault { line: 0, message: "the metadata is empty".to_owned() })
}

impl<'a> Reader<'a> {
    /// Nothing at the end of a list, a map or the text.
    fn node(&mut self, depth: usize, is_key: bool) -> Result<Option<Node<'a>>, Fault> {
        let (event, line) = self.event()?;
        let fail = |message: String| Err(Fault { line, message });
        let value = match event {
            Event::Scalar(text, ..) if is_key => scalar::untagged(text),
            Event::Scalar(text, _, _, Some(tag)) if !tag.is_yaml_core_schema() || tag.suffix != "str" => {
                let problem = format!("`{}` is no !{}", excerpt(&text), excerpt(&tag.suffix));
                let name = if tag.is_yaml_core_schema() { "" } else { &tag.suffix };
                scalar::tagged(text, name).ok_or(Fault { line, message: problem })?
            }
            // LLVM takes a value that is left out for an empty list.
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty() => Value::List(Vec::new()),
            Event::Scalar(text, ..) => scalar::untagged(text),
            Event::Alias(_) => return fail("metadata cannot have aliases".to_owned()),
            Event::SequenceStart(..) | Event::MappingStart(..) if is_key => {
                return fail("a key must be text or a number".to_owned());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MOST_DEPTH => {
                return fail(format!("the metadata nests too deeply: the limit is {MOST_DEPTH} levels"));
            }
            Event::SequenceStart(..) => Value::List(
                std::iter::from_fn(|| self.node(depth + 1, false).transpose()).collect::<Result<_, _>>()?,
            ),
            Event::MappingStart(..) => self.map(depth + 1)?,
            _ => return Ok(None),
        };
        Ok(Some(Node { value, line }))
    }

    fn map(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let mut pairs = Vec::new();
        while let Some(key) = self.node(depth, true)? {
            pairs.extend(self.node(depth, false)?.map(|value| (key, value)));
        }
        pairs.sort_by(|one, other| one.0.value.order(&other.0.value));
        match pairs.windows(2).find(|pair| pair[0].0.value.order(&pair[1].0.value).is_eq()) {
            Some(pair) => pair[1].0.fault("this key comes twice".to_owned()),
            None => Ok(Value::Map(pairs)),
        }
    }

    /// The next event that is about a node, and its line.
    fn event(&mut self) -> Result<(Event<'a>, u32), Fault> {
        let line = |counted_from_one: usize| counted_from_one.saturating_sub(1) as u32;
        loop {
            match self.0.next_event() {
                Some(Ok((Event::StreamStart | Event::DocumentStart(..), _))) => {}
                Some(Ok((event, span))) => return Ok((event, line(span.start.line()))),
                Some(Err(error)) => {
                    let message = format!("this is not valid YAML: {}", error.info());
                    return Err(Fault { line: line(error.marker().line()), message });
                }
                None => return Ok((Event::StreamEnd, 0)),
            }
        }
    }
}
