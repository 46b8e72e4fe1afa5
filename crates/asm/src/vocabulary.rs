//! The words that a source has for the attributes of sections and symbols.

use gfxasm_object::module::*;

use crate::parsed::TEXT;

pub(crate) const UNIQUE_OBJECT: &str = "gnu_unique_object";

/// Each flag's letter, its word in the older syntax, and its bit in an ELF file.
pub(crate) const SECTION_FLAGS: [(char, &str, u32); 11] = [
    ('?', "", 0),
    ('a', "alloc", SHF_ALLOC),
    ('w', "write", SHF_WRITE),
    ('x', "execinstr", SHF_EXECINSTR),
    ('M', "", SHF_MERGE),
    ('S', "", SHF_STRINGS),
    ('o', "", SHF_LINK_ORDER),
    ('G', "", SHF_GROUP),
    ('T', "tls", SHF_TLS),
    ('R', "", SHF_GNU_RETAIN),
    ('e', "", SHF_EXCLUDE),
];

pub(crate) const SECTION_TYPES: [(&str, u32); 7] = [
    ("progbits", SHT_PROGBITS),
    ("nobits", SHT_NOBITS),
    ("note", SHT_NOTE),
    ("init_array", SHT_INIT_ARRAY),
    ("fini_array", SHT_FINI_ARRAY),
    ("preinit_array", SHT_PREINIT_ARRAY),
    ("unwind", 0x7000_0001),
];

/// The flags and the type that a name implies, alone or with more after a dot.
const CONVENTIONS: [(&str, u32, u32); 13] = [
    (TEXT, SHF_ALLOC | SHF_EXECINSTR, SHT_PROGBITS),
    (".init", SHF_ALLOC | SHF_EXECINSTR, SHT_PROGBITS),
    (".fini", SHF_ALLOC | SHF_EXECINSTR, SHT_PROGBITS),
    (".rodata", SHF_ALLOC, SHT_PROGBITS),
    (".rodata1", SHF_ALLOC, SHT_PROGBITS),
    (".data", SHF_ALLOC | SHF_WRITE, SHT_PROGBITS),
    (".data1", SHF_ALLOC | SHF_WRITE, SHT_PROGBITS),
    (".bss", SHF_ALLOC | SHF_WRITE, SHT_NOBITS),
    (".tdata", SHF_ALLOC | SHF_WRITE | SHF_TLS, SHT_PROGBITS),
    (".tbss", SHF_ALLOC | SHF_WRITE | SHF_TLS, SHT_NOBITS),
    (".init_array", SHF_ALLOC | SHF_WRITE, SHT_INIT_ARRAY),
    (".fini_array", SHF_ALLOC | SHF_WRITE, SHT_FINI_ARRAY),
    (".preinit_array", SHF_ALLOC | SHF_WRITE, SHT_PREINIT_ARRAY),
];

/// From the weakest to the strongest, each with its two names.
pub(crate) const SYMBOL_TYPES: [(&str, &str, u8); 7] = [
    ("notype", "STT_NOTYPE", STT_NOTYPE),
    ("object", "STT_OBJECT", STT_OBJECT),
    ("common", "STT_COMMON", STT_OBJECT),
    (UNIQUE_OBJECT, UNIQUE_OBJECT, STT_OBJECT),
    ("function", "STT_FUNC", STT_FUNC),
    ("gnu_indirect_function", "STT_GNU_IFUNC", STT_GNU_IFUNC),
    ("tls_object", "STT_TLS", STT_TLS),
];

/// The flags and the type of a section whose directive gives none.
pub(crate) fn implied_by(name: &str) -> (u32, u32) {
    let other = (0, if name.starts_with(".note") { SHT_NOTE } else { SHT_PROGBITS });
    CONVENTIONS.iter().find(|entry| has_stem(name, entry.0)).map_or(other, |entry| (entry.1, entry.2))
}

pub(crate) fn symbol_type(word: &str) -> Option<u8> {
    SYMBOL_TYPES.iter().find(|entry| entry.0 == word || entry.1 == word).map(|entry| entry.2)
}

/// The type of a symbol that is given both.
pub(crate) fn stronger_type(one: u8, other: u8) -> u8 {
    std::cmp::max_by_key(one, other, |kind| SYMBOL_TYPES.iter().position(|entry| entry.2 == *kind))
}
