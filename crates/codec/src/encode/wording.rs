//! Words for the parts of a form, for messages.

use gfxasm_isa::{
    Form, Group, Modifier, ModifierKind, NAMED_REGISTERS, Notation, Operand, OperandKind, Packed, Value,
    Width,
};

use crate::diagnostic::{listed, with_article};
use crate::registers;
use crate::syntax::statement::PAIRING;
use crate::target::Target;

pub fn operand_name(operand: &Operand) -> &'static str {
    match operand.kind {
        OperandKind::Vcc { .. } => "vcc",
        OperandKind::Off => "off",
        OperandKind::Partner { name, .. } => name,
        _ => operand.name,
    }
}

/// `v_add_co_u32 vdst, sdst, src0, src1 [clamp]`.
pub fn pattern(form: &Form) -> String {
    let syntax = form.syntax();
    let mut text = form.name().to_owned();
    let mut separator = " ";
    for operand in syntax.operands {
        let is_partner = operand.is_partner();
        text += &if is_partner { format!(" {PAIRING} ") } else { separator.to_owned() };
        text += operand_name(operand);
        separator = if is_partner { " " } else { ", " };
    }
    for modifier in syntax.modifiers {
        let mut words: Vec<&str> =
            if modifier.also.is_empty() { modifier.words().collect() } else { vec![modifier.name] };
        words.dedup();
        let words = if words.len() > 2 { modifier.name.to_owned() } else { words.join("|") };
        text += &if modifier.required { format!(" {words}") } else { format!(" [{words}]") };
    }
    text
}

/// What may be written for an operand: "a vector register or an inline constant".
pub fn expected(operand: &Operand, target: Target) -> String {
    let text = match &operand.kind {
        OperandKind::Value(value) => return expected_value(value, target),
        OperandKind::Vcc { .. } => {
            return format!("`{}`", registers::implied_mask(target.wave().mask_dwords()).name);
        }
        OperandKind::Off => "`off`",
        OperandKind::Number(_) => "a number",
        OperandKind::Branch => "a label or a number",
        OperandKind::Packed(packed) => return expected_packed(packed),
        OperandKind::Symbol(names) => return format!("a name such as `{}`", names.entries[0].name),
        OperandKind::Attribute { .. } => "an attribute such as `attr0.x`",
        OperandKind::Export { .. } => "a vector register or `off`",
        OperandKind::ImageAddress(_) => "vector registers",
        OperandKind::Partner { name, .. } => return format!("`{PAIRING} {name}`"),
    };
    text.to_owned()
}

fn expected_packed(packed: &Packed) -> String {
    let first = &packed.parts[0];
    match packed.notation {
        Notation::Keyed { .. } => {
            let value = first.own_names().map_or("0", |names| names.entries[0].name);
            format!("{} such as `{}({value})`, or a number", with_article(packed.word), first.name)
        }
        Notation::Call => format!("`{}(...)` or a number", packed.word),
        Notation::Expression | Notation::Number => "a number".to_owned(),
    }
}

fn expected_value(value: &Value, target: Target) -> String {
    let has = |group: Group| value.groups.contains(group);
    let files = [(Group::Vgpr, "vector"), (Group::Agpr, "accumulation"), (Group::Sgpr, "scalar")];
    let files = listed(files.iter().filter(|file| has(file.0)).map(|file| file.1), "or");
    let mut choices = match value.width {
        _ if files.is_empty() => Vec::new(),
        Width::Dwords(1) if value.half.is_some_and(|half| half.is_required) && !has(Group::Sgpr) => {
            vec![format!("half {} register", with_article(&files))]
        }
        Width::Dwords(1) => vec![format!("{} register", with_article(&files))],
        Width::Dwords(dwords) => vec![format!("{dwords} {files} registers")],
        Width::LaneMask => vec![format!("a wave{} lane mask in scalar registers", target.wave().lanes())],
        Width::By { dwords: [Some(0), ..], .. } => vec![format!("{files} registers"), "`off`".to_owned()],
        Width::By { .. } => vec![format!("{files} registers")],
    };
    // An operand that takes no file may still take a few named registers.
    let named = NAMED_REGISTERS
        .iter()
        .filter(|named| has(named.group) && named.processors.contains(target.processor));
    choices.extend(named.filter(|_| files.is_empty()).map(|named| format!("`{}`", named.name)));
    if has(Group::Literal) {
        choices.push("a constant".to_owned());
    } else if has(Group::Inline) {
        choices.push("an inline constant".to_owned());
    }
    listed(choices, "or")
}

/// The ways to write a modifier that must be there: "dmask:0x1 or dmask:0x3".
pub(crate) fn allowed_values(modifier: &Modifier, target: Target) -> String {
    listed(spellings(modifier, target).iter().map(|text| format!("`{text}`")), "or")
}

pub(super) fn spellings(modifier: &Modifier, target: Target) -> Vec<String> {
    let name = modifier.name;
    match modifier.kind {
        ModifierKind::Flag => vec![name.to_owned()],
        ModifierKind::Symbol { symbols, .. } => {
            let allowed = symbols.on(target.processor).filter(|symbol| modifier.allows(symbol.value));
            allowed.map(|symbol| format!("{name}:{}", symbol.name)).collect()
        }
        _ if modifier.only.is_empty() => {
            let mut words: Vec<String> = modifier.words().map(str::to_owned).collect();
            words.dedup();
            words
        }
        _ => modifier.only.iter().map(|value| format!("{name}:{value:#x}")).collect(),
    }
}
