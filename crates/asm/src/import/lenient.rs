//! Encodes an instruction in any dialect, and in whichever wave size it suits.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind};
use gfxasm_codec::encode::{Encoded, Encoder};
use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::target::{Target, Wave};

use super::rewrite::Rewrite;
use super::{Detection, Dialect, Memo};

/// How many lines are tried in both wave sizes, to find one that decides between them.
const WAVE_TRIALS: u32 = 1000;

pub struct LenientEncoder {
    encoder: Encoder,
    /// For the other wave size, if the size is open.
    other: Option<Encoder>,
    dialect: Dialect,
    wave_trials: u32,
    /// The wave size of the first line that suits only one.
    first_wave: Option<Wave>,
    memo: Memo,
}

#[derive(Clone)]
pub struct Accepted {
    /// The span of its fixup lies in the rewritten text, if there is one.
    pub encoded: Encoded,
    pub rewrite: Option<Box<Rewrite>>,
    /// Whether this line needs another wave size than the lines before it.
    pub changes_wave: bool,
}

impl LenientEncoder {
    pub fn new(target: Target, dialect: Dialect, wave_is_open: bool, memo: Memo) -> Self {
        let other = target.with_wave(if target.wave() == Wave::W32 { Wave::W64 } else { Wave::W32 });
        let other = other.filter(|_| wave_is_open).map(Encoder::new);
        LenientEncoder {
            encoder: Encoder::new(target),
            other,
            dialect,
            wave_trials: WAVE_TRIALS,
            first_wave: None,
            memo,
        }
    }

    pub fn without_suggestions(mut self) -> Self {
        [&mut self.encoder]
            .into_iter()
            .chain(&mut self.other)
            .for_each(|encoder| encoder.suggestions_left = 0);
        self
    }

    /// In the wave size of the latest line.
    pub fn target(&self) -> Target {
        self.encoder.target
    }

    #[inline]
    pub fn has_warnings(&self) -> bool {
        !self.encoder.warnings.is_empty()
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.encoder.warnings)
    }

    /// Records the wave size that the lines turned out to need.
    pub fn settle_wave(&self, detection: &mut Detection) {
        if let Some(target) = self.first_wave.and_then(|wave| detection.target.with_wave(wave)) {
            detection.target = target;
            detection.reason += &format!(" The lane masks are those of wave{}.", target.wave().lanes());
        }
    }

    /// What [`encode`](Self::encode) made of a statement of the source before, if doing so again
    /// would give an instruction and change nothing else.
    #[inline(always)]
    pub fn recall(&mut self, statement: &[u8]) -> Option<Instruction> {
        if self.tries_both_waves() { None } else { self.memo.recall(&self.encoder, self.dialect, statement) }
    }

    #[inline(always)]
    fn tries_both_waves(&self) -> bool {
        self.other.is_some() && self.first_wave.is_none() && self.wave_trials > 0
    }

    /// The wave size decides what is accepted, but never the words, so each line may have its own.
    #[inline(always)]
    pub fn encode(&mut self, statement: &Cursor, symbols: &dyn Symbols) -> Fallible<Accepted> {
        match self.other {
            None => self.memo.encode(&mut self.encoder, self.dialect, statement, symbols),
            Some(_) => self.in_either_wave(statement, symbols),
        }
    }

    #[inline(never)]
    fn in_either_wave(&mut self, statement: &Cursor, symbols: &dyn Symbols) -> Fallible<Accepted> {
        let tries_both = self.tries_both_waves();
        let mut encode = |encoder: &mut Encoder| self.memo.encode(encoder, self.dialect, statement, symbols);
        let result = encode(&mut self.encoder);
        let Some(other) = &mut self.other else { return result };
        match result {
            Ok(_) if tries_both => {
                self.wave_trials -= 1;
                let fits_both = encode(other).is_ok();
                other.warnings.clear();
                self.first_wave = (!fits_both).then_some(self.encoder.target.wave());
                result
            }
            Err(error) if error.kind != Kind::UnknownMnemonic => {
                let accepted = encode(other).map_err(|_| error)?;
                std::mem::swap(&mut self.encoder, other);
                let changes_wave = self.first_wave.is_some();
                self.first_wave.get_or_insert(self.encoder.target.wave());
                Ok(Accepted { changes_wave, ..accepted })
            }
            _ => result,
        }
    }
}
