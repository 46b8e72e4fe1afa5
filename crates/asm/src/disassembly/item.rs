//! One line of a disassembly, and how it is written.

use gfxasm_codec::decode::text::Text;

/// One line of a disassembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item<'a> {
    /// What the line is.
    pub kind: ItemKind,
    /// From the start of the code.
    pub offset: usize,
    /// Empty for a label, a section or a comment.
    pub bytes: &'a [u8],
    /// An instruction, or the name of a label or section. Empty if the bytes are no instruction.
    pub text: &'a str,
    /// What is wrong with the bytes, or what else there is to know. May be empty.
    pub remark: &'a str,
}

/// The sorts of [`Item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemKind {
    /// Its text assembles to exactly its bytes.
    Instruction,
    /// Bytes that no instruction text gives. The text, if any, is the nearest reading.
    Data,
    /// A symbol, or a branch's target.
    Label,
    /// The start of a code section other than `.text`.
    Section,
    /// Only a remark.
    Comment,
}

/// Ends the line of an item whose text is in it from `start` on.
pub(super) fn complete(line: &mut Text, start: usize, item: &Item, shows_words: bool) {
    let mut reading = String::new();
    match item.kind {
        ItemKind::Label => line.push(':'),
        ItemKind::Comment => return line.extend(&["; ", item.remark, "\n"]),
        ItemKind::Section => {
            let name = line.take_since(start);
            line.extend(&["\t.section \"", &name, "\",\"ax\",@progbits"]);
        }
        // Beside its words, the nearest reading can stand for the bytes.
        ItemKind::Data if !shows_words || line.len() == start => {
            reading = line.take_since(start);
            push_data(line, item.bytes);
        }
        ItemKind::Instruction | ItemKind::Data => {}
    }
    if !item.remark.is_empty() {
        line.extend(&[" ; ", &reading, if reading.is_empty() { "" } else { ": " }, item.remark]);
    }
    line.push('\n');
}

fn push_data(line: &mut Text, bytes: &[u8]) {
    let (directive, unit) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    line.push_str(directive);
    for (index, number) in bytes.chunks(unit).enumerate() {
        line.push_str(if index == 0 { " 0x" } else { ", 0x" });
        line.number(number);
    }
}
