//! What the pages of the reference and the differences ask of the core. None of it uses the text.

use gfxasm_core::Target;
use gfxasm_views::reference::{self, Brief, Differences, Filters, Page};
use wasm_bindgen::prelude::*;

use crate::json::{Json, ToJs, list, object};
use crate::{JsResult, Session, error};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("reference.d.ts");

/// An empty name of a processor or a filter means any.
#[wasm_bindgen]
impl Session {
    /// The page at `#/reference/PATH`.
    #[wasm_bindgen(js_name = referencePage, unchecked_return_type = "PageLine[]")]
    pub fn reference_page(&self, path: &str, processor: &str) -> JsResult {
        lines(&reference::page(path, target(processor)?).map_err(error)?).to_js()
    }

    /// The first `limit` results, and then their count.
    #[wasm_bindgen(unchecked_return_type = "PageLine[]")]
    pub fn search(
        &self,
        query: &str,
        processor: &str,
        format: &str,
        category: &str,
        data_type: &str,
        limit: usize,
    ) -> JsResult {
        let filters = Filters { target: target(processor)?, format, category, data_type };
        let hits = reference::search(query, filters).map_err(error)?;
        lines(&reference::results(&hits, filters.target, limit)).to_js()
    }

    /// The formats, the categories and the data types.
    #[wasm_bindgen(js_name = searchFilters, unchecked_return_type = "[name: string, meaning: string][][]")]
    pub fn search_filters(&self) -> JsResult {
        list(
            reference::filter_choices()
                .iter()
                .map(|choices| list(choices.iter().map(|term| vec![term.name(), term.meaning]))),
        )
        .to_js()
    }

    /// With a format, its opcode map. A processor that is not given is one of the two latest families'.
    #[wasm_bindgen(unchecked_return_type = "DifferencesPage")]
    pub fn differences(&self, from: &str, to: &str, format: &str) -> JsResult {
        let usual: Vec<Target> = Target::all().filter(|target| target.represents_family()).collect();
        let from = target(from)?.unwrap_or(usual[usual.len() - 2]);
        let to = target(to)?.unwrap_or(usual[usual.len() - 1]);
        let page = match format {
            "" => Differences::new(from, to).page(),
            format => reference::opcode_map(from, to, format).map_err(error)?,
        };
        object! { from: from.name(), to: to.name(), lines: lines(&page) }.to_js()
    }

    /// The tables as JSON text.
    pub fn tables(&self) -> String {
        reference::tables_json()
    }
}

pub fn brief(brief: &Brief) -> Json {
    object! { summary: brief.summary, path: brief.path }
}

fn target(name: &str) -> JsResult<Option<Target>> {
    if name.is_empty() { Ok(None) } else { Target::parse(name).map(Some).map_err(error) }
}

fn lines(page: &Page) -> Json {
    list(page.lines.iter().map(|line| object! { kind: line.kind.name(), cells: line.cells() }))
}
