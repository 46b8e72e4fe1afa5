//! The colours of the Compare view's second text, which the core's module does not hold.

use gfxasm_views::{TextIndex, line_tokens};
use serde::Serialize;
use tsify::Tsify;

/// In UTF-16 units, from the start of the lines that were given.
#[derive(Serialize, Tsify)]
pub struct Token {
    from: usize,
    to: usize,
    kind: &'static str,
}

pub fn of(lines: &str) -> Vec<Token> {
    let (index, mut tokens) = (TextIndex::new(lines), Vec::new());
    for line in (0..index.line_count()).map(|line| index.line(line)) {
        tokens.extend(line_tokens(&lines[line.clone()], line.start, &|_| false).into_iter().map(|token| {
            let [from, to] = [token.span.start, token.span.end].map(|byte| index.unit_at(byte as usize));
            Token { from, to, kind: token.kind.name() }
        }));
    }
    tokens
}
