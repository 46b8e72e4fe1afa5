//! Seeded properties of single instructions: nothing is lost on the way to text and back.

use gfxasm_core::{Options, Target, Wave, assemble, assemble_instruction, disassemble_instruction};
use gfxasm_isa::{FORMS, Words};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0x6f_78),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn in_wave(target: Target, narrow: bool) -> Target {
    target.with_wave(if narrow { Wave::W32 } else { Wave::W64 }).unwrap_or(target)
}

fn any_target() -> impl Strategy<Value = Target> {
    (prop::sample::select(Target::all().collect::<Vec<_>>()), any::<bool>())
        .prop_map(|(one, narrow)| in_wave(one, narrow))
}

/// Some form on some processor that has it, with random bits wherever its text has a say.
fn likely_instruction() -> impl Strategy<Value = (Words, Target)> {
    (0..FORMS.len(), any::<prop::sample::Index>(), any::<bool>(), any::<[Words; 2]>()).prop_map(
        |(form, processor, narrow, [noise, thinning])| {
            let (form, blank) = (&FORMS[form], FORMS[form].blank());
            let (syntax, processors) = (form.syntax(), form.processors().iter().collect::<Vec<_>>());
            let opcode = syntax.format.opcode.mask();
            let words = std::array::from_fn(|at| {
                let free = if at < usize::from(syntax.format.dwords) { syntax.used[at] } else { u32::MAX };
                blank[at] ^ (noise[at] & thinning[at] & free & !syntax.format.mask[at] & !opcode[at])
            });
            (words, in_wave(Target::parse(processor.get(&processors).name).unwrap(), narrow))
        },
    )
}

/// The text, whether an instruction or `.long`, gives the words back.
fn check_words_survive(words: &[u32], target: Target) -> Result<(), TestCaseError> {
    let (text, dwords) = disassemble_instruction(words, target).unwrap();
    let mut options = Options::default();
    (options.target, options.wave) = (Some(target), Some(target.wave()));
    let bytes: Vec<u8> = words[..dwords].iter().flat_map(|word| word.to_le_bytes()).collect();
    let assembly = assemble(&text, &options);
    prop_assert_eq!(assembly.code(), bytes, "`{}` on {:?}: {:?}", text, target, assembly.diagnostics());
    Ok(())
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn any_bytes_survive_as_text(words in prop::collection::vec(any::<u32>(), 1..=5), target in any_target()) {
        check_words_survive(&words, target)?;
    }

    #[test]
    fn near_instructions_survive_as_text((words, target) in likely_instruction(), bit in 0..96usize) {
        let mut words = words;
        words[bit / 32] ^= 1 << (bit % 32);
        check_words_survive(&words, target)?;
    }

    #[test]
    fn an_instruction_survives_as_words((words, target) in likely_instruction()) {
        let (text, dwords) = disassemble_instruction(&words, target).unwrap();
        if text.starts_with(".long") {
            return check_words_survive(&words, target);
        }
        let (instruction, warnings) = assemble_instruction(&text, target).unwrap();
        prop_assert_eq!(instruction.words(), &words[..dwords], "`{}` on {:?}", text, target);
        prop_assert!(warnings.iter().all(|warning| warning.message.contains("16-bit integer")), "`{}`: {:?}", text, warnings);
        prop_assert_eq!(disassemble_instruction(instruction.words(), target), Some((text, dwords)));
    }

    #[test]
    fn damaged_text_gets_a_span_within_it(
        (words, target) in likely_instruction(),
        at in any::<prop::sample::Index>(),
        removed in 0..6usize,
        inserted in "[-+|(){}\\[\\]:,.&'\"@ 0-9avsxeé]{0,4}",
    ) {
        let (mut text, _) = disassemble_instruction(&words, target).unwrap();
        let at = at.index(text.len());
        text.replace_range(at..text.len().min(at + removed), &inserted);
        let diagnostics = assemble_instruction(&text, target).map_or_else(|error| vec![*error], |done| done.1);
        for diagnostic in diagnostics {
            let spans = [Some(diagnostic.span), diagnostic.fix.as_ref().map(|fix| fix.span)];
            prop_assert!(spans.iter().flatten().all(|span| text.get(span.range()).is_some()), "`{}`: {:?}", text, diagnostic);
        }
    }
}
