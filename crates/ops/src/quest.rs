//! The edits of a quest's flow graph: connecting two things, and adding to the quest.

use greenroom_model::definitions::{ChoiceOption, Next, Phase, Quest, Scene, Stage, Trigger};
use greenroom_model::document::{Document, Value};
use greenroom_model::language::Command;
use greenroom_model::schema::{NAME, value_of};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project};

use crate::{ChangeSet, IdSuffixes, kind_at, new_item, unused_file_path};

const SCENE: Kind = Kind::File(FileKind::Scene);

/// Whether a thing has a jump of its own, as an option and a phase do.
pub fn can_jump(project: &Project, from: &Address) -> bool {
    matches!(kind_at(project, from), Some(Kind::Option | Kind::Phase))
}

/// Makes one thing lead to another, or says why it cannot. A scene's `on_end` stands for its end.
pub fn connect(project: &Project, from: &Address, to: &Address) -> Result<ChangeSet, String> {
    let kind = |at: &Address| kind_at(project, &at.owner()).ok_or("That no longer exists.");
    let (id, is_end) = (to.path.item.as_deref().unwrap_or_default(), !to.path.steps.is_empty());
    match (kind(from)?, kind(to)?) {
        (Kind::Option | Kind::Phase, Kind::Phase | SCENE) => {
            Ok(set_jump(from, Some(jump(project, &from.file, to)?)))
        }
        (Kind::File(FileKind::Quest), SCENE) if !is_end => begin_with_quest(project, from, to),
        (_, SCENE) if !is_end => add_command(project, from, Command::StartScene, to.file.id()),
        (_, Kind::Stage) => {
            add_command(project, from, Command::SetStage, &format!("{}, {id}", to.file.id()))
        }
        (_, Kind::File(FileKind::Quest)) => {
            add_command(project, from, Command::StartQuest, to.file.id())
        }
        (_, Kind::File(FileKind::Cutscene)) => {
            add_command(project, from, Command::PlayCutscene, to.file.id())
        }
        (_, Kind::Phase | SCENE) => Err(
            "Only an option or a phase can jump into a scene. Connect this to the scene itself."
                .to_owned(),
        ),
        (_, Kind::Trigger) => {
            Err("A trigger waits for its event. Set that, and its condition, in the Inspector."
                .to_owned())
        }
        _ => Err("An arrow can end at a phase, a scene or a stage.".to_owned()),
    }
}

/// Sets where a scene goes after an option or a phase. `None` takes the jump away.
pub fn set_jump(from: &Address, next: Option<Next>) -> ChangeSet {
    let name = if next.is_some() { "Set jump" } else { "Remove jump" };
    let value = next.as_ref().map(value_of);
    ChangeSet::new(name, vec![Edit::Set { at: from.field(Phase::NEXT), value }])
}

/// The jump by which a scene gets to a phase, to a scene, or to its own end.
fn jump(project: &Project, scene: &FilePath, to: &Address) -> Result<Next, String> {
    let file = project.file(&to.file).ok_or("That no longer exists.")?;
    let first = file.item_ids(Kind::Phase).next();
    let (phase, is_end) = (to.path.item.as_deref().or(first), !to.path.steps.is_empty());
    match phase {
        _ if to.file == *scene && is_end => Ok(Next::End),
        Some(phase) if to.file == *scene => Ok(Next::Goto(phase.into())),
        _ if phase == first && !is_end => Ok(Next::Play(file.id().into())),
        _ => Err(format!(
            "A jump can enter another scene only at its start. Connect this to the scene “{}”.",
            file.name()
        )),
    }
}

fn begin_with_quest(project: &Project, quest: &Address, to: &Address) -> Result<ChangeSet, String> {
    let file = project.file(&to.file).ok_or("That no longer exists.")?;
    if file.likely_quest().is_some_and(|own| own != quest.file.id()) {
        return Err(format!("“{}” belongs to another quest.", file.name()));
    }
    let edits = vec![
        Edit::set(to.field(Scene::QUEST), quest.file.id()),
        Edit::set(to.field(Scene::BEGIN_ON_QUEST_START), true),
    ];
    Ok(ChangeSet::new("Begin scene with quest", edits))
}

/// Adds a command to the end of the fragment that runs when a thing happens or ends.
fn add_command(
    project: &Project,
    from: &Address,
    command: Command,
    arguments: &str,
) -> Result<ChangeSet, String> {
    let field = match kind_at(project, &from.owner()) {
        Some(Kind::Option) => ChoiceOption::ON_PICK,
        Some(Kind::Phase) => Phase::ON_COMPLETE,
        Some(Kind::Trigger) => Trigger::RUN,
        Some(Kind::Stage) => Stage::ON_SET,
        Some(SCENE | Kind::File(FileKind::Cutscene)) => Scene::ON_END,
        _ => return Err("This runs no commands. Connect from a trigger or a scene.".to_owned()),
    };
    let at = from.owner().field(field);
    let (old, call) = (project.value_at(&at), format!("{}({arguments})", command.signature().name));
    let old = old.as_ref().and_then(Value::as_text).unwrap_or_default().trim_end();
    if old.split([';', '\n']).any(|statement| statement.trim() == call) {
        return Err("These two are connected already.".to_owned());
    }
    let new = if old.is_empty() { call } else { format!("{old}\n{call}") };
    Ok(ChangeSet::new("Connect", vec![Edit::set(at, new.as_str())]))
}

pub fn add_stage(project: &Project, quest: &FilePath, suffixes: IdSuffixes) -> ChangeSet {
    let list = Address::root(quest).field(Quest::STAGES);
    let (edit, added) = new_item(project, &list, &Stage::FORM, Vec::new(), suffixes);
    ChangeSet::new("Add stage", vec![edit]).selecting(vec![added])
}

/// Makes a scene of the quest, and returns its address. The change selects nothing, since that
/// would open the scene's board.
pub fn add_new_scene(project: &Project, quest: &FilePath, name: &str) -> (ChangeSet, Address) {
    let file = unused_file_path(project, FileKind::Scene, name);
    let fields = [(NAME, name.trim().into()), (Scene::QUEST, quest.id().into())];
    let document = Document::of(&Value::record(Scene::FORM.name, fields));
    let address = Address::root(&file);
    (ChangeSet::new("Add scene", vec![Edit::Write { file, document }]), address)
}

pub fn add_existing_scene(quest: &FilePath, scene: &Address) -> ChangeSet {
    ChangeSet::new("Add scene", vec![Edit::set(scene.field(Scene::QUEST), quest.id())])
}
