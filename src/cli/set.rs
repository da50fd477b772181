use std::collections::HashSet;
use std::path::PathBuf;

use greenroom_files::{Folder, FolderError};
use greenroom_model::definitions::Manifest;
use greenroom_model::document::{Document, Node, Path, PathStep, Value};
use greenroom_model::schema::{Brackets, Form, Shape, TextKind};
use greenroom_model::{Address, Edit, Kind, Problem, Project, ProjectFile, did_you_mean};

use super::folder::edit;
use super::problems::render;
use super::{CommandError, CommandResult, Status, print_message};

/// Change one field of a file, keeping its layout and comments
#[derive(clap::Args)]
#[command(after_help = "Examples:
  greenroom set scenes/the_toll.ron halt.text 'Stop right there.'
  greenroom set scenes/the_toll.ron roll_up.package.to tollgate.gate
  greenroom set scenes/the_toll.ron interruptible true
  greenroom set greenroom.ron gold 20
  greenroom set greenroom.ron settings.clock.speed 60")]
pub struct SetArgs {
    /// A .ron file of a project
    file: PathBuf,
    /// The field to change: an item's id and one of its fields, or a field of the file itself
    #[arg(value_name = "ITEM.FIELD")]
    field: String,
    /// The new value, as it is written in the file but with no double quotes around it; '' removes
    /// an optional field
    #[arg(allow_hyphen_values = true)]
    value: String,
}

impl SetArgs {
    pub fn execute(self) -> CommandResult {
        let (folder, path) = Folder::around(&self.file)?;
        let foreign = || FolderError::ForeignFile(self.file.clone());
        let (transaction, mut history) = edit(&folder)?;
        let before = history.project().clone();
        let file = path.and_then(|path| before.file(&path)).ok_or_else(foreign)?;
        if file.path().kind().shape().is_none() {
            return Err(CommandError::CannotRun(format!(
                "{} is not a .ron file, so it has no fields",
                file.path()
            )));
        }
        let Some(root) = file.document().and_then(|document| document.root().ok()) else {
            file.errors().for_each(|error| print_message(render(error, &before)));
            return Ok(Status::ProjectProblem);
        };
        let at = self.address(&before, file, root)?;
        let value = self.value(&before, &at)?;
        history.apply("Set", &[Edit::Set { at, value }], None)?;
        transaction.save_all("set", &mut history)?;
        // A reference to something missing is saved, as in the editor, but it is reported.
        let old: HashSet<_> = before.problems().map(identity).collect();
        let problems = history.project().problems();
        let new: Vec<_> = problems.filter(|problem| !old.contains(&identity(problem))).collect();
        new.iter().for_each(|problem| print_message(render(problem, history.project())));
        Ok(Status::success_if(new.iter().all(|problem| !problem.is_error())))
    }

    /// Finds the field. Its first word is an item's id, a field of the file, a variable, or the
    /// file's id. If it could be several of these, the first that has the remaining words is used.
    fn address(
        &self,
        project: &Project,
        file: &ProjectFile,
        root: Node<'_>,
    ) -> Result<Address, CommandError> {
        let words: Vec<&str> = self.field.split('.').collect();
        let (first, rest, whole) = (words[0], &words[1..], Address::root(file.path()));
        let fields = file
            .path()
            .kind()
            .shape()
            .and_then(|shape| shape.form(""))
            .map_or(&[][..], |form| form.fields);
        // A function may share a variable's id.
        let is_item = file.item_kind(first).is_some_and(|kind| kind != Kind::Variable)
            || file.item_ids(Kind::Function).any(|id| id == first);
        let readings = [
            (is_item && !rest.is_empty(), Address::item(file.path(), first), rest),
            (fields.iter().any(|field| field.name == first), whole.clone(), &words[..]),
            (
                file.item_kind(first) == Some(Kind::Variable),
                whole.field(Manifest::VARIABLES),
                &words[..],
            ),
            (first == file.id() && !rest.is_empty(), whole, rest),
        ];
        let possible = readings.into_iter().filter(|(is_possible, ..)| *is_possible);
        let addresses = possible.map(|(_, start, words)| follow(project, start, words));
        addresses.min_by_key(|address| project.shape_at(address).is_none()).ok_or_else(|| {
            CommandError::CannotRun(if is_item {
                format!("name a field of `{first}`, as in `{first}.name`")
            } else {
                let items = root.descendants().filter_map(Node::item_key);
                let others =
                    fields.iter().map(|field| field.name).chain(file.item_ids(Kind::Variable));
                let hint = did_you_mean(first, items.chain(others.map(Into::into)));
                format!("{} has no item or field `{first}`{hint}", file.path())
            })
        })
    }

    /// The value to write. `None` removes the field.
    fn value(&self, project: &Project, at: &Address) -> Result<Option<Value>, CommandError> {
        let text = self.value.as_str();
        let Some(shape) = project.shape_at(at) else { return Ok(Some(text.into())) };
        let is_prose =
            matches!(shape, Shape::Text(TextKind::Plain | TextKind::Note | TextKind::Speech));
        if (text.is_empty() && may_be_left_out(project, at)) || (text == "None" && !is_prose) {
            return Ok(None);
        }
        // A variable takes `20` as well as `Number(20)`.
        let present = project.value_at(at).and_then(|old| shape.form(old.name()));
        let is_whole = text.split_once('(').is_some_and(|(name, _)| shape.form(name).is_some());
        match present {
            Some(Form { name, fields: [only], .. }) if !is_whole && is_variable(at) => {
                Ok(Some(Value::Tuple((*name).to_owned(), vec![parse(text, (only.shape)())?])))
            }
            _ => parse(text, shape).map(Some),
        }
    }
}

/// What stays the same about a problem when the text before it changes.
fn identity(problem: &Problem) -> (Address, &str) {
    (problem.address(), &problem.message)
}

/// Follows the words of a field's path. A number is a position in a list, except among the keys of
/// a table.
fn follow(project: &Project, start: Address, words: &[&str]) -> Address {
    words.iter().fold(start, |address, word| match word.parse() {
        Ok(position) if !matches!(project.shape_at(&address), Some(Shape::Table { .. })) => {
            address.then(PathStep::Index(position))
        }
        _ => match position_of_field(project, &address, word) {
            Some(position) => address.then(PathStep::Index(position)),
            None => address.field(word),
        },
    })
}

/// Where a field stands in a value that is written without field names, such as a parameter.
fn position_of_field(project: &Project, at: &Address, name: &str) -> Option<usize> {
    let form = project.shape_at(at)?.form(project.value_at(at)?.name())?;
    let position = form.fields.iter().position(|field| field.name == name);
    position.filter(|_| form.brackets == Brackets::Positional)
}

fn is_variable(at: &Address) -> bool {
    at.path.steps.len() == 2
        && at.path.steps.starts_with(&Path::root().field(Manifest::VARIABLES).steps)
}

fn may_be_left_out(project: &Project, at: &Address) -> bool {
    let mut outer = at.clone();
    let Some(PathStep::Field(name)) = outer.path.steps.pop() else { return false };
    let written = project.value_at(&outer);
    let form = project
        .shape_at(&outer)
        .and_then(|shape| shape.form(written.as_ref().map_or("", Value::name)));
    form.and_then(|form| form.field(&name)).is_some_and(|field| !field.is_required())
}

fn parse(text: &str, shape: Shape) -> Result<Value, CommandError> {
    /// Above this, not every whole number is an `f64`.
    const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    if matches!(shape, Shape::Text(_) | Shape::Id(_) | Shape::Reference(_) | Shape::Code(_)) {
        return Ok(text.into());
    }
    match Document::new(text).root().map(Node::value) {
        Ok(Value::Number(number)) if number.abs() >= INEXACT => {
            Err(CommandError::CannotRun(format!("{text} is too large to be set exactly")))
        }
        Ok(value) => Ok(value),
        Err(_) if text.trim().is_empty() => {
            Err(CommandError::CannotRun("this field needs a value".into()))
        }
        Err(error) => Err(CommandError::CannotRun(format!(
            "`{text}` is not a valid value for this field: {error}"
        ))),
    }
}
