//! The text of one statement, read without regard to any target.

pub mod cursor;
pub mod expression;
pub mod number;
pub mod register;
pub mod statement;
pub mod word;
