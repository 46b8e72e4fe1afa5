//! The tables, search hits and differences as JSON. docs/reference.md is the specification: within
//! a version, members may be added but never changed or removed.

use std::sync::LazyLock;

use gfxasm_codec::availability::{foremost, those};
use gfxasm_codec::encode::wording::operand_name;
use gfxasm_isa::{
    Field, Form, Format, Group, Modifier, OPERATIONS, Operand, OperandKind, Operation, PROCESSORS, Processor,
    Processors, Topic, Width, Words,
};

use super::codes::{self, Code};
use super::differences::{Change, Differences};
use super::page::{Phrases, Variants};
use super::{Hit, Subject, example, modifiers, processors, spellings, syntax};
use crate::inspect::layout::prefix_value;
use crate::json::{self, Json, list, object};

const VERSION: u32 = 1;

/// Each class of operand codes, and its name.
static CLASSES: LazyLock<Vec<(Group, &str)>> = LazyLock::new(|| {
    let mut classes: Vec<(Group, &str)> = Vec::new();
    for group in codes::operand_codes().iter().filter_map(|code| code.group) {
        if !classes.iter().any(|known| known.0 == group) {
            classes.push((group, group.term().name()));
        }
    }
    classes
});

pub fn tables_json() -> String {
    let mut values = codes::operand_values();
    values.append(&mut modifiers::values());
    let terms = |topic: Topic| {
        each(
            topic.terms(),
            &|term| object! { names: term.names.split(',').collect::<Vec<_>>(), meaning: term.meaning },
        )
    };
    let glossary = object! {
        features: terms(Topic::Feature),
        categories: terms(Topic::Category),
        types: terms(Topic::Type),
        formats: terms(Topic::Format),
        modifiers: terms(Topic::Modifier),
        operands: terms(Topic::Operand),
        classes: terms(Topic::Group),
        registers: terms(Topic::Register),
        counters: terms(Topic::Counter),
        notation: terms(Topic::Notation),
    };
    json::text(&object! {
        version: VERSION,
        processors: each(&PROCESSORS[..], &processor),
        formats: layouts(""),
        operand_codes: each(&codes::operand_codes(), &code),
        named_values: each(&values, &code),
        glossary,
        operations: list(OPERATIONS.iter().map(operation)),
    })
}

pub fn hits_json(hits: &[Hit]) -> String {
    let hit = |hit: &Hit| {
        let (subject, mut facts) = (hit.item.subject, [None, None, None]);
        let kind = match subject {
            Subject::Operation(own) => {
                facts[0] = Some(operation(own));
                "operation"
            }
            Subject::Member(_, "") => "section",
            Subject::Member(section, name) => {
                facts[1] = Topic::Format.term(name).map(|_| layouts(name));
                facts[2] = PROCESSORS.iter().find(|one| one.name == name).map(processor);
                section.kind
            }
        };
        let [operation, formats, processor] = facts;
        let (name, summary, is_exact) = (subject.name(), &hit.item.summary, hit.is_exact);
        object! { kind, name, summary, is_exact, operation, formats, processor }
    };
    json::text(&object! { version: VERSION, matches: each(hits, &hit) })
}

impl Differences {
    pub fn json(&self) -> String {
        let side = |form: Option<&Form>| {
            form.map(|form| object! { mnemonic: form.name(), format: form.syntax().format.shown, opcode: form.opcode })
        };
        let changed = |change| {
            each(
                &self.changed(change),
                &|&(operation, [from, to])| object! { operation: operation.name, from: side(from), to: side(to) },
            )
        };
        let by_side = |names: Vec<(&str, usize)>| {
            let on = |side| list(names.iter().filter(|one| one.1 == side).map(|one| one.0));
            object! { added: on(1), removed: on(0) }
        };
        let fields = each(&self.fields, &|change| {
            let [from, to] =
                change.places.map(|place| place.map(|(field, value)| object! { bits: bits(field), value }));
            object! { format: change.format, field: change.name, from, to }
        });
        json::text(&object! {
            version: VERSION,
            from: self.sides[0].name,
            to: self.sides[1].name,
            added: changed(Change::Added),
            removed: changed(Change::Removed),
            renamed: changed(Change::Renamed),
            renumbered: changed(Change::Renumbered),
            homonyms: each(&self.homonyms(), &|(mnemonic, [from, to])| object! { mnemonic, from: from.name, to: to.name }),
            features: by_side(self.features()),
            formats: by_side(self.formats()),
            fields,
            codes: each(&self.codes(), &|(own, [from, to])| object! { name: own.name, from: from.map(code), to: to.map(code) }),
            caveats: self.caveats(),
        })
    }
}

fn each<Item>(items: &[Item], write: &dyn Fn(&Item) -> Json) -> Json {
    list(items.iter().map(write))
}

fn processor_names(processors: Processors) -> Json {
    list(processors.iter().map(|processor| processor.name))
}

/// `[high, low]` for each run of bits, the lowest part of the value first.
fn bits(field: Field) -> Option<Json> {
    let pieces = field.0.iter().filter(|piece| piece.width > 0);
    field
        .exists()
        .then(|| list(pieces.map(|piece| vec![u32::from(piece.low + piece.width - 1), piece.low.into()])))
}

fn dwords(words: &Words, count: u8) -> Vec<u32> {
    words[..usize::from(count)].to_vec()
}

fn processor(one: &Processor) -> Json {
    object! {
        name: one.name,
        series: one.series,
        generation: one.generation,
        code_names: one.code_names,
        products: one.products,
        elf_machine: one.elf_machine,
        wave_sizes: one.wave_sizes(),
        features: list(processors::features(one).iter().map(|feature| feature.name())),
    }
}

/// The layouts of the format of that name, or with no name of all formats.
fn layouts(name: &str) -> Json {
    let mut distinct: Vec<&Format> = Vec::new();
    for &format in PROCESSORS.iter().flat_map(|processor| processor.formats) {
        if (name.is_empty() || format.shown == name)
            && !distinct.iter().any(|&known| std::ptr::eq(known, format))
        {
            distinct.push(format);
        }
    }
    each(&distinct, &|&format| {
        object! {
            name: format.shown,
            variant: format.name,
            processors: processor_names(those(&|one| one.formats.iter().any(|&own| std::ptr::eq(own, format)))),
            dwords: format.dwords,
            mask: dwords(&format.mask, format.dwords),
            prefixes: each(format.prefixes, &|prefix| list(dwords(prefix, format.dwords))),
            fields: each(format.fields, &|named| {
                let takes_literal = format.literal_sources.contains(&named.field).then_some(true);
                object! { name: named.name, bits: bits(named.field), value: prefix_value(format, named.field), takes_literal }
            }),
        }
    })
}

fn code(code: &Code) -> Json {
    let is_number = !code.bits.exists();
    object! {
        name: code.name,
        used_in: (!code.owner.is_empty()).then_some(code.owner),
        class: code.group.map(|group| group.term().name()),
        first: is_number.then_some(code.first),
        count: is_number.then_some(code.count),
        bits: bits(code.bits),
        processors: processor_names(code.processors),
    }
}

fn operation(operation: &'static Operation) -> Json {
    let (description, having) = (operation.description(), operation.processors());
    let mut features = Phrases::default();
    for processor in having.iter() {
        operation.requires(processor.generation).iter().for_each(|feature| features.add(feature.name()));
    }
    let sample = foremost(having).and_then(|one| example::on(operation, one));
    object! {
        name: operation.name,
        summary: description.summary,
        pseudocode: description.pseudocode,
        category: description.category,
        types: description.types,
        processors: processor_names(having),
        features: features.0,
        mnemonics: each(&spellings::of(operation), &|one| {
            let role = ["primary", "alias", "former"][one.role as usize];
            object! { name: one.name, role, processors: processor_names(one.processors) }
        }),
        notes: each(description.notes, &|note| object! { text: note.text, processors: processor_names(note.processors) }),
        effects: each(operation.effects, &|effect| {
            let (kind, what) = effect.action.words();
            object! { kind, what, when: effect.when.to_string(), processors: processor_names(effect.processors) }
        }),
        example: sample.map(|one| object! { processor: one.target.name(), text: one.text(None), words: one.instruction.words() }),
        forms: forms(operation),
    }
}

/// The tables tell forms apart by more than the JSON says, so those that read the same are merged.
fn forms(operation: &'static Operation) -> Json {
    let (mut distinct, mut firsts) = (Variants::default(), Vec::new());
    for one in operation.forms() {
        distinct.add(json::text(&form(one, Processors::default())), one.processors());
        if firsts.len() < distinct.0.len() {
            firsts.push(one);
        }
    }
    list(firsts.iter().zip(&distinct.0).map(|(one, (_, having))| form(one, *having)))
}

fn form(form: &Form, having: Processors) -> Json {
    let (syntax, format) = (form.syntax(), form.syntax().format);
    object! {
        mnemonic: form.name(),
        format: format.shown,
        variant: format.name,
        opcode: form.opcode,
        dwords: syntax.dwords,
        processors: processor_names(having),
        pattern: syntax::pattern(form),
        blank: dwords(&form.blank(), format.dwords),
        selector: dwords(&syntax.selector, format.dwords),
        operands: each(syntax.operands, &|own| operand(own)),
        modifiers: each(syntax.modifiers, &|own| modifier(own)),
    }
}

fn operand(operand: &Operand) -> Json {
    let (name, bits) = (operand_name(operand), bits(operand.field));
    let kind = match &operand.kind {
        OperandKind::Value(value) => {
            let classes =
                list(CLASSES.iter().filter(|class| value.groups.contains(class.0)).map(|class| class.1));
            let dwords = if let Width::Dwords(dwords) = value.width { Some(dwords) } else { None };
            let kind = if matches!(value.width, Width::LaneMask) { "lane_mask" } else { "value" };
            let (shift, source_modifiers) = (value.shift, syntax::source_modifiers(value));
            return object! { name, kind, bits, data_type: syntax::data_type(value), dwords, classes, shift, source_modifiers };
        }
        OperandKind::Number(number) => {
            return object! { name, kind: "number", bits, is_signed: number.signed };
        }
        OperandKind::Vcc { .. } | OperandKind::Off => "implied",
        OperandKind::Branch => "branch",
        OperandKind::Export { .. } | OperandKind::ImageAddress(_) => "vgprs",
        _ => "packed",
    };
    object! { name, kind, bits }
}

fn modifier(modifier: &Modifier) -> Json {
    object! { name: modifier.name, bits: bits(modifier.field), default: modifier.default, is_required: modifier.required }
}
