//! The operand of `s_version`: a version number and flags, joined by `|`.

use gfxasm_isa::{VERSION_FLAGS, VERSIONS};

use crate::decode::text::Text;
use crate::syntax::expression::Symbols;

const NUMBER_BITS: u32 = 0xff;

/// The program's symbols, and the names of versions and flags.
pub struct WithVersions<'a>(pub &'a dyn Symbols);

impl Symbols for WithVersions<'_> {
    fn constant(&self, name: &str) -> Option<i64> {
        let own = VERSIONS.entries.iter().chain(VERSION_FLAGS.entries).find(|symbol| symbol.name == name);
        own.map(|symbol| i64::from(symbol.value)).or_else(|| self.0.constant(name))
    }
}

pub fn print(packed: u32, out: &mut Text) {
    let flags = VERSION_FLAGS.entries.iter().filter(|flag| packed & flag.value != 0);
    if packed & !NUMBER_BITS != flags.clone().map(|flag| flag.value).sum::<u32>() {
        return out.hex(packed);
    }
    (1..flags.clone().count()).for_each(|_| out.push('('));
    match VERSIONS.entries.iter().find(|version| version.value == packed & NUMBER_BITS) {
        Some(version) => out.push_str(version.name),
        None => out.decimal(packed & NUMBER_BITS),
    }
    out.separated(")", flags, |out, flag| {
        out.push('|');
        out.push_str(flag.name);
    });
}
