use crate::*;

/// Of the last instruction: whether it is LDS, its summary, and the labels of its rows.
fn footprints(target: &str, source: &str, words: &str) -> Vec<(bool, String, Vec<String>)> {
    let mut machine = start(target, source, words);
    for _ in 1..source.lines().count() {
        machine.step();
    }
    let before = (machine.lds().to_vec(), machine.read_buffer(0, 0, usize::MAX));
    let all = machine.footprints();
    assert_eq!((machine.lds().to_vec(), machine.read_buffer(0, 0, usize::MAX)), before);
    all.into_iter()
        .map(|one| (one.is_lds, one.summary, one.rows.into_iter().map(|row| row.0).collect()))
        .collect()
}

#[test]
fn lds_is_drawn_by_bank_and_turn() {
    for (target, stride, access, words, summary) in [
        (
            "gfx900",
            8,
            "ds_write_b32 v1, v0",
            "",
            "4 turns of the 32 banks, where 2 would do with no conflict.",
        ),
        (
            "gfx950",
            8,
            "ds_read_b32 v2, v1",
            "",
            "2 turns of the 64 banks, where 1 would do with no conflict.",
        ),
        ("gfx1100", 1, "ds_load_u8 v2, v1", "", "1 turn of the 32 banks, with no conflict."),
        (
            "gfx900",
            128,
            "ds_add_u32 v1, v0",
            "set exec=7",
            "3 turns of the 32 banks, where 1 would do with no conflict.",
        ),
        (
            "gfx900",
            8,
            "ds_read_b64 v[2:3], v1",
            "",
            "128 dwords in 32 banks. Turns are counted only for one dword in each lane.",
        ),
    ] {
        let found = footprints(target, &format!("v_mul_u32_u24 v1, {stride}, v0\n{access}"), words);
        assert_eq!((found.len(), found[0].0, &*found[0].1), (1, true, summary));
    }
}

#[test]
fn memory_is_drawn_by_cache_line() {
    let found = footprints(
        "gfx1030",
        "v_mul_u32_u24 v1, 6, v0\nglobal_store_short v1, v0, s[0:1]",
        "set s[0:1]=zeros:256",
    );
    let summary = "2 cache lines of 128 bytes. The lanes use 64 of those 256 bytes.".to_owned();
    assert_eq!(found, [(false, summary, vec!["byte 0".to_owned(), "byte 128".to_owned()])]);
    for untouched in
        ["s_load_dword s2, s[0:1], 0", "v_mov_b32 v1, 0", "s_mov_b64 exec, 0\nds_read_b32 v1, v0"]
    {
        assert_eq!(footprints("gfx900", untouched, "set s[0:1]=zeros:4"), []);
    }
}
