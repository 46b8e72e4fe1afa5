//! Gives a loaded module back what its source had: a symbol for each address that its code and data hold.

mod addresses;
mod code;
mod places;
mod selection;
mod sums;

pub use self::addresses::{SLOTS, Unfollowed, unlink};
pub use self::code::{Piece, Step, pieces};
pub use self::selection::Selection;
