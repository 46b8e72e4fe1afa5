//! A second compilation of plain loads and stores, in which all lanes work out their addresses before any goes to
//! memory. That lets the first part be vectorised, and one check serve for all.

use crate::emit::list;
use crate::source::Result;

#[derive(Default)]
pub struct Batches {
    /// The variant of `Space`.
    pub space: Option<String>,
    /// The bytes of each access.
    pub sizes: Vec<u32>,
    pub loads: bool,
    pub stores: bool,
}

/// The statements, and what must hold for them to do all the work.
pub struct Batched {
    pub batches: Batches,
    pub statements: String,
    pub guard: String,
}

impl Batches {
    pub fn enter(&mut self, space: Option<String>) -> Result<()> {
        let is_same = space.is_some() && (self.space.is_none() || self.space == space);
        self.space = space;
        if is_same { Ok(()) } else { Err("its accesses are not all in one plain memory".to_owned()) }
    }

    /// An array of the dwords.
    pub fn load(&mut self, address: &str, bytes: u32) -> String {
        let batch = self.add(bytes);
        self.loads = true;
        let dwords = Vec::from_iter((0..bytes.div_ceil(4)).map(|at| format!("{batch}.dwords[{at}][lane]")));
        format!("({{ {batch}.aim(lane, {address}); {} }})", list(&dwords))
    }

    /// `dwords` is an array.
    pub fn store(&mut self, address: &str, bytes: u32, dwords: &str) -> Result<String> {
        if bytes < 4 {
            return Err("it stores less than a dword".to_owned());
        }
        let batch = self.add(bytes);
        self.stores = true;
        let each = (0..bytes / 4).map(|at| format!("{batch}.dwords[{at}][lane] = stored[{at}];"));
        Ok(format!("{batch}.aim(lane, {address}); let stored = {dwords}; {}", each.collect::<String>()))
    }

    fn add(&mut self, bytes: u32) -> String {
        self.sizes.push(bytes);
        format!("batch_{}", self.sizes.len() - 1)
    }
}

impl Batched {
    /// `lane` wraps statements in what reads a lane's inputs, and with `true` also in what writes its results.
    pub fn code(&self, lane: impl Fn(&str, bool) -> String, start: &str, end: &str) -> String {
        let Batches { space, sizes, loads, .. } = &self.batches;
        let each = |is_last: bool| {
            format!(
                "let mut half = 0; loop {{ let mut place = 0; while place < 32 {{ let lane = half % 2 * 32 + place; {} \
                 place += 1; }} half += 1; if 32 * half >= lanes {{ break; }} }}",
                lane(&self.statements, is_last)
            )
        };
        let (mut batches, mut calls) = (String::new(), Vec::new());
        let (method, space) = (if *loads { "load" } else { "store" }, space.as_deref().unwrap_or_default());
        for (index, bytes) in sizes.iter().enumerate() {
            batches += &format!("let mut batch_{index} = Batch::<{}>::new({bytes});", bytes.div_ceil(4));
            calls.push(format!("batch_{index}.{method}(context, Space::{space}, active)"));
        }
        let results = if *loads { format!("{start} {} {end}", each(true)) } else { String::new() };
        format!(
            "if context.watched == usize::MAX {} {{ {batches} {} if {} {{ {results} return; }} }}",
            self.guard,
            each(false),
            calls.join(" && ")
        )
    }
}
