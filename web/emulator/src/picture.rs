//! A part of memory as pixels.

use gfxasm_emulator::Machine;
use gfxasm_emulator::value::{Class, Type};
use serde::Serialize;
use tsify::Tsify;

use crate::memory::{Part, areas, bits_of, read};
use crate::numbers::cell_bytes;

/// It is made anew after each step.
const MOST_PIXELS: usize = 1 << 20;
/// Every browser can draw a canvas with sides this long.
const LONGEST_SIDE: usize = 4096;

#[derive(Serialize, Tsify)]
pub struct Picture {
    width: usize,
    /// Red, green, blue and alpha, for whole rows.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pixels: Vec<u8>,
    /// How to read it.
    legend: String,
}

/// Bits and bytes are colours. Numbers are greys, from the least to the greatest.
pub fn picture(machine: &Machine, part: &Part) -> Option<Picture> {
    let area = areas(machine).into_iter().nth(part.area)?;
    let (element, width) = (part.cell_type(&area), part.width.clamp(1, LONGEST_SIDE));
    let is_colour = element.class == Class::Bits || element.bytes == 1;
    let pixel = if is_colour { cell_bytes(element) } else { element.bytes };
    let bytes =
        read(machine, part.area, part.offset, pixel * width * (MOST_PIXELS / width).min(LONGEST_SIDE));
    let values = bytes.chunks(pixel).map(bits_of);
    let (mut pixels, mut legend) = if is_colour { colours(values) } else { greys(element, values) };
    pixels.resize(pixels.len().next_multiple_of(4 * width), 0);
    if part.offset + bytes.len() < area.size {
        legend += &format!(" It ends at byte {}.", part.offset + bytes.len());
    }
    Some(Picture { width, pixels, legend })
}

fn colours(values: impl Iterator<Item = u64>) -> (Vec<u8>, String) {
    let pixels = values.flat_map(|bits| (bits as u32 | 0xff00_0000).to_le_bytes());
    (pixels.collect(), "Each dword is a pixel: red, green and blue, from its lowest byte up.".to_owned())
}

fn greys(element: Type, values: impl Iterator<Item = u64>) -> (Vec<u8>, String) {
    let numbers = Vec::from_iter(values.map(|bits| match element.class {
        Class::Signed => element.extended(bits) as i64 as f64,
        Class::Unsigned => bits as f64,
        _ => element.to_float(bits),
    }));
    let finite = || numbers.iter().copied().filter(|number| number.is_finite());
    let (least, most) = (finite().reduce(f64::min).unwrap_or(0.0), finite().reduce(f64::max).unwrap_or(0.0));
    let pixels = numbers.iter().flat_map(|number| {
        let grey = ((number - least) / (most - least) * 255.0) as u8;
        if number.is_finite() { [grey, grey, grey, 255] } else { [255, 0, 0, 255] }
    });
    let red = if finite().count() < numbers.len() { " Red is infinite, or not a number." } else { "" };
    (pixels.collect(), format!("Black is {:?} and white is {:?}.{red}", least as f32, most as f32))
}
