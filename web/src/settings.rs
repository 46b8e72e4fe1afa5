//! The page's settings, and their counterparts in the core.

use gfxasm_core::{ByteOrder, InputKind, Target, Wave};
use gfxasm_views::compare;
use gfxasm_views::link::Link;
use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::json::{self, ToJs, list, member, object};
use crate::{JsResult, error};

/// A link with the page's `Settings`, and no text.
pub fn read_settings(settings: &JsValue) -> JsResult<Link> {
    let word = |name| member(settings, name).as_string();
    let is = |name, wanted| word(name).as_deref() == Some(wanted);
    let is_on = |name| member(settings, name).as_bool() == Some(true);
    let target = |name: String| Target::parse(&name).map_err(error);
    let mut link = Link::default();
    link.kind = [InputKind::Assembly, InputKind::Hex].into_iter().find(|&kind| is("kind", kind_name(kind)));
    link.source = word("source").map(target).transpose()?;
    link.wave = [Wave::W32, Wave::W64]
        .into_iter()
        .find(|wave| json::count(settings, "wave") == wave.lanes() as usize);
    link.byte_order =
        [ByteOrder::Little, ByteOrder::Big].into_iter().find(|&order| is("byteOrder", order_name(order)));
    if let Some(columns) = member(settings, "columns").dyn_ref::<Array>() {
        for name in columns.iter().take(Link::MOST_COLUMNS) {
            link.columns.push(target(name.as_string().unwrap_or_default())?);
        }
    }
    (link.literal, link.bytes, link.offsets) = (is_on("literal"), is_on("bytes"), is_on("offsets"));
    Ok(link)
}

pub fn read_snapshot(snapshot: &JsValue) -> JsResult<Link> {
    let mut link = read_settings(&member(snapshot, "settings"))?;
    link.text = member(snapshot, "text").as_string().unwrap_or_default();
    link.line = json::count(snapshot, "line") as u32;
    Ok(link)
}

pub fn snapshot(link: &Link) -> JsResult {
    let settings = object! {
        kind: link.kind.map(kind_name),
        source: link.source.map(Target::name),
        wave: link.wave.map(Wave::lanes),
        byteOrder: link.byte_order.map(order_name),
        columns: list(link.columns.iter().map(|target| target.name())),
        literal: link.literal,
        bytes: link.bytes,
        offsets: link.offsets,
    };
    object! { text: link.text, settings, line: link.line }.to_js()
}

/// The settings that change what is assembled, as against how it is shown.
pub fn for_comparison(link: &Link) -> compare::Settings {
    let mut settings = compare::Settings::default();
    settings.kind = link.kind;
    settings.source.target = link.source;
    settings.source.wave = link.wave;
    settings.source.byte_order = link.byte_order;
    settings.columns = link.columns.clone();
    settings.literal = link.literal;
    settings
}

pub fn kind_name(kind: InputKind) -> &'static str {
    if kind == InputKind::Hex { "hex" } else { "assembly" }
}

pub fn order_name(order: ByteOrder) -> &'static str {
    if order == ByteOrder::Big { "big" } else { "little" }
}
