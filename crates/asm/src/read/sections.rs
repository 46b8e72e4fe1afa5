//! Keeps track of the section that statements go to.

use foldhash::HashMap;
use gfxasm_object::module::{SHF_ALLOC, SHF_EXECINSTR, SHT_PROGBITS};

use crate::parsed::{Run, Section, TEXT};

/// The index of a section, and a subsection.
pub(super) type Part = (u32, u32);
/// The number of a run of rows with known sizes, and the offset reached in it.
type Stretch = (u32, u32);

/// Sections of one name differ if their groups or their unique numbers do.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub name: String,
    pub group: String,
    pub unique: Option<i64>,
}

pub(super) struct Sections {
    all: Vec<Section>,
    indices: HashMap<Identity, u32>,
    runs: Vec<Run>,
    part: Part,
    pub previous: Option<Part>,
    /// What each `.pushsection` left: the part, and the one before it.
    pub stack: Vec<(Part, Option<Part>)>,
    stretch: Stretch,
    stretches_made: u32,
    /// Where each part was left.
    paused: HashMap<Part, Stretch>,
}

impl Default for Sections {
    fn default() -> Self {
        let text = Section { name: TEXT.to_owned(), ..Section::new(SHF_ALLOC | SHF_EXECINSTR, SHT_PROGBITS) };
        Sections {
            all: vec![text],
            indices: HashMap::from_iter([(Identity { name: TEXT.to_owned(), ..Identity::default() }, 0)]),
            runs: vec![Run { first_row: 0, section: 0, subsection: 0 }],
            part: (0, 0),
            previous: None,
            stack: Vec::new(),
            stretch: (0, 0),
            stretches_made: 0,
            paused: HashMap::default(),
        }
    }
}

impl Sections {
    pub fn finish(self) -> (Vec<Section>, Vec<Run>) {
        (self.all, self.runs)
    }

    pub fn part(&self) -> Part {
        self.part
    }

    pub fn current(&self) -> &Section {
        self.at(self.part.0)
    }

    pub fn at(&self, index: u32) -> &Section {
        &self.all[index as usize]
    }

    pub fn stretch(&self) -> Stretch {
        self.stretch
    }

    pub fn advance(&mut self, bytes: usize) {
        self.stretch.1 = self.stretch.1.wrapping_add(bytes as u32);
    }

    /// Notes that the size of the current row is not known yet.
    pub fn break_stretch(&mut self) {
        self.stretches_made += 1;
        self.stretch = (self.stretches_made, 0);
    }

    /// The index of a section. The attributes count only if it is new.
    pub fn index(&mut self, identity: Identity, attributes: Section) -> u32 {
        *self.indices.entry(identity).or_insert_with_key(|identity| {
            self.all.push(Section { name: identity.name.clone(), ..attributes });
            self.all.len() as u32 - 1
        })
    }

    /// Sends the rows from `first_row` on to a part.
    pub fn switch_to(&mut self, part: Part, first_row: u32) {
        self.runs.pop_if(|run| run.first_row == first_row);
        self.runs.push(Run { first_row, section: part.0, subsection: part.1 });
        self.paused.insert(self.part, self.stretch);
        match self.paused.get(&part) {
            Some(&stretch) => self.stretch = stretch,
            None => self.break_stretch(),
        }
        (self.previous, self.part) = (Some(self.part), part);
    }
}
