//! Runs a launch: to its end on many threads, or step by step on one.

mod footprint;
mod group;
mod history;
mod inspect;
mod notes;
mod parallel;
mod running;
mod state;
mod stepping;
mod usage;

pub use self::footprint::Footprint;
pub(crate) use self::group::Group;
pub use self::inspect::{RegisterValues, SentValues};
pub use self::running::{Machine, Traced};
pub use self::stepping::Pause;
