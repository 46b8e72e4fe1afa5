//! Appends numbers to a string without the formatting machinery, which would take most of the time.

pub(crate) trait Text {
    fn decimal(&mut self, value: u32);
    /// With `0x` and no leading zeros.
    fn hex(&mut self, value: u32);
    fn signed(&mut self, value: i64, in_hex: bool);
    fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        print: impl Fn(&mut Self, T),
    );
}

impl Text for String {
    #[inline]
    fn decimal(&mut self, value: u32) {
        let digit = |value: u32| char::from(b'0' + (value % 10) as u8);
        if value >= 100 {
            (2..=value.ilog10()).rev().for_each(|place| self.push(digit(value / 10u32.pow(place))));
        }
        if value >= 10 {
            self.push(digit(value / 10));
        }
        self.push(digit(value));
    }

    fn hex(&mut self, value: u32) {
        self.push_str("0x");
        for place in (0..=(value | 1).ilog2() / 4).rev() {
            self.push(char::from(b"0123456789abcdef"[(value >> (4 * place) & 15) as usize] & 0x7f));
        }
    }

    #[inline]
    fn signed(&mut self, value: i64, in_hex: bool) {
        if value < 0 {
            self.push('-');
        }
        let size = value.unsigned_abs() as u32;
        if in_hex { self.hex(size) } else { self.decimal(size) }
    }

    fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        print: impl Fn(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push_str(separator);
            }
            print(self, item);
        }
    }
}
