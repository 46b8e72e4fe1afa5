//! Every operation is described, and the descriptions agree with the tables and with themselves.

use gfxasm_isa::*;

fn operation(name: &str) -> &'static Operation {
    OPERATIONS.iter().find(|operation| operation.name == name).expect(name)
}

fn processor(name: &str) -> &'static Processor {
    PROCESSORS.iter().find(|processor| processor.name == name).expect(name)
}

/// Fails with every operation for which `fault` finds something.
fn assert_all(fault: impl Fn(&'static Operation, &'static Description) -> Option<String>) {
    let found = |one: &'static Operation| Some(format!("{}: {}", one.name, fault(one, one.description())?));
    let faults: Vec<String> = OPERATIONS.iter().filter_map(found).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn lines(description: &Description) -> Vec<&'static str> {
    description.pseudocode.iter().map(|line| line.text).collect()
}

fn identifiers(lines: &[&'static str]) -> Vec<&'static str> {
    lines
        .iter()
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .collect()
}

/// The effects with one verb on one processor, as `what when, ...`.
fn effects(name: &str, verb: &str, on: &str) -> String {
    let effects = operation(name).effects;
    let fitting = effects
        .iter()
        .filter(|effect| effect.action.words().0 == verb && effect.processors.contains(processor(on)));
    let mut texts: Vec<String> =
        fitting.map(|effect| format!("{} {}", effect.action.words().1, effect.when).trim().into()).collect();
    texts.sort();
    texts.join(", ")
}

#[test]
fn every_operation_has_one_sentence_and_a_category() {
    assert_all(|_, &Description { summary, category, .. }| {
        let is_sentence =
            summary.starts_with(char::is_uppercase) && summary.ends_with('.') && !summary.contains(". ");
        (!is_sentence || Topic::Category.term(category).is_none()).then(|| summary.to_owned())
    });
}

#[test]
fn no_text_has_a_placeholder_a_gap_or_a_twin() {
    assert_all(|_, description| {
        let mut texts = vec![description.summary];
        texts.extend(lines(description).iter().chain(description.words));
        texts.extend(description.notes.iter().map(|note| note.text));
        let is_odd = |text: &&&str| {
            !text.is_ascii()
                || ["{", "}", "  ", " ,", ",,", "[:"].iter().any(|odd| text.contains(odd))
                || texts.iter().filter(|other| other == text).count() > 1
        };
        texts.iter().find(is_odd).map(|text| text.to_string())
    });
}

#[test]
fn no_effect_is_given_twice() {
    assert_all(|Operation { effects, .. }, _| {
        let overlap = |a: &Effect, b: &Effect| {
            a.action == b.action && a.processors.iter().any(|one| b.processors.contains(one))
        };
        let twice = effects.iter().find(|a| effects.iter().filter(|b| overlap(a, b)).count() > 1)?;
        Some(format!("{:?}", twice.action))
    });
}

#[test]
fn pseudocode_and_effects_agree_on_implicit_registers() {
    assert_all(|one, description| {
        let named = identifiers(&lines(description));
        let differs = |register: &&str| {
            let listed = one.effects.iter().any(|effect| effect.action.words().1 == *register);
            if *register == "scc" {
                named.contains(register) != listed
            } else {
                named.contains(register) && !listed
            }
        };
        let implied = one.forms().filter_map(|form| form.syntax().implicit_read).map(State::name);
        let mut unlisted =
            implied.filter(|name| !one.effects.iter().any(|effect| effect.action.words().1 == *name));
        ["scc", "m0", "exec", "vcc", "status"]
            .into_iter()
            .find(differs)
            .or(unlisted.next())
            .map(str::to_owned)
    });
}

#[test]
fn notes_and_effects_name_only_modifiers_that_the_processor_has() {
    assert_all(|one, Description { notes, .. }| {
        let quoted = notes
            .iter()
            .flat_map(|note| note.text.split('`').skip(1).step_by(2).map(|word| (word, note.processors)));
        let needed = one.effects.iter().filter_map(|effect| match effect.when {
            When::With(modifier) | When::Without(modifier) => Some((modifier, effect.processors)),
            _ => None,
        });
        let takes = |processor, word| {
            one.forms_on(processor)
                .flat_map(|form| form.syntax().modifiers)
                .any(|modifier| modifier.name == word)
        };
        quoted
            .chain(needed)
            .filter(|(word, _)| Topic::Modifier.term(word).is_some() && Topic::Register.term(word).is_none())
            .find(|&(word, processors)| !processors.iter().all(|processor| takes(processor, word)))
            .map(|(word, _)| word.to_owned())
    });
}

#[test]
fn every_name_in_the_tables_has_a_meaning() {
    let mut names = Vec::new();
    for syntax in FORMS.iter().map(Form::syntax) {
        names.push((Topic::Format, syntax.format.shown));
        names.extend(syntax.operands.iter().map(|operand| (Topic::Operand, operand.name)));
        for modifier in syntax.modifiers {
            names.extend(modifier.words().chain([modifier.name]).map(|word| (Topic::Modifier, word)));
        }
    }
    names.extend(NAMED_REGISTERS.iter().map(|register| (Topic::Register, register.name)));
    names.extend(REGISTER_FILES.iter().map(|file| (Topic::Register, file.prefix)));
    names.sort_by_key(|&(topic, name)| (topic as u8, name));
    names.dedup();
    names.retain(|(topic, name)| !name.is_empty() && topic.term(name).is_none());
    assert_eq!(names, []);
    let groups = [Group::Vgpr, Group::M0, Group::Aperture, Group::Literal];
    assert_eq!(groups.map(|group| group.term().name()), ["vgpr", "m0", "aperture", "literal"]);
}

#[test]
fn templates_are_filled_in() {
    let description = operation("v_cmpx_nge_f16").description();
    assert_eq!(lines(description), ["exec[lane] = !(src0.f16 >= src1.f16)", "vdst[lane] = exec[lane]"]);
    assert_eq!((description.category, description.types), ("compare", &["f16"][..]));
    assert_eq!(lines(operation("v_lshlrev_b64").description()), ["vdst.b64 = src1.b64 << src0[5:0]"]);
    assert_eq!(operation("v_mfma_f32_16x16x32_bf8_fp8").description().types, ["f32", "bf8", "fp8"]);
}

#[test]
fn loads_stores_and_branches() {
    let flags = |name| {
        ["loads", "stores", "branches"]
            .map(|verb| operation(name).effects.iter().any(|effect| effect.action.words().0 == verb))
    };
    assert_eq!(flags("s_load_dword"), [true, false, false]);
    assert_eq!(flags("ds_write2_b32"), [false, true, false]);
    assert_eq!(flags("ds_write_src2_b32"), [true, true, false]);
    assert_eq!(flags("image_atomic_add"), [true, true, false]);
    assert_eq!(flags("s_setpc_b64"), [false, false, true]);
    assert_eq!(flags("ds_bpermute_b32"), [false; 3]);
    assert_eq!(flags("image_get_resinfo"), [false; 3]);
}

#[test]
fn counters_by_generation() {
    assert_eq!(
        effects("buffer_store_dword", "counts", "gfx600"),
        "expcnt until the data has been read, vmcnt"
    );
    assert_eq!(effects("buffer_store_dword", "counts", "gfx900"), "vmcnt");
    assert_eq!(effects("buffer_store_dword", "counts", "gfx1030"), "vscnt");
    assert_eq!(effects("flat_atomic_add", "counts", "gfx1010"), "lgkmcnt, vmcnt with glc, vscnt without glc");
    assert_eq!(effects("ds_read_b32", "counts", "gfx90a"), "lgkmcnt");
    assert_eq!(effects("exp", "counts", "gfx803"), "expcnt");
    assert_eq!(effects("lds_param_load", "counts", "gfx1100"), "expcnt");
    assert_eq!(
        effects("flat_atomic_add", "counts", "gfx1200"),
        "dscnt, loadcnt when it returns a value, storecnt when it returns nothing"
    );
    let images = ["image_get_resinfo", "image_get_lod", "image_msaa_load", "image_bvh8_intersect_ray"];
    assert_eq!(
        images.map(|name| effects(name, "counts", "gfx1200")),
        ["loadcnt", "samplecnt", "samplecnt", "bvhcnt"]
    );
}

#[test]
fn an_operation_raises_only_counters_that_its_processor_has() {
    let is_split = |counter| SPLIT_COUNTERS.iter().any(|split| split.counter == counter);
    let is_earlier = |counter| SPLIT_COUNTERS.iter().any(|split| split.earlier.contains(&counter));
    assert_all(|Operation { effects, .. }, _| {
        effects.iter().find_map(|effect| {
            let Action::Counts(counter) = effect.action else { return None };
            let has = |one: &Processor| match one.has(Feature::SplitCounters) {
                true => is_split(counter),
                false => is_earlier(counter),
            };
            (!effect.processors.iter().all(has)).then(|| counter.name().to_owned())
        })
    });
}

#[test]
fn whatever_reaches_memory_raises_a_counter_on_each_of_its_processors() {
    assert_all(|one, _| {
        let accessing = one.effects.iter().filter(|effect| effect.action.accesses_memory());
        let is_counted = |processor: &Processor| {
            let mut counts = one.effects.iter().filter(|effect| matches!(effect.action, Action::Counts(_)));
            counts.any(|effect| effect.processors.contains(processor))
        };
        let mut processors = accessing.flat_map(|effect| effect.processors.iter());
        Some(processors.find(|processor| !is_counted(processor))?.name.to_owned())
    });
}

#[test]
fn a_half_of_a_pair_means_what_it_does_alone() {
    let description = operation("v_dual_subrev_f32").description();
    assert_eq!(lines(description), lines(operation("v_subrev_f32").description()));
    assert!(description.summary.ends_with("from the second, as one half of a pair."));
}

#[test]
fn implicit_registers_by_generation() {
    assert_eq!(effects("ds_read_b32", "reads", "gfx803"), "exec, m0");
    assert_eq!(effects("ds_read_b32", "reads", "gfx900"), "exec, m0 with gds");
    assert_eq!(effects("v_cmpx_eq_u32", "writes", "gfx900"), "exec, vcc in forms that imply it");
    assert_eq!(effects("v_cmpx_eq_u32", "writes", "gfx1030"), "exec");
    assert_eq!(effects("v_readlane_b32", "reads", "gfx900"), "");
}

#[test]
fn required_features() {
    let required = |name, generation| operation(name).requires(generation).map(Term::name);
    assert_eq!(required("v_fmac_f32", 9), Some("deep_learning"));
    assert_eq!([9, 10].map(|generation| required("v_fmamk_f32", generation)), [Some("cdna3"), None]);
    assert_eq!(required("image_sample", 9), Some("images"));
    assert_eq!(required("v_add_f32", 9), None);
}
