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

#[test]
fn words_that_llvm_has_no_text_for_are_data() {
    let target = Target::parse("gfx1150").unwrap();
    for (text, words) in [
        ("v_dual_subrev_f32 v6, v1, v5 :: v_dual_mul_f32 v9, lds_direct, v7", &[0xc9860b01, 0x06080efe][..]),
        (
            "v_sub_nc_i16_e64_dpp v4.l, v2.l, 0.15915494 dpp8:[7,6,5,4,3,2,1,0]",
            &[0xd70e0004, 0x0001f0e9, 0x05397702],
        ),
    ] {
        assert!(assemble_instruction(text, target).is_err(), "{text}");
        assert!(disassemble_instruction(words, target).unwrap().0.starts_with(".long"), "{text}");
    }
}

#[test]
fn a_source_that_is_cut_to_m0_comes_back_as_a_lane_mask() {
    let (text, target) =
        ("v_sub_co_u32 v0, src_scc, v2, s0", in_wave(Target::parse("gfx1100").unwrap(), false));
    let (instruction, warnings) = assemble_instruction(text, target).unwrap();
    assert_eq!((instruction.words(), warnings.len()), (&[0xd7017d00, 0x00000102][..], 1));
    assert_eq!(disassemble_instruction(instruction.words(), target).unwrap().0, text);
    let earlier = disassemble_instruction(&[0xd11a7c00, 0x00000102], Target::parse("gfx900").unwrap());
    assert!(earlier.unwrap().0.starts_with(".long"));
}
