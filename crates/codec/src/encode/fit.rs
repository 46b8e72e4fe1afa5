//! Takes an attempt through the operands and modifiers of its form.

use gfxasm_isa::{Group, OperandKind, VECTOR_CODE, Value, Width};

use super::attempt::{Attempt, Distance, FitResult, MAX_OPERANDS, Miss};
use super::encoded::Encoded;
use super::explain;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::instruction::{Instruction, operand_dwords};
use crate::registers::RegisterRange;
use crate::rules;
use crate::syntax::statement::{Content, Item};

impl<'a> Attempt<'a> {
    pub fn thorough(mut self) -> Self {
        self.is_thorough = true;
        self.run();
        self
    }

    /// Whether every item fits.
    #[inline(never)]
    pub fn run(&mut self) -> bool {
        self.syntax.format.opcode.set(&mut self.words, self.form.opcode.into());
        let mut index = 0;
        while index < self.syntax.operands.len() {
            if let Err(miss) = self.take_operand(index)
                && !self.goes_on(miss)
            {
                return false;
            }
            index += 1;
        }
        while let Some(item) = self.take() {
            if let Err(miss) = self.modifier(item)
                && !self.goes_on(miss)
            {
                return false;
            }
        }
        // What is left to check would only repeat an earlier miss.
        if self.cost == 0
            && let Err(miss) = self.check_whole()
        {
            self.goes_on(miss);
        }
        self.cost == 0
    }

    #[inline]
    fn check_whole(&mut self) -> FitResult {
        self.required_modifiers()?;
        if self.conditional.is_some() {
            self.conditional_name()?;
        }
        if self.sizes == [None; MAX_OPERANDS] { Ok(()) } else { self.dependent_sizes() }
    }

    /// Checks the sizes that had to wait for the modifiers.
    #[inline(never)]
    fn dependent_sizes(&mut self) -> FitResult {
        for (index, operand) in self.syntax.operands.iter().enumerate() {
            let Some((written, item)) = self.sizes[index].zip(self.item_of(index)) else { continue };
            match &operand.kind {
                OperandKind::ImageAddress(address) => {
                    self.image_address_size(operand, address, written, item)?
                }
                OperandKind::Value(value @ Value { width: Width::By { names, .. }, .. }) => {
                    match operand_dwords(value, &self.words, self.target) {
                        Some(needed) if needed == written => {}
                        Some(needed) => {
                            let off = RegisterRange { code: VECTOR_CODE, dwords: 0, group: Group::Vgpr };
                            return self.wrong_width(
                                operand,
                                self.locate(item)?.unwrap_or(off),
                                item,
                                needed,
                                names,
                            );
                        }
                        None => {
                            let message =
                                || format!("{} has no form with these values of {names}", self.form.name());
                            return self.miss(Distance::Near, || {
                                Diagnostic::error(Kind::Conflict, item.span, message())
                            });
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn goes_on(&mut self, miss: Miss) -> bool {
        self.cost += miss.distance as u32;
        self.first_miss = self.first_miss.take().or(miss.diagnostic);
        self.is_thorough
    }

    #[inline]
    fn take_operand(&mut self, index: usize) -> FitResult {
        if self.skipped == Some(index) {
            return Ok(());
        }
        let operand = self.syntax.operands[index];
        let item = match self.peek() {
            Some(item) if !matches!(item.content, Content::Setting(_) | Content::Symbolic) => item,
            _ => match self.doubtful_operand(index)? {
                Some(item) => item,
                None => return Ok(()),
            },
        };
        self.next += 1;
        self.sources[index] = self.next as u8;
        match &operand.kind {
            OperandKind::Value(value) => self.value(index, operand, value, item),
            _ => self.operand(index, operand, item),
        }
    }

    /// The item for an operand where a modifier, or nothing, may come next. `None` if it is left out.
    #[inline(never)]
    fn doubtful_operand(&mut self, index: usize) -> FitResult<Option<&'a Item<'a>>> {
        while index + 1 == self.syntax.operands.len() && self.early_format()? {}
        let is_operand = |item: &&Item| match item.content {
            Content::Setting(_) => false,
            // Where a label may stand, it may be named like a modifier.
            Content::Symbolic => !self.syntax.modifiers.iter().any(|modifier| modifier.answers_to(item.word)),
            _ => true,
        };
        let item = self.peek().filter(is_operand);
        if item.is_some()
            || matches!(&self.syntax.operands[index].kind, OperandKind::Number(number) if number.optional)
        {
            return Ok(item);
        }
        self.miss(Distance::Misplaced, || explain::too_few_operands(self.statement, self.form, self.next))
    }

    /// Completes an attempt in which every item fitted.
    #[inline]
    pub fn finish(&mut self, warnings: &mut Vec<Diagnostic>) -> Fallible<Encoded> {
        if let Some(literal) = self.literal {
            self.words[usize::from(self.syntax.format.dwords)] = literal;
        }
        let instruction = Instruction::new(self.form, self.words);
        if let Some(violation) = rules::check_counted(&instruction, self.target, self.scalars) {
            return Err(explain::violation(self, violation));
        }
        if !self.warnings.is_empty() {
            warnings.append(&mut self.warnings);
        }
        Ok(Encoded { instruction, fixup: self.fixup })
    }
}
