//! Where in a text of hex each byte came from.

use gfxasm_codec::Span;

#[derive(Default)]
pub(crate) struct Origins {
    /// The lines that give bytes, each with the offset at which those end.
    pub lines: Vec<(u32, u32)>,
    pub skipped: Vec<u32>,
    /// The offset of each number's first byte.
    pub tokens: Vec<(u32, Span)>,
}

impl Origins {
    pub fn span_of(&self, offset: usize) -> Span {
        self.tokens[..self.tokens.partition_point(|token| token.0 as usize <= offset)]
            .last()
            .map_or(Span::default(), |token| token.1)
    }

    /// Takes away the first bytes.
    pub fn skip(&mut self, length: u32) {
        let passed = self.lines.partition_point(|line| line.1 <= length);
        self.skipped.extend(self.lines.drain(..passed).map(|line| line.0));
        self.lines.iter_mut().for_each(|line| line.1 -= length);
        self.tokens.iter_mut().for_each(|token| token.0 = token.0.saturating_sub(length));
    }

    pub fn truncate(&mut self, length: u32) {
        let kept = self.lines.partition_point(|line| line.1 < length) + 1;
        self.skipped.extend(self.lines.drain(kept.min(self.lines.len())..).map(|line| line.0));
        self.skipped.sort_unstable();
        self.lines.iter_mut().for_each(|line| line.1 = line.1.min(length));
    }
}
