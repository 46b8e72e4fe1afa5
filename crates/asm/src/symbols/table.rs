//! The names of symbols, and what each means at the line being read.

use foldhash::fast::RandomState;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::expression::{Operator, Symbols};
use gfxasm_object::module::Home;
use indexmap::IndexMap;

use super::evaluate::{Evaluator, Failure, Stage};
use super::store::{Definition, Place, Store, Symbol, SymbolId, Term};
use crate::limits::{check_deferred, too_many_steps};
use crate::source::Statement;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    Local,
    Global,
    Weak,
    Unique,
}

/// What directives have said about a name. All but the binding and the type is kept only for an object file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub binding: Option<Binding>,
    pub visibility: u8,
    /// The ELF type.
    pub kind: u8,
    pub size: Option<Term>,
    pub size_span: Span,
    /// Where a linker is to find room for it, and the alignment.
    pub room: Option<(Home, u32)>,
}

/// A name as an object file sees it.
pub(crate) struct Entry<'a> {
    pub name: &'a str,
    /// Its last definition, or else the one that something waits for.
    pub symbol: Option<SymbolId>,
    pub attributes: Attributes,
    /// Whether it is one of the assembler's own.
    pub is_predefined: bool,
}

#[derive(Clone, Copy, Default)]
struct Name {
    latest: Option<SymbolId>,
    /// The definition that is still to come, if something refers to it.
    coming: Option<SymbolId>,
    /// Its place among the table's attributes, if it has any.
    attributes: Option<u32>,
    /// Set by `.equiv`.
    is_final: bool,
    is_predefined: bool,
}

#[derive(Default)]
pub(crate) struct SymbolTable {
    names: IndexMap<Box<str>, Name, RandomState>,
    attributes: Vec<Attributes>,
    pub store: Store,
}

impl SymbolTable {
    pub fn name(&self, id: SymbolId) -> &str {
        self.name_at(self.store.symbol(id).name)
    }

    fn name_at(&self, index: u32) -> &str {
        self.names.get_index(index as usize).map_or("", |entry| entry.0)
    }

    fn index(&mut self, name: &str) -> u32 {
        self.names
            .get_index_of(name)
            .unwrap_or_else(|| self.names.insert_full(name.into(), Name::default()).0) as u32
    }

    /// The latest definition of a name.
    pub fn get(&self, name: &str) -> Option<&Symbol> {
        Some(self.store.symbol(self.names.get(name)?.latest?))
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.get(name).is_some_and(|symbol| match symbol.definition {
            Definition::Expression(node) => self
                .early(|evaluator| evaluator.value(Term::Node(node)).is_ok_and(|value| value.is_defined())),
            _ => true,
        })
    }

    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|entry| entry.1.latest.is_some()).map(|entry| &**entry.0)
    }

    /// Whether an object file would name this definition: it is the last of its name, which is no `.L` one.
    pub fn is_written_out(&self, id: SymbolId) -> bool {
        self.names[self.store.symbol(id).name as usize].latest == Some(id) && !self.name(id).starts_with(".L")
    }

    /// Whether a linker may put another definition in its place.
    pub fn is_global(&self, id: SymbolId) -> bool {
        let attributes = self.names[self.store.symbol(id).name as usize].attributes;
        attributes
            .and_then(|at| self.attributes[at as usize].binding)
            .is_some_and(|binding| binding != Binding::Local)
    }

    pub fn attributes_mut(&mut self, name: &str) -> &mut Attributes {
        let index = self.index(name);
        let at = *self.names[index as usize].attributes.get_or_insert_with(|| {
            self.attributes.push(Attributes::default());
            self.attributes.len() as u32 - 1
        });
        &mut self.attributes[at as usize]
    }

    /// Every name, in the order in which the source first has it.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.names.iter().map(|(name, entry)| Entry {
            name,
            symbol: entry.latest.or(entry.coming),
            attributes: entry.attributes.map_or(Attributes::default(), |at| self.attributes[at as usize]),
            is_predefined: entry.is_predefined,
        })
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let statements = self.store.symbols.iter_mut().filter_map(|symbol| symbol.statement.as_mut());
        let sizes = self.attributes.iter_mut().map(|attributes| &mut attributes.size_span);
        statements.map(|statement| &mut statement.span).chain(sizes)
    }

    /// The place of a name among the [`entries`](Self::entries).
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(name)
    }

    pub fn bind(&mut self, name: &str, binding: Binding, span: Span) -> Fallible<()> {
        let earlier = self.attributes_mut(name).binding.replace(binding);
        if binding == Binding::Weak || earlier.is_none_or(|earlier| earlier == binding) {
            return Ok(());
        }
        Err(Diagnostic::error(
            Kind::Symbol,
            span,
            format!("`{}` was given another binding before", excerpt(name)),
        ))
    }

    pub fn define_label(
        &mut self,
        name: &str,
        place: Place,
        statement: Statement,
        span: Span,
    ) -> Fallible<()> {
        check_deferred(self.store.size(), span)?;
        let index = self.index(name);
        if !is_numeric(name) {
            self.check_open(index, span)?;
        }
        self.define_indexed(index, Definition::Label(place), Some(statement));
        Ok(())
    }

    /// `blocker` is that of the expression which gave `term`.
    pub fn assign(
        &mut self,
        name: &str,
        term: Term,
        blocker: Option<SymbolId>,
        statement: Statement,
        span: Span,
    ) -> Fallible<()> {
        check_deferred(self.store.size(), span)?;
        let index = self.index(name);
        self.check_open(index, span)?;
        let definition = match term {
            Term::Constant(value) => Definition::Constant(value),
            Term::Node(node) => Definition::Expression(node),
            Term::Symbol(..) => {
                Definition::Expression(self.store.add_node(Operator::Add, [term, Term::Constant(0)]))
            }
        };
        let id = self.define_indexed(index, definition, Some(statement));
        self.store.symbol_mut(id).blocker = blocker;
        Ok(())
    }

    /// Forbids setting the name again.
    pub fn make_final(&mut self, name: &str) {
        let index = self.index(name);
        self.names[index as usize].is_final = true;
    }

    fn check_open(&self, index: u32, span: Span) -> Fallible<()> {
        let Name { latest: Some(id), is_final, .. } = self.names[index as usize] else { return Ok(()) };
        let (symbol, name) = (self.store.symbol(id), || excerpt(self.name_at(index)));
        let line = symbol.statement.map_or(0, |statement| statement.line + 1);
        match symbol.definition {
            Definition::Label(_) => Err(Diagnostic::error(
                Kind::Symbol,
                span,
                format!("`{}` is already a label, on line {line}", name()),
            )
            .with_help("in a macro or repeat, use a numeric label such as `1:`, or end the name with `\\@`")),
            _ if is_final => Err(Diagnostic::error(
                Kind::Symbol,
                span,
                format!("`{}` was set for good by `.equiv`, on line {line}", name()),
            )),
            _ => Ok(()),
        }
    }

    /// Sets one of the assembler's own symbols.
    pub fn predefine(&mut self, name: &str, value: i64) {
        let index = self.index(name);
        self.names[index as usize].is_predefined = true;
        self.define_indexed(index, Definition::Constant(value), None);
    }

    /// Sets a symbol for the caller, as if a line before the first did.
    pub fn define_outside(&mut self, name: &str, value: i64) {
        let index = self.index(name);
        self.define_indexed(index, Definition::Constant(value), None);
    }

    fn define_indexed(
        &mut self,
        index: u32,
        definition: Definition,
        statement: Option<Statement>,
    ) -> SymbolId {
        let name = &mut self.names[index as usize];
        let reusable = name.latest.filter(|&id| !self.store.symbol(id).is_held);
        let id = name.coming.take().or(reusable).unwrap_or_else(|| self.store.add_symbol(index));
        name.latest = Some(id);
        let symbol = self.store.symbol_mut(id);
        (symbol.definition, symbol.statement, symbol.blocker) = (definition, statement, None);
        id
    }

    /// The value of a term, if the lines so far determine it. It may be a distance between labels.
    pub fn early_value(&self, term: Term) -> Option<i64> {
        match term {
            Term::Constant(value) => Some(value),
            _ => self.early(|evaluator| evaluator.value(term).ok()?.constant()),
        }
    }

    /// How far the address in a term is from a place, if the lines so far determine it.
    pub fn early_distance(&self, from: Place, to: Term) -> Option<i64> {
        let value = self.early(|evaluator| evaluator.value(to)).ok().filter(|value| value.minus.is_none())?;
        let (stretch, offset) = value.plus?.location?;
        let distance = i64::from(offset) - i64::from(from.stretch_offset);
        (stretch == from.stretch).then(|| value.addend.wrapping_add(distance))
    }

    fn early<T>(&self, ask: impl FnOnce(&mut Evaluator) -> T) -> T {
        let mut evaluator = Evaluator::new(&self.store, Stage::Reading);
        let answer = ask(&mut evaluator);
        self.store.spend_steps(evaluator.steps);
        answer
    }

    /// The definition that a name in an expression stands for, which may be still to come.
    pub fn reference(&mut self, name: &str, here: Place, span: Span) -> Fallible<SymbolId> {
        let numeric = name.strip_suffix(['b', 'f']).filter(|digits| is_numeric(digits));
        let index = self.index(numeric.unwrap_or(name));
        if name == "." {
            let id = self.store.add_symbol(index);
            self.store.symbol_mut(id).definition = Definition::Label(here);
            return Ok(id);
        }
        let entry = &mut self.names[index as usize];
        let id = match (entry.latest, numeric) {
            (None, Some(digits)) if name.ends_with('b') => {
                return Err(Diagnostic::error(
                    Kind::Symbol,
                    span,
                    format!("no label `{}:` comes before this", excerpt(digits)),
                ));
            }
            (Some(id), _) if numeric.is_none() || name.ends_with('b') => id,
            _ => *entry.coming.get_or_insert_with(|| self.store.add_symbol(index)),
        };
        self.store.symbol_mut(id).is_held = true;
        Ok(id)
    }

    /// Words a failure to evaluate the expression at `span`.
    pub fn explain(&self, failure: Failure, span: Span) -> Box<Diagnostic> {
        let message = match failure {
            Failure::Circular => "this depends on a symbol that is defined by itself".to_owned(),
            Failure::Undefined(symbol) => format!("`{}` is not defined", excerpt(self.name(symbol))),
            Failure::NotLinear => {
                "this needs the address of a label; only distances within one section are known".to_owned()
            }
            Failure::DividesByZero => "this divides by zero".to_owned(),
            Failure::TooLong => return too_many_steps(span),
        };
        Diagnostic::error(Kind::Symbol, span, message)
    }
}

/// Whether it is the name of a label such as `1:`, which may be defined again and again.
pub(crate) fn is_numeric(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// As in LLVM, an operand that depends on a label is never a constant, so it always takes a literal.
impl Symbols for SymbolTable {
    fn constant(&self, name: &str) -> Option<i64> {
        let symbol = self.get(name)?;
        match symbol.definition {
            Definition::Constant(value) => Some(value),
            Definition::Expression(_) if symbol.blocker.is_some_and(|blocker| self.store.blocks(blocker)) => {
                None
            }
            Definition::Expression(node) => {
                let value = self.early(|evaluator| evaluator.value(Term::Node(node))).ok()?;
                value.constant().filter(|_| !value.uses_labels)
            }
            Definition::Label(_) | Definition::Undefined => None,
        }
    }
}
