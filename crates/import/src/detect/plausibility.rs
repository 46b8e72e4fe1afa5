//! Judges how much sense bytes make as code, to find their processor, wave size and byte order.

use std::sync::LazyLock;

use gfxasm_codec::decode::text::Text;
use gfxasm_codec::decode::{Decoded, Flaw, Printer, decode};
use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::{Notation, OperandKind, Packed, WAVE_HINTS};
use gfxasm_object::Object;

use super::headers::declared_wave;
use crate::detection::{ByteOrder, Detection, Dialect, InputKind, Options, is_alike};

const DWORDS_FOR_TARGET: usize = 1 << 15;
const DWORDS_FOR_ORDER: usize = 512;
/// Candidates advance together by this many dwords, and then the hopeless ones are dropped.
const STRIDE: usize = 128;
const HOPELESS: u32 = 24;

/// One target's reading of the code so far.
struct Decoding {
    target: Target,
    at: usize,
    faults: u32,
    undecoded: u32,
    /// How unlikely it is that noise would decode this well, roughly in bits.
    evidence: i64,
    wave: Option<Wave>,
}

impl Decoding {
    fn new(target: Target) -> Decoding {
        Decoding { target, at: 0, faults: 0, undecoded: 0, evidence: 0, wave: None }
    }

    fn read_to(&mut self, end: usize, words: &[u32], text: &mut Text) {
        while self.at < end.min(words.len()) {
            let decoded = decode(&words[self.at..], self.target);
            self.at += decoded.dwords();
            let Decoded::Instruction(instruction) = decoded else {
                (self.faults, self.undecoded, self.evidence) =
                    (self.faults + 4, self.undecoded + 1, self.evidence - 4);
                continue;
            };
            text.truncate(0);
            match Printer::new(&instruction, self.target, text).print() {
                None => {
                    self.faults += u32::from(has_foreign_counts(&instruction, self.target));
                    self.evidence += i64::from(instruction.syntax().format.mask[0].count_ones());
                }
                // Zeros pad code, and are the same nonsense everywhere.
                Some(_) if instruction.words() == [0] => {}
                Some(Flaw::OddBits(_)) => self.faults += 1,
                Some(_) => (self.faults, self.evidence) = (self.faults + 3, self.evidence - 2),
            }
            if self.wave.is_none() && self.target.wave() == Wave::W32 {
                self.wave = declared_wave(text.since(0)).or_else(|| wave_of_masks(text.since(0)));
            }
        }
    }
}

/// Whether wait counters look packed for fields of other widths: stray bits, or a long run of ones.
fn has_foreign_counts(instruction: &Instruction, target: Target) -> bool {
    instruction.syntax().operands.iter().any(|operand| {
        let OperandKind::Packed(packed @ Packed { notation: Notation::Keyed { saturating: true, .. }, .. }) =
            operand.kind
        else {
            return false;
        };
        let bits = operand.field.get(&instruction.words);
        let is_run = |part: &gfxasm_isa::Part| part.get(bits) == 15 && part.field.max() > 15;
        packed.stray_bits(bits, target.processor) != 0 || packed.parts_on(target.processor).any(is_run)
    })
}

/// The wave size that an instruction's use of the execution mask points to.
pub(crate) fn wave_of_masks(text: &str) -> Option<Wave> {
    static STEMS: LazyLock<Vec<&str>> =
        LazyLock::new(|| WAVE_HINTS.pairs().map(|(pattern, _)| pattern.trim_start_matches('*')).collect());
    // Few instructions have a hint, and this is far quicker than to try each word.
    if !STEMS.iter().any(|stem| text.contains(stem)) {
        return None;
    }
    let lanes = text.split([' ', '\t', ',']).find_map(|word| WAVE_HINTS.meaning(word))?;
    Some(if lanes == "32" { Wave::W32 } else { Wave::W64 })
}

fn dwords(bytes: &[u8], most: usize, read: fn([u8; 4]) -> u32) -> Vec<u32> {
    bytes.as_chunks().0.iter().take(most).map(|&chunk| read(chunk)).collect()
}

/// The order that is usual for the form, unless the other one makes far more sense.
pub(crate) fn infer_order(written: &[u8], usual: ByteOrder, is_firm: bool, options: &Options) -> ByteOrder {
    let targets: Vec<Target> = match options.target {
        Some(target) => vec![target],
        None => Target::all().filter(|target| target.represents_family()).collect(),
    };
    let evidence = |order| {
        let words = dwords(
            written,
            DWORDS_FOR_ORDER,
            if order == ByteOrder::Big { u32::from_be_bytes } else { u32::from_le_bytes },
        );
        let of_target = |&target: &Target| {
            let mut decoding = Decoding::new(target);
            decoding.read_to(words.len(), &words, &mut Text::default());
            decoding.evidence
        };
        targets.iter().map(of_target).max().unwrap_or(0)
    };
    let other = if usual == ByteOrder::Big { ByteOrder::Little } else { ByteOrder::Big };
    // Noise differs by chance, by about this much; code differs by several bits for every dword.
    let chance = (written.len().min(4 * DWORDS_FOR_ORDER) / 4) as i64;
    let margin = if is_firm { 16 + 2 * chance } else { 7 + chance };
    if evidence(other) - evidence(usual) >= margin { other } else { usual }
}

pub(crate) fn detect_code(code: &Object, hint: Option<Target>, options: &Options) -> Detection {
    let dialect = if code.stated_name.is_some() { Dialect::CodeObject } else { Dialect::Binary };
    let known = options.target.or(code.declared);
    let candidates = known.map_or_else(|| options.candidates(hint), |target| vec![target]);
    let stated_wave = options.wave.or(code.wave);
    let is_settled = |target: Target| stated_wave.is_some() || target.with_wave(Wave::W32).is_none();
    let words = dwords(
        code.instruction_bytes(),
        if known.is_some_and(is_settled) { 0 } else { DWORDS_FOR_TARGET },
        u32::from_le_bytes,
    );
    let mut decodings: Vec<Decoding> =
        candidates.iter().map(|target| Decoding::new(Target::new(target.processor))).collect();
    let least = |decodings: &[Decoding]| decodings.iter().map(|decoding| decoding.faults).min().unwrap_or(0);
    let mut text = Text::default();
    for start in (0..words.len()).step_by(STRIDE) {
        decodings.iter_mut().for_each(|decoding| decoding.read_to(start + STRIDE, &words, &mut text));
        let least = least(&decodings);
        decodings.retain(|decoding| decoding.faults <= least + HOPELESS);
    }
    let least = least(&decodings);
    decodings.retain(|decoding| decoding.faults == least);
    let best = &decodings[0];
    let target = options.in_wave(known.unwrap_or(best.target), code.wave.or(best.wave));
    let mut reason = match (options.target, code.declared, best.undecoded) {
        (Some(_), ..) => format!("{target} was chosen."),
        (_, Some(_), _) => format!("The code object is for {target}."),
        (.., 0) => format!("All of it decodes on {target}."),
        _ => format!("It decodes best on {target}, though not in full."),
    };
    if best.wave.is_some() && stated_wave.is_none() {
        reason += &format!(" The lane masks are those of wave{}.", target.wave().lanes());
    }
    let detection = Detection::new(InputKind::Hex, dialect, target, reason);
    if known.is_some() {
        return detection;
    }
    Detection { is_guess: true, ..detection }
        .with_alternatives(|other| decodings.iter().any(|decoding| is_alike(decoding.target, other)))
}
