//! Finds the localizable texts of a file, and who says them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{LocalizableKind, LocalizableText, Speaker, name_id};
use crate::definitions::{
    Action, Actor, Character, Cutscene, Definition, Emotion, Fill, Line, Map, Quest, Role, Scene,
    Stage, VisualStep,
};
use crate::ids::ActorId;
use crate::text::{Condition, Note};
use crate::{Address, FileKind, Kind, Project, ProjectFile, Symbol};

/// Finds who plays each role, while a project's texts are collected.
pub(super) struct Speakers<'a> {
    project: &'a Project,
    actors: HashMap<&'a str, &'a Actor>,
}

/// What the lines of one action, or of one kind of bark, have in common.
#[derive(Clone)]
struct Occasion<'a> {
    file: &'a ProjectFile,
    speaker: Option<Arc<Speaker>>,
    context: String,
    emotion: Emotion,
    phase: Option<usize>,
    /// The conditions of what holds the lines.
    conditions: Vec<Condition>,
}

impl Occasion<'_> {
    fn localizable(&self, kind: LocalizableKind, line: &Line) -> LocalizableText {
        let own_id = || format!("{}.{}", self.file.id(), line.id).into();
        let condition = line.when.as_ref().map(|when| format!(", if {when}")).unwrap_or_default();
        let remark = match kind {
            LocalizableKind::Variant => ", instead of the line above",
            LocalizableKind::FollowUp => ", straight after the line above",
            LocalizableKind::Option => ", an option for the player",
            LocalizableKind::SpokenOption => ", an option for the player, said aloud",
            LocalizableKind::Line
            | LocalizableKind::Journal
            | LocalizableKind::Bark
            | LocalizableKind::Subtitle
            | LocalizableKind::Name => "",
        };
        LocalizableText {
            id: line.key.as_deref().map_or_else(own_id, Arc::from),
            kind,
            item: Address::item(self.file.path(), &line.id),
            text: line.text.clone(),
            speaker: self.speaker.clone(),
            context: format!("{}{remark}{condition}", self.context),
            note: line.note.clone(),
            emotion: line.emotion.unwrap_or(self.emotion),
            audio: line.audio.clone(),
            seconds: line.seconds,
            phase: self.phase,
            conditions: self.conditions.iter().chain(&line.when).cloned().collect(),
            next: None,
            status: line.status,
            comments: line.comments.clone(),
        }
    }

    fn collect(&self, kind: LocalizableKind, line: &Line, found: &mut Vec<LocalizableText>) {
        let own = found.push_mut(self.localizable(kind, line));
        if line.then.is_empty() {
            return;
        }
        let after =
            Self { emotion: own.emotion, conditions: own.conditions.clone(), ..self.clone() };
        line.then.iter().for_each(|next| after.collect(LocalizableKind::FollowUp, next, found));
    }
}

impl<'a> Speakers<'a> {
    pub fn of(project: &'a Project) -> Self {
        let maps = project.files_of(FileKind::Map).filter_map(ProjectFile::definition::<Map>);
        let actors = maps.flat_map(|map| &map.actors).map(|actor| (actor.id.as_str(), actor));
        Self { project, actors: actors.collect() }
    }

    pub fn localizable_texts_in(&self, file: &ProjectFile) -> Vec<LocalizableText> {
        let own = Symbol::file(file.path().kind(), file.id());
        let title = |note: &Option<Note>| name(&own, Address::root(file.path()), file.name(), note);
        let mut found = Vec::new();
        match &file.source.definition {
            Some(Definition::Scene(scene)) => {
                found.push(title(&scene.note));
                self.scene(file, scene, &mut found);
                let uncast = |role: &&Role| role.actor.is_none() && role.alias.is_none();
                found.extend(scene.cast.iter().filter(uncast).map(|Role { id, note, .. }| {
                    let symbol = Symbol::item(Kind::Role, file.id(), id.as_str());
                    name(&symbol, Address::item(file.path(), id), file.item_name(id.as_str()), note)
                }));
            }
            Some(Definition::Cutscene(cutscene)) => {
                found.push(title(&cutscene.note));
                self.cutscene(file, cutscene, &mut found);
            }
            Some(Definition::Character(character)) => {
                found.push(title(&character.note));
                barks(file, character, &mut found);
            }
            Some(Definition::Quest(quest)) => {
                found.push(title(&quest.note));
                journal(file, quest, &mut found);
            }
            Some(Definition::Map(map)) => {
                found.push(title(&map.note));
                found.extend(map.actors.iter().map(|Actor { id, note, .. }| {
                    let (symbol, item) =
                        (Symbol::new(Kind::Actor, id.as_str()), Address::item(file.path(), id));
                    name(&symbol, item, file.item_name(id.as_str()), note)
                }));
            }
            Some(
                Definition::Project(_)
                | Definition::Story(_)
                | Definition::Take(_)
                | Definition::Translation(_),
            )
            | None => {}
        }
        found
    }

    fn speaker(&self, file: &ProjectFile, role: &str, actor: Option<&ActorId>) -> Arc<Speaker> {
        let actor = actor.map(ActorId::as_str);
        let name = actor.map(|id| self.project.name_of(&Symbol::new(Kind::Actor, id)));
        let placed = actor.and_then(|id| self.actors.get(id));
        Arc::new(Speaker {
            id: actor.unwrap_or(role).into(),
            name: name.unwrap_or_else(|| file.item_name(role)),
            named: actor.map_or_else(
                || Symbol::item(Kind::Role, file.id(), role),
                |id| Symbol::new(Kind::Actor, id),
            ),
            role: Some(role.into()),
            character: placed.map(|actor| actor.character.as_str().into()),
        })
    }

    /// The actor who always plays a role.
    fn player(&self, scene: &Scene, role: &'a Role) -> Option<&'a ActorId> {
        role.actor.as_ref().or_else(|| {
            let quest = self.project.definition::<Quest>(scene.quest.as_ref()?.as_str())?;
            let alias =
                quest.aliases.iter().find(|alias| Some(&alias.id) == role.alias.as_ref())?;
            if let Fill::Actor(actor) = &alias.fill { Some(actor) } else { None }
        })
    }

    fn scene(&self, file: &ProjectFile, scene: &'a Scene, found: &mut Vec<LocalizableText>) {
        let speaker =
            |role: &'a Role| self.speaker(file, role.id.as_str(), self.player(scene, role));
        let (cast, title) = (Vec::from_iter(scene.cast.iter().map(speaker)), file.name());
        for (position, phase) in scene.phases.iter().enumerate() {
            for speech in phase.actions.iter().filter_map(Action::speech) {
                let mut occasion = Occasion {
                    file,
                    speaker: scene.role_index(speech.role).map(|role| cast[role].clone()),
                    context: format!("{title}, {}", file.item_name(phase.id.as_str())),
                    emotion: speech.emotion,
                    phase: Some(position),
                    conditions: Vec::from_iter(phase.start_if.clone()),
                };
                occasion.collect(LocalizableKind::Line, &speech.main_line(), found);
                occasion.conditions.extend(speech.when.cloned());
                for variant in speech.variants {
                    occasion.collect(LocalizableKind::Variant, variant, found);
                }
            }
            for choice in phase.actions.iter().filter_map(Action::choice) {
                let role = choice.role.and_then(|role| scene.role_index(role));
                let occasion = Occasion {
                    file,
                    speaker: role.map(|role| cast[role].clone()),
                    context: format!("{title}, {}", file.item_name(phase.id.as_str())),
                    emotion: Emotion::Neutral,
                    phase: Some(position),
                    conditions: phase.start_if.iter().chain(choice.when).cloned().collect(),
                };
                for option in choice.options {
                    let kind = match option.spoken && role.is_some() {
                        true => LocalizableKind::SpokenOption,
                        false => LocalizableKind::Option,
                    };
                    let own = occasion.localizable(kind, &option.line());
                    found.push(LocalizableText { next: option.next.clone(), ..own });
                }
            }
        }
    }

    fn cutscene(&self, file: &ProjectFile, cutscene: &Cutscene, found: &mut Vec<LocalizableText>) {
        let mut steps = Vec::from_iter(&cutscene.timeline);
        steps.sort_by_key(|step| step.at_ticks());
        for step in steps {
            let (id, text, role, key, audio, note, status, comments) = match step {
                VisualStep::Subtitle {
                    id, text, role, key, audio, note, status, comments, ..
                } => (id, text, role, key, audio, note, status, comments),
                VisualStep::Camera { .. } | VisualStep::Fade { .. } => continue,
            };
            let member = cutscene.cast.iter().find(|member| Some(&member.id) == role.as_ref());
            let [at, seconds] = [step.at_ticks(), step.duration_ticks()].map(|own| own.seconds());
            found.push(LocalizableText {
                id: key.clone().unwrap_or_else(|| format!("{}.{id}", file.id())).into(),
                kind: LocalizableKind::Subtitle,
                item: Address::item(file.path(), id),
                text: text.clone(),
                speaker: member.map(|own| self.speaker(file, own.id.as_str(), Some(&own.actor))),
                context: format!("{}, subtitle at {} s for {} s", file.name(), at.0, seconds.0),
                note: note.clone(),
                emotion: Emotion::Neutral,
                audio: audio.clone(),
                seconds: Some(seconds),
                phase: None,
                conditions: Vec::new(),
                next: None,
                status: *status,
                comments: comments.clone(),
            });
        }
    }
}

fn barks(file: &ProjectFile, character: &Character, found: &mut Vec<LocalizableText>) {
    let speaker = Speaker {
        id: file.id().into(),
        name: file.name(),
        named: Symbol::file(FileKind::Character, file.id()),
        role: None,
        character: None,
    };
    let speaker = Some(Arc::new(speaker));
    for (kind, lines) in &character.barks {
        let context = format!("{}, bark: {kind}", file.name());
        let occasion = Occasion {
            file,
            speaker: speaker.clone(),
            context,
            emotion: Emotion::Neutral,
            phase: None,
            conditions: Vec::new(),
        };
        lines.iter().for_each(|line| occasion.collect(LocalizableKind::Bark, line, found));
    }
}

fn journal(file: &ProjectFile, quest: &Quest, found: &mut Vec<LocalizableText>) {
    for Stage { number, journal, key, note, status, comments, .. } in &quest.stages {
        found.extend(journal.clone().map(|text| LocalizableText {
            id: key.clone().unwrap_or_else(|| format!("{}.{number}", file.id())).into(),
            kind: LocalizableKind::Journal,
            item: Address::item(file.path(), number),
            text,
            speaker: None,
            context: format!("{}, journal entry for stage {number}", file.name()),
            note: note.clone(),
            emotion: Emotion::Neutral,
            audio: None,
            seconds: None,
            phase: None,
            conditions: Vec::new(),
            next: None,
            status: *status,
            comments: comments.clone(),
        }));
    }
}

fn name(of: &Symbol, item: Address, text: String, note: &Option<Note>) -> LocalizableText {
    LocalizableText {
        id: name_id(of).into(),
        kind: LocalizableKind::Name,
        item,
        text: text.as_str().into(),
        speaker: None,
        context: format!(
            "Name of {} {}",
            if of.kind == Kind::Actor { "an" } else { "a" },
            of.kind.noun()
        ),
        note: note.clone(),
        emotion: Emotion::Neutral,
        audio: None,
        seconds: None,
        phase: None,
        conditions: Vec::new(),
        next: None,
        status: None,
        comments: Vec::new(),
    }
}
