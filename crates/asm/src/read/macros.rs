//! Records the bodies of macros and repeats, and binds their arguments.

use std::rc::Rc;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use indexmap::IndexMap;

use super::arguments::{angled, argument, keyword};
use super::builder::Builder;
use super::directive::Repeat;
use super::expansion::{Body, Expander, Rounds};

#[derive(Default)]
pub(super) struct Macros {
    defined: IndexMap<String, Macro, RandomState>,
    recording: Option<Recording>,
    pub expander: Expander,
}

struct Macro {
    body: Rc<Body>,
    parameters: Vec<Parameter>,
    calls: u64,
}

#[derive(Default)]
struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

struct Recording {
    purpose: Purpose,
    body: Body,
    /// How many definitions of the same sort are open inside it.
    depth: usize,
    span: Span,
    /// The row of the opening line, if that is in the source.
    row: Option<usize>,
}

/// A body whose first line has an error is still recorded, so that its lines do not run.
enum Purpose {
    Macro(Option<(String, Vec<Parameter>)>),
    Repeat(Rounds),
}

impl Macros {
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Whether none is defined, or about to be.
    pub fn are_unused(&self) -> bool {
        self.defined.is_empty() && !self.is_recording()
    }

    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.defined.keys().map(String::as_str)
    }

    /// The opening line of a body that never ended, and the directive that it lacks.
    pub fn unclosed(&self) -> Option<(Span, &'static str)> {
        let recording = self.recording.as_ref()?;
        Some((recording.span, if matches!(recording.purpose, Purpose::Macro(_)) { ".endm" } else { ".endr" }))
    }

    pub fn begin_macro(&mut self, span: Span, operands: Cursor, out: &Builder) -> Fallible<()> {
        let (header, result) = match self.macro_header(operands) {
            Ok(header) => (Some(header), Ok(())),
            Err(error) => (None, Err(error)),
        };
        let body =
            Body::new(header.iter().flat_map(|header| &header.1).map(|parameter| parameter.name.as_str()));
        self.begin_recording(Purpose::Macro(header), body, span, out);
        result
    }

    fn macro_header(&self, mut cursor: Cursor) -> Fallible<(String, Vec<Parameter>)> {
        let start = cursor.position();
        let name = cursor.identifier().ok_or_else(|| cursor.expected("the name of the macro"))?;
        if self.has(name) {
            let message = format!("the macro `{}` is already defined", excerpt(name));
            return Err(Diagnostic::error(Kind::Directive, cursor.since(start), message)
                .with_help("`.purgem` removes a macro"));
        }
        cursor.eat(b',');
        let (mut parameters, mut names) = (Vec::<Parameter>::new(), HashSet::default());
        while !cursor.at_end() {
            if parameters.last().is_some_and(|last| last.takes_rest) {
                return Err(cursor.expected("nothing after a `:vararg` parameter"));
            }
            if !names.insert(cursor.peek_word()) {
                return Err(cursor.expected("a name that no other parameter has"));
            }
            parameters.push(parameter(&mut cursor)?);
            cursor.eat(b',');
        }
        Ok((name.to_owned(), parameters))
    }

    pub fn begin_repeat(
        &mut self,
        repeat: Repeat,
        span: Span,
        operands: Cursor,
        out: &mut Builder,
    ) -> Fallible<()> {
        let ((name, rounds), result) = match self.repeat_header(repeat, operands, out) {
            Ok(header) => (header, Ok(())),
            Err(error) => ((None, Rounds::Count(0)), Err(error)),
        };
        self.begin_recording(Purpose::Repeat(rounds), Body::new(name), span, out);
        result
    }

    fn repeat_header<'a>(
        &self,
        repeat: Repeat,
        mut cursor: Cursor<'a>,
        out: &mut Builder,
    ) -> Fallible<(Option<&'a str>, Rounds)> {
        if let Repeat::Count = repeat {
            let (count, span) = out.constant(&mut cursor)?;
            cursor.expect_end()?;
            let negative =
                |_| Diagnostic::error(Kind::Range, span, format!("the count is negative: {count}"));
            return Ok((None, Rounds::Count(u64::try_from(count).map_err(negative)?)));
        }
        let name = cursor.identifier().ok_or_else(|| cursor.expected("the name of a parameter"))?;
        cursor.expect(b',')?;
        let (mut values, span) = (Vec::new(), out.reporter.statement.span);
        if let Repeat::Characters = repeat {
            let text = self.argument_value(&mut cursor, out)?;
            cursor.expect_end()?;
            self.expander.check_lines(text.len() as u64, span)?;
            values = text.chars().map(String::from).collect();
        }
        while !cursor.at_end() {
            self.expander.check_lines(values.len() as u64, span)?;
            values.push(self.argument_value(&mut cursor, out)?);
            cursor.eat(b',');
        }
        Ok((Some(name), Rounds::Each(values)))
    }

    fn begin_recording(&mut self, purpose: Purpose, body: Body, span: Span, out: &Builder) {
        let row = out.reporter.origin.is_none().then_some(out.next_row() as usize);
        self.recording =
            Some(Recording { purpose, body, depth: 0, span: out.reporter.source_span(span), row });
    }

    /// Adds a line to the body that is being recorded, or ends it.
    pub fn record(&mut self, mut cursor: Cursor, open_conditions: usize, out: &Builder) -> Fallible<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        let word = cursor.peek_word();
        match (&recording.purpose, word) {
            (Purpose::Macro(_), ".macro") | (Purpose::Repeat(_), ".rept" | ".rep" | ".irp" | ".irpc") => {
                recording.depth += 1
            }
            (Purpose::Macro(_), ".endm" | ".endmacro") | (Purpose::Repeat(_), ".endr") => {
                if recording.depth == 0 {
                    cursor.advance(word.len());
                    return self.end_recording(open_conditions).and_then(|()| cursor.expect_end());
                }
                recording.depth -= 1;
            }
            _ => {}
        }
        recording.body.push(cursor.rest(), out.reporter.whole());
        Ok(())
    }

    fn end_recording(&mut self, open_conditions: usize) -> Fallible<()> {
        let Some(Recording { purpose, body, span, row, .. }) = self.recording.take() else { return Ok(()) };
        match purpose {
            Purpose::Macro(None) => {}
            Purpose::Macro(Some((name, parameters))) => {
                _ = self.defined.insert(name, Macro { body: Rc::new(body), parameters, calls: 0 })
            }
            Purpose::Repeat(rounds) => {
                self.expander.begin(Rc::new(body), rounds, span, open_conditions)?;
                self.expander.opening_row =
                    self.expander.opening_row.or(row.filter(|_| self.expander.is_active()));
            }
        }
        Ok(())
    }

    /// For a name that [`has`](Self::has) knows.
    pub fn call(
        &mut self,
        name: &str,
        span: Span,
        operands: Cursor,
        open_conditions: usize,
        out: &mut Builder,
    ) -> Fallible<()> {
        let arguments = self.bind(name, span, operands, out)?;
        let called = &mut self.defined[name];
        let rounds = Rounds::Call { arguments, earlier_calls: called.calls };
        called.calls += 1;
        self.expander.begin(called.body.clone(), rounds, out.reporter.whole().span, open_conditions)
    }

    fn bind(&self, name: &str, span: Span, mut cursor: Cursor, out: &mut Builder) -> Fallible<Vec<String>> {
        let Macro { body, parameters, .. } = &self.defined[name];
        let error = |span, message: String| {
            let names: Vec<_> =
                parameters.iter().take(16).map(|parameter| excerpt(&parameter.name)).collect();
            let takes = if names.is_empty() { "no arguments".to_owned() } else { names.join(", ") };
            Diagnostic::error(Kind::Directive, span, message)
                .with_help(format!("`{}` takes {takes}", excerpt(name)))
        };
        // A macro without parameters takes any number of empty arguments.
        while parameters.is_empty() && cursor.eat(b',') {}
        let mut values = vec![String::new(); parameters.len()];
        let (mut position, mut has_keywords, mut has_more) = (0, false, !cursor.at_end());
        while has_more {
            let (start, rest) = (cursor.position(), cursor.rest_span());
            if position >= parameters.len() {
                return Err(error(rest, "there are too many arguments".into()));
            }
            let index = match keyword(&mut cursor) {
                Some(key) => {
                    has_keywords = true;
                    let unknown =
                        || error(cursor.since(start), format!("there is no parameter `{}`", excerpt(key)));
                    body.parameter(key).ok_or_else(unknown)?
                }
                None if has_keywords => {
                    return Err(error(rest, "after a named argument, all must be named".into()));
                }
                None => position,
            };
            position += 1;
            if position == parameters.len() && parameters[position - 1].takes_rest {
                values[index] = cursor.rest().to_owned();
                break;
            }
            let value = self.argument_value(&mut cursor, out)?;
            if !value.is_empty() {
                values[index] = value;
            }
            has_more = cursor.eat(b',') || !cursor.at_end();
        }
        for (value, parameter) in values.iter_mut().zip(parameters).filter(|(value, _)| value.is_empty()) {
            if parameter.is_required {
                return Err(error(span, format!("the argument `{}` is missing", excerpt(&parameter.name))));
            }
            value.clone_from(&parameter.default);
        }
        Ok(values)
    }

    fn argument_value(&self, cursor: &mut Cursor, out: &mut Builder) -> Fallible<String> {
        if self.expander.is_alternate {
            if cursor.eat(b'%') {
                return Ok(out.constant(cursor)?.0.to_string());
            }
            if let Some(text) = angled(cursor) {
                return Ok(text);
            }
        }
        argument(cursor)
    }

    pub fn purge(&mut self, mut operands: Cursor) -> Fallible<()> {
        let start = operands.position();
        let name = operands.identifier().ok_or_else(|| operands.expected("the name of a macro"))?;
        let unknown = || {
            Diagnostic::error(
                Kind::Directive,
                operands.since(start),
                format!("there is no macro `{}`", excerpt(name)),
            )
        };
        self.defined.swap_remove(name).ok_or_else(unknown)?;
        operands.expect_end()
    }
}

/// `name:req=default`
fn parameter(cursor: &mut Cursor) -> Fallible<Parameter> {
    let name = cursor.identifier().ok_or_else(|| cursor.expected("the name of a parameter"))?;
    let mut parameter = Parameter { name: name.to_owned(), ..Parameter::default() };
    if cursor.eat(b':') {
        match cursor.peek_word() {
            "req" => parameter.is_required = true,
            "vararg" => parameter.takes_rest = true,
            _ => return Err(cursor.expected("`req` or `vararg`")),
        }
        cursor.identifier();
    }
    if cursor.eat(b'=') {
        parameter.default = argument(cursor)?;
    }
    Ok(parameter)
}
