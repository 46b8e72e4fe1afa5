//! The grammar of values, as registers and buffers get them.

use gfxasm_emulator::wave::raw_descriptor;

use super::*;

fn with(settings: &str) -> Machine {
    start("gfx900", "s_nop 0", &format!("set {}", settings.replace(' ', " set ")))
}

#[test]
fn numbers_fill_registers_lane_by_lane() {
    let floats = |numbers: [f32; 4]| numbers.map(f32::to_bits);
    for (setting, name, wanted) in [
        ("v1=7", "v1", [7; 4]),
        ("v1=-1,0x10", "v1", [!0, 16, !0, 16]),
        ("v1=9,5,3,...", "v1", [9, 5, 3, 1]),
        ("v1=u8:254,255,...", "v1", [254, 255, 0, 1]),
        ("v1=i16:-2", "v1", [!1; 4]),
        ("v1=1,2.5", "v1", floats([1.0, 2.5, 1.0, 2.5])),
        ("v1=f32:0,0.1,...", "v1", floats([0.0, 0.1, 0.2, 0.3])),
        ("v1=f32:-inf,0x7fc00001", "v1", [0xff80_0000, 0x7fc0_0001, 0xff80_0000, 0x7fc0_0001]),
        ("v1=f16:1,-2", "v1", [0x3c00, 0xc000, 0x3c00, 0xc000]),
        ("v1=bf16:1", "v1", [0x3f80; 4]),
        ("v1=u8x4:0,1,...", "v1", [0x0302_0100, 0x0706_0504, 0x0b0a_0908, 0x0f0e_0d0c]),
        ("v[2:3]=u32:0,1,...", "v3", [1, 3, 5, 7]),
        ("v[2:3]=1.0", "v3", [0x3ff0_0000; 4]),
        ("v[2:3]=stride:8:zeros:512", "v2", [0, 8, 16, 24]),
        ("v0=1 v0=2", "v0", [2; 4]),
    ] {
        assert_eq!(with(setting).register(name).unwrap()[..4], wanted, "{setting}");
    }
}

#[test]
fn a_list_goes_on_in_the_next_wave() {
    let mut machine = start("gfx1030", "s_nop 0", "group 64 set v1=0,2,... set exec=0xf0");
    machine.watch(1);
    assert_eq!((scalar(&machine, "v1"), machine.exec()), (64, 0xf0));
}

#[test]
fn special_registers_can_be_set() {
    let machine = with("exec=0x100000002 vcc=-1 m0=5 scc=1 mode=0xf0");
    assert_eq!(machine.exec(), 0x1_0000_0002);
    assert_eq!(["vcc_hi", "m0", "scc", "mode"].map(|name| scalar(&machine, name)), [!0, 5, 1, 0xf0]);
}

#[test]
fn random_numbers_differ_by_setting_and_not_by_run() {
    let [one, other] = [(); 2].map(|()| with("v1=u32:random v2=u32:random v3=f32:random"));
    assert_eq!(one.register("v1"), other.register("v1"));
    assert_ne!(one.register("v1"), one.register("v2"));
    assert!(one.register("v3").unwrap().iter().all(|&bits| (0.0..=1.0).contains(&f32::from_bits(bits))));
}

#[test]
fn registers_get_the_address_or_the_descriptor_of_a_buffer() {
    let machine = with("s[0:1]=hex:0102ff s[4:7]=u16[4]:1,3,... lds=u8[2]:9");
    let [first, second] = [0, 1].map(|index| machine.buffers()[index].address);
    assert_eq!(scalars(&machine, 0..2), [first as u32, (first >> 32) as u32]);
    assert_eq!(scalars(&machine, 4..8), raw_descriptor(machine.target(), second..second + 8));
    assert_eq!(machine.register_buffer("s[0:1]").unwrap(), [1, 2, 255]);
    assert_eq!(machine.register_buffer("s[4:7]").unwrap(), [1, 0, 3, 0, 5, 0, 7, 0]);
    assert_eq!(machine.lds()[..3], [9, 9, 0]);
}

#[test]
fn a_bad_setting_says_what_is_wrong() {
    for (setting, wanted) in [
        ("v1", "REGISTER=VALUE"),
        ("v256=1", "no register `v256`"),
        ("execz=1", "no register `execz`"),
        ("v1=", "is not a value"),
        ("v1=u33:1", "is not a value"),
        ("v1=u8:256", "does not fit in u8"),
        ("v1=u32:-1", "does not fit in u32"),
        ("v1=f16:1e6", "does not fit in f16"),
        ("v1=u32:1.5", "not a whole number"),
        ("v1=1,,2", "not a number"),
        ("v1=1,...", "two numbers"),
        ("v1=f64:1", "a pair"),
        ("s1=1,2", "room for 1"),
        ("scc=2", "0 or 1"),
        ("s1=zeros:4", "two registers"),
        ("s[0:1]=zeros:-4", "not a count"),
        ("s[0:1]=hex:123", "two hex digits"),
        ("s[0:1]=u8[1]:1,2", "do not fit"),
        ("s[0:1]=stride:4:zeros:4", "vector registers"),
        ("lds=zeros:65537", "65536 of LDS"),
        ("v1=\u{1b}[2J", "`?[2J`"),
    ] {
        let message = refusal("gfx900", "s_nop 0", &format!("set {setting}")).message;
        assert!(message.contains(wanted), "{setting}: {message}");
    }
}
