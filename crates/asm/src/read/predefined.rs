//! The symbols that the assembler itself defines.

use gfxasm_codec::Target;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::syntax::register::{Register, register};

use crate::symbols::SymbolTable;

/// For each register file, the symbol that stays one past the highest register used.
const NEXT_FREE: [(&str, &str); 2] = [("v", ".amdgcn.next_free_vgpr"), ("s", ".amdgcn.next_free_sgpr")];

pub(super) fn mentions_next_free(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), b".amdgcn.next_free_").is_some()
}

pub(super) fn count_registers(mut cursor: Cursor, symbols: &mut SymbolTable) {
    while !cursor.at_end() {
        let Ok(Some(Register::Numbered { file, first, count })) = register(&mut cursor, symbols) else {
            let first = cursor.rest().chars().next().map_or(0, char::len_utf8);
            cursor.advance(cursor.peek_word().len().max(first));
            continue;
        };
        let next = i64::from(first) + i64::from(count);
        let is_passed =
            |&(prefix, name): &(&str, &str)| file.prefix == prefix && symbols.constant(name) < Some(next);
        if let Some((_, name)) = NEXT_FREE.into_iter().find(is_passed) {
            symbols.predefine(name, next);
        }
    }
}

pub(super) fn predefine_symbols(target: Target, table: &mut SymbolTable) {
    let (major, minor, stepping) = target.version();
    let symbols = [
        (".amdgcn.gfx_generation_number", major),
        (".amdgcn.gfx_generation_minor", minor),
        (".amdgcn.gfx_generation_stepping", stepping),
        (".option.machine_version_major", major),
        (".option.machine_version_minor", minor),
        (".option.machine_version_stepping", stepping),
    ];
    for (name, value) in symbols.into_iter().chain(NEXT_FREE.map(|(_, name)| (name, 0))) {
        table.predefine(name, value.into());
    }
}
