//! The definitions and operators that stored expressions are made of.
//!
//! A name can be set again. So expressions refer to one definition, not to a name, and a definition
//! never changes once an expression holds it.

use std::sync::atomic::{AtomicU64, Ordering};

use gfxasm_codec::syntax::expression::Operator;
use gfxasm_object::RelocationType;

use crate::limits::MAX_EVALUATION_STEPS;
use crate::source::Statement;

pub(crate) type SymbolId = u32;
pub(crate) type NodeId = u32;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Term {
    Constant(i64),
    Symbol(SymbolId, Option<RelocationType>),
    Node(NodeId),
}

pub(crate) struct Node {
    pub operator: Operator,
    pub sides: [Term; 2],
}

/// A place in the program, before layout.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub row: u32,
    /// Bytes into that row.
    pub inside: u32,
    /// Numbers a run of rows with known sizes, in which distances are known before layout.
    pub stretch: u32,
    pub stretch_offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Definition {
    Undefined,
    Constant(i64),
    Label(Place),
    Expression(NodeId),
}

pub(crate) struct Symbol {
    /// Its index among the table's names.
    pub name: u32,
    pub definition: Definition,
    /// The one that defines it. The assembler's own symbols have none.
    pub statement: Option<Statement>,
    pub is_held: bool,
    /// For an expression: a label or undefined symbol in it, which saves evaluating it in vain.
    pub blocker: Option<SymbolId>,
}

#[derive(Default)]
pub(crate) struct Store {
    pub symbols: Vec<Symbol>,
    nodes: Vec<Node>,
    /// Evaluation steps taken before layout.
    steps: AtomicU64,
}

impl Store {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id as usize]
    }

    pub fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id as usize]
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn size(&self) -> usize {
        self.symbols.len() + self.nodes.len()
    }

    pub fn add_symbol(&mut self, name: u32) -> SymbolId {
        self.symbols.push(Symbol {
            name,
            definition: Definition::Undefined,
            statement: None,
            is_held: false,
            blocker: None,
        });
        self.symbols.len() as SymbolId - 1
    }

    pub fn add_node(&mut self, operator: Operator, sides: [Term; 2]) -> NodeId {
        self.nodes.push(Node { operator, sides });
        self.nodes.len() as NodeId - 1
    }

    /// How many more steps evaluation may take. Each stored operator earns a few.
    pub fn steps_left(&self) -> u64 {
        (MAX_EVALUATION_STEPS + 4 * self.nodes.len() as u64)
            .saturating_sub(self.steps.load(Ordering::Relaxed))
    }

    pub fn spend_steps(&self, steps: u64) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
    }

    /// The label or undefined symbol that a symbol's value waits for, if one is known.
    pub fn blocker_of(&self, id: SymbolId) -> Option<SymbolId> {
        if self.blocks(id) { Some(id) } else { self.symbol(id).blocker }
    }

    pub fn blocks(&self, id: SymbolId) -> bool {
        matches!(self.symbol(id).definition, Definition::Label(_) | Definition::Undefined)
    }
}
