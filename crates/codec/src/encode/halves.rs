//! Fits a vector register to a 16-bit operand that can name either half of it.

use gfxasm_isa::{Group, HIGH_HALF, Half, Operand, VECTOR_CODE, Value};

use super::attempt::{Attempt, Distance, FitResult};
use super::explain;
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::register::{HALVES, Register};
use crate::syntax::statement::{Content, Item};

impl Attempt<'_> {
    /// The code to store for a register in such an operand.
    #[inline(never)]
    pub(super) fn half_register(
        &mut self,
        index: usize,
        operand: &Operand,
        (value, half): (&Value, Half),
        item: &Item,
    ) -> FitResult<u16> {
        let (whole, is_high) = match item.content {
            Content::Register(Register::Half { file, number, is_high }) if file.group == Group::Vgpr => {
                (Content::Register(Register::Numbered { file, first: number, count: 1 }), Some(is_high))
            }
            other => (other, None),
        };
        let code = self.register(index, operand, value, &Item { content: whole, ..*item })?;
        if code < VECTOR_CODE {
            return Ok(code);
        }
        if *self.names_halves.get_or_insert(is_high.is_some() || half.is_required) != is_high.is_some() {
            return self.miss(Distance::Near, || self.other_spelling(is_high.is_some(), half, item));
        }
        if !half.high.exists() && code & HIGH_HALF != 0 {
            return self.miss(Distance::Near, || {
                let message = format!(
                    "a 16-bit operand reaches only v0 to v{}{}",
                    HIGH_HALF - 1,
                    explain::in_form(self)
                );
                Diagnostic::error(Kind::Range, item.inner, message).with_help(
                    "the top bit of its number picks the half; the VOP3 form reaches all registers",
                )
            });
        }
        let Some(is_high) = is_high else { return Ok(code) };
        half.high.set(&mut self.words, is_high.into());
        half.high.set(&mut self.decided, 1);
        Ok(if is_high && !half.high.exists() { code | HIGH_HALF } else { code })
    }

    fn other_spelling(&self, names_half: bool, half: Half, item: &Item) -> Box<Diagnostic> {
        let (text, [low, high]) = (self.statement.text(item.inner), HALVES);
        if names_half {
            let message = format!("`{text}` names a half, but an earlier 16-bit operand does not");
            let help = format!("give each of them `{low}` or `{high}`, or none");
            return Diagnostic::error(Kind::Conflict, item.inner, message).with_help(help);
        }
        let because = if half.is_required { "" } else { ", as an earlier 16-bit operand does" };
        Diagnostic::error(Kind::Conflict, item.inner, format!("`{text}` must name its half{because}"))
            .with_replacement(format!("{text}{low}"))
    }
}
