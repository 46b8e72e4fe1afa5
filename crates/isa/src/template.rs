//! Patterns that match the names of rows, and text that is filled in from what they matched.
//!
//! Descriptions ship as templates, which is a fraction of the size of their text. The build script
//! includes this file, to try each of them on each row.

/// The words that may stand at one place in a name, with what each brings to a description.
pub struct Vocabulary<'a> {
    /// Its name, then the names of its columns.
    pub heading: Vec<&'a str>,
    /// Each word, then its columns.
    pub members: Vec<Vec<&'a str>>,
}

/// A `{slot}` of a pattern, and the member of its vocabulary that stood there.
pub struct Capture<'a> {
    slot: &'a str,
    heading: &'a [&'a str],
    member: &'a [&'a str],
}

/// The parts of `text` between separators. One copy of this keeps the wasm small.
#[inline(never)]
pub fn parts(text: &str, separator: char) -> Vec<&str> {
    text.split(separator).collect()
}

/// Reads one vocabulary from each line: a heading and members parted by tabs, their columns by `;`.
pub fn vocabularies(text: &str) -> Vec<Vocabulary<'_>> {
    let mut all = Vec::new();
    for line in parts(text, '\n') {
        let mut members = Vec::new();
        for member in parts(line, '\t') {
            members.push(parts(member, ';'));
        }
        all.push(Vocabulary { heading: members.remove(0), members });
    }
    all
}

/// Whether `name` fits a pattern of letters, `*`, `{either,or}` and `{vocabulary}`. A digit after
/// the name of a vocabulary tells two uses of it apart.
pub fn matches<'a>(
    pattern: &'a str,
    name: &str,
    vocabularies: &'a [Vocabulary<'a>],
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
    let mut fits =
        |word: &str| name.strip_prefix(word).is_some_and(|name| matches(rest, name, vocabularies, captures));
    let wanted = slot.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let Some(vocabulary) = vocabularies.iter().find(|vocabulary| vocabulary.heading[0] == wanted) else {
        return slot.split(',').any(fits);
    };
    let Some(member) = vocabulary.members.iter().find(|member| fits(member[0])) else { return false };
    captures.push(Capture { slot, heading: &vocabulary.heading, member });
    true
}

/// Replaces `{slot}` by the word that stood there, and `{slot.column}` by that column of its line,
/// which may hold placeholders itself. One that names no capture stays, and the build refuses it.
pub fn fill(mut text: &str, captures: &[Capture]) -> String {
    let mut filled = String::new();
    while let Some((before, (placeholder, after))) =
        text.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
    {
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
        if column.is_empty() { 0 } else { capture.heading.iter().rposition(|name| *name == column)? };
    capture.member.get(index).copied()
}
