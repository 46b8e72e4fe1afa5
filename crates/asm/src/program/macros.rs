//! Records the bodies of macros and repeats, and binds their arguments.

use std::rc::Rc;

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::names::Names;
use gfxasm_codec::syntax::cursor::Cursor;

use super::RowKind;
use super::arguments::{angled, argument, keyword};
use super::expansion::{Body, Rounds};
use super::reader::Reader;
use crate::import::lower_case;

#[derive(Default)]
pub(super) struct Macros {
    names: Names,
    /// For each of those names. A purged macro leaves a gap.
    defined: Vec<Option<Macro>>,
    recording: Option<Recording>,
}

struct Macro {
    body: Rc<Body>,
    parameters: Rc<[Parameter]>,
    calls: u64,
}

#[derive(Default)]
struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Repeat {
    Count,
    Values,
    Characters,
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
    #[inline]
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Whether none is defined, or about to be.
    #[inline(always)]
    pub fn are_unused(&self) -> bool {
        self.defined.is_empty() && !self.is_recording()
    }

    #[inline]
    pub fn has(&self, name: &str) -> bool {
        !self.defined.is_empty()
            && self.names.find(name).is_some_and(|number| self.defined[number as usize].is_some())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().zip(&self.defined).filter(|pair| pair.1.is_some()).map(|pair| pair.0)
    }

    fn slot(&mut self, name: &str) -> &mut Option<Macro> {
        let (number, is_new) = self.names.add(name);
        if is_new {
            self.defined.push(None);
        }
        &mut self.defined[number as usize]
    }

    /// The opening line of a body that never ended, and the directive that it lacks.
    pub fn unclosed(&self) -> Option<(Span, &'static str)> {
        let recording = self.recording.as_ref()?;
        Some((recording.span, if matches!(recording.purpose, Purpose::Macro(_)) { ".endm" } else { ".endr" }))
    }
}

impl Reader<'_> {
    pub fn begin_macro(&mut self, span: Span, operands: Cursor) -> Fallible<RowKind> {
        let (header, result) = match self.macro_header(operands) {
            Ok(header) => (Some(header), Ok(RowKind::Directive)),
            Err(error) => (None, Err(error)),
        };
        let names = header.iter().flat_map(|header| &header.1).map(|parameter| parameter.name.as_str());
        let body = Body::new(names);
        self.begin_recording(Purpose::Macro(header), body, span);
        result
    }

    fn macro_header(&self, mut cursor: Cursor) -> Fallible<(String, Vec<Parameter>)> {
        let start = cursor.position();
        let name = cursor.identifier().ok_or_else(|| cursor.expected("the name of the macro"))?;
        if self.macros.has(name) {
            let message = format!("the macro `{}` is already defined", excerpt(name));
            return Err(Diagnostic::error(Kind::Directive, cursor.since(start), message)
                .with_help("`.purgem` removes a macro"));
        }
        cursor.eat(b',');
        let mut parameters: Vec<Parameter> = Vec::new();
        while !cursor.at_end() {
            if parameters.last().is_some_and(|last| last.takes_rest) {
                return Err(cursor.expected("nothing after a `:vararg` parameter"));
            }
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
                parameter.default = argument(&mut cursor)?;
            }
            parameters.push(parameter);
            cursor.eat(b',');
        }
        Ok((name.to_owned(), parameters))
    }

    pub fn begin_repeat(&mut self, repeat: Repeat, span: Span, operands: Cursor) -> Fallible<RowKind> {
        let ((name, rounds), result) = match self.repeat_header(repeat, operands) {
            Ok(header) => (header, Ok(RowKind::Directive)),
            Err(error) => ((None, Rounds::Count(0)), Err(error)),
        };
        self.begin_recording(Purpose::Repeat(rounds), Body::new(name), span);
        result
    }

    fn repeat_header<'a>(
        &mut self,
        repeat: Repeat,
        mut cursor: Cursor<'a>,
    ) -> Fallible<(Option<&'a str>, Rounds)> {
        if let Repeat::Count = repeat {
            let (count, span) = self.constant(&mut cursor)?;
            cursor.expect_end()?;
            let negative =
                |_| Diagnostic::error(Kind::Range, span, format!("the count is negative: {count}"));
            return Ok((None, Rounds::Count(u64::try_from(count).map_err(negative)?)));
        }
        let name = cursor.identifier().ok_or_else(|| cursor.expected("the name of a parameter"))?;
        cursor.expect(b',')?;
        let mut values = Vec::new();
        while !cursor.at_end() {
            self.expander.check_lines(values.len() as u64, self.span)?;
            values.push(self.argument_value(&mut cursor)?);
            cursor.eat(b',');
        }
        if let Repeat::Characters = repeat {
            let text = values.concat();
            self.expander.check_lines(text.len() as u64, self.span)?;
            values = text.chars().map(String::from).collect();
        }
        Ok((Some(name), Rounds::Each(values)))
    }

    fn begin_recording(&mut self, purpose: Purpose, body: Body, span: Span) {
        let row = self.origin.is_none().then_some(self.next_row() as usize);
        self.macros.recording =
            Some(Recording { purpose, body, depth: 0, span: self.source_span(span), row });
    }

    /// Adds a line to the body that is being recorded, or ends it.
    pub fn record(&mut self, cursor: Cursor) -> RowKind {
        let span = self.origin.map_or(self.span, |origin| origin.span);
        let is_verbatim = self.origin.is_none_or(|origin| origin.is_verbatim);
        let Some(recording) = &mut self.macros.recording else { return RowKind::Skipped };
        let word = if cursor.peek() == b'.' { cursor.peek_word() } else { "" };
        match (&recording.purpose, &*lower_case(word)) {
            (Purpose::Macro(_), ".macro") | (Purpose::Repeat(_), ".rept" | ".rep" | ".irp" | ".irpc") => {
                recording.depth += 1
            }
            (Purpose::Macro(_), ".endm" | ".endmacro") | (Purpose::Repeat(_), ".endr") => {
                if recording.depth == 0 {
                    return self.end_recording();
                }
                recording.depth -= 1;
            }
            _ => {}
        }
        recording.body.push(cursor.rest(), span, is_verbatim);
        RowKind::Directive
    }

    fn end_recording(&mut self) -> RowKind {
        let Some(Recording { purpose, body, span, row, .. }) = self.macros.recording.take() else {
            return RowKind::Skipped;
        };
        match purpose {
            Purpose::Macro(None) => {}
            Purpose::Macro(Some((name, parameters))) => {
                *self.macros.slot(&name) =
                    Some(Macro { body: Rc::new(body), parameters: parameters.into(), calls: 0 });
            }
            Purpose::Repeat(rounds) => {
                if let Err(error) = self.expander.begin(Rc::new(body), rounds, span, self.conditions.depth())
                {
                    self.fail(error, "");
                    return RowKind::Error;
                }
                self.expander.opening_row =
                    self.expander.opening_row.or(row.filter(|_| self.expander.is_active()));
            }
        }
        RowKind::Directive
    }

    pub fn call_macro(&mut self, name: &str, span: Span, operands: Cursor) -> Fallible<RowKind> {
        let Some(called) = self.macros.slot(name) else { return Ok(RowKind::Skipped) };
        let (body, parameters, earlier_calls) =
            (called.body.clone(), called.parameters.clone(), called.calls);
        called.calls += 1;
        let arguments = self.bind(name, span, &body, &parameters, operands)?;
        let call = self.origin.map_or(self.span, |origin| origin.span);
        self.expander.begin(
            body,
            Rounds::Call { arguments, earlier_calls },
            call,
            self.conditions.depth(),
        )?;
        Ok(RowKind::Directive)
    }

    fn bind(
        &mut self,
        name: &str,
        span: Span,
        body: &Body,
        parameters: &[Parameter],
        mut cursor: Cursor,
    ) -> Fallible<Vec<String>> {
        let error = |span, message: String| {
            let names: Vec<_> =
                parameters.iter().take(16).map(|parameter| excerpt(&parameter.name)).collect();
            let takes = if names.is_empty() { "no arguments".to_owned() } else { names.join(", ") };
            Diagnostic::error(Kind::Directive, span, message)
                .with_help(format!("`{}` takes {takes}", excerpt(name)))
        };
        let mut values = vec![String::new(); parameters.len()];
        let (mut position, mut has_keywords) = (0, false);
        while !cursor.at_end() {
            let start = cursor.position();
            let rest = Span::new(start, start + cursor.rest().len());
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
                None if position >= parameters.len() => {
                    return Err(error(rest, "there are too many arguments".into()));
                }
                None => position,
            };
            position += 1;
            if parameters[index].takes_rest {
                values[index] = cursor.rest().to_owned();
                break;
            }
            values[index] = self.argument_value(&mut cursor)?;
            cursor.eat(b',');
        }
        for (value, parameter) in values.iter_mut().zip(parameters).filter(|(value, _)| value.is_empty()) {
            if parameter.is_required {
                return Err(error(span, format!("the argument `{}` is missing", excerpt(&parameter.name))));
            }
            value.clone_from(&parameter.default);
        }
        Ok(values)
    }

    fn argument_value(&mut self, cursor: &mut Cursor) -> Fallible<String> {
        if self.expander.is_alternate {
            if cursor.eat(b'%') {
                return Ok(self.constant(cursor)?.0.to_string());
            }
            if let Some(text) = angled(cursor) {
                return Ok(text);
            }
        }
        argument(cursor)
    }

    pub fn exit_macro(&mut self, span: Span) -> Fallible<RowKind> {
        let depth = self
            .expander
            .exit()
            .ok_or_else(|| Diagnostic::error(Kind::Directive, span, "this is not inside a macro"))?;
        self.conditions.leave_to(depth);
        Ok(RowKind::Directive)
    }

    pub fn purge_macro(&mut self, mut operands: Cursor) -> Fallible<RowKind> {
        let start = operands.position();
        let name = operands.identifier().ok_or_else(|| operands.expected("the name of a macro"))?;
        let message = || format!("there is no macro `{}`", excerpt(name));
        let removed = self.macros.slot(name).take();
        removed
            .map(|_| RowKind::Directive)
            .ok_or_else(|| Diagnostic::error(Kind::Directive, operands.since(start), message()))
    }
}
