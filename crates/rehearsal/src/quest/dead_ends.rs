//! Describes the ways into a quest's dead ends: what causes each, why, and what would fix it.

use std::mem::discriminant;

use greenroom_director::SceneReport;
use greenroom_model::definitions::{Scene, TriggerEvent};
use greenroom_model::{Address, Kind};

use super::blockers::Blockers;
use super::findings::Reporter;
use super::moves::{Errand, Move};
use super::outlook::watched_scenes;
use super::playthrough::PlayedPath;
use super::report::{QuestFinding, QuestFindingKind, QuestWarning, QuestWarningKind};
use super::takes::Luck;
use crate::Narrator;
use crate::effects::WrittenTrigger;

/// The dead ends of a quest, each with the moves that cause it.
#[derive(Default)]
pub(super) struct DeadEnds(Vec<(QuestFinding, Vec<Move>)>);

impl DeadEnds {
    /// Moves of one kind that leave the quest stuck for the same reasons make one finding.
    pub fn add(&mut self, path: &PlayedPath, reporter: &Reporter<'_>) {
        let action = &match &path.moves[path.last_deed()].0 {
            Move::Go(errand) if let Errand::Into(region) = **errand => Move::Enter(region),
            other => other.clone(),
        };
        if self.0.iter().any(|(_, moves)| moves.contains(action)) {
            return;
        }
        let (new, cause) = reporter.dead_end(path);
        let gist = |finding: &QuestFinding| {
            let reasons = [&finding.why].into_iter().chain(&finding.why.reasons);
            Vec::from_iter(reasons.map(|reason| reason.text.clone()))
        };
        let is_alike = |(old, moves): &&mut (QuestFinding, Vec<Move>)| {
            // Other moves may lead through the same door.
            let is_one_way = matches!(&moves[0], Move::Go(to) if matches!(**to, Errand::OneWay(_)));
            (is_one_way || discriminant(&moves[0]) == discriminant(action))
                && !matches!(action, Move::Kill(_))
                && !new.why.reasons.is_empty()
                && gist(old) == gist(&new)
        };
        match self.0.iter_mut().find(is_alike) {
            Some((old, moves)) => {
                moves.push(action.clone());
                old.other_causes.push(cause);
            }
            None => self.0.push((new, vec![action.clone()])),
        }
    }

    pub fn into_findings(self) -> Vec<QuestFinding> {
        self.0.into_iter().map(|(finding, _)| finding).collect()
    }
}

impl Reporter<'_> {
    /// Returns the finding, and its cause as a clause.
    fn dead_end(&self, path: &PlayedPath) -> (QuestFinding, String) {
        let (setting, deed) = (&self.exploration.setting, path.last_deed());
        let (before, end) = (&path.moment_before(deed).simulation, &path.last().simulation);
        let prospects = setting.prospects(self.mover.slice, path.simplified_end.as_ref());
        let blockers = Blockers::new(self.mover, end, prospects.as_ref());
        let earlier = Blockers::new(self.mover, before, None);
        let (blocked, why) = self.blocked_stage(&blockers, Some(&earlier), end);
        let victim = if let Move::Kill(actor) = path.moves[deed].0 { Some(actor) } else { None };
        let needs_a_talk = victim.is_some_and(|actor| {
            let actor = self.wording.program.names.actors.id(actor);
            blockers.needs_talk_to(actor, &setting.items.all[blocked].1)
        });
        let cause = self.cause(path, needs_a_talk);
        let title = format!("If {cause}, nothing can set {}.", self.stage(self.number(blocked)));
        let missed = victim.and_then(|_| self.missed_trigger(path, [&earlier, &blockers]));
        let place = match &missed {
            Some((trigger, _)) => self.wording.project.address_of(&trigger.symbol()),
            None => self.place_of(path).filter(|_| !needs_a_talk),
        };
        let finding = QuestFinding {
            kind: QuestFindingKind::DeadEnd,
            advice: missed.map_or_else(|| self.advice(path), |(_, advice)| advice),
            place: place.or_else(|| self.address_of_stage(self.stage_at(before))),
            playthrough: self.playthrough(
                Some(path),
                "dead_end",
                &title,
                self.can_end(),
                Luck::Bad,
            ),
            other_causes: Vec::new(),
            title,
            why,
        };
        (finding, cause)
    }

    /// A clause such as `Ann dies at stage 10`.
    fn cause(&self, path: &PlayedPath, needs_a_talk: bool) -> String {
        let (wording, deed) = (self.wording, path.last_deed());
        let (action, before) = (&path.moves[deed].0, &path.moment_before(deed).simulation);
        let scenes = watched_scenes(self.mover.slice, before);
        let scene = scenes.iter().find(|report| match *action {
            Move::Kill(actor) | Move::Talk(actor) => report.cast().any(|own| own == actor),
            Move::Fight(_, scene) => scene == Some(report.scene()),
            _ => false,
        });
        let stage = Some(self.stage_at(before)).filter(|stage| *stage > 0);
        let at_stage = stage.map(|stage| format!(" at {}", self.stage(stage)));
        let when = match (action, scene) {
            (&Move::Choose(scene, _), _) => format!(" in {}", wording.scene(scene)),
            (Move::EndTalk(_) | Move::Begin(_), _) => String::new(),
            (Move::Go(errand), _) if matches!(**errand, Errand::Out(..)) => String::new(),
            (&Move::Kill(actor), _) if needs_a_talk => {
                let at_stage = at_stage.map(|words| words + ",").unwrap_or_default();
                format!("{at_stage} before the player talks to {}", wording.actor(actor))
            }
            (_, Some(scene)) => format!(" during {}", wording.scene(scene.scene())),
            _ if let Some(words) = at_stage => words,
            _ if self.has_started(before) => " before the first stage".to_owned(),
            _ => " before the quest starts".to_owned(),
        };
        let clause = match *action {
            Move::Kill(actor) => Some(format!("{} dies", wording.actor(actor))),
            _ => wording.clause(action),
        };
        let is_unlucky = path.records().skip(deed).any(|record| record.has_luck);
        let waits = match self.lapse(path) {
            Some(_) => Some("lets the time for a choice run out"),
            None => (deed + 1 < path.moves.len() && !is_unlucky).then_some("waits"),
        };
        match (clause, waits) {
            (Some(clause), Some(waits)) => format!("{clause}{when}, and the player then {waits}"),
            (Some(clause), None) if is_unlucky => format!("{clause}{when}, with bad luck"),
            (Some(clause), None) => format!("{clause}{when}"),
            (None, Some(waits)) => format!("the player only {waits}"),
            (None, None) => "luck is against the player".to_owned(),
        }
    }

    /// The scene whose choice runs out after the last deed of a path, as it was before that.
    fn lapse<'p>(&self, path: &'p PlayedPath) -> Option<SceneReport<'p>> {
        let position =
            (path.last_deed()..path.moves.len()).find(|it| path.moves[*it].1.record.has_lapse)?;
        let simulation = &path.moment_before(position).simulation;
        let is_timed =
            |report: &SceneReport<'_>| report.offer().is_some_and(|it| it.seconds.is_some());
        simulation.director().live(simulation.world()).find(is_timed)
    }

    fn advice(&self, path: &PlayedPath) -> String {
        let Some(report) = self.lapse(path) else {
            let action = &path.moves[path.last_deed()].0;
            let mut winning = self.found.endings.values().flat_map(|path| &path.moves);
            return match action {
                Move::Choose(..) if winning.any(|(own, _)| own == action) => {
                    "This answer works on another path. Give this mix of steps a way forward, or an ending of its own.".to_owned()
                }
                _ => self.wording.advice(action),
            };
        };
        let id = self.wording.program.names.scenes.id(report.scene());
        let default = self.wording.project.definition::<Scene>(id).and_then(|scene| {
            scene.phases[scene.phase_index(report.live_phase()?)?].choice()?.default_option()
        });
        let advice = match default {
            None => "Give the choice a `default` that leads on".to_owned(),
            Some(option) if report.available_options().any(|id| **id == *option.id.as_str()) => {
                format!("Give the default, “{}”, a way forward", option.text.as_str())
            }
            Some(option) => {
                let when = option
                    .when
                    .as_ref()
                    .map(|when| format!(", since it needs `{}`", when.as_str()));
                let (text, when) = (option.text.as_str(), when.unwrap_or_default());
                format!(
                    "The default, “{text}”, is not available then{when}. Choose one that always is"
                )
            }
        };
        format!("{advice}, or add an ending for saying nothing.")
    }

    /// A trigger whose event a path has brought about, but whose own condition kept it from firing.
    /// It comes with the advice.
    fn missed_trigger(
        &self,
        path: &PlayedPath,
        [before, after]: [&Blockers<'_>; 2],
    ) -> Option<(WrittenTrigger<'_>, String)> {
        self.own_triggers().find_map(|written| {
            let TriggerEvent::When(event) = &written.trigger.on else { return None };
            let (symbol, event) = (written.symbol(), event.as_str());
            let is_missed = after.is_set_off(&symbol, event)
                && !before.is_set_off(&symbol, event)
                && !path.records().any(|record| self.has_fired(&written, record));
            let when = written.trigger.when.as_ref().filter(|_| is_missed)?.as_str();
            let rest =
                format!("misses this death, since `{when}` is false then. Widen that condition.");
            Some((written, Narrator(self.wording.project).sentence(&symbol, &rest)))
        })
    }

    /// The option that was picked, the scene that was cut short or the trigger that fired.
    pub fn place_of(&self, path: &PlayedPath) -> Option<Address> {
        let (wording, deed) = (self.wording, path.last_deed());
        let (action, outcome) = &path.moves[deed];
        let reached =
            outcome.record.reached.iter().map(|item| &self.exploration.setting.items.all[*item].0);
        let own = reached
            .into_iter()
            .find(|it| [Kind::Option, Kind::Trigger].contains(&it.kind))
            .cloned();
        let scenes = watched_scenes(self.mover.slice, &path.moment_before(deed).simulation);
        let scene = scenes.iter().find(|report| match *action {
            Move::Kill(actor) => report.cast().any(|own| own == actor),
            _ => true,
        });
        wording
            .project
            .address_of(&own.or(scene.map(|report| wording.scene_symbol(report.scene())))?)
    }

    pub fn never_starts(&self, path: &PlayedPath) -> Option<QuestWarning> {
        let has_begun = self.has_started(&path.last().simulation)
            || path.records().any(|it| !it.reached.is_empty());
        let clause = self
            .wording
            .clause(&path.moves[path.last_deed()].0)
            .unwrap_or("the player waits".to_owned());
        (!has_begun && path.records().any(|record| record.has_other_ending)).then(|| QuestWarning {
            kind: QuestWarningKind::NeverStarts,
            message: format!(
                "If {clause}, another quest ends in a way that never starts this one."
            ),
            playthrough: None,
        })
    }

    pub fn only_by_killing(&self, path: &PlayedPath) -> QuestWarning {
        let title = format!(
            "If {}, the quest can end only in failure, and only if the player kills someone.",
            self.cause(path, false)
        );
        QuestWarning {
            kind: QuestWarningKind::OnlyByKilling,
            message: format!("{title} {}", self.advice(path)),
            playthrough: Some(self.playthrough(
                Some(path),
                "needs_a_kill",
                &title,
                None,
                Luck::Bad,
            )),
        }
    }
}
