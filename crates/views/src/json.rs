//! Writes JSON in far less code than a serialiser would add to the wasm. Internal to gfxasm.

use std::fmt::Write;

/// A value that has been written.
pub struct Json(String);

/// `object! { from: 1, to }` is `{ from: 1, to: to }`. A member that is `None` is left out.
#[doc(hidden)]
#[macro_export]
macro_rules! json_object {
    ($($name:ident $(: $value:expr)?),* $(,)?) => {
        $crate::json::Json::object(
            concat!($(stringify!($name), " "),*),
            &[$(&$crate::json::object!(@value $name $($value)?)),*],
        )
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}
pub use json_object as object;

pub fn list<Item: Value>(items: impl IntoIterator<Item = Item>) -> Json {
    let mut json = open_list();
    for item in items {
        add(&mut json, "", &item);
    }
    close_list(json)
}

// `list` is compiled for each caller, so it holds no more than its loop.
#[inline(never)]
fn open_list() -> String {
    String::from("[")
}

#[inline(never)]
fn close_list(json: String) -> Json {
    Json(json + "]")
}

pub fn text(value: &dyn Value) -> String {
    let mut json = String::new();
    value.write(&mut json);
    json
}

impl Json {
    /// `names` has a blank after each name.
    pub fn object(mut names: &str, values: &[&dyn Value]) -> Json {
        let mut json = String::from("{");
        for value in values {
            let name = &names[..names.bytes().position(|byte| byte == b' ').unwrap_or_default()];
            names = &names[name.len() + 1..];
            if !value.is_absent() {
                add(&mut json, name, *value);
            }
        }
        Json(json + "}")
    }
}

#[inline(never)]
fn add(json: &mut String, name: &str, value: &dyn Value) {
    if json.len() > 1 {
        json.push(',');
    }
    if !name.is_empty() {
        name.write(json);
        json.push(':');
    }
    value.write(json);
}

pub trait Value {
    fn write(&self, json: &mut String);

    fn is_absent(&self) -> bool {
        false
    }
}

impl Value for Json {
    fn write(&self, json: &mut String) {
        json.push_str(&self.0);
    }
}

impl Value for str {
    fn write(&self, json: &mut String) {
        json.push('"');
        let mut copied = 0;
        for (at, &byte) in self.as_bytes().iter().enumerate() {
            if matches!(byte, b'"' | b'\\' | ..b' ') {
                _ = write!(json, "{}\\u{byte:04x}", &self[copied..at]);
                copied = at + 1;
            }
        }
        json.push_str(&self[copied..]);
        json.push('"');
    }
}

impl Value for String {
    fn write(&self, json: &mut String) {
        self.as_str().write(json);
    }
}

macro_rules! as_displayed {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn write(&self, json: &mut String) {
                _ = write!(json, "{self}");
            }
        }
    )*};
}
as_displayed!(bool, u8, u16, u32, u64, usize, i32, i64);

impl<Inner: Value + ?Sized> Value for &Inner {
    fn write(&self, json: &mut String) {
        (**self).write(json);
    }

    fn is_absent(&self) -> bool {
        (**self).is_absent()
    }
}

impl<Inner: Value> Value for Option<Inner> {
    fn write(&self, json: &mut String) {
        match self {
            Some(inner) => inner.write(json),
            None => json.push_str("null"),
        }
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<Item: Value> Value for [Item] {
    fn write(&self, json: &mut String) {
        list(self).write(json);
    }
}

impl<Item: Value> Value for Vec<Item> {
    fn write(&self, json: &mut String) {
        self.as_slice().write(json);
    }
}

#[test]
fn values_nest_and_text_is_escaped() {
    let (none, text) = (None::<u32>, "\"é\\\n");
    let json = object! { none, text, rows: list([object! {}, object! { lanes: vec![Some(1u8), None] }]) };
    assert_eq!(json.0, r#"{"text":"\u0022é\u005c\u000a","rows":[{},{"lanes":[1,null]}]}"#);
}
