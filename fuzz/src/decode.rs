//! Any bytes, through the decoder and back.

use gfxasm_core::{ByteOrder, Code, disassemble};

use crate::choices::Choices;
use crate::common::{code_survives_as_text, hex_reads_back, instruction_survives_as_text};
use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    let Some((choices, bytes)) = Choices::split(input) else { return };
    let code = Code::new(bytes.to_vec());
    let target = code.detect(&choices.options()).target;
    code_survives_as_text(&code, target);

    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    instruction_survives_as_text(&words, choices.target());

    let mut listing = String::new();
    disassemble(&code, target).write_listing(&mut listing).expect("a string takes any text");
    hex_reads_back(&listing, Some(ByteOrder::Big), bytes);
}

pub fn seeds() -> Seeds {
    material::vector_code()
}
