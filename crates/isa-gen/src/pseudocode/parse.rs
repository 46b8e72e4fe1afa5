//! Reads one line of pseudocode.

use super::tree::{Counter, Expression, Kind, Statement};
use crate::source::{Result, number};

/// From the loosest to the tightest, as in C. A longer operator comes before one that it starts with.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub fn line(text: &str) -> Result<Vec<Statement>> {
    let mut parser = Parser { text: text.split("//").next().unwrap_or(text).trim_end(), at: 0 };
    let statements = if parser.text.is_empty() { Vec::new() } else { parser.statements()? };
    if parser.rest().is_empty() { Ok(statements) } else { parser.expected("the end of the line") }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements = vec![self.statement()?];
        while self.eat(";") {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        Ok(if self.eat_word("for") {
            Statement::For(self.counter()?, self.block()?)
        } else if self.eat_word("when") {
            Statement::When(self.expression()?, self.block()?)
        } else if self.eat_word("else") {
            let test = if self.eat_word("when") { Some(self.expression()?) } else { None };
            Statement::Else(test, self.block()?)
        } else if self.eat_word("with") {
            let words = self.rest().to_owned();
            self.at = self.text.len();
            Statement::With(words)
        } else if self.eat_word("nothing") {
            Statement::Nothing
        } else {
            let first = self.postfix()?;
            if self.eat("=") { Statement::Assign(first, self.expression()?) } else { Statement::Call(first) }
        })
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect(":")?;
        self.statements()
    }

    fn counter(&mut self) -> Result<Counter> {
        let name = self.word().to_owned();
        self.expect("in")?;
        let first = number(self.word())?.into();
        self.expect("..")?;
        Ok(Counter { name, first, last: number(self.word())?.into() })
    }

    fn expression(&mut self) -> Result<Expression> {
        let test = self.binary(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let (start, chosen) = (test.span.start, self.expression()?);
        self.expect(":")?;
        let other = self.expression()?;
        Ok(self.since(start, Kind::Choice(Box::new([test, chosen, other]))))
    }

    fn binary(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.operator().filter(|operator| operators.contains(operator)) {
            self.eat(operator);
            let (start, right) = (left.span.start, self.binary(level + 1)?);
            left = self.since(start, Kind::Binary(operator, left.into(), right.into()));
        }
        Ok(left)
    }

    /// The longest binary operator that comes next.
    fn operator(&self) -> Option<&'static str> {
        let all = LEVELS.iter().flat_map(|level| level.iter().copied());
        all.filter(|operator| self.rest().starts_with(operator)).max_by_key(|operator| operator.len())
    }

    fn unary(&mut self) -> Result<Expression> {
        let start = self.start();
        let Some(operator) = ["-", "~", "!"].into_iter().find(|operator| self.eat(operator)) else {
            return self.postfix();
        };
        let operand = self.unary()?;
        Ok(self.since(start, Kind::Unary(operator, operand.into())))
    }

    fn postfix(&mut self) -> Result<Expression> {
        let start = self.start();
        let mut base = self.primary()?;
        loop {
            let kind = if self.eat(".") {
                Kind::View(base.into(), self.word().to_owned())
            } else if self.eat("@") {
                Kind::InLane(base.into(), self.primary()?.into())
            } else if self.eat("[") {
                self.bracket(base)?
            } else {
                return Ok(base);
            };
            base = self.since(start, kind);
        }
    }

    fn bracket(&mut self, base: Expression) -> Result<Kind> {
        let inside = self.rest().split(']').next().unwrap_or_default();
        let pair = |sign: char| {
            let (left, right) = inside.split_once(sign)?;
            left.parse::<u32>().ok().zip(right.parse::<u32>().ok())
        };
        let kind = match (pair(':'), pair('x')) {
            (Some((high, low)), _) if high >= low => Kind::Bits(base.into(), high, low),
            (_, Some((rows, columns))) if rows > 0 => Kind::Matrix(base.into(), [rows, columns]),
            _ => {
                let index = self.expression()?;
                return self.expect("]").map(|()| Kind::Index(base.into(), index.into()));
            }
        };
        self.eat(inside);
        self.expect("]").map(|()| kind)
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.start();
        if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        let word = self.word();
        let kind = if word.is_empty() {
            return self.expected("a value");
        } else if word.starts_with(|letter: char| letter.is_ascii_digit()) {
            self.literal(start, word)?
        } else if !self.eat("(") {
            Kind::Name(word.to_owned())
        } else if word == "sum" {
            let counter = self.counter()?;
            self.expect(":")?;
            let term = self.expression()?;
            self.expect(")").map(|()| Kind::Sum(counter, term.into()))?
        } else {
            let mut arguments = Vec::new();
            while !self.eat(")") {
                if !arguments.is_empty() {
                    self.expect(",")?;
                }
                arguments.push(self.expression()?);
            }
            Kind::Call(word.to_owned(), arguments)
        };
        Ok(self.since(start, kind))
    }

    fn literal(&mut self, start: usize, word: &str) -> Result<Kind> {
        if !self.eat(".") {
            return Ok(Kind::Integer(number(word)?.into()));
        }
        self.word();
        let text = &self.text[start..self.at];
        text.parse().map(Kind::Float).map_err(|_| format!("`{text}` is not a number"))
    }

    fn since(&self, start: usize, kind: Kind) -> Expression {
        Expression { span: start..self.at, kind }
    }

    fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    fn start(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    fn next_word(&self) -> &'a str {
        self.rest()
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .unwrap_or_default()
    }

    fn word(&mut self) -> &'a str {
        let word = self.next_word();
        self.eat(word);
        word
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.next_word() == word && self.eat(word)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at = self.start() + token.len();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        Err(format!("expected {what} before `{}`", self.rest()))
    }
}
