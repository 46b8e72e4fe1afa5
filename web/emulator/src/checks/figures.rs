//! The figures of a function and of one of its loops, side by side.

use gfxasm_analysis::{Declared, Figures, Function, Limit};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct FigureSheet {
    code: Vec<Figure>,
    /// The most used unit first.
    mix: Vec<Figure>,
    /// Empty unless it is a kernel.
    declared: Vec<Figure>,
    waves: u32,
    most: u32,
    /// What keeps the waves from being more.
    limits: Vec<&'static str>,
    advice: String,
}

#[derive(Serialize, Tsify)]
pub struct Figure {
    name: &'static str,
    /// The function's, and then the loop's.
    values: Vec<f64>,
}

impl FigureSheet {
    pub fn new(function: &Function, inner: Option<usize>) -> FigureSheet {
        let inner = inner.and_then(|inner| function.loops.get(inner)).map(|one| &one.figures);
        let figure = |name, of: &dyn Fn(&Figures) -> u32| Figure {
            name,
            values: [&function.figures].into_iter().chain(inner).map(|figures| of(figures).into()).collect(),
        };
        let mut code = vec![
            figure("Instructions", &|figures| figures.instructions),
            figure("Bytes", &|figures| figures.size),
            figure("VGPRs", &|figures| figures.vgprs.into()),
            figure("AGPRs", &|figures| figures.agprs.into()),
            figure("SGPRs", &|figures| figures.sgprs.into()),
        ];
        code.retain(|figure| figure.values[0] > 0.0);
        let mut mix = Vec::from_iter(function.figures.mix().map(|(unit, _)| {
            let count = |figures: &Figures| figures.mix().find(|one| one.0 == unit).map_or(0, |one| one.1);
            figure(Figures::unit_name(unit), &count)
        }));
        mix.sort_by(|one, other| other.values[0].total_cmp(&one.values[0]));
        let occupancy = &function.occupancy;
        FigureSheet {
            code,
            mix,
            declared: function.declared.iter().flat_map(declared).collect(),
            waves: occupancy.waves,
            most: occupancy.most,
            limits: occupancy.limits.iter().map(|&limit| limit_name(limit)).collect(),
            advice: occupancy.advice.clone(),
        }
    }
}

fn declared(declared: &Declared) -> [Figure; 4] {
    [
        ("Vector registers", declared.vgprs),
        ("Scalar registers", declared.sgprs),
        ("Bytes of LDS", declared.lds_bytes),
        ("Bytes of scratch", declared.scratch_bytes),
    ]
    .map(|(name, value)| Figure { name, values: vec![value as f64] })
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Vgprs => "vector registers",
        Limit::Sgprs => "scalar registers",
        Limit::Lds => "LDS",
        _ => "the size of a group",
    }
}
