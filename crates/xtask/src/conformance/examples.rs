//! Random valid instructions of a given form. They are made as bits, and the decoder gives the text.

use anyhow::{Result, bail};
use fastrand::Rng;
use gfxasm_codec::instruction::address_dwords;
use gfxasm_codec::syntax::statement::PAIRING;
use gfxasm_core::{Target, assemble_instruction, disassemble_instruction};
use gfxasm_isa::{FORMS, Field, Form, Group, Operand, OperandKind, VECTOR_CODE, Value, Words};

const TRIES: usize = 2000;

/// An instruction's text, taken apart.
#[derive(Clone)]
pub struct Line {
    pub mnemonic: String,
    pub operands: Vec<String>,
    pub modifiers: Vec<String>,
}

impl std::fmt::Display for Line {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut operands = String::new();
        for (before, operand) in
            [""].into_iter().chain(self.operands.iter().map(String::as_str)).zip(&self.operands)
        {
            let is_partner = before.starts_with(PAIRING) || operand.starts_with(PAIRING);
            operands += if operands.is_empty() {
                ""
            } else if is_partner {
                " "
            } else {
                ", "
            };
            operands += operand;
        }
        let parts = [self.mnemonic.clone(), operands, self.modifiers.join(" ")];
        formatter
            .write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<String>>().join(" "))
    }
}

pub fn forms_on(target: Target) -> impl Iterator<Item = &'static Form> {
    let is_there =
        move |form: &&Form| form.is_on(target.processor) && form.syntax().suits(target.wave().lanes());
    FORMS.iter().filter(|form| form.role.is_decoded()).filter(is_there)
}

/// Vector registers where they are allowed, and few modifiers: a base that one change can be tried on.
pub fn plain(form: &Form, target: Target, dice: &mut Rng) -> Result<Line> {
    example(form, target, dice, 0)
}

/// Any operands and modifiers.
pub fn varied(form: &Form, target: Target, dice: &mut Rng) -> Result<Line> {
    example(form, target, dice, 50)
}

/// `variety` is the chance in percent of leaving the plain choice. It drifts while no choice is valid.
fn example(form: &Form, target: Target, dice: &mut Rng, variety: usize) -> Result<Line> {
    let syntax = form.syntax();
    for attempt in 0..TRIES {
        let variety = if attempt < 20 { variety } else { 25 };
        let mut words = form.blank();
        words[usize::from(syntax.format.dwords)..].fill_with(|| dice.u32(..) >> (16 * dice.u32(0..2)));

        for modifier in syntax.modifiers.iter().filter(|modifier| modifier.only != [1]) {
            if modifier.required || dice.usize(..100) < variety {
                let any = dice.u32(..=modifier.field.max());
                modifier.field.set(&mut words, dice.choice(modifier.only).copied().unwrap_or(any));
            }
        }
        // The modifiers decide how many fields an address takes.
        for operand in syntax.operands {
            fill_operand(operand, &mut words, target, dice, variety);
        }
        let is_this_form =
            (0..words.len()).all(|at| (words[at] ^ syntax.fixed[at]) & syntax.selector[at] == 0);
        match disassemble_instruction(&words, target) {
            Some((text, _)) if is_this_form && is_of(&text, form, target) => {
                return Ok(split(&text, form));
            }
            _ => {}
        }
    }
    bail!("found no valid {} instruction for {} on {target}", syntax.format.name, form.name())
}

/// A random field can turn the words into another format, or into no instruction at all.
fn is_of(text: &str, form: &Form, target: Target) -> bool {
    let format = assemble_instruction(text, target).map(|(instruction, _)| instruction.format_name());
    text.starts_with(form.name()) && format.map_or(true, |format| format == form.syntax().format.shown)
}

fn fill_operand(operand: &Operand, words: &mut Words, target: Target, dice: &mut Rng, variety: usize) {
    let mut sometimes = |field: Field, words: &mut Words| {
        if dice.usize(..200) < variety {
            field.set(words, dice.u32(..));
        }
    };
    match &operand.kind {
        OperandKind::Value(value) => {
            [
                value.neg,
                value.abs,
                value.sext,
                value.acc,
                value.half.map(|half| half.high).unwrap_or_default(),
            ]
            .into_iter()
            .for_each(|field| sometimes(field, words));
            fill_value(operand.field, value, words, dice, variety);
        }
        OperandKind::ImageAddress(address) => {
            sometimes(address.nsa, words);
            let (dwords, _) = address_dwords(address, words, target);
            address.entries(words, dwords).for_each(|(named, _)| named.field.set(words, 2 * dice.u32(..120)));
        }
        OperandKind::Export { enable, .. } => {
            enable.set(words, u32::MAX);
            sometimes(*enable, words);
            operand.field.set(words, dice.u32(..) * u32::from(enable.is_set(words)));
        }
        OperandKind::Partner { .. } => {}
        OperandKind::Attribute { channel } => {
            [operand.field, *channel].iter().for_each(|field| field.set(words, dice.u32(..)))
        }
        _ => operand
            .field
            .set(words, dice.u32(..=operand.field.max()) >> dice.u32(..=operand.field.width().min(12))),
    }
}

fn fill_value(field: Field, value: &Value, words: &mut Words, dice: &mut Rng, variety: usize) {
    let takes_vector = value.groups.contains(Group::Vgpr) || value.groups.contains(Group::Agpr);
    let code = match dice.usize(..100) < variety {
        _ if field.width() == 32 => return,
        true => [
            dice.u16(..VECTOR_CODE),
            dice.u16(100..130),
            dice.u16(235..VECTOR_CODE),
            dice.u16(VECTOR_CODE..512),
        ][dice.usize(..4)],
        // The halves of a pair need registers in different banks.
        false if value.bank.is_some() => VECTOR_CODE + dice.u16(..224),
        false if takes_vector => VECTOR_CODE + 2 * dice.u16(..112),
        false => 4 * dice.u16(..20),
    };
    field.set(words, u32::from(code >> value.shift));
    value.scalar.set(words, u32::from(code < VECTOR_CODE));
}

/// Cuts at blanks outside brackets, but for that after `::`. What is past the form's operands is a modifier.
fn split(text: &str, form: &Form) -> Line {
    let (mut depth, mut before) = (0, ' ');
    let is_gap = |letter: char| {
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        std::mem::replace(&mut before, letter) != ':' && letter == ' ' && depth == 0
    };
    let mut parts = text.split(is_gap).map(|part| part.trim_end_matches(',').to_owned());
    let mnemonic = parts.next().unwrap_or_default();
    let operands = parts.by_ref().take(form.syntax().operands.len()).collect();
    Line { mnemonic, operands, modifiers: parts.collect() }
}
