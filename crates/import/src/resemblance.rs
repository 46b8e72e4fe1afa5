//! Tells a line that is meant as an instruction, even a mistyped one, from the noise around it.

use std::sync::LazyLock;

use foldhash::HashSet;
use gfxasm_codec::encode::is_mnemonic;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_isa::{NAMED_REGISTERS, mnemonics};

use crate::text::is_decimal;

/// What comes before and after the first underscore, in all mnemonics.
static HALVES: LazyLock<(HashSet<&str>, HashSet<&str>)> =
    LazyLock::new(|| mnemonics().iter().filter_map(|name| name.split_once('_')).unzip());

pub fn looks_like_instruction(text: &str) -> bool {
    let mut cursor = Cursor::new(text, 0);
    let Some(word) = cursor.identifier().filter(|word| !word.starts_with('.')) else { return false };
    let rest = cursor.rest();
    if rest.starts_with([':', '=']) || text[word.len()..].starts_with('(') {
        return false;
    }
    if is_mnemonic(word) {
        return true;
    }
    let word = word.to_ascii_lowercase();
    if rest.contains(" = ") || NAMED_REGISTERS.iter().any(|register| register.name == word) {
        return false;
    }
    is_near_mnemonic(&word, rest.is_empty()) || has_register_operand(rest)
}

fn is_near_mnemonic(word: &str, stands_alone: bool) -> bool {
    let (heads, tails) = &*HALVES;
    let is_tail = |text: &str| tails.contains(text);
    let has_lost_head = is_tail(word) || is_tail(&word[1..]);
    let Some((head, tail)) = word.split_once('_') else {
        return has_lost_head && stands_alone && word.len() > 5;
    };
    let is_near_head = || head.len() < 16 && heads.iter().any(|known| strsim::osa_distance(known, head) <= 1);
    has_lost_head || heads.contains(head) || (is_tail(tail) && (tail.contains('_') || is_near_head()))
}

/// Whether something like `v0,` or `s[2:3],` is among the first two operands.
fn has_register_operand(operands: &str) -> bool {
    let is_register = |operand: &str| {
        let mut words = operand.split_ascii_whitespace();
        let last = words.next_back().unwrap_or_default();
        let number = last.strip_prefix(['v', 's', 'V', 'S']).unwrap_or_default();
        words.count() <= 1 && (is_decimal(number) || (number.starts_with('[') && number.ends_with(']')))
    };
    let Some((first, rest)) = operands.split_once(',') else { return false };
    is_register(first) || rest.split_once(',').is_some_and(|(second, _)| is_register(second))
}
