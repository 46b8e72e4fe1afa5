//! A kernel that has lost all its waits is mended by the fixes that the checks offer.

use gfxasm_core::{Executable, Launch, Machine, Options, Target, check};

/// Each lane sums eight rows of a table through LDS, with the next row's load under way.
const KERNEL: &str = "
    s_load_dword s6, s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v4, 0
    v_mov_b32 v5, v0
    global_load_dword v1, v5, s[0:1]
again:
    WAIT
    ds_write_b32 v0, v1
    v_add_u32 v5, 256, v5
    global_load_dword v1, v5, s[0:1]
    ds_read_b32 v2, v0
    ds_read_b32 v3, v0
    WAIT
    v_max_u32 v4, v4, v2
    WAIT
    v_add_u32 v4, v4, v3
    s_sub_u32 s6, s6, 1
    s_cmp_lg_u32 s6, 0
    s_cbranch_scc1 again
    WAIT
    v_add_u32 v1, v4, v1
    global_store_dword v0, v1, s[2:3]
    s_endpgm
";

fn result(source: &str, options: &Options) -> Vec<u8> {
    let mut launch = Launch::default();
    launch.set = vec!["s[0:1]=u32[1024]:8,11,...".into(), "s[2:3]=zeros:256".into()];
    let mut machine = Machine::new(Executable::from_text(source, options).unwrap(), &launch).unwrap();
    machine.run().unwrap();
    machine.register_buffer("s[2:3]").unwrap().to_vec()
}

#[test]
fn the_fixes_leave_it_clean_and_right() {
    let options = Options::for_target(Target::parse("gfx900").unwrap());
    let (whole, mut mended) = (KERNEL.replace("WAIT", "s_waitcnt 0"), KERNEL.replace("    WAIT\n", ""));
    assert!(check(&whole, &options).is_clean());
    let analysis = check(&mended, &options);
    let fixes: Vec<_> = analysis.diagnostics().iter().map(|one| one.fix.clone().unwrap()).collect();
    fixes.iter().rev().for_each(|fix| mended.replace_range(fix.span.range(), &fix.replacement));

    let counts: Vec<_> = fixes.iter().map(|fix| fix.label.replace("add s_waitcnt ", "")).collect();
    assert_eq!(counts, ["vmcnt(0)", "lgkmcnt(1)", "lgkmcnt(0)", "vmcnt(0)"]);
    assert!(check(&mended, &options).is_clean());
    assert_eq!(result(&mended, &options), result(&whole, &options));
    // Lane 0 reads 8 + 192 * row.
    let sum = (0..8).map(|row| 8 + 192 * row).fold(0, |sum: u32, value| sum.max(value) + value) + 8 + 192 * 8;
    assert_eq!(result(&mended, &options)[..4], sum.to_le_bytes());
}
