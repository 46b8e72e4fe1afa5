//! Any file, through the search for the code objects in it.

use gfxasm_core::code_objects;

use crate::common::is_one_line;
use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    let found = Vec::from_iter(code_objects(input));
    let (_, earlier) = found.split_last().expect("there is an object or an error");
    assert!(earlier.iter().all(Result::is_ok), "an error is not the last item");
    for object in found.into_iter().filter_map(|object| object.inspect_err(is_one_line).ok()) {
        let alone =
            code_objects(object.bytes()).next().and_then(Result::ok).expect("it is a file of its own");
        assert_eq!((alone.bytes(), alone.target_id()), (object.bytes(), object.target_id()));
        for kernel in object.kernels().inspect_err(is_one_line).unwrap_or_default() {
            kernel.demangled_name();
        }
    }
}

pub fn seeds() -> Seeds {
    let bundles = material::bundles();
    let archives = bundles.iter().map(|bundle| [b"!<arch>\n", &bundle[..], bundle].concat());
    archives.chain(bundles.clone()).collect()
}
