//! Expressions and queries, as parsed and then bound to tables in place.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use crate::value::Value;

pub(crate) type Name<'a> = Cow<'a, str>;

pub(crate) enum Expr<'a> {
    Literal(Value<'a>),
    /// Binding turns this into a `Cell` or an `Alias`.
    Column(Box<ColumnName<'a>>),
    /// A column of one of the statement's tables, which are numbered as they are bound.
    Cell {
        source: usize,
        column: usize,
    },
    /// An item of the select list.
    Alias(Rc<Expr<'a>>),
    Variable(Name<'a>),
    Assign(Box<(Name<'a>, Expr<'a>)>),
    Operation(Operator, Vec<Expr<'a>>),
    Function(Box<(&'a str, Vec<Expr<'a>>)>),
    Aggregate(Box<Aggregate<'a>>),
    Subquery(Box<Subquery<'a>>),
    In(Box<Membership<'a>>),
    /// The keyword, where a column's value is given.
    Default,
}

#[derive(Clone)]
pub(crate) struct ColumnName<'a> {
    pub table: Option<Name<'a>>,
    pub name: Name<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    /// `And` and `Or` take any number of operands.
    And,
    Or,
    Xor,
    Not,
    Compare(Comparison),
    /// `<=>`, under which NULL equals NULL.
    Same,
    /// `IS NULL` for `None`, else `IS TRUE` or `IS FALSE`.
    Is(Option<bool>),
    Between,
    /// The text, the pattern and the escape character.
    Like,
    Arithmetic(Arithmetic),
    Bits(Bits),
    Negate,
    Invert,
    /// Pairs of a condition and a result, then the result for none.
    Case,
    /// The same after a subject, which each condition is compared with.
    CaseOf,
    /// Makes a comparison heed letter case.
    Binary,
    /// `(a, b)`, which can only be compared.
    Row,
    /// `VALUES(column)` in `ON DUPLICATE KEY UPDATE`.
    Inserted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    WholeDivide,
    Remainder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bits {
    And,
    Or,
    Xor,
    Left,
    Right,
}

pub(crate) struct Aggregate<'a> {
    pub kind: Summary,
    pub is_distinct: bool,
    pub argument: Expr<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Summary {
    Count,
    Min,
    Max,
    Sum,
    Average,
}

pub(crate) type Rows = Vec<Vec<Value<'static>>>;

pub(crate) struct Subquery<'a> {
    pub select: Select<'a>,
    /// Whether it is `EXISTS`, not a single value.
    pub tests_existence: bool,
    /// Present when the result is the same for every row of the outer query.
    pub cache: Option<OnceCell<Value<'static>>>,
}

/// `needle IN (…)`.
pub(crate) struct Membership<'a> {
    /// More than one for `(a, b) IN …`.
    pub needle: Vec<Expr<'a>>,
    pub among: Among<'a>,
    /// As for a [`Subquery`].
    pub cache: Option<OnceCell<Rc<Members>>>,
}

pub(crate) enum Among<'a> {
    /// Rows as wide as the needle, end to end.
    List(Vec<Expr<'a>>),
    Select(Box<Select<'a>>),
}

pub(crate) struct Members {
    /// Rows that start with a whole number, sorted by it.
    pub numbered: Rows,
    pub others: Rows,
}

#[derive(Default)]
pub(crate) struct Select<'a> {
    pub is_distinct: bool,
    pub items: Vec<Item<'a>>,
    pub selection: Selection<'a>,
    pub group: Vec<Expr<'a>>,
    pub having: Option<Expr<'a>>,
    /// Further queries whose rows follow, each with whether it is `UNION ALL`.
    pub unions: Vec<(bool, Select<'a>)>,
    /// Set by binding: whether its rows are summaries of groups.
    pub is_grouped: bool,
}

pub(crate) enum Item<'a> {
    /// `*` or `table.*`, until it is bound.
    All(Option<Name<'a>>),
    Named(Name<'a>, Rc<Expr<'a>>),
}

/// Which rows a SELECT, UPDATE or DELETE acts on.
#[derive(Default)]
pub(crate) struct Selection<'a> {
    pub joins: Vec<Join<'a>>,
    pub filter: Option<Expr<'a>>,
    /// Each with whether it is descending.
    pub order: Vec<(Expr<'a>, bool)>,
    pub skip: usize,
    pub limit: Option<usize>,
    /// Set by binding: the number of the first join's table.
    pub first_source: usize,
}

pub(crate) struct Join<'a> {
    pub relation: Relation<'a>,
    pub alias: Name<'a>,
    pub is_left: bool,
    pub on: Option<Expr<'a>>,
    pub using: Vec<Name<'a>>,
}

pub(crate) enum Relation<'a> {
    Table(Name<'a>),
    /// A table of `information_schema`.
    Information(Name<'a>),
    Derived(Box<Select<'a>>),
}

impl<'a> Expr<'a> {
    pub fn not(self) -> Self {
        Self::Operation(Operator::Not, vec![self])
    }

    /// Calls `visit` with each expression directly below, those of subqueries included.
    pub fn each_child(&self, visit: &mut dyn FnMut(&Self)) {
        match self {
            Self::Assign(assignment) => visit(&assignment.1),
            Self::Operation(_, operands) => operands.iter().for_each(visit),
            Self::Function(call) => call.1.iter().for_each(visit),
            Self::Aggregate(aggregate) => visit(&aggregate.argument),
            Self::Subquery(subquery) => subquery.select.each_expression(visit),
            Self::In(membership) => {
                membership.needle.iter().for_each(&mut *visit);
                membership.among.each_expression(visit);
            }
            _ => {}
        }
    }

    pub fn height(&self) -> usize {
        let mut tallest = 0;
        self.each_child(&mut |child| tallest = tallest.max(child.height()));
        tallest + 1
    }

    /// A bit for each table whose current row it depends on. All are set if it has side effects.
    pub fn sources(&self) -> u64 {
        let mut sources = match self {
            Self::Cell { source, .. } => 1 << source,
            Self::Assign(_) => u64::MAX,
            Self::Subquery(subquery) if subquery.cache.is_some() => return 0,
            Self::In(membership) if membership.cache.is_some() => {
                return membership
                    .needle
                    .iter()
                    .fold(0, |all, part| all | part.sources());
            }
            _ => 0,
        };
        self.each_child(&mut |child| sources |= child.sources());
        sources
    }

    /// Adds the columns of table `of` that it reads.
    pub fn add_columns(&self, of: usize, columns: &mut Vec<usize>) {
        match *self {
            Self::Cell { source, column } if source == of => columns.push(column),
            _ => self.each_child(&mut |child| child.add_columns(of, columns)),
        }
    }

    /// The operands of `AND`, or else itself.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::Operation(Operator::And, operands) => operands,
            other => std::slice::from_ref(other),
        }
    }
}

impl<'a> Among<'a> {
    pub fn each_expression(&self, visit: &mut dyn FnMut(&Expr<'a>)) {
        match self {
            Self::List(items) => items.iter().for_each(visit),
            Self::Select(select) => select.each_expression(visit),
        }
    }
}

impl<'a> Select<'a> {
    /// `SELECT * FROM (self)`, which can be ordered and limited afresh.
    pub fn wrapped(self) -> Self {
        let mut outer = Self::default();
        outer.items.push(Item::All(None));
        outer.selection.joins.push(Join {
            relation: Relation::Derived(Box::new(self)),
            alias: "".into(),
            is_left: false,
            on: None,
            using: Vec::new(),
        });
        outer
    }

    /// The name and expression of each column of the result, once it is bound.
    pub fn columns(&self) -> impl Iterator<Item = (&Name<'a>, &Rc<Expr<'a>>)> {
        self.items.iter().filter_map(|item| match item {
            Item::Named(name, expr) => Some((name, expr)),
            Item::All(_) => None,
        })
    }

    pub fn each_expression(&self, visit: &mut dyn FnMut(&Expr<'a>)) {
        let Selection {
            joins,
            filter,
            order,
            ..
        } = &self.selection;
        self.columns().for_each(|(_, expr)| visit(expr));
        let conditions = joins
            .iter()
            .flat_map(|join| &join.on)
            .chain(filter)
            .chain(&self.having);
        let keys = self.group.iter().chain(order.iter().map(|(key, _)| key));
        conditions.chain(keys).for_each(&mut *visit);
        self.unions
            .iter()
            .for_each(|(_, next)| next.each_expression(visit));
    }
}
