//! Chooses the variables and the functions that the scenes use, and adds them to the project file.

use std::collections::{BTreeMap, HashMap, HashSet};

use greenroom_model::definitions::{Function, Manifest, Parameter, ValueType, Variable};
use greenroom_model::document::Value;
use greenroom_model::language::{Command, Question};
use greenroom_model::schema::{ID, value_of};
use greenroom_model::{Address, Edit, FilePath, Project};

use super::survey::Survey;
use super::syntax::{Expression, Place, Remarks};
use crate::contract::IfExists;
use crate::free_ids::{FreeIds, natural};
use crate::plan::{ImportPlan, ReportSection, counted};

/// The variables and the functions of an import.
pub struct Declarations<'a> {
    manifest: &'a Manifest,
    existing: IfExists,
    /// The project's own functions.
    functions_by_id: HashMap<&'a str, &'a Function>,
    free_variables: FreeIds,
    free_functions: FreeIds,
    /// For each of Yarn's variables, the id of its variable, or of its question if it is smart.
    ids: HashMap<&'a str, String>,
    /// The variables that the import adds for its own use, by their owner and their stem.
    helpers: HashMap<(String, String), String>,
    questions: BTreeMap<(String, Vec<ValueType>), String>,
    /// `None` stands for a command that is sent as a signal.
    commands: HashMap<String, Option<String>>,
    new_variables: Vec<(String, Value)>,
    set_by_game: Vec<Value>,
    new_functions: Vec<Value>,
    /// The edits to what the project has, and the report so far.
    changes: ImportPlan,
}

pub fn type_of(variable: &Variable) -> ValueType {
    match variable {
        Variable::Number(_) => ValueType::Number,
        Variable::Flag(_) => ValueType::Flag,
        Variable::Text(_) => ValueType::Text,
    }
}

/// The value with which Yarn starts a variable that has no declaration.
pub fn blank(value_type: ValueType) -> Variable {
    match value_type {
        ValueType::Number => Variable::Number(0.0),
        ValueType::Flag => Variable::Flag(false),
        ValueType::Text | ValueType::Actor | ValueType::Place => Variable::Text(String::new()),
    }
}

fn shown(variable: &Variable) -> String {
    String::from_iter(value_of(variable).items().iter().map(Value::to_string))
}

fn can_hold(manifest: &Manifest, id: &str, wanted: ValueType) -> bool {
    manifest.variables.get(id).is_none_or(|own| type_of(own) == wanted)
}

/// Whether a function of this id would be the project's own with these types, or would hide nothing.
fn can_be_called(
    own: Option<&&Function>,
    id: &str,
    takes: &[ValueType],
    gives: Option<ValueType>,
) -> bool {
    match own {
        Some(own) => own.returns() == gives && own.params().iter().map(|it| &it.1).eq(takes),
        None => Question::named(id).is_none() && Command::named(id).is_none(),
    }
}

impl<'a> Declarations<'a> {
    pub fn new(
        survey: &Survey<'a>,
        manifest: &'a Manifest,
        existing: IfExists,
        remarks: &mut Remarks,
    ) -> Self {
        let functions_by_id =
            HashMap::from_iter(manifest.functions.iter().map(|own| (own.id().as_str(), own)));
        let (mut free_variables, mut free_functions) = (FreeIds::default(), FreeIds::default());
        let (smart, stored): (Vec<&str>, Vec<&str>) =
            survey.variables.keys().copied().partition(|name| survey.formula(name).is_some());
        let mut ids = free_variables.take_all(stored, "variable", |name, id| {
            can_hold(manifest, id, survey.variable_type(name))
        });
        ids.extend(free_functions.take_all(smart, "variable", |name, id| {
            can_be_called(functions_by_id.get(id), id, &[], Some(survey.variable_type(name)))
        }));
        let mut declarations = Self {
            manifest,
            existing,
            functions_by_id,
            free_variables,
            free_functions,
            ids,
            helpers: HashMap::new(),
            questions: BTreeMap::new(),
            commands: HashMap::new(),
            new_variables: Vec::new(),
            set_by_game: Vec::new(),
            new_functions: Vec::new(),
            changes: ImportPlan::default(),
        };
        for (name, place) in &survey.variables {
            let id = declarations.id(name).to_owned();
            if id != name.to_lowercase() {
                remarks.add(
                    place,
                    format!(
                        "`${name}` is called `{id}`, since its name is taken or cannot be an id"
                    ),
                );
            }
            if survey.formula(name).is_none() {
                declarations.variable(survey, name, id, place);
            }
        }
        declarations
    }

    pub fn id(&self, variable: &str) -> &str {
        &self.ids[variable]
    }

    fn variable(&mut self, survey: &Survey<'_>, name: &str, id: String, place: &Place) {
        let declared = survey.declarations.get(name).map(|own| match &own.value {
            Expression::Number(number) => Variable::Number(*number),
            Expression::Flag(flag) => Variable::Flag(*flag),
            Expression::Text(text) => Variable::Text(text.clone()),
            _ => blank(survey.variable_type(name)),
        });
        match (self.manifest.variables.get(id.as_str()), declared) {
            (Some(own), Some(start)) if *own != start => {
                let at = Address::root(&FilePath::project()).field(Manifest::VARIABLES).field(&id);
                let line = format!(
                    "The variable `{id}`, which starts as {} in the project and as {} at {place}",
                    shown(own),
                    shown(&start)
                );
                self.differs(Edit::set(at, value_of(&start)), line);
            }
            (Some(_), _) => {}
            (None, declared) => {
                if !survey.assigned.contains(name) {
                    self.set_by_game.push(id.as_str().into());
                }
                let start = declared.unwrap_or_else(|| blank(survey.variable_type(name)));
                self.new_variables.push((id, value_of(&start)));
            }
        }
    }

    fn differs(&mut self, replacement: Edit, line: String) {
        if self.existing == IfExists::Replace {
            self.changes.edits.push(replacement);
            self.changes.note(ReportSection::Changed, line);
        } else {
            self.changes.note(ReportSection::Kept, line);
        }
    }

    /// The id of a variable that stands for something that Yarn remembers or works out by itself.
    /// Each `owner` gets a variable of its own.
    pub fn helper(&mut self, owner: String, stem: &str, start: Variable) -> String {
        let id = self.helpers.entry((owner, stem.to_owned())).or_insert_with(|| {
            let own = |id: &str| self.manifest.variables.get(id);
            let id = self.free_variables.take(stem, |id| own(id).is_none_or(|own| *own == start));
            if own(&id).is_none() {
                self.new_variables.push((id.clone(), value_of(&start)));
            }
            id
        });
        id.clone()
    }

    /// Declares the question that a smart variable becomes.
    pub fn smart_variable(&mut self, name: &str, gives: ValueType, formula: String, place: &Place) {
        let id = self.id(name).to_owned();
        match self.functions_by_id.get(id.as_str()) {
            Some(Function::Question { preview, .. }) if preview.as_str() != formula => {
                let at = Address::item(&FilePath::project(), &id).field(Function::PREVIEW);
                let line = format!(
                    "The question `{id}`, which is `{preview}` in the project and `{formula}` at {place}"
                );
                self.differs(Edit::set(at, formula), line);
            }
            Some(Function::Question { .. } | Function::Command { .. }) => {}
            None => {
                let line = format!("The question `{id}()` for the smart variable `${name}`");
                self.changes.note(ReportSection::New, line);
                self.add_function(&id, &[], Some((gives, formula)));
            }
        }
    }

    /// The id of the question for one of the game's functions.
    pub fn question(
        &mut self,
        name: &str,
        takes: Vec<ValueType>,
        gives: ValueType,
        place: &Place,
    ) -> String {
        let key = (name.to_owned(), takes);
        if let Some(id) = self.questions.get(&key) {
            return id.clone();
        }
        let id = self.free_functions.take(&natural(name, "function"), |id| {
            can_be_called(self.functions_by_id.get(id), id, &key.1, Some(gives))
        });
        if !self.functions_by_id.contains_key(id.as_str()) {
            let answer = shown(&blank(gives)).replace('"', "'");
            let line = format!(
                "{place}: the question `{id}` for the function `{name}`, which your game must \
                 answer; its preview always gives {answer}"
            );
            self.changes.note(ReportSection::StandIn, line);
            self.add_function(&id, &key.1, Some((gives, answer)));
        }
        self.questions.insert(key, id.clone());
        id
    }

    /// The id of the command for one of the game's commands, if one can be declared. `takes` gives
    /// the types of its values, if every use has the same.
    pub fn command(
        &mut self,
        name: &str,
        takes: impl FnOnce() -> Option<Vec<ValueType>>,
        place: &Place,
    ) -> Option<String> {
        if let Some(id) = self.commands.get(name) {
            return id.clone();
        }
        let stem = natural(name, "command");
        let own = self.functions_by_id.get(stem.as_str()).copied();
        let takes = takes().filter(|takes| can_be_called(own.as_ref(), &stem, takes, None));
        let id = takes.and_then(|takes| {
            let id = Some(self.free_functions.take(&stem, |_| true)).filter(|id| *id == stem)?;
            if own.is_none() {
                let line = format!(
                    "{place}: the command `{id}` for `<<{name}>>`, which your game must carry out"
                );
                self.changes.note(ReportSection::StandIn, line);
                self.add_function(&id, &takes, None);
            }
            Some(id)
        });
        self.commands.insert(name.to_owned(), id.clone());
        id
    }

    /// `answer` is the type and the preview of a question.
    fn add_function(&mut self, id: &str, takes: &[ValueType], answer: Option<(ValueType, String)>) {
        let mut names = FreeIds::default();
        let parameters = takes.iter().map(|own| {
            value_of(&Parameter(names.take(&own.form().name.to_lowercase(), |_| true), *own))
        });
        let mut fields = vec![(ID, id.into())];
        fields.extend(
            (!takes.is_empty()).then(|| (Function::PARAMS, Value::List(parameters.collect()))),
        );
        let form = if answer.is_some() { Function::QUESTION_FORM } else { Function::COMMAND_FORM };
        if let Some((gives, preview)) = answer {
            fields.extend([
                (Function::RETURNS, value_of(&gives)),
                (Function::PREVIEW, preview.into()),
            ]);
        }
        self.new_functions.push(Value::record(form.name, fields));
    }

    /// Adds the edits of the project file to a plan. Each list is set whole, since one edit for each
    /// entry would read the file again each time.
    pub fn add_to(self, plan: &mut ImportPlan, project: &Project) {
        let field = |name| Address::root(&FilePath::project()).field(name);
        let old = |name| project.value_at(&field(name)).unwrap_or(Value::List(Vec::new()));
        let helpers = HashSet::<_>::from_iter(self.helpers.values());
        let ids = self.new_variables.iter().map(|(id, _)| id);
        let (helping, own): (Vec<_>, Vec<_>) = ids.partition(|id| helpers.contains(id));
        let purpose = " for what Yarn Spinner remembers or works out by itself";
        for (ids, purpose) in [(own, ""), (helping, purpose)] {
            let list = Vec::from_iter(ids.iter().map(|id| format!("`{id}`"))).join(", ");
            if !ids.is_empty() {
                plan.note(
                    ReportSection::New,
                    format!("{}{purpose}: {list}", counted(ids.len(), "variable")),
                );
            }
        }
        if !self.new_variables.is_empty() {
            let all = [old(Manifest::VARIABLES).fields(), &self.new_variables].concat();
            plan.edits.push(Edit::set(field(Manifest::VARIABLES), Value::Map(all)));
        }
        for (name, new) in
            [(Manifest::SET_BY_GAME, self.set_by_game), (Manifest::FUNCTIONS, self.new_functions)]
        {
            if !new.is_empty() {
                plan.edits
                    .push(Edit::set(field(name), Value::List([old(name).items(), &new].concat())));
            }
        }
        plan.edits.extend(self.changes.edits);
        plan.report.extend(self.changes.report);
    }
}
