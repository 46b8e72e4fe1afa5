//! The functions with which a compiler counts a kernel's registers. Their values depend on the processor.

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Operator;
use gfxasm_codec::syntax::word::is_word_byte;
use gfxasm_isa::Quantity;

use super::builder::Builder;
use crate::limits;
use crate::symbols::Term;

const MOST_CALLS: usize = 64;

/// Each with the number of its arguments.
const FUNCTIONS: [(&str, usize, Function); 2] =
    [("extrasgprs", 3, Function::ReservedSgprs), ("totalnumvgprs", 2, Function::AllVgprs)];

#[derive(Clone, Copy)]
enum Function {
    ReservedSgprs,
    AllVgprs,
}

/// An expression that may call them. Each call, from the last to the first, is worked out and gives way to a
/// symbol of the same length, so that the parser needs no processor and all spans hold.
pub(super) fn expression(cursor: &mut Cursor, target: Target, out: &mut Builder) -> Fallible<(Term, Span)> {
    let (base, mut text) = (cursor.position(), cursor.rest().to_owned());
    let mut calls = 0;
    while let Some((start, (name, count, function))) = last_call(&text) {
        let mut call = Cursor::new(&text[start..], base + start);
        call.eat_call(name);
        let mut arguments = vec![out.expression(&mut call)?.0.term];
        while call.eat(b',') {
            arguments.push(out.expression(&mut call)?.0.term);
        }
        call.expect(b')')?;
        let span = call.since(base + start);
        if arguments.len() != count {
            return Err(Diagnostic::error(
                Kind::OperandCount,
                span,
                format!("`{name}` takes {count} arguments"),
            ));
        }
        calls += 1;
        if calls > MOST_CALLS {
            return Err(limits::exceeded(span, "this line has too many calls", MOST_CALLS.to_string()));
        }
        let (result, stand_in) = (function.apply(&arguments, target, out), format!(".L${calls}"));
        out.parsed.symbols.assign(&stand_in, result, None, out.reporter.statement, span)?;
        let length = span.range().len();
        text.replace_range(start..start + length, &format!("{stand_in:length$}"));
    }
    let mut plain = Cursor::new(&text, base);
    let term = out.expression(&mut plain)?.0.term;
    let span = Span::new(base, base + cursor.rest()[..plain.position() - base].trim_end().len());
    cursor.advance(span.range().len());
    Ok((term, span))
}

fn last_call(text: &str) -> Option<(usize, (&'static str, usize, Function))> {
    let last = |entry: &(&'static str, usize, Function)| {
        let starts_word = |at: usize| !text[..at].bytes().next_back().is_some_and(is_word_byte);
        let mut places = text.rmatch_indices(entry.0).map(|found| found.0);
        places
            .find(|&at| starts_word(at) && Cursor::new(&text[at..], 0).eat_call(entry.0))
            .map(|at| (at, *entry))
    };
    FUNCTIONS.iter().filter_map(last).max_by_key(|found| found.0)
}

impl Function {
    fn apply(self, arguments: &[Term], target: Target, out: &mut Builder) -> Term {
        let quantity = |quantity: Quantity| Term::Constant(quantity.on(target.processor) as i64);
        let mut node =
            |operator, left, right| Term::Node(out.parsed.symbols.store.add_node(operator, [left, right]));
        match self {
            Function::ReservedSgprs => {
                let reserved =
                    [Quantity::ReservedVcc, Quantity::ReservedFlatScratch, Quantity::ReservedXnackMask];
                arguments.iter().zip(reserved).fold(
                    quantity(Quantity::ReservedAlways),
                    |most, (&is_used, reserved)| {
                        let is_used = node(Operator::Both, is_used, Term::Constant(1));
                        let count = node(Operator::Multiply, is_used, quantity(reserved));
                        node(Operator::Max, most, count)
                    },
                )
            }
            Function::AllVgprs if Quantity::AccumulatorBlock.on(target.processor) == 0 => {
                node(Operator::Max, arguments[0], arguments[1])
            }
            Function::AllVgprs => {
                let (accumulators, vectors) = (arguments[0], arguments[1]);
                let first = node(Operator::AlignTo, vectors, quantity(Quantity::AccumulatorBlock));
                let (end, are_used) = (
                    node(Operator::Add, first, accumulators),
                    node(Operator::Both, accumulators, Term::Constant(1)),
                );
                let end = node(Operator::Multiply, end, are_used);
                node(Operator::Max, end, vectors)
            }
        }
    }
}
