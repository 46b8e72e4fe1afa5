//! Recognises the differences that docs/llvm-differences.md lists. Each test is as narrow as its cause.

use gfxasm_core::{Diagnostic, Kind, Target, disassemble_instruction};

use super::oracle::Answer;

pub fn reason(
    line: &str,
    ours: Result<&[u32], &Diagnostic>,
    theirs: &Answer,
    target: Target,
) -> Option<&'static str> {
    match (ours, theirs) {
        (Err(error), Answer::Words(words)) => refusal(line, error, words, target),
        (Ok(words), Answer::Rejected) => leniency(&disassemble_instruction(words, target)?.0),
        (Ok(_), Answer::Words(words))
            if disassemble_instruction(words, target)?.0.contains("asks for a literal where none fits") =>
        {
            Some("a literal where there is no room for one")
        }
        (Ok(_), Answer::Words(_))
            if line.contains("_class_f16") && line.contains(" src0_sel:") && line.contains(", 0x3f8") =>
        {
            Some("a constant that does not fit its type")
        }
        _ => None,
    }
}

/// Lines that LLVM takes although its words do not say all that the line says.
fn refusal(line: &str, error: &Diagnostic, words: &[u32], target: Target) -> Option<&'static str> {
    let (decoded, _) = disassemble_instruction(words, target)?;
    let (culprit, says) = (&line[error.span.range()], |text: &str| error.message.contains(text));
    let negates_flag = line.split(' ').any(|word| word.starts_with("no"));
    Some(match error.kind {
        Kind::Literal if decoded.contains("asks for a literal where none fits") => {
            "a literal where there is no room for one"
        }
        Kind::Literal if line.contains("lit(") && says("second") => {
            "two different literals, one of them in lit()"
        }
        Kind::Range
            if says("does not fit") || says("too small for") || says("too large for") || says("fi must") =>
        {
            "a constant that does not fit its type"
        }
        Kind::OperandClass
            if line.starts_with("v_cvt_scalef32_sr_pk_fp4_f32") && says("src0 must be 2 vector") =>
        {
            "a constant where only registers fit"
        }
        Kind::Modifier if says("takes no abs") && line.starts_with("v_div_scale") => {
            "a modifier that has no bit"
        }
        Kind::Modifier
            if culprit.starts_with("sext")
                && (line.starts_with("v_ldexp_f16") || line.starts_with("v_pk_fmac_f16")) =>
        {
            "a modifier that has no bit"
        }
        Kind::Modifier if culprit == "op_sel" && line.starts_with("v_pk_fmac_f16") => {
            "a modifier that has no bit"
        }
        Kind::Modifier | Kind::Unavailable | Kind::Range if negates_flag => {
            "`no` before a flag that the form lacks or needs"
        }
        Kind::Literal if decoded.contains("_sdwa") && decoded.contains("0.15915494") => {
            "1/(2*pi) in SDWA, spelled for another type"
        }
        _ => return None,
    })
}

/// Lines that have a sound encoding although LLVM refuses them.
fn leniency(decoded: &str) -> Option<&'static str> {
    let is_sdwa = decoded.contains(" src0_sel:");
    let starts = |names: &[&str]| names.iter().any(|name| decoded.starts_with(name));
    if is_sdwa && (decoded.contains("0.15915494") || starts(&["v_ldexp_f16", "v_pk_fmac_f16"])) {
        Some("an inline constant in some 16-bit SDWA sources")
    } else if decoded.contains("lit(") && starts(&["v_pk_", "v_dot"]) {
        Some("lit() in a packed operand")
    } else if starts(&["global_atomic_add_f32 a", "global_atomic_pk_add_f16 a"]) {
        Some("a float atomic that returns to an accumulation register")
    } else {
        None
    }
}
