#![cfg_attr(fuzzing, no_main)]

gfxasm_fuzz::main!(gfxasm_fuzz::check::check);
