//! The pseudocode of all operations, as the build of the tables has compiled it.

// Every function has the same shape, whatever it needs of that.
#![allow(unused_mut, unused_parens, unused_variables, unused_labels, unused_assignments, clippy::all)]

use gfxasm_isa::Processors;

use super::access::Place;
use super::batch::{Batch, Space};
use super::behaviour::{Behaviour, Extent, Kind, Mention, Start, Variable, With};
use super::bits::{bits, field, set_bits};
use super::context::{Context, Given};
use super::file::{Aligned, LANE_BITS, blend};
use super::float::{Bf6, Bf8, Bf16, F16, Float, Fp4, Fp6, Fp8, Real};
use super::functions;
use super::matrix::{Element, Matrix, Product, Wrapper};
use super::quick::Quick;
use super::register::Register;

include!(env!("BEHAVIOURS"));
