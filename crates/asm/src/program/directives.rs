//! Knows every directive by name, and handles symbols, messages and what is stepped over.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Severity, Span, closest, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;

use super::RowKind;
use super::conditions::Conditional;
use super::data::Unit;
use super::macros::Repeat;
use super::parsed::TEXT;
use super::reader::{Reader, symbol_name};
use super::symbols::check_size;
use crate::import::lower_case;

/// Lines up to `end` describe a kernel and are not code.
pub(super) struct Block {
    pub end: &'static str,
    pub span: Span,
}

const BLOCKS: [(&str, &str); 7] = [
    (".amdhsa_kernel", ".end_amdhsa_kernel"),
    (".amd_kernel_code_t", ".end_amd_kernel_code_t"),
    (".amdgpu_metadata", ".end_amdgpu_metadata"),
    (".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"),
    (".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"),
    (".amdgpu_code_object_metadata", ".end_amdgpu_code_object_metadata"),
    (".amdgpu_runtime_metadata", ".end_amdgpu_runtime_metadata"),
];

/// Offered in place of a misspelt directive.
const COMMON: &str = ".align .ascii .asciz .balign .byte .data .double .else .elseif .endif .endm .endr .equ .error \
    .exitm .fill .float .global .globl .if .ifdef .ifndef .int .irp .irpc .long .macro .org .p2align .quad .rept \
    .rodata .section .set .short .size .skip .space .text .type .zero .amdgcn_target .amdhsa_kernel .amdgpu_metadata";

impl Reader<'_> {
    pub fn directive(&mut self, written: &str, span: Span, mut operands: Cursor) -> Fallible<RowKind> {
        let name = &*lower_case(written);
        let error = |message: String| Diagnostic::error(Kind::Directive, span, message);
        match name {
            ".set" | ".equ" | ".equiv" => {
                let start = operands.position();
                let symbol =
                    symbol_name(&mut operands).ok_or_else(|| operands.expected("the name of a symbol"))?;
                let span = operands.since(start);
                operands.expect(b',')?;
                if name == ".equiv" && self.parsed.symbols.get(symbol).is_some() {
                    return Err(Diagnostic::error(
                        Kind::Symbol,
                        span,
                        format!("`{}` is already defined", excerpt(symbol)),
                    ));
                }
                self.assign(symbol, span, operands)
            }
            ".globl" | ".global" | ".weak" => self.make_global(operands),

            ".text" | ".hsatext" => self.named_section(TEXT, operands),
            ".data"
            | ".bss"
            | ".rodata"
            | ".tdata"
            | ".tbss"
            | ".hsadata_global_agent"
            | ".hsadata_global_program"
            | ".hsarodata_readonly_agent" => self.named_section(name, operands),
            ".section" | ".pushsection" => self.section(operands, name == ".pushsection"),
            ".subsection" => self.subsection(operands),
            ".popsection" => self.pop_section(span),
            ".previous" => Ok(self.previous_section()),

            ".byte" | ".dc.b" => self.values(Unit::Integer(1), operands),
            ".short" | ".2byte" | ".value" | ".dc" | ".dc.w" => self.values(Unit::Integer(2), operands),
            ".long" | ".int" | ".4byte" | ".dc.l" => self.values(Unit::Integer(4), operands),
            ".quad" | ".8byte" | ".dc.a" => self.values(Unit::Integer(8), operands),
            ".octa" => self.values(Unit::Octa, operands),
            ".float" | ".single" | ".dc.s" => self.values(Unit::Float, operands),
            ".double" | ".dc.d" => self.values(Unit::Double, operands),
            ".uleb128" | ".sleb128" => self.values(Unit::Leb { is_signed: name == ".sleb128" }, operands),
            ".ascii" | ".asciz" | ".string" => {
                self.values(Unit::Text { is_terminated: name != ".ascii" }, operands)
            }
            ".fill" => self.fill(operands),
            ".zero" | ".space" | ".skip" => self.space(operands),
            ".org" => self.origin(operands),
            ".p2align" => self.align(operands, true, 1),
            ".p2alignw" => self.align(operands, true, 2),
            ".p2alignl" => self.align(operands, true, 4),
            ".align" | ".balign" => self.align(operands, false, 1),
            ".balignw" => self.align(operands, false, 2),
            ".balignl" | ".align32" => self.align(operands, false, 4),

            ".macro" => self.begin_macro(span, operands),
            ".rept" | ".rep" => self.begin_repeat(Repeat::Count, span, operands),
            ".irp" => self.begin_repeat(Repeat::Values, span, operands),
            ".irpc" => self.begin_repeat(Repeat::Characters, span, operands),
            ".endm" | ".endmacro" | ".exitm" => self.exit_macro(span),
            ".endr" => Err(error("no `.rept` or `.irp` comes before this".into())),
            ".purgem" => self.purge_macro(operands),
            ".altmacro" | ".noaltmacro" => {
                self.expander.is_alternate = name == ".altmacro";
                Ok(RowKind::Directive)
            }

            ".error" | ".err" | ".abort" => Err(error(message(name, operands))),
            ".warning" | ".print" => {
                let severity = if name == ".print" { Severity::Note } else { Severity::Warning };
                self.diagnose(
                    Diagnostic::new(severity, Kind::Directive, span, message(name, operands)),
                    written,
                );
                Ok(RowKind::Directive)
            }
            ".end" => {
                self.has_ended = true;
                Ok(RowKind::Directive)
            }
            ".include" | ".incbin" => {
                Err(error(format!("`{name}` is not supported: gfxasm reads one text and no other files"))
                    .with_help("paste the file's contents in place of this line"))
            }

            ".type"
            | ".size"
            | ".hidden"
            | ".protected"
            | ".internal"
            | ".local"
            | ".weakref"
            | ".symver"
            | ".comm"
            | ".lcomm"
            | ".extern"
            | ".ident"
            | ".file"
            | ".loc"
            | ".loc_label"
            | ".line"
            | ".addrsig"
            | ".addrsig_sym"
            | ".cg_profile"
            | ".pseudoprobe"
            | ".reloc"
            | ".version"
            | ".amdgcn_target"
            | ".amd_amdgpu_isa"
            | ".amdhsa_code_object_version"
            | ".hsa_code_object_version"
            | ".hsa_code_object_isa"
            | ".amdgpu_lds"
            | ".amdgpu_hsa_kernel"
            | ".amdgpu_hsa_module_global"
            | ".amdgpu_hsa_program_global"
            | ".amd_amdgpu_pal_metadata" => Ok(RowKind::Skipped),
            _ if name.starts_with(".cfi_") => Ok(RowKind::Skipped),
            _ => {
                if let Some(conditional) = Conditional::named(name) {
                    return self.conditional(conditional, span, operands);
                }
                if let Some(&(_, end)) = BLOCKS.iter().find(|block| block.0 == name) {
                    self.block = Some(Block { end, span: self.source_span(span) });
                    return Ok(RowKind::Skipped);
                }
                // A paste may start inside a kernel descriptor, and tools have directives of their own.
                let is_descriptor =
                    name.starts_with(".amdhsa_") || BLOCKS.iter().any(|block| block.1 == name);
                if is_descriptor || self.dialect.is_listing() {
                    Ok(RowKind::Skipped)
                } else {
                    Err(unknown(written, span))
                }
            }
        }
    }

    pub fn step_over(&mut self, cursor: Cursor) -> RowKind {
        self.block.take_if(|block| block.end.eq_ignore_ascii_case(cursor.peek_word()));
        RowKind::Skipped
    }

    pub fn assign(&mut self, name: &str, span: Span, mut value: Cursor) -> Fallible<RowKind> {
        if name == "." {
            return self.origin(value);
        }
        let (expression, _) = self.expression(&mut value)?;
        value.expect_end()?;
        check_size(self.parsed.symbols.size(), span)?;
        self.parsed.symbols.assign(name, expression, self.line, span)?;
        Ok(RowKind::Directive)
    }

    fn make_global(&mut self, mut operands: Cursor) -> Fallible<RowKind> {
        while let Some(name) = symbol_name(&mut operands) {
            self.parsed.symbols.make_global(name);
            if !operands.eat(b',') {
                break;
            }
        }
        Ok(RowKind::Skipped)
    }
}

fn message(directive: &str, mut operands: Cursor) -> String {
    match operands.string() {
        Ok(text) if !text.is_empty() => text.chars().take(400).collect(),
        _ => format!("the source reached this `{directive}`"),
    }
}

fn unknown(name: &str, span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Kind::Directive, span, format!("`{}` is not a directive", excerpt(name)));
    if [".word", ".dword", ".hword"].contains(&name) {
        return error.with_help("write `.short` for 16 bits, `.long` for 32 or `.quad` for 64");
    }
    match closest(name, COMMON.split_whitespace()) {
        Some(similar) => error.with_help(format!("did you mean `{similar}`?")).with_replacement(similar),
        None => error,
    }
}
