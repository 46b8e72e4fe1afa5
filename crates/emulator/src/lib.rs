//! Runs machine code: waves, memory and launches.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

pub mod wave;
