//! The grammar of expressions.

use super::lexer::Token;
use super::parser::Parser;
use super::tree::{
    Aggregate, Among, Arithmetic, Bits, ColumnName, Comparison, Expr, Membership, Operator,
    Subquery, Summary,
};
use crate::error::{Error, Result};
use crate::limits;
use crate::value::Value;

/// How tightly the operators bind. Those between have no need of a name.
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const PREDICATE: u8 = 6;
const UNARY: u8 = 13;

const BINARY_OPERATORS: [(&str, u8, Operator); 25] = [
    ("=", COMPARISON, Operator::Compare(Comparison::Equal)),
    ("AND", 3, Operator::And),
    ("+", 10, Operator::Arithmetic(Arithmetic::Add)),
    ("|", 7, Operator::Bits(Bits::Or)),
    ("&", 8, Operator::Bits(Bits::And)),
    ("OR", 1, Operator::Or),
    ("||", 1, Operator::Or),
    ("XOR", 2, Operator::Xor),
    ("&&", 3, Operator::And),
    ("<=>", COMPARISON, Operator::Same),
    ("<>", COMPARISON, Operator::Compare(Comparison::NotEqual)),
    ("!=", COMPARISON, Operator::Compare(Comparison::NotEqual)),
    ("<", COMPARISON, Operator::Compare(Comparison::Less)),
    ("<=", COMPARISON, Operator::Compare(Comparison::LessOrEqual)),
    (">", COMPARISON, Operator::Compare(Comparison::Greater)),
    (
        ">=",
        COMPARISON,
        Operator::Compare(Comparison::GreaterOrEqual),
    ),
    ("<<", 9, Operator::Bits(Bits::Left)),
    (">>", 9, Operator::Bits(Bits::Right)),
    ("-", 10, Operator::Arithmetic(Arithmetic::Subtract)),
    ("*", 11, Operator::Arithmetic(Arithmetic::Multiply)),
    ("/", 11, Operator::Arithmetic(Arithmetic::Divide)),
    ("DIV", 11, Operator::Arithmetic(Arithmetic::WholeDivide)),
    ("%", 11, Operator::Arithmetic(Arithmetic::Remainder)),
    ("MOD", 11, Operator::Arithmetic(Arithmetic::Remainder)),
    ("^", 12, Operator::Bits(Bits::Xor)),
];

const SUMMARIES: [(&str, Summary); 5] = [
    ("COUNT", Summary::Count),
    ("MIN", Summary::Min),
    ("MAX", Summary::Max),
    ("SUM", Summary::Sum),
    ("AVG", Summary::Average),
];

const PREDICATES: [&str; 6] = ["NOT", "IN", "BETWEEN", "LIKE", "REGEXP", "RLIKE"];

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Result<Expr<'a>> {
        self.binding_at_least(0)
    }

    /// An expression, or the keyword `DEFAULT`.
    pub(super) fn value(&mut self) -> Result<Expr<'a>> {
        if self.is("DEFAULT") && self.peek() != Token::Symbol("(") {
            self.advance();
            return Ok(Expr::Default);
        }
        self.expression()
    }

    /// An expression with no operator outside brackets, as after a column's `DEFAULT`.
    pub(super) fn term(&mut self) -> Result<Expr<'a>> {
        self.binding_at_least(UNARY)
    }

    fn binding_at_least(&mut self, floor: u8) -> Result<Expr<'a>> {
        self.count_term()?;
        let mut left = self.nested(Self::prefixed)?;
        let mut chained = 0;
        while matches!(self.token, Token::Word(_) | Token::Symbol(_)) && !self.is_any(&[",", ")"]) {
            let found = BINARY_OPERATORS.iter().find(|(text, ..)| self.is(text));
            left = match found {
                Some(&(_, level, operator)) if level >= floor => {
                    self.advance();
                    let right = self.nested(|parser| parser.binding_at_least(level + 1))?;
                    chained += usize::from(!matches!(operator, Operator::And | Operator::Or));
                    combine(operator, left, right)?
                }
                None if floor <= COMPARISON && self.eat("IS") => {
                    chained += 1;
                    self.truth_test(left)?
                }
                None if floor <= PREDICATE && self.is_any(&PREDICATES) => {
                    chained += 1;
                    self.nested(|parser| parser.predicate(left))?
                }
                _ => break,
            };
            // A chain makes a tree as tall as it is long, which is later walked recursively.
            if chained > 3
                && (chained > limits::OPERATOR_CHAIN
                    || chained % 4 == 0 && left.height() > limits::OPERATOR_CHAIN)
            {
                return Err(Error::limit(limits::OPERATOR_CHAIN, "operators in a row"));
            }
        }
        Ok(left)
    }

    fn truth_test(&mut self, subject: Expr<'a>) -> Result<Expr<'a>> {
        let is_negated = self.eat("NOT");
        let truth = match () {
            () if self.eat_any(&["NULL", "UNKNOWN"]) => None,
            () if self.eat("TRUE") => Some(true),
            () => self.expect("FALSE").map(|()| Some(false))?,
        };
        let test = Expr::Operation(Operator::Is(truth), vec![subject]);
        Ok(if is_negated { test.not() } else { test })
    }

    fn predicate(&mut self, subject: Expr<'a>) -> Result<Expr<'a>> {
        let is_negated = self.eat("NOT");
        let test = if self.eat("IN") {
            let among = self.bracketed(|parser| match parser.is_at_select() {
                true => Ok(Among::Select(Box::new(parser.select()?))),
                false => parser.list(Self::expression).map(Among::List),
            })?;
            membership(subject, among)?
        } else if self.eat("BETWEEN") {
            let low = self.binding_at_least(PREDICATE + 1)?;
            self.expect("AND")?;
            let high = self.binding_at_least(PREDICATE)?;
            Expr::Operation(Operator::Between, vec![subject, low, high])
        } else if self.eat("LIKE") {
            let pattern = self.binding_at_least(PREDICATE + 1)?;
            let escape = match self.eat("ESCAPE") {
                true => self.term()?,
                false => Expr::Literal(Value::text("\\")),
            };
            Expr::Operation(Operator::Like, vec![subject, pattern, escape])
        } else if self.is_any(&["REGEXP", "RLIKE"]) {
            return Err(Error::unsupported("REGEXP"));
        } else {
            return Err(self.unexpected());
        };
        Ok(if is_negated { test.not() } else { test })
    }

    fn prefixed(&mut self) -> Result<Expr<'a>> {
        let (operator, floor) = match self.token {
            Token::Symbol("-") => (Operator::Negate, UNARY),
            Token::Symbol("~") => (Operator::Invert, UNARY),
            Token::Symbol("!") => (Operator::Not, UNARY),
            Token::Symbol("+") => {
                self.advance();
                return self.term();
            }
            _ if self.is("NOT") => (Operator::Not, NOT),
            _ if self.is("BINARY") => (Operator::Binary, UNARY),
            _ => {
                let operand = self.operand()?;
                return self.collated(operand);
            }
        };
        self.advance();
        Ok(Expr::Operation(
            operator,
            vec![self.binding_at_least(floor)?],
        ))
    }

    fn collated(&mut self, operand: Expr<'a>) -> Result<Expr<'a>> {
        if self.eat("COLLATE") && self.word()?.to_ascii_lowercase().ends_with("bin") {
            return Ok(Expr::Operation(Operator::Binary, vec![operand]));
        }
        Ok(operand)
    }

    fn operand(&mut self) -> Result<Expr<'a>> {
        if let Some(local) = self.local() {
            self.advance();
            return Ok(Expr::Variable(local));
        }
        match &mut self.token {
            Token::Literal(value) => {
                let mut value = std::mem::take(value);
                self.advance();
                while let (Value::Text(text), Token::Literal(Value::Text(more))) =
                    (&mut value, &self.token)
                {
                    text.to_mut().push_str(more);
                    self.advance();
                }
                Ok(Expr::Literal(value))
            }
            Token::Variable(name) => {
                let name = std::mem::take(name);
                self.advance();
                if !self.eat(":=") {
                    return Ok(Expr::Variable(name));
                }
                self.assigns = true;
                Ok(Expr::Assign(Box::new((name, self.expression()?))))
            }
            Token::Symbol("(") => self.bracketed(Self::in_brackets),
            Token::Symbol("?") => Err(Error::unsupported("A parameter")),
            &mut Token::Word(word) => self.keyword_or_name(word),
            _ => Ok(Expr::Column(Box::new(self.column_name()?))),
        }
    }

    fn in_brackets(&mut self) -> Result<Expr<'a>> {
        if self.is("SELECT") {
            return self.subquery(false);
        }
        let mut items = self.list(Self::expression)?;
        match items.len() {
            1 => Ok(items.remove(0)),
            _ => Ok(Expr::Operation(Operator::Row, items)),
        }
    }

    fn subquery(&mut self, tests_existence: bool) -> Result<Expr<'a>> {
        let select = self.select()?;
        Ok(Expr::Subquery(Box::new(Subquery {
            select,
            tests_existence,
            cache: None,
        })))
    }

    fn keyword_or_name(&mut self, word: &'a str) -> Result<Expr<'a>> {
        let literal = |value| Ok(Expr::Literal(value));
        match self.peek() {
            _ if self.eat("NULL") => literal(Value::Null),
            _ if self.eat("TRUE") => literal(true.into()),
            _ if self.eat("FALSE") => literal(false.into()),
            _ if self.eat("CASE") => self.case(),
            _ if self.eat("EXISTS") => self.bracketed(|parser| parser.subquery(true)),
            _ if self.is("INTERVAL") => Err(Error::unsupported("Arithmetic on dates")),
            Token::Symbol("(")
                if self.is_at_name() || self.is_any(&["VALUES", "LEFT", "RIGHT"]) =>
            {
                self.advance();
                let call = self.bracketed(|parser| parser.call(word))?;
                if self.is("OVER") {
                    Err(Error::unsupported("A window function"))
                } else {
                    Ok(call)
                }
            }
            _ if self.eat("CURRENT_TIMESTAMP") => Ok(Expr::Function(Box::new(("NOW", Vec::new())))),
            // A character set, as in `_utf8'text'`.
            Token::Literal(Value::Text(_) | Value::Hex(_)) if word.starts_with('_') => {
                self.advance();
                self.operand()
            }
            _ => Ok(Expr::Column(Box::new(self.column_name()?))),
        }
    }

    pub(super) fn column_name(&mut self) -> Result<ColumnName<'a>> {
        let mut column = ColumnName {
            table: None,
            name: self.name()?,
        };
        while self.eat(".") {
            column.table = Some(std::mem::replace(&mut column.name, self.word()?));
        }
        Ok(column)
    }

    fn case(&mut self) -> Result<Expr<'a>> {
        let (operator, mut operands) = match self.is("WHEN") {
            true => (Operator::Case, Vec::new()),
            false => (Operator::CaseOf, vec![self.expression()?]),
        };
        self.expect("WHEN")?;
        loop {
            operands.push(self.expression()?);
            self.expect("THEN")?;
            operands.push(self.expression()?);
            if !self.eat("WHEN") {
                break;
            }
        }
        operands.push(match self.eat("ELSE") {
            true => self.expression()?,
            false => Expr::Literal(Value::Null),
        });
        self.expect("END")?;
        Ok(Expr::Operation(operator, operands))
    }

    /// What stands between the brackets after `name`.
    fn call(&mut self, name: &'a str) -> Result<Expr<'a>> {
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
        if let Some(&(_, kind)) = SUMMARIES.iter().find(|(summary, _)| is(summary)) {
            let is_distinct = self.eat("DISTINCT");
            let argument = match kind == Summary::Count && self.eat("*") {
                true => Expr::Literal(Value::Int(1)),
                false => self.expression()?,
            };
            return Ok(Expr::Aggregate(Box::new(Aggregate {
                kind,
                is_distinct,
                argument,
            })));
        }
        if is("VALUES") || is("VALUE") {
            let column = Expr::Column(Box::new(self.column_name()?));
            return Ok(Expr::Operation(Operator::Inserted, vec![column]));
        }
        if is("CAST") || is("CONVERT") {
            return self.cast();
        }
        if is("GROUP_CONCAT") || is("TRIM") && self.is_any(&["LEADING", "TRAILING", "BOTH"]) {
            return Err(Error::unsupported(format!("This form of {name}()")));
        }
        let arguments = if self.is(")") {
            Vec::new()
        } else {
            self.list(Self::expression)?
        };
        Ok(match arguments.len() {
            3 if is("IF") => Expr::Operation(Operator::Case, arguments),
            2 if is("MOD") => {
                Expr::Operation(Operator::Arithmetic(Arithmetic::Remainder), arguments)
            }
            _ => Expr::Function(Box::new((name, arguments))),
        })
    }

    fn cast(&mut self) -> Result<Expr<'a>> {
        let operand = self.expression()?;
        if self.eat("USING") {
            return self.word().map(|_| operand);
        }
        if !self.eat_any(&["AS", ","]) {
            return Err(self.unexpected());
        }
        let target = self.word()?.to_ascii_uppercase();
        let function = match target.as_str() {
            "SIGNED" | "INT" | "INTEGER" => "AS SIGNED",
            "UNSIGNED" => "AS UNSIGNED",
            "CHAR" if !self.is("(") => "CONCAT",
            _ => return Err(Error::unsupported(format!("This cast to {target}"))),
        };
        self.skip_item()?;
        Ok(Expr::Function(Box::new((function, vec![operand]))))
    }
}

fn combine<'a>(operator: Operator, left: Expr<'a>, right: Expr<'a>) -> Result<Expr<'a>> {
    let is_flat = matches!(operator, Operator::And | Operator::Or);
    match (operator, left) {
        (_, Expr::Operation(inner, mut operands)) if is_flat && inner == operator => {
            operands.push(right);
            Ok(Expr::Operation(operator, operands))
        }
        (Operator::Compare(comparison), row @ Expr::Operation(Operator::Row, _)) => {
            let among = match right {
                Expr::Subquery(subquery) => Among::Select(Box::new(subquery.select)),
                other => Among::List(vec![other]),
            };
            match comparison {
                Comparison::Equal => membership(row, among),
                Comparison::NotEqual => membership(row, among).map(Expr::not),
                _ => Err(Error::unsupported("Ordering two rows")),
            }
        }
        (_, left) => Ok(Expr::Operation(operator, vec![left, right])),
    }
}

fn membership<'a>(needle: Expr<'a>, mut among: Among<'a>) -> Result<Expr<'a>> {
    let parts = |expr| match expr {
        Expr::Operation(Operator::Row, parts) => parts,
        single => vec![single],
    };
    let needle = parts(needle);
    if let (Among::List(items), 2..) = (&mut among, needle.len()) {
        for row in std::mem::take(items).into_iter().map(parts) {
            if row.len() != needle.len() {
                return Err(wrong_width(needle.len()));
            }
            items.extend(row);
        }
    }
    Ok(Expr::In(Box::new(Membership {
        needle,
        among,
        cache: None,
    })))
}

pub(crate) fn wrong_width(wanted: usize) -> Error {
    Error::rejected(format!("Operand should contain {wanted} column(s)"))
}
