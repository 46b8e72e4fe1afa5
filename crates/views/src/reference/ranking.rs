//! How well the words of a page answer the terms of a query.

use gfxasm_codec::diagnostic::closest;

use super::index::{INDEX, Item, Source};

/// For each source of words, what a term is worth at each [`Fit`].
const WORTH: [[u32; 4]; 4] = [[16, 12, 22, 36], [0, 10, 20, 32], [0, 0, 16, 26], [0, 0, 8, 13]];
/// For a term that follows the one before it, as it does in the query.
const IN_ORDER: u32 = 10;
/// For a query that is all of a name or a search phrase, with one word and with more.
const WHOLE_PHRASE: [u32; 2] = [8, 20];
/// Shorter terms lie inside too many words, and are a slip away from too many.
const SHORTEST_GUESS: usize = 3;
/// Guessing takes most of a search's time, and a query with more slips is lost anyway.
const MOST_GUESSES: u32 = 3;

/// How closely a term matches a word.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// The word is short for the term, as `mul` is for "multiply".
    Abbreviated,
    Inside,
    Start,
    Whole,
}

pub(super) struct Terms {
    /// For each term, how it fits each word of the vocabulary.
    fits: Vec<Vec<Option<Fit>>>,
    /// Some term is no word as it stands.
    pub has_guessed: bool,
}

impl Terms {
    /// A term that fits no word at all stands for the word that it is most likely a slip for.
    pub fn new(terms: &[String]) -> Terms {
        let (mut all, mut guesses) = (Vec::new(), 0);
        for term in terms {
            let mut found = fits(term);
            if guesses < MOST_GUESSES
                && term.len() >= SHORTEST_GUESS
                && found.iter().all(|fit| matches!(fit, None | Some(Fit::Abbreviated)))
            {
                guesses += 1;
                found = slip_for(term, &mut INDEX.vocabulary.iter().map(String::as_str)).map_or(found, fits);
            }
            all.push(found);
        }
        // Names run words together, as in `readlane`.
        for second in 1..terms.len() {
            if let Some(joined) = INDEX.vocabulary.get_index_of(&terms[second - 1..=second].concat()) {
                all[second - 1..=second].iter_mut().for_each(|fits| fits[joined] = Some(Fit::Whole));
            }
        }
        Terms { fits: all, has_guessed: guesses > 0 }
    }

    /// How many of the terms the item matches, and how well.
    pub fn judge(&self, item: &Item) -> (usize, u32) {
        let (mut matched, mut score) = (0, 0);
        for term in 0..self.fits.len() {
            let mut best = 0;
            for (at, word) in item.words.iter().enumerate() {
                let Some(fit) = self.fits[term][word.number as usize] else { continue };
                let worth = WORTH[word.source as usize][fit as usize];
                if worth > 0 {
                    best = best.max(worth + self.bonus(item, term, at, fit));
                }
            }
            matched += usize::from(best > 0);
            score += best;
        }
        (matched, score)
    }

    /// What it adds that the words before the one at `at` match the terms before `term`.
    fn bonus(&self, item: &Item, term: usize, at: usize, fit: Fit) -> u32 {
        let mut run = 0;
        while run < term
            && !item.words[at - run].starts_phrase
            && self.fits[term - run - 1][item.words[at - run - 1].number as usize].is_some()
        {
            run += 1;
        }
        let word = item.words[at];
        let is_whole = fit == Fit::Whole
            && run + 1 == self.fits.len()
            && word.ends_phrase
            && item.words[at - run].starts_phrase;
        IN_ORDER * u32::from(run > 0)
            + WHOLE_PHRASE[run.min(1)] * u32::from(is_whole && word.source != Source::Text)
    }
}

fn fits(term: &str) -> Vec<Option<Fit>> {
    let (own_stem, mut found) = (stem(term), Vec::with_capacity(INDEX.vocabulary.len()));
    for word in INDEX.vocabulary.iter() {
        found.push(if word.starts_with(own_stem) && stem(word) == own_stem {
            Some(Fit::Whole)
        } else if word.starts_with(term) {
            Some(Fit::Start)
        } else if word.len() >= SHORTEST_GUESS
            && term.starts_with(word)
            && term.bytes().all(|byte| byte.is_ascii_alphabetic())
        {
            Some(Fit::Abbreviated)
        } else {
            let is_inside =
                term.len() > 1 && word.as_bytes().windows(term.len()).any(|part| part == term.as_bytes());
            is_inside.then_some(Fit::Inside)
        });
    }
    found
}

/// The word without its ending, so that "multiply" finds "multiplies".
fn stem(word: &str) -> &str {
    let shorter =
        ["ing", "ies", "es", "ed", "s", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    shorter.filter(|stem| stem.len() >= SHORTEST_GUESS).unwrap_or(word)
}

/// Like `closest`, but quick enough for every keystroke: most candidates have the wrong letters.
pub(super) fn slip_for(
    text: &str,
    candidates: &mut dyn Iterator<Item = &'static str>,
) -> Option<&'static str> {
    let letters = |text: &str| text.bytes().fold(0u64, |set, byte| set | 1 << (byte % 64));
    let own = letters(text);
    closest(text, candidates.filter(|candidate| (letters(candidate) ^ own).count_ones() <= 3))
}
