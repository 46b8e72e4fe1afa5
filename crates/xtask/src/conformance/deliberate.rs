//! Recognises the differences that docs/llvm-differences.md lists. Each test is as narrow as its cause,
//! and the causes are quirks of single instructions in LLVM, so here mnemonics are named.

use gfxasm_core::{Diagnostic, Kind, Target, disassemble_instruction};

use super::oracle::Answer;

const NO_ROOM: &str = "a literal where there is no room for one";
const SDWA_CONSTANT: &str = "an inline constant in some 16-bit SDWA sources";
const NOT_SCALAR: &str = "a vector register where only scalars fit";
const NO_BIT: &str = "a modifier that has no bit";

pub fn reason(
    line: &str,
    ours: Result<&[u32], &Diagnostic>,
    theirs: &Answer,
    target: Target,
) -> Option<&'static str> {
    let decoded = |words: &[u32]| disassemble_instruction(words, target).map(|(text, _)| text);
    match (ours, theirs) {
        (_, Answer::Words(words)) if decoded(words)?.contains("asks for a literal where none fits") => {
            Some(NO_ROOM)
        }
        (Err(error), Answer::Words(words)) => refusal(line, error, &decoded(words)?, target),
        (Ok(words), Answer::Rejected) => leniency(line, &decoded(words)?),
        (Ok(ours), Answer::Words(theirs)) => other_words(&decoded(ours)?, &decoded(theirs)?),
        _ => None,
    }
}

/// For words that LLVM prints so that they assemble again, and gfxasm prints otherwise.
pub fn other_text(theirs: &str) -> Option<&'static str> {
    (starts(theirs, &["v_s_"]) && theirs.contains("/*Invalid register")).then_some(NOT_SCALAR)
}

fn starts(text: &str, mnemonics: &[&str]) -> bool {
    mnemonics.iter().any(|mnemonic| text.starts_with(mnemonic))
}

/// LLVM checks these SDWA sources as one type and encodes them as another.
fn is_mistyped_sdwa(decoded: &str) -> bool {
    let is_mistyped = starts(
        decoded,
        &["v_ldexp_f16", "v_pk_fmac_f16", "v_cvt_f32_bf16", "v_cmp_class_f16", "v_cmpx_class_f16"],
    );
    decoded.contains(" src0_sel:") && (is_mistyped || decoded.contains("0.15915494"))
}

/// Lines that LLVM takes although its words do not say all that the line says.
fn refusal(line: &str, error: &Diagnostic, decoded: &str, target: Target) -> Option<&'static str> {
    let culprit = &line[error.span.range()];
    let says = |texts: &[&str]| texts.iter().any(|text| error.message.contains(text));
    Some(match error.kind {
        Kind::Literal if line.contains("lit(") && says(&["second"]) => {
            "two different literals, one of them in lit()"
        }
        Kind::Literal if is_mistyped_sdwa(decoded) => SDWA_CONSTANT,
        Kind::Range if says(&["does not fit", "too small for", "too large for", "fi must"]) => {
            "a constant that does not fit its type"
        }
        Kind::OperandClass
            if starts(line, &["v_cvt_scalef32_sr_pk_fp4_f32"]) && says(&["src0 must be 2 vector"]) =>
        {
            "a constant where only registers fit"
        }
        Kind::OperandClass if starts(line, &["s_get_barrier_state"]) && says(&["sdst"]) => {
            "a constant where only registers fit"
        }
        Kind::OperandClass
            if starts(line, &["v_s_"])
                && says(&["src0 must be a scalar"])
                && decoded.starts_with(".long") =>
        {
            NOT_SCALAR
        }
        Kind::OperandClass | Kind::Range | Kind::OperandCount
            if line.contains("sendmsg(") && target.version().0 >= 11 =>
        {
            "an operation of a message, from GFX11 on"
        }
        Kind::Conflict if starts(line, &["s_delay_alu"]) && says(&["given twice"]) => {
            "a field of s_delay_alu given twice"
        }
        Kind::OperandClass if starts(line, &["v_ldexp_f16"]) && culprit.starts_with("sext") => NO_BIT,
        Kind::Range | Kind::Modifier
            if starts(line, &["v_dot4_f32_", "v_wmma_", "v_swmmac_"]) && says(&["has no bit"]) =>
        {
            NO_BIT
        }
        Kind::Modifier if says(&["takes no abs"]) && starts(line, &["v_div_scale", "v_interp_p"]) => NO_BIT,
        Kind::Modifier
            if says(&["takes no sext"]) && starts(line, &["v_cvt_pk_f32_", "v_sat_pk_u8_i16", "v_cmp"]) =>
        {
            NO_BIT
        }
        Kind::Modifier
            if starts(culprit, &["sext", "op_sel"]) && starts(line, &["v_ldexp_f16", "v_pk_fmac_f16"]) =>
        {
            NO_BIT
        }
        Kind::Modifier | Kind::Unavailable | Kind::Range if culprit.starts_with("no") => {
            "`no` before a flag that the form lacks or needs"
        }
        _ => return None,
    })
}

/// Lines that have a sound encoding although LLVM refuses them.
fn leniency(line: &str, decoded: &str) -> Option<&'static str> {
    // An inline constant that is written as its bits, or with more digits than its type has.
    let is_respelled = |kind: &str| {
        let mut words = line.split([' ', ',']);
        let is_long =
            |word: &str| word == "65535" || ["0x", ".0000", "e-"].iter().any(|part| word.contains(part));
        words.next().is_some_and(|mnemonic| mnemonic.contains(kind)) && words.any(is_long)
    };
    if is_mistyped_sdwa(decoded) {
        Some(SDWA_CONSTANT)
    } else if decoded.contains("_e64_dpp ") && (decoded.contains("0.15915494") || is_respelled("16"))
        || starts(line, &["v_wmma_"]) && (decoded.contains("0.15915494") || is_respelled(""))
    {
        Some("an inline constant in some sources that take no literal")
    } else if decoded.contains("_b96 ttmp[") {
        Some("three ttmp registers")
    } else if decoded.contains("th:TH_ATOMIC_NT_RETURN scope:SCOPE_SYS") {
        Some("a non-temporal atomic that returns at system scope")
    } else if starts(line, &["v_pk_", "v_dot"])
        && ["lit(", "neg(", "abs(", "|"].iter().any(|wrapper| line.contains(wrapper))
    {
        Some("a wrapped constant in a packed operand")
    } else if starts(decoded, &["global_atomic_add_f32 a", "global_atomic_pk_add_f16 a"]) {
        Some("a float atomic that returns to an accumulation register")
    } else {
        None
    }
}

/// Lines that both take, with different words.
fn other_words(ours: &str, theirs: &str) -> Option<&'static str> {
    if is_mistyped_sdwa(ours) {
        Some(SDWA_CONSTANT)
    } else if starts(ours, &["s_barrier_", "s_get_barrier_state"]) && theirs.ends_with(" 0") {
        Some("a register in place of a barrier's number")
    } else {
        (ours.contains("_f64 a[") && ours.strip_suffix(" sc1") == Some(theirs))
            .then_some("sc1 on an f64 atomic that returns to accumulation registers")
    }
}
