//! Plain inputs for one instruction.

use gfxasm_codec::target_instruction::TargetInstruction;

use crate::wave::touched;

/// Settings for [`Launch::set`](crate::Launch::set) with which an instruction shows what it does.
pub fn default_inputs(instruction: &TargetInstruction) -> Vec<String> {
    let sources = touched(instruction).into_iter().filter(|one| one.is_read && one.first.has_lanes());
    sources.map(|one| format!("{}=1,2,...", one.first.name(instruction.target))).collect()
}
