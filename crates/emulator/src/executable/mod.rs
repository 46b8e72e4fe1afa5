//! A program that is ready to run, and the ways to make one.

mod data;
mod object;
mod text;

pub use self::data::{Executable, Kernel, Parameter};
pub use self::text::{Prepared, prepare};
