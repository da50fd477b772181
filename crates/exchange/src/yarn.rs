//! Imports the scripts of Yarn Spinner 2 and 3. Each node becomes a scene.
//!
//! The parser is our own. The published `yarnspinner_compiler` (0.9) reads only Yarn Spinner 2,
//! with no `detour`, `once`, enums or groups. Its syntax tree is private, and its bytecode has lost
//! the nesting that a readable scene needs. It would also add a beta of ANTLR to every build.
//!
//! `sources` finds the files. `nodes`, `rows`, `cursor`, `markup` and `blocks` read them into
//! `syntax`, and `survey` finds the types. The other modules write the scenes.

mod blocks;
mod built_in;
mod cast;
mod code;
mod cursor;
mod declarations;
mod groups;
mod jumps;
mod markup;
mod nodes;
mod phases;
mod rows;
mod scenes;
mod sources;
mod statements;
mod survey;
mod syntax;
mod types;
mod words;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use greenroom_model::{Edit, FilePath, Project};

use crate::contract::IfExists;
use crate::free_ids::FreeIds;
use crate::kept_fields::OldLines;
use crate::plan::{ImportPlan, PlanError, ReportSection};
use cast::{Cast, Roles};
use declarations::Declarations;
use jumps::Frame;
use phases::Phases;
use scenes::{Nodes, SceneIds};
use sources::Sources;
pub use sources::{Disk, PROJECT, SCRIPT};
use survey::Survey;
use syntax::{Place, Remarks};

/// The name of the map for the speakers that the project has no actor for.
const STAND_INS: &str = "Yarn stand-ins";

/// Plans the import of a script, a `.yarnproject` or a folder. `existing` applies to whatever was
/// changed in the project since it was imported.
pub fn import(
    path: &Path,
    disk: &Disk<'_>,
    project: &Project,
    existing: IfExists,
) -> Result<ImportPlan, PlanError> {
    let sources = Sources::read(path, disk)?;
    let (script, mut remarks) = nodes::read(&sources.scripts)?;
    if script.nodes.is_empty() {
        let cause = "this has no nodes; a node begins with `title:` and `---`, and ends with `===`";
        return Err(PlanError(format!("{}: {cause}", path.display())));
    }
    let broken = || PlanError(format!("{} has errors; fix them first", FilePath::PROJECT));
    let manifest = project.manifest().ok_or_else(broken)?;
    let type_in_project = |name: &str| {
        manifest.variables.get(name.to_lowercase().as_str()).map(declarations::type_of)
    };
    let survey = Survey::of(&script, type_in_project)?;
    let mut importer = Importer {
        project,
        survey: &survey,
        nodes: scenes::by_title(&script.nodes)?,
        declarations: Declarations::new(&survey, manifest, existing, &mut remarks),
        cast: Cast::of(&survey.speakers, project),
        scene_ids: SceneIds::new(),
        free_scene_ids: FreeIds::default(),
        sheet_ids: HashMap::new(),
        copies: 0,
        remarks,
        plan: ImportPlan::default(),
        phases: Phases::default(),
        roles: Roles::default(),
        frames: Vec::new(),
        depth: 0,
    };
    importer.choose_scene_ids();
    importer.smart_variables();
    let mut seen = HashSet::new();
    let titles =
        script.nodes.iter().map(|node| node.title.as_str()).filter(|title| seen.insert(*title));
    let drafts = titles.map(|title| importer.draft(title)).collect::<Result<Vec<_>, _>>()?;
    let lines = OldLines::of(project);
    let mut scenes = Vec::from_iter(
        drafts.into_iter().filter_map(|draft| importer.place(draft, &lines, existing)),
    );

    let Importer { mut plan, declarations, cast, remarks, .. } = importer;
    declarations.add_to(&mut plan, project);
    // If no scene is written, no actors are added: the user may have removed them on purpose.
    if !scenes.is_empty() {
        plan.stand_ins(project, STAND_INS, cast.missing);
    }
    // The subject is written last, since undo and redo show the file of the last edit.
    scenes.sort_by_key(
        |edit| matches!(edit, Edit::Write { file, .. } if plan.subject.as_ref() == Some(file)),
    );
    plan.edits.extend(scenes);
    let language =
        sources.language.filter(|own| !own.eq_ignore_ascii_case(&manifest.language)).map(|own| {
            format!(
                "{}: the lines are in `{own}`, but the project's language stays `{}`",
                path.display(),
                manifest.language
            )
        });
    for line in language.into_iter().chain(sources.left_out).chain(remarks.into_lines()) {
        plan.note(ReportSection::LeftOut, line);
    }
    plan.validated(project)
}

/// All that is known while the scenes are written.
struct Importer<'a> {
    project: &'a Project,
    survey: &'a Survey<'a>,
    nodes: Nodes<'a>,
    declarations: Declarations<'a>,
    cast: Cast<'a>,
    scene_ids: SceneIds,
    free_scene_ids: FreeIds,
    /// For the line at each place, its id in sheets if it has no key.
    sheet_ids: HashMap<Place, String>,
    /// How much detours and jumps have added to the scripts.
    copies: usize,
    remarks: Remarks,
    plan: ImportPlan,
    /// This field and those below it belong to the scene that is being written.
    phases: Phases,
    roles: Roles,
    frames: Vec<Frame<'a>>,
    /// How many blocks hold the statement that is being written.
    depth: usize,
}

impl Importer<'_> {
    fn smart_variables(&mut self) {
        let survey = self.survey;
        for (name, place) in &survey.variables {
            if let Some(formula) = survey.formula(name) {
                let formula = self.code(formula, place).text;
                self.declarations.smart_variable(name, survey.variable_type(name), formula, place);
            }
        }
    }
}
