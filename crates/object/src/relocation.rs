//! Fields that a linker or loader fills in.

use std::fmt;

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use serde::Serialize;

/// A field of the code that depends on the address of a symbol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Relocation {
    /// The index of the row that holds the field.
    pub row: usize,
    /// Where the field starts in its section.
    pub offset: usize,
    /// The ELF name, such as `R_AMDGPU_REL32_LO`.
    pub kind: &'static str,
    /// Empty if the value is an absolute address.
    pub symbol: String,
    /// What is added to the symbol's address.
    pub addend: i64,
}

impl Relocation {
    #[doc(hidden)]
    pub fn new(row: usize, offset: usize, kind: RelocationType, symbol: &str, addend: i64) -> Relocation {
        Relocation { row, offset, kind: kind.name(), symbol: symbol.to_owned(), addend }
    }
}

impl fmt::Display for Relocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_relocation(out, self.kind, &self.symbol, self.addend)
    }
}

pub fn write_relocation(out: &mut dyn fmt::Write, kind: &str, symbol: &str, addend: i64) -> fmt::Result {
    write!(out, "{kind} {symbol}")?;
    if addend == 0 { Ok(()) } else { write!(out, "{addend:+}") }
}

/// A type of relocation, by its number in the ELF format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelocationType(u8);

/// In ELF order: the name, and what follows `@` in assembly.
const TYPES: [(&str, &str); 15] = [
    ("R_AMDGPU_NONE", ""),
    ("R_AMDGPU_ABS32_LO", "abs32@lo"),
    ("R_AMDGPU_ABS32_HI", "abs32@hi"),
    ("R_AMDGPU_ABS64", "abs64"),
    ("R_AMDGPU_REL32", ""),
    ("R_AMDGPU_REL64", "rel64"),
    ("R_AMDGPU_ABS32", ""),
    ("R_AMDGPU_GOTPCREL", "gotpcrel"),
    ("R_AMDGPU_GOTPCREL32_LO", "gotpcrel32@lo"),
    ("R_AMDGPU_GOTPCREL32_HI", "gotpcrel32@hi"),
    ("R_AMDGPU_REL32_LO", "rel32@lo"),
    ("R_AMDGPU_REL32_HI", "rel32@hi"),
    ("", ""),
    ("R_AMDGPU_RELATIVE64", ""),
    ("R_AMDGPU_REL16", ""),
];

impl RelocationType {
    pub const NONE: Self = Self(0);
    const ABS32_LO: Self = Self(1);
    const ABS32_HI: Self = Self(2);
    pub const ABS64: Self = Self(3);
    pub const REL32: Self = Self(4);
    pub const REL64: Self = Self(5);
    pub const ABS32: Self = Self(6);
    pub const GOTPCREL: Self = Self(7);
    pub const GOTPCREL32_LO: Self = Self(8);
    pub const GOTPCREL32_HI: Self = Self(9);
    pub const REL32_LO: Self = Self(10);
    pub const REL32_HI: Self = Self(11);
    pub const RELATIVE64: Self = Self(13);
    pub const REL16: Self = Self(14);

    pub fn parse(text: &str, span: Span) -> Fallible<Self> {
        let found = TYPES.iter().position(|(_, written)| written.eq_ignore_ascii_case(text));
        found.map(|index| Self(index as u8)).ok_or_else(|| {
            let known: Vec<_> = TYPES.iter().map(|entry| entry.1).filter(|text| !text.is_empty()).collect();
            Diagnostic::error(Kind::Symbol, span, format!("`@{}` is not a relocation", excerpt(text)))
                .with_help(format!("the relocations are @{}", known.join(", @")))
        })
    }

    pub fn from_elf(number: u32) -> Option<Self> {
        TYPES.get(number as usize).filter(|entry| !entry.0.is_empty()).map(|_| Self(number as u8))
    }

    pub fn name(self) -> &'static str {
        TYPES[usize::from(self.0)].0
    }

    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// What follows `@` in assembly. Empty where the place of a symbol implies the type.
    pub fn specifier(self) -> &'static str {
        TYPES[usize::from(self.0)].1
    }

    /// The bytes of its field.
    pub fn size(self) -> usize {
        match self {
            Self::NONE => 0,
            Self::REL16 => 2,
            Self::ABS64 | Self::REL64 | Self::RELATIVE64 => 8,
            _ => 4,
        }
    }

    /// Whether it leads to a slot that holds the symbol's address, and not to the symbol.
    pub fn uses_table(self) -> bool {
        [Self::GOTPCREL, Self::GOTPCREL32_LO, Self::GOTPCREL32_HI].contains(&self)
    }

    pub fn is_absolute(self) -> bool {
        [Self::ABS32_LO, Self::ABS32_HI, Self::ABS64].contains(&self)
    }

    /// The bits of a known address that an absolute relocation takes.
    pub fn part_of(self, address: i64) -> i64 {
        match self {
            Self::ABS32_LO => address & 0xffff_ffff,
            Self::ABS32_HI => (address as u64 >> 32) as i64,
            _ => address,
        }
    }
}
