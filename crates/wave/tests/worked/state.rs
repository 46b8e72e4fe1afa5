//! All that a case can set and change.

use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::syntax::register::register;
use gfxasm_codec::{Target, assemble_instruction, registers};
use gfxasm_isa::{Operation, State as Named};
use gfxasm_wave::{Barrier, Code, Memory, Register, Shared, Status, Wave};

/// What numbered registers start with, so that a result of zero and bits that stay both show.
const FILLER: u32 = 0xdead_beef;
const SCALARS: u16 = 96;
const CODE_ADDRESS: u64 = 0x5_0000_1000;
const BYTES: usize = 0x4000;
const MOST_STEPS: usize = 100;

#[derive(Clone)]
pub struct State {
    pub wave: Wave,
    pub memory: Memory,
    pub shared: Shared,
    ending: String,
    exported: String,
}

impl State {
    /// With all lanes active, and zeros in memory.
    pub fn new(target: Target) -> State {
        let (mut wave, mut memory) = (Wave::new(target), Memory::default());
        let numbered = Register::all().filter(|one| one.0 < SCALARS || one.has_lanes());
        numbered.for_each(|register| wave.set(register).fill(FILLER));
        wave.scratch_bytes = 256;
        memory.add("memory".to_owned(), BYTES, &[], true);
        let shared = Shared { lds: vec![0; BYTES], barrier: Barrier::new(1), ..Shared::default() };
        let mut state = State { wave, memory, shared, ending: String::new(), exported: String::new() };
        state.apply("exec=ffffffff").unwrap();
        state
    }

    pub fn apply(&mut self, word: &str) -> Result<(), String> {
        let (name, value) = word.split_once('=').ok_or_else(|| format!("`{word}` has no value"))?;
        let bytes = || Ok::<_, String>(Vec::from_iter(dwords(value)?.into_iter().flat_map(u32::to_le_bytes)));
        match name.split_once('@').unwrap_or((name, "")) {
            ("memory", offset) => self.memory.buffers()[0].write(hex(offset)? as usize, &bytes()?),
            ("lds", offset) => {
                let bytes = bytes()?;
                self.shared.lds[hex(offset)? as usize..][..bytes.len()].copy_from_slice(&bytes);
            }
            ("waves", _) => self.shared.barrier = Barrier::new(hex(value)?),
            ("then", _) => self.ending = value.to_owned(),
            ("exported", _) => self.exported = value.to_owned(),
            _ => self.set_registers(name, value)?,
        }
        Ok(())
    }

    fn set_registers(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (name, only) = name.split_once('.').map_or((name, None), |(name, lane)| (name, Some(lane)));
        let (first, count) = self.registers(name).ok_or_else(|| format!("there is no register `{name}`"))?;
        let (value, step) = value.split_once('+').unwrap_or((value, "0"));
        let (items, step, only) = (Vec::from_iter(value.split(',')), hex(step)?, only.map(hex).transpose()?);
        for lane in
            (0..self.wave.get(first).len()).filter(|&lane| only.is_none_or(|only| only as usize == lane))
        {
            let is_past_end = lane >= items.len() && items.last() == Some(&"-");
            let item = if is_past_end { "-" } else { items[lane % items.len()] };
            if item != "-" {
                for (index, dword) in dwords(item)?.into_iter().cycle().take(count).enumerate() {
                    let added = if index == 0 { step.wrapping_mul(lane as u32) } else { 0 };
                    self.wave.set(first.plus(index))[lane] = dword.wrapping_add(added);
                }
            }
        }
        Ok(())
    }

    /// The first, and how many.
    fn registers(&self, name: &str) -> Option<(Register, usize)> {
        let (target, mask) = (self.wave.target, usize::from(self.wave.target.wave().mask_dwords()));
        let states = [
            (Named::Exec, mask),
            (Named::Vcc, mask),
            (Named::Scc, 1),
            (Named::Mode, 1),
            (Named::FlatScratch, 2),
        ];
        if let Some((state, count)) = states.into_iter().find(|(state, _)| state.name() == name) {
            return Some((Register::of_state(state, target)?, count));
        }
        let range = registers::locate(register(&mut Cursor::new(name, 0), &NoSymbols).ok()??, target)?;
        Some((Register::first_of(range), range.dwords.into()))
    }

    pub fn assemble(&self, program: &str) -> Result<Code, String> {
        let mut bytes = Vec::new();
        for text in program.split("; ") {
            let (instruction, _) =
                assemble_instruction(text, self.wave.target).map_err(|error| error.message)?;
            bytes.extend(instruction.words().iter().flat_map(|word| word.to_le_bytes()));
        }
        Ok(Code::new(self.wave.target, CODE_ADDRESS, &bytes, true))
    }

    pub fn start(&mut self) {
        self.wave.pc = CODE_ADDRESS;
    }

    /// Gives the operations that ran.
    pub fn run(&mut self, program: &str) -> Result<Vec<&'static Operation>, String> {
        let (code, mut ran) = (self.assemble(program)?, Vec::new());
        self.start();
        while self.wave.status == Status::Running && self.ending.is_empty() {
            if let Some(form) = code.instruction(self.wave.pc).map(|next| next.instruction.form) {
                ran.extend(form.partner().map(|partner| partner.1).into_iter().chain([form.operation()]));
            }
            match self.wave.run(&code, &self.memory, &mut self.shared, 1) {
                Err(fault) => self.ending = format!("{:?}", fault.kind).to_lowercase(),
                Ok(()) if self.wave.status == Status::Blocked => self.ending = "blocked".to_owned(),
                Ok(()) if ran.len() > MOST_STEPS => return Err("it does not end".to_owned()),
                Ok(()) => {}
            }
        }
        for export in &self.shared.findings.exports {
            let sent = export.values.iter().filter(|(register, values)| self.wave.get(*register) == values);
            let names = sent.map(|(register, _)| format!(":{}", register.name(self.wave.target)));
            self.exported += &(export.target.clone() + &String::from_iter(names));
        }
        Ok(ran)
    }

    pub fn differences(&self, wanted: &State) -> Vec<String> {
        let (mut found, target) = (Vec::new(), self.wave.target);
        for (ours, theirs) in [(&self.ending, &wanted.ending), (&self.exported, &wanted.exported)] {
            found.extend((ours != theirs).then(|| format!("it comes to `{ours}`, not `{theirs}`")));
        }
        for register in Register::all() {
            if let Some((lane, text)) = first_difference(self.wave.get(register), wanted.wave.get(register)) {
                let lane = if register.has_lanes() { format!(".{lane:x}") } else { String::new() };
                found.push(format!("{}{lane} {text}", register.name(target)));
            }
        }
        for ((name, ours), (_, theirs)) in self.spaces().into_iter().zip(wanted.spaces()) {
            found.extend(
                first_difference(&ours, &theirs).map(|(at, text)| format!("{name}@{:x} {text}", 4 * at)),
            );
        }
        found
    }

    fn spaces(&self) -> [(&'static str, Vec<u32>); 2] {
        let dwords = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        [("memory", dwords(&self.memory.buffers()[0].read(0, BYTES))), ("lds", dwords(&self.shared.lds))]
    }
}

fn first_difference(ours: &[u32], theirs: &[u32]) -> Option<(usize, String)> {
    let at = ours.iter().zip(theirs).position(|(ours, theirs)| ours != theirs)?;
    Some((at, format!("is {:x}, not {:x}", ours[at], theirs[at])))
}

fn hex(text: &str) -> Result<u32, String> {
    u32::from_str_radix(text, 16).map_err(|_| format!("`{text}` is no dword in hex"))
}

fn dwords(text: &str) -> Result<Vec<u32>, String> {
    text.split(':').map(hex).collect()
}
