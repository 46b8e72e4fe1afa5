//! Why a wave stops.

/// The wave's `pc` is that of the instruction, which has changed no register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub lane: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// An access outside every buffer, the LDS or the scratch memory.
    Memory,
    /// The instruction, or what it asks for, is not emulated.
    Unsupported,
    /// No instruction is there, or it is one that hardware refuses.
    Illegal,
}

impl Fault {
    pub(super) fn unsupported(mnemonic: &str, reason: &str) -> Fault {
        Fault {
            kind: FaultKind::Unsupported,
            message: format!("`{mnemonic}` cannot run, because {reason}"),
            lane: None,
        }
    }

    pub(super) fn illegal(message: String) -> Fault {
        Fault { kind: FaultKind::Illegal, message, lane: None }
    }
}
