use std::process::Command;

use crate::run;

#[test]
fn each_shell_gets_the_subcommands_and_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = run(&format!("completions {shell}"), "").out;
        assert!(script.contains("disasm") && script.contains("each-line"), "{shell}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_processor() {
    let typed = "COMP_WORDS=(gfxasm asm --target gfx8); COMP_CWORD=3; _gfxasm gfxasm gfx8 --target";
    let program = format!("{}\n{typed}; echo ${{COMPREPLY[@]}}", run("completions bash", "").out);
    let output = Command::new("bash").args(["-c", &program]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "gfx801 gfx802 gfx803 gfx805 gfx810\n");
}
