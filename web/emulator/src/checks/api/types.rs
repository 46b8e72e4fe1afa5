//! What `gfxasm/check` returns. This is public: js/check-types.d.ts is made from it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use gfxasm_analysis::{ChangeKind, Figures, Function, Limit, Loop};
use gfxasm_codec::{Kind, Severity};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct Report {
    /// False if there is any error or warning.
    pub ok: bool,
    /// The processor, as it was stated or detected.
    pub target: &'static str,
    #[tsify(type = "32 | 64")]
    pub wave: u32,
    /// The assembler's and the checks', in the order of the text.
    pub diagnostics: Vec<Finding>,
    /// In the order of their addresses.
    pub functions: Vec<FunctionFigures>,
}

#[derive(Serialize, Tsify)]
pub struct Finding {
    #[tsify(type = r#""error" | "warning" | "note""#)]
    pub severity: Severity,
    /// One of the checks', or one of the assembler's, such as `syntax`. Later releases add kinds.
    #[tsify(type = r#""wait" | "hazard" | "resource" | "unwritten" | "flow" | (string & {})"#)]
    pub kind: Kind,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// Counts from 1.
    pub line: usize,
    /// `text.slice(start, end)` is the place.
    pub start: usize,
    pub end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<FindingFix>,
}

/// Put `replacement` in place of `text.slice(start, end)`.
#[derive(Serialize, Tsify)]
pub struct FindingFix {
    pub label: String,
    pub start: usize,
    pub end: usize,
    pub replacement: String,
}

/// What a function or a loop is made of.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CodeFigures {
    /// Counts from 1.
    first_line: usize,
    last_line: usize,
    /// In bytes.
    size: u32,
    instructions: u32,
    /// One more than the highest such register that it names.
    sgprs: u16,
    vgprs: u16,
    agprs: u16,
    /// The instructions of each unit that has some, such as `vector_alu` or `lds`.
    #[tsify(type = "Record<string, number>")]
    mix: BTreeMap<&'static str, u32>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FunctionFigures {
    #[serde(flatten)]
    code: CodeFigures,
    /// Empty for code with no label.
    name: String,
    /// Only a kernel has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    declared: Option<Declared>,
    /// The waves that one SIMD can hold at once.
    occupancy: u32,
    /// What the processor allows.
    most_waves: u32,
    /// What keeps it from holding more.
    #[tsify(type = r#"("vgprs" | "sgprs" | "lds" | "group-size")[]"#)]
    limits: Vec<Limit>,
    /// Such as "4 fewer VGPRs would give 8 waves". May be empty.
    advice: String,
    loops: Vec<LoopFigures>,
}

#[derive(Serialize, Tsify)]
pub struct LoopFigures {
    #[serde(flatten)]
    code: CodeFigures,
    label: String,
    /// 1 for a loop that lies in no other.
    depth: u32,
}

/// What a kernel's descriptor asks for.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Declared {
    vgprs: f64,
    sgprs: f64,
    lds_bytes: f64,
    scratch_bytes: f64,
}

/// One function of either program, and what became of it.
#[derive(Serialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct FunctionDifference {
    /// Missing if it is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<FunctionFigures>,
    /// Missing if it is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<FunctionFigures>,
    pub changes: Vec<Change>,
}

#[derive(Serialize, Tsify)]
pub struct Change {
    #[tsify(type = r#""added" | "removed" | "changed""#)]
    pub kind: ChangeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Statement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Statement>,
}

#[derive(Serialize, Tsify)]
pub struct Statement {
    /// Counts from 1.
    pub line: usize,
    /// The instruction as it decodes.
    pub text: String,
}

impl CodeFigures {
    fn new(lines: &RangeInclusive<usize>, figures: &Figures) -> CodeFigures {
        let Figures { size, instructions, sgprs, vgprs, agprs, .. } = *figures;
        let (first_line, last_line, mix) = (lines.start() + 1, lines.end() + 1, figures.mix().collect());
        CodeFigures { first_line, last_line, size, instructions, sgprs, vgprs, agprs, mix }
    }
}

impl From<&Function> for FunctionFigures {
    fn from(function: &Function) -> FunctionFigures {
        let of_loop = |one: &Loop| LoopFigures {
            code: CodeFigures::new(&one.lines, &one.figures),
            label: one.label.clone(),
            depth: one.depth,
        };
        let declared = function.declared.map(|one| Declared {
            vgprs: one.vgprs as f64,
            sgprs: one.sgprs as f64,
            lds_bytes: one.lds_bytes as f64,
            scratch_bytes: one.scratch_bytes as f64,
        });
        FunctionFigures {
            code: CodeFigures::new(&function.lines, &function.figures),
            name: function.name.clone(),
            declared,
            occupancy: function.occupancy.waves,
            most_waves: function.occupancy.most,
            limits: function.occupancy.limits.clone(),
            advice: function.occupancy.advice.clone(),
            loops: function.loops.iter().map(of_loop).collect(),
        }
    }
}

/// The module's own declarations also hold the page's types, so the package ships these apart.
#[test]
fn the_packages_declarations_are_current() {
    let declarations = [
        Report::DECL,
        Finding::DECL,
        FindingFix::DECL,
        CodeFigures::DECL,
        FunctionFigures::DECL,
        LoopFigures::DECL,
        Declared::DECL,
        FunctionDifference::DECL,
        Change::DECL,
        Statement::DECL,
    ];
    let header = "// Generated from emulator/src/checks/api/types.rs by `UPDATE_EXPECT=1 cargo test -p gfxasm-web-emulator`.";
    expect_test::expect_file!["../../../../js/check-types.d.ts"]
        .assert_eq(&format!("{header}\n\n{}\n", declarations.join("\n\n")));
}
