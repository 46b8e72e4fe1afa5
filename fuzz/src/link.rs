//! Any bytes as a link, as the state inside one, and as the text to share.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gfxasm_views::link::{Link, LinkError};
use miniz_oxide::deflate::compress_to_vec_zlib;

use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let mut shared = Link::default();
    shared.text = text.to_string();
    check_survives(&shared);
    Link::from_url(&text).iter().for_each(check_survives);

    // Random changes seldom get past Base64 and the checksum, so each layer also gets the input itself.
    check_opens_as(&compress_to_vec_zlib(input, 1), input);
    Link::from_url(&fragment(input)).iter().for_each(check_survives);
}

fn check_opens_as(packed: &[u8], state: &[u8]) {
    let parts = str::from_utf8(state).ok().and_then(|state| state.split_once('\n'));
    match (Link::from_url(&fragment(packed)), parts) {
        (Ok(link), Some((_, text))) => {
            assert_eq!(link.text, text);
            check_survives(&link);
        }
        (Err(LinkError::UnknownSetting(_)), Some(_)) | (Err(LinkError::Damaged), None) => {}
        (opened, _) => panic!("{opened:?}"),
    }
}

fn fragment(packed: &[u8]) -> String {
    format!("#v1.{}", URL_SAFE_NO_PAD.encode(packed))
}

fn check_survives(link: &Link) {
    let made = link.to_fragment().expect("the link is small");
    assert!(made.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)), "{made}");
    assert_eq!(Link::from_url(&made).as_ref(), Ok(link));
    assert_eq!(Link::from_url(&made[..made.len() - 1]), Err(LinkError::Truncated));
}

pub fn seeds() -> Seeds {
    const SETTINGS: [&str; 3] = [
        "",
        "kind=assembly input=asm source=gfx900 wave=64 columns=gfx803,fiji,gfx90a:xnack- line=2",
        "kind=hex order=little literal=1 bytes=1 offsets=1",
    ];
    let in_each_layer = |(settings, example): (&&str, Vec<u8>)| {
        let state = [settings.as_bytes(), b"\n", &example[2..]].concat();
        let packed = compress_to_vec_zlib(&state, 9);
        [format!("https://example.org/{}", fragment(&packed)).into_bytes(), packed, state]
    };
    SETTINGS.iter().cycle().zip(material::examples()).flat_map(in_each_layer).collect()
}
