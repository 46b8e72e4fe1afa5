//! Files that were opened together, with no folders to tell them apart.

use crate::file::read_text;

/// A file is found by its own name, whatever folders a directive puts in front of that.
#[derive(Default)]
pub struct FileSet(Vec<(String, Vec<u8>)>);

impl FileSet {
    /// Of two files of one name, the later counts.
    pub fn new(files: Vec<(String, Vec<u8>)>) -> FileSet {
        FileSet(files)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let found = self.0.iter().rfind(|(name, _)| name == own_name(path));
        found
            .map(|(_, bytes)| bytes.clone())
            .ok_or_else(|| "it was not opened; drop it on the page".to_owned())
    }

    /// The place of the file that the others belong to. `None` if they all belong to what is open already,
    /// which is `text` with its `companions`.
    pub fn main(&self, text: &str, companions: &FileSet) -> Option<usize> {
        let names = self.names_in_each();
        let mut open = companions.names_in_each().concat();
        open.extend(names_in(text));
        let is_named = |at: usize, names: &[String]| names.contains(&self.0[at].0);
        let is_root = |&at: &usize| {
            !is_named(at, &open) && (0..names.len()).all(|other| other == at || !is_named(at, &names[other]))
        };
        let mut roots = (0..names.len()).filter(is_root);
        let root = roots.clone().find(|&at| !names[at].is_empty()).or_else(|| roots.next());
        // Files that only name each other have no root, and one of them is to show what is wrong.
        root.or_else(|| (0..names.len()).all(|at| !is_named(at, &open)).then_some(0))
    }

    fn names_in_each(&self) -> Vec<Vec<String>> {
        self.0
            .iter()
            .map(|(_, bytes)| read_text(bytes).map_or_else(Vec::new, |text| names_in(&text)))
            .collect()
    }
}

fn own_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The files that a text seems to ask for, without following its conditions or macros.
fn names_in(text: &str) -> Vec<String> {
    let rests = [".include", ".incbin"].into_iter().flat_map(|directive| text.split(directive).skip(1));
    let paths = rests.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split(['"', '\n']).next());
    paths.map(|path| own_name(path).to_owned()).collect()
}
