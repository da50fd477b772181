//! Conditions and fragments as trees, and the part of the schema that describes them.

use greenroom_model::language::{
    AlertLevel, Awareness, Code, Command, Operator, Question, Statement, Term, TermKind,
};
use greenroom_model::schema::CodeKind;
use greenroom_model::{Kind, ProjectFile};
use serde_json::{Value as Json, json};

use super::TAG;
use super::schema::{list_of, object, reference, tagged};

/// The key of the text, which is all that the reader takes.
pub const SOURCE: &str = "source";

const OPERATORS: [Operator; 12] = {
    use Operator::*;
    [Or, And, Equal, NotEqual, Less, AtMost, Greater, AtLeast, Add, Subtract, Multiply, Divide]
};

/// `owner` is the id of the item that holds the code.
pub fn write(kind: CodeKind, source: &str, owner: Option<&str>, file: &ProjectFile) -> Json {
    let tree = file.checked(kind, source, owner).map(|code| match code {
        Code::Condition(condition) => term(condition),
        Code::Fragment(statements) => block(statements),
    });
    node([(SOURCE, source.into()), ("tree", tree.into())])
}

/// `json!` would copy each branch again at every level above it.
fn node<const N: usize>(fields: [(&str, Json); N]) -> Json {
    fields.into_iter().collect()
}

fn term(of: &Term) -> Json {
    match &of.meaning {
        TermKind::Number(number) => json!({ TAG: "Number", "value": number }),
        TermKind::Flag(flag) => json!({ TAG: "Flag", "value": flag }),
        TermKind::Text(text) => json!({ TAG: "Text", "value": text }),
        TermKind::Level(level) => json!({ TAG: "Level", "value": level }),
        TermKind::Awareness(state) => json!({ TAG: "Awareness", "value": state }),
        TermKind::Named(symbol) => {
            json!({ TAG: "Reference", "kind": symbol.kind.word(), "id": symbol.id })
        }
        TermKind::Parameter(_, name) => json!({ TAG: "Parameter", "name": name }),
        TermKind::AskGame(function, arguments) => node([
            (TAG, "AskGame".into()),
            ("question", (*function.id).into()),
            ("arguments", arguments.iter().map(term).collect()),
        ]),
        TermKind::Initiator => json!({ TAG: "Initiator" }),
        TermKind::Target => json!({ TAG: "Target" }),
        TermKind::Not(inner) => node([(TAG, "Not".into()), ("operand", term(inner))]),
        TermKind::Negate(inner) => node([(TAG, "Negate".into()), ("operand", term(inner))]),
        TermKind::Binary(operator, sides) => node([
            (TAG, "Binary".into()),
            ("operator", operator.sign().into()),
            ("left", term(&sides[0])),
            ("right", term(&sides[1])),
        ]),
        TermKind::Ask(question, arguments) => node([
            (TAG, "Ask".into()),
            ("question", question.signature().name.into()),
            ("arguments", arguments.iter().map(term).collect()),
        ]),
    }
}

fn block(statements: &[Statement]) -> Json {
    let write = |statement: &Statement| match statement {
        Statement::Do(command, arguments) => node([
            (TAG, "Do".into()),
            ("command", command.signature().name.into()),
            ("arguments", arguments.iter().map(term).collect()),
        ]),
        Statement::DoInGame(function, arguments) => node([
            (TAG, "DoInGame".into()),
            ("command", (*function.id).into()),
            ("arguments", arguments.iter().map(term).collect()),
        ]),
        Statement::Assign(variable, value) => node([
            (TAG, "Assign".into()),
            ("variable", (*variable.id).into()),
            ("value", term(value)),
        ]),
        Statement::If(condition, then, otherwise) => node([
            (TAG, "If".into()),
            ("condition", term(condition)),
            ("then", block(then)),
            ("else", block(otherwise)),
        ]),
    };
    statements.iter().map(write).collect()
}

pub fn definitions() -> [(&'static str, Json); 4] {
    let typed = |name: &str| json!({ "type": name });
    let (term, block) = (|| reference("Term"), || list_of(reference("Statement")));
    let questions = Question::ALL.iter().map(|question| question.signature().name);
    let commands = Command::ALL.iter().map(|command| command.signature().name);
    let (questions, commands) = (Vec::from_iter(questions), Vec::from_iter(commands));
    let kinds = Vec::from_iter(Kind::all().map(Kind::word));
    let operator = json!({ "enum": OPERATORS.map(Operator::sign) });
    let terms = [
        tagged("Number", [("value", typed("number"))]),
        tagged("Flag", [("value", typed("boolean"))]),
        tagged("Text", [("value", typed("string"))]),
        tagged("Level", [("value", json!({ "enum": AlertLevel::ALL }))]),
        tagged("Awareness", [("value", json!({ "enum": Awareness::ALL }))]),
        tagged("Reference", [("kind", json!({ "enum": kinds })), ("id", typed("string"))]),
        tagged("Initiator", []),
        tagged("Target", []),
        tagged("Not", [("operand", term())]),
        tagged("Negate", [("operand", term())]),
        tagged("Binary", [("operator", operator), ("left", term()), ("right", term())]),
        tagged("Ask", [("question", json!({ "enum": questions })), ("arguments", list_of(term()))]),
        tagged("AskGame", [("question", typed("string")), ("arguments", list_of(term()))]),
        tagged("Parameter", [("name", typed("string"))]),
    ];
    let statements = [
        tagged("Do", [("command", json!({ "enum": commands })), ("arguments", list_of(term()))]),
        tagged("DoInGame", [("command", typed("string")), ("arguments", list_of(term()))]),
        tagged("Assign", [("variable", typed("string")), ("value", term())]),
        tagged("If", [("condition", term()), ("then", block()), ("else", block())]),
    ];
    [
        ("Condition", object([(SOURCE, typed("string")), ("tree", term())])),
        ("Fragment", object([(SOURCE, typed("string")), ("tree", block())])),
        ("Term", json!({ "anyOf": terms })),
        ("Statement", json!({ "anyOf": statements })),
    ]
}
