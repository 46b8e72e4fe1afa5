//! The source as a whole: what it is for, its sections in order, and what had to be left out.

use std::fmt::Write;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use gfxasm_codec::diagnostic::counted;
use gfxasm_codec::{Target, Wave};
use gfxasm_object::descriptor::SUFFIX;
use gfxasm_object::module::*;
use gfxasm_object::unlink::{Piece, SLOTS, Selection, pieces, unlink};
use gfxasm_object::{System, VERSIONS};

use super::contents::{Context, Event, Writer};
use super::names::{Names, printable};
use super::{data, heading, kernels};
use crate::disassembly::HEADER;
use crate::parsed::TEXT;
use crate::vocabulary::implied_by;

pub struct Restored {
    pub text: String,
    /// The object's processor, in the wave size of the first code.
    pub target: Target,
    /// How what the text makes may differ from the object. The text starts with these too.
    pub warnings: Vec<String>,
}

struct Restorer<'a> {
    context: Context<'a>,
    selection: Selection,
    is_linked: bool,
    pieces: Vec<Vec<Piece>>,
    /// For each section, the symbols that are written in it.
    placed: Vec<Vec<usize>>,
    /// How many sections of each name have been opened.
    opened: HashMap<String, usize>,
    wave: Wave,
    lost: usize,
    out: String,
}

/// Unless `roots` is empty, only those symbols are written, and all that they need.
pub fn restore(mut module: Module, is_linked: bool, roots: &[usize]) -> Restored {
    let unfollowed = unlink(&mut module, is_linked);
    let module = &module;
    let selection = if roots.is_empty() { Selection::all(module) } else { Selection::of(module, roots) };
    let names = Names::new(module);
    let blocks = kernels::blocks(module, &names);
    let is_kept = |section: usize, offset: usize| selection.has_place(section, offset as u64);
    let context = Context {
        module,
        names,
        left_unprotected: blocks
            .iter()
            .filter(|pair| module.symbols[*pair.0].visibility == STV_DEFAULT)
            .map(|pair| *pair.1)
            .collect(),
        blocks,
        kernel_names: module.symbols.iter().filter_map(|symbol| symbol.name.strip_suffix(SUFFIX)).collect(),
        unfollowed: unfollowed
            .iter()
            .map(|one| (one.section, one.offset))
            .filter(|one| is_kept(one.0, one.1))
            .collect(),
    };
    let (pieces, placed) = (pieces(module), vec![Vec::new(); module.sections.len()]);
    // The source is for the wave size of the first code in it.
    let code = pieces
        .iter()
        .enumerate()
        .flat_map(|(section, pieces)| pieces.iter().map(move |piece| (section, piece)));
    let first = code
        .filter(|(section, piece)| is_kept(*section, piece.bytes.start))
        .find_map(|(_, piece)| piece.target);
    let target = first.unwrap_or(module.identity.target);
    let mut restorer = Restorer {
        context,
        selection,
        is_linked,
        pieces,
        placed,
        opened: HashMap::default(),
        wave: target.wave(),
        lost: 0,
        out: String::new(),
    };
    restorer.symbols();
    restorer.sections();

    let (identity, warnings) = (module.identity, restorer.warnings());
    let mut text = format!("{HEADER}{target}, wave{}\n", target.wave().lanes());
    warnings.iter().for_each(|warning| _ = writeln!(text, "; Note that {warning}."));
    _ = writeln!(text, "\t.amdgcn_target \"{identity}\"");
    if identity.system == System::Hsa {
        let (first, last) = VERSIONS.into_inner();
        _ = writeln!(text, "\t.amdhsa_code_object_version {}", identity.version.clamp(first, last));
    }
    restorer.out.insert_str(0, &text);
    Restored { text: restorer.out, target, warnings }
}

impl Restorer<'_> {
    /// Writes those that are in no section, and sorts the others into theirs.
    fn symbols(&mut self) {
        let Context { module, names, left_unprotected, .. } = &self.context;
        let references = module.sections.iter().flat_map(|section| &section.references);
        let used: HashSet<usize> = references
            .flat_map(|reference| [reference.symbol, reference.base])
            .chain(module.sections.iter().map(|section| section.follows))
            .flatten()
            .collect();
        for (index, symbol) in module.symbols.iter().enumerate() {
            if !self.selection.has(index, symbol) || (symbol.is_temporary && !used.contains(&index)) {
                continue;
            }
            match symbol.section() {
                Some(section) => self.placed[section].push(index),
                None => {
                    let visibility =
                        if left_unprotected.contains(&index) { STV_DEFAULT } else { symbol.visibility };
                    heading::unplaced(
                        &Symbol { visibility, ..symbol.clone() },
                        names.of(index),
                        &mut self.out,
                    )
                }
            }
        }
    }

    /// Code comes first, so that a descriptor follows what is said about its kernel, and notes come last.
    fn sections(&mut self) {
        let module = self.context.module;
        let mut order = Vec::from_iter((0..module.sections.len()).filter(|&index| !self.is_left_out(index)));
        order.sort_by_key(|&index| {
            (!module.sections[index].is_code(), module.sections[index].kind == SHT_NOTE)
        });
        let mut blocks = String::new();
        for index in order {
            let section = &module.sections[index];
            let is_bare = self.placed[index].is_empty() && section.references.is_empty();
            if is_bare && section.name == ".comment" {
                self.comments(section);
            } else if !(is_bare && self.notes(index, &mut blocks)) {
                self.section(index);
            }
        }
        if let Some(significant) = module.significant.as_ref() {
            self.out += "\t.addrsig\n";
            let is_kept = |&&index: &&usize| {
                self.selection.has(index, &module.symbols[index]) && !module.symbols[index].is_temporary
            };
            significant
                .iter()
                .filter(is_kept)
                .for_each(|&index| _ = writeln!(self.out, "\t.addrsig_sym {}", self.context.names.of(index)));
        }
        self.out += &blocks;
    }

    fn is_left_out(&self, index: usize) -> bool {
        let section = &self.context.module.sections[index];
        is_debug(section, self.is_linked) || (self.is_linked && section.name == SLOTS)
    }

    fn comments(&mut self, section: &Section) {
        // Another linker will have made the next file.
        for comment in section
            .bytes
            .split(|&byte| byte == 0)
            .filter(|text| !text.is_empty() && !text.starts_with(b"Linker: "))
        {
            _ = writeln!(self.out, "\n\t.ident {}", data::string(comment));
        }
    }

    /// Writes a section of notes, unless it is something else.
    fn notes(&mut self, index: usize, blocks: &mut String) -> bool {
        let module = self.context.module;
        let section = &module.sections[index];
        let kept = (!self.selection.is_all()).then(|| {
            HashSet::from_iter(self.placed.iter().flatten().map(|&symbol| &*module.symbols[symbol].name))
        });
        let is_usual = section.name == ".note" && section.flags == SHF_ALLOC && section.alignment == 4;
        let may_be_text =
            is_usual && module.identity.system == System::Hsa && !self.opened.contains_key(".note");
        let found =
            (section.kind == SHT_NOTE).then(|| kernels::note_blocks(section, kept.as_ref(), may_be_text));
        let Some((bytes, text)) = found.flatten() else { return false };
        if !bytes.is_empty() || text.is_empty() {
            self.open(index);
            data::all(&bytes, &mut self.out);
        }
        self.opened.entry(printable(&section.name)).or_default();
        *blocks += &text;
        true
    }

    fn open(&mut self, index: usize) {
        let section = &self.context.module.sections[index];
        let name = printable(&section.name);
        // The assembler has a `.text` of its own, with the usual attributes.
        let is_odd_text = name == TEXT && (section.flags, section.kind) != implied_by(TEXT);
        let earlier = *self.opened.entry(name).and_modify(|count| *count += 1).or_insert(0);
        let unique = (earlier > 0 || is_odd_text).then_some(earlier);
        heading::section(section, unique, self.is_linked, &self.context.names, &mut self.out);
        if section.alignment > 1 {
            _ = writeln!(self.out, "\t.p2align {}", section.alignment.ilog2());
        }
    }

    fn section(&mut self, index: usize) {
        let (module, mut ranges) = (self.context.module, Vec::from_iter(self.selection.ranges(index)));
        let section = &module.sections[index];
        if ranges.is_empty() {
            return;
        }
        ranges
            .extend(self.tail(index).filter(|tail| ranges.last().is_some_and(|last| last.end <= tail.start)));
        self.open(index);
        let mut starts = std::mem::take(&mut self.placed[index]);
        starts.sort_by_key(|&symbol| module.symbols[symbol].value);
        let mut rest = &starts[..];
        for range in ranges {
            let count = rest.partition_point(|&symbol| {
                module.symbols[symbol].value < range.end || range.end == section.size
            });
            let mut events = Vec::new();
            for &symbol in rest.split_off(..count).unwrap_or_default() {
                let Symbol { value, size, is_temporary, .. } = module.symbols[symbol];
                events.push(Event { offset: value, is_start: true, is_temporary, symbol });
                if size == 0 || self.context.blocks.contains_key(&symbol) {
                    continue;
                }
                match value.checked_add(size).filter(|&end| end <= range.end) {
                    Some(offset) => events.push(Event { offset, is_start: false, is_temporary, symbol }),
                    None => _ = writeln!(self.out, "\t.size {}, {size}", self.context.names.of(symbol)),
                }
            }
            events.sort_unstable();
            let (context, pieces, events) = (&self.context, &self.pieces[index][..], &events[..]);
            let mut writer = Writer {
                context,
                index,
                pieces,
                events,
                out: &mut self.out,
                wave: &mut self.wave,
                lost: &mut self.lost,
            };
            writer.write(range.start as usize..range.end as usize);
        }
        self.placed[index] = starts;
    }

    /// What follows a section's last function. The hardware reads ahead into it.
    fn tail(&self, index: usize) -> Option<Range<u64>> {
        let (module, last) = (self.context.module, self.pieces[index].last()?);
        let section = &module.sections[index];
        let is_last = |symbol: &&Symbol| {
            (symbol.section(), symbol.value, symbol.kind) == (Some(index), last.bytes.start as u64, STT_FUNC)
        };
        let is_apart =
            section.is_code() && self.selection.ranges(index).all(|range| range.end < section.size);
        let function = is_apart.then(|| module.symbols.iter().find(is_last))??;
        let start = function.value.saturating_add(function.size);
        let is_plain = section.references.last().is_none_or(|reference| reference.offset < start);
        (function.size > 0 && start < section.size && is_plain).then_some(start..section.size)
    }

    fn warnings(&self) -> Vec<String> {
        let Context { module, names, blocks, unfollowed, .. } = &self.context;
        let (version, mut warnings) = (module.identity.version, Vec::new());
        if module.identity.system == System::Hsa && !VERSIONS.contains(&version) {
            warnings.push(match module.symbols.iter().any(|symbol| symbol.kind == STT_KERNEL) {
                true => format!("this is code object version {version}, which can be read but not written"),
                false => format!("this was code object version {version}, which cannot be written, so the source names another"),
            });
        }
        if module.sections.iter().any(|section| is_debug(section, self.is_linked) && section.size > 0) {
            warnings.push("debug information is left out".to_owned());
        }
        let is_raw =
            |&&index: &&usize| module.symbols[index].name.ends_with(SUFFIX) && !blocks.contains_key(&index);
        let counts = [
            (
                self.placed.iter().flatten().filter(is_raw).count(),
                "descriptor",
                "written as data, since no directives give all the same bits",
            ),
            (
                unfollowed.len(),
                "use",
                "made of the code's own address in a way that gives no symbol, so what is meant must not move",
            ),
            (self.lost, "relocation", "left out, since no source gives the same"),
            (names.changed, "global symbol", "renamed, since no source can have the name"),
        ];
        for (count, noun, rest) in counts.into_iter().filter(|entry| entry.0 > 0) {
            warnings.push(format!(
                "{} {} {rest}",
                counted(count as u64, noun),
                if count == 1 { "is" } else { "are" }
            ));
        }
        warnings
    }
}

/// What describes the code at the addresses that it had, and would be wrong after any change.
fn is_debug(section: &Section, is_linked: bool) -> bool {
    (section.name.starts_with(".debug_") && !section.has(SHF_ALLOC))
        || (is_linked && section.name.starts_with(".eh_frame"))
}
