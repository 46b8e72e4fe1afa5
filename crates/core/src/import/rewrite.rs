//! Rewrites an instruction that LLVM rejects, or that means more in its dialect, into LLVM's syntax.

use gfxasm_isa::{Constants, Form, Operand, OperandKind, Role, Value, Width};

use super::respell::Speller;
use super::{Accepted, Dialect, is_hex};
use crate::decode::{Decoded, decode};
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span};
use crate::encode::{Encoded, Encoder, FixupKind, Mnemonic};
use crate::registers;
use crate::syntax::cursor::Cursor;
use crate::syntax::expression::Symbols;
use crate::syntax::statement::{Content, Statement};
use crate::target::{Target, Wave};

/// No dialect writes an instruction longer than this.
const LONGEST_REWRITE: usize = 1000;

#[derive(Clone)]
pub(crate) struct Rewrite {
    pub text: String,
    pub change: Change,
}

#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub description: &'static str,
    /// Whether the original could also be a mistake, or code for another processor.
    pub is_risky: bool,
}

const fn change(description: &'static str, is_risky: bool) -> Change {
    Change { description, is_risky }
}

const SPELLING: Change = change("LLVM spells or orders this differently", false);
const LITERAL: Change = change("eight hex digits stand for a literal in AMD's listings", false);
const FORMER_NAME: Change = change("this is an older name of the instruction", true);
const MASK: Change = change("the carry operand is left out, and taken to be vcc", true);
const OMITTED: Change = change("LLVM needs all operands written out", false);
const WIDTH: Change = change("the number of registers is not what the instruction uses", true);

/// An instruction as pieces of text that can be changed one by one.
#[derive(Clone)]
struct Draft {
    stem: String,
    suffix: &'static str,
    operands: Vec<String>,
    /// Each with the word that starts it.
    modifiers: Vec<(String, String)>,
}

#[inline]
fn strict(encoder: &mut Encoder, mut cursor: Cursor, symbols: &dyn Symbols) -> Fallible<Encoded> {
    let start = cursor.position();
    let mnemonic = cursor.identifier().ok_or_else(|| cursor.expected("an instruction"))?;
    encoder.encode(mnemonic, cursor.since(start), cursor, symbols)
}

#[inline]
pub(super) fn in_dialect(
    encoder: &mut Encoder,
    dialect: Dialect,
    statement: Cursor,
    symbols: &dyn Symbols,
) -> Fallible<Accepted> {
    let result = strict(encoder, statement, symbols);
    let may_mean_more = |encoded: &Encoded| match dialect {
        // `S4` and `t0` pass as symbols.
        _ if encoded.fixup.is_some_and(|fixup| fixup.kind == FixupKind::Literal) => {
            dialect != Dialect::Llvm || !statement.bytes().contains(&b'@')
        }
        Dialect::Amd => statement.rest().contains("0x"),
        Dialect::Clrx => {
            encoded.instruction.syntax().modifiers.iter().any(|modifier| modifier.name == "dst_unused")
        }
        _ => false,
    };
    match result {
        Ok(encoded) if !may_mean_more(&encoded) => {
            Ok(Accepted { encoded, rewrite: None, changes_wave: false })
        }
        result => Rewriter { encoder, dialect, symbols }.rewrite(statement, result),
    }
}

struct Rewriter<'a> {
    encoder: &'a mut Encoder,
    dialect: Dialect,
    symbols: &'a dyn Symbols,
}

impl Rewriter<'_> {
    #[cold]
    fn rewrite(&mut self, statement: Cursor, as_written: Fallible<Encoded>) -> Fallible<Accepted> {
        let unchanged = |result: Fallible<Encoded>| {
            result.map(|encoded| Accepted { encoded, rewrite: None, changes_wave: false })
        };
        let mnemonic =
            Mnemonic::find(statement.peek_word()).filter(|_| statement.rest().len() <= LONGEST_REWRITE);
        let Some((mnemonic, (draft, is_respelled))) =
            mnemonic.and_then(|found| Some((found, self.draft(statement, found)?)))
        else {
            return unchanged(as_written);
        };
        let whole = Span::new(statement.position(), statement.position() + statement.rest().len());
        let warnings = std::mem::take(&mut self.encoder.warnings);
        let literals = (self.dialect == Dialect::Amd).then(|| draft.with_literals()).flatten();
        let mut drafts: Vec<(Draft, Change)> = literals.into_iter().map(|draft| (draft, LITERAL)).collect();
        if is_respelled || as_written.is_err() {
            drafts.push((draft.clone(), SPELLING));
        }
        if as_written.is_err() {
            drafts.extend(self.completions(&draft, mnemonic));
        }
        let mut respelled_error = None;
        for (draft, change) in drafts {
            match self.attempt(&draft, change, mnemonic) {
                Ok(accepted) => {
                    self.encoder
                        .warnings
                        .iter_mut()
                        .for_each(|warning| (warning.span, warning.fix) = (whole, None));
                    return Ok(accepted);
                }
                Err(error) if is_respelled && change.description == SPELLING.description => {
                    respelled_error = Some(error)
                }
                Err(_) => {}
            }
        }
        if let Some(error) = respelled_error {
            return Err(Box::new(Diagnostic { span: whole, fix: None, ..*error }));
        }
        self.encoder.warnings = warnings;
        unchanged(as_written)
    }

    /// The statement in LLVM's spelling, and whether that changed more than the modifiers' order.
    fn draft(&self, statement: Cursor, mnemonic: Mnemonic) -> Option<(Draft, bool)> {
        let target = self.encoder.target;
        let forms = mnemonic.forms.iter().filter(|form| form.is_on(target.processor));
        let speller = Speller { syntaxes: forms.map(Form::syntax).collect(), target, symbols: self.symbols };
        let (name, operands) = statement.rest().split_at(statement.peek_word().len());
        let text = speller.words(operands);
        let mut is_respelled = text != operands;
        let mut parsed = Statement::new(name, Span::default(), Cursor::new(&text, 0));
        parsed.read_items(self.symbols).ok()?;
        let stem = name[..name.len() - mnemonic.suffix.len()].to_ascii_lowercase();
        let mut draft = Draft { stem, suffix: mnemonic.suffix, operands: Vec::new(), modifiers: Vec::new() };
        for item in &parsed.items {
            let (text, inner) = (parsed.text(item.span), parsed.text(item.inner));
            if let Some(suffix) =
                [("vop3", "_e64"), ("sdwa", "_sdwa"), ("dpp", "_dpp")].iter().find(|pair| pair.0 == text)
            {
                (draft.suffix, is_respelled) = (suffix.1, true);
            } else if let Some(modifier) = speller.modifier(item, text, inner) {
                is_respelled |= modifier.1 != text;
                draft.modifiers.push(modifier);
            } else if draft.modifiers.is_empty() {
                let call = speller.call(item, inner).filter(|_| item.content == Content::Call);
                is_respelled |=
                    call.as_ref().is_some_and(|call| call.replace(' ', "") != text.replace(' ', ""));
                draft.operands.push(call.unwrap_or_else(|| text.to_owned()));
            } else {
                draft.modifiers.push((item.word.to_owned(), text.to_owned()));
            }
        }
        // CLRX pads unless told otherwise, and LLVM preserves. Lower-case selects give CLRX away.
        let selects =
            |draft: &Draft, word: &str| draft.modifiers.iter().any(|modifier| modifier.0.ends_with(word));
        let has_lower_select = ["_sel:b", "_sel:w", "_sel:d"].iter().any(|select| text.contains(select));
        let is_sdwa = selects(&draft, "dst_sel")
            || selects(&draft, "0_sel")
            || selects(&draft, "1_sel")
            || text.contains("sext(");
        let has_unused =
            speller.syntaxes.iter().any(|syntax| syntax.modifiers.iter().any(|one| one.name == "dst_unused"));
        let is_clrx = self.dialect == Dialect::Clrx || has_lower_select;
        if is_clrx && (is_sdwa || draft.suffix == "_sdwa") && has_unused && !selects(&draft, "dst_unused") {
            draft.modifiers.push(("dst_unused".into(), "dst_unused:UNUSED_PAD".into()));
            is_respelled = true;
        }
        let knows_all = |syntax: &&&gfxasm_isa::Syntax| {
            draft
                .modifiers
                .iter()
                .all(|written| syntax.modifiers.iter().any(|modifier| modifier.answers_to(&written.0)))
        };
        if let Some(syntax) = speller.syntaxes.iter().find(knows_all) {
            draft.modifiers.sort_by_key(|written| {
                syntax.modifiers.iter().position(|modifier| modifier.answers_to(&written.0))
            });
        }
        Some((draft, is_respelled))
    }

    /// The draft with what some dialects leave out, or name as they once did.
    fn completions(&self, draft: &Draft, mnemonic: Mnemonic) -> Vec<(Draft, Change)> {
        let target = self.encoder.target;
        let mut drafts = Vec::new();
        for form in mnemonic.forms.iter().filter(|form| form.is_on(target.processor)) {
            let mut draft = draft.clone();
            let (operands, given) = (form.syntax().operands, draft.operands.len());
            let masks: Vec<usize> = (0..operands.len()).filter(|&at| is_mask(operands[at])).collect();
            let is_repeat =
                |operand: &&Operand| matches!(operand.kind, OperandKind::Export { repeats: true, .. });
            if form.role == Role::Former {
                draft.stem =
                    form.operation().forms_on(target.processor).next().unwrap_or(form).name().to_owned();
                drafts.push((draft.clone(), FORMER_NAME));
            }
            // On GFX10, leaving out the carry is the usual slip for the instruction that has none.
            let may_lack_masks = self.dialect.is_listing() || target.with_wave(Wave::W32).is_none();
            if may_lack_masks
                && given < operands.len()
                && given + masks.len() >= operands.len()
                && form.syntax().format.suffix == "_e32"
            {
                let mask = registers::implied_mask(target.wave().mask_dwords()).name;
                for missing in masks.windows(operands.len() - given) {
                    let mut draft = draft.clone();
                    missing
                        .iter()
                        .for_each(|&at| draft.operands.insert(at.min(draft.operands.len()), mask.to_owned()));
                    drafts.push((draft, MASK));
                }
            } else if given > 0
                && given < operands.len()
                && given + operands.iter().copied().filter(is_repeat).count() == operands.len()
            {
                for at in (1..operands.len()).filter(|&at| is_repeat(&operands[at])) {
                    draft.operands.insert(at, draft.operands[at - 1].clone());
                }
                drafts.push((draft, OMITTED));
            } else if given == 0 && is_padding(form, target) {
                draft.operands.push("0".to_owned());
                drafts.push((draft, OMITTED));
            }
        }
        drafts
    }

    /// Encodes a draft, and takes the encoder's advice on the sizes that tools print wrongly.
    fn attempt(&mut self, draft: &Draft, mut change: Change, mnemonic: Mnemonic) -> Fallible<Accepted> {
        let mut draft = draft.clone();
        let mut resized = 0u32;
        loop {
            let (text, starts) = draft.text();
            let error = match strict(self.encoder, Cursor::new(&text, 0), self.symbols) {
                Ok(encoded) => {
                    return Ok(Accepted {
                        encoded,
                        rewrite: Some(Box::new(Rewrite { text, change })),
                        changes_wave: false,
                    });
                }
                Err(error) => error,
            };
            let index = starts.partition_point(|&start| start <= error.span.start as usize).checked_sub(1);
            let index =
                index.filter(|&index| resized >> index & 1 == 0 && self.may_resize(mnemonic, index, &draft));
            let Some((index, fix)) = index.zip(error.fix.as_ref()).filter(|_| error.kind == Kind::Width)
            else {
                return Err(error);
            };
            let range = fix.span.start as usize - starts[index]..fix.span.end as usize - starts[index];
            if range.end > draft.operands[index].len() {
                return Err(error);
            }
            draft.operands[index].replace_range(range, &fix.replacement);
            (resized, change) = (resized | 1 << index, WIDTH);
        }
    }

    fn may_resize(&self, mnemonic: Mnemonic, index: usize, draft: &Draft) -> bool {
        mnemonic.forms_on(self.encoder.target).map(Form::syntax).any(|syntax| {
            let is_double = |operand: &&Operand| {
                matches!(operand.kind, OperandKind::Value(Value { constants: Constants::Float64, .. }))
            };
            match syntax.operands.get(index).map(|operand| (operand.name, &operand.kind)) {
                Some((_, OperandKind::ImageAddress(address))) => {
                    self.dialect.is_listing() || !address.dim.exists()
                }
                // AMD prints a pair although a scalar base leaves only an offset in the first.
                Some(("vaddr", _)) if syntax.format.shown == "GLOBAL" => {
                    draft.operands.last().is_some_and(|base| base != "off")
                }
                Some((_, OperandKind::Value(_))) => {
                    self.dialect == Dialect::Amd && syntax.operands.iter().any(is_double)
                }
                _ => false,
            }
        })
    }
}

impl Draft {
    /// The text, and where each operand starts in it.
    fn text(&self) -> (String, Vec<usize>) {
        let (mut text, mut starts) = (format!("{}{}", self.stem, self.suffix), Vec::new());
        for operand in &self.operands {
            text += if starts.is_empty() { " " } else { ", " };
            starts.push(text.len());
            text += operand;
        }
        text.extend(self.modifiers.iter().flat_map(|modifier| [" ", &modifier.1]));
        (text, starts)
    }

    fn with_literals(&self) -> Option<Draft> {
        let is_literal = |operand: &String| {
            operand.strip_prefix("0x").is_some_and(|digits| digits.len() == 8 && is_hex(digits))
        };
        let wrapped =
            |operand: &String| if is_literal(operand) { format!("lit({operand})") } else { operand.clone() };
        let has_any = self.operands.iter().any(is_literal);
        has_any.then(|| Draft { operands: self.operands.iter().map(wrapped).collect(), ..self.clone() })
    }
}

fn is_mask(operand: &Operand) -> bool {
    matches!(operand.kind, OperandKind::Vcc { .. } | OperandKind::Value(Value { width: Width::LaneMask, .. }))
}

fn is_padding(form: &Form, target: Target) -> bool {
    matches!(decode(&[target.padding_word()], target), Decoded::Instruction(padding) if std::ptr::eq(padding.form, form))
}
