use gfxasm_core::Target;
use gfxasm_views::reference::{Block, read_descriptor};

/// The value of each field, as `name=value` with a blank on either side.
fn values(name: &str, target: &str, text: &str) -> Result<String, String> {
    let page = read_descriptor(&format!("{name}_descriptor"), Target::parse(target).unwrap(), text)?;
    let Some(Block::Table(table)) = page.blocks.last() else { panic!("the table comes last") };
    Ok(table
        .rows
        .iter()
        .map(|row| format!(" {}={} ", row[0].plain(), row[2].plain()))
        .collect::<String>()
        .replace('`', ""))
}

#[test]
fn pasted_dwords_give_their_fields() {
    let image = "base=0x7f1234560000 width=256 height=128 type=2D dst_sel_w=W";
    for (name, target, text, wanted) in [
        // What LLVM writes for scratch memory.
        (
            "buffer",
            "gfx700",
            "0 0 ffffffff 00e8f000",
            "num_format=FLOAT element_size=4 index_stride=64 add_tid_enable=1",
        ),
        (
            "buffer",
            "gfx1030",
            "{0x34560000, 0x7f12, 0x1000, 0x31016fac}",
            "base=0x7f1234560000 num_records=4096 format=32_FLOAT oob_select=RAW",
        ),
        (
            "buffer",
            "gfx900",
            "00 00 56 34 12 7f 10 00 00 10 00 00 ac 7f 02 00",
            "base=0x7f1234560000 stride=16 data_format=32",
        ),
        ("buffer", "gfx900", "00107f1234560000", "base=0x7f1234560000 stride=16 num_records=0"),
        ("image", "gfx900", "12345600 00a0007f 401fc0ff 90000fac 001fe000 0 0 0", image),
        ("image", "gfx1030", "12345600 c380007f 801fc03f 90000fac 0 00400000 0 0", image),
        (
            "image",
            "gfx1100",
            "12345600 c2a8007f 001fc03f 90080fac 0 00400000 0000000c 0",
            "min_lod=1.5 last_level=8 format=8_8_8_8_UNORM",
        ),
        (
            "image",
            "gfx1200",
            "12345600 c054807f 001fc03f 90040fac 0 00400000 00008006 0",
            "min_lod=1.5 last_level=8 width=256",
        ),
        (
            "sampler",
            "gfx1030",
            "00820800 0af00000 28f03f80 0",
            "max_aniso_ratio=16X lod_bias=-0.5 max_lod=15 mip_filter=LINEAR",
        ),
        (
            "kernel",
            "gfx900",
            "200 0 18 0 ffffff00 ffffffff 0 0 0 0 0 0 00af0041 8c 9 0",
            "group_segment_fixed_size=512 entry_offset=-0x100 user_sgpr_count=6",
        ),
    ] {
        let found = values(name, target, text).unwrap();
        wanted
            .split(' ')
            .for_each(|field| assert!(found.contains(&format!(" {field} ")), "{field} in {found}"));
    }
}

#[test]
fn what_is_no_descriptor_is_refused_and_any_bits_are_read() {
    assert!(values("buffer", "gfx900", "0 0 0 0 00000000").unwrap_err().contains("has 4 dwords"));
    assert!(values("buffer", "gfx900", "0 s4").unwrap_err().contains("\"s4\" is not a dword"));
    assert!(values("buffer", "gfx900", "123456789").is_err());
    for (name, dwords) in [("buffer", 4), ("image", 8), ("sampler", 4), ("kernel", 16)] {
        for target in Target::all() {
            assert!(values(name, target.name(), &"ffffffff ".repeat(dwords)).is_ok());
        }
    }
}
