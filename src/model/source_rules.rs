//! The `source` key: rules about how a program is written, and what checking them finds.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::File;
use super::location::Location;

/// Rules about the code itself, read from its syntax tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    /// The rules hold only for this function, and for the student's own that it calls.
    pub function: Option<String>,
    /// Constructs that must be used.
    pub required: Vec<Construct>,
    /// Constructs that may not be used.
    pub forbidden: Vec<Construct>,
    /// Functions that must be called.
    pub required_calls: Vec<String>,
    /// Functions, such as "print" or "os.system", and methods, such as ".sort".
    pub forbidden_calls: Vec<String>,
    /// Modules, packages or headers that may not be imported.
    pub forbidden_imports: Vec<String>,
    /// The only ones that may be imported.
    pub allowed_imports: Option<Vec<String>>,
    /// The only operators that may be used. The `=` of an assignment is none.
    pub allowed_operators: Option<Vec<String>>,
    /// The most operators that may be used.
    pub max_operators: Option<usize>,
    /// Code that may not be written.
    pub forbidden_patterns: Vec<ForbiddenPattern>,
    /// The only statements that may stand outside functions. Imports have their own rules.
    pub top_level: Option<Vec<Statement>>,
    /// The public types and signatures must be the reference's, which `record` takes.
    pub public_api: bool,
    /// The exercise's starter, whose own code is no offence.
    #[serde(skip)]
    pub starter: Option<File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    Recursion,
    Loop,
    Global,
    Assignment,
    Conditional,
    Comprehension,
    Lambda,
    Goto,
    Break,
    Array,
    Inheritance,
}

/// It completes "this exercise asks for …".
impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Recursion => "recursion",
            Self::Loop => "a loop",
            Self::Global => "a global variable",
            Self::Assignment => "an assignment",
            Self::Conditional => "a conditional",
            Self::Comprehension => "a comprehension",
            Self::Lambda => "a lambda",
            Self::Goto => "`goto`",
            Self::Break => "`break`",
            Self::Array => "an array",
            Self::Inheritance => "inheritance",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForbiddenPattern {
    /// Code in which `$A` stands for any one expression, and `$$$` for any number.
    pub pattern: String,
    /// What to tell the student.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Statement {
    Docstring,
    Constant,
    Function,
    Class,
    MainGuard,
}

#[derive(Debug, Default, PartialEq)]
pub struct SourceReport {
    pub offences: Vec<Offence>,
    /// It is empty unless the rules have `public_api`.
    pub api: Vec<Declared>,
    /// Code that could not be parsed, and that might hide an offence.
    pub unread: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offence {
    pub place: Option<Location>,
    /// The function that it is in, if the rules name one.
    pub function: Option<String>,
    pub deed: Deed,
}

impl Offence {
    pub fn unplaced(deed: Deed) -> Self {
        Self { place: None, function: None, deed }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    /// The function may also be passed on, and not called.
    Call {
        name: String,
        is_call: bool,
    },
    Import(String),
    Include(String),
    /// `word` is its keyword, or the name of the variable or the function.
    Construct {
        construct: Construct,
        word: String,
    },
    Operator(String),
    Pattern(ForbiddenPattern),
    /// `None` is code of no kind that could be allowed.
    TopLevel(Option<Statement>),
    NoFunction(String),
    NoCall(String),
    NoConstruct(Construct),
    Operators {
        used: usize,
        most: usize,
    },
}

impl Deed {
    /// Whether no one line is to blame.
    pub fn is_about_the_whole(&self) -> bool {
        matches!(
            self,
            Self::NoFunction(_) | Self::NoCall(_) | Self::NoConstruct(_) | Self::Operators { .. }
        )
    }
}

/// One public type, function or field.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// With its classes before it, as in `Deque.size`.
    pub name: String,
    pub signature: String,
    pub place: Location,
}

/// Its line in a snapshot.
impl fmt::Display for Declared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.signature)
    }
}
