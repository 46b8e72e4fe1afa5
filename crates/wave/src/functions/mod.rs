//! The functions that pseudocode calls. `functions.txt` in the tables declares them, and says what each does.

mod control;
mod division;
mod formats;
mod hardware;
mod math;
mod places;

pub use self::control::*;
pub use self::division::*;
pub use self::formats::*;
pub use self::hardware::*;
pub use self::math::*;
pub use self::places::*;
