//! A kernel descriptor's bytes from the values of its directives, and back.

use gfxasm_codec::{Target, Wave};
use gfxasm_isa::KernelRole::{self, *};
use gfxasm_isa::{KERNEL_DESCRIPTOR, KernelField, Quantity};

use crate::identity::Identity;

/// What follows a kernel's name in that of its descriptor.
pub const SUFFIX: &str = ".kd";

/// A directive, and its value.
pub type Stated = (&'static KernelField, i64);

/// Why some directives give no descriptor.
#[derive(Debug)]
pub struct Fault {
    /// The place of the directive that is to blame, unless it is the block as a whole.
    pub directive: Option<usize>,
    pub message: String,
}

struct Encoder<'a> {
    stated: &'a [Stated],
    identity: Identity,
}

/// The descriptor, with zero for the distance to its code.
pub fn encode(stated: &[Stated], identity: Identity) -> Result<Vec<u8>, Fault> {
    let (encoder, mut bytes) = (Encoder { stated, identity }, vec![0; KERNEL_DESCRIPTOR.size]);
    if let Some(&(field, _)) = stated.iter().find(|(_, value)| *value < 0) {
        return Err(encoder.fault(field, "cannot be negative".to_owned()));
    }
    for field in KERNEL_DESCRIPTOR.on(identity.target.processor) {
        field.set(&mut bytes, encoder.bits(field)?);
    }
    Ok(bytes)
}

/// The values of all directives. They give the same bytes again only if some values do.
pub fn decode(bytes: &[u8], identity: Identity) -> Vec<Stated> {
    let (target, processor) = (identity.target, identity.target.processor);
    let value = |field: &KernelField| match field.role {
        Some(Vgprs) => (field.get(bytes) + 1) * vgpr_block(target, wave(bytes, target)),
        Some(Accumulators) => (field.get(bytes) + 1) * Quantity::AccumulatorBlock.on(processor),
        Some(ReserveXnackMask) => identity.may_use_xnack().into(),
        _ if field.width == 0 => field.default.into(),
        _ => field.get(bytes),
    };
    let fields = KERNEL_DESCRIPTOR.on(processor).filter(|field| field.role != Some(Entry));
    let mut stated = Vec::from_iter(fields.map(|field| (field, value(field) as i64)));
    let Some(sgprs) = KERNEL_DESCRIPTOR.by_role(Sgprs, processor).filter(|field| field.width > 0) else {
        return stated;
    };
    // Whatever is reserved leaves room for an edit to use it, so as little as possible is given up.
    for given_up in [&[][..], &[ReserveFlatScratch], &[ReserveFlatScratch, ReserveVcc]] {
        let set = |stated: &mut [Stated], role, value| {
            stated.iter_mut().filter(|one| one.0.role == Some(role)).for_each(|one| one.1 = value as i64)
        };
        given_up.iter().for_each(|&role| set(&mut stated, role, 0));
        let encoder = Encoder { stated: &stated, identity };
        let all = (sgprs.get(bytes) + 1) * Quantity::SgprBlock.on(processor);
        let count = all.saturating_sub(encoder.reserved()).min(encoder.most_sgprs());
        set(&mut stated, Sgprs, count);
        if (Encoder { stated: &stated, identity }).bits(sgprs).is_ok_and(|bits| bits == sgprs.get(bytes)) {
            break;
        }
    }
    stated
}

/// The value of the field with a role, as stated or by default. Zero if the processor has no such field.
pub fn value(stated: &[Stated], identity: Identity, role: KernelRole) -> u64 {
    Encoder { stated, identity }.of(role)
}

/// The scalar registers that each wave takes, with those that are reserved.
pub fn all_sgprs(stated: &[Stated], identity: Identity) -> u64 {
    Encoder { stated, identity }.all_sgprs()
}

/// Whether the directives give these bytes, apart from the distance to the code.
pub fn is_exact(stated: &[Stated], bytes: &[u8], identity: Identity) -> bool {
    let entry = entry_field();
    encode(stated, identity).is_ok_and(|mut made| {
        entry.set(&mut made, entry.get(bytes));
        made == bytes
    })
}

pub fn entry_field() -> &'static KernelField {
    KERNEL_DESCRIPTOR.fields.iter().find(|field| field.role == Some(Entry)).expect("the table has this field")
}

/// The wave size that a descriptor asks for.
pub fn wave(bytes: &[u8], target: Target) -> Wave {
    let field = KERNEL_DESCRIPTOR.by_role(Wave32, target.processor);
    if field.is_some_and(|field| field.get(bytes) == 1) { Wave::W32 } else { Wave::W64 }
}

fn vgpr_block(target: Target, wave: Wave) -> u64 {
    if wave == Wave::W32 { Quantity::VgprBlockWave32 } else { Quantity::VgprBlockWave64 }.on(target.processor)
}

/// A count as a descriptor holds it.
fn blocks(count: u64, block: u64) -> u64 {
    count.max(1).div_ceil(block) - 1
}

impl Encoder<'_> {
    fn bits(&self, field: &'static KernelField) -> Result<u64, Fault> {
        let at_most = |value: u64, most: u64| match value <= most {
            true => Ok(value),
            false => Err(self.fault(field, format!("is {value}, and the most is {most}"))),
        };
        let require =
            |holds: bool, problem: String| if holds { Ok(()) } else { Err(self.fault(field, problem)) };
        let value = self.value(field);
        if matches!(field.role, Some(Vgprs | Sgprs | Accumulators)) {
            require(self.place(field).is_some(), "is missing".to_owned())?;
        }
        match field.role {
            Some(Vgprs) => at_most(value, (field.max() + 1) * self.vgpr_block()).map(|_| self.vgpr_blocks()),
            Some(Sgprs) if field.width == 0 => Ok(0),
            Some(Sgprs) => at_most(value, self.most_sgprs())
                .map(|_| blocks(self.all_sgprs(), self.quantity(Quantity::SgprBlock))),
            Some(Accumulators) => {
                let block = self.quantity(Quantity::AccumulatorBlock);
                require(
                    value > 0 && value.is_multiple_of(block),
                    format!("must be a multiple of {block}, and not 0"),
                )?;
                let used = self.of(Vgprs).max(1).next_multiple_of(block);
                require(value <= used, format!("is {value}, but there are only {used} vector registers"))?;
                at_most(value, (field.max() + 1) * block).map(|value| blocks(value, block))
            }
            Some(UserSgprs) => {
                let needed = self.needed_user_sgprs();
                require(value >= needed, format!("is {value}, but the other directives ask for {needed}"))?;
                at_most(value, field.max())
            }
            Some(PreloadLength) => {
                at_most(value, self.quantity(Quantity::MostPreloaded))?;
                let (end, size) =
                    (self.of(PreloadOffset).saturating_add(value).saturating_mul(4), self.of(ArgumentBytes));
                let problem = format!("reaches byte {end} of the arguments, which have {size}");
                require(value == 0 || size == 0 || end <= size, problem).map(|()| value)
            }
            Some(SharedVgprs) => {
                at_most(value, field.max())?;
                // LLVM objects only to a wave size that is written out.
                let is_wave32 =
                    self.stated.iter().any(|&(other, value)| other.role == Some(Wave32) && value == 1);
                require(value == 0 || !is_wave32, "must be 0 in wave32".to_owned())?;
                let room =
                    self.field(Vgprs).map_or(0, KernelField::max).saturating_sub(self.vgpr_blocks()) / 2;
                require(
                    value <= room,
                    format!("is {value}, and the vector registers leave room for {room}"),
                )?;
                Ok(value)
            }
            Some(ReserveXnackMask) => {
                let needed = u64::from(self.identity.may_use_xnack());
                let id = format!("{}{}", self.identity.target, self.identity.features);
                require(value == needed, format!("must be {needed} for {id}")).map(|()| 0)
            }
            _ => at_most(value, field.max().max(1)),
        }
    }

    fn value(&self, field: &KernelField) -> u64 {
        match (self.place(field), field.role) {
            (Some(place), _) => self.stated[place].1 as u64,
            (None, Some(Wave32)) => (self.identity.target.wave() == Wave::W32).into(),
            (None, Some(UserSgprs)) => self.needed_user_sgprs(),
            (None, Some(ReserveXnackMask)) => self.identity.may_use_xnack().into(),
            (None, _) => field.default.into(),
        }
    }

    fn place(&self, field: &KernelField) -> Option<usize> {
        self.stated.iter().position(|one| std::ptr::eq(one.0, field))
    }

    fn field(&self, role: KernelRole) -> Option<&'static KernelField> {
        KERNEL_DESCRIPTOR.by_role(role, self.identity.target.processor)
    }

    /// Zero if the processor has no such field.
    fn of(&self, role: KernelRole) -> u64 {
        self.field(role).map_or(0, |field| self.value(field))
    }

    fn quantity(&self, quantity: Quantity) -> u64 {
        quantity.on(self.identity.target.processor)
    }

    fn vgpr_block(&self) -> u64 {
        vgpr_block(self.identity.target, if self.of(Wave32) == 1 { Wave::W32 } else { Wave::W64 })
    }

    fn vgpr_blocks(&self) -> u64 {
        blocks(self.of(Vgprs), self.vgpr_block())
    }

    /// A value that is too large counts as the largest, since it gets an error of its own.
    fn needed_user_sgprs(&self) -> u64 {
        self.stated
            .iter()
            .map(|&(field, value)| (value as u64).min(field.max()) * u64::from(field.user_sgprs))
            .sum()
    }

    fn reserved(&self) -> u64 {
        // A processor that has no directive for flat scratch counts it all the same.
        let flat_scratch = self.field(ReserveFlatScratch).is_none_or(|field| self.value(field) != 0);
        let uses = [
            (true, Quantity::ReservedAlways),
            (self.of(ReserveVcc) != 0, Quantity::ReservedVcc),
            (self.identity.may_use_xnack(), Quantity::ReservedXnackMask),
            (flat_scratch, Quantity::ReservedFlatScratch),
        ];
        uses.iter().filter(|entry| entry.0).map(|entry| self.quantity(entry.1)).max().unwrap_or(0)
    }

    fn all_sgprs(&self) -> u64 {
        // Arguments that are loaded in advance take registers, whether the code names them or not.
        let preloaded = if self.of(PreloadLength) > 0 { self.of(UserSgprs) } else { 0 };
        (self.of(Sgprs).max(preloaded) + self.reserved()).max(self.quantity(Quantity::FixedSgprs))
    }

    fn most_sgprs(&self) -> u64 {
        self.quantity(Quantity::MostSgprs) - self.quantity(Quantity::ReservedInMost) * self.reserved()
    }

    fn fault(&self, field: &KernelField, problem: String) -> Fault {
        Fault {
            directive: self.place(field),
            message: format!("`{}{}` {problem}", KERNEL_DESCRIPTOR.prefix, field.name),
        }
    }
}
