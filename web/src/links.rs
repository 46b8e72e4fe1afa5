//! The steps of a link on either side of its packing, which www/src/engine/links.ts has the browser do.

use gfxasm_views::link::{self, Link, LinkError};
use wasm_bindgen::prelude::*;
use web_sys::Url;

use crate::settings::{read_snapshot, snapshot};
use crate::{JsResult, error};

#[wasm_bindgen(js_name = linkState)]
pub fn link_state(#[wasm_bindgen(unchecked_param_type = "Snapshot")] snapshot: JsValue) -> JsResult<String> {
    read_snapshot(&snapshot)?.to_state().map_err(error)
}

#[wasm_bindgen(js_name = linkWithData)]
pub fn link_with_data(base: &str, data: &str) -> JsResult<String> {
    let url = Url::new(base)?;
    url.set_hash(&link::fragment_with(data).map_err(error)?);
    Ok(url.href())
}

#[wasm_bindgen(js_name = dataInLink)]
pub fn data_in_link(url: &str) -> JsResult<String> {
    link::data_in(&Url::new(url)?.hash()).map_err(error)
}

#[wasm_bindgen(js_name = readLinkState, unchecked_return_type = "Snapshot")]
pub fn read_link_state(state: &[u8]) -> JsResult {
    snapshot(&Link::from_state(state).map_err(error)?)
}

/// In bytes. There is no use in unpacking further than just past this.
#[wasm_bindgen(js_name = largestLinkState)]
pub fn largest_link_state() -> usize {
    link::LARGEST_STATE
}

/// Why data cannot be unpacked.
#[wasm_bindgen(js_name = linkFault)]
pub fn link_fault(is_cut_short: bool) -> String {
    if is_cut_short { LinkError::Truncated } else { LinkError::Damaged }.to_string()
}
