//! The values that `explain` shows beside the pseudocode.

use gfxasm_codec::Target;

use super::state::State;

/// Each name that has a value in that lane, once. Explaining must change nothing.
fn shown(target: &str, text: &str, inputs: &str, lane: u32) -> Vec<String> {
    let mut state = State::new(Target::parse(target).unwrap());
    inputs.split(' ').for_each(|word| state.apply(word).unwrap());
    state.start();
    let (code, before) = (state.assemble(text).unwrap(), state.clone());
    let lines = state.wave.explain(&code, &state.memory, &state.shared, lane);
    assert_eq!(state.differences(&before), [""; 0]);
    let pieces = lines.into_iter().flat_map(|line| line.pieces);
    let mut all = Vec::from_iter(pieces.filter_map(|(name, value)| Some(format!("{name}={}", value?))));
    all.sort();
    all.dedup();
    all
}

#[test]
fn sources_are_shown_after_their_modifiers_in_the_chosen_lane() {
    let inputs = "v1=3fc00000,40200000 v2=c0800000";
    assert_eq!(
        shown("gfx900", "v_mul_f32 v0, -v1, |v2|", inputs, 1),
        ["src0.f32=-2.5", "src1.f32=4.0", "vdst.f32=-10.0"]
    );
}

#[test]
fn a_lane_that_is_not_active_has_no_result() {
    let inputs = "exec=1 v1=3fc00000 v2=40000000";
    assert_eq!(shown("gfx1100", "v_mul_f32 v0, v1, v2", inputs, 1), ["src0.f32=1.5", "src1.f32=2.0"]);
}

#[test]
fn an_atomic_shows_the_old_value_and_stores_nothing() {
    let inputs = "exec=1 v[2:3]=8:1 v1=5 memory@8=25";
    let all = shown("gfx1030", "global_atomic_add v0, v[2:3], v1, off glc", inputs, 0);
    assert!(all.iter().any(|one| one.starts_with("vdst") && one.ends_with("=37")), "{all:?}");
}
