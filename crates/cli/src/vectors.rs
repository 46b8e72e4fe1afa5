//! `gfxasm vectors`

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use gfxasm_codec::availability::{foremost, those};
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::translate::split_mnemonic;
use gfxasm_core::{Kind, Options, Target, assemble_instruction};
use gfxasm_emulator::value::Type;
use gfxasm_emulator::vectors::{Request, Vectors};
use gfxasm_isa::forms_named;
use gfxasm_views::reference::{self, Block, Filters};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::input::TargetFlags;
use crate::{json, output};

#[derive(Args)]
pub struct Arguments {
    /// A mnemonic, or a whole instruction in quotes
    mnemonic: String,
    #[command(flatten)]
    target: TargetFlags,
    /// The number of cases [default: 1000, or 16 where a case is a whole wave]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// For the random cases
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The mode register [default: rounding to nearest even, with all denormals kept]
    #[arg(long, value_name = "BITS", value_parser = |text: &str| Type::DWORD.parse(text).map(|bits| bits as u32))]
    mode: Option<u32>,
    /// Write here in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let instruction =
        instruction(arguments.mnemonic.trim(), &arguments.target.options()?).map_err(Failure::Data)?;
    let (text, target) = (instruction.text(None), instruction.target);
    let refusal = |reason| Failure::Data(format!("there are no vectors for `{text}`: {reason}"));
    let request = Request { count: arguments.count, seed: arguments.seed, mode: arguments.mode };
    let mut vectors = Vectors::new(&instruction, request).map_err(refusal)?;
    let bytes = Vec::from_iter(instruction.instruction.words().iter().flat_map(|word| word.to_le_bytes()));
    let members = [
        ("target", json!(target.name())),
        ("wave", json!(target.wave().lanes())),
        ("instruction", json!(text)),
        ("hex", json!(json::hex(&bytes))),
        ("address", json!(format!("{:#x}", vectors.address))),
        ("mode", json!(Type::DWORD.show(vectors.mode.into()))),
        ("is_approximate", json!(vectors.is_approximate)),
        ("scope", json!(vectors.scope)),
        ("seed", json!(arguments.seed)),
        ("memory_address", json!(vectors.memory_address.map(|address| format!("{address:#x}")))),
        ("inputs", json!(vectors.inputs)),
        ("results", json!(vectors.results)),
    ];
    let mut failed = None;
    let written = output::write(&arguments.output, |out| {
        out.write_str("{\"version\":1")?;
        members.iter().try_for_each(|(name, value)| write!(out, ",\n\"{name}\":{value}"))?;
        json::list(out, "cases", |list| {
            vectors.try_for_each(|case| {
                list.item(&case.map_err(|reason| failed = Some(reason)).or(Err(std::fmt::Error))?)
            })
        })?;
        out.write_str("}\n")
    });
    failed.map_or(written, |reason| Err(refusal(reason)))
}

/// As it is written, or else the reference's example. Without a target it is for the best known that has it.
fn instruction(text: &str, options: &Options) -> Result<TargetInstruction, String> {
    let (mnemonic, operands) = split_mnemonic(text);
    let mnemonic = mnemonic.to_ascii_lowercase();
    let forms = forms_named(&mnemonic);
    let in_wave = |target: Target| options.wave.map_or(Some(target), |wave| target.with_wave(wave));
    let having = those(&|processor| match in_wave(Target::new(processor)) {
        Some(_) if operands.is_empty() => forms.iter().any(|form| form.is_on(processor)),
        target => target.is_some_and(|target| assemble_instruction(text, target).is_ok()),
    });
    let target = options.target.or(foremost(having).map(Target::new)).or(Target::all().last());
    let target = target.map(|target| in_wave(target).unwrap_or(target)).expect("there are processors");
    let is_there = operands.is_empty() && forms.iter().any(|form| form.is_on(target.processor));
    let example = is_there.then(|| example(&mnemonic, target)).flatten();
    let words = match example {
        Some(words) => words,
        None => match assemble_instruction(text, target) {
            Ok((instruction, _)) => instruction.words().to_vec(),
            Err(error) if error.kind == Kind::OperandCount && operands.is_empty() => {
                return Err(
                    "this names one form of an instruction; give its operands too, all in quotes".to_owned()
                );
            }
            Err(error) => {
                return Err(
                    Vec::from_iter([Some(error.message), error.help].into_iter().flatten()).join("; ")
                );
            }
        },
    };
    TargetInstruction::decoded(&words, target)
        .ok_or_else(|| format!("there is no example of it for {target:?}"))
}

/// The words of the example in its entry.
fn example(mnemonic: &str, target: Target) -> Option<Vec<u32>> {
    let filters = Filters { target: Some(target), format: "", category: "", data_type: "" };
    let hit = reference::search(mnemonic, filters)
        .ok()?
        .into_iter()
        .find(|hit| hit.is_exact && hit.is_operation())?;
    let code =
        reference::page(&hit.path(), Some(target)).ok()?.blocks.into_iter().find_map(
            |block| match block {
                Block::Diagrams(diagrams) => diagrams.into_iter().find_map(|diagram| diagram.code),
                _ => None,
            },
        )?;
    code.hex.split(' ').map(|word| u32::from_str_radix(word, 16).ok()).collect()
}
