//! Patterns that match the names of rows, and text that is filled in from what they matched.

use crate::source::{Entry, Result, split_braces};

/// The words that may stand at one place in a name, with what each brings to a description.
pub struct Vocabulary {
    /// Its name, then the names of its columns.
    heading: Vec<String>,
    /// Each word, then its columns.
    members: Vec<Vec<String>>,
}

/// A `{slot}` of a pattern, and the member of its vocabulary that stood there.
pub struct Capture<'a> {
    slot: &'a str,
    heading: &'a [String],
    member: &'a [String],
}

impl Vocabulary {
    /// Columns are parted by `;`. `''` is nothing, and quotes keep the blanks at the ends of a column.
    pub fn read(entry: &Entry) -> Result<Vocabulary> {
        let mut members = Vec::new();
        for member in &entry.children {
            let rest = member.rest(1).join(" ");
            let columns = [member.word(0)?].into_iter().chain(rest.split_terminator(';'));
            let columns: Vec<String> =
                columns.map(|column| column.trim().trim_matches('\'').to_owned()).collect();
            if columns.len() != entry.rest(1).len() || !member.condition.is_empty() {
                return member.fail("a member has one text for each column, and no condition");
            }
            members.push(columns);
        }
        Ok(Vocabulary { heading: entry.rest(1).to_vec(), members })
    }
}

/// Whether `name` fits a pattern of letters, `*`, `{either,or}` and `{vocabulary}`. An alternative may end
/// in `*`. A digit after the name of a vocabulary tells two uses of it apart.
pub fn matches<'a>(
    pattern: &'a str,
    name: &str,
    vocabularies: &'a [Vocabulary],
    captures: &mut Vec<Capture<'a>>,
) -> bool {
    let same = pattern.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
    let (pattern, name) = (&pattern[same..], &name[same..]);
    if let Some(rest) = pattern.strip_prefix('*') {
        return rest.is_empty()
            || (0..=name.len()).any(|at| matches(rest, &name[at..], vocabularies, captures));
    }
    let Some((slot, rest)) = pattern.strip_prefix('{').and_then(|open| open.split_once('}')) else {
        return pattern.is_empty() && name.is_empty();
    };
    let mut fits = |word: &str| {
        let start = word.trim_end_matches('*');
        name.strip_prefix(start).is_some_and(|name| {
            let most = if start == word { 0 } else { name.len() };
            (0..=most).any(|at| matches(rest, &name[at..], vocabularies, captures))
        })
    };
    let wanted = slot.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let Some(vocabulary) = vocabularies.iter().find(|vocabulary| vocabulary.heading[0] == wanted) else {
        return slot.split(',').any(fits);
    };
    let Some(member) = vocabulary.members.iter().find(|member| fits(&member[0])) else { return false };
    captures.push(Capture { slot, heading: &vocabulary.heading, member });
    true
}

/// Replaces `{slot}` by the word that stood there, and `{slot.column}` by that column of its line,
/// which may hold placeholders itself. One that names no capture stays, and the build refuses it.
pub fn fill(mut text: &str, captures: &[Capture]) -> String {
    let mut filled = String::new();
    while let Some((before, (placeholder, after))) = split_braces(text) {
        let Some(value) = look_up(placeholder, captures) else { break };
        filled += before;
        filled += &fill(value, captures);
        text = after;
    }
    filled + text
}

fn look_up<'a>(placeholder: &str, captures: &[Capture<'a>]) -> Option<&'a str> {
    let (slot, column) = placeholder.split_once('.').unwrap_or((placeholder, ""));
    let capture = captures.iter().find(|capture| capture.slot == slot)?;
    let index =
        if column.is_empty() { 0 } else { capture.heading.iter().rposition(|name| name == column)? };
    capture.member.get(index).map(String::as_str)
}
