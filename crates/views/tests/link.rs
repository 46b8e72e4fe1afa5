use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gfxasm_core::{ByteOrder, InputKind, Target, Wave};
use gfxasm_views::link::{Inputs, Link, LinkError, Second, View};
use proptest::prelude::*;

// Links that are out in the world. They must open like this in every release.
const PLAIN: &str = "v1.eNrjKo5PzUspSM8FAA8zA1g";
const FULL: &str = "v1.eNolicsNwjAQBe-pYgswaJ0gBALTSuSEdWThj-RNDLlRBrd0QQNpiBLA4jIzeu9mw1VpZvKdm4HjlHpSg3kcEeGuM6n9DvroJh-4zAdsxP8tktggODtS0k5J6OaR-OdoDNNYytlAqq5OMKT1vS4En-X1hHN3qXJrvG5NU0OWAjYFXAuQW6y-zE4xMQ";
const HEX: &str = "v1.eNrLzsxLsc1IrVDIL0pJLbLNySwpyUnlMjBUMDBVMDBQMDADAMbdCiY";
const TWO: &str = "v1.eJwry0wtt03Ozy1ILEpVKM8sydAtzi8tSk61TU-rMDQwNoCIlSeWpdqamYA5tsXxefkFqkYGBkBsDcSqzsaqjpaqBo7F8al5KQXpuVwwBgDkvh7P";
const RUN: &str = "v1.eNodyEEKgzAQQNF9TzEbd1aSMdomMCcRKVLHIGqUjLEev-Lu_ydril8mP5xWKThG_lFMASaOgWeawMexJ43vHK9c00a1gbkX0jUs3fmUnTcha6GLnoYSG9M6lWeodF4Uxa2pRPcC4Z2kMa5q6UK5_9CklcqwesiHQ7_55Q_Rcixh";

fn target(name: &str) -> Target {
    name.parse().unwrap()
}

fn with_text(text: &str) -> Link {
    let mut link = Link::default();
    link.text = text.into();
    link
}

fn fragment_of(state: &[u8]) -> String {
    format!("v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(state, 1)))
}

#[test]
fn frozen_links_open_and_round_trip() {
    let mut full = with_text("; größe 😀 <b>\nv_fma_f32 v1, -v1, s2, 1.0\n");
    full.kind = Some(InputKind::Assembly);
    full.source = Some(target("gfx900"));
    full.wave = Some(Wave::W64);
    full.columns = vec![target("gfx803"), target("gfx900"), target("gfx1030")];
    (full.literal, full.bytes, full.offsets, full.line) = (true, true, true, 2);
    let mut hex = with_text("01 05 00 06");
    hex.kind = Some(InputKind::Hex);
    hex.byte_order = Some(ByteOrder::Little);
    let mut run = with_text("s_endpgm");
    (run.source, run.view) = (Some(target("gfx900")), Some(View::Run));
    run.inputs = Inputs {
        kernel: "k".into(),
        grid: "128,2".into(),
        group: "64".into(),
        arguments: vec!["f32[4]:0, 1,...".into(), "u32:7".into()],
        set: vec!["s[4:5]=args".into(), "v1=100%".into()],
        lds: "16".into(),
        max_steps: "99".into(),
    };
    let mut two = with_text("s_endpgm");
    two.view = Some(View::Compare);
    two.second = Second {
        text: "s_nop 0 ; é\ns_endpgm".into(),
        source: Some(target("gfx1030")),
        wave: Some(Wave::W64),
    };

    for (fragment, link) in [(PLAIN, with_text("s_endpgm")), (FULL, full), (HEX, hex), (RUN, run), (TWO, two)]
    {
        assert_eq!(Link::from_url(&format!("https://example.org/a/#{fragment}")).as_ref(), Ok(&link));
        assert_eq!(Link::from_url(&link.to_fragment().unwrap()), Ok(link));
    }
}

#[test]
fn a_link_survives_prose_and_mail() {
    let wrapped = format!("{}\r\n{}", &PLAIN[..12], &PLAIN[12..]);
    let broken = [" ", "%20", "%0D%0A%3E%20", "\u{200b}", "%C2%AD"].map(|gap| wrapped.replace("\r\n", gap));
    let ends = [").", ">", "%3E", "。", "%E3%80%82", "”", "**", "_", "%20and%20more"];
    let followed = ends.map(|end| format!("#{PLAIN}{end}"));
    for url in [format!(" {PLAIN}\n"), wrapped].into_iter().chain(broken).chain(followed) {
        assert_eq!(Link::from_url(&url), Ok(with_text("s_endpgm")), "{url}");
    }
}

#[test]
fn every_cut_is_reported_as_one() {
    for end in "v1".len()..FULL.len() {
        assert_eq!(Link::from_url(&FULL[..end]), Err(LinkError::Truncated), "cut at {end}");
    }
}

#[test]
fn a_changed_character_never_gives_another_state() {
    let intact = Link::from_url(FULL);
    for at in "v1.".len()..FULL.len() {
        let changed =
            format!("{}{}{}", &FULL[..at], if &FULL[at..=at] == "A" { "Q" } else { "A" }, &FULL[at + 1..]);
        let opened = Link::from_url(&changed);
        assert!(matches!(opened, Err(LinkError::Damaged | LinkError::Truncated)) || opened == intact, "{at}");
    }
}

#[test]
fn other_fragments_are_named() {
    assert_eq!(Link::from_url("#v2.abc"), Err(LinkError::Newer(2)));
    assert_eq!(Link::from_url("https://example.org/"), Err(LinkError::NotALink));
    assert_eq!(Link::from_url("#section"), Err(LinkError::NotALink));
    assert_eq!(Link::from_url("#v1.<b>x</b>é"), Err(LinkError::Damaged));
    assert_eq!(Link::from_url(&fragment_of(b"\n\xff")), Err(LinkError::Damaged));
    assert_eq!(Link::from_url(&fragment_of(b"no settings line")), Err(LinkError::Damaged));
}

#[test]
fn unknown_keys_are_ignored_and_unknown_values_are_not() {
    assert_eq!(Link::from_url(&fragment_of(b"later=yes\ns_endpgm")), Ok(with_text("s_endpgm")));
    assert_eq!(Link::from_url(&fragment_of(b"view=later\ns_endpgm")), Ok(with_text("s_endpgm")));
    let unknown = Link::from_url(&fragment_of(b"source=gfx1250\ns_endpgm"));
    assert_eq!(unknown, Err(LinkError::UnknownSetting("source=gfx1250".into())));
    let many = format!("columns={}\n", ["gfx900"; 9].join(","));
    assert!(matches!(Link::from_url(&fragment_of(many.as_bytes())), Err(LinkError::UnknownSetting(_))));
}

#[test]
fn a_link_can_turn_the_importer_off() {
    let open = |state: &str| Link::from_url(&fragment_of(state.as_bytes()));
    let mut strict = with_text("s_endpgm");
    strict.strict = true;
    assert_eq!(open("input=asm\ns_endpgm").as_ref(), Ok(&strict));
    assert_eq!(Link::from_url(&strict.to_fragment().unwrap()), Ok(strict));
    assert_eq!(open("input=auto\ns_endpgm"), Ok(with_text("s_endpgm")));
    assert_eq!(open("input=sp3\n"), Err(LinkError::UnknownSetting("input=sp3".into())));
}

#[test]
fn oversized_links_are_neither_made_nor_read() {
    let huge = "\n".repeat((16 << 20) + 1);
    assert_eq!(with_text(&huge).to_fragment(), Err(LinkError::TooLarge));
    assert_eq!(Link::from_url(&fragment_of(huge.as_bytes())), Err(LinkError::TooLarge));
    assert_eq!(Link::from_url(&format!("v1.{}", "A".repeat(2_000_000))), Err(LinkError::TooLarge));
}

#[test]
fn a_link_too_long_for_firefox_is_read_and_not_made() {
    let noise = std::iter::successors(Some(1_u64), |last| Some(last.wrapping_mul(0x5851_f42d_4c95_7f2d) + 2));
    let text: String = noise.take(1_100_000).map(|number| char::from(b'0' + (number >> 58) as u8)).collect();
    let old = fragment_of(format!("\n{text}").as_bytes());
    assert!(Link::from_url(&old) == Ok(with_text(&text)));
    assert_eq!(with_text(&text).to_fragment().map(|made| made.len()), Err(LinkError::TooLarge));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_round_trips(characters: Vec<char>, line: u32) {
        let mut link = with_text(&characters.into_iter().collect::<String>());
        link.line = line;
        link.second.text = link.text.clone();
        prop_assert_eq!(Link::from_url(&link.to_fragment().unwrap()), Ok(link));
    }

    #[test]
    fn any_inputs_round_trip(words: [Vec<char>; 4]) {
        let [kernel, grid, first, second] = words.map(String::from_iter);
        let mut link = with_text("s_endpgm");
        link.inputs = Inputs { kernel, grid, arguments: vec![first, second], ..Inputs::default() };
        prop_assert_eq!(Link::from_url(&link.to_fragment().unwrap()), Ok(link));
    }
}
