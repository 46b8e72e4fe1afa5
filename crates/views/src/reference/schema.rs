//! The shape of the reference's JSON. docs/reference.md is the specification: within a version, members
//! may be added but never changed or removed.

use serde::Serialize;

pub const VERSION: u32 = 1;

pub type Name = &'static str;

/// `[high, low]` for each run of bits, the lowest part of the value first.
pub type Bits = Vec<[u8; 2]>;

#[derive(Serialize)]
pub struct Tables {
    pub version: u32,
    pub processors: Vec<Processor>,
    pub formats: Vec<Layout>,
    pub operand_codes: Vec<Code>,
    pub named_values: Vec<Code>,
    pub glossary: Glossary,
    pub operations: Vec<Operation>,
}

#[derive(Serialize)]
pub struct Processor {
    pub name: Name,
    pub series: Name,
    pub generation: u8,
    pub code_names: &'static [Name],
    pub products: &'static str,
    pub elf_machine: u32,
    pub wave_sizes: &'static [u32],
    pub features: Vec<Name>,
}

#[derive(Serialize)]
pub struct Layout {
    pub name: Name,
    pub variant: Name,
    pub processors: Vec<Name>,
    pub dwords: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_half: Option<bool>,
    pub mask: Vec<u32>,
    pub prefixes: Vec<Vec<u32>>,
    pub fields: Vec<Field>,
}

#[derive(Serialize)]
pub struct Field {
    pub name: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub takes_literal: Option<bool>,
}

#[derive(Serialize)]
pub struct Code {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_in: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    pub processors: Vec<Name>,
}

#[derive(Serialize)]
pub struct Glossary {
    pub features: Vec<Term>,
    pub categories: Vec<Term>,
    pub types: Vec<Term>,
    pub formats: Vec<Term>,
    pub modifiers: Vec<Term>,
    pub operands: Vec<Term>,
    pub classes: Vec<Term>,
    pub registers: Vec<Term>,
    pub counters: Vec<Term>,
    pub notation: Vec<Term>,
}

#[derive(Serialize)]
pub struct Term {
    pub names: Vec<Name>,
    pub meaning: &'static str,
}

#[derive(Serialize)]
pub struct Operation {
    pub name: Name,
    pub summary: &'static str,
    pub pseudocode: Vec<String>,
    pub category: Name,
    pub types: &'static [Name],
    pub processors: Vec<Name>,
    pub features: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alone: Option<Name>,
    pub mnemonics: Vec<Mnemonic>,
    pub notes: Vec<Note>,
    pub effects: Vec<Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Example>,
    pub forms: Vec<Form>,
}

#[derive(Serialize)]
pub struct Mnemonic {
    pub name: Name,
    pub role: Name,
    pub processors: Vec<Name>,
}

#[derive(Serialize)]
pub struct Note {
    pub text: &'static str,
    pub processors: Vec<Name>,
}

#[derive(Serialize)]
pub struct Effect {
    pub kind: Name,
    pub what: &'static str,
    pub when: String,
    pub processors: Vec<Name>,
}

#[derive(Serialize)]
pub struct Example {
    pub processor: Name,
    pub text: String,
    pub words: Vec<u32>,
}

#[derive(PartialEq, Serialize)]
pub struct Form {
    pub mnemonic: Name,
    pub format: Name,
    pub variant: Name,
    pub opcode: u16,
    pub dwords: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wave_size: Option<u8>,
    pub processors: Vec<Name>,
    pub pattern: String,
    pub blank: Vec<u32>,
    pub selector: Vec<u32>,
    pub operands: Vec<Operand>,
    pub modifiers: Vec<Modifier>,
}

#[derive(PartialEq, Serialize)]
pub struct Operand {
    pub name: Name,
    pub kind: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_signed: Option<bool>,
    #[serde(flatten)]
    pub value: Option<ValueOperand>,
}

/// What is said of an operand that holds a register or a constant.
#[derive(PartialEq, Serialize)]
pub struct ValueOperand {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_type: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dwords: Option<u8>,
    pub classes: Vec<Name>,
    pub shift: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opposite: Option<Bits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_half: Option<Bits>,
    pub source_modifiers: Vec<Name>,
}

#[derive(PartialEq, Serialize)]
pub struct Modifier {
    pub name: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    pub default: u32,
    pub is_required: bool,
}

#[derive(Serialize)]
pub struct Matches {
    pub version: u32,
    pub matches: Vec<Match>,
}

#[derive(Serialize)]
pub struct Match {
    pub kind: Name,
    pub name: Name,
    pub summary: String,
    pub is_exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formats: Option<Vec<Layout>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processor: Option<Processor>,
}

#[derive(Serialize)]
pub struct Differences {
    pub version: u32,
    pub from: Name,
    pub to: Name,
    pub added: Vec<OperationChange>,
    pub removed: Vec<OperationChange>,
    pub renamed: Vec<OperationChange>,
    pub renumbered: Vec<OperationChange>,
    pub homonyms: Vec<Homonym>,
    pub features: NameChanges,
    pub formats: NameChanges,
    pub fields: Vec<FieldChange>,
    pub codes: Vec<CodeChange>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct OperationChange {
    pub operation: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Opcode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Opcode>,
}

#[derive(Serialize)]
pub struct Opcode {
    pub mnemonic: Name,
    pub format: Name,
    pub opcode: u16,
}

#[derive(Serialize)]
pub struct Homonym {
    pub mnemonic: Name,
    pub from: Name,
    pub to: Name,
}

#[derive(Serialize)]
pub struct NameChanges {
    pub added: Vec<Name>,
    pub removed: Vec<Name>,
}

#[derive(Serialize)]
pub struct FieldChange {
    pub format: Name,
    pub field: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<FieldPlace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<FieldPlace>,
}

#[derive(Serialize)]
pub struct FieldPlace {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u32>,
}

#[derive(Serialize)]
pub struct CodeChange {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Code>,
}
