//! Fits an item to an operand that takes registers and constants. `numbers` sees to the constants.

use gfxasm_isa::{Feature, Group, Operand, OperandKind, VECTOR_CODE, Value, Width};

use super::attempt::{Attempt, Distance, Step};
use super::{explain, wording};
use crate::diagnostic::{Diagnostic, Kind, Span, counted};
use crate::instruction::operand_dwords;
use crate::registers::{self, Located};
use crate::rules;
use crate::syntax::cursor::Cursor;
use crate::syntax::register::{Register, register};
use crate::syntax::statement::{Content, Item, Wrappers};

impl Attempt<'_> {
    #[inline(always)]
    pub(super) fn value(&mut self, index: usize, operand: &Operand, value: &Value, item: &Item) -> Step {
        let takes_literal = value.groups.contains(Group::Literal);
        let code = match item.content {
            Content::Register(_) | Content::List => self.register(index, operand, value, item)?,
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
    fn warn_cut_code(&mut self, kept: u32, item: &Item) {
        let text = self.quote(item);
        self.warn_lost(
            item.span,
            format!("`{text}` can only be read as a source; here its code is cut to {kept}"),
        );
    }

    #[inline(always)]
    fn register(&mut self, index: usize, operand: &Operand, value: &Value, item: &Item) -> Step<u16> {
        let Some(found) = self.locate_inline(item)? else { return self.wrong_class(operand, item) };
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
        found: Located,
        item: &Item,
        needed: u8,
    ) -> Step {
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

    /// The register or tuple that an item names on the target, or `None` if it is no register.
    #[inline(never)]
    pub(super) fn locate(&self, item: &Item) -> Step<Option<Located>> {
        self.locate_inline(item)
    }

    #[inline(always)]
    fn locate_inline(&self, item: &Item) -> Step<Option<Located>> {
        Ok(Some(match item.content {
            Content::Register(register) => self.locate_register(register, item.inner)?,
            Content::List => self.joined(item)?,
            _ => return Ok(None),
        }))
    }

    #[inline(always)]
    fn locate_register(&self, register: Register, span: Span) -> Step<Located> {
        match registers::locate(register, self.target) {
            Some(found) => Ok(found),
            None => self.miss(Distance::Near, || explain::missing_register(register, span, self.target)),
        }
    }

    /// Each register of a list such as `[v0, v4]`.
    pub(super) fn members(&self, item: &Item) -> Step<Vec<(Located, Span)>> {
        let mut cursor: Cursor = self.statement.line.within(item.inner);
        cursor.expect(b'[')?;
        let mut members = Vec::new();
        loop {
            let start = cursor.position();
            let register =
                register(&mut cursor, self.symbols)?.ok_or_else(|| cursor.expected("a register"))?;
            members.push((self.locate_register(register, cursor.since(start))?, cursor.since(start)));
            if !cursor.eat(b',') || members.len() > usize::from(u8::MAX) {
                cursor.expect(b']')?;
                return Ok(members);
            }
        }
    }

    /// The tuple that a list of neighbours, such as `[s0, s1]` or `[exec_lo, exec_hi]`, makes.
    fn joined(&self, item: &Item) -> Step<Located> {
        let members = self.members(item)?;
        let (first, dwords) = (members[0].0, members.len().min(usize::from(u8::MAX)) as u8);
        let file = |member: Located| {
            registers::file_at(member.code, member.group == Group::Agpr, self.target).map(|file| file.prefix)
        };
        let is_stray = |(member, _): &(Located, Span), code: u16| {
            member.code != code || member.dwords > 1 || file(*member) != file(first)
        };
        let stray = members
            .iter()
            .zip(first.code..)
            .find(|&(member, code)| is_stray(member, code))
            .map(|(member, _)| member.1);
        let exists = dwords == 1
            || file(first).is_some()
            || registers::named_at(first.code, dwords, self.target).is_some();
        match stray.or((!exists).then_some(item.inner)) {
            Some(span) => Err(Diagnostic::error(
                Kind::OperandClass,
                span,
                "this list must be single registers of one kind, in a row",
            )
            .into()),
            None => Ok(if dwords == 1 { first } else { Located { dwords, ..first } }),
        }
    }

    #[inline(always)]
    pub(super) fn wrong_class<T>(&self, operand: &Operand, item: &Item) -> Step<T> {
        self.miss(Distance::Far, || explain::wrong_class(self, operand, item))
    }

    /// `because` names the modifiers that decide the size, if any do.
    pub(super) fn wrong_width<T>(
        &self,
        operand: &Operand,
        found: Located,
        item: &Item,
        needed: u8,
        because: &str,
    ) -> Step<T> {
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
    fn resized(&self, found: Located, dwords: u8) -> Option<String> {
        let Some(file) = registers::file_at(found.code, found.group == Group::Agpr, self.target) else {
            return registers::named_at(found.code, dwords, self.target)
                .map(|register| register.name.to_owned());
        };
        let first = (found.code - file.code).min(file.count.checked_sub(u16::from(dwords))?);
        let first = first - first % registers::alignment(file.group, dwords, self.target);
        Some(registers::tuple_text(file.prefix, u32::from(first), u32::from(dwords)))
    }

    /// Checks that the registers start where a tuple of `dwords` may.
    #[inline]
    pub(super) fn aligned(&self, found: Located, dwords: u8, item: &Item) -> Step {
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
            match self.resized(Located { code: found.code - found.code % alignment, ..found }, found.dwords) {
                Some(aligned) => error.with_replacement(aligned),
                None => error,
            }
        })
    }

    pub(super) fn lane_mask_size(&self, found: Located, item: &Item) -> Step {
        let wave = self.target.wave();
        if found.dwords == wave.mask_dwords() {
            return Ok(());
        }
        self.miss(Distance::Near, || {
            let (text, lanes) = (self.quote(item), u32::from(found.dwords) * 32);
            let message =
                format!("`{text}` is a lane mask for wave{lanes}, but this is wave{}", wave.lanes());
            let help = match self.target.has(Feature::Wave32) {
                true => format!("if the code is for wave{lanes}, set the wave size to {lanes}"),
                false => format!("{} runs only in wave64", self.target),
            };
            let error = Diagnostic::error(Kind::WaveSize, item.inner, message).with_help(help);
            match self.resized(found, wave.mask_dwords()) {
                Some(resized) => error.with_replacement(resized),
                None => error,
            }
        })
    }

    fn accumulator_bit(&mut self, value: &Value, found: Located, item: &Item) -> Step {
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

    /// Sets the bits for `neg`, `abs` and `sext`.
    pub(super) fn wrappers(&mut self, value: &Value, wrappers: Wrappers, item: &Item) -> Step {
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

    /// Checks the sizes that had to wait for the modifiers.
    #[inline(never)]
    pub(super) fn dependent_sizes(&self) -> Step {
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
                            let off = Located { code: VECTOR_CODE, dwords: 0, group: Group::Vgpr };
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
}
