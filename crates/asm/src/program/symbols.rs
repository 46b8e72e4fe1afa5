//! The symbol table, and expressions that wait for symbols to be defined.
//!
//! A name can be set again, and a listing can repeat a label. So expressions refer to one
//! definition, not to a name, and a definition never changes once an expression holds it.

use std::sync::atomic::{AtomicU64, Ordering};

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::names::Names;
use gfxasm_codec::syntax::expression::{Operator, Symbols};

use super::evaluate::{Evaluator, Stage};
use super::limits::{MAX_DEFERRED, MAX_EVALUATION_STEPS, exceeded};
use super::relocation::Specifier;
use super::terms::Expression;

pub(super) type SymbolId = u32;
pub(super) type NodeId = u32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Term {
    Constant(i64),
    Symbol(SymbolId, Option<Specifier>),
    Node(NodeId),
}

pub(super) struct Node {
    pub operator: Operator,
    pub sides: [Term; 2],
}

/// A place in the program, before layout.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub row: u32,
    /// Bytes into that row.
    pub inside: u32,
    /// Numbers a run of rows with known sizes, in which distances are known before layout.
    pub stretch: u32,
    pub stretch_offset: u32,
    pub scope: Scope,
}

/// Tells apart the shaders of a listing, which may use the same labels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scope {
    /// How many headers came before.
    pub part: u32,
    /// How many instructions that end a program came before.
    pub ends: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Definition {
    Undefined,
    Constant(i64),
    Label(Place),
    Expression(NodeId),
}

pub(super) struct Symbol {
    /// Its number among the table's names.
    name: u32,
    pub definition: Definition,
    pub line: u32,
    is_held: bool,
    /// For an expression: a label or undefined symbol in it, which saves evaluating it in vain.
    blocker: Option<SymbolId>,
}

#[derive(Clone, Copy, Default)]
struct Name {
    latest: Option<SymbolId>,
    /// The definition that is still to come, if something refers to it.
    coming: Option<SymbolId>,
    is_global: bool,
}

/// A reference in a listing to a label that is defined before it and may be defined again after it.
struct Choice {
    reference: SymbolId,
    candidates: [SymbolId; 2],
    scope: Scope,
}

#[derive(Default)]
pub(super) struct SymbolTable {
    names: Names,
    /// For each of those names.
    uses: Vec<Name>,
    symbols: Vec<Symbol>,
    nodes: Vec<Node>,
    choices: Vec<Choice>,
    pub labels_may_repeat: bool,
    /// Evaluation steps taken before layout.
    steps: AtomicU64,
}

impl SymbolTable {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id as usize]
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn size(&self) -> usize {
        self.symbols.len() + self.nodes.len()
    }

    /// How many more steps evaluation may take. Each stored operator earns a few.
    pub fn steps_left(&self) -> u64 {
        (MAX_EVALUATION_STEPS + 4 * self.nodes.len() as u64)
            .saturating_sub(self.steps.load(Ordering::Relaxed))
    }

    pub fn name(&self, id: SymbolId) -> &str {
        self.names.name(self.symbol(id).name)
    }

    fn latest(&self, name: &str) -> Option<SymbolId> {
        self.uses[self.names.find(name)? as usize].latest
    }

    fn number(&mut self, name: &str) -> u32 {
        let (number, is_new) = self.names.add(name);
        if is_new {
            self.uses.push(Name::default());
        }
        number
    }

    /// The latest definition of a name.
    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.latest(name).map(|id| self.symbol(id))
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.get(name).is_some_and(|symbol| match symbol.definition {
            Definition::Expression(node) => self
                .early(|evaluator| evaluator.value(Term::Node(node)).is_ok_and(|value| value.is_defined())),
            _ => true,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let defined =
            self.symbols.iter().filter(|symbol| !matches!(symbol.definition, Definition::Undefined));
        defined.map(|symbol| self.names.name(symbol.name))
    }

    pub fn is_global(&self, id: SymbolId) -> bool {
        self.uses[self.symbol(id).name as usize].is_global
    }

    pub fn make_global(&mut self, name: &str) {
        let name = self.number(name);
        self.uses[name as usize].is_global = true;
    }

    pub fn define_label(&mut self, name: &str, place: Place, line: u32, span: Span) -> Fallible<()> {
        let may_repeat = self.labels_may_repeat || name.bytes().all(|byte| byte.is_ascii_digit());
        let name = self.number(name);
        if !may_repeat {
            self.check_not_a_label(name, span)?;
        }
        self.define_numbered(name, Definition::Label(place), line);
        Ok(())
    }

    pub fn assign(&mut self, name: &str, value: Expression, line: u32, span: Span) -> Fallible<()> {
        let (term, name) = (value.term, self.number(name));
        self.check_not_a_label(name, span)?;
        let definition = match term {
            Term::Constant(value) => Definition::Constant(value),
            Term::Node(node) => Definition::Expression(node),
            Term::Symbol(..) => {
                Definition::Expression(self.add_node(Operator::Add, [term, Term::Constant(0)]))
            }
        };
        let id = self.define_numbered(name, definition, line);
        self.symbols[id as usize].blocker = value.blocker;
        Ok(())
    }

    fn check_not_a_label(&self, name: u32, span: Span) -> Fallible<()> {
        match self.uses[name as usize].latest.map(|id| self.symbol(id)) {
            Some(Symbol { definition: Definition::Label(_), line, .. }) => {
                let message =
                    format!("`{}` is already a label, on line {}", excerpt(self.names.name(name)), line + 1);
                Err(Diagnostic::error(Kind::Symbol, span, message).with_help(
                    "in a macro or repeat, use a numeric label such as `1:`, or end the name with `\\@`",
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn define(&mut self, name: &str, definition: Definition, line: u32) {
        let name = self.number(name);
        self.define_numbered(name, definition, line);
    }

    fn define_numbered(&mut self, name: u32, definition: Definition, line: u32) -> SymbolId {
        let entry = &mut self.uses[name as usize];
        let reusable = entry.latest.filter(|&id| !self.symbols[id as usize].is_held);
        let id = entry.coming.take().or(reusable).unwrap_or_else(|| add_symbol(&mut self.symbols, name));
        entry.latest = Some(id);
        let symbol = &mut self.symbols[id as usize];
        (symbol.definition, symbol.line, symbol.blocker) = (definition, line, None);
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
        let mut evaluator = Evaluator::new(self, Stage::Reading);
        let answer = ask(&mut evaluator);
        self.steps.fetch_add(evaluator.steps, Ordering::Relaxed);
        answer
    }

    /// Binds each reference to a repeated label to the definition in its own shader.
    pub fn settle_choices(&mut self) {
        for Choice { reference, candidates, scope } in std::mem::take(&mut self.choices) {
            let labels = candidates.into_iter().filter_map(|id| match self.symbol(id).definition {
                Definition::Label(place) if place.scope.part == scope.part => Some(place),
                _ => None,
            });
            if let Some(place) = labels.min_by_key(|place| place.scope.ends.abs_diff(scope.ends)) {
                self.symbols[reference as usize].definition = Definition::Label(place);
            }
        }
    }

    /// The label or undefined symbol that a symbol's value waits for, if one is known.
    pub fn blocker_of(&self, id: SymbolId) -> Option<SymbolId> {
        if self.blocks(id) { Some(id) } else { self.symbol(id).blocker }
    }

    fn blocks(&self, id: SymbolId) -> bool {
        matches!(self.symbol(id).definition, Definition::Label(_) | Definition::Undefined)
    }

    pub fn add_node(&mut self, operator: Operator, sides: [Term; 2]) -> NodeId {
        self.nodes.push(Node { operator, sides });
        self.nodes.len() as NodeId - 1
    }

    fn hold(&mut self, id: SymbolId) -> SymbolId {
        self.symbols[id as usize].is_held = true;
        id
    }

    fn coming(&mut self, name: &str) -> SymbolId {
        let name = self.number(name);
        let id = *self.uses[name as usize].coming.get_or_insert_with(|| add_symbol(&mut self.symbols, name));
        self.hold(id)
    }

    pub fn reference(&mut self, name: &str, here: Place, span: Span) -> Fallible<SymbolId> {
        if name == "." {
            let name = self.number(name);
            let id = add_symbol(&mut self.symbols, name);
            self.symbols[id as usize].definition = Definition::Label(here);
            return Ok(id);
        }
        let numeric = name.strip_suffix(['b', 'f']).filter(|digits| digits.parse::<u64>().is_ok());
        let latest = self.latest(numeric.unwrap_or(name));
        Ok(match (latest, numeric) {
            (_, Some(digits)) if name.ends_with('f') => self.coming(digits),
            (None, Some(digits)) => {
                return Err(Diagnostic::error(
                    Kind::Symbol,
                    span,
                    format!("no label `{digits}:` comes before this"),
                ));
            }
            (None, None) => self.coming(name),
            (Some(id), None)
                if self.labels_may_repeat && matches!(self.symbol(id).definition, Definition::Label(_)) =>
            {
                let candidates = [self.hold(id), self.coming(name)];
                let name = self.symbol(id).name;
                let reference = add_symbol(&mut self.symbols, name);
                self.choices.push(Choice { reference, candidates, scope: here.scope });
                reference
            }
            (Some(id), _) => self.hold(id),
        })
    }
}

fn add_symbol(symbols: &mut Vec<Symbol>, name: u32) -> SymbolId {
    symbols.push(Symbol { name, definition: Definition::Undefined, line: 0, is_held: false, blocker: None });
    symbols.len() as SymbolId - 1
}

/// As in LLVM, an operand that depends on a label is never a constant, so it always takes a literal.
impl Symbols for SymbolTable {
    fn constant(&self, name: &str) -> Option<i64> {
        let symbol = self.get(name)?;
        match symbol.definition {
            Definition::Constant(value) => Some(value),
            Definition::Expression(_) if symbol.blocker.is_some_and(|blocker| self.blocks(blocker)) => None,
            Definition::Expression(node) => {
                let value = self.early(|evaluator| evaluator.value(Term::Node(node))).ok()?;
                value.constant().filter(|_| !value.uses_labels)
            }
            Definition::Label(_) | Definition::Undefined => None,
        }
    }
}

pub(super) fn check_size(count: usize, span: Span) -> Fallible<()> {
    if count < MAX_DEFERRED {
        return Ok(());
    }
    Err(exceeded(span, "there are too many symbols and values that depend on them", MAX_DEFERRED.to_string()))
}
