//! Recognises code that gfxasm does not read, so that it gets one message and not one per line.

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span};
use gfxasm_codec::encode::is_mnemonic;
use gfxasm_codec::target::COVERAGE;
use gfxasm_isa::{LATER_MNEMONICS, TOO_NEW};

use crate::text::starts_with_any;

pub(crate) struct Language {
    name: &'static str,
    help: &'static str,
    /// What lines start with, and what they contain.
    starts: &'static [&'static str],
    contains: &'static [&'static str],
}

const COMPILE: &str =
    "compile it for an AMD GPU first, for instance with RGA or clang, and paste the assembly";
const NVIDIA: &str = "gfxasm reads code for AMD GPUs only";

pub(crate) const SP3: usize = 0;

/// Of two that match equally often, the earlier is named.
pub(crate) static LANGUAGES: [Language; 10] = [
    Language {
        name: "SP3 source",
        help: "gfxasm does not run SP3's variables and functions; paste the assembled words or a listing of them",
        starts: &["var ", "function "],
        contains: &[],
    },
    Language {
        name: "NVIDIA PTX",
        help: NVIDIA,
        starts: &[
            ".target sm_",
            ".reg ",
            ".visible ",
            ".address_size",
            ".entry ",
            "ld.",
            "st.",
            "cvta.",
            "@%p",
        ],
        contains: &[" %r", "%tid.", " %f1"],
    },
    Language {
        name: "NVIDIA SASS",
        help: NVIDIA,
        starts: &[
            "code for sm_",
            ".headerflags",
            "S2R ",
            "IMAD",
            "FFMA ",
            "LDG.",
            "STG.",
            "ISETP.",
            "@P0 ",
            "@!P0 ",
        ],
        contains: &["c[0x0][", " R0, ", " R1, ", " R2, "],
    },
    Language {
        name: "GLSL source",
        help: COMPILE,
        starts: &[
            "#version ",
            "layout(",
            "layout (",
            "uniform ",
            "precision ",
            "vec2 ",
            "vec3 ",
            "vec4 ",
            "in vec",
            "out vec",
        ],
        contains: &["gl_Frag", "gl_Position", "gl_Global", "gl_Local", " vec4(", " vec3("],
    },
    Language {
        name: "HLSL source",
        help: COMPILE,
        starts: &[
            "cbuffer ",
            "[numthreads",
            "Texture2D",
            "RWTexture",
            "SamplerState ",
            "float4 ",
            "float3 ",
            "float2 ",
        ],
        contains: &[": SV_", ":SV_", ": register(", "StructuredBuffer<", " float4("],
    },
    Language {
        name: "C, OpenCL, HIP or CUDA source",
        help: COMPILE,
        starts: &["__kernel ", "kernel void ", "__global__ ", "__device__ ", "int main(", "void main("],
        contains: &["get_global_id(", "threadIdx."],
    },
    Language {
        name: "assembly inside the strings of a C program",
        help: "paste the instructions without the quotes and the `\\n`, and with registers in place of `%0`",
        starts: &["asm(", "asm (", "asm volatile", "__asm"],
        contains: &["\\n\"", "\\n\\t\""],
    },
    Language {
        name: "LLVM IR",
        help: "compile it with llc first, and paste the assembly",
        starts: &["define ", "target triple", "target datalayout"],
        contains: &[],
    },
    Language {
        name: "SPIR-V",
        help: COMPILE,
        starts: &["OpCapability", "OpEntryPoint", "OpStore"],
        contains: &[" = Op"],
    },
    Language {
        name: "Direct3D bytecode",
        help: COMPILE,
        starts: &["dcl_", "ps_5_", "vs_5_", "cs_5_", "ps_4_", "vs_4_"],
        contains: &[" r0.x"],
    },
];

impl Language {
    pub fn matches(&self, line: &str) -> bool {
        // No language shows itself inside a directive, and searching is slow.
        let is_directive = line.starts_with('.');
        starts_with_any(line, self.starts)
            || (!is_directive && self.contains.iter().any(|part| line.contains(part)))
    }

    pub fn refusal(&self, span: Span) -> Box<Diagnostic> {
        let message =
            format!("this looks like {}, not AMD GPU assembly in a syntax that gfxasm reads", self.name);
        Diagnostic::error(Kind::Foreign, span, message).with_help(self.help)
    }
}

pub(crate) fn later_generation(span: Span, evidence: &str) -> Box<Diagnostic> {
    let message = format!("this is code for {TOO_NEW}, which is not supported: {evidence}");
    Diagnostic::error(Kind::Foreign, span, message).with_help(COVERAGE)
}

/// Whether only processors that are too new have a mnemonic.
pub(crate) fn is_later_mnemonic(word: &str) -> bool {
    !is_mnemonic(word) && LATER_MNEMONICS.meaning(word).is_some()
}

pub fn later_generation_help(mnemonic: &str) -> Option<String> {
    is_later_mnemonic(mnemonic).then(|| format!("this is for {TOO_NEW}; {COVERAGE}"))
}
