//! Splits the data files into entries: a line of words, its condition, and the lines indented under it.

use std::collections::HashMap;
use std::path::Path;

/// An error is a sentence, after the file and line where they are known.
pub type Result<T> = std::result::Result<T, String>;

/// The first words of entries that define something by name. Any other line is an operation's row.
const KEYWORDS: &str = "feature series processor generic format part file register constant packed symbols type class \
                        modifier flag let list signature family section instead equivalent counterpart policy counted \
                        caveat
                        glossary vocabulary category describe spellings amend renumber address text \
                        function check quantity step structure sort mix queue waiting hazard";

#[derive(Debug, Default)]
pub struct Entry {
    /// File and line, for messages.
    pub place: String,
    pub words: Vec<String>,
    /// What follows `if`, without blanks; empty where there is none.
    pub condition: String,
    pub children: Vec<Entry>,
}

pub struct Data {
    pub entries: Vec<Entry>,
    by_name: HashMap<String, HashMap<String, usize>>,
}

/// The name and text of every file under `folder`, in a stable order.
pub fn read_folder(folder: &Path) -> Result<Vec<(String, String)>> {
    let describe = |error: std::io::Error| format!("{}: {error}", folder.display());
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(describe)? {
        let path = entry.map_err(describe)?.path();
        if path.is_dir() {
            files.extend(read_folder(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "txt") {
            files.push((path.display().to_string(), std::fs::read_to_string(&path).map_err(describe)?));
        }
    }
    files.sort();
    Ok(files)
}

impl Data {
    pub fn parse(files: &[(String, String)]) -> Result<Data> {
        let mut entries: Vec<Entry> = Vec::new();
        for (file, text) in files {
            for (number, line) in text.lines().enumerate() {
                if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                    add_line(&mut entries, format!("{file}:{}", number + 1), line)?;
                }
            }
        }
        let mut by_name: HashMap<String, HashMap<String, usize>> = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            // A register has a line for each place that it has had.
            if entry.is_row()
                || matches!(
                    entry.word(0)?,
                    "file"
                        | "register"
                        | "section"
                        | "caveat"
                        | "category"
                        | "describe"
                        | "amend"
                        | "instead"
                        | "renumber"
                )
            {
                continue;
            }
            let name = entry.word(1)?;
            if by_name.entry(entry.words[0].clone()).or_default().insert(name.to_owned(), index).is_some() {
                return entry.fail(format!("`{name}` is defined twice"));
            }
        }
        Ok(Data { entries, by_name })
    }

    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.words[0] == keyword)
    }

    pub fn find(&self, keyword: &str, name: &str) -> Option<&Entry> {
        self.by_name.get(keyword)?.get(name).map(|&index| &self.entries[index])
    }

    pub fn get(&self, keyword: &str, name: &str) -> Result<&Entry> {
        self.find(keyword, name).ok_or_else(|| format!("there is no {keyword} `{name}`"))
    }
}

/// A line indented by two belongs to the entry above; one indented further continues the line above.
fn add_line(entries: &mut Vec<Entry>, place: String, line: &str) -> Result<()> {
    let (words, condition) = line.split_once(" if ").unwrap_or((line, ""));
    let entry = Entry {
        place,
        words: words.split_whitespace().map(str::to_owned).collect(),
        condition: condition.split_whitespace().collect(),
        children: Vec::new(),
    };
    match (line.len() - line.trim_start().len(), entries.last_mut()) {
        (0, _) => entries.push(entry),
        (_, None) => return entry.fail("an indented line needs an entry above it"),
        (1..=2, Some(parent)) => parent.children.push(entry),
        (_, Some(parent)) => {
            let above = if parent.children.is_empty() { Some(parent) } else { parent.children.last_mut() };
            if let Some(above) = above {
                above.words.extend(entry.words);
                above.condition += &entry.condition;
            }
        }
    }
    Ok(())
}

impl Entry {
    pub fn is_row(&self) -> bool {
        !KEYWORDS.split_whitespace().any(|keyword| keyword == self.words[0])
    }

    pub fn fail<T>(&self, problem: impl std::fmt::Display) -> Result<T> {
        Err(format!("{}: {problem}", self.place))
    }

    /// Adds this entry's place to an error.
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        result.or_else(|problem| self.fail(problem))
    }

    pub fn word(&self, index: usize) -> Result<&str> {
        self.words.get(index).map_or_else(|| self.fail("this line is too short"), |word| Ok(word.as_str()))
    }

    pub fn number(&self, index: usize) -> Result<i64> {
        self.locate(number(self.word(index)?))
    }

    pub fn rest(&self, from: usize) -> &[String] {
        self.words.get(from..).unwrap_or_default()
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        option(&self.words, name)
    }
}

/// The words of a line that are switches, or `name=value`.
pub struct Options<'a>(pub Vec<&'a str>);

impl<'a> Options<'a> {
    /// The options before any `--`, which must be among `known`, and the prose after it.
    pub fn with_prose(words: &'a [String], known: &[&str]) -> Result<(Options<'a>, Option<String>)> {
        let mut halves = words.splitn(2, |word| word == "--");
        let options =
            Options::among(halves.next().unwrap_or_default().iter().map(String::as_str).collect(), known)?;
        Ok((options, halves.next().map(|prose| prose.join(" "))))
    }

    /// Fails on a word that is not `known`, since a misspelt option would otherwise do nothing.
    pub fn among(words: Vec<&'a str>, known: &[&str]) -> Result<Options<'a>> {
        match words.iter().find(|word| !known.contains(&word.split('=').next().unwrap_or(word))) {
            Some(odd) => Err(format!("there is no option `{odd}`")),
            None => Ok(Options(words)),
        }
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        option(&self.0, name)
    }

    pub fn number(&self, name: &str, default: i64) -> Result<i64> {
        self.text(name).map_or(Ok(default), number)
    }

    /// A reference to the generated table of symbols that the option names.
    pub fn symbols(&self, data: &Data, name: &str) -> Result<Option<String>> {
        self.text(name)
            .map(|table| data.get("symbols", table).map(|_| format!("&{}", table.to_uppercase())))
            .transpose()
    }
}

/// The value of the word `name=value`.
pub fn option<'a>(words: &'a [impl AsRef<str>], name: &str) -> Option<&'a str> {
    words.iter().find_map(|word| word.as_ref().strip_prefix(name)?.strip_prefix('='))
}

pub fn number(text: &str) -> Result<i64> {
    let parsed = match text.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).map(|value| value as i64),
        Some(("0b", digits)) => i64::from_str_radix(digits, 2),
        _ => text.parse(),
    };
    parsed.map_err(|_| format!("`{text}` is not a number"))
}

/// `a..b`, or `a` for `a..a`.
pub fn range(text: &str) -> Result<(i64, i64)> {
    let (min, max) = text.split_once("..").unwrap_or((text, text));
    Ok((number(min)?, number(max)?))
}

pub fn numbers(text: &str) -> Result<Vec<i64>> {
    text.split(',').map(number).collect()
}

/// The names that `mrt{0..7}` or `v_cmp{,x}_{f,t}` stands for.
pub fn alternatives(pattern: &str) -> Result<Vec<String>> {
    let Some((stem, (choices, ending))) = split_braces(pattern) else { return Ok(vec![pattern.to_owned()]) };
    let choices: Vec<String> = if choices.contains("..") {
        let (first, last) = range(choices)?;
        (first..=last).map(|number| number.to_string()).collect()
    } else {
        choices.split(',').map(str::to_owned).collect()
    };
    let endings = alternatives(ending)?;
    Ok(choices
        .iter()
        .flat_map(|choice| endings.iter().map(move |end| format!("{stem}{choice}{end}")))
        .collect())
}

/// What stands before, within and after the first braces.
pub fn split_braces(text: &str) -> Option<(&str, (&str, &str))> {
    text.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
}

/// What the `*` of a pattern stands for in a name that fits it. Without a `*` that is nothing.
pub fn starred<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == name).then_some(""),
    }
}
