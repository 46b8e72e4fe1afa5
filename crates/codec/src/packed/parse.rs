//! From the text of a packed operand to its bits.

use gfxasm_isa::{Notation, Packed, Part, PartKind, Symbol, Symbols as Names};

use super::reader::{ArgumentReader, out_of_range};
use crate::availability::history;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, closest, excerpt, listed, with_article};
use crate::syntax::expression::{self, Symbols};
use crate::syntax::statement::{Content, Item, Statement};
use crate::target::Target;

static NO_NAMES: Names = Names { prefix: "", entries: &[] };

pub struct PackedParser<'a> {
    pub packed: &'static Packed,
    pub statement: &'a Statement<'a>,
    pub symbols: &'a dyn Symbols,
    pub target: Target,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl PackedParser<'_> {
    /// Reads the operand that starts at item `next`, and moves `next` past all the items that it
    /// looked at. `None` if that item is not in the operand's notation, as a bare number is not.
    pub fn parse(&mut self, next: &mut usize) -> Fallible<Option<u32>> {
        let (packed, item) = (self.packed, &self.statement.items[*next]);
        *next += 1;
        let has_keys = || packed.parts.iter().all(|part| part.key.is_some());
        let bits = match (packed.notation, item.content) {
            (Notation::Keyed { separator, saturating, repeatable }, Content::Call) => {
                self.keyed(next, separator, saturating, repeatable)
            }
            (Notation::Call, Content::Call) if item.word == packed.word => {
                self.reader(item).whole(|reader| arguments(reader, packed))
            }
            (Notation::Call, Content::Call) if item.word.is_empty() && has_keys() => {
                self.reader(item).whole(|reader| braced(reader, packed))
            }
            (Notation::Expression, Content::Symbolic) => self.expression(item),
            _ => return Ok(None),
        };
        bits.map(Some)
    }

    fn reader(&self, item: &Item) -> ArgumentReader<'_> {
        ArgumentReader {
            cursor: self.statement.line.within(item.inner),
            symbols: self.symbols,
            target: self.target,
        }
    }

    /// Takes the item before `next`, and all the calls after it.
    fn keyed(
        &mut self,
        next: &mut usize,
        separator: Option<&str>,
        saturating: bool,
        repeatable: bool,
    ) -> Fallible<u32> {
        let (packed, items) = (self.packed, &self.statement.items);
        let (mut bits, mut given) = (packed.default_bits(self.target.processor), 0);
        loop {
            let item = &items[*next - 1];
            let (part, value) = self.keyed_part(item, saturating)?;
            if part.get(given) != 0 {
                let message = format!("{} is given twice", part.name);
                if !repeatable {
                    return Err(Diagnostic::error(Kind::Conflict, item.span, message));
                }
                self.warnings.push(*Diagnostic::warning(
                    Kind::Lost,
                    item.span,
                    message + ", and only the last counts",
                ));
            }
            (bits, given) = (part.with(bits, value), part.with(given, 1));
            match items.get(*next).filter(|later| later.content == Content::Call) {
                Some(later) => {
                    *next += 1;
                    self.check_gap(Span { start: item.span.end, end: later.span.start }, separator)?;
                }
                None if item.comma_follows => {
                    let message = format!("expected another {} after the comma", packed.word);
                    return Err(Diagnostic::error(Kind::Syntax, item.span.after(), message));
                }
                None => return Ok(bits),
            }
        }
    }

    fn check_gap(&self, gap: Span, separator: Option<&str>) -> Fallible<()> {
        let mut cursor = self.statement.line.within(gap);
        let is_right = match separator {
            Some(separator) => separator.bytes().all(|byte| cursor.eat(byte)),
            None => !cursor.eat(b'|'),
        };
        if is_right {
            return Ok(());
        }
        let wanted = separator.unwrap_or("&");
        let message = format!("expected `{wanted}` before the next {}", self.packed.word);
        Err(Diagnostic::error(Kind::Syntax, gap, message).with_fix(
            gap,
            format!(" {wanted} "),
            format!("use {wanted}"),
        ))
    }

    fn keyed_part(&self, item: &Item, saturating: bool) -> Fallible<(&'static Part, u32)> {
        let saturated = item.word.strip_suffix("_sat").filter(|_| saturating);
        let Some(part) = self.packed.part(saturated.unwrap_or(item.word), self.target.processor) else {
            return Err(self.unknown_part(item));
        };
        let value = self.reader(item).whole(|reader| match saturated {
            Some(_) => {
                let count = expression::constant(&mut reader.cursor, reader.symbols)?.0 as u64;
                Ok(count.min(part.field.max().into()) as u32)
            }
            None => match part.kind {
                // Here LLVM takes no number in place of a name.
                PartKind::Named(names) => Ok(reader.name(part.noun, names)?.value),
                _ => Ok(value(reader, part, None)?.0),
            },
        })?;
        Ok((part, value))
    }

    #[cold]
    fn unknown_part(&self, item: &Item) -> Box<Diagnostic> {
        let (word, noun, target) = (item.word, self.packed.word, self.target);
        let span = Span { end: item.span.start + word.len() as u32, ..item.span };
        if let Some(part) = self.packed.parts.iter().find(|part| part.name == word) {
            let message = format!("{target} has no `{word}`: {}", history(part.processors, target.processor));
            return Diagnostic::error(Kind::Unavailable, span, message);
        }
        let names = self.packed.parts_on(target.processor).map(|part| part.name);
        let message = format!("`{}` is not {}", excerpt(word), with_article(noun));
        let error = Diagnostic::error(Kind::OperandClass, span, message);
        match closest(word, names.clone()) {
            Some(near) => error.with_help(format!("did you mean `{near}`?")).with_replacement(near),
            None => error.with_help(format!("the {noun}s are {}", listed(names, "and"))),
        }
    }

    fn expression(&self, item: &Item) -> Fallible<u32> {
        let symbols = WithNames { packed: self.packed, program: self.symbols, target: self.target };
        let (value, span) =
            self.reader(item).whole(|reader| expression::constant(&mut reader.cursor, &symbols))?;
        match &self.packed.raw {
            Some(raw) if !self.packed.allows_raw(value) => {
                Err(out_of_range(raw.noun, value, raw.min..=raw.max, span, self.target))
            }
            _ => Ok(value as u32),
        }
    }
}

/// The program's symbols, and the names of an operand's parts.
struct WithNames<'a> {
    packed: &'static Packed,
    program: &'a dyn Symbols,
    target: Target,
}

impl Symbols for WithNames<'_> {
    fn constant(&self, name: &str) -> Option<i64> {
        let processor = self.target.processor;
        let bits = |part: &Part| Some(part.with(0, part.own_names()?.by_name(name, processor)?.value).into());
        self.packed.parts_on(processor).find_map(bits).or_else(|| self.program.constant(name))
    }
}

/// The inside of a call. After a name the dependent parts must make sense; after a number they only have to fit.
fn arguments(reader: &mut ArgumentReader, packed: &Packed) -> Fallible<u32> {
    let processor = reader.target.processor;
    let choices =
        |names: &Names| format!("it takes {}", listed(names.on(processor).map(|symbol| symbol.name), "or"));
    let (mut bits, mut before, mut is_strict) = (packed.default_bits(processor), None, false);
    for (index, part) in packed.parts_on(processor).enumerate() {
        let (names, is_dependent) =
            (part.names_after(before), matches!(part.kind, PartKind::Dependent { .. }));
        if index > 0 && !part.is_optional && !is_dependent {
            reader.cursor.expect(b',')?;
        } else if index > 0 && !reader.cursor.eat(b',') {
            let Some(names) = names.filter(|_| is_strict && !part.is_optional) else { break };
            let expected = format!("a comma and {}", with_article(part.name));
            return Err(reader.cursor.expected(&expected).with_help(choices(names)));
        }
        let start = reader.cursor.position();
        let spellings = match part.kind {
            PartKind::Dependent { fallback: Some(wider) } if !is_strict && includes(wider, names) => {
                Some(wider)
            }
            _ => names,
        };
        let (value, named) = value(reader, part, spellings)?;
        is_strict |= index == 0 && named.is_some();
        before = names.and_then(|names| names.by_value(value, processor));
        if is_strict && is_dependent && before.is_none() {
            let span = reader.cursor.since(start);
            return Err(match names {
                Some(names) => Diagnostic::error(Kind::Range, span, format!("{value} is not {}", part.noun))
                    .with_help(choices(names)),
                None => {
                    let message = format!("this {} takes no {}", packed.parts[0].name, part.name);
                    Diagnostic::error(Kind::OperandCount, span, message)
                }
            });
        }
        bits = part.with(bits, value);
    }
    Ok(bits)
}

fn includes(wider: &Names, names: Option<&Names>) -> bool {
    let entries = names.map_or(&[][..], |names| names.entries);
    entries.iter().all(|symbol| wider.entries.iter().any(|other| other.name == symbol.name))
}

/// The inside of `{id: 1, offset: 2, size: 3}`, where each part is optional.
fn braced(reader: &mut ArgumentReader, packed: &Packed) -> Fallible<u32> {
    let parts = packed.parts_on(reader.target.processor);
    let (mut bits, mut left) = (packed.default_bits(reader.target.processor), Vec::from_iter(parts.clone()));
    loop {
        let Some(at) = left.iter().position(|part| part.key == Some(reader.cursor.peek_word())) else {
            let keys = listed(parts.filter_map(|part| Some(format!("`{}`", part.key?))), "or");
            return Err(reader.cursor.expected(&format!("{keys}, each at most once")));
        };
        reader.cursor.identifier();
        reader.cursor.expect(b':')?;
        // Here LLVM takes no names.
        expression::constant(&mut reader.cursor.clone(), reader.symbols)?;
        let part = left.remove(at);
        bits = part.with(bits, value(reader, part, part.own_names())?.0);
        if !reader.cursor.eat(b',') {
            return Ok(bits);
        }
    }
}

/// What goes into a part's bits, and its symbol if it was written by name.
fn value(
    reader: &mut ArgumentReader,
    part: &Part,
    names: Option<&'static Names>,
) -> Fallible<(u32, Option<&'static Symbol>)> {
    let max = part.field.max();
    let number = match part.kind {
        PartKind::Named(_) | PartKind::Dependent { .. } => {
            return reader.name_or_number(part.noun, names.unwrap_or(&NO_NAMES), max);
        }
        PartKind::Count => reader.number(part.noun, 0..=max.into())?,
        PartKind::Number { least } => {
            reader.number(part.noun, least.into()..=i64::from(max) + i64::from(least))? - least
        }
        PartKind::Flags { names, .. } => flags(reader, part.noun, names)?,
    };
    Ok((number, None))
}

fn flags(reader: &mut ArgumentReader, noun: &str, names: &'static Names) -> Fallible<u32> {
    let mut flags = 0;
    while if flags == 0 { !reader.cursor.at_end() } else { reader.cursor.eat(b',') } {
        let start = reader.cursor.position();
        let flag = reader.name(noun, names)?;
        if flags & flag.value != 0 {
            let message = format!("{} is given twice", flag.name);
            return Err(Diagnostic::error(Kind::Conflict, reader.cursor.since(start), message));
        }
        flags |= flag.value;
    }
    Ok(flags)
}
