//! Makes the symbols of an object file from a program's names.

use foldhash::HashMap;
use gfxasm_codec::diagnostic::Span;
use gfxasm_object::module::{Home, STB_GLOBAL, STB_GNU_UNIQUE, STB_LOCAL, STB_WEAK, STT_FILE, Symbol};

use crate::parsed::Parsed;
use crate::report::Report;
use crate::symbols::{
    Attributes, Binding, Definition, Entry, Evaluator, Failure, SymbolId, Term, Value, is_numeric,
};
use crate::vocabulary::stronger_type;

/// Aliases of aliases beyond this many are taken to have no size.
const LONGEST_CHAIN: usize = 64;

pub(super) struct Symbols<'a, 'e> {
    pub all: Vec<Symbol<'a>>,
    parsed: &'a Parsed,
    evaluator: Evaluator<'e>,
    report: &'e mut Report,
    /// For each name, its attributes, and its definition with the symbol for that.
    named: Vec<(Attributes, Option<SymbolId>, Option<usize>)>,
    /// The symbols for definitions that a later one has taken the name of.
    earlier: HashMap<SymbolId, usize>,
}

impl<'a, 'e> Symbols<'a, 'e> {
    pub fn new(parsed: &'a Parsed, evaluator: Evaluator<'e>, report: &'e mut Report) -> Self {
        let file = |name: &'a String| Symbol {
            name: name.into(),
            home: Home::Absolute,
            kind: STT_FILE,
            ..Symbol::default()
        };
        let all = parsed.declarations.file_names.iter().map(file).collect();
        let named = parsed.symbols.entries().map(|entry| (entry.attributes, entry.symbol, None)).collect();
        let mut symbols = Symbols { all, parsed, evaluator, report, named, earlier: HashMap::default() };
        for (place, entry) in parsed.symbols.entries().enumerate().filter(|(_, entry)| is_listed(entry)) {
            symbols.named[place].2 = symbols.add(entry.name, entry.symbol, entry.attributes, false);
        }
        symbols
    }

    /// The symbol for a definition, which is made if it has none.
    pub fn of_definition(&mut self, id: SymbolId) -> Option<usize> {
        let (place, name) =
            (self.parsed.symbols.store.symbol(id).name as usize, self.parsed.symbols.name(id));
        let (attributes, latest, known) = self.named[place];
        if latest == Some(id) {
            self.named[place].2 = known.or_else(|| self.add(name, latest, attributes, true));
            return self.named[place].2;
        }
        let index = self
            .earlier
            .get(&id)
            .copied()
            .or_else(|| self.add(name, Some(id), Attributes::default(), true))?;
        self.earlier.insert(id, index);
        Some(index)
    }

    pub fn of_name(&mut self, name: &str) -> Option<usize> {
        let (_, definition, known) = self.named[self.parsed.symbols.place_of(name)?];
        known.or_else(|| self.of_definition(definition?))
    }

    /// Nothing if it stands for a symbol that is not defined, or has an error.
    fn add(
        &mut self,
        name: &'a str,
        id: Option<SymbolId>,
        attributes: Attributes,
        is_temporary: bool,
    ) -> Option<usize> {
        let defined = id
            .filter(|&id| !matches!(self.parsed.symbols.store.symbol(id).definition, Definition::Undefined));
        let mut symbol = Symbol {
            name: name.into(),
            kind: attributes.kind,
            visibility: attributes.visibility,
            is_temporary,
            ..Symbol::default()
        };
        let mut size = attributes.size.map(|term| (term, attributes.size_span));
        match (defined, attributes.room) {
            (Some(id), _) => {
                let span = self.parsed.symbols.store.symbol(id).statement.unwrap_or_default().span;
                let value = self.value(Term::Symbol(id, None), span)?;
                (symbol.home, symbol.value) = match (value.plus, value.minus) {
                    (None, None) => (Home::Absolute, value.addend as u64),
                    (Some(address), None) => {
                        let (section, offset) = address.location?;
                        let base = self.attributes_of(address.symbol);
                        symbol.kind = stronger_type(symbol.kind, base.kind);
                        size = size
                            .or_else(|| self.inherited_size(id))
                            .or(base.size.map(|term| (term, base.size_span)));
                        (Home::Section(section as usize), value.addend.wrapping_add(offset.into()) as u64)
                    }
                    _ => return self.fail(value.failure(), span),
                };
            }
            (None, Some((home, alignment))) => (symbol.home, symbol.value) = (home, alignment.into()),
            (None, None) => {}
        }
        if let Some((term, span)) = size {
            let value = self.value(term, span)?;
            symbol.size = value.constant().or_else(|| self.fail(value.failure(), span))? as u64;
        }
        symbol.binding = match attributes.binding {
            Some(Binding::Local) => STB_LOCAL,
            Some(Binding::Global) => STB_GLOBAL,
            Some(Binding::Weak) => STB_WEAK,
            Some(Binding::Unique) => STB_GNU_UNIQUE,
            None if defined.is_some() => STB_LOCAL,
            None => STB_GLOBAL,
        };
        self.all.push(symbol);
        Some(self.all.len() - 1)
    }

    fn attributes_of(&self, id: SymbolId) -> Attributes {
        self.named[self.parsed.symbols.store.symbol(id).name as usize].0
    }

    /// The size of the first symbol that has one, along a chain of symbols that are each set to the next.
    fn inherited_size(&self, id: SymbolId) -> Option<(Term, Span)> {
        let store = &self.parsed.symbols.store;
        let next = |&id: &SymbolId| {
            let Definition::Expression(node) = store.symbol(id).definition else { return None };
            if let [Term::Symbol(next, None), Term::Constant(0)] = store.node(node).sides {
                Some(next)
            } else {
                None
            }
        };
        let mut chain =
            std::iter::successors(next(&id), next).take(LONGEST_CHAIN).map(|id| self.attributes_of(id));
        chain.find_map(|attributes| Some((attributes.size?, attributes.size_span)))
    }

    fn value(&mut self, term: Term, span: Span) -> Option<Value> {
        self.evaluator.value(term).map_or_else(|failure| self.fail(failure, span), Some)
    }

    fn fail<T>(&mut self, failure: Failure, span: Span) -> Option<T> {
        self.report.add(self.parsed.symbols.explain(failure, span));
        None
    }
}

/// Whether an object file names it even if no relocation does.
fn is_listed(entry: &Entry) -> bool {
    let Attributes { binding, visibility, kind, .. } = entry.attributes;
    let is_described = binding.is_some() || visibility != 0 || kind != 0;
    let is_temporary = entry.name.starts_with(".L") || entry.name == "." || is_numeric(entry.name);
    (entry.symbol.is_some() || is_described) && !is_temporary && !entry.is_predefined
}
