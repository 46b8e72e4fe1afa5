//! `.if` and its family.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::syntax::cursor::Cursor;

use super::RowKind;
use super::reader::{Reader, symbol_name};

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

#[derive(Clone, Copy)]
pub(super) enum Conditional {
    /// With whether the test must hold or fail.
    If(Test, bool),
    ElseIf,
    Else,
    End,
}

#[derive(Clone, Copy)]
pub(super) enum Test {
    Zero,
    Negative,
    Positive,
    Defined,
    Blank,
    SameText,
    SameString,
}

impl Conditional {
    pub fn named(name: &str) -> Option<Self> {
        use {Conditional::*, Test::*};
        Some(match name {
            ".if" | ".ifne" => If(Zero, false),
            ".ifeq" => If(Zero, true),
            ".iflt" => If(Negative, true),
            ".ifge" => If(Negative, false),
            ".ifgt" => If(Positive, true),
            ".ifle" => If(Positive, false),
            ".ifdef" => If(Defined, true),
            ".ifndef" | ".ifnotdef" => If(Defined, false),
            ".ifb" => If(Blank, true),
            ".ifnb" => If(Blank, false),
            ".ifc" => If(SameText, true),
            ".ifnc" => If(SameText, false),
            ".ifeqs" => If(SameString, true),
            ".ifnes" => If(SameString, false),
            ".elseif" => ElseIf,
            ".else" => Else,
            ".endif" => End,
            _ => return None,
        })
    }
}

impl Conditions {
    #[inline]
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
}

impl Reader<'_> {
    /// A statement in an arm that is not taken, where only the conditions count.
    pub fn inactive_statement(&mut self, mut cursor: Cursor) -> Fallible<RowKind> {
        let start = cursor.position();
        let name = cursor.identifier().filter(|name| name.starts_with('.'));
        match name.and_then(|name| Conditional::named(&crate::import::lower_case(name))) {
            Some(conditional) => self.conditional(conditional, cursor.since(start), cursor),
            None => Ok(RowKind::Skipped),
        }
    }

    pub fn conditional(
        &mut self,
        conditional: Conditional,
        span: Span,
        operands: Cursor,
    ) -> Fallible<RowKind> {
        if let Conditional::If(test, wanted) = conditional {
            let is_active = self.conditions.is_active();
            let span = self.source_span(span);
            self.conditions.open.push(Condition { span, arm: Arm::Passed, has_else: false });
            return if is_active { self.choose_arm(test, wanted, operands) } else { Ok(RowKind::Skipped) };
        }
        let misplaced = |message| Err(Diagnostic::error(Kind::Directive, span, message));
        let Some(condition) = self.conditions.open.last_mut() else {
            return misplaced("no `.if` comes before this");
        };
        let is_waiting = condition.arm == Arm::Waiting;
        match conditional {
            Conditional::End => drop(self.conditions.open.pop()),
            _ if condition.has_else => return misplaced("this condition already has an `.else`"),
            Conditional::Else => {
                condition.arm = if is_waiting { Arm::Taken } else { Arm::Passed };
                condition.has_else = true;
            }
            _ => {
                condition.arm = Arm::Passed;
                return if is_waiting {
                    self.choose_arm(Test::Zero, false, operands)
                } else {
                    Ok(RowKind::Directive)
                };
            }
        }
        operands.expect_end().map(|()| RowKind::Directive)
    }

    /// If the test has an error, no arm is taken.
    fn choose_arm(&mut self, test: Test, wanted: bool, operands: Cursor) -> Fallible<RowKind> {
        let arm = if self.test(test, operands)? == wanted { Arm::Taken } else { Arm::Waiting };
        if let Some(condition) = self.conditions.open.last_mut() {
            condition.arm = arm;
        }
        Ok(RowKind::Directive)
    }

    fn test(&mut self, test: Test, mut operands: Cursor) -> Fallible<bool> {
        let holds = match test {
            Test::Zero => self.constant(&mut operands)?.0 == 0,
            Test::Negative => self.constant(&mut operands)?.0 < 0,
            Test::Positive => self.constant(&mut operands)?.0 > 0,
            Test::Defined => {
                let name =
                    symbol_name(&mut operands).ok_or_else(|| operands.expected("the name of a symbol"))?;
                self.parsed.symbols.is_defined(name)
            }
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
}
