//! `swizzle(MODE, ...)`: the pattern by which `ds_swizzle_b32` exchanges lanes.

use gfxasm_isa::{FFT_SWIZZLE, MASK_SWIZZLE, Packed, QUAD_SWIZZLE, ROTATE_SWIZZLE, SWIZZLE_MODES};

use super::reader::ArgumentReader;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::target::Target;

/// A pattern works within groups of 32 lanes.
const LANE_MASK: u32 = 31;
const LANE_BITS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swizzle {
    /// The lane that each of four neighbours reads.
    Quad([u32; 4]),
    /// Each lane reads lane `(lane & and | or) ^ xor`.
    Masks {
        and: u32,
        or: u32,
        xor: u32,
    },
    Rotate {
        direction: u32,
        lanes: u32,
    },
    Fft(u32),
}

impl Swizzle {
    fn mode(self) -> &'static str {
        match self {
            Swizzle::Quad(_) => "QUAD_PERM",
            Swizzle::Masks { .. } => "BITMASK_PERM",
            Swizzle::Rotate { .. } => "ROTATE",
            Swizzle::Fft(_) => "FFT",
        }
    }

    /// The lane that a lane reads.
    pub fn source(self, lane: u32) -> u32 {
        const GROUP: u32 = LANE_MASK + 1;
        let (group, place) = (lane - lane % GROUP, lane % GROUP);
        match self {
            Swizzle::Quad(lanes) => lane - lane % 4 + lanes[lane as usize % 4],
            Swizzle::Masks { and, or, xor } => group + ((place & and | or) ^ xor),
            Swizzle::Rotate { direction: 0, lanes } => group + (place + lanes) % GROUP,
            Swizzle::Rotate { lanes, .. } => group + (place + GROUP - lanes) % GROUP,
            Swizzle::Fft(mask) => {
                group + (place.reverse_bits() >> (32 - LANE_BITS) >> mask.count_ones() | place & mask)
            }
        }
    }

    fn pack(self, target: Target) -> Option<u32> {
        let arguments = match self {
            Swizzle::Quad(lanes) => QUAD_SWIZZLE.join(&lanes),
            Swizzle::Masks { and, or, xor } => MASK_SWIZZLE.join(&[and, or, xor]),
            Swizzle::Rotate { direction, lanes } => ROTATE_SWIZZLE.join(&[direction, lanes]),
            Swizzle::Fft(pattern) => FFT_SWIZZLE.join(&[pattern]),
        };
        Some(SWIZZLE_MODES.by_name(self.mode(), target.processor)?.value | arguments)
    }

    /// The pattern that accounts for every bit of `packed`, if there is one.
    pub fn unpack(packed: u32, target: Target) -> Option<Swizzle> {
        let ([and, or, xor], [direction, lanes], [pattern]) =
            (MASK_SWIZZLE.split(packed), ROTATE_SWIZZLE.split(packed), FFT_SWIZZLE.split(packed));
        let readings = [
            Swizzle::Masks { and, or, xor },
            Swizzle::Quad(QUAD_SWIZZLE.split(packed)),
            Swizzle::Rotate { direction, lanes },
            Swizzle::Fft(pattern),
        ];
        readings.into_iter().find(|reading| reading.pack(target) == Some(packed))
    }
}

/// Reads a number, or `swizzle(...)`.
pub fn read(reader: &mut ArgumentReader) -> Fallible<u32> {
    if !reader.cursor.eat_call("swizzle") {
        return reader.number("the offset", 0..=i64::from(u16::MAX));
    }
    let last = i64::from(LANE_MASK);
    let pattern = match reader.name("a swizzle mode", &SWIZZLE_MODES)?.name {
        "QUAD_PERM" => Swizzle::Quad(numbers(reader, &QUAD_SWIZZLE)?),
        "BROADCAST" => {
            let size = group_size(reader, 2, last + 1)?;
            let or = reader.next_number("the lane", 0..=i64::from(size) - 1)?;
            Swizzle::Masks { and: LANE_MASK + 1 - size, or, xor: 0 }
        }
        "SWAP" => Swizzle::Masks { and: LANE_MASK, or: 0, xor: group_size(reader, 1, (last + 1) / 2)? },
        "REVERSE" => Swizzle::Masks { and: LANE_MASK, or: 0, xor: group_size(reader, 2, last + 1)? - 1 },
        "ROTATE" => {
            numbers(reader, &ROTATE_SWIZZLE).map(|[direction, lanes]| Swizzle::Rotate { direction, lanes })?
        }
        "FFT" => numbers(reader, &FFT_SWIZZLE).map(|[pattern]| Swizzle::Fft(pattern))?,
        _ => letters(reader)?,
    };
    reader.cursor.expect(b')')?;
    Ok(pattern.pack(reader.target).unwrap_or_default())
}

/// A comma and a number for each part.
fn numbers<const N: usize>(reader: &mut ArgumentReader, mode: &Packed) -> Fallible<[u32; N]> {
    let mut numbers = [0; N];
    for (number, part) in numbers.iter_mut().zip(mode.parts) {
        *number = reader.next_number(part.noun, 0..=part.field.max().into())?;
    }
    Ok(numbers)
}

fn group_size(reader: &mut ArgumentReader, min: i64, max: i64) -> Fallible<u32> {
    reader.cursor.expect(b',')?;
    let start = reader.cursor.position();
    let size = reader.number("the group size", min..=max)?;
    if size.is_power_of_two() {
        return Ok(size);
    }
    Err(Diagnostic::error(Kind::Range, reader.cursor.since(start), "the group size must be a power of two"))
}

/// For each bit of the lane number: force it to `0` or `1`, `p`reserve it or `i`nvert it.
const LETTERS: [(char, [u32; 3]); 4] =
    [('0', [0, 0, 0]), ('1', [0, 1, 0]), ('p', [1, 0, 0]), ('i', [1, 0, 1])];

fn letters(reader: &mut ArgumentReader) -> Fallible<Swizzle> {
    reader.cursor.expect(b',')?;
    let start = reader.cursor.position();
    let text = reader.cursor.string()?;
    let masks = text.chars().try_fold([0; 3], |masks: [u32; 3], letter| {
        let (_, bits) = LETTERS.iter().find(|known| known.0 == letter)?;
        Some([0, 1, 2].map(|at| masks[at] << 1 | bits[at]))
    });
    match masks.filter(|_| text.len() == LANE_BITS as usize) {
        Some([and, or, xor]) => Ok(Swizzle::Masks { and, or, xor }),
        None => Err(Diagnostic::error(
            Kind::Syntax,
            reader.cursor.since(start),
            "a mask is five letters, each 0, 1, p or i",
        )),
    }
}

pub fn text(packed: u32, target: Target) -> String {
    let Some(pattern) = Swizzle::unpack(packed, target) else { return packed.to_string() };
    let (mode, numbers): (&str, Vec<u32>) = match pattern {
        Swizzle::Quad(lanes) => (pattern.mode(), lanes.to_vec()),
        Swizzle::Rotate { direction, lanes } => (pattern.mode(), vec![direction, lanes]),
        Swizzle::Fft(number) => (pattern.mode(), vec![number]),
        Swizzle::Masks { and: LANE_MASK, or: 0, xor } if xor.is_power_of_two() => ("SWAP", vec![xor]),
        Swizzle::Masks { and: LANE_MASK, or: 0, xor } if xor > 0 && (xor + 1).is_power_of_two() => {
            ("REVERSE", vec![xor + 1])
        }
        Swizzle::Masks { and, or, xor } => {
            let size = LANE_MASK + 1 - and;
            if size < 2 || !size.is_power_of_two() || or >= size || xor != 0 {
                return letters_text(packed, [and, or, xor]);
            }
            ("BROADCAST", vec![size, or])
        }
    };
    format!("swizzle({mode},{})", numbers.iter().map(u32::to_string).collect::<Vec<String>>().join(","))
}

/// Masks that say the same thing in a roundabout way have no letters, and are printed as a number.
fn letters_text(packed: u32, masks: [u32; 3]) -> String {
    let letter = |bit: u32| {
        LETTERS.iter().find(|known| known.1 == masks.map(|mask| mask >> bit & 1)).map(|known| known.0)
    };
    match (0..LANE_BITS).rev().map(letter).collect::<Option<String>>() {
        Some(letters) => format!("swizzle(BITMASK_PERM,\"{letters}\")"),
        None => packed.to_string(),
    }
}
