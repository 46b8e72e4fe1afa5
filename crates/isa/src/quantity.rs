//! The numbers that kernels and code objects depend on.

use crate::enums::Quantity;
use crate::processor::Processor;
use crate::tables::QUANTITIES;

impl Quantity {
    pub fn on(self, processor: &Processor) -> u64 {
        QUANTITIES[self as usize][processor.index()].into()
    }
}
