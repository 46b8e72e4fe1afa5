//! The layouts of descriptors, and what pasted dwords mean in them.

use gfxasm_codec::availability::{self, names};
use gfxasm_codec::diagnostic::{counted, excerpt};
use gfxasm_codec::target::Target;
use gfxasm_isa::{
    BUFFER_DESCRIPTOR, IMAGE_DESCRIPTOR, KERNEL_DESCRIPTOR, KernelField, Processor, Processors,
    SAMPLER_DESCRIPTOR, Structure, Topic,
};

use super::lookup::meaning;
use super::markup::link;
use super::page::{Block, DescriptorFields, Diagram, DiagramField, Page};
use super::section::Section;
use crate::inspect::{FieldRole, ROW_BYTES, is_in_row, row_words};

pub(super) static SECTION: Section = Section {
    path: "descriptors",
    kind: "descriptor",
    title: "Descriptors",
    summary: "The dwords that describe a buffer, an image, a sampler or a kernel. Paste some to see their fields.",
    topics: &[Topic::Descriptor],
    overview,
    member,
};

static STRUCTURES: [(&str, &Structure); 4] = [
    ("buffer_descriptor", &BUFFER_DESCRIPTOR),
    ("image_descriptor", &IMAGE_DESCRIPTOR),
    ("sampler_descriptor", &SAMPLER_DESCRIPTOR),
    ("kernel_descriptor", &KERNEL_DESCRIPTOR),
];

fn named(name: &str) -> Option<(&'static str, &'static Structure)> {
    STRUCTURES.iter().copied().find(|known| known.0 == name)
}

fn having(structure: &Structure) -> Processors {
    structure.fields.iter().map(|field| field.processors).collect()
}

fn overview(page: &mut Page, _: Option<Target>) {
    page.table_head(&["Descriptor", "Dwords", "What it is"]);
    for (name, structure) in STRUCTURES {
        let title = SECTION.link(&format!("`{name}`"), name);
        page.row(&[&title, &(structure.size / 4).to_string(), meaning(Topic::Descriptor, name)]);
    }
}

fn member(name: &str, target: Option<Target>) -> Option<Page> {
    let (name, structure) = named(name)?;
    let (mut page, having) =
        (Page::new(&format!("`{name}`"), meaning(Topic::Descriptor, name)), having(structure));
    page.fact("Processors", &names(having));
    let asked = target.map(|target| target.processor);
    if let Some(lacking) = asked.filter(|asked| !having.contains(asked)) {
        page.warning(&format!("{} has no such descriptor.", lacking.name));
    }
    let usual = having.iter().filter(|processor| processor.is_usual_column).last();
    let chosen = asked.filter(|asked| having.contains(asked)).or(usual)?;
    page.heading(&format!("Fields on {}", chosen.name));
    for first in availability::series().filter(|first| having.contains(first)) {
        let route = format!("reference/{}/{name}?processor={}", SECTION.path, first.name);
        page.tab(first.series == chosen.series, &link(first.series, &route));
    }
    let blocks = fields(structure, chosen, None).blocks;
    page.blocks.push(Block::Reading(DescriptorFields {
        name,
        processor: chosen.name,
        dwords: structure.size / 4,
        blocks,
    }));
    Some(page)
}

/// The fields of a descriptor, with the values that some hex gives them. The error is a sentence.
pub fn read_descriptor(name: &str, target: Target, text: &str) -> Result<Page, String> {
    let (_, structure) = named(name).ok_or("There is no such descriptor.")?;
    let mut bytes = pasted_bytes(text, structure.size)?;
    let missing = structure.size - bytes.len();
    bytes.resize(structure.size, 0);
    let mut page = fields(structure, target.processor, (missing < structure.size).then_some(&bytes));
    if (1..structure.size).contains(&missing) {
        let note = format!("This lacks {}, for which zeros stand in.", counted(missing as u64, "byte"));
        page.blocks.insert(0, Block::Warnings(vec![note.as_str().into()]));
    }
    Ok(page)
}

/// The importer would not do: it takes hex for code, and picks the byte order that decodes best.
fn pasted_bytes(text: &str, size: usize) -> Result<Vec<u8>, String> {
    let words = text.split(|letter: char| letter.is_whitespace() || ",;{}[]".contains(letter));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take(size + 1));
    let digits = |word: &str| word.trim_start_matches("0x").trim_start_matches("0X").to_owned();
    let are_bytes = words.len() > size / 4 && words.iter().all(|word| digits(word).len() <= 2);
    let mut bytes = Vec::new();
    for word in words {
        let digits = digits(word);
        let length = if are_bytes { 1 } else { 4 * digits.len().div_ceil(8) };
        let number = u64::from_str_radix(&digits, 16).ok().filter(|_| matches!(digits.len(), 1..=8 | 16));
        let number = number.ok_or_else(|| format!("\"{}\" is not a dword in hex.", excerpt(word)))?;
        bytes.extend(&number.to_le_bytes()[..length]);
    }
    if bytes.len() > size {
        Err(format!("This is too long: the descriptor has {} dwords.", size / 4))
    } else {
        Ok(bytes)
    }
}

fn fields(structure: &Structure, processor: &Processor, bytes: Option<&[u8]>) -> Page {
    let mut all = Vec::from_iter(structure.on(processor).filter(|field| field.width > 0));
    all.sort_by_key(|field| field.low);
    let mut page = Page { blocks: Vec::new() };
    let value = |field: &KernelField| bytes.map(|bytes| shown(field, field.get(bytes), processor));
    let zeros = vec![0; structure.size];
    for start in (0..structure.size).step_by(ROW_BYTES) {
        let content = bytes.unwrap_or(&zeros);
        if all.iter().any(|field| is_in_row(field, start)) || content[start..][..ROW_BYTES] != [0; ROW_BYTES]
        {
            // The table has the values of flags, which their boxes have no room for.
            let label = |field: &KernelField| {
                (value(field).filter(|_| field.width > 1).unwrap_or_default(), role(field), None)
            };
            let mut words = row_words(&all, (content, start), "other", &label);
            for field in words.iter_mut().flatten().filter(|_| bytes.is_none()) {
                field.bits = ".".repeat(field.bits.len());
            }
            let processors = format!("Dwords {} and {}", start / 4, start / 4 + 1);
            page.diagram(Diagram {
                processors,
                caption: String::new(),
                code: None,
                words: DiagramField::words(words),
            });
        }
    }
    let cells = |[name, place, value, meaning]: [&str; 4]| {
        Vec::from_iter(
            [name, place].into_iter().chain(bytes.map(|_| value)).chain([meaning]).map(str::to_owned),
        )
    };
    let head = cells(["Field", "Bits", "Value", "Meaning"]);
    page.table_head(&Vec::from_iter(head.iter().map(String::as_str)));
    for field in all {
        let [name, value] = [field.name, &value(field).unwrap_or_default()].map(|text| format!("`{text}`"));
        let row = cells([&name, &place(field), &value, field.meaning]);
        page.row(&Vec::from_iter(row.iter().map(String::as_str)));
    }
    page
}

fn shown(field: &KernelField, bits: u64, processor: &Processor) -> String {
    let KernelField { names, plus, shift, is_signed, is_hex, width, .. } = *field;
    if let Some(symbol) = names.and_then(|names| names.by_value(bits as u32, processor)) {
        return symbol.name.to_owned();
    }
    let is_negative = is_signed && bits >> (width - 1) == 1;
    let (sign, size) = if is_negative { ("-", field.max() - bits + 1) } else { ("", bits + u64::from(plus)) };
    match shift {
        ..0 => format!("{sign}{}", size as f64 * 2f64.powi(shift.into())),
        _ if is_hex => format!("{sign}{:#x}", size << shift),
        _ => format!("{sign}{}", size << shift),
    }
}

fn place(field: &KernelField) -> String {
    let (low, high) = (field.low, field.low + u16::from(field.width) - 1);
    match (low / 32, high / 32) {
        (dword, _) if low == high => format!("dword {dword}, bit {}", low % 32),
        (dword, last) if dword == last => format!("dword {dword}, {}:{}", high % 32, low % 32),
        (dword, last) => format!("dword {dword}, bit {} to dword {last}, bit {}", low % 32, high % 32),
    }
}

/// It only chooses a colour: for addresses, for choices, for numbers and for flags.
fn role(field: &KernelField) -> FieldRole {
    match field {
        _ if field.is_hex => FieldRole::Literal,
        _ if field.names.is_some() => FieldRole::Source1,
        _ if field.width > 2 => FieldRole::Destination,
        _ => FieldRole::Modifier,
    }
}
