//! Searches in a short text. Those of `str` are inlined at each use, which the wasm pays for, and
//! take longer to set up than a line takes to search.

pub trait Scan {
    /// What comes before and after the first `mark`, which is ASCII and not empty.
    fn cut(&self, mark: &str) -> Option<(&str, &str)>;
    /// Whether it holds `mark`, which is not empty.
    fn has(&self, mark: &str) -> bool;
    /// Without any of these ASCII characters at its start.
    fn past(&self, marks: &[u8]) -> &str;
    /// As far as the first of these ASCII characters, or all of it.
    fn up_to(&self, marks: &[u8]) -> &str;
    fn past_blanks(&self) -> &str;
    /// `starts` has a `|` between each two.
    fn starts_with_any(&self, starts: &str) -> bool;
}

impl Scan for str {
    #[inline(never)]
    fn cut(&self, mark: &str) -> Option<(&str, &str)> {
        let at = find(self.as_bytes(), mark.as_bytes())?;
        Some((&self[..at], &self[at + mark.len()..]))
    }

    fn has(&self, mark: &str) -> bool {
        find(self.as_bytes(), mark.as_bytes()).is_some()
    }

    #[inline(never)]
    fn past(&self, marks: &[u8]) -> &str {
        &self[self.bytes().take_while(|&byte| is_among(marks, byte)).count()..]
    }

    #[inline(never)]
    fn up_to(&self, marks: &[u8]) -> &str {
        &self[..self.bytes().take_while(|&byte| !is_among(marks, byte)).count()]
    }

    #[inline(never)]
    fn past_blanks(&self) -> &str {
        self.trim_ascii_start()
    }

    #[inline(never)]
    fn starts_with_any(&self, starts: &str) -> bool {
        let (text, mut matched) = (self.as_bytes(), Some(0));
        for byte in starts.bytes() {
            matched = match (byte, matched) {
                (b'|', Some(_)) => break,
                (b'|', None) => Some(0),
                (_, length) => length.filter(|&at| text.get(at) == Some(&byte)).map(|at| at + 1),
            };
        }
        matched.is_some()
    }
}

#[expect(clippy::manual_contains, reason = "that is a call of memchr, for each byte of the text")]
#[inline(always)]
fn is_among(marks: &[u8], byte: u8) -> bool {
    marks.iter().any(|&mark| mark == byte)
}

/// Each place where `part`, which is not empty, starts in a text of any length.
pub fn places<'a>(text: &'a [u8], part: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    memchr::memchr_iter(part[0], text).filter(move |&at| text[at..].starts_with(part))
}

#[inline(never)]
pub fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    places(text, part).next()
}

#[test]
fn any_of_the_starts_will_do() {
    let texts = ["", "a", "ab", "abc", "b|", "cd", "xab"];
    assert_eq!(
        texts.map(|text| text.starts_with_any("ab|c")),
        [false, false, true, true, false, true, false]
    );
}
