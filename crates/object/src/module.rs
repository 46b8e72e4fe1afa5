//! All that a code object holds before it is linked: sections, symbols and relocations.

use std::borrow::Cow;

pub use object::elf::{
    SHF_ALLOC, SHF_EXCLUDE, SHF_EXECINSTR, SHF_GNU_RETAIN, SHF_GROUP, SHF_LINK_ORDER, SHF_MERGE, SHF_STRINGS,
    SHF_TLS, SHF_WRITE, SHT_FINI_ARRAY, SHT_INIT_ARRAY, SHT_NOBITS, SHT_NOTE, SHT_PREINIT_ARRAY,
    SHT_PROGBITS, STB_GLOBAL, STB_GNU_UNIQUE, STB_LOCAL, STB_WEAK, STT_FILE, STT_FUNC, STT_GNU_IFUNC,
    STT_NOTYPE, STT_OBJECT, STT_SECTION, STT_TLS, STV_DEFAULT, STV_HIDDEN, STV_INTERNAL, STV_PROTECTED,
};

use crate::identity::Identity;
use crate::relocation::RelocationType;

/// The type of a kernel's symbol in code object version 2, where a header precedes the code.
pub const STT_KERNEL: u8 = 10;
pub(crate) const SHT_LLVM_ADDRSIG: u32 = 0x6fff_4c03;
/// What a symbol in LDS has for its section.
pub(crate) const SHN_LDS: u16 = 0xff00;

#[derive(Clone, Debug)]
pub struct Module<'a> {
    pub identity: Identity,
    pub sections: Vec<Section<'a>>,
    pub symbols: Vec<Symbol<'a>>,
    /// The symbols whose addresses matter, if the source lists them.
    pub significant: Option<Vec<usize>>,
}

#[derive(Clone, Debug, Default)]
pub struct Section<'a> {
    pub name: Cow<'a, str>,
    pub kind: u32,
    pub flags: u32,
    pub alignment: u64,
    pub entry_size: u64,
    /// Where it was linked to, if it was.
    pub address: u64,
    pub size: u64,
    /// None if it is like `.bss`.
    pub bytes: Cow<'a, [u8]>,
    pub references: Vec<Reference>,
    /// The symbol that names its group, and whether a linker keeps only one group of that name.
    pub group: Option<(usize, bool)>,
    /// The symbol whose section this one goes with.
    pub follows: Option<usize>,
}

/// A field that depends on where a symbol is.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub offset: u64,
    pub kind: RelocationType,
    pub symbol: Option<usize>,
    pub addend: i64,
    /// For a field that an assembler fills in and that so needs no relocation: the symbol that it is
    /// measured from. A branch names its own target.
    pub base: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Symbol<'a> {
    pub name: Cow<'a, str>,
    pub home: Home,
    /// An offset in its section, a number, or for what is still to be placed, an alignment.
    pub value: u64,
    pub size: u64,
    pub kind: u8,
    pub binding: u8,
    pub visibility: u8,
    /// A file names it only if a relocation cannot do without.
    pub is_temporary: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Home {
    #[default]
    Undefined,
    Absolute,
    Section(usize),
    /// A linker finds room for it.
    Common,
    Lds,
}

impl Section<'_> {
    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn is_code(&self) -> bool {
        self.has(SHF_EXECINSTR) && self.kind != SHT_NOBITS
    }
}

impl Symbol<'_> {
    pub fn section(&self) -> Option<usize> {
        match self.home {
            Home::Section(index) => Some(index),
            _ => None,
        }
    }

    /// Whether a loader may put another definition in its place.
    pub fn is_preemptible(&self) -> bool {
        self.binding != STB_LOCAL && self.visibility == STV_DEFAULT
    }
}

impl Module<'_> {
    /// The bytes of a section from a symbol on, if there are that many.
    pub fn bytes_at(&self, symbol: &Symbol, length: usize) -> Option<&[u8]> {
        self.sections[symbol.section()?].bytes.get(usize::try_from(symbol.value).ok()?..)?.get(..length)
    }
}

/// Whether a section's name is that stem, alone or with more after a dot.
pub fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The sections of a linked module that are loaded: where each starts and ends, and its index.
#[derive(Default)]
pub(crate) struct AddressMap(Vec<(u64, u64, usize)>);

impl AddressMap {
    pub fn of(module: &Module) -> AddressMap {
        let loaded =
            module.sections.iter().zip(0..).filter(|(section, _)| section.has(SHF_ALLOC) && section.size > 0);
        let mut all = Vec::from_iter(
            loaded.map(|(one, index)| (one.address, one.address.saturating_add(one.size), index)),
        );
        all.sort_unstable();
        AddressMap(all)
    }

    /// The section that is nearest to an address, and the offset from its start.
    pub fn find(&self, address: u64) -> Option<(usize, i64)> {
        let next = self.0.partition_point(|entry| entry.0 <= address);
        let around = self.0[next.saturating_sub(1)..].iter().take(2);
        let distance = |&&(start, end, _): &&(u64, u64, usize)| {
            if address < start { (start - address, true) } else { (address.saturating_sub(end), false) }
        };
        around.min_by_key(distance).map(|&(start, _, index)| (index, address.wrapping_sub(start) as i64))
    }
}
