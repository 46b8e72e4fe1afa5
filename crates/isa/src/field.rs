//! Ranges of bits in an instruction.

/// The longest instruction is an image instruction with three dwords of extra addresses.
pub const MAX_DWORDS: usize = 5;

/// The dwords of an instruction, padded with zeros.
pub type Words = [u32; MAX_DWORDS];

/// The first four dwords as one number, for testing many bits at once. No format has more.
#[inline(always)]
pub fn joined(words: &Words) -> u128 {
    let (low, high) = (u64::from(words[0]), u64::from(words[2]));
    u128::from(low | u64::from(words[1]) << 32) | u128::from(high | u64::from(words[3]) << 32) << 64
}

/// The reverse of [`joined`].
#[inline(always)]
pub fn split(bits: u128) -> Words {
    [bits as u32, (bits >> 32) as u32, (bits >> 64) as u32, (bits >> 96) as u32, 0]
}

/// Adjacent bits within one dword.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The lowest bit, counted from the start of the instruction.
    pub low: u8,
    pub width: u8,
}

/// Up to three pieces read as one number, lowest piece first. With no bits it reads as zero and
/// ignores writes, which is how a processor lacks a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field(pub [Piece; 3]);

impl Piece {
    #[inline(always)]
    fn ones(self) -> u32 {
        (1u64.wrapping_shl(self.width.into()) - 1) as u32
    }

    #[inline(always)]
    fn get(self, words: &Words) -> u32 {
        (words[usize::from(self.low / 32)] >> (self.low % 32)) & self.ones()
    }

    #[inline(always)]
    fn set(self, words: &mut Words, value: u32) {
        let (word, shift) = (&mut words[usize::from(self.low / 32)], self.low % 32);
        *word = (*word & !(self.ones() << shift)) | ((value & self.ones()) << shift);
    }
}

impl Field {
    pub const ABSENT: Field = Field::bits(0, 0);

    pub const fn bits(low: u8, width: u8) -> Field {
        let none = Piece { low: 0, width: 0 };
        Field([Piece { low, width }, none, none])
    }

    #[inline(always)]
    pub fn exists(&self) -> bool {
        self.0[0].width != 0
    }

    #[inline]
    pub fn width(&self) -> u32 {
        u32::from(self.0[0].width + self.0[1].width + self.0[2].width)
    }

    /// Whether it is a whole dword, as the literal is.
    #[inline(always)]
    pub fn is_dword(&self) -> bool {
        self.0[0].width == 32
    }

    /// The largest value that the field holds.
    #[inline]
    pub fn max(&self) -> u32 {
        ((1u64 << self.width()) - 1) as u32
    }

    #[inline]
    pub fn get(&self, words: &Words) -> u32 {
        if self.0[1].width == 0 { self.0[0].get(words) } else { self.get_pieces(words) }
    }

    #[inline(never)]
    fn get_pieces(&self, words: &Words) -> u32 {
        let [first, second, third] = self.0;
        first.get(words) | (second.get(words) | third.get(words) << second.width) << first.width
    }

    #[inline]
    pub fn is_set(&self, words: &Words) -> bool {
        self.exists() && self.get(words) != 0
    }

    /// Stores the low bits of `value`.
    #[inline]
    pub fn set(&self, words: &mut Words, value: u32) {
        if self.0[1].width == 0 { self.0[0].set(words, value) } else { self.set_pieces(words, value) }
    }

    #[inline(never)]
    fn set_pieces(&self, words: &mut Words, value: u32) {
        let [first, second, third] = self.0;
        first.set(words, value);
        second.set(words, value >> first.width);
        third.set(words, value >> first.width >> second.width);
    }

    pub fn mask(self) -> Words {
        let mut mask = Words::default();
        self.set(&mut mask, u32::MAX);
        mask
    }
}
