//! Translates one scene. Each actor, phase and action becomes one role, phase or action.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{self as ours, Reaction};
use greenroom_model::document::Value;
use greenroom_model::ids;
use greenroom_model::schema::{ID, NAME};
use greenroom_model::units::Seconds;

use super::aliases::{AliasUse, numbered};
use super::conditions::ConditionContext;
use super::endings::Awaited;
use super::node::Flags;
use super::records::{Action, ActionKind, Actor, FormKey, Fragment, Phase, Scene};
use super::{Fields, Importer, extra, text_field};
use crate::plan::ReportSection;

/// How long a package takes in a preview, if it gets done.
const PACKAGE_SECONDS: f64 = 3.0;

/// The state of one scene's translation.
pub struct SceneTranslator<'a, 'b> {
    pub importer: &'a mut Importer<'b>,
    pub scene: &'b Scene,
    pub id: String,
    pub quest: FormKey,
    cast: Vec<Value>,
    /// The aliases of the cast.
    cast_aliases: HashSet<i64>,
    /// The actors of the cast.
    playing: HashSet<String>,
    /// The ids of actions and lines that are in use.
    taken: HashSet<String>,
    /// For each phase, the statements at its start and at its completion.
    pub fragments: HashMap<usize, [Vec<String>; 2]>,
}

pub fn translate<'b>(importer: &mut Importer<'b>, scene: &'b Scene) -> Value {
    let mut translator = SceneTranslator {
        id: importer.scene_ids[&scene.key].clone(),
        // A scene with no quest has one of its own, to hold its aliases.
        quest: scene.quest.clone().unwrap_or(scene.key.clone()),
        importer,
        scene,
        cast: Vec::new(),
        cast_aliases: HashSet::new(),
        playing: HashSet::new(),
        taken: HashSet::new(),
        fragments: HashMap::new(),
    };
    translator.whole()
}

pub fn phase_id(position: usize) -> String {
    format!("phase_{}", position + 1)
}

impl SceneTranslator<'_, '_> {
    fn whole(&mut self) -> Value {
        let (scene, flags) = (self.scene, &self.scene.flags);
        self.unknown_flags(flags, "the scene");
        scene.actors.iter().for_each(|actor| self.cast(actor));
        let made_up = [Phase::default()];
        let lacks_phases = scene.phases.is_empty() && !scene.actions.is_empty();
        let phases = if lacks_phases { &made_up[..] } else { &scene.phases };
        for (position, moments, fragment) in &scene.phase_fragments {
            let Some(phase) = usize::try_from(*position).ok().filter(|phase| *phase < phases.len())
            else {
                let Fragment { script, function } = fragment;
                self.note(
                    ReportSection::LeftOut,
                    format!("{script}.{function} belongs to a phase that does not exist"),
                );
                continue;
            };
            for moment in (0..2).filter(|moment| moments[*moment]) {
                let when =
                    format!("{} {}", ["the start of", "the end of"][moment], phase_id(phase));
                let signal = self.signal(fragment, &when);
                self.fragments.entry(phase).or_default()[moment].push(signal);
            }
        }
        // The first action of each index has the id that conditions know it by.
        self.taken.extend(scene.actions.iter().map(|action| numbered("action", action.index)));
        let mut actions = vec![Vec::new(); phases.len()];
        let mut endings = vec![Awaited::Nothing; phases.len()];
        for action in &scene.actions {
            let ending = &mut endings[scene.span(action)[1]];
            *ending = self.awaited(action).max(*ending);
            actions[scene.span(action)[0]].push(self.action_value(action));
        }
        let phases = phases.iter().zip(actions).enumerate();
        let phases = phases.map(|(position, (phase, actions))| {
            self.phase(position, phase, actions, endings[position])
        });
        let mut fields: Fields = vec![
            (ours::Scene::PHASES, Value::List(phases.collect())),
            (
                ours::Scene::QUEST,
                self.importer.aliases.quest(self.importer.source, &self.quest).id.clone().into(),
            ),
            (ours::Scene::BEGIN_ON_QUEST_START, flags.has(Scene::BEGIN_ON_QUEST_START).into()),
            (ours::Scene::END_QUEST_ON_END, flags.has(Scene::STOP_QUEST_ON_END).into()),
            (ours::Scene::INTERRUPTIBLE, flags.has(Scene::INTERRUPTIBLE).into()),
            extra([("form_key", scene.key.to_string())]),
        ];
        fields.extend(text_field(NAME, &scene.name));
        if flags.has(Scene::REPEAT) {
            let condition = self.conditions(&scene.conditions, ConditionContext::default());
            fields.push((ours::Scene::REPEAT_WHILE, condition.unwrap_or("true".into()).into()));
        } else if !scene.conditions.is_empty() {
            self.note(
                ReportSection::LeftOut,
                "its repeat conditions, since it is not flagged to repeat",
            );
        }
        let moments = [(ours::Scene::ON_BEGIN, "its beginning"), (ours::Scene::ON_END, "its end")];
        for ((field, when), fragment) in moments.into_iter().zip(&scene.fragments) {
            fields.extend(
                fragment.as_ref().map(|fragment| (field, self.signal(fragment, when).into())),
            );
        }
        fields.push((ours::Scene::CAST, Value::List(std::mem::take(&mut self.cast))));
        Value::record(ours::Scene::FORM.name, fields)
    }

    fn cast(&mut self, actor: &Actor) {
        let AliasUse { id, name, actor: player } = self.alias(actor.alias);
        if !self.cast_aliases.insert(actor.alias) {
            return self.note(
                ReportSection::LeftOut,
                format!("`{id}` is in the cast twice, and is kept once"),
            );
        }
        self.unknown_flags(&actor.flags, &id);
        self.unknown_flags(&actor.behaviour, &id);
        let mut fields: Fields = vec![
            (ID, id.as_str().into()),
            (ours::Role::OPTIONAL, actor.flags.has(Actor::OPTIONAL).into()),
            (ours::Role::NO_PLAYER_TALK, actor.flags.has(Actor::NO_PLAYER_ACTIVATION).into()),
            // Skyrim has no such flag, and its scenes continue during an alert.
            (ours::Role::ON_ALERT, Value::of(&Reaction::Ignore)),
        ];
        fields.extend(text_field(NAME, &name));
        if self.playing.insert(player.clone()) {
            fields.push((ours::Role::ALIAS, id.into()));
        } else {
            self.note(
                ReportSection::StandIn,
                format!("the role `{id}` has no actor, since `{player}` plays another"),
            );
        }
        let occasions = [
            ours::Role::ON_DEATH,
            ours::Role::ON_COMBAT,
            ours::Role::ON_DIALOGUE,
            ours::Role::ON_OBSERVE_COMBAT,
        ];
        for (field, flags) in occasions.into_iter().zip(Actor::BEHAVIOUR) {
            let reaction = match flags.map(|flag| actor.behaviour.has(flag)) {
                [_, true] => Reaction::End,
                [true, _] => Reaction::Pause,
                _ => Reaction::Ignore,
            };
            fields.push((field, Value::of(&reaction)));
        }
        self.cast.push(Value::record(ours::Role::FORM.name, fields));
    }

    fn phase(
        &mut self,
        position: usize,
        phase: &Phase,
        actions: Vec<Value>,
        awaited: Awaited,
    ) -> Value {
        let mut fields: Fields =
            vec![(ID, phase_id(position).into()), (ours::Phase::ACTIONS, Value::List(actions))];
        fields.extend(text_field(NAME, &phase.name));
        fields.extend(
            self.conditions(&phase.start, ConditionContext::default())
                .map(|code| (ours::Phase::START_IF, code.into())),
        );
        fields.extend(self.ends(position, phase, awaited).map(|ends| (ours::Phase::ENDS, ends)));
        let fragments = self.fragments.remove(&position).unwrap_or_default();
        for (field, statements) in
            [ours::Phase::ON_START, ours::Phase::ON_COMPLETE].into_iter().zip(fragments)
        {
            fields.extend(text_field(field, &statements.join("; ")));
        }
        Value::record(ours::Phase::FORM.name, fields)
    }

    fn action_value(&mut self, action: &Action) -> Value {
        let mut id = numbered("action", action.index);
        if !self.scene.action(action.index).is_some_and(|first| std::ptr::eq(first, action)) {
            id = self.free_id(&format!("{id}_again"));
        }
        self.unknown_flags(&action.flags, &id);
        let [first, last] = self.scene.span(action);
        if [first, last].map(|phase| phase as i64) != action.phases || self.scene.phases.is_empty()
        {
            let (from, to) = (phase_id(first), phase_id(last));
            self.note(
                ReportSection::LeftOut,
                format!(
                    "{id} names an impossible range of phases, so it lasts from {from} through {to}"
                ),
            );
        }
        let mut fields: Fields = vec![(ID, id.as_str().into())];
        fields.extend(text_field(NAME, &action.name));
        fields.extend((last > first).then(|| (ours::Action::THROUGH, phase_id(last).into())));
        let is_cast = self.cast_aliases.contains(&action.alias);
        if is_cast || !matches!(action.kind, ActionKind::Timer(_)) {
            let role = self.alias(action.alias).id;
            if !is_cast {
                self.cast(&Actor { alias: action.alias, ..Actor::default() });
                self.note(
                    ReportSection::StandIn,
                    format!("the role `{role}`, which {id} needs and the cast lacks"),
                );
            }
            fields.push((ours::Action::ROLE, role.into()));
        }
        let form = match &action.kind {
            ActionKind::Timer(seconds) => {
                fields.push((ours::Action::SECONDS, self.seconds(*seconds, &id)));
                ours::Action::TIMER_FORM.name
            }
            ActionKind::Package(packages) => {
                fields.extend(self.package(action, packages));
                ours::Action::PACKAGE_FORM.name
            }
            ActionKind::Dialogue(topic) => {
                let target = if action.flags.has(Action::HEADTRACK_PLAYER) {
                    Some(self.player())
                } else {
                    action.headtrack.map(|alias| self.alias(alias).id)
                };
                fields.extend(target.map(|target| {
                    (
                        if topic.is_some() { ours::Action::LOOK_AT } else { ours::Action::AT },
                        target.into(),
                    )
                }));
                fields.push((ours::Action::FACE, action.flags.has(Action::FACE_TARGET).into()));
                fields.extend(self.speech(action, &id, topic.as_ref()));
                if topic.is_some() {
                    ours::Action::DIALOGUE_FORM.name
                } else {
                    ours::Action::LOOK_FORM.name
                }
            }
        };
        Value::record(form, fields)
    }

    fn package(&mut self, action: &Action, packages: &[FormKey]) -> Fields {
        let source = self.importer.source;
        let names: Vec<_> = packages.iter().map(|package| source.label(package)).collect();
        let name = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
        let gets_done = self.awaited(action) == Awaited::Finite;
        let end =
            if gets_done { format!("done after {PACKAGE_SECONDS} s") } else { "never done".into() };
        self.note(ReportSection::StandIn, format!("a Custom package for {name}, {end}"));
        let mut custom: Fields = vec![(ours::Package::NAME, name.into())];
        custom.extend(gets_done.then(|| (ours::Package::DONE_AFTER, PACKAGE_SECONDS.into())));
        let keys: Vec<_> = packages.iter().map(FormKey::to_string).collect();
        let is_named = keys != names;
        let mut fields =
            vec![(ours::Action::PACKAGE, Value::record(ours::Package::CUSTOM_FORM.name, custom))];
        fields.extend(is_named.then(|| extra([("form_key", keys.join(", "))])));
        fields
    }

    /// The statement that stands for a fragment.
    pub fn signal(&mut self, fragment: &Fragment, when: &str) -> String {
        let (signal, Fragment { script, function }) = (signal(fragment), fragment);
        self.note(
            ReportSection::StandIn,
            format!("`{signal}` for the Papyrus of {script}.{function}, at {when}"),
        );
        signal
    }

    pub fn seconds(&mut self, seconds: f64, owner: &str) -> Value {
        let possible = seconds.clamp(0.0, Seconds::LONGEST.0);
        if possible != seconds {
            self.note(
                ReportSection::LeftOut,
                format!("{owner} has {possible} s in place of {seconds} s"),
            );
        }
        possible.into()
    }

    pub fn alias(&mut self, number: i64) -> AliasUse {
        self.importer.aliases.alias(self.importer.source, &self.quest, number)
    }

    pub fn player(&mut self) -> String {
        self.importer.aliases.needs_player = true;
        ours::Actor::PLAYER.to_owned()
    }

    pub fn free_id(&mut self, wanted: &str) -> String {
        let id = ids::from_full_name(wanted, "line", |id| self.taken.contains(id));
        self.taken.insert(id.clone());
        id
    }

    pub fn note(&mut self, heading: ReportSection, line: impl std::fmt::Display) {
        self.importer.plan.note(heading, format!("{}: {line}", self.id));
    }

    fn unknown_flags(&mut self, flags: &Flags, owner: &str) {
        for flag in &flags.unknown {
            self.note(ReportSection::LeftOut, format!("the unknown flag {flag} of {owner}"));
        }
    }
}

pub fn signal(Fragment { script, function }: &Fragment) -> String {
    format!(
        "signal({})",
        ids::from_full_name(&format!("{script} {function}"), "papyrus", |_| false)
    )
}
