//! A line of pseudocode, as it is written.

use std::ops::Range;

pub struct Expression {
    /// Its place in its line.
    pub span: Range<usize>,
    pub kind: Kind,
}

pub enum Kind {
    Integer(i128),
    Float(f64),
    Name(String),
    Call(String, Vec<Expression>),
    /// `x.f32`, or a field of the mode register.
    View(Box<Expression>, String),
    /// `x[i]`
    Index(Box<Expression>, Box<Expression>),
    /// `x[7:0]`
    Bits(Box<Expression>, u32, u32),
    /// `x[16x4]`
    Matrix(Box<Expression>, [u32; 2]),
    /// `x@k`
    InLane(Box<Expression>, Box<Expression>),
    Unary(&'static str, Box<Expression>),
    Binary(&'static str, Box<Expression>, Box<Expression>),
    Choice(Box<[Expression; 3]>),
    Sum(Counter, Box<Expression>),
}

/// `i in 0..3`, which includes 3.
pub struct Counter {
    pub name: String,
    pub first: i128,
    pub last: i128,
}

pub enum Statement {
    Assign(Expression, Expression),
    Call(Expression),
    For(Counter, Vec<Statement>),
    When(Expression, Vec<Statement>),
    /// Goes with the `when` of the line above.
    Else(Option<Expression>, Vec<Statement>),
    /// The words after `with`.
    With(String),
    Nothing,
}

impl Expression {
    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }
}
