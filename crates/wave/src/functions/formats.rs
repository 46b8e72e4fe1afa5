//! The conversions of formatted buffer accesses.

use gfxasm_isa::{DATA_FORMATS, NUMBER_FORMATS, SPLIT_FORMAT, UNIFIED_FORMATS};

use crate::access::{Location, Place};
use crate::bits::{field, ones};
use crate::buffer::InBuffer;
use crate::context::Context;
use crate::float::{F16, Float, Format, Rounding, Specials};

/// The select of the first stored component. Those below it give the numbers 0 and 1.
const FIRST_COMPONENT: u64 = 4;

/// How the elements of a buffer are stored.
struct Layout {
    /// The bits of each component, from the lowest.
    widths: Vec<u32>,
    number: Number,
    /// What each component of the registers stands for.
    selects: [u64; 4],
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Normalized {
        is_signed: bool,
    },
    /// From -1 to 1 in steps that miss zero.
    Symmetric,
    Scaled {
        is_signed: bool,
    },
    Integer {
        is_signed: bool,
    },
    Float,
}

pub fn load_component(context: &mut Context, _: usize, place: &InBuffer, index: u32) -> u32 {
    load::<f32>(context, place, index)
}

pub fn load_half(context: &mut Context, _: usize, place: &InBuffer, index: u32) -> u32 {
    load::<F16>(context, place, index) & u32::from(u16::MAX)
}

pub fn store_component(
    context: &mut Context,
    _: usize,
    place: &InBuffer,
    index: u32,
    count: u32,
    value: u32,
) {
    store::<f32>(context, place, index, count, value);
}

pub fn store_half(context: &mut Context, _: usize, place: &InBuffer, index: u32, count: u32, value: u32) {
    store::<F16>(context, place, index, count, value & u32::from(u16::MAX));
}

fn load<F: Float>(context: &mut Context, place: &InBuffer, index: u32) -> u32 {
    let Some(layout) = Layout::of(context, place) else { return 0 };
    let select = layout.selects[index as usize];
    let stored = select.checked_sub(FIRST_COMPONENT).map(|component| component as usize);
    let Some((byte, size, shift, width)) = stored.and_then(|component| layout.locate(place, component))
    else {
        // A descriptor's fourth component is 1 where the format has none.
        let is_one =
            select == 1 || (stored == Some(3) && layout.widths.len() < 4 && layout.is_in_range(place));
        return match layout.number {
            Number::Integer { .. } => is_one.into(),
            _ => F::nearest(is_one.into()).bits() as u32,
        };
    };
    let bits = context.load(place, byte, size) >> shift & ones(width);
    let whole = |is_signed| if is_signed { field(bits as i64, width) } else { bits as i64 };
    let value = match layout.number {
        Number::Integer { is_signed } => return whole(is_signed) as u32,
        Number::Float if width == F::FORMAT.width() => return bits as u32,
        Number::Float => small_float(width).decode(bits),
        Number::Scaled { is_signed } => whole(is_signed) as f64,
        Number::Normalized { is_signed } => {
            (whole(is_signed) as f64 / ones(width - u32::from(is_signed)) as f64).max(-1.0)
        }
        Number::Symmetric => (2 * whole(true) + 1) as f64 / ones(width) as f64,
    };
    let rounding = if layout.number == Number::Float { Rounding::TowardZero } else { Rounding::Nearest };
    F::FORMAT.encode(value, rounding, false) as u32
}

fn store<F: Float>(context: &mut Context, place: &InBuffer, index: u32, count: u32, bits: u32) {
    let Some(layout) = Layout::of(context, place) else { return };
    if layout.widths.len() > count as usize {
        return context.refuse("processors differ in what they store for the components that it leaves out");
    }
    if layout.selects[..layout.widths.len()].iter().zip(FIRST_COMPONENT..).any(|(select, own)| *select != own)
    {
        return context.refuse("stores through a descriptor that reorders components are not emulated");
    }
    let Some((byte, size, shift, width)) = layout.locate(place, index as usize) else { return };
    let value = F::of_bits(bits.into()).value();
    let range = |is_signed| {
        if is_signed { (-1 << (width - 1), ones(width - 1) as i64) } else { (0, ones(width) as i64) }
    };
    let limited = |whole: i64, is_signed| whole.clamp(range(is_signed).0, range(is_signed).1) as u64;
    let stored = match layout.number {
        Number::Integer { is_signed: true } => limited(field(bits.into(), F::FORMAT.width()), true),
        Number::Integer { is_signed } => limited(bits.into(), is_signed),
        Number::Float if width == F::FORMAT.width() => bits.into(),
        Number::Float => {
            let has_no_sign = small_float(width).width() > width;
            small_float(width).encode(
                if has_no_sign && value <= 0.0 { 0.0 } else { value },
                Rounding::TowardZero,
                false,
            )
        }
        Number::Normalized { is_signed } => {
            limited((value.clamp(-1.0, 1.0) * range(is_signed).1 as f64).round_ties_even() as i64, is_signed)
        }
        Number::Scaled { .. } | Number::Symmetric => {
            return context.refuse("this number format can only be loaded");
        }
    };
    let others =
        if width == 8 * size { 0 } else { context.load(place, byte, size) & !(ones(width) << shift) };
    context.store(place, byte, size, others | (stored & ones(width)) << shift);
}

/// Those of 10 and 11 bits are 16-bit floats with no sign and a shorter fraction.
fn small_float(width: u32) -> Format {
    match width {
        32 => f32::FORMAT,
        16 => F16::FORMAT,
        _ => Format {
            exponent_bits: 5,
            fraction_bits: width.saturating_sub(5).max(1),
            specials: Specials::Ieee,
        },
    }
}

impl Layout {
    /// `None` for a descriptor that is not bound, and after a fault.
    fn of(context: &mut Context, place: &InBuffer) -> Option<Layout> {
        let (fields, processor) = (&context.facts.descriptor, context.facts.target.processor);
        let (typed, get) =
            (context.given.addressing.format, |field: crate::facts::Bits| field.get(place.descriptor) as u32);
        let names = if fields.format.exists() {
            let name = UNIFIED_FORMATS.by_value(typed.unwrap_or(get(fields.format)), processor);
            name.map(|one| one.name.rsplit_once('_').unwrap_or((one.name, "")))
        } else {
            let [data, number] = typed.map_or([get(fields.data_format), get(fields.number_format)], |both| {
                SPLIT_FORMAT.split(both)
            });
            let names =
                DATA_FORMATS.by_value(data, processor).zip(NUMBER_FORMATS.by_value(number, processor));
            names.map(|(data, number)| (data.name, number.name))
        };
        if names.is_some_and(|names| names.0 == "INVALID") {
            return None;
        }
        let layout = names.and_then(|(data, number)| Layout::named(data, number));
        let Some(mut layout) = layout else {
            context.refuse("its buffer format is not a valid one");
            return None;
        };
        let own = |index: usize| if index < layout.widths.len() { FIRST_COMPONENT + index as u64 } else { 0 };
        layout.selects =
            std::array::from_fn(
                |index| if typed.is_some() { own(index) } else { get(fields.selects[index]).into() },
            );
        Some(layout)
    }

    /// A format's name lists its components from the highest bits down.
    fn named(data: &str, number: &str) -> Option<Layout> {
        let widths = data.rsplit('_').map(|width| width.parse().ok()).collect::<Option<_>>()?;
        let is_signed = number.starts_with('S');
        let number = match number {
            "UNORM" | "SNORM" => Number::Normalized { is_signed },
            "USCALED" | "SSCALED" => Number::Scaled { is_signed },
            "UINT" | "SINT" => Number::Integer { is_signed },
            "SNORM_OGL" => Number::Symmetric,
            "FLOAT" => Number::Float,
            _ => return None,
        };
        Some(Layout { widths, number, selects: [0; 4] })
    }

    /// An element is in range only as a whole.
    fn is_in_range(&self, place: &InBuffer) -> bool {
        !matches!(place.locate(self.widths.iter().sum::<u32>() / 8 - 1, 1), Location::Nowhere)
    }

    /// The offset and size of the bytes that hold a component, and its lowest bit and width there.
    fn locate(&self, place: &InBuffer, component: usize) -> Option<(u32, u32, u32, u32)> {
        let width = *self.widths.get(component).filter(|_| self.is_in_range(place))?;
        let low: u32 = self.widths[..component].iter().sum();
        Some(if width % 8 == 0 { (low / 8, width / 8, 0, width) } else { (0, 4, low, width) })
    }
}
