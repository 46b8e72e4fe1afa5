//! Fits an item to an operand that takes registers and constants. `numbers` sees to the constants.

use gfxasm_isa::{Group, NAMED_REGISTERS, NamedRegister, Operand, VECTOR_CODE, Value, Width, coded_integer};

use super::attempt::{Attempt, Distance, FitResult};
use super::{explain, wording};
use crate::diagnostic::{Diagnostic, Kind, counted};
use crate::registers::{self, RegisterRange};
use crate::rules;
use crate::syntax::register::Register;
use crate::syntax::statement::{Content, Item};

impl Attempt<'_> {
    #[inline(always)]
    pub(super) fn value(&mut self, index: usize, operand: &Operand, value: &Value, item: &Item) -> FitResult {
        let takes_literal = value.groups.contains(Group::Literal);
        let code = match item.content {
            Content::Register(Register::Named(named)) if !value.mistaken.is_empty() => self
                .mistaken(value, named, item)
                .map_or_else(|| self.register(index, operand, value, item), Ok)?,
            Content::Register(_) | Content::List => match value.half {
                Some(half) => self.half_register(index, operand, (value, half), item)?,
                None => self.register(index, operand, value, item)?,
            },
            Content::Number(number) if takes_literal || value.groups.contains(Group::Inline) => {
                self.constant(index, value, number, item)?
            }
            Content::Symbolic
                if item.word == "off" && matches!(value.width, Width::By { dwords: [Some(0), ..], .. }) =>
            {
                self.sizes[index] = Some(0);
                return Ok(());
            }
            Content::Symbolic if takes_literal && !item.wrappers.any() => self.take_literal(None, item)?,
            _ => return self.wrong_class(operand, item),
        };
        self.scalars += u8::from(rules::may_take_bus(value, code));
        if operand.field.is_dword() {
            return Ok(());
        }
        if value.opposite.exists() {
            self.opposite_parity(value.opposite, code, item)?;
        }
        let stored = u32::from(code >> value.shift);
        operand.field.set(&mut self.words, stored);
        if code < VECTOR_CODE {
            if stored > operand.field.max() {
                self.warn_cut_code(stored & operand.field.max(), item);
            }
            if value.scalar.exists() {
                value.scalar.set(&mut self.words, 1);
            }
        }
        Ok(())
    }

    #[cold]
    fn mistaken(&mut self, value: &Value, register: &NamedRegister, item: &Item) -> Option<u16> {
        let is_same = |name: &str| {
            NAMED_REGISTERS
                .iter()
                .any(|one| one.name == name && one.code == register.code && one.group == register.group)
        };
        let is_plain = !item.wrappers.any() && matches!(value.width, Width::Dwords(1));
        let &(_, code) = value.mistaken.iter().find(|(name, _)| is_plain && is_same(name))?;
        let meaning = coded_integer(code).map_or(String::new(), |number| format!(", which means {number}"));
        let text = self.quote(item);
        self.warn_lost(
            item.span,
            format!("this operand cannot be `{text}`; as in LLVM it gets code {code}{meaning}"),
        );
        Some(code)
    }

    #[cold]
    fn warn_cut_code(&mut self, kept: u32, item: &Item) {
        let text = self.quote(item);
        self.warn_lost(
            item.span,
            format!("`{text}` can only be read as a source; here its code is cut to {kept}"),
        );
    }

    #[inline(always)]
    pub(super) fn register(
        &mut self,
        index: usize,
        operand: &Operand,
        value: &Value,
        item: &Item,
    ) -> FitResult<u16> {
        let Some(found) = self.locate(item)? else { return self.wrong_class(operand, item) };
        let needed = match value.width {
            Width::Dwords(dwords) => dwords,
            Width::LaneMask => self.target.wave().mask_dwords(),
            Width::By { .. } => {
                self.sizes[index] = Some(found.dwords);
                found.dwords
            }
        };
        if !registers::is_allowed(found.group, value, needed) {
            return self.wrong_class(operand, item);
        }
        if found.dwords != needed {
            self.other_width(operand, value, found, item, needed)?;
        }
        if found.dwords > 1 || value.even {
            self.aligned(found, found.dwords.max(2), item)?;
        }
        if value.acc.exists() {
            self.accumulator_bit(value, found, item)?;
        }
        if item.wrappers.any() {
            self.wrappers(value, item.wrappers, item)?;
            if item.wrappers.lit {
                return Err(Diagnostic::error(
                    Kind::Literal,
                    item.span,
                    "lit() takes a number, not a register",
                )
                .into());
            }
        }
        Ok(found.code)
    }

    /// Judges a register whose size is not the operand's.
    #[cold]
    fn other_width(
        &mut self,
        operand: &Operand,
        value: &Value,
        found: RegisterRange,
        item: &Item,
        needed: u8,
    ) -> FitResult {
        if value.either_width && found.dwords + needed == 3 {
            let size = counted(needed, "register");
            let message =
                format!("{} takes {size}; only the first register's number is encoded", operand.name);
            self.warn_lost(item.inner, message);
        } else if found.dwords != 0 {
            if matches!(value.width, Width::LaneMask) && found.dwords <= 2 {
                self.lane_mask_size(found, item)?;
            }
            return self.wrong_width(operand, found, item, needed, "");
        }
        Ok(())
    }

    #[inline]
    pub(super) fn wrong_class<T>(&self, operand: &Operand, item: &Item) -> FitResult<T> {
        self.miss(Distance::Far, || explain::wrong_class(self, operand, item))
    }

    /// `because` names the modifiers that decide the size, if any do.
    pub(super) fn wrong_width<T>(
        &self,
        operand: &Operand,
        found: RegisterRange,
        item: &Item,
        needed: u8,
        because: &str,
    ) -> FitResult<T> {
        self.miss(Distance::Near, || {
            let size =
                |dwords: u8| if dwords == 0 { "`off`".to_owned() } else { counted(dwords, "register") };
            let because =
                if because.is_empty() { String::new() } else { format!(": its size follows from {because}") };
            let written =
                if needed == 0 || found.dwords == 0 { size(found.dwords) } else { found.dwords.to_string() };
            let name = wording::operand_name(operand);
            let message = format!("{name} takes {}, not {written}{because}", size(needed));
            let error = Diagnostic::error(Kind::Width, item.inner, message);
            match if needed == 0 { Some("off".to_owned()) } else { self.resized(found, needed) } {
                Some(resized) => error.with_replacement(resized),
                None => error,
            }
        })
    }

    /// The text of the nearest valid tuple of that size.
    fn resized(&self, found: RegisterRange, dwords: u8) -> Option<String> {
        let Some(file) = registers::file_at(found.code, found.group == Group::Agpr, self.target) else {
            return registers::named_at(found.code, dwords, self.target)
                .map(|register| register.name.to_owned());
        };
        let first = (found.code - file.code).min(file.count.checked_sub(u16::from(dwords))?);
        let first = first - first % registers::alignment(file.group, dwords, self.target);
        Some(registers::tuple_text(file.prefix, u32::from(first), u32::from(dwords)))
    }

    /// A vector register or tuple that must fit the file and its alignment, but may be of any size.
    pub(super) fn vector(&self, operand: &Operand, item: &Item) -> FitResult<RegisterRange> {
        match self.locate(item)? {
            Some(found) if found.group == Group::Vgpr => {
                self.aligned(found, found.dwords, item).map(|()| found)
            }
            _ => self.wrong_class(operand, item),
        }
    }

    /// Checks that the registers start where a tuple of `dwords` may.
    #[inline]
    pub(super) fn aligned(&self, found: RegisterRange, dwords: u8, item: &Item) -> FitResult {
        let alignment = registers::alignment(found.group, dwords, self.target);
        if found.code & (alignment - 1) == 0
            || !matches!(found.group, Group::Sgpr | Group::Vgpr | Group::Agpr)
        {
            return Ok(());
        }
        self.miss(Distance::Near, || {
            let place =
                if found.group == Group::Sgpr { String::new() } else { format!(" on {}", self.target) };
            let message = format!(
                "`{}` must start at a multiple of {alignment}{place}",
                self.statement.text(item.inner)
            );
            let error = Diagnostic::error(Kind::Alignment, item.inner, message);
            match self
                .resized(RegisterRange { code: found.code - found.code % alignment, ..found }, found.dwords)
            {
                Some(aligned) => error.with_replacement(aligned),
                None => error,
            }
        })
    }

    pub(super) fn lane_mask_size(&self, found: RegisterRange, item: &Item) -> FitResult {
        let wave = self.target.wave();
        if found.dwords == wave.mask_dwords() {
            return Ok(());
        }
        self.miss(Distance::Near, || {
            let (text, lanes) = (self.quote(item), u32::from(found.dwords) * 32);
            let message =
                format!("`{text}` is a lane mask for wave{lanes}, but this is wave{}", wave.lanes());
            let help = match self.target.processor.wave_sizes().len() > 1 {
                true => format!("if the code is for wave{lanes}, set the wave size to {lanes}"),
                false => format!("{} runs only in wave{}", self.target, wave.lanes()),
            };
            let error = Diagnostic::error(Kind::WaveSize, item.inner, message).with_help(help);
            match self.resized(found, wave.mask_dwords()) {
                Some(resized) => error.with_replacement(resized),
                None => error,
            }
        })
    }

    fn accumulator_bit(&mut self, value: &Value, found: RegisterRange, item: &Item) -> FitResult {
        if found.code < VECTOR_CODE {
            return Ok(());
        }
        let is_accumulator = found.group == Group::Agpr;
        if value.acc.is_set(&self.decided) && value.acc.is_set(&self.words) != is_accumulator {
            let message =
                "this and an earlier operand share one bit, so both must be `v` or both `a` registers";
            return self.miss(Distance::Near, || Diagnostic::error(Kind::Conflict, item.span, message));
        }
        value.acc.set(&mut self.decided, 1);
        value.acc.set(&mut self.words, u32::from(is_accumulator));
        Ok(())
    }
}
