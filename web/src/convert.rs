//! Short forms of the conversions that all calls share.

use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Errors reach JavaScript as `Error` objects.
pub type JsResult<T> = Result<T, JsError>;

pub fn error(message: impl ToString) -> JsError {
    JsError::new(&message.to_string())
}

pub fn optional<T: Tsify + Serialize>(value: Option<T>) -> JsResult<Option<Ts<T>>> {
    Ok(value.as_ref().map(T::into_ts).transpose()?)
}

pub fn list<T: Tsify + Serialize>(values: impl IntoIterator<Item = T>) -> JsResult<Vec<Ts<T>>> {
    values.into_iter().map(|value| Ok(value.into_ts()?)).collect()
}

/// Reads a member that counts as left out if it holds nonsense.
pub fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    member: D,
) -> Result<T, D::Error> {
    let value: JsValue = serde_wasm_bindgen::preserve::deserialize(member)?;
    Ok(serde_wasm_bindgen::from_value(value).unwrap_or_default())
}
