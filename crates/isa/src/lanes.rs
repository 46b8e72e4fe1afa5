//! How DPP controls move values between lanes.

/// Which lane each lane reads, within its group of lanes. The control's argument is the amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneMove {
    pub pattern: LanePattern,
    /// The size of the group; with none, it is the wave.
    pub group: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanePattern {
    /// The amount lists a lane for each lane of the group.
    Listed,
    /// The lane so far above, if the group has it.
    Above,
    Below,
    /// The lane so far above, counting on from the start of the group.
    AroundAbove,
    AroundBelow,
    Mirror,
    /// The lane of that number.
    One,
    Xor,
    /// The last lane of the group before.
    Previous,
}

impl LaneMove {
    /// `None` where the lane to read lies outside the group or the wave.
    pub fn source(self, amount: u32, lane: u32, wave_lanes: u32) -> Option<u32> {
        let size = self.group.unwrap_or(wave_lanes);
        let (start, place) = (lane - lane % size, lane % size);
        let source = match self.pattern {
            LanePattern::Listed => amount >> (place * size.ilog2()) & (size - 1),
            LanePattern::Above => Some(place + amount).filter(|&place| place < size)?,
            LanePattern::Below => place.checked_sub(amount)?,
            LanePattern::AroundAbove => (place + amount) % size,
            LanePattern::AroundBelow => (place + size - amount) % size,
            LanePattern::Mirror => size - 1 - place,
            LanePattern::One => amount,
            LanePattern::Xor => place ^ amount,
            LanePattern::Previous => return start.checked_sub(1),
        };
        Some(start + source)
    }
}
