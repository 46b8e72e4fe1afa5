//! Numbers that have names: operand codes, and the values and parts of packed operands.

use gfxasm_codec::availability::names;
use gfxasm_codec::target::Target;
use gfxasm_isa::{
    FORMS, Field, Group, INLINE_FLOATS, LITERAL_CODE, NAMED_REGISTERS, Notation, Operand, OperandKind,
    Operation, Processors, REGISTER_FILES, Symbols, Topic, integer_code,
};

use super::distinct::Variants;
use super::lookup::{all_targets, meaning, scope};
use super::markup::with_links;
use super::page::Page;
use super::section::Section;
use crate::inspect::bit_range;

pub(super) static SECTION: Section = Section {
    path: "operands",
    kind: "operand",
    title: "Operand codes",
    summary: "The numbers that stand for registers and constants in an operand's field.",
    topics: &[Topic::Register, Topic::Counter],
    overview,
    member,
};

/// A name for a run of numbers, or for some bits.
pub(super) struct Code {
    /// What the name is written in, such as `hwreg`; nothing for an operand code.
    pub owner: &'static str,
    /// For a register file, the prefix.
    pub name: String,
    pub first: u32,
    pub count: u32,
    /// Where a counter lies in its immediate. Such a code has no number.
    pub bits: Field,
    pub group: Option<Group>,
    pub processors: Processors,
}

impl Code {
    pub fn new(owner: &'static str, name: String, first: u32, count: u32, processors: Processors) -> Code {
        Code { owner, name, first, count, bits: Field::ABSENT, group: None, processors }
    }

    /// "106", "0 to 101" or "bits 3:0".
    pub fn place(&self) -> String {
        // Controls that take more than a byte are known by their hex.
        let is_hex = self.group.is_none() && self.first + self.count > u8::MAX.into();
        let number = |value: u32| if is_hex { format!("{value:#x}") } else { format!("{value}") };
        match self.count {
            _ if self.bits.exists() => bit_range(self.bits),
            ..2 => number(self.first),
            count => format!("{} to {}", number(self.first), number(self.first + count - 1)),
        }
    }

    /// Its name, as a link if it has a page.
    pub fn label(&self) -> String {
        let name = &self.name;
        let label = match self.group {
            Some(Group::Vgpr | Group::Agpr | Group::Sgpr) => {
                format!("`{name}0` to `{name}{}`", self.count - 1)
            }
            _ => format!("`{name}`"),
        };
        if self.has_page() && SECTION.term(name).is_some() { SECTION.link(&label, name) } else { label }
    }

    /// Registers and counters do. The `null` that is an export target does not.
    fn has_page(&self) -> bool {
        self.group.is_some() || self.bits.exists()
    }

    /// Adds it to `codes`, or its processors to the same code there.
    pub fn add_to(self, codes: &mut Vec<Code>) {
        let key = |code: &Code| (code.owner, code.first, code.count, code.bits);
        match codes.iter_mut().find(|known| known.name == self.name && key(known) == key(&self)) {
            Some(known) => known.processors = known.processors | self.processors,
            None => codes.push(self),
        }
    }
}

/// In the order of their numbers.
pub(super) fn operand_codes() -> Vec<Code> {
    let mut codes = Vec::new();
    let mut add = |name: &str, first: u16, count: u16, group, processors| {
        let code = Code::new("", name.to_owned(), first.into(), count.into(), processors);
        Code { group: Some(group), ..code }.add_to(&mut codes);
    };
    for file in REGISTER_FILES.iter() {
        add(file.prefix, file.code, file.count, file.group, file.processors);
    }
    for register in NAMED_REGISTERS.iter() {
        add(register.name, register.code, register.dwords.max(1).into(), register.group, register.processors);
    }
    let code = |value| integer_code(value).unwrap_or(0);
    for (name, first, last) in [("0 to 64", code(0), code(64)), ("-1 to -16", code(-1), code(-16))] {
        add(name, first, last - first + 1, Group::Inline, all_targets());
    }
    for float in INLINE_FLOATS.iter() {
        add(float.text, float.code, 1, Group::Inline, float.processors);
    }
    add("literal", LITERAL_CODE, 1, Group::Literal, all_targets());
    codes.sort_by_key(|code| code.first);
    codes
}

/// The names that go into packed operands, of all operations.
pub(super) fn operand_values() -> Vec<Code> {
    let mut codes = Vec::new();
    for form in FORMS.iter() {
        form.syntax().operands.iter().for_each(|operand| values_of(operand, form.processors(), &mut codes));
    }
    codes
}

fn values_of(operand: &Operand, having: Processors, codes: &mut Vec<Code>) {
    match operand.kind {
        OperandKind::Symbol(symbols) => symbol_values(operand.name, symbols, having, codes),
        OperandKind::Packed(packed) if packed.notation != Notation::Expression => {
            for part in packed.parts {
                let (having, is_keyed) = (part.processors & having, packed.notation != Notation::Call);
                if is_keyed {
                    Code { bits: part.field, ..Code::new(packed.word, part.name.to_owned(), 0, 0, having) }
                        .add_to(codes);
                }
                if let Some(names) = part.own_names() {
                    symbol_values(if is_keyed { part.name } else { packed.word }, names, having, codes);
                }
            }
        }
        _ => {}
    }
}

pub(super) fn symbol_values(
    owner: &'static str,
    symbols: &Symbols,
    having: Processors,
    codes: &mut Vec<Code>,
) {
    for symbol in symbols.entries {
        let name = symbols.prefix.to_owned() + symbol.name;
        Code::new(owner, name, symbol.value, 1, symbol.processors & having).add_to(codes);
    }
}

/// A table of the names that an operation's operands take.
pub(super) fn add_operand_values(page: &mut Page, operation: &'static Operation, shown: Processors) {
    let mut codes = Vec::new();
    for form in operation.forms() {
        form.syntax().operands.iter().for_each(|operand| values_of(operand, form.processors(), &mut codes));
    }
    add_values(page, "Names in its operands", &codes, shown);
}

pub(super) fn add_values(page: &mut Page, heading: &str, codes: &[Code], shown: Processors) {
    let mut rows = Variants::default();
    for code in codes {
        let having = code.processors & shown;
        if !having.is_empty() {
            rows.add((code.label(), code.place()), having);
        }
    }
    page.table(heading, &["Name", "Encoding", "Processors"]);
    for ((label, place), processors) in rows.0 {
        page.row(&[&label, &place, &names(processors)]);
    }
    page.trim();
}

/// The link to a register or a counter, if that is what the name is.
pub(super) fn link(name: &str) -> Option<String> {
    SECTION.term(name).map(|_| SECTION.link(&format!("`{name}`"), name))
}

fn overview(page: &mut Page, target: Option<Target>) {
    let (codes, shown) = (operand_codes(), scope(target));
    page.table("Codes", &["Code", "Name", "Class", "Processors"]);
    for code in codes.iter().filter(|code| !(code.processors & shown).is_empty()) {
        let (name, class) = (code.label(), code.group.map_or("", |group| group.term().name()));
        page.row(&[&code.place(), &name, class, &names(code.processors)]);
    }
    page.heading("Classes");
    for class in Topic::Group.terms() {
        page.fact(class.name(), &with_links(class.meaning));
    }
    page.heading("Wait counters");
    for counter in Topic::Counter.terms() {
        page.fact(&link(counter.name()).unwrap_or_default(), &with_links(counter.meaning));
    }
}

fn member(name: &str, target: Option<Target>) -> Option<Page> {
    let term = SECTION.term(name)?;
    let mut page = Page::new(term.name(), &with_links(term.meaning));
    let mut codes = operand_codes();
    codes.append(&mut operand_values());
    codes.retain(|code| code.has_page() && term.names.split(',').any(|one| one == code.name));
    if let Some(group) = codes.first().and_then(|code| code.group) {
        page.fact(
            "Class",
            &format!("{}: {}", group.term().name(), meaning(Topic::Group, group.term().name())),
        );
    }
    add_values(&mut page, "Encoding", &codes, scope(target));
    Some(page)
}
