//! The reference: its pages, its search and the differences.

mod differences;
mod pages;
mod search;

use gfxasm_core::Target;
use gfxasm_views::reference::{Kind, Page};

fn target(name: &str) -> Target {
    Target::parse(name).unwrap()
}

/// The lines of one kind, with `|` between their cells, and with labels in place of links.
fn lines(page: &Page, kind: Kind) -> Vec<String> {
    let plain = |cell: &str| {
        let pieces = cell.split("](#").enumerate();
        let text: String = pieces
            .map(|(at, piece)| if at == 0 { piece } else { piece.split_once(')').unwrap().1 })
            .collect();
        text.replace("[`", "`").replace(" [", " ").trim_start_matches('[').replace('`', "")
    };
    let own = page.lines.iter().filter(|line| line.kind == kind);
    own.map(|line| line.cells().into_iter().map(plain).collect::<Vec<_>>().join(" | ")).collect()
}

#[track_caller]
fn assert_has(page: &Page, kind: Kind, wanted: &[&str]) {
    let found = lines(page, kind);
    for line in wanted {
        assert!(found.iter().any(|one| one == line), "no `{line}` in {found:#?}");
    }
}
