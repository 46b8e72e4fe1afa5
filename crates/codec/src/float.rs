//! Floats as LLVM's assembler needs them written.

/// The shortest text that reads back as this value, with the point that LLVM needs to see a float.
pub(crate) fn shortest(value: impl ryu::Float) -> String {
    match ryu::Buffer::new().format(value) {
        text if text.contains('.') => text.to_owned(),
        text => text.replace('e', ".0e"),
    }
}
