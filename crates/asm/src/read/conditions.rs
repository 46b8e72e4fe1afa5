//! `.if` and its family.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::syntax::cursor::Cursor;

use super::arguments::expect_symbol;
use super::builder::Builder;
use super::directive::{Conditional, Directive, Test};
use crate::row::RowKind;

#[derive(Default)]
pub(super) struct Conditions {
    open: Vec<Condition>,
}

struct Condition {
    span: Span,
    arm: Arm,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    Taken,
    /// No arm has been taken yet.
    Waiting,
    /// An earlier arm was taken, or the whole condition is itself left out.
    Passed,
}

impl Conditions {
    pub fn is_active(&self) -> bool {
        self.open.last().is_none_or(|condition| condition.arm == Arm::Taken)
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn leave_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub fn innermost(&self) -> Option<Span> {
        self.open.last().map(|condition| condition.span)
    }

    /// A statement in an arm that is not taken, where only the conditions count.
    pub fn inactive_statement(&mut self, mut cursor: Cursor, out: &mut Builder) -> Fallible<RowKind> {
        let start = cursor.position();
        let name = cursor.identifier().filter(|name| name.starts_with('.'));
        match name.and_then(Directive::named) {
            Some(Directive::Conditional(conditional)) => {
                self.read(conditional, cursor.since(start), cursor, out)
            }
            _ => Ok(RowKind::Skipped),
        }
    }

    pub fn read(
        &mut self,
        conditional: Conditional,
        span: Span,
        operands: Cursor,
        out: &mut Builder,
    ) -> Fallible<RowKind> {
        if let Conditional::If(test, wanted) = conditional {
            let is_active = self.is_active();
            let span = out.reporter.source_span(span);
            self.open.push(Condition { span, arm: Arm::Passed, has_else: false });
            return if is_active {
                self.choose_arm(test, wanted, operands, out)
            } else {
                Ok(RowKind::Skipped)
            };
        }
        let misplaced = |message| Err(Diagnostic::error(Kind::Directive, span, message));
        let Some(condition) = self.open.last_mut() else {
            return misplaced("no `.if` comes before this");
        };
        let is_waiting = condition.arm == Arm::Waiting;
        match conditional {
            Conditional::End => drop(self.open.pop()),
            _ if condition.has_else => return misplaced("this condition already has an `.else`"),
            Conditional::Else => {
                condition.arm = if is_waiting { Arm::Taken } else { Arm::Passed };
                condition.has_else = true;
            }
            _ => {
                condition.arm = Arm::Passed;
                return if is_waiting {
                    self.choose_arm(Test::Zero, false, operands, out)
                } else {
                    Ok(RowKind::Directive)
                };
            }
        }
        operands.expect_end().map(|()| RowKind::Directive)
    }

    /// If the test has an error, no arm is taken.
    fn choose_arm(
        &mut self,
        test: Test,
        wanted: bool,
        operands: Cursor,
        out: &mut Builder,
    ) -> Fallible<RowKind> {
        let arm = if holds(test, operands, out)? == wanted { Arm::Taken } else { Arm::Waiting };
        if let Some(condition) = self.open.last_mut() {
            condition.arm = arm;
        }
        Ok(RowKind::Directive)
    }
}

fn holds(test: Test, mut operands: Cursor, out: &mut Builder) -> Fallible<bool> {
    let holds = match test {
        Test::Zero => out.constant(&mut operands)?.0 == 0,
        Test::Negative => out.constant(&mut operands)?.0 < 0,
        Test::Positive => out.constant(&mut operands)?.0 > 0,
        Test::Defined => out.parsed.symbols.is_defined(expect_symbol(&mut operands)?.0),
        Test::Blank => return Ok(operands.at_end()),
        Test::SameText => {
            let sides = operands.rest().split_once(',');
            let (left, right) =
                sides.ok_or_else(|| operands.expected("two texts with a comma between them"))?;
            return Ok(left.trim() == right.trim());
        }
        Test::SameString => {
            let left = operands.string()?;
            operands.expect(b',')?;
            left == operands.string()?
        }
    };
    operands.expect_end().map(|()| holds)
}
