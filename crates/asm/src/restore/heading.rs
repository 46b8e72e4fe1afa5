//! The directives that open a section, and those that describe a symbol.

use std::fmt::Write;

use gfxasm_object::module::*;

use super::data::string;
use super::names::{Names, printable, quoted_if_needed};
use crate::parsed::TEXT;
use crate::vocabulary::{SECTION_FLAGS, SECTION_TYPES, SYMBOL_TYPES, UNIQUE_OBJECT, implied_by};

/// `unique` tells it from earlier sections of its name.
pub(super) fn section(
    section: &Section,
    unique: Option<usize>,
    is_linked: bool,
    names: &Names,
    out: &mut String,
) {
    // A linker has merged what it could, and may have put other things among the pieces.
    let is_merged = !is_linked && section.entry_size > 0;
    let mut flags =
        section.flags & !(SHF_GROUP | SHF_LINK_ORDER | if is_merged { 0 } else { SHF_MERGE | SHF_STRINGS });
    flags |= if section.group.is_some() { SHF_GROUP } else { 0 }
        | if section.follows.is_some() { SHF_LINK_ORDER } else { 0 };
    let name = if section.name.is_empty() { "?".to_owned() } else { printable(&section.name) };
    let is_usual = (flags, section.kind) == implied_by(&name) && unique.is_none();
    if is_usual && [TEXT, ".rodata", ".data", ".bss"].contains(&&*name) {
        return out.extend(["\n\t", &name, "\n"]);
    }
    let letters =
        String::from_iter(SECTION_FLAGS.iter().filter(|flag| flags & flag.2 != 0).map(|flag| flag.0));
    let kind = SECTION_TYPES.iter().find(|entry| entry.1 == section.kind);
    let kind = kind.map_or(format!("{:#x}", section.kind), |entry| entry.0.to_owned());
    _ = write!(out, "\n\t.section {},\"{letters}\",@{kind}", quoted_if_needed(name));
    if flags & SHF_MERGE != 0 {
        _ = write!(out, ",{}", section.entry_size);
    }
    for symbol in section.follows.into_iter().chain(section.group.map(|group| group.0)) {
        out.extend([",", Some(names.of(symbol)).filter(|name| !name.is_empty()).unwrap_or("_")]);
    }
    out.extend(section.group.filter(|group| group.1).map(|_| ",comdat"));
    out.extend(unique.map(|number| format!(",unique,{number}")));
    out.push('\n');
}

/// Its binding, visibility and type.
pub(super) fn attributes(symbol: &Symbol, name: &str, out: &mut String) {
    let binding = match symbol.binding {
        STB_LOCAL if symbol.home == Home::Undefined => ".local",
        STB_LOCAL | STB_GNU_UNIQUE => "",
        STB_WEAK => ".weak",
        _ => ".globl",
    };
    let visibility = match symbol.visibility {
        STV_INTERNAL => ".internal",
        STV_HIDDEN => ".hidden",
        STV_PROTECTED => ".protected",
        _ => "",
    };
    for directive in [binding, visibility].into_iter().filter(|directive| !directive.is_empty()) {
        _ = writeln!(out, "\t{directive} {name}");
    }
    let kind = SYMBOL_TYPES
        .iter()
        .find(|entry| entry.2 == symbol.kind && entry.2 != STT_NOTYPE)
        .map(|entry| entry.0);
    if let Some(kind) = (symbol.binding == STB_GNU_UNIQUE).then_some(UNIQUE_OBJECT).or(kind) {
        _ = writeln!(out, "\t.type {name},@{kind}");
    }
    if symbol.kind == STT_KERNEL {
        _ = writeln!(out, "\t.amdgpu_hsa_kernel {name}");
    }
}

/// All that is said about a symbol that is in no section.
pub(super) fn unplaced(symbol: &Symbol, name: &str, out: &mut String) {
    if symbol.kind == STT_FILE {
        _ = writeln!(out, "\t.file {}", string(symbol.name.as_bytes()));
        return;
    }
    attributes(symbol, name, out);
    let (size, exponent) = (symbol.size.min(u32::MAX.into()), symbol.value.max(1).ilog2().min(30));
    _ = match symbol.home {
        Home::Common => writeln!(out, "\t.comm {name}, {size}, {exponent}"),
        Home::Lds => writeln!(out, "\t.amdgpu_lds {name}, {size}, {}", 1 << exponent),
        Home::Absolute => writeln!(out, "\t.set {name}, {}", symbol.value as i64),
        Home::Undefined | Home::Section(_) => Ok(()),
    };
    if symbol.size != 0 && !matches!(symbol.home, Home::Common | Home::Lds) {
        _ = writeln!(out, "\t.size {name}, {}", symbol.size);
    }
}
