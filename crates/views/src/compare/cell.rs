//! One row on one target.

use gfxasm_codec::translate::{Status, TargetInstruction};

/// Of longer data, only this much is shown: the length of the longest instruction.
const MOST_DATA: usize = 4 * gfxasm_isa::MAX_DWORDS;

#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Cell<'a> {
    pub status: Status,
    /// Where the bytes start, in this column's code.
    pub offset: usize,
    /// The name of the encoding, or nothing.
    pub format: &'static str,
    pub bytes: &'a [u8],
    /// The instruction as it is written on this target. Where it has become several, each has a line.
    pub text: String,
    /// In a few words: what changed, or why it is missing.
    pub note: String,
    /// The same in whole sentences, with any difference in behaviour.
    pub detail: String,
    /// The note is one that the reader must not pass over.
    pub warning: bool,
    /// The bytes that differences are marked against.
    pub(super) reference: &'a [u8],
    /// `detail`, sentence by sentence, for an operation.
    pub(super) sentences: Vec<String>,
    pub(super) targeted: Option<TargetInstruction>,
    /// The instructions after that one, where the row has become several.
    pub(super) following: Vec<TargetInstruction>,
}

impl Cell<'_> {
    /// The bytes as dwords in hex. Long data is cut short with an ellipsis.
    pub fn hex(&self) -> String {
        self.digits(false).iter().fold(String::new(), |hex, run| hex + run)
    }

    fn shown(&self) -> &[u8] {
        if self.following.is_empty() { &self.bytes[..self.bytes.len().min(MOST_DATA)] } else { self.bytes }
    }

    /// The dwords, or of long data the first ones.
    pub(super) fn words(&self) -> Vec<u32> {
        super::rows::dwords(self.shown())
    }

    /// The hex, as dwords or as bytes in memory order, in runs: first the digits that are as in the
    /// source's encoding, then those that differ, and so on by turns. The first run may be empty.
    #[doc(hidden)]
    pub fn digits(&self, as_bytes: bool) -> Vec<String> {
        let shown = self.shown();
        let mut runs: Vec<String> = Vec::new();
        let mut push = |digit: char, differs: bool| {
            while runs.len() % 2 == usize::from(differs) || runs.is_empty() {
                runs.push(String::new());
            }
            runs.last_mut().into_iter().for_each(|run| run.push(digit));
        };
        let group = if as_bytes || !shown.len().is_multiple_of(4) { 1 } else { 4 };
        for start in (0..shown.len()).step_by(group) {
            if start > 0 {
                push(' ', false);
            }
            for (at, shift) in (start..start + group).rev().flat_map(|at| [(at, 4), (at, 0)]) {
                let nibble = shown[at] >> shift & 15;
                let differs = self.reference.get(at).is_none_or(|byte| byte >> shift & 15 != nibble);
                push(char::from_digit(nibble.into(), 16).unwrap_or('0'), differs);
            }
        }
        if shown.len() < self.bytes.len() {
            " …".chars().for_each(|character| push(character, false));
        }
        runs
    }
}

impl std::fmt::Debug for Cell<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?} {} {}", self.status, self.hex(), self.note)
    }
}
