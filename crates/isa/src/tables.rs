//! The tables that the build makes from the data files.

use crate::descriptor::*;
use crate::difference::*;
use crate::effect::*;
use crate::enums::*;
use crate::field::*;
use crate::format::*;
use crate::glossary::*;
use crate::hazard::*;
use crate::image::*;
use crate::lanes::*;
use crate::modifier::*;
use crate::number::*;
use crate::operand::*;
use crate::operation::*;
use crate::packed::*;
use crate::precomputed::*;
use crate::processor::*;
use crate::register::*;
use crate::spelling::*;
use crate::symbols::*;
use crate::syntax::*;
use crate::value::*;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
