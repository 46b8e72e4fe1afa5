//! What the pages of the reference and the differences ask of the core. None of it uses the text.

use gfxasm_core::Target;
use gfxasm_views::reference::{self, Differences, Filters, Page};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, error};
use crate::session::Session;

#[derive(Serialize, Tsify)]
pub struct FilterChoices {
    formats: Vec<FilterChoice>,
    categories: Vec<FilterChoice>,
    types: Vec<FilterChoice>,
}

#[derive(Serialize, Tsify)]
pub struct FilterChoice {
    name: &'static str,
    meaning: &'static str,
}

#[derive(Serialize, Tsify)]
pub struct DifferencesPage {
    /// The processors, by their own names.
    from: &'static str,
    to: &'static str,
    page: Page,
}

/// An empty name of a processor or a filter means any.
#[wasm_bindgen]
impl Session {
    /// The page at `#/reference/PATH`.
    #[wasm_bindgen(js_name = referencePage)]
    pub fn reference_page(&self, path: &str, processor: &str) -> JsResult<Ts<Page>> {
        Ok(reference::page(path, target(processor)?).map_err(error)?.into_ts()?)
    }

    /// The fields of a descriptor, with the values that some hex gives them.
    #[wasm_bindgen(js_name = readDescriptor)]
    pub fn read_descriptor(&self, name: &str, processor: &str, text: &str) -> JsResult<Ts<Page>> {
        Ok(reference::read_descriptor(name, Target::parse(processor)?, text).map_err(error)?.into_ts()?)
    }

    /// The first `limit` results, and then their count.
    pub fn search(
        &self,
        query: &str,
        processor: &str,
        format: &str,
        category: &str,
        data_type: &str,
        limit: usize,
    ) -> JsResult<Ts<Page>> {
        let filters = Filters { target: target(processor)?, format, category, data_type };
        let hits = reference::search(query, filters).map_err(error)?;
        Ok(reference::results(&hits, filters.target, limit).into_ts()?)
    }

    #[wasm_bindgen(js_name = searchFilters)]
    pub fn search_filters(&self) -> JsResult<Ts<FilterChoices>> {
        let [formats, categories, types] = reference::filter_choices().map(|terms| {
            terms.iter().map(|term| FilterChoice { name: term.name(), meaning: term.meaning }).collect()
        });
        Ok(FilterChoices { formats, categories, types }.into_ts()?)
    }

    /// With a format, its opcode map. A processor that is not given is that of one of the last two usual columns.
    pub fn differences(&self, from: &str, to: &str, format: &str) -> JsResult<Ts<DifferencesPage>> {
        let usual: Vec<Target> = Target::all().filter(|target| target.processor.is_usual_column).collect();
        let from = target(from)?.unwrap_or(usual[usual.len() - 2]);
        let to = target(to)?.unwrap_or(usual[usual.len() - 1]);
        let page = match format {
            "" => Differences::new(from, to).page(),
            format => reference::opcode_map(from, to, format).map_err(error)?,
        };
        Ok(DifferencesPage { from: from.name(), to: to.name(), page }.into_ts()?)
    }

    /// The tables as JSON text.
    pub fn tables(&self) -> String {
        reference::tables_json()
    }
}

fn target(name: &str) -> JsResult<Option<Target>> {
    if name.is_empty() { Ok(None) } else { Target::parse(name).map(Some).map_err(error) }
}
