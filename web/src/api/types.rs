//! The data that the npm package takes and returns. This is public: js/types.d.ts is made from it.

use gfxasm_core::ObjectKind;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::Input;

/// Whatever is left out is detected.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Options {
    /// A processor (`gfx906`), a code name (`Fiji`) or a target id (`gfx90a:xnack-`).
    #[tsify(type = "string | undefined")]
    pub target: Option<String>,
    #[tsify(type = "32 | 64 | undefined")]
    pub wave: Option<u32>,
    /// How `assemble` reads its source. The default is `auto`.
    #[tsify(type = "Input | undefined")]
    pub input: Option<Input>,
    /// Whether to fill in `rows`, which takes an object for each instruction.
    #[tsify(type = "boolean | undefined")]
    pub rows: bool,
}

/// `obj` is a relocatable object, and `hsaco` the shared object that a runtime loads.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ObjectFormat {
    Obj,
    Hsaco,
}

impl From<ObjectFormat> for ObjectKind {
    fn from(format: ObjectFormat) -> ObjectKind {
        match format {
            ObjectFormat::Obj => ObjectKind::Relocatable,
            ObjectFormat::Hsaco => ObjectKind::Shared,
        }
    }
}

#[derive(Serialize, Tsify)]
pub struct Result {
    /// False if any diagnostic is an error. The code then lacks whatever failed.
    pub ok: bool,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub code: Vec<u8>,
    /// The processor, as it was stated or detected.
    pub target: &'static str,
    #[tsify(type = "32 | 64")]
    pub wave: u32,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct Assembly {
    #[serde(flatten)]
    pub result: Result,
    pub relocations: Vec<Relocation>,
    /// The file, if the option `object` asked for one and there are no errors.
    #[serde(with = "serde_bytes", skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Uint8Array")]
    pub object: Option<Vec<u8>>,
    /// Empty unless the option `rows` is set.
    pub rows: Vec<AssembledRow>,
}

#[derive(Serialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct Disassembly {
    #[serde(flatten)]
    pub result: Result,
    /// Assembles back to the same bytes, with no options.
    pub text: String,
    /// Empty unless the option `rows` is set.
    pub rows: Vec<DecodedRow>,
}

#[derive(Serialize, Tsify)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// Counts from 1.
    pub line: usize,
    /// `text.slice(start, end)` is the place.
    pub start: usize,
    pub end: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A field of the code that depends on the address of a symbol, and is not filled in.
#[derive(Serialize, Tsify)]
pub struct Relocation {
    /// In bytes, from the start of its section.
    pub offset: usize,
    /// The ELF name, such as `R_AMDGPU_REL32_LO`.
    pub kind: String,
    pub symbol: String,
    pub addend: f64,
}

/// An instruction or some data. Together the rows cover the code, in order.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// In bytes, from the start of `code`.
    pub offset: usize,
    pub size: usize,
    pub is_instruction: bool,
}

#[derive(Serialize, Tsify)]
pub struct AssembledRow {
    #[serde(flatten)]
    pub row: Row,
    /// The statement, with any macro expanded.
    pub text: String,
    /// Counts from 1.
    pub line: usize,
}

#[derive(Serialize, Tsify)]
pub struct DecodedRow {
    #[serde(flatten)]
    pub row: Row,
    /// The instruction. For data it is the nearest reading, if there is one.
    pub text: String,
    /// Why the bytes are data, or what else there is to know. May be empty.
    pub remark: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub name: &'static str,
    /// Such as `GFX7`, `CDNA2` or `GFX10.3`.
    pub series: &'static str,
    pub code_names: Vec<&'static str>,
    #[tsify(type = "(32 | 64)[]")]
    pub waves: Vec<u32>,
}

/// One ELF file for one processor.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CodeObject {
    /// The processor and its features, such as `gfx90a:xnack-`.
    pub target_id: String,
    /// Only those for HSA have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u8>,
    pub kernels: Vec<Kernel>,
    /// For `toSource` and `disassemble`.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Kernel {
    /// The symbol of its code.
    pub name: String,
    /// The name as C++ has it, if it is a mangled one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demangled_name: Option<String>,
    /// Without those that a runtime adds by itself.
    pub arguments: Vec<Argument>,
    /// With those of the runtime.
    pub argument_bytes: f64,
    /// Where accumulation registers share their file, they are counted in.
    pub vgprs: f64,
    pub agprs: f64,
    /// Zero if the object does not say.
    pub sgprs: f64,
    /// For each group.
    pub lds_bytes: f64,
    /// For each lane.
    pub scratch_bytes: f64,
    pub wave: f64,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The metadata's word, such as `by_value` or `global_buffer`.
    pub kind: String,
    /// In bytes, like `size`.
    pub offset: f64,
    pub size: f64,
}

/// The module's own declarations also hold the page's types, so the package ships these apart.
#[test]
fn the_packages_declarations_are_current() {
    let declarations = [
        Options::DECL,
        Input::DECL,
        Result::DECL,
        Assembly::DECL,
        Disassembly::DECL,
        Diagnostic::DECL,
        Severity::DECL,
        Relocation::DECL,
        Row::DECL,
        AssembledRow::DECL,
        DecodedRow::DECL,
        Target::DECL,
        ObjectFormat::DECL,
        CodeObject::DECL,
        Kernel::DECL,
        Argument::DECL,
        gfxasm_core::DecodedInstruction::DECL,
        gfxasm_core::DecodedOperand::DECL,
        gfxasm_core::Role::DECL,
        gfxasm_core::Registers::DECL,
        gfxasm_core::FieldValue::DECL,
        gfxasm_core::Effect::DECL,
    ];
    let header = "// Generated from src/api/types.rs by `UPDATE_EXPECT=1 cargo test -p gfxasm-web`.";
    expect_test::expect_file!["../../js/types.d.ts"]
        .assert_eq(&format!("{header}\n\n{}\n", declarations.join("\n\n")));
}
