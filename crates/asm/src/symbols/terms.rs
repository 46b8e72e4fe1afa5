//! Turns an expression into a term: a number, or something in the symbol table that waits for one.

use gfxasm_codec::diagnostic::{Fallible, Span};
use gfxasm_codec::syntax::expression::{Builder, Operator, Symbols};
use gfxasm_object::RelocationType;

use super::store::{Place, SymbolId, Term};
use super::table::SymbolTable;
use crate::limits::check_deferred;

/// An expression as read.
#[derive(Clone, Copy)]
pub(crate) struct Expression {
    pub term: Term,
    /// Whether LLVM would measure it from its own address if it were an instruction's literal.
    pub is_relative: bool,
    pub blocker: Option<SymbolId>,
}

/// Folds what is constant and stores the rest in the table.
pub(crate) struct TermBuilder<'t> {
    pub table: &'t mut SymbolTable,
    /// What `.` means.
    pub here: Place,
    pub used_here: bool,
}

impl Builder for TermBuilder<'_> {
    type Value = Expression;

    fn number(&mut self, value: i64) -> Expression {
        Expression { term: Term::Constant(value), is_relative: false, blocker: None }
    }

    fn symbol(&mut self, name: &str, specifier: &str, span: Span) -> Fallible<Expression> {
        let specifier =
            (!specifier.is_empty()).then(|| RelocationType::parse(specifier, span)).transpose()?;
        if let (None, Some(value)) = (specifier, self.table.constant(name)) {
            return Ok(self.number(value));
        }
        check_deferred(self.table.store.size(), span)?;
        self.used_here |= name == ".";
        let id = self.table.reference(name, self.here, span)?;
        let blocker = self.table.store.blocker_of(id);
        Ok(Expression {
            term: Term::Symbol(id, specifier),
            is_relative: !specifier.is_some_and(RelocationType::is_absolute),
            blocker,
        })
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [Expression; 2],
        span: Span,
    ) -> Fallible<Expression> {
        if let (Term::Constant(left), Term::Constant(right)) = (left.term, right.term) {
            return Ok(self.number(operator.apply(left, right, span)?));
        }
        check_deferred(self.table.store.size(), span)?;
        let is_relative = operator != Operator::Subtract && (left.is_relative || right.is_relative);
        Ok(Expression {
            term: Term::Node(self.table.store.add_node(operator, [left.term, right.term])),
            is_relative,
            blocker: left.blocker.or(right.blocker),
        })
    }

    fn prefixed(
        &mut self,
        left: i64,
        operator: Operator,
        right: Expression,
        span: Span,
    ) -> Fallible<Expression> {
        let sides = [self.number(left), right];
        Ok(Expression { is_relative: right.is_relative, ..self.binary(operator, sides, span)? })
    }

    fn called(&mut self, result: Expression) -> Expression {
        Expression { is_relative: false, ..result }
    }
}
