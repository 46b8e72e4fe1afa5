//! What an editor needs to know about a line of text: its tokens, what may come next, and help.

mod completion;
mod help;
mod tokens;

pub(crate) use self::completion::complete;
pub use self::completion::{Completion, Completions};
pub use self::help::Help;
pub(crate) use self::help::{entry, mnemonic_help, register_help};
pub use self::tokens::tokens;
pub use self::tokens::{Token, TokenKind};
