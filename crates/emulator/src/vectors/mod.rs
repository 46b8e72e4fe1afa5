//! Inputs for one instruction: plain ones to try it with, and many, with their results, to test with.

mod bench;
mod cases;
mod inputs;
mod numbers;

pub use self::cases::{Case, Column, Request, Scope, Shown, Vectors};
pub use self::inputs::default_inputs;
