//! The properties that several targets share.

use gfxasm_core::{
    ByteOrder, Code, Diagnostic, InputError, Options, Span, Target, assemble, assemble_instruction,
    disassemble, disassemble_instruction, read_hex,
};

/// A few bytes of text can ask for megabytes of code. Carrying that around shows nothing new.
pub const MOST_BYTES: usize = 4096;

#[track_caller]
pub fn span_lies_in(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is not a range of the text");
}

/// Nothing from a file can steer a terminal.
pub fn is_one_line(error: &InputError) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// Each has words, and can be shown and applied.
pub fn diagnostics_lie_in(text: &str, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let spans = [Some(diagnostic.span), diagnostic.fix.as_ref().map(|fix| fix.span)];
        let is_inside = spans.iter().flatten().all(|span| text.get(span.range()).is_some());
        assert!(is_inside && !diagnostic.message.is_empty(), "{diagnostic:?}");
    }
}

/// The text needs no options, and its rows, in all sections, hold exactly these bytes.
#[track_caller]
pub fn assembles_to(text: &str, bytes: &[u8]) {
    let assembly = assemble(text, &Options::default());
    assert!(!assembly.has_errors(), "{:?} in:\n{text}", assembly.diagnostics());
    let found: Vec<u8> = assembly.rows().flat_map(|row| row.bytes).copied().collect();
    assert!(found == bytes, "{found:02x?} in place of {bytes:02x?} from:\n{text}");
}

/// The items cover each byte once, and their text gives the bytes back.
pub fn code_survives_as_text(code: &Code, target: Target) {
    let (disassembly, mut covered) = (disassemble(code, target), Vec::new());
    let Ok(()) = disassembly.try_for_each(|item| {
        assert_eq!(item.offset, covered.len(), "{item:?}");
        covered.extend_from_slice(item.bytes);
        Ok::<(), std::convert::Infallible>(())
    });
    assert_eq!(covered, code.bytes());
    assembles_to(&disassembly.to_assembly(), code.bytes());
}

/// Unless the first of these words decode as data, their text gives them back in LLVM's own syntax.
pub fn instruction_survives_as_text(words: &[u32], target: Target) {
    let Some((text, length)) = disassemble_instruction(words, target) else { return };
    if !text.starts_with(".long") {
        let found = assemble_instruction(&text, target).map(|(instruction, _)| instruction.words().to_vec());
        assert_eq!(found.as_deref(), Ok(&words[..length]), "`{text}` on {target:?}");
    }
}

/// Hex that gfxasm wrote reads back. `order` is that of the form.
#[track_caller]
pub fn hex_reads_back(text: &str, order: Option<ByteOrder>, bytes: &[u8]) {
    // A PS4 shader's footer is left out of hex on purpose.
    if bytes.is_empty() || bytes.windows(7).any(|name| name == b"OrbShdr") {
        return;
    }
    let mut options = Options::default();
    (options.target, options.byte_order) = (Target::all().next(), order);
    let dump = read_hex(text, &options);
    assert!(!dump.has_errors(), "{:?} in:\n{text}", dump.diagnostics);
    assert!(dump.code.bytes() == bytes, "{:02x?} in place of {bytes:02x?} from:\n{text}", dump.code.bytes());
}
