use std::path::PathBuf;

use greenroom_files::{Folder, FolderError};
use greenroom_model::document::{Document, NodeKind, Path, Step, Value};
use greenroom_model::schema::{CodeKind, Shape};
use greenroom_model::{Address, Edit, History, Kind, Project, ProjectFile, did_you_mean};

use super::report::render;
use super::{Failure, Outcome, Verdict, tell};

/// Change one field, and save the file as the editor would
#[derive(clap::Args)]
#[command(after_help = "Examples:
  greenroom set scenes/the_toll.ron halt.text 'Stop right there.'
  greenroom set scenes/the_toll.ron roll_up.package.to tollgate.gate
  greenroom set scenes/the_toll.ron interruptible true
  greenroom set greenroom.ron settings.clock.speed 60")]
pub struct Set {
    /// A .ron file of a project
    file: PathBuf,
    /// An item's id and one of its fields, or a field of the definition itself
    #[arg(value_name = "ITEM.FIELD")]
    field: String,
    /// Plain text for a text field, and RON for any other; `None` leaves an optional field out
    #[arg(allow_hyphen_values = true)]
    value: String,
}

impl Set {
    pub fn execute(self) -> Outcome {
        let (folder, path) = Folder::around(&self.file)?;
        let foreign = || FolderError::ForeignFile(self.file.clone());
        let before = folder.load()?;
        let file = path.and_then(|path| before.file(&path)).ok_or_else(foreign)?;
        if file.document().is_none_or(|document| document.root().is_err())
            && file.errors().next().is_some()
        {
            file.errors().for_each(|error| tell(render(error, &before)));
            return Ok(Verdict::ContentProblem);
        }
        let at = self.address(&before, file)?;
        let value = self.value(&before, &at)?;
        let mut history = History::new(before.clone());
        history.apply("Set", &[Edit::Set { at, value }], None)?;
        if let Some(failure) = folder.save(&mut history).pop() {
            return Err(failure.into());
        }
        // References may dangle, as in the editor, but the user hears of it.
        let is_old = |message: &str| before.problems().any(|old| old.message == message);
        let new: Vec<_> =
            history.project().problems().filter(|problem| !is_old(&problem.message)).collect();
        new.iter().for_each(|problem| tell(render(problem, history.project())));
        Ok(Verdict::fine_if(new.iter().all(|problem| !problem.is_error())))
    }

    fn address(&self, project: &Project, file: &ProjectFile) -> Result<Address, Failure> {
        let parts: Vec<&str> = self.field.split('.').collect();
        let step = |part: &&str| {
            part.parse().map_or_else(|_| Step::Field((*part).to_owned()), Step::Index)
        };
        let address = |item: Option<&str>, steps: &[&str]| Address {
            file: file.path().clone(),
            path: Path { item: item.map(str::to_owned), steps: steps.iter().map(step).collect() },
        };
        let (first, rest) = (parts[0], &parts[1..]);
        let in_root = address(None, &parts);
        let root_has = |address: &Address| project.shape_at(address).is_some();
        Ok(match file.item_kind(first) {
            _ if rest.is_empty() && file.item_kind(first) != Some(Kind::Variable) => in_root,
            Some(Kind::Variable) if !root_has(&in_root) => {
                address(None, &[&["variables"], &parts[..]].concat())
            }
            Some(kind)
                if kind != Kind::Variable
                    && (root_has(&address(Some(first), rest)) || first != file.id()) =>
            {
                address(Some(first), rest)
            }
            _ if root_has(&address(None, &[first])) => in_root,
            _ if first == file.id() => address(None, rest),
            _ => {
                let items = file.document().and_then(|document| document.root().ok()).into_iter();
                let ids =
                    items.flat_map(|root| root.descendants()).filter_map(|node| node.item_key());
                let hint = did_you_mean(first, ids);
                return Err(Failure::CannotRun(format!(
                    "{} has no item `{first}`{hint}",
                    file.path()
                )));
            }
        })
    }

    /// `None` leaves the field out.
    fn value(&self, project: &Project, at: &Address) -> Result<Option<Value>, Failure> {
        let text = self.value.as_str();
        match project.shape_at(at) {
            Some(Shape::Text(_) | Shape::Id(_)) | None => Ok(Some(text.into())),
            Some(Shape::Reference(_) | Shape::Code(CodeKind::Condition | CodeKind::Fragment)) => {
                Ok((!["", "None"].contains(&text)).then(|| text.into()))
            }
            Some(_) => match Document::new(text).root() {
                Ok(root) if root.is_none() => Ok(None),
                Ok(root)
                    if root.kind() == NodeKind::Number
                        && root.number().is_some_and(|n| n.abs() > EXACT) =>
                {
                    Err(Failure::CannotRun(format!("{text} is too large to be set exactly")))
                }
                Ok(root) => Ok(Some(root.value())),
                Err(error) => {
                    Err(Failure::CannotRun(format!("`{text}` is not a value in RON: {error}")))
                }
            },
        }
    }
}

/// Up to here, every whole number is an `f64`.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
