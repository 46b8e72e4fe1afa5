//! Integers that never overflow: each knows its range, and is computed in a Rust type that holds it.

use super::types::{Class, Type};
use crate::source::Result;

type Range = [i128; 2];

#[derive(Clone)]
pub struct Integer {
    /// An expression of the type that [`holder`] gives for the range.
    code: String,
    /// Its low 64 bits as a `u64`, if they can be had without an `i128`, which cannot be vectorised.
    low_code: Option<String>,
    pub range: Range,
    /// How many bits it was read from, which `~` and `concat` go by.
    pub width: Option<u32>,
}

/// The narrowest type that holds a range, and has more bits than a shift's amount.
fn holder([low, high]: Range, shift: i128) -> &'static str {
    let holds = |name: &&str| {
        Type::named(name)
            .is_ok_and(|one| one.range()[0] <= low && high <= one.range()[1] && shift < one.bits.into())
    };
    ["u32", "i32", "u64", "i64"].into_iter().find(holds).unwrap_or("i128")
}

fn span(values: impl IntoIterator<Item = i128>) -> Range {
    values.into_iter().fold([i128::MAX, i128::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// The range of all numbers with no more bits than those in `range` have.
fn filled([low, high]: Range) -> Range {
    let ones = i128::MAX >> (high.max(!low).max(1).leading_zeros() - 1);
    [if low < 0 { !ones } else { 0 }, ones]
}

impl Integer {
    /// `code` has the Rust type `from`.
    pub fn new(code: &str, from: &str, range: Range, width: Option<u32>) -> Integer {
        let to = holder(range, 0);
        let code = if from == to { code.to_owned() } else { format!("({code} as {to})") };
        Integer { code, low_code: None, range, width }
    }

    pub fn constant(value: i128) -> Integer {
        let of = holder([value; 2], 0);
        Integer::new(&format!("({value}{of})"), of, [value; 2], None)
    }

    /// `code` is an unsigned number with only the type's bits.
    pub fn from_bits(code: &str, of: Type) -> Integer {
        let size = if of.bits > 32 { 64 } else { 32 };
        let code = match (of.class, size - of.bits) {
            (Class::Signed, 0) => format!("({code} as i{size})"),
            (Class::Signed, unused) => format!("(({code} as i{size}) << {unused} >> {unused})"),
            _ => format!("({code} as u{size})"),
        };
        Integer { code, low_code: None, range: of.range(), width: Some(of.bits) }
    }

    /// The same number, as held by a variable of that name.
    pub fn named(&self, name: &str) -> Integer {
        Integer { code: name.to_owned(), low_code: None, ..*self }
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    /// Its low bits, as that Rust type.
    pub fn cast(&self, to: &str) -> String {
        match &self.low_code {
            _ if holder(self.range, 0) == to => self.code.clone(),
            Some(low_code) if Type::named(to).is_ok_and(|one| one.bits <= 64) => {
                format!("({low_code} as {to})")
            }
            _ => format!("({} as {to})", self.code),
        }
    }

    pub fn known(&self) -> Option<i128> {
        (self.range[0] == self.range[1]).then_some(self.range[0])
    }

    pub fn fits(&self, range: Range) -> bool {
        range[0] <= self.range[0] && self.range[1] <= range[1]
    }

    /// Both as one Rust type, and the name of that.
    pub fn alike(&self, other: &Integer) -> (String, String, &'static str) {
        let common = holder(span(self.range.into_iter().chain(other.range)), 0);
        (self.cast(common), other.cast(common), common)
    }

    pub fn binary(&self, operator: &str, other: &Integer) -> Result<Integer> {
        let ([low, high], [other_low, other_high]) = (self.range, other.range);
        let corners = |apply: &dyn Fn(i128, i128) -> Option<i128>| {
            let all = self.range.iter().flat_map(|&left| other.range.map(|right| apply(left, right)));
            all.collect::<Option<Vec<i128>>>().map_or([i128::MIN, i128::MAX], span)
        };
        let is_shift = matches!(operator, "<<" | ">>");
        if is_shift && !other.fits([0, 126]) {
            return Err(format!("a shift by {other_low} to {other_high} is out of range"));
        }
        let range = match operator {
            "+" => corners(&i128::checked_add),
            "-" => corners(&i128::checked_sub),
            "*" => corners(&i128::checked_mul),
            "<<" => corners(&|left, right| left.checked_mul(1 << right)),
            ">>" => corners(&|left, right| Some(left >> right)),
            "/" | "%" if low < 0 || other_low < 1 => return Err("only positive integers divide".to_owned()),
            "/" => corners(&i128::checked_div),
            "%" => [0, high.min(other_high - 1)],
            "&" if low >= 0 && other_low >= 0 => [0, high.min(other_high)],
            "&" if low >= 0 || other_low >= 0 => [0, if low >= 0 { high } else { other_high }],
            _ => filled(span([low, high, other_low, other_high])),
        };
        if range[0] == range[1] {
            return Ok(Integer::constant(range[0]));
        }
        let all = span(self.range.into_iter().chain(other.range).chain(range));
        let common = holder(all, if is_shift { other_high } else { 0 });
        let code_in = |of: &str| {
            let (left, right) = (self.cast(of), other.cast(if is_shift { "u32" } else { of }));
            // Only a product of two 64-bit numbers can wrap an `i128`, and none of its low bits are lost by that.
            match operator {
                "+" => format!("{left}.wrapping_add({right})"),
                "-" => format!("{left}.wrapping_sub({right})"),
                "*" => format!("{left}.wrapping_mul({right})"),
                _ => format!("({left} {operator} {right})"),
            }
        };
        let needs_only_low_bits =
            matches!(operator, "+" | "-" | "*" | "&" | "|" | "^") || operator == "<<" && other_high < 64;
        let width = self.width.zip(other.width).filter(|_| matches!(operator, "&" | "|" | "^"));
        let result = Integer::new(&code_in(common), common, range, width.map(|(one, other)| one.max(other)));
        Ok(if common == "i128" && needs_only_low_bits {
            result.with_low_code(code_in("u64"))
        } else {
            result
        })
    }

    fn with_low_code(self, low_code: String) -> Integer {
        match holder(self.range, 0) {
            "i128" => Integer { low_code: Some(low_code), ..self },
            _ => Integer::new(&low_code, "u64", self.range, self.width),
        }
    }

    /// Of an unsigned value that was read from so many bits, only those are inverted.
    pub fn inverted(&self) -> Result<Integer> {
        let ones = self.width.filter(|_| self.range[0] >= 0).map_or(-1, |width| (1 << width) - 1);
        Ok(Integer { width: self.width, ..self.binary("^", &Integer::constant(ones))? })
    }

    /// The bits from `low` up, taken as a type.
    pub fn part(&self, low: &Integer, of: Type) -> Result<Integer> {
        let shifted = if low.known() == Some(0) { self.clone() } else { self.binary(">>", low)? };
        shifted.binary("&", &Integer::constant(Type::bits(of.bits).range()[1]))
    }

    /// `pick` is `min` or `max`.
    pub fn extreme(&self, pick: &str, other: &Integer) -> Integer {
        let (left, right, common) = self.alike(other);
        let choose = if pick == "min" { i128::min } else { i128::max };
        let range = [0, 1].map(|end| choose(self.range[end], other.range[end]));
        Integer::new(&format!("{left}.{pick}({right})"), common, range, None)
    }

    pub fn saturated(&self, to: Type) -> Integer {
        let [low, high] = to.range().map(Integer::constant);
        Integer { width: Some(to.bits), ..self.extreme("max", &low).extreme("min", &high) }
    }

    pub fn choice(test: &str, chosen: &Integer, other: &Integer) -> Integer {
        let code_in =
            |of: &str| format!("(if {test} {{ {} }} else {{ {} }})", chosen.cast(of), other.cast(of));
        let range = span(chosen.range.into_iter().chain(other.range));
        let width = chosen.width.filter(|_| chosen.width == other.width);
        let common = holder(range, 0);
        let result = Integer::new(&code_in(common), common, range, width);
        if common == "i128" { result.with_low_code(code_in("u64")) } else { result }
    }

    /// The sum of so many terms like this one. `over` is the loop that gives them.
    pub fn summed(&self, over: &str, count: i128) -> Integer {
        let range = span([0, self.range[0] * count, self.range[1] * count]);
        let to = holder(range, 0);
        let code = format!("({{ let mut total = 0{to}; {over} {{ total += {}; }} total }})", self.cast(to));
        Integer::new(&code, to, range, None)
    }
}
