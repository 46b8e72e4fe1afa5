//! Every directive by name.

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span, closest, excerpt};
use gfxasm_object::module::{STV_HIDDEN, STV_INTERNAL, STV_PROTECTED};

#[derive(Clone, Copy)]
pub enum Directive {
    /// `.set` and its like, with whether the symbol is set for good.
    Assign {
        is_final: bool,
    },
    Attribute(Attribute),
    Switch(Switch),
    Data(Data),
    Conditional(Conditional),
    Macro,
    EndMacro,
    ExitMacro,
    PurgeMacro,
    Repeat(Repeat),
    EndRepeat,
    AlternateMacros(bool),
    Message(Severity),
    End,
    Include,
    IncludeBytes,
    Declaration(Declaration),
    /// `.amdgcn_target`, which has to name the processor that is assembled for.
    Target,
    Block(Block),
    /// It says nothing about the code.
    Ignored,
}

/// What only an object file needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    Version,
    Comment,
    File,
    Lines,
    Frames,
    Significant,
    SignificantSymbol,
    Common,
    Lds,
    /// It asks for something that gfxasm does not write.
    Unwritable,
}

/// What a directive says about a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Global,
    Weak,
    Local,
    Visibility(u8),
    Type,
    Size,
    /// `.lcomm`, which gives it room of its own.
    Reserved,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    /// To the section that has the directive's name.
    Named,
    Section,
    Push,
    Subsection,
    Pop,
    Previous,
}

#[derive(Clone, Copy)]
pub enum Data {
    Values(Unit),
    Fill,
    Space,
    Origin,
    Align { is_exponent: bool, size: u8 },
}

#[derive(Clone, Copy)]
pub enum Unit {
    Integer(u8),
    Octa,
    Float,
    Double,
    Leb { is_signed: bool },
    Text { is_terminated: bool },
}

#[derive(Clone, Copy)]
pub enum Conditional {
    /// With whether the test must hold or fail.
    If(Test, bool),
    ElseIf,
    Else,
    End,
}

#[derive(Clone, Copy)]
pub enum Test {
    Zero,
    Negative,
    Positive,
    Defined,
    Blank,
    SameText,
    SameString,
}

#[derive(Clone, Copy)]
pub enum Repeat {
    Count,
    Values,
    Characters,
}

/// Lines that describe a kernel and are not code.
#[derive(Clone, Copy)]
pub struct Block {
    start: &'static str,
    pub end: &'static str,
    pub(super) holds: Holds,
}

#[derive(Clone, Copy)]
pub(super) enum Holds {
    Descriptor,
    Metadata,
    /// What earlier versions and other systems have.
    Other,
}

const BLOCKS: [Block; 7] = [
    Block { start: ".amdhsa_kernel", end: ".end_amdhsa_kernel", holds: Holds::Descriptor },
    Block { start: ".amdgpu_metadata", end: ".end_amdgpu_metadata", holds: Holds::Metadata },
    Block::other(".amd_kernel_code_t", ".end_amd_kernel_code_t"),
    Block::other(".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"),
    Block::other(".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"),
    Block::other(".amdgpu_code_object_metadata", ".end_amdgpu_code_object_metadata"),
    Block::other(".amdgpu_runtime_metadata", ".end_amdgpu_runtime_metadata"),
];

/// Offered in place of a misspelt directive.
const COMMON: &str = ".align .ascii .asciz .balign .byte .data .double .else .elseif .endif .endm .endr .equ .error \
    .exitm .fill .float .global .globl .if .ifdef .ifndef .incbin .include .int .irp .irpc .long .macro .org .p2align .quad .rept \
    .rodata .section .set .short .size .skip .space .text .type .zero .amdgcn_target .amdhsa_kernel .amdgpu_metadata";

impl Block {
    const fn other(start: &'static str, end: &'static str) -> Block {
        Block { start, end, holds: Holds::Other }
    }

    /// Whether a directive can only stand inside a block, or end one.
    pub fn holds(name: &str) -> bool {
        Directive::named(name).is_none()
            && (name.starts_with(".amdhsa_") || BLOCKS.iter().any(|block| block.end == name))
    }
}

impl Directive {
    pub fn holds_dwords(self) -> bool {
        matches!(self, Directive::Data(Data::Values(Unit::Integer(4))))
    }

    pub fn named(name: &str) -> Option<Directive> {
        Directive::of_objects(name).or_else(|| Directive::general(name)).or_else(|| {
            let has_capitals = name.bytes().any(|byte| byte.is_ascii_uppercase());
            has_capitals.then(|| Directive::general(&name.to_ascii_lowercase()))?
        })
    }

    /// Those of ELF and of AMD's GPUs, which LLVM knows only in lower case.
    fn of_objects(name: &str) -> Option<Directive> {
        Some(match name {
            ".text"
            | ".data"
            | ".bss"
            | ".rodata"
            | ".tdata"
            | ".tbss"
            | ".hsatext"
            | ".hsadata_global_agent"
            | ".hsadata_global_program"
            | ".hsarodata_readonly_agent" => Directive::Switch(Switch::Named),
            ".section" => Directive::Switch(Switch::Section),
            ".pushsection" => Directive::Switch(Switch::Push),
            ".subsection" => Directive::Switch(Switch::Subsection),
            ".popsection" => Directive::Switch(Switch::Pop),
            ".previous" => Directive::Switch(Switch::Previous),
            ".weak" => Directive::Attribute(Attribute::Weak),
            ".local" => Directive::Attribute(Attribute::Local),
            ".hidden" => Directive::Attribute(Attribute::Visibility(STV_HIDDEN)),
            ".protected" => Directive::Attribute(Attribute::Visibility(STV_PROTECTED)),
            ".internal" => Directive::Attribute(Attribute::Visibility(STV_INTERNAL)),
            ".type" => Directive::Attribute(Attribute::Type),
            ".size" => Directive::Attribute(Attribute::Size),
            ".amdgcn_target" => Directive::Target,
            ".amdhsa_code_object_version" => Directive::Declaration(Declaration::Version),
            ".ident" => Directive::Declaration(Declaration::Comment),
            ".amdgpu_lds" => Directive::Declaration(Declaration::Lds),
            ".cg_profile" => Directive::Ignored,
            ".weakref"
            | ".symver"
            | ".version"
            | ".amd_amdgpu_isa"
            | ".hsa_code_object_version"
            | ".hsa_code_object_isa"
            | ".amdgpu_hsa_kernel"
            | ".amdgpu_hsa_module_global"
            | ".amdgpu_hsa_program_global"
            | ".amd_amdgpu_pal_metadata" => Directive::Declaration(Declaration::Unwritable),
            _ => Directive::Block(*BLOCKS.iter().find(|block| block.start == name)?),
        })
    }

    fn general(name: &str) -> Option<Directive> {
        Some(match name {
            ".set" | ".equ" | ".equiv" => Directive::Assign { is_final: name == ".equiv" },
            ".globl" | ".global" => Directive::Attribute(Attribute::Global),
            ".macro" => Directive::Macro,
            ".endm" | ".endmacro" => Directive::EndMacro,
            ".exitm" => Directive::ExitMacro,
            ".purgem" => Directive::PurgeMacro,
            ".rept" | ".rep" => Directive::Repeat(Repeat::Count),
            ".irp" => Directive::Repeat(Repeat::Values),
            ".irpc" => Directive::Repeat(Repeat::Characters),
            ".endr" => Directive::EndRepeat,
            ".altmacro" | ".noaltmacro" => Directive::AlternateMacros(name == ".altmacro"),
            ".error" | ".err" | ".abort" => Directive::Message(Severity::Error),
            ".warning" => Directive::Message(Severity::Warning),
            ".print" => Directive::Message(Severity::Note),
            ".end" => Directive::End,
            ".include" => Directive::Include,
            ".incbin" => Directive::IncludeBytes,
            ".lcomm" => Directive::Attribute(Attribute::Reserved),
            ".comm" => Directive::Declaration(Declaration::Common),
            ".file" => Directive::Declaration(Declaration::File),
            ".loc" | ".loc_label" => Directive::Declaration(Declaration::Lines),
            ".addrsig" => Directive::Declaration(Declaration::Significant),
            ".addrsig_sym" => Directive::Declaration(Declaration::SignificantSymbol),
            ".reloc" => Directive::Declaration(Declaration::Unwritable),
            ".extern" | ".line" | ".pseudoprobe" => Directive::Ignored,
            _ if name.starts_with(".cfi_") => Directive::Declaration(Declaration::Frames),
            _ => {
                return Data::named(name)
                    .map(Directive::Data)
                    .or_else(|| Conditional::named(name).map(Directive::Conditional));
            }
        })
    }
}

impl Data {
    fn named(name: &str) -> Option<Data> {
        let align = |is_exponent, size| Data::Align { is_exponent, size };
        Some(match name {
            ".byte" | ".dc.b" => Data::Values(Unit::Integer(1)),
            ".short" | ".2byte" | ".value" | ".dc" | ".dc.w" => Data::Values(Unit::Integer(2)),
            ".long" | ".int" | ".4byte" | ".dc.l" => Data::Values(Unit::Integer(4)),
            ".quad" | ".8byte" | ".dc.a" => Data::Values(Unit::Integer(8)),
            ".octa" => Data::Values(Unit::Octa),
            ".float" | ".single" | ".dc.s" => Data::Values(Unit::Float),
            ".double" | ".dc.d" => Data::Values(Unit::Double),
            ".uleb128" | ".sleb128" => Data::Values(Unit::Leb { is_signed: name == ".sleb128" }),
            ".ascii" | ".asciz" | ".string" => Data::Values(Unit::Text { is_terminated: name != ".ascii" }),
            ".fill" => Data::Fill,
            ".zero" | ".space" | ".skip" => Data::Space,
            ".org" => Data::Origin,
            ".p2align" => align(true, 1),
            ".p2alignw" => align(true, 2),
            ".p2alignl" => align(true, 4),
            ".align" | ".balign" => align(false, 1),
            ".balignw" => align(false, 2),
            ".balignl" | ".align32" => align(false, 4),
            _ => return None,
        })
    }
}

impl Conditional {
    fn named(name: &str) -> Option<Self> {
        use {Conditional::*, Test::*};
        Some(match name {
            ".if" | ".ifne" => If(Zero, false),
            ".ifeq" => If(Zero, true),
            ".iflt" => If(Negative, true),
            ".ifge" => If(Negative, false),
            ".ifgt" => If(Positive, true),
            ".ifle" => If(Positive, false),
            ".ifdef" => If(Defined, true),
            ".ifndef" | ".ifnotdef" => If(Defined, false),
            ".ifb" => If(Blank, true),
            ".ifnb" => If(Blank, false),
            ".ifc" => If(SameText, true),
            ".ifnc" => If(SameText, false),
            ".ifeqs" => If(SameString, true),
            ".ifnes" => If(SameString, false),
            ".elseif" => ElseIf,
            ".else" => Else,
            ".endif" => End,
            _ => return None,
        })
    }
}

pub(super) fn unknown(name: &str, span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Kind::Directive, span, format!("`{}` is not a directive", excerpt(name)));
    if Block::holds(name) {
        return error.with_help("it belongs in a block such as `.amdhsa_kernel`, and none is open");
    }
    if [".word", ".dword", ".hword"].contains(&name) {
        return error.with_help("write `.short` for 16 bits, `.long` for 32 or `.quad` for 64");
    }
    match closest(name, COMMON.split_whitespace()) {
        Some(similar) => error.with_help(format!("did you mean `{similar}`?")).with_replacement(similar),
        None => error,
    }
}
