//! Ranges of bits in an instruction.

/// The longest instruction is an image instruction with three dwords of extra addresses.
pub const MAX_DWORDS: usize = 5;

/// The dwords of an instruction, padded with zeros.
pub type Words = [u32; MAX_DWORDS];

/// The first four dwords as one number, for testing many bits at once. No format has more.
#[inline]
pub const fn joined(words: &Words) -> u128 {
    words[0] as u128 | (words[1] as u128) << 32 | (words[2] as u128) << 64 | (words[3] as u128) << 96
}

/// The reverse of [`joined`].
#[inline]
pub const fn split(bits: u128) -> Words {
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
    #[inline]
    const fn ones(self) -> u32 {
        (1u64.wrapping_shl(self.width as u32) - 1) as u32
    }

    #[inline]
    const fn get(self, words: &Words) -> u32 {
        (words[self.low as usize / 32] >> (self.low % 32)) & self.ones()
    }

    #[inline]
    const fn set(self, words: &mut Words, value: u32) {
        let (word, shift) = (&mut words[self.low as usize / 32], self.low % 32);
        *word = (*word & !(self.ones() << shift)) | ((value & self.ones()) << shift);
    }
}

impl Field {
    pub const ABSENT: Field = Field::bits(0, 0);

    pub const fn bits(low: u8, width: u8) -> Field {
        let none = Piece { low: 0, width: 0 };
        Field([Piece { low, width }, none, none])
    }

    /// From the lowest bit and the width of each piece.
    pub const fn pieces(pieces: &[(u8, u8)]) -> Field {
        let (mut field, mut at) = (Field::ABSENT, 0);
        while at < pieces.len() {
            field.0[at] = Piece { low: pieces[at].0, width: pieces[at].1 };
            at += 1;
        }
        field
    }

    #[inline]
    pub const fn exists(&self) -> bool {
        self.0[0].width != 0
    }

    #[inline]
    pub const fn width(&self) -> u32 {
        (self.0[0].width + self.0[1].width + self.0[2].width) as u32
    }

    /// Whether it is a whole dword, as the literal is.
    #[inline]
    pub const fn is_dword(&self) -> bool {
        self.0[0].width == 32
    }

    /// The largest value that the field holds.
    #[inline]
    pub const fn max(&self) -> u32 {
        ((1u64 << self.width()) - 1) as u32
    }

    #[inline]
    pub const fn get(&self, words: &Words) -> u32 {
        if self.0[1].width == 0 { self.0[0].get(words) } else { self.get_pieces(words) }
    }

    #[inline(never)]
    const fn get_pieces(&self, words: &Words) -> u32 {
        let [first, second, third] = self.0;
        first.get(words) | (second.get(words) | third.get(words) << second.width) << first.width
    }

    #[inline]
    pub const fn is_set(&self, words: &Words) -> bool {
        self.exists() && self.get(words) != 0
    }

    /// Stores the low bits of `value`.
    #[inline]
    pub const fn set(&self, words: &mut Words, value: u32) {
        if self.0[1].width == 0 { self.0[0].set(words, value) } else { self.set_pieces(words, value) }
    }

    #[inline(never)]
    const fn set_pieces(&self, words: &mut Words, value: u32) {
        let [first, second, third] = self.0;
        first.set(words, value);
        second.set(words, value >> first.width);
        third.set(words, value >> first.width >> second.width);
    }

    pub const fn mask(self) -> Words {
        let mut mask = [0; MAX_DWORDS];
        self.set(&mut mask, u32::MAX);
        mask
    }
}
