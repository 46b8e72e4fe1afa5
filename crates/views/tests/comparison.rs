//! Whole texts side by side: cells, totals, literal text, hex and exports.

use gfxasm_core::{Options, Target, Wave, assemble};
use gfxasm_import::open_named_file;
use gfxasm_views::compare::{Comparison, Export, Settings, Status};

const TOUR: &str = "\
s_load_dwordx4 s[0:3], s[4:5], 0x10
v_lshlrev_b32 v0, 2, v0
s_waitcnt lgkmcnt(0)
v_add_co_u32 v2, vcc, s0, v0
v_addc_co_u32 v3, vcc, 0, v3, vcc
flat_load_dword v1, v[2:3]
s_waitcnt vmcnt(0)
v_mul_f32 v1, 0.15915494, v1
v_fma_f32 v1, -v1, s2, 1.0
v_ceil_f16 v1, v2
scratch_store_dword v0, v1, off offset:16
s_endpgm
";

fn settings(from: &str, columns: &[&str]) -> Settings {
    let mut settings = Settings::default();
    settings.source.target = Some(from.parse().unwrap());
    settings.columns = columns.iter().map(|name| name.parse().unwrap()).collect();
    settings
}

fn compare(text: &str, from: &str, columns: &[&str]) -> Comparison {
    Comparison::new(text, &settings(from, columns))
}

fn literally(text: &str, from: &str, to: &str) -> Comparison {
    let mut settings = settings(from, &[to]);
    settings.literal = true;
    Comparison::new(text, &settings)
}

/// Each cell of a column as its hex, with the differing digits in brackets, and its note.
fn column(comparison: &Comparison, column: usize) -> Vec<String> {
    let show = |row| {
        let cell = comparison.cell(row, column);
        let runs = cell.digits(false).into_iter().enumerate();
        let hex: String = runs.map(|(at, run)| if at % 2 == 1 { format!("[{run}]") } else { run }).collect();
        format!("{hex} {}", cell.note).trim().to_owned()
    };
    (0..comparison.row_count()).map(show).collect()
}

fn exported(comparison: &Comparison, column: usize, form: Export) -> String {
    String::from_utf8(comparison.export(column, form)).unwrap()
}

#[test]
fn the_tour_is_detected_and_shown_on_three_families() {
    let tour = Comparison::new(TOUR, &Settings::default());
    let heads: Vec<String> =
        tour.columns().iter().map(|column| format!("{}: {}", column.title(), column.summary())).collect();
    assert_eq!(
        heads,
        [
            "gfx700: 52 B, 2 lines missing, 6 SGPRs, 4 VGPRs",
            "gfx900: 64 B, 6 SGPRs, 4 VGPRs",
            "gfx1030 wave64: 68 B, 6 SGPRs, 4 VGPRs"
        ]
    );
    assert_eq!(
        column(&tour, 0),
        [
            "c0[80]0[5]0[4] offset 0x4: counts dwords",
            "[3]4000082",
            "bf8c[0]07f",
            "[4a]040000 as v_add_i32",
            "[50]060680 as v_addc_u32",
            "dc[3]00000 01000002",
            "bf8c0f70",
            "[10]0202f[f] [3e22f983]",
            "d[296]0001 23c80501",
            "added in GFX8",
            "added in GFX9; nearest: buffer_store_dword",
            "bf810000"
        ]
    );
    assert_eq!(
        column(&tour, 2),
        [
            "[f4]0[8]0002 [fa]000010",
            "[3]4000082",
            "bf8cc07f",
            "[d7]0[f6a]0[2] [00020000]",
            "[50]060680 as v_add_co_ci_u32",
            "dc[3]00000 01[7d]0002",
            "bf8c[3]f70",
            "[10]0202f8",
            "d[54]b0001 23c80501",
            "7e02[b9]02",
            "dc704010 007[d]0100",
            "bf810000"
        ]
    );
    assert!(tour.columns()[1].is_source && (0..12).all(|row| tour.cell(row, 1).status == Status::AsWritten));
    assert_eq!(tour.cell(8, 0).digits(true), ["01 00 ", "96", " d", "2", " 01 05 c8 23"]);
    assert!(tour.cell(6, 2).detail.contains("vmcnt leaves out stores"));
}

#[test]
fn a_chosen_wave_size_holds_for_the_columns_that_have_it() {
    let mut settings = settings("gfx900", &["gfx900", "gfx1030"]);
    settings.source.wave = Some(Wave::W32);
    let comparison = Comparison::new("v_cmp_eq_u32 vcc, v0, v1", &settings);
    assert_eq!(comparison.diagnostics(), []);
    assert_eq!(comparison.cell(0, 1).text, "v_cmp_eq_u32_e32 vcc_lo, v0, v1");
}

#[test]
fn branches_reach_the_same_instruction_when_sizes_change() {
    let text =
        "top: s_cbranch_scc0 out\ns_branch 2\ns_load_dword s0, s[0:1], 0\nout: s_branch top\ns_branch -5";
    let comparison = compare(text, "gfx900", &["gfx700"]);
    assert_eq!(
        column(&comparison, 0),
        [
            "bf84000[2]",
            "bf82000[1] offset 1: same target",
            "c00[0]0[1]00",
            "bf82fff[c]",
            "bf82fff[c] offset -4: same target"
        ]
    );
    assert_eq!(
        (comparison.cell(0, 0).status, comparison.cell(0, 0).text.as_str()),
        (Status::AsWritten, "s_cbranch_scc0 out")
    );
}

#[test]
fn a_row_knows_the_label_before_it() {
    let comparison = compare("top:\n.set n, 1\ns_nop n\ns_nop 2\nout: s_endpgm", "gfx900", &[]);
    assert_eq!([0, 1, 2].map(|row| comparison.row(row).label), ["top:", "", "out:"]);
}

#[test]
fn a_listing_says_nothing_about_the_dimension() {
    let sample = "image_sample v[8:11], v[6:8], s[24:31], s[12:15] dmask:0xf";
    let note = |text: &str| compare(text, "gfx803", &["gfx1030"]).cell(0, 0).note;
    assert_eq!(note(sample), "assumes dim:3D");
    assert_eq!(note(&format!("{sample} // 000000000020: F0800F00 00660806")), "assumes dim:2D");
}

#[test]
fn a_branch_that_no_longer_reaches_is_missing() {
    for branch in ["s_branch out", "s_branch 20000"] {
        let text = format!("{branch}\n.rept 20000\ns_load_dword s0, s[0:1], 0\n.endr\nout: s_endpgm");
        let comparison = compare(&text, "gfx700", &["gfx900"]);
        assert_eq!(column(&comparison, 0)[0], "the branch cannot reach its target");
        assert_eq!(comparison.columns()[0].missing, 1);
    }
}

#[test]
fn macros_symbols_and_relocations_carry_over() {
    let text = ".set base, 4\n.macro two\nv_add_co_u32 v[base], vcc, s0, v0\ns_add_u32 s0, s0, data@rel32@lo+4\n.endm\ntwo\n";
    let comparison = compare(text, "gfx900", &["gfx1030"]);
    assert_eq!((comparison.rows_of_line(2), comparison.rows_of_line(5)), (0..0, 0..2));
    assert!(comparison.row(0).is_expansion);
    let [add, relocated] = [0, 1].map(|row| comparison.cell(row, 0));
    assert_eq!((add.status, add.hex()), (Status::AsWritten, "d70f6a04 00020000".to_owned()));
    assert_eq!(
        (relocated.status, relocated.text.as_str()),
        (Status::AsWritten, "s_add_u32 s0, s0, data@rel32@lo+4")
    );
    assert!(relocated.note.contains("data"), "{relocated:?}");
}

#[test]
fn a_bad_line_leaves_the_others_and_shows_where_it_is_valid() {
    let comparison = compare("v_bogus v0\nv_add_nc_u32 v0, v1, v2\ns_endpgm", "gfx900", &[]);
    let statuses = |row| [0, 1, 2].map(|column| comparison.cell(row, column).status);
    assert_eq!(statuses(0), [Status::Error; 3]);
    assert_eq!(statuses(1), [Status::Error, Status::Error, Status::AsWritten]);
    assert_eq!(statuses(2), [Status::AsWritten; 3]);
}

#[test]
fn literal_text_warns_where_it_means_something_else() {
    let format = "tbuffer_load_format_x v0, off, s[0:3], 0 format:22";
    for (from, line, to, hex, note) in [
        (
            "gfx900",
            "s_load_dwordx4 s[0:3], s[4:5], 0x10",
            "gfx700",
            "c0800510",
            "the offset counts dwords here",
        ),
        ("gfx803", "v_fma_f16 v0, v1, v2, v3", "gfx900", "d2060000 040e0501", "another operation here"),
        (
            "gfx900",
            "s_getreg_b32 s0, hwreg(HW_REG_HW_ID)",
            "gfx1030",
            "b900f817",
            "means something else here",
        ),
        ("gfx1030", format, "gfx900", "e8b00000 80000000", "this number is another format here"),
        ("gfx900", "s_waitcnt 0x4f70", "gfx700", "bf8c4f70", "means something else here"),
        ("gfx900", "v_fma_f32 v1, -v1, s2, 1.0", "gfx700", "d2960001 23c80501", ""),
        ("gfx900", "v_mul_f32 v1, 0.15915494, v1", "gfx700", "100202ff 3e22f983", ""),
    ] {
        let comparison = literally(line, from, to);
        let cell = comparison.cell(0, 0);
        assert_eq!(
            (cell.hex().as_str(), cell.note.as_str(), cell.warning),
            (hex, note, !note.is_empty()),
            "{line}"
        );
    }
    let renamed = literally("v_addc_co_u32 v3, vcc, 0, v3, vcc\nx: s_branch x", "gfx900", "gfx1030");
    assert_eq!(column(&renamed, 0), ["v_addc_co_u32 is spelled v_add_co_ci_u32 on gfx1030", "bf82ffff"]);
}

#[test]
fn hex_is_read_on_each_column() {
    let comparison = Comparison::new("06000501", &Settings::default());
    let texts = [0, 1, 2].map(|column| comparison.cell(0, column).text);
    assert_eq!(
        texts,
        ["v_add_f32_e32 v0, v1, v2", "v_subrev_f32_e32 v0, v1, v2", "v_add_f32_e32 v0, v1, v2"]
    );
}

#[test]
fn hex_rows_stay_aligned_by_offset() {
    let comparison = compare("c0020002 00000010\nd1ff0000", "gfx900", &["gfx700", "gfx900"]);
    assert_eq!(
        (comparison.rows_of_line(0), comparison.rows_of_line(1), comparison.row(2).line),
        (0..2, 2..3, 1)
    );
    let rows = |column| {
        [0, 1, 2]
            .map(|row| comparison.cell(row, column))
            .map(|cell| (cell.offset, cell.status, cell.bytes.len()))
    };
    assert_eq!(rows(0), [(0, Status::AsWritten, 4), (4, Status::AsWritten, 4), (8, Status::Missing, 4)]);
    assert_eq!(rows(1), [(0, Status::AsWritten, 8), (4, Status::Continued, 0), (8, Status::Missing, 4)]);
}

#[test]
fn a_column_exports_in_each_form() {
    let comparison =
        compare("v_fma_f32 v1, -v1, s2, 1.0\nv_ceil_f16 v1, v2\nx: s_branch x", "gfx900", &["gfx700"]);
    assert_eq!(exported(&comparison, 0, Export::Dwords), "d2960001 23c80501\nbf82ffff\n");
    assert_eq!(exported(&comparison, 0, Export::Bytes), "01 00 96 d2 01 05 c8 23\nff ff 82 bf\n");
    assert_eq!(
        comparison.export(0, Export::Binary),
        [1, 0, 0x96, 0xd2, 1, 5, 0xc8, 0x23, 0xff, 0xff, 0x82, 0xbf]
    );
    assert!(
        exported(&comparison, 0, Export::C)
            .contains("\n    0xd2960001, 0x23c80501, // v_fma_f32 v1, -v1, s2, 1.0\n    0xbf82ffff,")
    );
    assert!(
        exported(&comparison, 0, Export::Assembly)
            .ends_with("    v_fma_f32 v1, -v1, s2, 1.0\n    ; missing (added in GFX8): v_ceil_f16 v1, v2\nx:\n    s_branch x\n")
    );
}

#[test]
fn a_branch_to_an_undefined_label_keeps_its_place_in_the_export() {
    let comparison = compare("s_branch nowhere\nx: s_branch x", "gfx900", &["gfx900"]);
    let source = exported(&comparison, 0, Export::Assembly);
    let again = assemble(&source, &Options::default());
    assert!(!again.has_errors(), "{source}");
    assert_eq!(again.code().len(), 8, "{source}");
    assert_eq!(again.code(), comparison.export(0, Export::Binary), "{source}");
}

#[test]
fn exported_assembly_of_every_sample_gives_the_column_on_every_series() {
    let loose =
        "a: s_branch 2\n1: s_load_dword s0, s[0:1], 4\n.p2align 4\ns_branch 1b\n.byte 1, 2, 3, 4\ns_branch a";
    let paths = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../core/tests/pastes"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let samples = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    let mut texts: Vec<String> = samples.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(!texts.is_empty());
    texts.extend([TOUR, loose].map(str::to_owned));
    for (text, literal) in texts.iter().flat_map(|text| [(text, false), (text, true)]) {
        let mut settings = Settings::default();
        (settings.columns, settings.literal) =
            (Target::all().filter(|target| target.represents_series()).collect(), literal);
        let comparison = Comparison::new(text, &settings);
        for (index, column) in comparison.columns().iter().enumerate() {
            let mut options = Options::default();
            (options.target, options.wave) = (Some(column.target), Some(column.target.wave()));
            let source = exported(&comparison, index, Export::Assembly);
            let again = assemble(&source, &options);
            assert!(!again.has_errors(), "{source}\n{:?}", again.diagnostics());
            assert_eq!(again.code(), comparison.export(index, Export::Binary), "{source}");
            let missing = (0..comparison.row_count())
                .filter(|&row| comparison.cell(row, index).status == Status::Missing);
            assert_eq!(missing.count(), column.missing, "{source}");
        }
    }
}

#[test]
fn markdown_keeps_the_users_text_as_text() {
    let table = compare("v_add_f32 v0, |v1|, v2\nv_x `<b>`\nv_y \\|<i>", "gfx900", &["gfx900"]).markdown();
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(
        lines,
        [
            "| Written for gfx900 | gfx900 |",
            "| --- | --- |",
            "| `v_add_f32 v0, \\|v1\\|, v2` | VOP3 `d1010100 00020501` |",
            "| `` v_x `<b>` `` | error |",
            "| v_y \\\\\\|\\<i\\> | error |",
            "| Total | 8 B, 3 VGPRs |"
        ]
    );
}

#[test]
fn every_exported_file_reopens_on_its_target() {
    // The second has only printable bytes.
    for (text, target) in ["s_nop 0", ".long 0x20414141, 0x0a424242"].into_iter().flat_map(|text| {
        let waves = |target: Target| [Wave::W32, Wave::W64].map(|wave| target.with_wave(wave));
        Target::all().flat_map(waves).flatten().map(move |target| (text, target))
    }) {
        let mut settings = Settings::default();
        (settings.source.target, settings.source.wave) = (Some(target), Some(target.wave()));
        settings.columns = vec![target];
        let comparison = Comparison::new(text, &settings);
        for form in [Export::Dwords, Export::Bytes, Export::C, Export::Assembly, Export::Binary] {
            let binary = format!("{target}-wave{} (1).bin", target.wave().lanes());
            let name = if form == Export::Binary { &binary } else { "renamed.txt" };
            let (opened, named) = open_named_file(name, &comparison.export_file(0, form)).unwrap();
            let mut settings = Settings::default();
            (settings.source.target, settings.source.wave) = (named, named.map(Target::wave));
            settings.columns = vec![target];
            let again = Comparison::new(&opened, &settings);
            assert_eq!(again.detection().target, target, "{opened}");
            assert_eq!(again.export(0, Export::Binary), comparison.export(0, Export::Binary), "{opened}");
        }
    }
}

#[test]
fn a_column_counts_the_faulty_lines_that_it_leaves_out() {
    let comparison = compare("s_nop 0\nv_lshl_b32 v0, v0, 2\nnonsense", "gfx900", &["gfx700", "gfx900"]);
    let totals = [0, 1].map(|column| (comparison.columns()[column].size, comparison.faulty_rows(column)));
    assert_eq!(totals, [(12, 1), (4, 2)]);
}
