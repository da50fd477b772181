//! Skyrim's condition records.

use super::super::node::{Node, whole};
use super::FormKey;
use crate::plan::PlanError;

const OR: (&str, u32) = ("OR", 0x1);
const USE_ALIASES: (&str, u32) = ("ParametersUseAliases", 0x2);
const SWAP: (&str, u32) = ("SwapSubjectAndTarget", 0x10);

/// A function's answer, compared with a number.
pub struct Condition {
    pub function: String,
    /// The parameters by name, such as `Quest`. A parameter that is 0 may be missing.
    parameters: Vec<(String, Parameter)>,
    /// Whether parameters that would be references are aliases instead.
    pub uses_aliases: bool,
    pub run_on: RunOn,
    pub operator: Operator,
    pub comparand: Comparand,
    /// Whether this condition and the next are alternatives.
    pub or: bool,
}

/// An argument of a condition's function.
#[derive(Clone, PartialEq)]
pub enum Parameter {
    Record(FormKey),
    Number(i64),
    Word(String),
}

/// Whom a function is asked about.
#[derive(PartialEq)]
pub enum RunOn {
    Subject,
    Reference(FormKey),
    Alias(i64),
    Other(&'static str),
}

/// The value that a function's answer is compared with.
pub enum Comparand {
    Number(f64),
    Global(FormKey),
}

/// A comparison: its sign in greenroom's language, and the function that evaluates it.
#[derive(Clone, Copy)]
pub struct Operator {
    pub sign: &'static str,
    pub holds: fn(&f64, &f64) -> bool,
}

const OPERATORS: [(&str, Operator); 6] = [
    ("EqualTo", Operator { sign: "==", holds: f64::eq }),
    ("NotEqualTo", Operator { sign: "!=", holds: f64::ne }),
    ("GreaterThan", Operator { sign: ">", holds: f64::gt }),
    ("GreaterThanOrEqualTo", Operator { sign: ">=", holds: f64::ge }),
    ("LessThan", Operator { sign: "<", holds: f64::lt }),
    ("LessThanOrEqualTo", Operator { sign: "<=", holds: f64::le }),
];

const RUN_ON: [&str; 8] = [
    "Subject",
    "Target",
    "Reference",
    "CombatTarget",
    "LinkedReference",
    "QuestAlias",
    "PackageData",
    "EventData",
];

impl Condition {
    pub fn read(node: &Node) -> Result<Self, PlanError> {
        let data = node.get("Data").ok_or_else(|| node.error("this condition has no `Data`"))?;
        // Some versions have one type for every function, and number its parameters.
        let function = match data.text("MutagenObjectType")?.trim_end_matches("ConditionData") {
            "Function" | "" => data.text("Function")?,
            function => function.to_owned(),
        };
        let flags = node.flags("Flags", &[OR, USE_ALIASES, SWAP]);
        let run_on = match RUN_ON[data.choice("RunOnType", &RUN_ON)?] {
            "Subject" if flags.has(SWAP) => RunOn::Other("Target"),
            "Target" if flags.has(SWAP) => RunOn::Subject,
            "Subject" => RunOn::Subject,
            "QuestAlias" => {
                RunOn::Alias(data.whole("RunOnTypeIndex")?.or(data.whole("Unknown3")?).unwrap_or(0))
            }
            "Reference" => FormKey::link(data, "Reference")?
                .map_or(RunOn::Other("Reference"), RunOn::Reference),
            other => RunOn::Other(other),
        };
        let global = node.get("ComparisonValue").and_then(Node::as_text).and_then(FormKey::parse);
        Ok(Self {
            function,
            parameters: parameters(data),
            uses_aliases: flags.has(USE_ALIASES) || data.is_true("UseAliases"),
            run_on,
            operator: OPERATORS
                [node.choice("CompareOperator", &OPERATORS.map(|(name, _)| name))?]
            .1,
            comparand: match global {
                Some(global) => Comparand::Global(global),
                None => Comparand::Number(node.number("ComparisonValue")?.unwrap_or(0.0)),
            },
            or: flags.has(OR),
        })
    }

    pub fn parameters(&self) -> impl Iterator<Item = (&str, &Parameter)> {
        self.parameters.iter().map(|(name, parameter)| (name.as_str(), parameter))
    }

    /// The first or second parameter, by any of the names that versions give it.
    pub fn parameter(&self, position: usize, name: &str) -> Option<&Parameter> {
        let generic =
            [["FirstParameter", "ParameterOne"], ["SecondParameter", "ParameterTwo"]][position];
        let is_it =
            |key: &str| key == name || generic.iter().any(|generic| key.starts_with(generic));
        self.parameters().find(|(key, _)| is_it(key)).map(|(_, parameter)| parameter)
    }

    /// The first parameter, if it is a record.
    pub fn record(&self, name: &str) -> Option<&FormKey> {
        if let Parameter::Record(key) = self.parameter(0, name)? { Some(key) } else { None }
    }

    pub fn number(&self, position: usize, name: &str) -> i64 {
        if let Some(Parameter::Number(number)) = self.parameter(position, name) {
            *number
        } else {
            0
        }
    }
}

fn parameters(data: &Node) -> Vec<(String, Parameter)> {
    const OTHERS: [&str; 8] = [
        "MutagenObjectType",
        "Function",
        "RunOnType",
        "RunOnTypeIndex",
        "Unknown3",
        "Reference",
        "UseAliases",
        "UsePackageData",
    ];
    let is_parameter = |field: &&Node| {
        !(OTHERS.contains(&field.key()) || field.key().contains("Unused") || field.is_null())
    };
    let read = |field: &Node| {
        let text = field.get("Link").or(field.get("Index")).unwrap_or(field).as_text()?;
        let typed =
            FormKey::parse(text).map(Parameter::Record).or(whole(text).map(Parameter::Number));
        Some((field.key().to_owned(), typed.unwrap_or_else(|| Parameter::Word(text.to_owned()))))
    };
    let mut all: Vec<_> = data.fields().iter().filter(is_parameter).filter_map(read).collect();
    all.retain(|(key, parameter)| {
        *parameter != Parameter::Number(0) || !key.starts_with("Parameter")
    });
    all.retain(|(key, parameter)| {
        !key.ends_with("Record") || matches!(parameter, Parameter::Record(_))
    });
    // A numbered parameter that is a record is written as a number too.
    let records: Vec<String> = (all.iter().filter_map(|(key, _)| key.strip_suffix("Record")))
        .map(|key| format!("{key}Number"))
        .collect();
    all.retain(|(key, _)| !records.contains(key));
    all
}
