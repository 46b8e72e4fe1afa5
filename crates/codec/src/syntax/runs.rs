//! Finds where runs of characters end, sixteen bytes at a time. Every line and every word passes here.

use wide::u8x16;

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'?');
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    IN_WORD[byte as usize]
}

/// How many word bytes a text starts with.
#[inline(always)]
pub(crate) fn word_length(text: &[u8]) -> usize {
    // The rarest word bytes are left to the loop below.
    let mut at = run(
        text,
        #[inline(always)]
        |bytes| {
            let letters = within(bytes | all(b'a' - b'A'), b'a', b'z');
            !(letters | within(bytes, b'0', b'9') | bytes.cmp_eq(all(b'_')) | bytes.cmp_eq(all(b'.')))
                .move_mask()
        },
    );
    while at < text.len() && is_word_byte(text[at]) {
        at += 1;
    }
    at
}

/// How many bytes come before the end of the line, or before anything that may start a comment.
#[inline(always)]
pub fn plain_length(text: &[u8]) -> usize {
    let mut at = run(
        text,
        #[inline(always)]
        |bytes| (bytes.cmp_eq(all(b'\n')) | bytes.cmp_eq(all(b';')) | bytes.cmp_eq(all(b'/'))).move_mask(),
    );
    while at < text.len() && !matches!(text[at], b'\n' | b';' | b'/') {
        at += 1;
    }
    at
}

/// Where the first byte is that `stops` gives a bit for, or where fewer than sixteen are left.
#[inline(always)]
fn run(text: &[u8], stops: impl Fn(u8x16) -> i32) -> usize {
    let mut rest = text;
    while let Some((chunk, later)) = rest.split_first_chunk() {
        let found = stops(u8x16::new(*chunk)) as u16;
        if found != 0 {
            return text.len() - rest.len() + found.trailing_zeros() as usize;
        }
        rest = later;
    }
    text.len() - rest.len()
}

#[inline(always)]
fn all(byte: u8) -> u8x16 {
    u8x16::new([byte; 16])
}

#[inline(always)]
fn within(bytes: u8x16, least: u8, most: u8) -> u8x16 {
    let above = bytes - all(least);
    above.min(all(most - least)).cmp_eq(above)
}

#[test]
fn any_byte_in_any_place_ends_a_run_or_not() {
    for (byte, place) in (0..=u8::MAX).flat_map(|byte| (0..40).map(move |place| (byte, place))) {
        let mut text = *b"azAZ09_azAZ09_azAZ09_azAZ09_azAZ09_azAZ0";
        text[place] = byte;
        assert_eq!(word_length(&text), if is_word_byte(byte) { 40 } else { place });
        assert_eq!(plain_length(&text), if b"\n;/".contains(&byte) { place } else { 40 });
    }
}
