//! Decides what belongs in a quest's graph.

use std::collections::HashMap;

use greenroom_model::definitions::{Quest, Scene};
use greenroom_model::{Address, FileKind, FilePath, Project};
use indexmap::IndexSet;

use super::links::{self, Link};

/// The things in a graph. Each is a scene, a cutscene, a trigger, a stage, a story's node or a
/// quest's start.
pub(super) struct Members {
    /// The quest's own things, what leads into them, and what they lead to outside any quest.
    pub detailed: IndexSet<Address>,
    /// The things of other quests that the graph leads to. It does not follow them further.
    pub outlined: IndexSet<Address>,
    pub links: Vec<Link>,
}

/// The member that an end of a link is part of.
fn member(address: &Address) -> Address {
    match address.file.kind() == FileKind::Scene {
        true => Address::root(&address.file),
        false => address.clone(),
    }
}

/// The id of the quest that a file is, or belongs to.
pub(super) fn quest_of<'a>(project: &'a Project, file: &FilePath) -> Option<&'a str> {
    let file = project.file(file)?;
    if file.path().kind() == FileKind::Quest { Some(file.id()) } else { file.likely_quest() }
}

impl Members {
    pub fn of(project: &Project, file: &FilePath, quest: &Quest) -> Self {
        let links = links::all(project);
        let (mut incoming, mut outgoing) = (HashMap::new(), HashMap::new());
        for link in &links {
            incoming.entry(member(&link.to)).or_insert_with(Vec::new).push(link);
            outgoing.entry(member(&link.from)).or_insert_with(Vec::new).push(link);
        }
        let is_foreign = |member: &Address| {
            quest_of(project, &member.file).is_some_and(|quest| quest != file.id())
        };
        let mut detailed = own_members(project, file, quest);
        let mut next = 0;
        while let Some(target) = detailed.get_index(next).cloned() {
            let leading_in = incoming.get(&target).filter(|_| !is_foreign(&target));
            detailed.extend(leading_in.into_iter().flatten().map(|link| member(&link.from)));
            next += 1;
        }
        let (mut outlined, mut kept, mut next) = (IndexSet::new(), Vec::new(), 0);
        while let Some(source) = detailed.get_index(next).cloned() {
            for link in outgoing.get(&source).into_iter().flatten() {
                let target = member(&link.to);
                if target.file.kind() == FileKind::Cutscene && !outgoing.contains_key(&target) {
                    continue;
                }
                kept.push((*link).clone());
                if !detailed.contains(&target) {
                    if is_foreign(&target) { &mut outlined } else { &mut detailed }.insert(target);
                }
            }
            next += 1;
        }
        Self { detailed, outlined, links: kept }
    }
}

fn own_members(project: &Project, file: &FilePath, quest: &Quest) -> IndexSet<Address> {
    let triggers = quest.triggers.iter().map(|trigger| Address::item(file, &trigger.id));
    let scenes = project.files_of(FileKind::Scene).filter(|scene| {
        let quest = scene.definition::<Scene>().map(|scene| Some(scene.quest.as_ref()?.as_str()));
        quest.unwrap_or_else(|| scene.likely_quest()) == Some(file.id())
    });
    let scenes = scenes.map(|scene| Address::root(scene.path()));
    let stages = quest.stages.iter().map(|stage| Address::item(file, stage.number));
    [Address::root(file)].into_iter().chain(triggers).chain(scenes).chain(stages).collect()
}
