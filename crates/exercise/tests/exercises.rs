use gfxasm_exercise::{Draft, Exercise, Kind};

// Links that are out in the world. They must open and grade like this in every release.
const RUN: &str = "v1.eJw1j01OAzEMha8SZV1Vk6Qt06KuWHCIgphATTsik0TOD5RRz8ItuEAvRmwJeWG_50_P8izzmB3InZCPePu9_YBcCJlt-iDrIcSLGKoaRA6t62FJ24jhDVIKSMjp_Ut1piP_01YKMrrNKVvMwMS9OAPCkydkCkdwL2n8JnDFRsr_um_6FKxr4yyx-NYPsxx9LDnxKQwl7rWoal-M3qH1xzBRKkIqjpnGezvxO1XzJ5fI6tWwrNYVYNB0mzu13aq1WQjdb1bd2vRaPV-prn-zRlMQ";
const ENCODE: &str = "v1.eJwdjEEOgjAQRa_SzNoYEFe6NfESJlBhrMTSkpkBCYSzeAsvwMXsuHt5_-UvIK14hJOBK23f7YOwMyCWX6oucbh7NNWYV3v1PcUamSPp6B5TnhWZ-rcd9aI4JGaxJPgvzuaJhLegSRcb9CW3s4bHJFy0PuECGOq0ac8lhqZ3HazrD05RL2c";
const DECODE: &str = "v1.eJyrVirJLMlJVbJSUHIvOrzt8PxUJR0FpZLE4myQkEt-aVJOqkJCmWGCHki8oCg_ObW4OL8IJJmeVmFoYGwAEi9PLAMZYWwEZBeXJBaVpIJVWCtkpBalxuSBlOTmp6TmxBdnVoEUmgAF0vMTc4DMaqWU1GSgHEh9UpqFoQEQKNXWAgBEoy4B";

fn fault(exercise: &Exercise, answer: &str) -> String {
    let grade = exercise.grade(answer).unwrap();
    assert_eq!(grade.passes, grade.first_fault().is_none());
    grade.first_fault().unwrap_or_default()
}

fn draft(model: &str, cases: &str, results: &str) -> Draft {
    let [title, processor, model, cases, results] = ["T", "gfx900", model, cases, results].map(str::to_owned);
    Draft { title, processor, model, cases, results, ..Draft::default() }
}

#[test]
fn frozen_links_open_and_grade() {
    for (data, right, wrong, told) in [
        (
            RUN,
            "v_mov_b32 v2, v1",
            "v_mov_b32 v2, 0",
            "case 1: v2 in lane 0 is 0x00000000, and should be 0xb6d1beb1",
        ),
        (
            RUN,
            "s_nop 0\nv_mov_b32 v2, v1",
            "s_nop 0\nv_mov_b32_e64 v2, v1",
            "the code takes 12 bytes, and may take 8",
        ),
        (ENCODE, "0xBF810000", "bf800000", "case 1: bf800000 is `s_nop 0`; look again at `op`"),
        (DECODE, "s_endpgm", "v_nop", "case 1: `v_nop` is 7e000000; the format should be SOPP"),
    ] {
        let exercise =
            Exercise::from_link(&format!("<https://example.org/a/#/exercises/{data}?answer=x>.")).unwrap();
        assert_eq!((&*exercise.title, &*exercise.starter), ("Größe", "; here\n"));
        assert_eq!(fault(&exercise, right), "");
        assert!(fault(&exercise, wrong).starts_with(told), "{}", fault(&exercise, wrong));
        assert_eq!(Exercise::from_link(&exercise.to_data().unwrap()), Ok(exercise));
    }
}

#[test]
fn a_link_that_cannot_be_opened_says_why() {
    let packed = |state: &str| gfxasm_views::link::pack(1, state.as_bytes()).unwrap();
    let with =
        |members: &str| packed(&format!(r#"{{"title":"","task":"","starter":"","model_size":0,{members}}}"#));
    for (link, told) in [
        (RUN[..RUN.len() - 9].to_owned(), "cut short"),
        (RUN.replace("v1.", "v2."), "newer gfxasm"),
        ("https://example.org/#/exercises/if-else".to_owned(), "Copy link"),
        (packed("\ns_nop 0"), "holds no exercise"),
        (with(r#""processor":"gfx900","wave":32,"goal":{"encode":""}"#), "gfx900 has no wave32"),
        (with(r#""processor":"gfx900","wave":64,"goal":{"run":[]}"#), "from 1 to 32 cases"),
    ] {
        assert!(Exercise::from_link(&link).unwrap_err().contains(told), "{told}");
    }
}

#[test]
fn a_link_holds_results_and_not_the_answer() {
    let exercise =
        draft("v_mul_f32 v2, v1, v1 ; secret", "v1=f32:0, 1, ...\n\nv1=f32:nan", "v2").to_exercise().unwrap();
    let state =
        String::from_utf8(gfxasm_views::link::unpack(1, &exercise.to_data().unwrap()).unwrap()).unwrap();
    assert!(
        state.contains(&4f32.to_bits().to_string()) && !state.contains("secret") && !state.contains("v_mul")
    );

    let grade = exercise.grade("v_add_f32 v2, -v1, v1\nv_fma_f32 v2, 2.0, v1, v2").unwrap();
    assert_eq!((grade.size, grade.cases.len()), (Some(16), 2));
    assert_eq!(
        grade.first_fault().unwrap(),
        "case 1: v2 in lane 1 is 2.0, and should be 1.0 (62 of 64 lanes wrong)"
    );
    assert_eq!(grade.cases[0].lanes[..4], [true, false, true, false]);
    assert_eq!(grade.cases[1].failure, None, "one NaN is as good as another");
}

#[test]
fn each_sort_of_mistake_is_named() {
    let store = "v_lshlrev_b32 v1, 2, v0\nglobal_store_dword v1, v0, s[0:1]\ns_mov_b32 s2, 1";
    let exercise = draft(store, "group=128 s[0:1]=zeros:512", "buffer:s[0:1], s2").to_exercise().unwrap();
    for (answer, told) in [
        (store.replace('\n', "\r\n").as_str(), ""),
        ("", "case 1: there is no code to run"),
        (
            "s_nop 0",
            "case 1: dword 1 of the buffer of s[0:1] is 0, and should be 1 (127 of 128 dwords wrong)",
        ),
        (&store.replace("s2, 1", "s3, 1"), "case 1: nothing has written s2"),
        (&store.replace("s2, 1", "s2, 2"), "case 1: s2 in wave 0 is 2, and should be 1 (2 of 2 waves wrong)"),
        (
            &store.replace("2, v0", "3, v0"),
            "case 1: line 2: in lane 0 of wave 1, a store of 4 bytes at offset 512",
        ),
        (&store.replace("2, v0", "2, v7"), "case 1: line 1: this reads v7, which nothing has written"),
        ("s_nop 0\nv_nope", "line 2: "),
        ("a: s_branch a", "case 1: line 1: it has not ended after 200000 instructions"),
        ("ds_read_b32 v1, v0\nv_not_b32 v1, v1 ; gfxasm: ignore", "line 2: v1 is read while"),
    ] {
        let found = fault(&exercise, answer);
        assert!(found.starts_with(told) && found.is_empty() == told.is_empty(), "{found}");
    }
}

#[test]
fn a_draft_that_makes_no_exercise_says_why() {
    let good = draft("v_mov_b32 v1, v0", "", "v1");
    assert_eq!(good.to_exercise().unwrap().model_size, 4);
    for (draft, told) in [
        (Draft { title: " ".into(), ..good.clone() }, "needs a title"),
        (Draft { results: "".into(), ..good.clone() }, "needs a result"),
        (Draft { results: "v2".into(), ..good.clone() }, "case 1: nothing has written v2"),
        (Draft { results: "buffer:0".into(), ..good.clone() }, "no buffer"),
        (Draft { cases: "v1=1\ngroup=x".into(), ..good.clone() }, "case 2: `group=x` needs whole numbers"),
        (Draft { cases: "v1=1\n".repeat(33), ..good.clone() }, "at most 32 cases"),
        (Draft { most_size: "2".into(), ..good.clone() }, "takes 4 bytes, and may take 2"),
        (Draft { most_size: "-".into(), ..good.clone() }, "not a whole number"),
        (Draft { model: "\nv_mov_b32 v1".into(), ..good.clone() }, "with the model answer, line 2"),
        (
            Draft { kind: Kind::Encode, model: ".long -1".into(), ..good.clone() },
            "ffffffff is no instruction",
        ),
        (Draft { kind: Kind::Decode, model: "".into(), ..good.clone() }, "from 1 to 32 instructions"),
    ] {
        let found = draft.to_exercise().unwrap_err();
        assert!(found.contains(told), "{found}");
    }
}

#[test]
fn hex_must_be_hex_and_complete() {
    let exercise = Draft { kind: Kind::Encode, ..draft("s_nop 0\ns_endpgm", "", "") }.to_exercise().unwrap();
    assert_eq!(fault(&exercise, "00 00 80 bf 00 00 81 bf"), "");
    assert_eq!(fault(&exercise, "bf800000"), "case 2: the answer ends before this");
    assert_eq!(fault(&exercise, "bf800000 bf810000 bf810000"), "the answer has more than 2 instructions");
    assert!(!exercise.grade("s_nop 0\ns_endpgm").unwrap().passes);
}
