//! What the editor asks about a place in the text.

use gfxasm_core::Severity;
use gfxasm_views::Brief;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, list, optional};
use crate::document::Span;
use crate::session::Session;
use crate::view::Problem;

#[derive(Serialize, Tsify)]
pub struct Completions {
    from: usize,
    to: usize,
    options: Vec<Completion>,
}

#[derive(Serialize, Tsify)]
pub struct Completion {
    label: String,
    text: String,
    detail: String,
}

#[derive(Serialize, Tsify)]
pub struct Help {
    from: usize,
    to: usize,
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<Brief>,
    text: String,
}

#[wasm_bindgen]
impl Session {
    pub fn problems(&self, line: usize) -> JsResult<Vec<Ts<Problem>>> {
        list(self.viewer().problems(line..line + 1))
    }

    /// The first error or warning after `position`, or failing that, the first of all.
    #[wasm_bindgen(js_name = nextProblem)]
    pub fn next_problem(&self, position: usize) -> JsResult<Option<Ts<Span>>> {
        let here = self.document.index().byte_at(position);
        let problems =
            self.comparison().diagnostics().iter().filter(|found| found.severity != Severity::Note);
        let next =
            problems.map(|found| found.span.range()).min_by_key(|span| (span.start <= here, span.start));
        optional(next.map(|span| self.document.span(span)))
    }

    pub fn complete(&self, position: usize) -> JsResult<Option<Ts<Completions>>> {
        let (index, offset) = (self.document.index(), self.document.index().byte_at(position));
        let line = index.line(index.line_at(offset));
        // It is asked for at each key, which must not have a long text read again.
        let early =
            self.earlier.borrow().as_ref().map(|(earlier, _)| {
                earlier.complete_in(&self.document.text()[line.clone()], line.start, offset)
            });
        optional(early.unwrap_or_else(|| self.comparison().complete(offset)).map(|found| {
            let Span { from, to } = self.document.span(found.span.range());
            let options = found.options.into_iter().map(|one| Completion {
                label: one.label,
                text: one.text,
                detail: one.detail,
            });
            Completions { from, to, options: options.collect() }
        }))
    }

    pub fn hover(&self, position: usize) -> JsResult<Option<Ts<Help>>> {
        optional(self.comparison().hover(self.document.index().byte_at(position)).map(|found| {
            let Span { from, to } = self.document.span(found.span.range());
            Help { from, to, title: found.title, entry: found.entry, text: found.text }
        }))
    }

    pub fn definition(&self, position: usize) -> JsResult<Option<Ts<Span>>> {
        let found = self.comparison().definition(self.document.index().byte_at(position));
        optional(found.map(|span| self.document.span(span.range())))
    }
}
