//! The checks, the figures of functions, and two programs compared: for the page, and for the npm package.

mod api;
mod arrows;
mod checker;
mod difference;
mod figures;
mod findings;
mod literal;
mod probe;
mod shape;
mod text;
mod tokens;
