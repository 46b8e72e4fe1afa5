//! What the tables say of one target, looked up once.

use gfxasm_codec::Target;
use gfxasm_isa::{MODE_REGISTER, Quantity, State, Structure};

use super::bits::ones;
use super::float::Rounding;
use super::floats::{Control, Floats};
use super::register::Register;

/// A field of a structure of up to 128 bits. One that the processor lacks reads as zero.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    low: u32,
    width: u32,
}

impl Bits {
    pub fn of(structure: &Structure, name: &str, target: Target) -> Bits {
        let field = structure.on(target.processor).find(|field| field.name == name);
        field.map_or(Bits::default(), |field| Bits { low: field.low.into(), width: field.width.into() })
    }

    pub fn exists(self) -> bool {
        self.width > 0
    }

    #[inline]
    pub fn get(self, whole: impl Into<u128>) -> u64 {
        (whole.into() >> self.low) as u64 & ones(self.width)
    }

    pub fn with(self, whole: impl Into<u128>, value: u64) -> u128 {
        whole.into() & !(u128::from(ones(self.width)) << self.low)
            | u128::from(value & ones(self.width)) << self.low
    }
}

/// A structure with each field at its default.
pub fn defaults(structure: &Structure, target: Target) -> u128 {
    structure.on(target.processor).map(|field| u128::from(field.default) << field.low).sum()
}

/// The fields of a buffer's descriptor.
pub struct DescriptorBits {
    pub base: Bits,
    pub stride: Bits,
    pub stride_scale: Bits,
    pub swizzle: Bits,
    pub records: Bits,
    pub selects: [Bits; 4],
    pub number_format: Bits,
    pub data_format: Bits,
    pub format: Bits,
    pub element_size: Bits,
    pub index_stride: Bits,
    pub adds_lane: Bits,
    pub range_check: Bits,
}

pub struct Facts {
    pub target: Target,
    pub lanes: usize,
    pub exec: Register,
    pub m0: Register,
    pub flat_scratch: Register,
    pub flat_scratch_shift: u64,
    pub is_lds_bounded: bool,
    pub indexes: Bits,
    pub skips: Bits,
    pub descriptor: DescriptorBits,
}

impl Facts {
    pub fn new(target: Target) -> Facts {
        let register = |state| Register::of_state(state, target).expect("every processor has this register");
        let field = |name| Bits::of(&gfxasm_isa::BUFFER_DESCRIPTOR, name, target);
        Facts {
            target,
            lanes: target.wave().lanes() as usize,
            exec: register(State::Exec),
            m0: register(State::M0),
            flat_scratch: register(State::FlatScratch),
            flat_scratch_shift: Quantity::FlatScratchShift.on(target.processor),
            is_lds_bounded: Quantity::LdsBoundedByM0.on(target.processor) == 1,
            indexes: Bits::of(&MODE_REGISTER, "gpr_idx_en", target),
            skips: Bits::of(&MODE_REGISTER, "vskip", target),
            descriptor: DescriptorBits {
                base: field("base"),
                stride: field("stride"),
                stride_scale: field("stride_scale"),
                swizzle: field("swizzle_enable"),
                records: field("num_records"),
                selects: ["dst_sel_x", "dst_sel_y", "dst_sel_z", "dst_sel_w"].map(field),
                number_format: field("num_format"),
                data_format: field("data_format"),
                format: field("format"),
                element_size: field("element_size"),
                index_stride: field("index_stride"),
                adds_lane: field("add_tid_enable"),
                range_check: field("oob_select"),
            },
        }
    }

    #[inline]
    pub fn has(&self, quantity: Quantity) -> bool {
        quantity.on(self.target.processor) == 1
    }
}

/// What a value of the mode register means for floats.
pub fn floats_in(mode: u32, target: Target) -> Floats {
    const ROUNDINGS: [Rounding; 4] = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::TowardZero];
    let field = |name| Bits::of(&MODE_REGISTER, name, target);
    let control = |rounding, denormals| Control {
        rounding: ROUNDINGS[field(rounding).get(mode) as usize],
        keeps_sources: field(denormals).get(mode) & 1 != 0,
        keeps_results: field(denormals).get(mode) & 2 != 0,
    };
    Floats {
        controls: [
            control("float_round_mode_32", "float_denorm_mode_32"),
            control("float_round_mode_16_64", "float_denorm_mode_16_64"),
            Control::EXACT,
        ],
        is_ieee: field("ieee_mode").get(mode) == 1,
        clamps_nan: !field("dx10_clamp").exists() || field("dx10_clamp").get(mode) == 1,
        saturates: field("fp16_overflow").get(mode) == 1,
        is_fnuz: Quantity::Fp8IsFnuz.on(target.processor) == 1,
        always_scales: Quantity::OmodAlwaysActs.on(target.processor) == 1,
        factor: None,
        clamps: false,
        quick: None,
    }
    .settled()
}
