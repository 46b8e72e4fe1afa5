//! How other tools, and later generations, write things.

/// Lines of a word and what it stands for, as in spellings.txt.
pub struct Spellings(pub(crate) &'static str);

impl Spellings {
    pub fn pairs(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split('\n').filter_map(|line| line.split_once(' '))
    }

    /// What the word stands for, if it is listed. That may be empty.
    pub fn meaning(&self, word: &str) -> Option<&'static str> {
        self.pairs().find(|(pattern, _)| fits(word, pattern)).map(|(_, meaning)| meaning)
    }

    /// What the word stands for, with the text that a final `*` took carried over.
    pub fn replaced(&self, word: &str) -> Option<String> {
        let (pattern, meaning) = self.pairs().find(|(pattern, _)| fits(word, pattern))?;
        Some(meaning.replace('*', &word[pattern.trim_end_matches('*').len()..]))
    }

    /// The word that has this one among its meanings.
    pub fn word_for(&self, meaning: &str) -> Option<&'static str> {
        self.pairs()
            .find(|(_, meanings)| meanings.split(' ').any(|pattern| fits(meaning, pattern)))
            .map(|(word, _)| word)
    }
}

fn fits(word: &str, pattern: &str) -> bool {
    if let Some(pattern) = pattern.strip_suffix('#') {
        let stem = word.trim_end_matches(|last: char| last.is_ascii_digit());
        return stem.len() < word.len() && fits(stem, pattern);
    }
    match pattern.split_once('*') {
        Some((start, end)) => word.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => word == pattern,
    }
}

#[test]
fn a_word_fits_as_a_whole() {
    assert!(fits("t", "t") && fits("s_wait_idle", "s_wait_*") && fits("flat_load_b32", "*_load_b#"));
    assert!(!fits("tt", "t") && !fits("s_waitcnt", "s_wait_*") && !fits("flat_load_b", "*_load_b#"));
}
