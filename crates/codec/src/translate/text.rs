//! An instruction's text: as the user wrote it, and as it reads on a target.

use gfxasm_isa::{LONG_SUFFIX, Notation, Operand, OperandKind, Packed};

use crate::decode::{Token, TokenRole};
use crate::diagnostic::Span;
use crate::encode::{Encoded, Encoder, FixupKind, Mnemonic};
use crate::instruction::Instruction;
use crate::registers;
use crate::syntax::cursor::Cursor;
use crate::syntax::expression::{NoSymbols, Symbols};
use crate::syntax::register::Register;
use crate::syntax::statement::{Content, Item, Statement};
use crate::target::Target;
use crate::target_instruction::{OperandValue, TargetInstruction};

/// Lets a statement be split into items without knowing the program's symbols.
struct AnySymbol;

impl Symbols for AnySymbol {
    fn constant(&self, _: &str) -> Option<i64> {
        Some(1)
    }
}

/// Where the parts of an instruction stand in its written text.
#[derive(Default)]
pub struct TextSpans<'a> {
    pub mnemonic: Option<Span>,
    /// One for each operand of the form.
    pub operands: Vec<Option<Span>>,
    pub modifiers: Vec<Item<'a>>,
    address_dwords: Option<u8>,
}

impl<'a> TextSpans<'a> {
    /// Finds what it can: the text may be in a dialect, and so need not be valid.
    pub fn of(text: &'a str, instruction: &Instruction) -> TextSpans<'a> {
        let mut cursor = Cursor::new(text, 0);
        let start = cursor.position();
        let Some(mnemonic) = cursor.identifier() else { return TextSpans::default() };
        let mut statement = Statement::new(mnemonic, cursor.since(start), cursor);
        let is_whole = statement.read_items(&AnySymbol).is_ok();
        let syntax = instruction.syntax();
        let (mut modifiers, mut items) = (Vec::new(), Vec::new());
        for &item in &statement.items {
            let is_modifier = match item.content {
                Content::Setting(_) => true,
                // `a16` and `scc` are also registers.
                Content::Register(_) if items.len() < syntax.operands.len() => false,
                _ => syntax.modifiers.iter().any(|modifier| modifier.answers_to(item.word)),
            };
            if is_modifier { modifiers.push(item) } else { items.push(item) }
        }
        let mut left_out = if is_whole { syntax.operands.len().saturating_sub(items.len()) } else { 0 };
        let mut spans =
            TextSpans { mnemonic: Some(statement.mnemonic_span), modifiers, ..TextSpans::default() };
        let mut rest = items.iter();
        for operand in syntax.operands {
            if left_out > 0 && operand.is_lane_mask() {
                left_out -= 1;
                spans.operands.push(None);
                continue;
            }
            let item = rest.next();
            let last = if matches!(
                operand.kind,
                OperandKind::Packed(Packed { notation: Notation::Keyed { .. }, .. })
            ) {
                items.last()
            } else {
                item
            };
            spans.operands.push(item.zip(last).map(|(item, last)| item.span.to(last.span)));
            if let (OperandKind::ImageAddress(_), Some(Content::Register(Register::Numbered { count, .. }))) =
                (&operand.kind, item.map(|item| item.content))
            {
                spans.address_dwords = u8::try_from(count).ok();
            }
        }
        spans
    }
}

impl TargetInstruction {
    /// Adds what only the written text says. Few instructions need to look at it.
    pub fn with_text(mut self, text: &str, is_listing: bool) -> TargetInstruction {
        let syntax = self.instruction.syntax();
        if let Some(OperandKind::ImageAddress(address)) = syntax.operands.get(1).map(|operand| &operand.kind)
        {
            if !address.dim.exists() {
                let (least, most) =
                    crate::instruction::address_dwords(address, &self.instruction.words, self.target);
                let written = TextSpans::of(text, &self.instruction).address_dwords;
                self.knows_address = !is_listing;
                self.address_dwords =
                    written.filter(|&dwords| dwords >= least).map(|dwords| dwords.min(most.max(4)));
            }
        } else if !syntax.prints_suffix && syntax.format.is_long() {
            let mnemonic = Cursor::new(text, 0).peek_word();
            self.prefers_long = ends_in(mnemonic, LONG_SUFFIX);
        }
        self
    }

    /// The place of the operand that a label or symbol can decide.
    pub fn symbolic_operand(&self) -> Option<usize> {
        self.instruction.syntax().operands.iter().position(|operand| {
            matches!(operand.kind, OperandKind::Branch)
                || matches!(self.operand_value(operand), Some((OperandValue::Literal(_), _)))
        })
    }

    /// The text as LLVM prints it, with `symbol` in place of a branch offset or literal.
    pub fn text(&self, symbol: Option<&str>) -> String {
        let (printed, tokens) = self.printed();
        let (operands, symbolic) = (self.instruction.syntax().operands, self.symbolic_operand());
        let (mut text, mut copied) = (String::new(), 0);
        for token in &tokens {
            let TokenRole::Operand(index) = token.role else { continue };
            let replacement = match (symbol, self.address_dwords, &operands[index].kind) {
                (Some(symbol), ..) if symbolic == Some(index) => symbol,
                (_, Some(dwords), OperandKind::ImageAddress(_)) => {
                    let first = operands[index].field.get(&self.instruction.words);
                    &registers::tuple_text("v", first, u32::from(dwords))
                }
                _ => continue,
            };
            text = text + &printed[copied..token.range.start] + replacement;
            copied = token.range.end;
        }
        text + &printed[copied..]
    }

    pub(super) fn printed(&self) -> (String, Vec<Token>) {
        let printed = self.instruction.printed(self.target);
        (printed.text, printed.tokens)
    }

    /// The text of one part, or nothing if it is not printed.
    pub fn token_text(&self, role: TokenRole) -> String {
        let (text, tokens) = self.printed();
        tokens
            .into_iter()
            .find(|token| token.role == role)
            .map_or(String::new(), |token| text[token.range].to_owned())
    }

    pub fn operand_text(&self, operand: &Operand) -> String {
        let index = self.instruction.syntax().operands.iter().position(|one| std::ptr::eq(*one, operand));
        index.map_or(String::new(), |index| self.token_text(TokenRole::Operand(index)))
    }

    pub fn with_branch_offset(mut self, offset: i16) -> TargetInstruction {
        for operand in self.instruction.syntax().operands {
            if matches!(operand.kind, OperandKind::Branch) {
                operand.field.set(&mut self.instruction.words, offset as u32);
            }
        }
        self
    }
}

/// A line that assembles, with no program around it, to an instruction. It is the user's own text
/// if that does; where that needs symbols or is in a dialect, it keeps at least the mnemonic.
pub struct StandaloneText {
    pub text: String,
    /// The label or expression that decides the branch offset or the literal.
    pub symbol: Option<String>,
}

impl StandaloneText {
    pub fn new(source: &TargetInstruction, statement: &str) -> StandaloneText {
        let symbolic = source.symbolic_operand().filter(|_| source.has_fixup);
        let span =
            symbolic.and_then(|index| *TextSpans::of(statement, &source.instruction).operands.get(index)?);
        let mut written = StandaloneText {
            text: statement.to_owned(),
            symbol: span.map(|span| statement[span.range()].to_owned()),
        };
        if written.gives(source) {
            return written;
        }
        let printed = source.text(None);
        let operands = split_mnemonic(&printed).1;
        written.text = format!("{}{operands}", Cursor::new(statement, 0).peek_word());
        if !written.gives(source) {
            written.text = printed;
        }
        written
    }

    pub fn mnemonic(&self) -> &str {
        Cursor::new(&self.text, 0).peek_word()
    }

    /// Whether the text assembles to that very instruction on its target.
    pub fn gives(&self, targeted: &TargetInstruction) -> bool {
        self.on(targeted.target, targeted).is_some_and(|own| own.instruction == targeted.instruction)
    }

    /// The text taken literally on a target. Whatever a symbol decides is taken from `known`.
    pub fn on(&self, target: Target, known: &TargetInstruction) -> Option<TargetInstruction> {
        let Encoded { instruction, fixup } = encode_line(&self.text, target)?;
        let mut targeted = TargetInstruction {
            has_fixup: known.has_fixup,
            ..TargetInstruction::decoded(instruction.words(), target)?
        };
        match fixup.map(|fixup| fixup.kind) {
            Some(FixupKind::Branch) => {
                targeted = targeted.with_branch_offset(known.instruction.branch_offset()?)
            }
            Some(FixupKind::Literal) => {
                targeted.instruction.words[instruction.words().len() - 1] = known.instruction.literal();
            }
            None => {}
        }
        Some(targeted.with_text(&self.text, false))
    }
}

/// The mnemonic of a printed instruction, and the rest with its blank.
pub fn split_mnemonic(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| byte == b' ').unwrap_or(text.len()))
}

/// Whether a mnemonic, in any letter case, has a suffix.
pub(super) fn ends_in(mnemonic: &str, suffix: &str) -> bool {
    mnemonic.as_bytes()[mnemonic.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
}

/// Encodes one line on its own, and spends no time on a message. An unknown symbol leaves a fixup.
pub fn encode_line(text: &str, target: Target) -> Option<Encoded> {
    let mut cursor = Cursor::new(text, 0);
    let start = cursor.position();
    let word = cursor.identifier()?;
    let mnemonic = Mnemonic::find(word)?;
    let mut statement = Statement::new(word, cursor.since(start), cursor);
    statement.read_items(&NoSymbols).ok()?;
    Encoder::new(target).first_match(&statement, mnemonic, &NoSymbols)?.ok()
}
