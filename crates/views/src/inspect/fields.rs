//! Names every bit of an instruction, and links fields to the text that they encode.

use gfxasm_codec::decode::{Decoded, TokenRole, decode};
use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::instruction::address_dwords;
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::{OperandValue, TargetInstruction, TextSpans};
use gfxasm_isa::{
    Access, Field, FieldContent, Format, Modifier, ModifierKind, NamedField, Operand, OperandKind, Words,
};

use super::inspection::{BitField, FieldRole};

const SOURCES: [FieldRole; 3] = [FieldRole::Source0, FieldRole::Source1, FieldRole::Source2];
/// An unused field wider than this would hold an operand, and is shown as unused. A narrower one is
/// a switch that this instruction leaves off.
const WIDEST_SWITCH: u32 = 4;

/// The written statement, and where it starts in the source.
#[derive(Default)]
pub(crate) struct SourceText<'a> {
    pub spans: TextSpans<'a>,
    pub base: u32,
    /// The written literal is an expression, whose text says more than its value.
    pub symbol: Option<&'a str>,
}

pub(super) struct Region {
    name: &'static str,
    field: Field,
    value: String,
    role: FieldRole,
    span: Option<Span>,
}

impl Region {
    pub fn new(name: &'static str, field: Field, value: String, role: FieldRole) -> Region {
        Region { name, field, value, role, span: None }
    }

    pub fn at(self, span: Option<Span>) -> Region {
        Region { span, ..self }
    }
}

/// The fields of the instruction that `code` starts with. An unknown one gets those of its format.
pub(crate) fn bit_fields(
    code: &[u32],
    target: Target,
    address: Option<u8>,
    source: &SourceText,
) -> Vec<Vec<BitField>> {
    if code.is_empty() {
        return Vec::new();
    }
    let decoded = decode(code, target);
    let words: Words = std::array::from_fn(|at| code.get(at).copied().unwrap_or(0));
    let regions = match decoded {
        Decoded::Instruction(instruction) => Labeller {
            targeted: TargetInstruction {
                address_dwords: address,
                ..TargetInstruction::new(instruction, target)
            },
            source,
        }
        .regions(),
        Decoded::Unknown { format: Some(format), .. } | Decoded::CutOff { format, .. } => {
            let plain = |named: &NamedField| {
                Region::new(named.name, named.field, number(named.field.get(&words)), FieldRole::Modifier)
            };
            format
                .fields
                .iter()
                .map(|named| identifying(named, format, &words).unwrap_or_else(|| plain(named)))
                .collect()
        }
        Decoded::Unknown { format: None, .. } => Vec::new(),
    };
    let spare = if matches!(decoded, Decoded::Instruction(_)) { "unused" } else { "unknown" };
    (0..decoded.dwords()).map(|word| split_word(words[word], word, &regions, spare)).collect()
}

/// The fields of instructions that come after `dwords` others in one row.
pub(crate) fn later_fields(instructions: &[TargetInstruction], mut dwords: usize) -> Vec<Vec<BitField>> {
    let mut words = Vec::new();
    for TargetInstruction { instruction, target, address_dwords, .. } in instructions {
        let mut own = bit_fields(instruction.words(), *target, *address_dwords, &SourceText::default());
        own.iter_mut().flatten().for_each(|field| field.high += 32 * dwords as u32);
        dwords += own.len();
        words.append(&mut own);
    }
    words
}

/// The fields of a format itself. Only the bits of its prefix have digits; the others are dots.
pub(crate) fn layout_fields(format: &Format) -> Vec<Vec<BitField>> {
    let (words, mut regions) = (&format.prefixes[0], Vec::new());
    for named in format.fields {
        let role = match identifying(named, format, words) {
            Some(region) => region.role,
            None => match named.holds {
                FieldContent::Result | FieldContent::Data => FieldRole::Destination,
                FieldContent::Source(place) => SOURCES[usize::from(place)],
                FieldContent::Other => FieldRole::Modifier,
            },
        };
        regions.push(Region::new(named.name, named.field, String::new(), role));
    }
    let mut layout = Vec::new();
    for (word, &prefix) in words[..usize::from(format.dwords)].iter().enumerate() {
        let mut fields = split_word(prefix, word, &regions, "unused");
        for field in fields.iter_mut().filter(|field| field.role != FieldRole::Encoding) {
            field.bits = ".".repeat(field.bits.len());
        }
        layout.push(fields);
    }
    layout
}

pub(super) fn split_word(value: u32, word: usize, regions: &[Region], spare: &'static str) -> Vec<BitField> {
    let masks: Vec<u32> = regions.iter().map(|region| region.field.mask()[word]).collect();
    let (mut fields, mut last): (Vec<BitField>, _) = (Vec::new(), None);
    for bit in (0..32).rev() {
        let owner = masks.iter().position(|mask| mask >> bit & 1 != 0);
        if last.replace(owner) != Some(owner) {
            let region = owner.map(|owner| &regions[owner]);
            fields.push(BitField {
                name: region.map_or(spare, |region| region.name),
                short: "",
                value: region.map(|region| region.value.clone()).unwrap_or_default(),
                role: region.map_or(FieldRole::Unused, |region| region.role),
                bits: String::new(),
                high: 32 * word as u32 + bit,
                span: region.and_then(|region| region.span),
            });
        }
        if let Some(field) = fields.last_mut() {
            field.bits.push(if value >> bit & 1 != 0 { '1' } else { '0' });
        }
    }
    fields
}

/// The region of a prefix or an opcode.
fn identifying(named: &NamedField, format: &Format, words: &Words) -> Option<Region> {
    let (value, role) = if named.field.get(&format.mask) != 0 {
        (format.shown.to_owned(), FieldRole::Encoding)
    } else if named.field == format.opcode {
        (format!("{:#x}", named.field.get(words)), FieldRole::Opcode)
    } else {
        return None;
    };
    Some(Region::new(named.name, named.field, value, role))
}

fn number(value: u32) -> String {
    match value {
        0 => String::new(),
        1..10 => value.to_string(),
        _ => format!("{value:#x}"),
    }
}

fn overlaps(one: Field, other: Field) -> bool {
    one.get(&other.mask()) != 0
}

struct Labeller<'a> {
    targeted: TargetInstruction,
    source: &'a SourceText<'a>,
}

impl Labeller<'_> {
    fn regions(&self) -> Vec<Region> {
        let instruction = &self.targeted.instruction;
        let syntax = instruction.syntax();
        let mut regions: Vec<Region> = syntax.format.fields.iter().map(|named| self.named(named)).collect();
        for (index, operand) in syntax.operands.iter().enumerate() {
            let span = self.operand_span(index);
            if let OperandKind::ImageAddress(address) = &operand.kind {
                let (dwords, _) = address_dwords(address, &instruction.words, self.targeted.target);
                let registers = address.registers_within(instruction.dwords).iter().take(dwords.into());
                for &NamedField { name, field, .. } in registers.skip(1) {
                    regions.push(
                        Region::new(name, field, format!("v{}", self.get(field)), self.role(index)).at(span),
                    );
                }
            } else if operand.field.width() == 32
                || matches!(self.targeted.operand_value(operand), Some((OperandValue::Literal(_), _)))
            {
                let value =
                    self.source.symbol.map_or_else(|| format!("{:#x}", instruction.literal()), str::to_owned);
                let field = Field::bits(32 * syntax.format.dwords, 32);
                regions.push(Region::new("literal", field, value, FieldRole::Literal).at(span));
            }
        }
        regions
    }

    fn named(&self, named: &NamedField) -> Region {
        let (syntax, name, field) = (self.targeted.instruction.syntax(), named.name, named.field);
        if let Some(region) = identifying(named, syntax.format, &self.targeted.instruction.words) {
            return region.at(self.absolute(self.source.spans.mnemonic));
        }
        if let Some(index) = syntax.operands.iter().position(|operand| overlaps(operand.field, field)) {
            let (value, role) = match syntax.operands[index].is_partner() {
                true => (format!("{:#x}", self.get(field)), FieldRole::Opcode),
                false => (self.bare_operand_text(index), self.role(index)),
            };
            return Region::new(name, field, value, role).at(self.operand_span(index));
        }
        let mut modifiers =
            syntax.modifiers.iter().enumerate().filter(|(_, modifier)| overlaps(modifier.field, field));
        let given = modifiers.clone().find(|(_, modifier)| self.modifier_span(modifier, name).is_some());
        if let Some((index, modifier)) = given.or_else(|| modifiers.next()) {
            let value = self.modifier_value(index, modifier, field);
            return Region::new(name, field, value, FieldRole::Modifier)
                .at(self.modifier_span(modifier, name));
        }
        let owner = syntax.operands.iter().position(|operand| {
            companions(operand)
                .into_iter()
                .any(|own| overlaps(own, field) && (self.get(own) != 0 || own == field))
        });
        let is_unused =
            field.width() > WIDEST_SWITCH && field.get(&syntax.used) | field.get(&syntax.selector) == 0;
        let role = if is_unused { FieldRole::Unused } else { FieldRole::Modifier };
        let is_telling = |index: &usize| {
            self.get(field) != 0 || matches!(syntax.operands[*index].kind, OperandKind::Attribute { .. })
        };
        Region::new(name, field, number(self.get(field)), role)
            .at(owner.filter(is_telling).and_then(|index| self.operand_span(index)))
    }

    fn role(&self, index: usize) -> FieldRole {
        let syntax = self.targeted.instruction.syntax();
        // The second operation of a pair counts its operands anew.
        let first =
            syntax.operands[..index].iter().position(|operand| operand.is_partner()).map_or(0, |at| at + 1);
        let (operands, index) = (&syntax.operands[first..], index - first);
        let is_data = |operand: &Operand| {
            syntax
                .format
                .fields
                .iter()
                .any(|named| named.holds == FieldContent::Data && named.field == operand.field)
        };
        // A later operand that is both read and written, as in a swap, keeps its place among the sources.
        let is_destination = |at: usize| match operands[at] {
            operand if at == 0 => operand.access.may_write() || is_data(operand),
            operand => operand.access == Access::Write,
        };
        let earlier =
            (0..index).filter(|&at| !is_destination(at) && (1..32).contains(&operands[at].field.width()));
        if is_destination(index) { FieldRole::Destination } else { SOURCES[earlier.count() % SOURCES.len()] }
    }

    /// The operand's text, less what other fields hold.
    fn bare_operand_text(&self, index: usize) -> String {
        let operand = self.targeted.instruction.syntax().operands[index];
        let mut bare = self.targeted;
        match &operand.kind {
            OperandKind::Value(_)
                if matches!(bare.operand_value(operand), Some((OperandValue::Literal(_), _))) =>
            {
                return "literal".to_owned();
            }
            OperandKind::Value(value) => {
                [value.neg, value.abs, value.sext]
                    .iter()
                    .for_each(|field| field.set(&mut bare.instruction.words, 0));
            }
            OperandKind::ImageAddress(address) => {
                let dwords = self.targeted.address_dwords.filter(|_| !address.dim.exists());
                if let Some(dwords) = dwords.or((self.get(address.nsa) != 0).then_some(1)) {
                    return gfxasm_codec::registers::tuple_text(
                        "v",
                        self.get(operand.field),
                        u32::from(dwords),
                    );
                }
            }
            OperandKind::Branch => return (self.get(operand.field) as i16).to_string(),
            _ => {}
        }
        bare.token_text(TokenRole::Operand(index))
    }

    fn modifier_value(&self, index: usize, modifier: &Modifier, field: Field) -> String {
        let text = self.targeted.token_text(TokenRole::Modifier(index));
        match &modifier.kind {
            ModifierKind::Flag | ModifierKind::Swizzle | ModifierKind::Format { .. } => {
                number(self.get(field))
            }
            ModifierKind::Number(_) if modifier.field.width() > field.width() => number(self.get(field)),
            ModifierKind::Choice(choices) if choices.iter().any(|choice| choice.word != modifier.name) => {
                text
            }
            kind => {
                let value = text.split_once(':').map_or("", |(_, value)| value);
                let prefix =
                    if let ModifierKind::Symbol { symbols, .. } = kind { symbols.prefix } else { "" };
                value.strip_prefix(prefix).unwrap_or(value).to_owned()
            }
        }
    }

    /// Forms of one operation differ only in a leading result, so operands line up from the last.
    fn operand_span(&self, index: usize) -> Option<Span> {
        let written = &self.source.spans.operands;
        let index = (index + written.len()).checked_sub(self.targeted.instruction.syntax().operands.len())?;
        self.absolute(*written.get(index)?)
    }

    fn modifier_span(&self, modifier: &Modifier, field_name: &str) -> Option<Span> {
        let mut items = self.source.spans.modifiers.iter();
        self.absolute(
            items
                .find(|item| modifier.answers_to(item.word) || item.word == field_name)
                .map(|item| item.span),
        )
    }

    fn absolute(&self, span: Option<Span>) -> Option<Span> {
        span.map(|span| Span { start: span.start + self.source.base, end: span.end + self.source.base })
    }

    fn get(&self, field: Field) -> u32 {
        field.get(&self.targeted.instruction.words)
    }
}

/// The bits outside its own field that say something about an operand.
fn companions(operand: &Operand) -> Vec<Field> {
    match &operand.kind {
        OperandKind::Value(value) => {
            let half = value.half.map(|half| half.high);
            [value.neg, value.abs, value.sext, value.scalar, value.acc].into_iter().chain(half).collect()
        }
        OperandKind::Attribute { channel } => vec![*channel],
        OperandKind::ImageAddress(address) => vec![address.nsa],
        _ => Vec::new(),
    }
}
