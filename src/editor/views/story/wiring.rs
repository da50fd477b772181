//! What adding and wiring nodes does to the project.

use greenroom_model::definitions::{Alias, Fill, Quest, Role, Scene, StoryNode};
use greenroom_model::document::{Document, Snippet, Value};
use greenroom_model::schema::Describe;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, ids};
use greenroom_ops as ops;
use greenroom_ops::{ChangeSet, IdAllocator, IdSuffixes};

use super::layout::{GraphNode, NodeKind};

/// Connects `to` as a child of `from`, or says why it cannot be connected.
pub fn connect(project: &Project, from: &GraphNode, to: &GraphNode) -> Result<ChangeSet, String> {
    match (&from.kind, &to.kind) {
        (NodeKind::Quest(quest), NodeKind::Scene) => Ok(attach_scene(&to.address, quest.as_str())),
        (NodeKind::Event(_) | NodeKind::Branch, NodeKind::Branch | NodeKind::Quest(_)) => {
            let (item, list) = (to.address.clone(), from.address.field(StoryNode::NODES));
            let [moved, parent] = [&item, &from.address].map(|at| ops::node(project, at));
            let (moved, parent) = moved.zip(parent).ok_or("That node was deleted.")?;
            let edits = match item.file == list.file {
                true if moved.span().range().contains(&parent.span().start) => {
                    return Err("A branch cannot be connected under itself.".to_owned());
                }
                true => vec![Edit::Move { item, list: list.path, before: None }],
                false => vec![
                    Edit::Remove { item },
                    Edit::Insert { list, before: None, item: Snippet::of(moved) },
                ],
            };
            Ok(ChangeSet::new("Connect node", edits))
        }
        (NodeKind::Quest(_), _) => Err("A quest can be connected only to scenes.".to_owned()),
        _ => {
            Err("A scene can be connected only to a quest. Add a quest to the branch first."
                .to_owned())
        }
    }
}

/// Makes a scene begin and end with a quest, which is what frees the quest for the next pair.
pub fn attach_scene(scene: &Address, quest: &str) -> ChangeSet {
    let flags = [Scene::BEGIN_ON_QUEST_START, Scene::END_QUEST_ON_END]
        .map(|flag| Edit::set(scene.field(flag), true));
    ChangeSet::new(
        "Connect scene",
        [Edit::set(scene.field(Scene::QUEST), quest)].into_iter().chain(flags).collect(),
    )
}

pub fn add_branch(project: &Project, parent: &Address, id_suffixes: IdSuffixes) -> ChangeSet {
    let (edit, added) = ops::new_item(
        project,
        &parent.field(StoryNode::NODES),
        &StoryNode::BRANCH_FORM,
        Vec::new(),
        id_suffixes,
    );
    ChangeSet::new("Add branch", vec![edit]).selecting(vec![added])
}

pub fn add_quest(
    project: &Project,
    parent: &Address,
    quest: &str,
    id_suffixes: IdSuffixes,
) -> ChangeSet {
    let fields = vec![
        (
            StoryNode::ID,
            IdAllocator::new(project, &parent.file, id_suffixes).for_name(Kind::Node, quest).into(),
        ),
        (StoryNode::QUEST, quest.into()),
    ];
    let (edit, added) = ops::new_item(
        project,
        &parent.field(StoryNode::NODES),
        &StoryNode::QUEST_FORM,
        fields,
        id_suffixes,
    );
    ChangeSet::new("Add quest node", vec![edit]).selecting(vec![added])
}

/// A quest whose aliases are the two actors, a scene that casts them, and the node that starts it.
pub fn add_conversation(
    project: &Project,
    parent: &Address,
    name: &str,
    id_suffixes: IdSuffixes,
) -> ChangeSet {
    let is_taken = |id: &str| {
        FileKind::with_lines()
            .chain([FileKind::Quest])
            .any(|kind| project.file_with_id(kind, id).is_some())
    };
    let id = ids::make(name, "conversation", is_taken);
    let parts = [("speaker", Fill::Initiator), ("listener", Fill::Target)];
    let alias = |(id, fill): &(&str, Fill)| {
        Alias::shape().tidy(Value::record(
            Alias::FORM.name,
            [(Alias::ID, (*id).into()), (Alias::FILL, Value::of(fill))],
        ))
    };
    let role = |(id, _): &(&str, Fill)| {
        Value::record(Role::FORM.name, [(Role::ID, (*id).into()), (Role::ALIAS, (*id).into())])
    };
    let quest = Value::record(
        Quest::FORM.name,
        [
            (Quest::NAME, name.into()),
            (Quest::ALIASES, Value::List(parts.iter().map(alias).collect())),
        ],
    );
    let flags = [Scene::BEGIN_ON_QUEST_START, Scene::END_QUEST_ON_END, Scene::INTERRUPTIBLE]
        .map(|flag| (flag, true.into()));
    let head =
        [(Scene::NAME, name.into()), (Scene::QUEST, id.as_str().into())].into_iter().chain(flags);
    let scene = Value::record(
        Scene::FORM.name,
        head.chain([(Scene::CAST, Value::List(parts.iter().map(role).collect()))]),
    );
    let files = [(FileKind::Quest, quest), (FileKind::Scene, scene)];
    let writes = files.map(|(kind, value)| Edit::Write {
        file: FilePath::new(kind, &id),
        document: Document::of(&value),
    });
    let node = add_quest(project, parent, &id, id_suffixes);
    ChangeSet {
        name: "Add conversation".to_owned(),
        edits: writes.into_iter().chain(node.edits).collect(),
        ..node
    }
}
