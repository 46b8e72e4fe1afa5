//! The note that tells a runtime about each kernel: YAML in a source, MessagePack in a file.

mod node;
mod note;
mod print;
mod scalar;
mod schema;
mod yaml;

pub use self::node::{Fault, Node, Value};
pub use self::note::{Note, notes};

/// The key of the list of kernels.
pub const KERNELS: &str = "amdhsa.kernels";

impl Node<'_> {
    /// Reads the lines between `.amdgpu_metadata` and its end, and checks them as LLVM does.
    pub fn from_yaml(text: &str) -> Result<Node<'_>, Fault> {
        let mut root = yaml::read(text)?;
        schema::check(&mut root).map(|()| root)
    }

    /// The YAML for a note's contents, if there is any that gives the same bytes again.
    pub fn exact_yaml(packed: &[u8]) -> Option<String> {
        let text = print::yaml(&Node::unpack(packed).ok()?)?;
        Node::from_yaml(&text).is_ok_and(|again| again.pack() == packed).then_some(text)
    }
}
