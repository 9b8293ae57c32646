//! The tables of `tables.txt` and `inert.txt`, and how their fields are found among a table's columns.

use std::sync::LazyLock;

use phasescope_sql::{Column, Key, Schema, Type, Value};

pub(crate) static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| load(false));
/// Tables that have another's name, and are told from it by a column.
static VARIANTS: LazyLock<Vec<Spec>> = LazyLock::new(|| load(true));

fn load(variants: bool) -> Vec<Spec> {
    let mut specs = parse(include_str!("tables.txt"));
    specs.retain(|spec| spec.telltales.is_empty() != variants);
    add_inert(&mut specs, include_str!("inert.txt"));
    specs
}

pub(crate) struct Spec {
    pub name: &'static str,
    /// For a variant, the columns of which it has at least one, between `|`.
    pub telltales: &'static str,
    pub fields: Vec<Field>,
    layouts: Vec<Vec<&'static str>>,
    /// Patterns of the columns that have no bearing on any answer.
    inert: Vec<&'static str>,
}

pub(crate) struct Field {
    /// The code's name for it first.
    pub names: Vec<String>,
    pub kind: Type,
    pub default: i64,
    /// Whether cores differ in its default, so that an assumed schema leaves it NULL.
    pub lacks_default: bool,
    pub is_key: bool,
    pub is_required: bool,
    pub counts_up: bool,
    /// Whether its default may stand for an empty cell.
    pub may_be_empty: bool,
}

pub(crate) fn spec(table: &str) -> Option<&'static Spec> {
    SPECS
        .iter()
        .find(|spec| spec.name.eq_ignore_ascii_case(table))
}

/// The variant that has one of these columns, or else the table itself.
pub(crate) fn spec_with<'c>(
    table: &str,
    columns: impl Iterator<Item = &'c str> + Clone,
) -> Option<&'static Spec> {
    let has = |name: &str| {
        columns
            .clone()
            .any(|column| column.eq_ignore_ascii_case(name))
    };
    let fits = |variant: &&Spec| variant.telltales.split('|').any(has);
    variants(table).find(fits).or_else(|| spec(table))
}

pub(crate) fn spec_of(schema: &Schema) -> Option<&'static Spec> {
    spec_with(
        &schema.name,
        schema.columns.iter().map(|column| &*column.name),
    )
}

pub(crate) fn variants(table: &str) -> impl Iterator<Item = &'static Spec> {
    VARIANTS
        .iter()
        .filter(move |spec| spec.name.eq_ignore_ascii_case(table))
}

/// What every spelling of a name shares: its letters and digits, in lower case.
pub(crate) fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .map(|letter| letter.to_ascii_lowercase())
}

pub(crate) fn is_same_name(left: &str, right: &str) -> bool {
    plain(left).eq(plain(right))
}

impl Field {
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    pub fn is_named(&self, column: &str) -> bool {
        self.names.iter().any(|name| is_same_name(name, column))
    }

    /// Its position among `columns`. Earlier names are preferred.
    pub fn find<'c>(&self, columns: impl Iterator<Item = &'c str> + Clone) -> Option<usize> {
        self.names.iter().find_map(|name| {
            columns
                .clone()
                .position(|column| is_same_name(name, column))
        })
    }

    pub fn column(&self, schema: &Schema) -> Option<usize> {
        self.find(schema.columns.iter().map(|column| &*column.name))
    }
}

impl Spec {
    pub fn field(&self, column: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.is_named(column))
    }

    /// Whether a column is either read or listed as having no bearing.
    pub fn knows(&self, column: &str) -> bool {
        let name: String = plain(column).collect();
        let matches = |pattern: &&str| {
            let stem: String = plain(pattern).collect();
            name.strip_prefix(&stem)
                .is_some_and(|rest| match pattern.chars().last() {
                    Some('*') => true,
                    Some('#') => rest.bytes().all(|letter| letter.is_ascii_digit()),
                    _ => rest.is_empty(),
                })
        };
        // MySQL 8 can add `my_row_id` to each table that has no primary key.
        name.is_empty()
            || name == "myrowid"
            || self.field(column).is_some()
            || self.inert.iter().any(matches)
    }

    pub fn layout(&self, count: usize) -> Option<Vec<String>> {
        let layout = self.layouts.iter().find(|layout| layout.len() == count)?;
        Some(layout.iter().map(|&name| name.to_owned()).collect())
    }

    /// A schema for `columns`. The key is made of those key fields that are among them: the rest
    /// have never been given a value, so they cannot tell rows apart.
    pub fn schema(&self, columns: &[&str]) -> Schema {
        let is_missing =
            |field: &&Field| field.counts_up && field.find(columns.iter().copied()).is_none();
        let counter = self.fields.iter().find(is_missing).map(Field::name);
        let columns = counter
            .iter()
            .chain(columns)
            .map(|name| match self.field(name) {
                Some(field) => Column {
                    name: (*name).to_owned(),
                    kind: field.kind.clone(),
                    is_nullable: !field.is_key,
                    default: (!field.counts_up).then(|| match field.kind {
                        _ if field.lacks_default => Value::Null,
                        Type::FLOAT => Value::Float(field.default as f32),
                        Type::TEXT => Value::text(""),
                        _ => Value::Int(field.default),
                    }),
                    is_auto_increment: field.counts_up,
                    is_invisible: false,
                },
                None => Column::new(name, Type::Any),
            });
        let mut schema = Schema {
            name: self.name.to_owned(),
            columns: columns.collect(),
            is_assumed: true,
            ..Schema::default()
        };
        let key_fields = self.fields.iter().filter(|field| field.is_key);
        let key: Vec<usize> = key_fields
            .filter_map(|field| field.column(&schema))
            .collect();
        schema
            .keys
            .extend((!key.is_empty()).then(|| Key::primary(key)));
        schema
    }
}

fn parse(text: &'static str) -> Vec<Spec> {
    let mut specs: Vec<Spec> = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match (line.strip_prefix("  "), specs.last_mut()) {
            (Some(layout), Some(spec)) if layout.starts_with('(') => {
                spec.layouts
                    .push(layout.trim_matches(['(', ')']).split(' ').collect());
            }
            (Some(fields), Some(spec)) => {
                spec.fields.extend(fields.split(' ').flat_map(parse_fields))
            }
            _ => specs.push(Spec {
                name: line.split('@').next().unwrap_or(line),
                telltales: line.split_once('@').map_or("", |(_, columns)| columns),
                fields: Vec::new(),
                layouts: Vec::new(),
                inert: Vec::new(),
            }),
        }
    }
    specs
}

fn add_inert(specs: &mut [Spec], text: &'static str) {
    let mut tables = "";
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let Some(patterns) = line.strip_prefix("  ") else {
            tables = line;
            continue;
        };
        for spec in &mut *specs {
            if tables
                .split(' ')
                .any(|table| table == "*" || table == spec.name)
            {
                spec.inert.extend(patterns.split(' '));
            }
        }
    }
}

fn parse_fields(word: &'static str) -> impl Iterator<Item = Field> {
    let split = |text: &'static str, mark| text.split_once(mark).unwrap_or((text, ""));
    let (rest, default) = split(word.trim_start_matches(['*', '!', '^', '+', '?']), '=');
    let (rest, kind) = split(rest, ':');
    let (names, count) = split(rest, '#');
    let (first, last) = count.split_once("..").unwrap_or(("1", count));
    let suffixes: Vec<String> = match (first.parse::<u8>(), last.parse::<u8>()) {
        (Ok(first), Ok(last)) => (first..=last).map(|number| number.to_string()).collect(),
        _ => vec![String::new()],
    };
    suffixes.into_iter().map(move |suffix| Field {
        names: names
            .split('|')
            .map(|name| format!("{name}{suffix}"))
            .collect(),
        kind: match kind {
            "f" => Type::FLOAT,
            "t" => Type::TEXT,
            "w" => Type::Decimal {
                precision: 20,
                scale: 0,
            },
            _ => Type::integer(64, false),
        },
        default: default.parse().unwrap_or(0),
        lacks_default: default == "NULL",
        is_key: word.starts_with(['*', '^', '+']),
        is_required: word.starts_with(['!', '^']),
        counts_up: word.starts_with('+'),
        may_be_empty: !word.starts_with(['!', '^', '+', '?']),
    })
}
