//! What the Kernel view draws beside the text: the outline, the arrows and the live registers.

use gfxasm_analysis::{Function, Live};
use js_sys::Uint16Array;
use serde::Serialize;
use tsify::Tsify;

use super::arrows::Arrows;
use super::text::Text;

#[derive(Serialize, Tsify)]
pub struct Shape {
    /// In the order of the text, with each function before its loops.
    outline: Vec<Section>,
    arrows: Arrows,
    /// Four numbers for each line: its live `v`, `a` and `s` registers, and the most `v` and `a` in its
    /// function. The last is 0 for a line with no instruction.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint16Array")]
    live: Uint16Array,
}

/// A function or a loop.
#[derive(Serialize, Tsify)]
pub struct Section {
    name: String,
    first: usize,
    last: usize,
    /// 0 for a function.
    depth: u32,
    instructions: u32,
    /// The places by which to ask for its figures.
    function: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    inner: Option<usize>,
}

impl Shape {
    pub fn new(text: &Text) -> Shape {
        let analysis = &text.analysis;
        let mut functions = Vec::from_iter(analysis.functions().iter().enumerate());
        functions.sort_by_key(|(_, function)| *function.lines.start());
        let mut lines = vec![[0; 4]; text.index.line_count()];
        for &(at, _) in &functions {
            let live = analysis.live_registers(at);
            let full = live.iter().map(|one| one.vgprs + one.agprs).fold(1, u16::max);
            for Live { line, sgprs, vgprs, agprs } in live {
                // A macro's line stands for the most of its instructions.
                let own = lines.get_mut(line).into_iter().flatten();
                own.zip([vgprs, agprs, sgprs, full]).for_each(|(own, count)| *own = count.max(*own));
            }
        }
        Shape {
            outline: functions.iter().flat_map(|&(at, function)| sections(at, function)).collect(),
            arrows: Arrows::new(functions.iter().flat_map(|&(at, _)| analysis.branches(at))),
            live: lines.as_flattened().into(),
        }
    }
}

fn sections(at: usize, function: &Function) -> impl Iterator<Item = Section> {
    let whole = (&function.name, &function.lines, 0, &function.figures, None);
    let loops = function.loops.iter().enumerate();
    let loops = loops.map(|(inner, one)| (&one.label, &one.lines, one.depth, &one.figures, Some(inner)));
    [whole].into_iter().chain(loops).map(move |(name, lines, depth, figures, inner)| Section {
        name: name.clone(),
        first: *lines.start(),
        last: *lines.end(),
        depth,
        instructions: figures.instructions,
        function: at,
        inner,
    })
}
