//! Encodes an instruction in any dialect, and in whichever wave size it suits.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind};
use gfxasm_codec::encode::{Encoded, Encoder};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::target::{Target, Wave};

use super::respell::{Respelling, respell, strict};
use crate::detection::Dialect;

pub(crate) struct LenientEncoder {
    encoder: Encoder,
    /// For the other wave size, if the size is open.
    other: Option<Encoder>,
    dialect: Dialect,
}

pub(crate) struct Accepted {
    /// The span of its fixup lies in the respelled text, if there is one.
    pub encoded: Encoded,
    pub respelling: Option<Respelling>,
    pub is_valid_as_written: bool,
    pub has_warnings: bool,
    /// In the wave size that the instruction suits.
    pub target: Target,
}

pub(crate) struct Rejected {
    pub error: Box<Diagnostic>,
    /// The text that the error is about, if that is not the statement's own.
    pub respelling: Option<Respelling>,
}

pub(crate) fn other_wave(target: Target) -> Option<Target> {
    target.with_wave(if target.wave() == Wave::W32 { Wave::W64 } else { Wave::W32 })
}

impl Accepted {
    /// The text that was encoded.
    pub fn text<'a>(&'a self, statement: Cursor<'a>) -> Cursor<'a> {
        self.respelling.as_ref().map_or(statement, |respelling| Cursor::new(&respelling.text, 0))
    }
}

impl LenientEncoder {
    pub fn new(target: Target, dialect: Dialect, wave_is_open: bool) -> Self {
        // Looking for a similar mnemonic is slow, and the assembler does it for what is left.
        let encoder = |target| Encoder { suggestions_left: 0, ..Encoder::new(target) };
        LenientEncoder {
            encoder: encoder(target),
            other: other_wave(target).filter(|_| wave_is_open).map(encoder),
            dialect,
        }
    }

    pub fn target(&self) -> Target {
        self.encoder.target
    }

    pub fn as_written(&mut self, statement: &Cursor, symbols: &dyn Symbols) -> Fallible<Encoded> {
        self.encoder.warnings.clear();
        strict(&mut self.encoder, *statement, symbols)
    }

    /// The wave size decides what is accepted, but never the words, so each line may have its own.
    pub fn encode(&mut self, statement: &Cursor, symbols: &dyn Symbols) -> Result<Accepted, Rejected> {
        let encode = |encoder: &mut Encoder| {
            encoder.warnings.clear();
            let as_written = strict(encoder, *statement, symbols);
            let is_valid_as_written = as_written.is_ok();
            match respell(encoder, self.dialect, statement, symbols, as_written) {
                (Ok(encoded), respelling) => Ok(Accepted {
                    encoded,
                    respelling,
                    is_valid_as_written,
                    has_warnings: !encoder.warnings.is_empty(),
                    target: encoder.target,
                }),
                (Err(error), respelling) => Err(Rejected { error, respelling }),
            }
        };
        match (encode(&mut self.encoder), &mut self.other) {
            (Err(rejected), Some(other)) if rejected.error.kind != Kind::UnknownMnemonic => {
                encode(other).or(Err(rejected))
            }
            (result, _) => result,
        }
    }
}
