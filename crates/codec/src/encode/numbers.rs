//! Fits a number, or an expression that is not yet known, to an operand that takes constants.

use gfxasm_isa::{Constants, LITERAL_CODE, Value};

use super::attempt::{Attempt, Distance, FitResult};
use super::encoded::{Fixup, FixupKind};
use super::explain;
use crate::constants::{self, ConstantError};
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::number::Number;
use crate::syntax::statement::{Item, Wrappers};

impl Attempt<'_> {
    #[inline(never)]
    pub(super) fn constant(
        &mut self,
        index: usize,
        value: &Value,
        mut number: Number,
        item: &Item,
    ) -> FitResult<u16> {
        let mut wrappers = item.wrappers;
        if (value.folds_sign || value.neg.exists()) && self.statement.text(item.inner).starts_with("--") {
            let error =
                Diagnostic::error(Kind::Syntax, item.inner, "`--` could be arithmetic or the neg modifier");
            return Err(error
                .with_replacement(format!("neg({})", &self.statement.text(item.inner)[1..]))
                .into());
        }
        if (wrappers.neg || wrappers.abs)
            && value.folds_sign
            && let Some(folded) = constants::fold_sign(number, wrappers.neg, wrappers.abs, value.constants)
        {
            (number, wrappers.neg, wrappers.abs) = (folded, false, false);
        }
        wrappers.sext &= !value.folds_sext;
        if wrappers.any() {
            self.wrappers(value, wrappers, item)?;
        }
        let constant = match constants::convert_for(number, value, self.target) {
            Ok(constant) => constant,
            Err(constant_error) => {
                return self.miss(Distance::Near, || self.constant_error(constant_error, value, item));
            }
        };
        let is_signed_pattern = (wrappers.neg || wrappers.abs)
            && constants::is_wide(value.constants)
            && matches!(number, Number::Integer(_));
        if is_signed_pattern && !constant.is_exactly_inline {
            let message = "an f64 literal with neg or abs must be written as a float";
            return self.miss(Distance::Near, || Diagnostic::error(Kind::Literal, item.span, message));
        }
        let code = match (constant.inline.filter(|_| !wrappers.lit), constant.literal) {
            (Some(code), _) => code,
            (None, Some(literal)) => self.take_literal(Some(literal), item)?,
            (None, None) => {
                return self.miss(Distance::Near, || explain::no_literal(self, index, value, item));
            }
        };
        if let (true, Number::Float(float)) = (constant.is_cut, number) {
            let kept = crate::float::shortest(f64::from_bits(float.to_bits() >> 32 << 32));
            self.warn_lost(
                item.inner,
                format!("an f64 literal keeps only its high 32 bits, so this is encoded as {kept}"),
            );
        } else if matches!(number, Number::Float(_))
            && code == LITERAL_CODE
            && value.constants == Constants::Int16
        {
            self.warn_lost(
                item.inner,
                "this is encoded as an f32, of which a 16-bit integer operand reads the low half".to_owned(),
            );
        }
        Ok(code)
    }

    /// Sets the bits for `neg`, `abs` and `sext`.
    pub(super) fn wrappers(&mut self, value: &Value, wrappers: Wrappers, item: &Item) -> FitResult {
        for (name, wanted, field) in &[
            ("neg", wrappers.neg, value.neg),
            ("abs", wrappers.abs, value.abs),
            ("sext", wrappers.sext, value.sext),
        ] {
            if *wanted && !field.exists() {
                return self.miss(Distance::Far, || explain::no_source_modifier(self, name, item));
            } else if *wanted {
                field.set(&mut self.words, 1);
            }
        }
        Ok(())
    }

    fn constant_error(&self, constant_error: ConstantError, value: &Value, item: &Item) -> Box<Diagnostic> {
        let text = self.quote(item);
        let message = match constant_error {
            ConstantError::Integer { .. } if constants::is_wide(value.constants) => {
                format!("`{text}` does not fit: a literal has 32 bits, even in a 64-bit operand")
            }
            ConstantError::Integer { bits } => {
                format!(
                    "`{text}` does not fit in {bits} bits: the range is {} to {}",
                    -(1i64 << (bits - 1)),
                    (1i64 << bits) - 1
                )
            }
            ConstantError::Overflow(format) => format!("`{text}` is too large for {format}"),
            ConstantError::Underflow(format) => format!("`{text}` is too small for {format}"),
        };
        Diagnostic::error(Kind::Range, item.inner, message)
    }

    /// Claims the one literal for a value, or with `None` for an expression that is not yet known.
    pub(super) fn take_literal(&mut self, literal: Option<u32>, item: &Item) -> FitResult<u16> {
        if self.literal.is_some() && (self.literal != literal || self.fixup.is_some()) {
            return self.miss(Distance::Near, || {
                Diagnostic::error(
                    Kind::Literal,
                    item.span,
                    "an instruction has room for only one literal, and this is a second",
                )
                .with_help("move one of them to a register first")
            });
        }
        if literal.is_none() {
            self.fixup = Some(Fixup { kind: FixupKind::Literal, span: item.span });
        }
        self.literal = Some(literal.unwrap_or(0));
        Ok(LITERAL_CODE)
    }
}
