//! A new generation has all that the one before it had, and its rows say only what changed.

use gfxasm_isa_gen::{compile, read_folder};

const NEW_GENERATION: &str = "
series NEXT gfx99 NEXT GFX12
processor gfx9900 NEXT 0xff |
";

/// The generated tables, and the bits of gfx1200 and of the new processor in a set of processors.
struct Tables {
    source: String,
    old: u64,
    new: u64,
}

impl Tables {
    fn with(changes: &str) -> Tables {
        let mut files = read_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../isa/data").as_ref()).unwrap();
        files.push(("next.txt".to_owned(), NEW_GENERATION.to_owned() + changes));
        let lines = files.iter().flat_map(|(_, text)| text.lines());
        let processors: Vec<&str> = lines.filter_map(|line| line.strip_prefix("processor ")).collect();
        let bit = |name: &str| 1 << processors.iter().position(|line| line.starts_with(name)).unwrap();
        Tables { source: compile(&files).unwrap().tables, old: bit("gfx1200"), new: bit("gfx9900") }
    }

    /// The opcode of each form that a processor prints with that name.
    fn opcodes(&self, name: &str, processor: u64) -> Vec<u32> {
        let start = format!("Form {{ name: {name:?}, opcode: ");
        let forms =
            self.source.split(&start).skip(1).filter(|form| sets(form).next().unwrap() & processor != 0);
        let mut opcodes: Vec<u32> =
            forms.map(|form| form.split(',').next().unwrap().parse().unwrap()).collect();
        opcodes.sort();
        opcodes.dedup();
        opcodes
    }
}

fn sets(source: &str) -> impl Iterator<Item = u64> {
    let digits = source.split("Processors(0x").skip(1).map(|rest| rest.split(')').next().unwrap());
    digits.map(|digits| u64::from_str_radix(digits, 16).unwrap())
}

#[test]
fn forms_registers_symbols_and_effects_hold_until_overridden() {
    let Tables { source, old, new } = Tables::with("");
    assert!(sets(&source).filter(|set| set & new != 0).count() > 1000);
    assert_eq!(sets(&source).find(|set| (set & old == 0) != (set & new == 0)), None);
}

#[test]
fn a_row_moves_with_all_its_forms() {
    let tables = Tables::with("amend v_mov_b32\n  opcode gfx99=0x7f");
    assert_eq!(tables.opcodes("v_mov_b32", tables.old), [0x01, 0x181]);
    assert_eq!(tables.opcodes("v_mov_b32", tables.new), [0x7f, 0x1ff]);
}

#[test]
fn the_rows_of_a_family_are_renamed_and_dropped() {
    let tables = Tables::with(
        "amend buffer_atomic_*_x2\n  spelled gfx99=buffer_atomic_*_wide\namend buffer_atomic_inc\n  opcode gfx99=-",
    );
    let on_both = |name: &str| [tables.old, tables.new].map(|processor| tables.opcodes(name, processor));
    assert_eq!(on_both("buffer_atomic_xor_b64")[0], [0x4b]);
    assert_eq!(on_both("buffer_atomic_xor_wide"), [vec![], vec![0x4b]]);
    assert_eq!(on_both("buffer_atomic_inc_u32"), [vec![0x3f], vec![]]);
    assert_eq!(on_both("buffer_atomic_dec_u32"), [vec![0x40], vec![0x40]]);
}
