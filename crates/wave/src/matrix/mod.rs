//! Matrix products.

mod element;
mod layout;

pub use self::element::Element;
use self::layout::{Family, Layout, Spot};
use super::bits::{bits, set_bits};
use super::context::Context;
use super::file::Row;
use super::float::power_of_two;
use super::floats::{Control, Floats};
use super::modifiers;

/// The elements that share one scale.
const SCALED_RUN: usize = 32;

pub struct Product {
    pub blocks: usize,
    pub rows: usize,
    pub columns: usize,
    pub depth: usize,
    /// The two factors and the addend.
    pub sources: [Matrix; 3],
    /// The first slot of the result's old value, and of the result, which comes last.
    pub old: usize,
    pub result: usize,
}

pub struct Matrix {
    /// The first of its inputs.
    pub input: usize,
    pub element: Element,
    pub wrapper: Wrapper,
}

/// With the input that holds the indices or the scales.
#[derive(Clone, Copy)]
pub enum Wrapper {
    None,
    Expand(usize),
    Scaled(usize),
}

impl Product {
    pub fn run(&self, context: &mut Context) {
        let mut results: Vec<Row> = vec![[0; 64]; context.given.slots.len() - self.result];
        let layout = Layout::new(context.facts, self.blocks, self.rows);
        let (Some(left), Some(right)) = (self.factor(context, layout, 0), self.factor(context, layout, 1))
        else {
            return context.refuse("`cbsz`, `abid` or `blgp` has a value that means nothing here");
        };
        let (element, mut floats) = (self.sources[2].element, *context.floats);
        if self.sources[0].element.bits() == 32 {
            floats.controls = [Control::EXACT; 3];
        }
        // On GFX11 a 16-bit element has a register to itself.
        let pitch = if layout.family == Family::Gfx11 { 32 } else { element.bits() };
        let start = if pitch > element.bits() && flag(context, "op_sel", 2) { 16 } else { 0 };
        let (negates, is_absolute) =
            (flag(context, "neg_lo", 2) || flag(context, "neg", 2), flag(context, "neg_hi", 2));
        for (block, row, column) in (0..self.blocks * self.rows * self.columns).map(|index| {
            (index / self.columns / self.rows, index / self.columns % self.rows, index % self.columns)
        }) {
            let Spot { lane, item } = layout.result(block, row, column, element.bits());
            let (dword, low) = (item * pitch / 32, (item * pitch % 32 + start) as u32);
            let pair =
                |first: usize| [0, element.bits() / 64].map(|more| context.input(first + dword + more)[lane]);
            let addend =
                element.value(&floats, bits(&pair(self.sources[2].input), low, element.bits() as u32), true);
            let addend = if is_absolute { addend.abs() } else { addend };
            let terms =
                left[layout.line(block, row, lane)].iter().zip(&right[layout.line(block, column, lane)]);
            let sum = terms.fold(if negates { -addend } else { addend }, |sum, (a, b)| match element {
                Element::F64 => a.mul_add(*b, sum),
                _ => sum + a * b,
            });
            let mut dwords = if pitch < 32 { [results[dword][lane], 0] } else { pair(self.old) };
            set_bits(
                &mut dwords,
                low,
                element.bits() as u32,
                element.stored(&floats, sum, context.given.clamps),
            );
            (0..element.bits().div_ceil(32)).for_each(|index| results[dword + index][lane] = dwords[index]);
        }
        for (slot, row) in context.given.slots[self.result..].iter().zip(&results) {
            context.file.put(slot.row, row, context.active());
        }
    }

    /// Each row of the first factor, or column of the second, by the number that [`Layout::line`] gives it.
    fn factor(&self, context: &Context, layout: Layout, side: usize) -> Option<Vec<Vec<f64>>> {
        let (matrix, floats) = (&self.sources[side], context.floats);
        let control = modifier(context, ["cbsz", "blgp"][side]);
        let element =
            if matrix.element == Element::F8f6f4 { *Element::CHOICES.get(control)? } else { matrix.element };
        let is_sparse = matches!(matrix.wrapper, Wrapper::Expand(_));
        let shares = matrix.element != Element::F8f6f4 && element != Element::F64 && !is_sparse;
        let source_lanes = if shares {
            self.shared_lanes(context, side, control)?
        } else {
            std::array::from_fn(|lane| lane)
        };
        let depth = if is_sparse { self.depth / 2 } else { self.depth };
        let items = layout.items(depth, element.bits());
        let values = values(context, floats, matrix.input, element, items, side);
        let spots = Vec::from_iter((0..depth).map(|k| layout.factor(k, depth, element.bits())));
        let (index_set, scale_byte) = (
            index_set(context, items),
            flag(context, "op_sel", side) as u32 + 2 * flag(context, "op_sel_hi", side) as u32,
        );
        let line = |first: usize| {
            let mut line = vec![0.0; self.depth];
            for (k, spot) in spots.iter().enumerate() {
                let lane = source_lanes[first + spot.lane];
                let value = values[lane * items + spot.item];
                match matrix.wrapper {
                    Wrapper::None => line[k] = value,
                    Wrapper::Expand(input) => {
                        let indices = context.input(input)[lane];
                        line[k / 2 * 4 + (indices >> (2 * (index_set * items + spot.item)) & 3) as usize] +=
                            value;
                    }
                    Wrapper::Scaled(input) => {
                        let scales = context.input(input)[first + k / SCALED_RUN * self.rows];
                        let exponent = (scales >> (8 * scale_byte)) as u8;
                        line[k] = if exponent == u8::MAX {
                            f64::NAN
                        } else {
                            value * power_of_two(i32::from(exponent) - 127)
                        };
                    }
                }
            }
            line
        };
        Some(
            (0..if layout.family == Family::Gfx11 { layout.lanes } else { self.blocks * self.rows })
                .map(line)
                .collect(),
        )
    }

    /// The lane that stands in for each lane of a factor, by `cbsz` and `abid`, or by `blgp`.
    fn shared_lanes(&self, context: &Context, side: usize, control: usize) -> Option<[usize; 64]> {
        let block = modifier(context, "abid");
        if side == 0 {
            let (size, is_valid) = (self.rows, 1 << control <= self.blocks && block < 1 << control);
            let run = size << control;
            return is_valid
                .then(|| std::array::from_fn(|lane| lane - lane % run + block * size + lane % size));
        }
        Some(std::array::from_fn(|lane| match control {
            0 => lane,
            1 | 2 => lane % 32 + 32 * (control - 1),
            3 => (lane + 16) % 64,
            _ => lane % 16 + 16 * (control - 4),
        }))
    }
}

/// The items of each lane in turn, with their signs as the modifiers ask.
fn values(
    context: &Context,
    floats: &Floats,
    input: usize,
    element: Element,
    items: usize,
    side: usize,
) -> Vec<f64> {
    let is_set = ["neg_lo", "neg_hi"].map(|name| flag(context, name, side) || flag(context, "neg", side));
    let (width, mut values) = (element.bits(), Vec::new());
    for lane in 0..context.facts.lanes {
        let dwords =
            Vec::from_iter((0..(items * width).div_ceil(32)).map(|index| context.input(input + index)[lane]));
        values.extend((0..items).map(|item| {
            let value = element.value(floats, bits(&dwords, (item * width) as u32, width as u32), is_set[0]);
            if is_set[item % 2] && !element.is_either_sign() { -value } else { value }
        }));
    }
    values
}

/// Which of the sets of indices in a register a sparse matrix uses.
fn index_set(context: &Context, items: usize) -> usize {
    let picked = if modifier(context, "cbsz").is_multiple_of(4) { modifier(context, "abid") } else { 0 };
    (picked + modifier(context, "index_key")) % (16 / items).max(1)
}

fn modifier(context: &Context, name: &str) -> usize {
    modifiers::value(&context.given.instruction, name).unwrap_or(0) as usize
}

fn flag(context: &Context, name: &str, position: usize) -> bool {
    modifier(context, name) >> position & 1 != 0
}
