//! The tables, search hits and differences as JSON.

use std::sync::LazyLock;

use gfxasm_codec::availability::{foremost, those};
use gfxasm_codec::encode::wording::operand_name;
use gfxasm_isa::{
    Field, Form, Format, Group, HIGH_HALF, Half, Modifier, OPERATIONS, Operand, OperandKind, Operation,
    PROCESSORS, Processor, Processors, Role, Topic, Width, Words,
};

use super::codes::{self, Code};
use super::differences::{Change, Differences};
use super::distinct::{Phrases, Variants};
use super::lookup::targets;
use super::schema::{self, Bits, Name, VERSION};
use super::search::Hit;
use super::section::Subject;
use super::{example, modifiers, processors, spellings, syntax};
use crate::inspect::layout::prefix_value;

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
    let values = codes::operand_values().into_iter().chain(modifiers::values());
    let terms = |topic: Topic| {
        let terms = topic.terms().iter();
        terms
            .map(|term| schema::Term { names: term.names.split(',').collect(), meaning: term.meaning })
            .collect()
    };
    let glossary = schema::Glossary {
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

    json(&schema::Tables {
        version: VERSION,
        processors: PROCESSORS.iter().map(processor).collect(),
        formats: layouts(""),
        operand_codes: codes::operand_codes().iter().map(code).collect(),
        named_values: values.map(|value| code(&value)).collect(),
        glossary,
        operations: OPERATIONS.iter().map(operation).collect(),
    })
}

pub fn hits_json(hits: &[Hit]) -> String {
    json(&schema::Matches { version: VERSION, matches: hits.iter().map(search_match).collect() })
}

fn search_match(hit: &Hit) -> schema::Match {
    let subject = hit.item.subject;
    let section = schema::Match {
        kind: "section",
        name: subject.name(),
        summary: hit.item.summary.clone(),
        is_exact: hit.is_exact,
        operation: None,
        formats: None,
        processor: None,
    };
    match subject {
        Subject::Operation(own) => {
            schema::Match { kind: "operation", operation: Some(operation(own)), ..section }
        }
        Subject::Member(_, "") => section,
        Subject::Member(owner, name) => schema::Match {
            kind: owner.kind,
            formats: Topic::Format.term(name).map(|_| layouts(name)),
            processor: targets().find(|one| one.name == name).map(processor),
            ..section
        },
    }
}

impl Differences {
    pub fn json(&self) -> String {
        let opcode = |form: &Form| schema::Opcode {
            mnemonic: form.name(),
            format: form.syntax().format.shown,
            opcode: form.opcode,
        };
        let changed = |change| {
            let changes = self.changed(change).into_iter();
            changes
                .map(|(operation, [from, to])| schema::OperationChange {
                    operation: operation.name,
                    from: from.map(opcode),
                    to: to.map(opcode),
                })
                .collect()
        };
        let by_side = |names: Vec<(Name, usize)>| {
            let on = |side| names.iter().filter(|one| one.1 == side).map(|one| one.0).collect();
            schema::NameChanges { added: on(1), removed: on(0) }
        };
        let fields = self.fields.iter().map(|change| {
            let [from, to] = change
                .places
                .map(|place| place.map(|(field, value)| schema::FieldPlace { bits: bits(field), value }));
            schema::FieldChange { format: change.format, field: change.name, from, to }
        });
        let homonyms = self.homonyms().into_iter().map(|(mnemonic, [from, to])| schema::Homonym {
            mnemonic,
            from: from.name,
            to: to.name,
        });
        let codes = self.codes().into_iter().map(|(own, [from, to])| schema::CodeChange {
            name: own.name.clone(),
            from: from.map(code),
            to: to.map(code),
        });
        json(&schema::Differences {
            version: VERSION,
            from: self.sides[0].name,
            to: self.sides[1].name,
            added: changed(Change::Added),
            removed: changed(Change::Removed),
            renamed: changed(Change::Renamed),
            renumbered: changed(Change::Renumbered),
            homonyms: homonyms.collect(),
            features: by_side(self.features()),
            formats: by_side(self.formats()),
            fields: fields.collect(),
            codes: codes.collect(),
            caveats: self.caveats(),
        })
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the schema has only structs, lists, strings and integers")
}

fn processor_names(processors: Processors) -> Vec<Name> {
    processors.iter().map(|processor| processor.name).collect()
}

fn bits(field: Field) -> Option<Bits> {
    let pieces = field.0.iter().filter(|piece| piece.width > 0);
    field.exists().then(|| pieces.map(|piece| [piece.low + piece.width - 1, piece.low]).collect())
}

fn dwords(words: &Words, count: u8) -> Vec<u32> {
    words[..usize::from(count)].to_vec()
}

fn processor(one: &Processor) -> schema::Processor {
    schema::Processor {
        name: one.name,
        series: one.series,
        generation: one.generation,
        code_names: one.code_names,
        products: one.products,
        elf_machine: one.elf_machine.into(),
        wave_sizes: one.wave_sizes(),
        features: processors::features(one).iter().map(|feature| feature.name()).collect(),
    }
}

/// The layouts of the format of that name, or with no name of all formats.
fn layouts(name: &str) -> Vec<schema::Layout> {
    let mut distinct: Vec<&'static Format> = Vec::new();
    for &format in PROCESSORS.iter().flat_map(|processor| processor.formats) {
        if (name.is_empty() || format.shown == name)
            && !distinct.iter().any(|&known| std::ptr::eq(known, format))
        {
            distinct.push(format);
        }
    }
    distinct.into_iter().map(layout).collect()
}

fn layout(format: &'static Format) -> schema::Layout {
    let fields = format.fields.iter().map(|named| schema::Field {
        name: named.name,
        bits: bits(named.field),
        value: prefix_value(format, named.field),
        takes_literal: format.literal_sources.contains(&named.field).then_some(true),
    });
    schema::Layout {
        name: format.shown,
        variant: format.name,
        processors: processor_names(those(&|one| one.formats.iter().any(|&own| std::ptr::eq(own, format)))),
        dwords: format.dwords,
        is_half: format.is_half.then_some(true),
        mask: dwords(&format.mask, format.dwords),
        prefixes: format.prefixes.iter().map(|prefix| dwords(prefix, format.dwords)).collect(),
        fields: fields.collect(),
    }
}

fn code(code: &Code) -> schema::Code {
    let is_number = !code.bits.exists();
    schema::Code {
        name: code.name.clone(),
        used_in: (!code.owner.is_empty()).then_some(code.owner),
        class: code.group.map(|group| group.term().name()),
        first: is_number.then_some(code.first),
        count: is_number.then_some(code.count),
        bits: bits(code.bits),
        processors: processor_names(code.processors),
    }
}

fn operation(operation: &'static Operation) -> schema::Operation {
    let (description, having) = (operation.description(), operation.processors());
    let mut features = Phrases::default();
    for processor in having.iter() {
        operation.requires(processor.generation).iter().for_each(|feature| features.add(feature.name()));
    }
    let sample = foremost(having).and_then(|one| example::on(operation, one));
    let mnemonics = spellings::of(operation).into_iter().map(|one| {
        let role = match one.role {
            Role::Primary | Role::Half | Role::Pair => "primary",
            Role::Alias => "alias",
            Role::Former => "former",
        };
        schema::Mnemonic { name: one.name, role, processors: processor_names(one.processors) }
    });
    let notes = description
        .notes
        .iter()
        .map(|note| schema::Note { text: note.text, processors: processor_names(note.processors) });
    let effects = operation.effects.iter().map(|effect| {
        let (kind, what) = effect.action.words();
        schema::Effect {
            kind,
            what,
            when: effect.when.to_string(),
            processors: processor_names(effect.processors),
        }
    });
    schema::Operation {
        name: operation.name,
        summary: description.summary,
        pseudocode: super::pseudocode::lines(operation),
        category: description.category,
        types: description.types,
        processors: processor_names(having),
        features: features.0,
        alone: operation.alone.map(|alone| alone.name),
        mnemonics: mnemonics.collect(),
        notes: notes.collect(),
        effects: effects.collect(),
        example: sample.map(|one| schema::Example {
            processor: one.target.name(),
            text: one.text(None),
            words: one.instruction.words().to_vec(),
        }),
        forms: forms(operation),
    }
}

/// The tables tell forms apart by more than the JSON says, so those that read the same are merged.
fn forms(operation: &'static Operation) -> Vec<schema::Form> {
    let mut distinct = Variants::default();
    operation.forms().for_each(|one| distinct.add(form(one), one.processors()));
    distinct
        .0
        .into_iter()
        .map(|(one, having)| schema::Form { processors: processor_names(having), ..one })
        .collect()
}

/// With no processors.
fn form(form: &Form) -> schema::Form {
    let (syntax, format) = (form.syntax(), form.syntax().format);
    schema::Form {
        mnemonic: form.name(),
        format: format.shown,
        variant: format.name,
        opcode: form.opcode,
        dwords: syntax.dwords,
        wave_size: syntax.lanes,
        processors: Vec::new(),
        pattern: syntax::pattern(form),
        blank: dwords(&form.blank(), format.dwords),
        selector: dwords(&syntax.selector, format.dwords),
        operands: syntax.operands.iter().map(|own| operand(own)).collect(),
        modifiers: syntax.modifiers.iter().map(|own| modifier(own)).collect(),
    }
}

fn operand(operand: &Operand) -> schema::Operand {
    let of_kind = |kind| schema::Operand {
        name: operand_name(operand),
        kind,
        bits: bits(operand.field),
        is_signed: None,
        value: None,
    };
    match &operand.kind {
        OperandKind::Value(value) => {
            let kind = if matches!(value.width, Width::LaneMask) { "lane_mask" } else { "value" };
            let value = schema::ValueOperand {
                data_type: syntax::data_type(value),
                dwords: if let Width::Dwords(dwords) = value.width { Some(dwords) } else { None },
                classes: CLASSES
                    .iter()
                    .filter(|class| value.groups.contains(class.0))
                    .map(|class| class.1)
                    .collect(),
                shift: value.shift,
                opposite: bits(value.opposite),
                high_half: value.half.and_then(|half| high_half(half, operand.field)),
                source_modifiers: syntax::source_modifiers(value),
            };
            schema::Operand { value: Some(value), ..of_kind(kind) }
        }
        OperandKind::Number(number) => {
            schema::Operand { is_signed: Some(number.signed), ..of_kind("number") }
        }
        OperandKind::Vcc { .. } | OperandKind::Off => of_kind("implied"),
        OperandKind::Branch => of_kind("branch"),
        OperandKind::Export { .. } | OperandKind::ImageAddress(_) => of_kind("vgprs"),
        _ => of_kind("packed"),
    }
}

fn high_half(half: Half, register: Field) -> Option<Bits> {
    let in_number = || register.0[0].low + HIGH_HALF.ilog2() as u8;
    bits(half.high).or_else(|| Some(vec![[in_number(); 2]]))
}

fn modifier(modifier: &Modifier) -> schema::Modifier {
    schema::Modifier {
        name: modifier.name,
        bits: bits(modifier.field),
        default: modifier.default,
        is_required: modifier.required,
    }
}
