//! What the caller may state about the input, and what was worked out about it.

use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::COMMONEST_PROCESSORS;
use serde::Serialize;

/// What is known about the input. Whatever is `None` is detected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The processor. Its own wave size counts only where the input leaves that open.
    pub target: Option<Target>,
    /// Ignored for a target that lacks it.
    pub wave: Option<Wave>,
    /// For hex.
    pub byte_order: Option<ByteOrder>,
    /// Read a text as LLVM's assembly and nothing else: no listings, no other tool's spellings and no
    /// markup. The processor and the wave size are still detected if they are left open.
    pub strict: bool,
}

/// The order in which hex gives the bytes of a dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    /// Lowest byte first, as in memory: `00 00 81 bf`.
    Little,
    /// Highest byte first, as a number is written: `bf810000`.
    Big,
}

/// Whether a text is to be assembled or decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    /// A program or a listing.
    Assembly,
    /// Machine code.
    Hex,
}

/// The tool or form that the input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Dialect {
    /// Written by hand or by a compiler, for LLVM's assembler.
    Llvm,
    /// AMD's driver, as RGA and RenderDoc show it.
    Amd,
    /// Mesa's ACO compiler.
    Aco,
    /// radeonsi or AMDVLK.
    Mesa,
    /// `llvm-objdump -d`.
    Objdump,
    /// `llvm-mc -show-encoding`.
    LlvmMc,
    /// rocgdb, or the ROCm debug agent.
    Gdb,
    /// The umr debugger.
    Umr,
    /// CLRX's disassembler.
    Clrx,
    /// Instructions with their addresses or words, from some other tool.
    Listing,
    /// `bf810000`.
    Dwords,
    /// `00 00 81 bf`.
    Bytes,
    /// Values as in C or Rust.
    Array,
    /// Hex with addresses, as from `xxd`.
    Dump,
    /// Raw machine code.
    Binary,
    /// An ELF file.
    CodeObject,
    /// Another language, or code for a GPU that gfxasm does not cover.
    Foreign,
}

/// How the input was read, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detection {
    /// Assembly or machine code.
    pub kind: InputKind,
    /// The tool or the form.
    pub dialect: Dialect,
    /// The processor and wave size, as stated or detected.
    pub target: Target,
    /// Whether neither the caller nor the input named the processor.
    pub is_guess: bool,
    /// For hex.
    pub byte_order: Option<ByteOrder>,
    /// Why this target, in a sentence or two.
    pub reason: String,
    /// The other processors that fit the evidence as well.
    pub alternatives: Vec<Target>,
}

impl Dialect {
    /// For people to read: "Mesa ACO listing".
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Llvm => "LLVM assembly",
            Dialect::Amd => "AMD driver listing",
            Dialect::Aco => "Mesa ACO listing",
            Dialect::Mesa => "radeonsi or AMDVLK listing",
            Dialect::Objdump => "llvm-objdump listing",
            Dialect::LlvmMc => "llvm-mc listing",
            Dialect::Gdb => "rocgdb listing",
            Dialect::Umr => "umr listing",
            Dialect::Clrx => "CLRX listing",
            Dialect::Listing => "listing",
            Dialect::Dwords => "hex dwords",
            Dialect::Bytes => "hex bytes",
            Dialect::Array => "array of numbers",
            Dialect::Dump => "hex dump",
            Dialect::Binary => "raw binary",
            Dialect::CodeObject => "code object",
            Dialect::Foreign => "unsupported code",
        }
    }

    /// Whether the text comes from a tool, so that it may hold lines that are not code.
    pub fn is_listing(self) -> bool {
        use Dialect::*;
        matches!(self, Amd | Aco | Mesa | Objdump | LlvmMc | Gdb | Umr | Clrx | Listing)
    }
}

impl Detection {
    #[doc(hidden)]
    pub fn new(kind: InputKind, dialect: Dialect, target: Target, reason: String) -> Detection {
        let alternatives = Vec::new();
        Detection { kind, dialect, target, is_guess: false, byte_order: None, reason, alternatives }
    }

    /// Marks the target as a guess, and names the others among the processors that `fits` accepts.
    pub(crate) fn with_alternatives(mut self, fits: impl Fn(Target) -> bool) -> Detection {
        let own = self.target;
        self.alternatives =
            Target::all().filter(|other| other.name() != own.name() && fits(*other)).collect();
        let fitting = self.alternatives.iter().chain([&own]);
        let fitting = fitting.map(|other| gfxasm_isa::Processors::only(other.processor)).collect();
        self.reason += &match self.alternatives.len() {
            0 => String::new(),
            count if count + 1 == Target::all().count() => " Every other processor fits as well.".to_owned(),
            _ => format!(" The evidence fits {}.", gfxasm_codec::availability::names(fitting)),
        };
        self
    }
}

impl Options {
    /// States the processor, and leaves the rest to be detected.
    pub fn for_target(target: Target) -> Options {
        Options { target: Some(target), ..Options::default() }
    }

    /// The target in the stated wave size, or else in the one that the input suggests.
    pub(crate) fn in_wave(&self, target: Target, suggested: Option<Wave>) -> Target {
        self.wave.or(suggested).and_then(|wave| target.with_wave(wave)).unwrap_or(target)
    }

    /// One processor for each set that behaves alike, the likeliest first. A hint goes to the front,
    /// with its generation behind it.
    pub(crate) fn candidates(&self, hint: Option<Target>) -> Vec<Target> {
        let has_wave = |target: &Target| {
            self.target.is_some() || self.wave.is_none_or(|wave| target.with_wave(wave).is_some())
        };
        let generic =
            Target::generic().filter(|generic| hint.is_some_and(|hint| hint.name() == generic.name()));
        let mut all: Vec<Target> = Target::all().chain(generic).filter(has_wave).collect();
        all.sort_by_key(|target| {
            let ranks: [u8; 4] = [
                hint.is_none_or(|hint| hint.name() != target.name()).into(),
                hint.is_none_or(|hint| hint.version().0 != target.version().0).into(),
                COMMONEST_PROCESSORS.pairs().take_while(|pair| pair.0 != target.name()).count() as u8,
                (!target.represents_series()).into(),
            ];
            ranks
        });
        let mut distinct: Vec<Target> = Vec::new();
        for target in all {
            if !distinct.iter().any(|earlier| is_alike(*earlier, target)) {
                distinct.push(target);
            }
        }
        distinct
    }
}

pub(crate) fn is_alike(one: Target, other: Target) -> bool {
    one.series() == other.series() && one.processor.features == other.processor.features
}
