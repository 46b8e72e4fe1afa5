//! Inputs for one instruction: plain ones to try it with, and many, with their results, to test with.

mod inputs;

pub use self::inputs::default_inputs;
