//! One text on several processors, side by side.

pub use crate::translate::{Status, Translation, translate};
