//! `gfxasm grade`

use std::fs;

use crate::*;

/// Copy `v1` to `v2`, in at most 8 bytes.
pub const LINK: &str = "https://example.org/#/exercises/v1.eJw1j01OAzEMha8SZV1Vk6Qt06KuWHCIgphATTsik0TOD5RRz8ItuEAvRmwJeWG_50_P8izzmB3InZCPePu9_YBcCJlt-iDrIcSLGKoaRA6t62FJ24jhDVIKSMjp_Ut1piP_01YKMrrNKVvMwMS9OAPCkydkCkdwL2n8JnDFRsr_um_6FKxr4yyx-NYPsxx9LDnxKQwl7rWoal-M3qH1xzBRKkIqjpnGezvxO1XzJ5fI6tWwrNYVYNB0mzu13aq1WQjdb1bd2vRaPV-prn-zRlMQ";

#[test]
fn a_folder_is_graded_however_its_files_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let right = "\u{feff}; größe\r\nv_mov_b32 v2, v1\r\n";
    fs::create_dir(folder.path().join("d")).unwrap();
    for (name, bytes) in [
        ("a.s", right.into()),
        ("b.s", "v_mov_b32 v2, v0".into()),
        ("c.bin", vec![0, 0, 0x81, 0xbf, 0, 0, 0x81, 0xbf]),
        ("d/e.txt", Vec::from_iter(right.encode_utf16().flat_map(u16::to_le_bytes))),
        (".DS_Store", vec![0]),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let path = folder.path().to_str().unwrap();
    let grade = |more: &[&str]| {
        run_into([&["grade", "-", path], more].concat(), LINK, Stdio::piped(), Stdio::piped())
    };

    let text = grade(&[]);
    assert_eq!(text.status, 1);
    assert_eq!(
        text.out.replace(path, "").replace('\\', "/"),
        "pass  /a.s      1/1  4 B\n\
         FAIL  /b.s      0/1  4 B  case 1: v2 in lane 0 is 0x00000000, and should be 0xb6d1beb1 (2 of 2 lanes wrong)\n\
         FAIL  /c.bin    this is not a plain text file\n\
         pass  /d/e.txt  1/1  4 B\n\
         2 of 4 answers passed.\n"
    );
    let json: serde_json::Value = serde_json::from_str(&grade(&["--format", "json"]).out).unwrap();
    assert_eq!((&json["title"], &json["answers"][0]["passes"]), (&"Größe".into(), &true.into()));
    assert_eq!(json["answers"][1]["cases"][0]["lanes"], serde_json::json!([false, false]));
    assert_eq!(run(&format!("grade {LINK} {path}/a.s"), "").status, 0);
}

#[test]
fn a_wrong_link_and_a_missing_folder_are_named() {
    let (link, folder) = (run("grade v1.eNr .", ""), run(&format!("grade {LINK} nowhere"), ""));
    assert!(link.status == 1 && link.err.contains("cut short"), "{link:?}");
    assert!(folder.status == 2 && folder.err.contains("nowhere"), "{folder:?}");
}
