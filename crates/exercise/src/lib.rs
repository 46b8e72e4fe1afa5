//! Exercises that check themselves. A teacher's [`Draft`] becomes an [`Exercise`], which holds no answer and
//! travels as a link, and gives each answer a [`Grade`]. docs/exercises.md has the link's format.
//!
//! This crate is internal to gfxasm and may change in any release.

mod case;
mod draft;
mod exercise;
mod grade;
mod program;
mod transcription;

pub use self::case::launch;
pub use self::draft::Draft;
pub use self::exercise::{Exercise, Goal, Kind};
pub use self::grade::{Grade, Objection, Verdict};
