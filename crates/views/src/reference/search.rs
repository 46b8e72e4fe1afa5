//! Finds pages by name, words, opcode or machine code.

use gfxasm_codec::availability::{everywhere, names, those};
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{excerpt, listed};
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::target::Target;
use gfxasm_import::{Options, read_hex};
use gfxasm_isa::{Form, Operation, Processor, Processors, Role, Term, Topic};

use super::distinct::{Phrases, Variants};
use super::index::{INDEX, Item, words_of};
use super::lookup::{covers, home, scope};
use super::markup::link;
use super::page::{Block, Page};
use super::ranking::{Terms, slip_for};
use super::section::Subject;
use super::spellings::{self, Spelling, meanings};

/// What is read of a query. The longest instruction, as hex bytes, fits well.
const MOST_CHARACTERS: usize = 200;
const MOST_TERMS: usize = 8;
const FILLERS: &str =
    "a an by for from how if in instruction instructions is of on op opcode than the to with";

/// An empty name lets everything through.
#[derive(Clone, Copy, Default)]
pub struct Filters<'a> {
    pub target: Option<Target>,
    pub format: &'a str,
    pub category: &'a str,
    pub data_type: &'a str,
}

pub struct Hit {
    pub(super) item: &'static Item,
    /// The query is one of its names.
    pub is_exact: bool,
    /// Why it was found, where its name and summary do not show that.
    remark: String,
}

impl Hit {
    pub fn is_operation(&self) -> bool {
        matches!(self.item.subject, Subject::Operation(_))
    }

    /// Its page, as [`page`](super::page) takes it.
    pub fn path(&self) -> String {
        self.item.subject.path()
    }
}

/// The names and meanings that the filters take: formats, categories and data types.
pub fn filter_choices() -> [Vec<Term>; 3] {
    [Topic::Format.terms(), Topic::Category.terms(), Topic::Type.terms()].map(<[Term]>::to_vec)
}

/// Everything that matches, the best first. The error is a sentence on a filter that names nothing.
pub fn search(query: &str, filters: Filters) -> Result<Vec<Hit>, String> {
    let mut search = Search {
        processors: scope(filters.target),
        format: chosen(Topic::Format, "format", filters.format)?,
        category: chosen(Topic::Category, "category", filters.category)?,
        data_type: chosen(Topic::Type, "data type", filters.data_type)?,
        hits: Vec::new(),
    };
    let query: String =
        query.trim_ascii().chars().take(MOST_CHARACTERS).map(|one| one.to_ascii_lowercase()).collect();
    let (query, named) = search.take_processors(&query);
    let first_word = query.split([' ', '\t']).next().unwrap_or_default();
    // A mnemonic with a suffix or with operands comes from a program, and means nothing else.
    let is_source = Mnemonic::find(first_word)
        .is_some_and(|found| !found.suffix.is_empty() || (first_word.contains('_') && first_word != query));
    search.by_name(if is_source { first_word } else { &query }, named.or(filters.target));
    if !is_source && !search.by_code(&query) {
        search.by_words(&query);
    }
    Ok(search.hits)
}

fn chosen(topic: Topic, what: &str, name: &str) -> Result<&'static str, String> {
    let mut all = Phrases::default();
    for term in topic.terms() {
        if term.name().eq_ignore_ascii_case(name) {
            return Ok(term.name());
        }
        all.add(term.name());
    }
    match name {
        "" => Ok(""),
        _ => Err(format!("There is no {what} \"{}\". There are {}.", excerpt(name), all.join(", "))),
    }
}

/// The first `limit` hits, under the names that `target` gives them.
pub fn results(hits: &[Hit], target: Option<Target>, limit: usize) -> Page {
    let (mut page, everywhere) = (Page { blocks: Vec::new() }, everywhere());
    for Hit { item, remark, .. } in hits.iter().take(limit) {
        let (mut name, mut remark) = (item.subject.name(), remark.clone());
        match item.subject {
            Subject::Member(section, member) if !member.is_empty() => remark = section.kind.to_owned(),
            Subject::Member(..) => {}
            Subject::Operation(operation) => {
                name = target.and_then(|target| home(operation, target.processor)).map_or(name, Form::name);
                if remark.is_empty() {
                    let having = (!covers(item.processors, everywhere)).then(|| names(item.processors));
                    let others = other_names(operation, name, scope(target));
                    remark = having.into_iter().chain(others).collect::<Vec<String>>().join("; ");
                }
            }
        }
        let name = link(&format!("`{name}`"), &format!("reference/{}", item.subject.path()));
        page.search_match(&name, &item.summary, &remark);
    }
    page.blocks.push(Block::Count { all: hits.len(), shown: hits.len().min(limit) });
    page
}

/// The query may have matched any name that is printed for the operation, so the result gives them all.
fn other_names(operation: &Operation, name: &str, shown: Processors) -> Option<String> {
    let is_other = |one: &&Spelling| {
        one.role == Role::Primary && one.name != name && !(one.processors & shown).is_empty()
    };
    let others = spellings::of(operation).into_iter().filter(is_other).map(|one| format!("`{}`", one.name));
    Some(listed(others, "and")).filter(|all| !all.is_empty()).map(|all| format!("also {all}"))
}

struct Search {
    processors: Processors,
    format: &'static str,
    category: &'static str,
    data_type: &'static str,
    hits: Vec<Hit>,
}

impl Search {
    fn by_name(&mut self, word: &str, target: Option<Target>) {
        let found = meanings(word, target);
        // The operation that goes by this name comes before those that once did.
        for is_own in [true, false] {
            for &(operation, having) in found.iter().filter(|one| (one.0.name == word) == is_own) {
                let remark = match target {
                    Some(target) if !operation.processors().contains(target.processor) => {
                        format!("not on {target}")
                    }
                    _ if is_own => String::new(),
                    // Being a mnemonic, the word is safe to show.
                    _ => format!("`{word}` on {}", names(having)),
                };
                // That a processor lacks the operation is an answer too.
                let is_unfiltered = self.format.len() + self.category.len() + self.data_type.len() == 0;
                let item = item_of(operation).filter(|item| is_unfiltered || self.admits(item));
                if let Some(item) = item {
                    self.hits.push(Hit { item, is_exact: true, remark });
                }
            }
        }
        for item in &INDEX.items[gfxasm_isa::OPERATIONS.len()..] {
            if !word.is_empty()
                && self.admits(item)
                && item.names.split(',').any(|name| name.eq_ignore_ascii_case(word))
            {
                self.hits.push(Hit { item, is_exact: true, remark: String::new() });
            }
        }
    }

    /// Whether the query is machine code: at least a dword of hex, and nothing else.
    fn by_code(&mut self, query: &str) -> bool {
        let (mut digits, mut is_hex) = (0, true);
        for number in &words_of(query) {
            let number = number.strip_prefix("0x").unwrap_or(number);
            digits += number.len();
            is_hex &= number.bytes().all(|byte| byte.is_ascii_hexdigit());
        }
        if digits < 8 || !is_hex {
            return false;
        }
        let dump = read_hex(query, &Options::default());
        let words: Vec<u32> =
            dump.code.bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        // An operation that the words are a whole and clean instruction of comes before one whose
        // opcode they merely have.
        let mut readings: Vec<(bool, &Operation, Variants)> = Vec::new();
        for processor in self.processors.iter().filter(|_| !words.is_empty()) {
            let target = Target::new(processor);
            let (form, printed) = match decode(&words, target) {
                Decoded::Instruction(one) => (one.form, Some(one.printed(target))),
                Decoded::CutOff { form: Some(form), .. } => (form, None),
                _ => continue,
            };
            let text = printed.filter(|printed| printed.flaw.is_none()).map(|one| format!("`{}`", one.text));
            for operation in [form.operation()].into_iter().chain(form.partner().map(|second| second.1)) {
                let place =
                    readings.iter().position(|known| std::ptr::eq(known.1, operation)).unwrap_or_else(|| {
                        readings.push((false, operation, Variants::default()));
                        readings.len() - 1
                    });
                readings[place].0 |= text.is_some();
                readings[place]
                    .2
                    .add(text.clone().unwrap_or("its opcode".to_owned()), Processors::only(processor));
            }
        }
        for is_clean in [true, false] {
            for (_, operation, texts) in readings.iter().filter(|reading| reading.0 == is_clean) {
                let mut clauses = Phrases::default();
                for (text, having) in &texts.0 {
                    clauses.add(&format!("{text} on {}", names(*having)));
                }
                self.add(item_of(operation), clauses.join("; "));
            }
        }
        true
    }

    fn by_words(&mut self, query: &str) {
        let mut terms = words_of(query);
        if terms.is_empty() && !query.is_empty() {
            return;
        }
        terms.truncate(MOST_TERMS);
        let is_prose = !query.contains('_');
        if is_prose && terms.iter().any(|term| !is_filler(term)) {
            terms.retain(|term| !is_filler(term));
        }
        let opcode = if is_prose { self.take_opcode(&mut terms) } else { None };
        let (judge, mut ranked, mut most) = (Terms::new(&terms), Vec::new(), terms.len().min(1));
        for item in &INDEX.items {
            let is_listed =
                matches!(item.subject, Subject::Operation(_)) || (opcode.is_none() && !terms.is_empty());
            let (matched, score) = judge.judge(item);
            if !is_listed || matched < most || !self.admits(item) {
                continue;
            }
            let Some(remark) = opcode.map_or(Some(String::new()), |opcode| self.with_opcode(item, opcode))
            else {
                continue;
            };
            // Only those that match the most terms are of interest.
            if matched > most {
                (most, ranked) = (matched, Vec::new());
            }
            // With nothing to rank by, the order of the tables keeps families together.
            let score = if terms.is_empty() && opcode.is_none() { 0 } else { score + item.standing };
            ranked.push((score, item, remark));
        }
        if self.hits.is_empty()
            && !query.contains(' ')
            && opcode.is_none()
            && (most < terms.len() || judge.has_guessed)
        {
            let meant = slip_for(query, &mut gfxasm_isa::mnemonics().iter().copied()).unwrap_or_default();
            for (operation, _) in meanings(meant, None) {
                self.add(item_of(operation), String::new());
            }
        }
        ranked.sort_by_key(|one| std::cmp::Reverse(one.0));
        let named = self.hits.len();
        for (_, item, remark) in ranked {
            if !self.hits[..named].iter().any(|hit| std::ptr::eq(hit.item, item)) {
                self.hits.push(Hit { item, is_exact: false, remark });
            }
        }
    }

    /// A processor or a series among other words narrows the search. Returns those words, and a
    /// target that stands for it.
    fn take_processors(&mut self, query: &str) -> (String, Option<Target>) {
        let (mut rest, mut named) = (Vec::new(), None);
        for word in query.split(' ') {
            let meant = those(&|one: &Processor| one.name == word || one.series.eq_ignore_ascii_case(word));
            if meant.is_empty() || word == query {
                rest.push(word);
            } else {
                self.processors = self.processors & meant;
                named = self.processors.iter().next().map(Target::new);
            }
        }
        (rest.join(" ").trim_ascii().to_owned(), named)
    }

    /// A number is an opcode if it has `0x`, or if nothing but a format stands beside it.
    fn take_opcode(&mut self, terms: &mut Vec<String>) -> Option<u16> {
        let format = terms
            .iter()
            .enumerate()
            .find_map(|(at, term)| Some((at, Topic::Format.term(&term.to_ascii_uppercase())?)));
        let is_alone = terms.len() == 1 + usize::from(format.is_some());
        let number = |term: &String| match term.strip_prefix("0x") {
            Some(digits) => u16::from_str_radix(digits, 16).ok(),
            None if is_alone && term.as_bytes()[0].is_ascii_digit() => {
                term.parse().or(u16::from_str_radix(term, 16)).ok()
            }
            None => None,
        };
        let opcode = terms.iter().find_map(number)?;
        if let Some((at, format)) = format {
            self.format = format.name();
            terms.remove(at);
        }
        terms.retain(|term| number(term).is_none());
        Some(opcode)
    }

    /// "VOP3 0x1cb on GFX8 and GFX9", if the item has that opcode anywhere that the filters allow.
    fn with_opcode(&self, item: &Item, opcode: u16) -> Option<String> {
        let Subject::Operation(operation) = item.subject else { return None };
        let (mut format, mut having) = (None, Processors::default());
        for form in operation.forms().filter(|form| form.opcode == opcode && self.admits_form(form)) {
            let shown = form.syntax().format.shown;
            if *format.get_or_insert(shown) == shown {
                having = having | form.processors();
            }
        }
        Some(format!("{} `{opcode:#x}` on {}", format?, names(having)))
    }

    fn add(&mut self, item: Option<&'static Item>, remark: String) {
        if let Some(item) = item.filter(|item| self.admits(item)) {
            self.hits.push(Hit { item, is_exact: false, remark });
        }
    }

    fn admits(&self, item: &Item) -> bool {
        (self.category.is_empty() || item.category == self.category)
            && (self.data_type.is_empty() || item.types.contains(&self.data_type))
            && match item.subject {
                Subject::Operation(operation) if !self.format.is_empty() => {
                    operation.forms().any(|form| self.admits_form(form))
                }
                _ => self.format.is_empty() && self.overlaps(item.processors),
            }
    }

    fn admits_form(&self, form: &Form) -> bool {
        (self.format.is_empty() || form.syntax().format.shown == self.format)
            && self.overlaps(form.processors())
    }

    fn overlaps(&self, having: Processors) -> bool {
        !(self.processors & having).is_empty()
    }
}

fn is_filler(term: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler == term)
}

fn item_of(operation: &Operation) -> Option<&'static Item> {
    INDEX
        .items
        .iter()
        .find(|item| matches!(item.subject, Subject::Operation(own) if std::ptr::eq(own, operation)))
}
