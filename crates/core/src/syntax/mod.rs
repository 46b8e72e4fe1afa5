//! The text of one statement, read without regard to any target.

pub(crate) mod cursor;
pub(crate) mod expression;
pub(crate) mod register;
pub(crate) mod runs;
pub(crate) mod statement;
