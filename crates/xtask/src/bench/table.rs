//! The figures and their bars, as a Markdown table.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Bar {
    AtLeast(f64),
    AtMost(f64),
    None,
}

#[derive(Default)]
pub struct Table {
    lines: Vec<String>,
}

impl Table {
    pub fn add(&mut self, work: &str, figure: f64, unit: &str, bar: Bar, detail: &str) {
        let (bar, holds) = match bar {
            Bar::AtLeast(least) => (format!("at least {least}{unit}"), Some(figure >= least)),
            Bar::AtMost(most) => (format!("at most {most}{unit}"), Some(figure <= most)),
            Bar::None => (String::new(), None),
        };
        let holds = holds.map_or("", |holds| if holds { "yes" } else { "**no**" });
        let decimals = usize::from(figure < 100.0) + usize::from(figure < 1.0);
        self.lines.push(format!("| {work} | {figure:.decimals$}{unit} | {bar} | {holds} | {detail} |"));
        eprintln!("{work}: {figure:.decimals$}{unit}");
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "| Work | Figure | Bar | Holds | Detail |\n| --- | --- | --- | --- | --- |")?;
        self.lines.iter().try_for_each(|line| writeln!(formatter, "{line}"))
    }
}

#[test]
fn a_figure_on_the_wrong_side_of_its_bar_is_marked() {
    let mut table = Table::default();
    table.add("asm", 14.94, "x", Bar::AtLeast(15.0), "");
    table.add("cold", 350.0, " ms", Bar::AtMost(350.0), "");
    assert_eq!(
        table.lines,
        ["| asm | 14.9x | at least 15x | **no** |  |", "| cold | 350 ms | at most 350 ms | yes |  |"]
    );
}
