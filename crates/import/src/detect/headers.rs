//! What a line that is no instruction says about the tool that wrote it, the processor and the wave size.

use gfxasm_asm::disassembly::HEADER;
use gfxasm_codec::target::{Target, TargetError, Wave};
use gfxasm_isa::WAVE_DECLARATIONS;

use crate::detection::Dialect;
use crate::listing_line::repeat_count;
use crate::text::{is_hex, starts_with_any};

pub(crate) fn tool_of_header(line: &str) -> Option<Dialect> {
    const STARTS: [(Dialect, &[&str]); 8] = [
        (Dialect::Llvm, &[HEADER]),
        (
            Dialect::Amd,
            &[
                "shader main",
                "asic(",
                "sgpr_count(",
                "vgpr_count(",
                "wave_size(",
                "** Disassembly for",
                "; -------- Disassembly",
            ],
        ),
        (
            Dialect::Aco,
            &[
                "Representation: ",
                "ACO shader stage",
                "/* constant data */",
                "(invalid instruction)",
                "disasm:",
            ],
        ),
        (
            Dialect::Mesa,
            &[
                "SHADER KEY",
                "*** SHADER ",
                "Shader main disassembly",
                "Shader prolog disassembly",
                "Shader epilog disassembly",
            ],
        ),
        (Dialect::Objdump, &["Disassembly of section"]),
        (Dialect::Gdb, &["Dump of assembler code", "End of assembler dump", "(gdb) ", "code object: "]),
        (Dialect::Umr, &["PGM_MEM:"]),
        (Dialect::Clrx, &[".amdcl2", ".gallium", ".rocm", ".rawcode", ".gpu ", ".kernel "]),
    ];
    let found = STARTS.iter().find(|(_, starts)| starts_with_any(line, starts));
    let others = || {
        let is_constant_data = line
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "))
            .is_some_and(|(offset, _)| offset.len() == 6 && is_hex(offset));
        (is_constant_data || repeat_count(line).is_some())
            .then_some(Dialect::Aco)
            .or(line.contains("file format elf").then_some(Dialect::Objdump))
    };
    found.map(|found| found.0).or_else(others)
}

/// Whether it is a header that a compiler writes and an assembler checks.
pub(crate) fn is_declaration(line: &str) -> bool {
    starts_with_any(line, &[".amdgcn_target", ".amd_amdgpu_isa"]) || is_own_header(line)
}

/// Whether it is the comment that gfxasm puts at the top of assembly, hex or C.
fn is_own_header(line: &str) -> bool {
    line.starts_with(HEADER) || line.strip_prefix("//").is_some_and(|rest| rest.starts_with(&HEADER[1..]))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_ascii_alphanumeric())
}

pub(crate) fn stated_wave(line: &str) -> Option<Wave> {
    if line == ".wave32" {
        return Some(Wave::W32);
    }
    if !line.starts_with("wave_size(") && !is_own_header(line) {
        return None;
    }
    words(line).find_map(|word| match word.trim_start_matches("wave") {
        "32" => Some(Wave::W32),
        "64" => Some(Wave::W64),
        _ => None,
    })
}

/// The wave size that an instruction declares.
pub(crate) fn declared_wave(text: &str) -> Option<Wave> {
    let (_, lanes) = WAVE_DECLARATIONS.pairs().find(|(word, _)| text.contains(word))?;
    Some(if lanes == "32" { Wave::W32 } else { Wave::W64 })
}

/// The wave size of each kernel whose descriptor or metadata gives one. These often follow the code.
pub(crate) fn kernel_waves(text: &str) -> impl Iterator<Item = Wave> {
    const KEY: &str = "wavefront_size";
    memchr::memmem::find_iter(text.as_bytes(), KEY).filter_map(|at| {
        let rest = &text[at + KEY.len()..];
        let (is_flag, rest) = rest.strip_prefix("32").map_or((false, rest), |rest| (true, rest));
        let value = rest.trim_start_matches([' ', '\t', ':', '=']);
        // The oldest descriptors give the size as a power of two.
        match (is_flag, words(value).next()?) {
            (true, "1") | (false, "32" | "5") => Some(Wave::W32),
            (true, "0") | (false, "64" | "6") => Some(Wave::W64),
            _ => None,
        }
    })
}

pub(crate) fn named_processor(line: &str) -> Option<Result<Target, TargetError>> {
    if let Some(rest) = ["asic(", ".gpu", ".arch"].iter().find_map(|start| line.strip_prefix(start)) {
        return Some(Target::standing_for(
            rest.trim_start_matches(['(', ' ', '\t']).split([')', ' ']).next().unwrap_or_default(),
        ));
    }
    if line.starts_with(".hsa_code_object_isa ") {
        let mut name = "gfx".to_owned();
        for (at, number) in words(line).filter_map(|word| word.parse::<u32>().ok()).take(3).enumerate() {
            name += &if at == 0 { format!("{number}") } else { format!("{number:x}") };
        }
        return Some(Target::parse(&name));
    }
    let is_name =
        |word: &&str| matches!(word.as_bytes(), [b'g' | b'G', b'f' | b'F', b'x' | b'X', b'0'..=b'9', ..]);
    let name = words(line).find(is_name)?;
    let generic = Target::generic().find(|generic| line.contains(generic.name()));
    Some(generic.map_or_else(|| Target::standing_for(name), Ok))
}
