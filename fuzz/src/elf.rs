//! Any file, through the reader of code objects.

use gfxasm_core::{Options, read_binary};

use crate::common::code_survives_as_text;
use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    match read_binary(input) {
        // All of the file is the code only if it is no code object, which is the decoder's concern.
        Ok(code) if code.bytes() == input => {}
        Ok(code) => code_survives_as_text(&code, code.detect(&Options::default()).target),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

pub fn seeds() -> Seeds {
    let objects = material::code_objects();
    let bundled = objects.iter().map(|object| [b"__CLANG_OFFLOAD_BUNDLE__", &object[..]].concat());
    bundled.chain(objects.clone()).collect()
}
