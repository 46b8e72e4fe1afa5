//! Follows a stored expression to a number, or to a symbol and an addend.

use foldhash::HashMap;
use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::syntax::expression::Operator;
use gfxasm_object::RelocationType;

use super::store::{Definition, NodeId, Place, Store, SymbolId, Term};

pub(crate) enum Stage<'a> {
    /// Only labels in one stretch have a known distance.
    Reading,
    /// Gives the section and offset of a place.
    LaidOut(&'a dyn Fn(Place) -> (u32, u32)),
}

/// The address of a symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    pub symbol: SymbolId,
    pub specifier: Option<RelocationType>,
    /// A section or stretch and the offset in it, unless the symbol is undefined.
    pub location: Option<(u32, u32)>,
    /// The symbol that was set to this address and named in its place, and how far past it that lies.
    pub alias: Option<(SymbolId, i64)>,
}

/// `plus - minus + addend`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Value {
    pub plus: Option<Address>,
    pub minus: Option<Address>,
    pub addend: i64,
    pub uses_labels: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Failure {
    Circular,
    Undefined(SymbolId),
    /// Arithmetic on addresses that no linker could finish.
    NotLinear,
    DividesByZero,
    TooLong,
}

impl Value {
    pub fn constant(&self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.addend)
    }

    pub fn undefined(&self) -> Option<SymbolId> {
        [self.plus, self.minus]
            .iter()
            .flatten()
            .find(|address| address.location.is_none())
            .map(|one| one.symbol)
    }

    pub fn is_defined(&self) -> bool {
        self.undefined().is_none()
    }

    /// Why this is not the number or address that was needed.
    pub fn failure(&self) -> Failure {
        self.undefined().map_or(Failure::NotLinear, Failure::Undefined)
    }
}

pub(crate) struct Evaluator<'a> {
    store: &'a Store,
    stage: Stage<'a>,
    /// The values of the symbols that are set to expressions. One that is still being worked out
    /// reads as circular.
    known: HashMap<NodeId, Result<Value, Failure>>,
    pub steps: u64,
}

enum Task {
    Evaluate(Term),
    Apply(Operator),
    Remember(NodeId, SymbolId),
}

impl<'a> Evaluator<'a> {
    pub fn new(store: &'a Store, stage: Stage<'a>) -> Self {
        Evaluator { store, stage, known: HashMap::default(), steps: 0 }
    }

    /// Keeps its own stack, because a chain of symbols or operators can be as long as the input.
    pub fn value(&mut self, term: Term) -> Result<Value, Failure> {
        if let Ok(value) = self.leaf(term) {
            return Ok(value);
        }
        let (mut tasks, mut values) = (vec![Task::Evaluate(term)], Vec::new());
        while let Some(task) = tasks.pop() {
            match task {
                Task::Evaluate(term) => match (self.leaf(term), term) {
                    (Ok(value), _) => values.push(Ok(value)),
                    (Err(root), Term::Symbol(symbol, _)) => match self.known.get(&root) {
                        Some(&value) => values.push(value),
                        None => {
                            self.known.insert(root, Err(Failure::Circular));
                            tasks.extend([Task::Remember(root, symbol), Task::Evaluate(Term::Node(root))]);
                        }
                    },
                    (Err(node), _) => {
                        self.steps += 1;
                        if self.steps > self.store.steps_left() {
                            return Err(Failure::TooLong);
                        }
                        let node = self.store.node(node);
                        let [left, right] = node.sides.map(Task::Evaluate);
                        tasks.extend([Task::Apply(node.operator), right, left]);
                    }
                },
                Task::Apply(operator) => {
                    if let (Some(right), Some(left)) = (values.pop(), values.last_mut()) {
                        *left = left.and_then(|left| combine(operator, left, right?));
                    }
                }
                Task::Remember(root, symbol) => {
                    if let Some(Ok(Value { plus: Some(address), minus: None, addend, .. })) =
                        values.last_mut()
                        && address.location.is_some()
                        && address.specifier.is_none()
                    {
                        address.alias = Some((symbol, *addend));
                    }
                    self.known.extend(values.last().map(|&value| (root, value)));
                }
            }
        }
        values.pop().unwrap_or(Err(Failure::NotLinear))
    }

    /// The value of a term that needs no arithmetic, or else the node to evaluate.
    fn leaf(&self, term: Term) -> Result<Value, NodeId> {
        let (symbol, specifier) = match term {
            Term::Constant(addend) => return Ok(Value { addend, ..Value::default() }),
            Term::Node(node) => return Err(node),
            Term::Symbol(symbol, specifier) => (symbol, specifier),
        };
        let location = match (self.store.symbol(symbol).definition, &self.stage) {
            (Definition::Label(place), Stage::Reading) => Some((place.stretch, place.stretch_offset)),
            (Definition::Label(place), Stage::LaidOut(locate)) => Some(locate(place)),
            (Definition::Constant(addend), _) if specifier.is_none_or(RelocationType::is_absolute) => {
                let addend = specifier.map_or(addend, |specifier| specifier.part_of(addend));
                return Ok(Value { addend, ..Value::default() });
            }
            (Definition::Expression(node), _) if specifier.is_none() => return Err(node),
            _ => None,
        };
        Ok(Value {
            plus: Some(Address { symbol, specifier, location, alias: None }),
            uses_labels: true,
            ..Value::default()
        })
    }
}

fn combine(operator: Operator, left: Value, right: Value) -> Result<Value, Failure> {
    let uses_labels = left.uses_labels || right.uses_labels;
    let addend =
        operator.apply(left.addend, right.addend, Span::default()).map_err(|_| Failure::DividesByZero);
    let (mut added, mut taken) = match operator {
        Operator::Add => ([left.plus, right.plus], [left.minus, right.minus]),
        Operator::Subtract => ([left.plus, right.minus], [left.minus, right.plus]),
        _ => match [left, right].iter().find(|side| side.constant().is_none()) {
            Some(side) => return Err(side.failure()),
            None => ([None; 2], [None; 2]),
        },
    };
    let mut addend = addend?;
    for plus in &mut added {
        for minus in &mut taken {
            if let Some(distance) = plus.zip(*minus).and_then(|(to, from)| distance(from, to)) {
                addend = addend.wrapping_add(distance);
                (*plus, *minus) = (None, None);
            }
        }
    }
    let single = |pair: [Option<Address>; 2]| match pair {
        [Some(_), Some(_)] => Err(Value { plus: pair[0], minus: pair[1], ..Value::default() }.failure()),
        [first, second] => Ok(first.or(second)),
    };
    Ok(Value { plus: single(added)?, minus: single(taken)?, addend, uses_labels })
}

fn distance(from: Address, to: Address) -> Option<i64> {
    if from.specifier.is_some() || to.specifier.is_some() {
        return None;
    }
    match from.location.zip(to.location) {
        Some((from, to)) => (from.0 == to.0).then(|| i64::from(to.1) - i64::from(from.1)),
        None => (from.symbol == to.symbol).then_some(0),
    }
}
