//! Keeps a detected processor while the text is typed in, and finds the one to offer in its place.

use gfxasm_core::{Detection, InputKind, Target};
use gfxasm_views::compare::{Comparison, Memory, Settings};

/// A comparison, and how its processor stands to the one that the text points to.
pub struct Reading {
    pub comparison: Comparison,
    /// The processor is not the one that would now be detected.
    pub is_kept: bool,
    /// A processor that fits the text better.
    pub offer: Option<Target>,
}

/// What a text was taken for before it was edited.
#[derive(Clone, Copy, Default)]
pub enum Past {
    /// It has just been pasted or opened.
    #[default]
    Fresh,
    /// It has been edited, and has had no code so far.
    Empty,
    Read(InputKind, Target),
}

impl Past {
    /// After an edit to a part of the text. `last` is missing if nobody has looked since the edit before.
    pub fn edited(self, last: Option<&Comparison>) -> Past {
        let with_code = last.filter(|last| last.columns().iter().any(|column| column.size > 0));
        match (with_code.map(Comparison::detection), self) {
            (Some(detection), _) => Past::Read(detection.kind, Target::new(detection.target.processor)),
            (None, Past::Fresh) => Past::Empty,
            (None, _) => self,
        }
    }

    pub fn read(self, text: &str, settings: &Settings, memory: &mut Memory) -> Reading {
        let mut compare = |target| {
            let mut settings = settings.clone();
            settings.source.target = target;
            memory.compare(text, &settings)
        };
        let comparison = compare(settings.source.target);
        let found = comparison.detection();
        match (settings.source.target, self) {
            (None, Past::Read(kind, kept))
                if found.is_guess && found.kind == kind && found.target.name() != kept.name() =>
            {
                Reading { offer: better_than(kept, found), comparison: compare(Some(kept)), is_kept: true }
            }
            (Some(chosen), Past::Fresh) if has_doubts(&comparison) => {
                Reading { offer: better_than(chosen, compare(None).detection()), comparison, is_kept: false }
            }
            _ => Reading { comparison, is_kept: false, offer: None },
        }
    }
}

fn has_doubts(comparison: &Comparison) -> bool {
    (comparison.row_count() > 0 && !comparison.diagnostics().is_empty())
        || comparison.columns().iter().any(|column| column.is_source && column.missing > 0)
}

fn better_than(target: Target, found: &Detection) -> Option<Target> {
    let fits = found.alternatives.iter().chain([&found.target]).any(|one| one.name() == target.name());
    (!fits).then_some(found.target)
}
