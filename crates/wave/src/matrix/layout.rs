//! Where the elements of a matrix lie in the lanes of a wave.

use gfxasm_isa::Quantity;

use crate::facts::Facts;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Cdna,
    /// Each 16 lanes have their own copy of both factors.
    Gfx11,
    Gfx12,
}

/// The shape of a product, and how a processor spreads it.
#[derive(Clone, Copy)]
pub struct Layout {
    pub family: Family,
    pub lanes: usize,
    pub blocks: usize,
    /// The rows of the first factor, and the columns of the second.
    pub side: usize,
}

/// A lane, and which of the elements in its registers.
#[derive(Clone, Copy)]
pub struct Spot {
    pub lane: usize,
    pub item: usize,
}

impl Layout {
    pub fn new(facts: &Facts, blocks: usize, side: usize) -> Layout {
        let family = [Family::Cdna, Family::Gfx11, Family::Gfx12]
            [Quantity::MatrixLayout.on(facts.target.processor) as usize];
        Layout { family, lanes: facts.lanes, blocks, side }
    }

    /// How many elements of a row or column each lane holds.
    pub fn items(self, depth: usize, element_bits: usize) -> usize {
        match self.family {
            Family::Gfx11 => depth,
            _ => (depth * self.side * self.blocks / self.lanes).max(32 / element_bits),
        }
    }

    /// Element `k` of the first row of the first factor, or of the first column of the second, in the first block.
    pub fn factor(self, k: usize, depth: usize, element_bits: usize) -> Spot {
        let items = self.items(depth, element_bits);
        // Eight registers are laid out as two operands of four.
        let parts = if self.family == Family::Cdna && items * element_bits == 256 { 2 } else { 1 };
        let (part, k, items) = (k / (depth / parts), k % (depth / parts), items / parts);
        let run = self.reordered(k / items, depth / parts / items);
        Spot { lane: run * self.side * self.blocks, item: part * items + k % items }
    }

    /// What to add to a factor's lanes for one of its rows or columns, as the result in lane `reader` uses it.
    pub fn line(self, block: usize, index: usize, reader: usize) -> usize {
        index + if self.family == Family::Gfx11 { reader - reader % self.side } else { block * self.side }
    }

    pub fn result(self, block: usize, row: usize, column: usize, element_bits: usize) -> Spot {
        let runs = self.lanes / self.side;
        let (run, item) = match self.family {
            Family::Gfx11 => (row % runs, row / runs),
            Family::Gfx12 => (self.reordered(row / (self.side / runs), runs), row % (self.side / runs)),
            Family::Cdna if element_bits == 64 => {
                ((row * self.blocks + block) % runs, row * self.blocks / runs)
            }
            Family::Cdna => {
                // Four rows go together, and such tiles fill the lanes before they take more registers.
                let tile = (block * self.side + row) / 4;
                (tile % runs, tile / runs * 4 + row % 4)
            }
        };
        Spot { lane: run * self.side + column, item }
    }

    /// On GFX12, the second and the third of four runs of lanes change places.
    fn reordered(self, run: usize, runs: usize) -> usize {
        if self.family == Family::Gfx12 && runs == 4 { [0, 2, 1, 3][run] } else { run }
    }
}
