//! Writes the report on a quest from what its searches have found.

use greenroom_director::SceneState;
use greenroom_director::program::Linker;
use greenroom_model::definitions::{self, Ending, Expectation, Quest, Take};
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, Kind, Symbol};
use greenroom_world::Simulation;

use super::blockers::Blockers;
use super::exploration::{Discoveries, Exploration};
use super::items::ItemIx;
use super::moves::{Errand, Move};
use super::outlook::watched_scenes;
use super::playing::{Fidelity, Mover};
use super::playthrough::PlayedPath;
use super::reading::Reading;
use super::report::{
    Playthrough, QuestFinding, QuestFindingKind, QuestReport, QuestWarning, QuestWarningKind,
    ReachedEnding,
};
use super::wording::Wording;
use crate::format::capitalised;
use crate::{Explanation, Narrator};

/// How long a take goes on after the moment that it shows.
const AFTERMATH: Ticks = Ticks(20);

/// Writes the findings about one quest.
struct Reporter<'a> {
    exploration: &'a Exploration<'a>,
    quest: &'a str,
    /// Plays in the whole world, with every stage as a goal.
    mover: &'a Mover<'a>,
    wording: Wording<'a>,
}

impl Exploration<'_> {
    pub fn describe(&self, found: &Discoveries) -> QuestReport {
        let (setting, items) = (&self.setting, &self.setting.items);
        let stages = (0..items.all.len()).filter(|item| items.stage_number(*item).is_some());
        let slice = setting.slice(&items.steps_of(stages));
        let mover = setting.mover(&slice, &[], Fidelity::Real);
        let wording = Wording { project: setting.project(), program: setting.origin.program() };
        let reporter = Reporter { exploration: self, quest: &self.quest, mover: &mover, wording };
        let (mut findings, mut warnings) = (Vec::new(), Vec::new());
        let mut causes = Vec::new();
        for path in &found.dead_ends {
            let cause = &path.moves[path.last_deed()].0;
            if let Some(warning) = reporter.never_starts(path) {
                warnings.extend(Some(warning).filter(|new| !warnings.contains(new)));
            } else if !causes.contains(&cause) {
                causes.push(cause);
                findings.push(reporter.dead_end(path));
            }
        }
        findings.extend(found.is_hopeless.then(|| reporter.hopeless(found.furthest.as_ref())));
        let unreached = items.endings.iter().filter(|item| !found.reached.contains(item));
        findings.extend(unreached.filter_map(|item| reporter.unreachable(*item, found)));
        findings.extend(found.errors.iter().map(|(message, path)| reporter.error(message, path)));
        let limit =
            |limit| QuestWarning { kind: QuestWarningKind::Limit, message: format!("{limit}") };
        warnings.extend(found.limits.iter().map(limit));
        let symbols = |is_reached| {
            let all = items
                .all
                .iter()
                .enumerate()
                .filter(|(it, _)| found.reached.contains(it) == is_reached);
            all.map(|(_, (symbol, _))| symbol.clone()).collect()
        };
        let mut endings =
            Vec::from_iter(found.endings.iter().map(|(it, path)| reporter.ending(*it, path)));
        endings.sort_by_key(|ending| ending.stage);
        QuestReport {
            states: found.states,
            endings,
            findings,
            warnings,
            reached: symbols(true),
            unreached: symbols(false),
            limits: found.limits.iter().cloned().collect(),
        }
    }
}

impl Reporter<'_> {
    fn number(&self, item: ItemIx) -> u32 {
        self.exploration.setting.items.stage_number(item).unwrap_or_default()
    }

    fn definition(&self, number: u32) -> Option<&definitions::Stage> {
        let quest = self.wording.project.definition::<Quest>(self.quest)?;
        quest.stages.iter().find(|stage| stage.number == number)
    }

    /// `stage 20`, or `stage 20 (“Found”)`.
    fn stage(&self, number: u32) -> String {
        let name = self.definition(number).and_then(|stage| stage.name.as_ref());
        format!("stage {number}{}", name.map(|name| format!(" (“{name}”)")).unwrap_or_default())
    }

    fn address_of_stage(&self, number: u32) -> Option<Address> {
        let stage = Symbol::item(Kind::Stage, self.quest, &number.to_string());
        let quest = Symbol::file(FileKind::Quest, self.quest);
        self.wording.project.address_of(if self.definition(number).is_some() {
            &stage
        } else {
            &quest
        })
    }

    fn ask(&self, simulation: &Simulation, expression: &str) -> f64 {
        let linker = Linker::global(self.wording.program, self.wording.project);
        let reading = linker.value(expression).ok().map(Reading::Expression);
        reading.map_or(0.0, |it| it.value(simulation, self.exploration.setting.outline))
    }

    fn stage_at(&self, simulation: &Simulation) -> u32 {
        self.ask(simulation, &format!("stage({})", self.quest)) as u32
    }

    fn has_started(&self, simulation: &Simulation) -> bool {
        self.stage_at(simulation) > 0
            || self.ask(simulation, &format!("running({})", self.quest)) != 0.0
    }

    fn is_done(&self, number: u32) -> String {
        format!("stage_done({}, {number})", self.quest)
    }

    /// With no path, the take only begins the run.
    fn playthrough(
        &self,
        path: Option<&PlayedPath>,
        id: &str,
        title: &str,
        expect: Option<Expectation>,
    ) -> Playthrough {
        let origin = self.exploration.setting.origin;
        let at = path.map_or(origin.simulation().now(), PlayedPath::end);
        let mut take = origin.to_take(at + AFTERMATH);
        let cues = path.iter().flat_map(|path| path.records()).flat_map(|record| &record.cues);
        let cues = cues.map(|cue| (cue.at, &*cue.text));
        let opening = self.mover.opening.iter().filter(|_| path.is_none());
        let cues =
            cues.chain(opening.map(|commands| (origin.simulation().next_tick(), &**commands)));
        take.cues.extend(cues.map(|(at, text)| definitions::Cue {
            at: at.seconds(),
            wait_for: None,
            run: text.into(),
        }));
        let name = self.wording.project.name_of(&Symbol::file(FileKind::Quest, self.quest));
        let take = Take {
            seed: path.map_or(take.seed, |path| path.seed),
            name: Some(format!("{name}: {}", id.replace('_', " "))),
            note: Some(title.into()),
            expect: Vec::from_iter(expect),
            ..take
        };
        let moves = path.into_iter().flat_map(|path| path.moves.iter());
        let steps = moves.filter_map(|(action, outcome)| {
            let lapse =
                outcome.record.has_lapse.then(|| "the player lets the time run out".to_owned());
            self.wording.clause(action).or(lapse)
        });
        Playthrough {
            steps: steps.map(capitalised).collect(),
            at,
            take,
            take_id: format!("{}_{id}", self.quest),
        }
    }

    fn ending(&self, item: ItemIx, path: &PlayedPath) -> ReachedEnding {
        let stage = self.number(item);
        let ending = self.definition(stage).and_then(|own| own.ending);
        let how = match ending {
            Some(Ending::Success) => "ends the quest in success",
            Some(Ending::Failure) => "ends the quest in failure",
            None => "is the highest stage",
        };
        let title = capitalised(format!("{} {how}.", self.stage(stage)));
        let expect = Expectation::By(
            (path.end() + AFTERMATH).seconds(),
            self.is_done(stage).as_str().into(),
        );
        let playthrough =
            self.playthrough(Some(path), &format!("reaches_stage_{stage}"), &title, Some(expect));
        ReachedEnding { stage, ending, title, playthrough }
    }

    fn can_end(&self) -> Option<Expectation> {
        let endings = self.exploration.setting.items.endings.iter();
        let condition =
            Vec::from_iter(endings.map(|item| self.is_done(self.number(*item)))).join(" or ");
        Some(Expectation::Possible(condition.as_str().into()))
    }

    /// The first stage after the present one that cannot be set, with the reasons. A stage that could
    /// not be set `before` either is not the one.
    fn blocked_stage(
        &self,
        blockers: &Blockers<'_>,
        before: Option<&Blockers<'_>>,
        simulation: &Simulation,
    ) -> (ItemIx, Explanation) {
        let (items, now) = (&self.exploration.setting.items, self.stage_at(simulation));
        let mut stages =
            Vec::from_iter((0..items.all.len()).filter(|it| items.stage_number(*it).is_some()));
        stages.sort_by_key(|item| (self.number(*item) <= now, self.number(*item)));
        let is_blocked = |item: &&ItemIx| {
            let steps = &items.all[**item].1;
            (items.endings.contains(item)
                || (self.number(**item) > now && blockers.rules_out(steps)))
                && before.is_none_or(|before| !before.rules_out(steps))
        };
        let item =
            stages.iter().find(is_blocked).or(items.endings.first()).copied().unwrap_or_default();
        let why = Explanation::new(format!("Nothing can set {}", self.stage(self.number(item))));
        let why = why.link(self.address_of_stage(self.number(item)));
        (
            item,
            why.because(blockers.reasons(&items.all[item].1))
                .because(self.stuck_scenes(simulation)),
        )
    }

    fn stuck_scenes(&self, simulation: &Simulation) -> Vec<Explanation> {
        let (wording, narrator) = (self.wording, Narrator(self.wording.project));
        let scenes = watched_scenes(self.mover.slice, simulation).into_iter();
        let waits = scenes.filter_map(|report| {
            let SceneState::Waiting { actor, held_by } = report.state() else { return None };
            let (actor, holder) = (wording.actor(actor), wording.scene(held_by));
            let scene = wording.scene_symbol(report.scene());
            let text = narrator.sentence(&scene, &format!("waits for {actor}, who is in {holder}"));
            Some(Explanation::new(text).link(wording.project.address_of(&scene)))
        });
        waits.collect()
    }

    fn dead_end(&self, path: &PlayedPath) -> QuestFinding {
        let (wording, deed) = (self.wording, path.last_deed());
        let (action, before) = (&path.moves[deed].0, &path.moment_before(deed).simulation);
        let blockers = Blockers::new(self.mover, &path.last().simulation);
        let earlier = Blockers::new(self.mover, before);
        let (blocked, why) = self.blocked_stage(&blockers, Some(&earlier), &path.last().simulation);
        let scenes = watched_scenes(self.mover.slice, before);
        let scene = scenes.iter().find(|report| match *action {
            Move::Kill(actor) | Move::Talk(actor) => report.cast().any(|own| own == actor),
            Move::Fight(_, scene) => scene == Some(report.scene()),
            _ => false,
        });
        let (stage, steps) =
            (self.stage_at(before), &self.exploration.setting.items.all[blocked].1);
        let when = match (action, scene) {
            (Move::Choose(..) | Move::EndTalk(_) | Move::Begin(_), _) => String::new(),
            (Move::Go(errand), _) if matches!(**errand, Errand::Out(..)) => String::new(),
            (&Move::Kill(actor), _)
                if blockers.needs_talk_to(wording.program.names.actors.id(actor), steps) =>
            {
                let whom = wording.actor(actor);
                match stage {
                    0 => format!(" before the player talks to {whom}"),
                    _ => format!(" at {}, before the player talks to {whom}", self.stage(stage)),
                }
            }
            (_, Some(scene)) => format!(" during {}", wording.scene(scene.scene())),
            _ if stage > 0 => format!(" at {}", self.stage(stage)),
            _ if self.has_started(before) => " before the first stage".to_owned(),
            _ => " before the quest starts".to_owned(),
        };
        let clause = match *action {
            Move::Kill(actor) => Some(format!("{} dies", wording.actor(actor))),
            _ => wording.clause(action),
        };
        let later = &path.moves[deed + 1..];
        let waits = match later.iter().any(|(_, outcome)| outcome.record.has_lapse) {
            true => "lets the time for a choice run out",
            false => "waits",
        };
        let cause = match clause {
            Some(clause) if later.is_empty() => format!("{clause}{when}"),
            Some(clause) => format!("{clause}{when}, and the player then {waits}"),
            None if later.is_empty() => "luck is against the player".to_owned(),
            None => format!("the player only {waits}"),
        };
        let title = format!("If {cause}, nothing can set {}.", self.stage(self.number(blocked)));
        let advice = match later.iter().any(|(_, outcome)| outcome.record.has_lapse) {
            true => "Give the choice a `default` that leads on, or an ending for saying nothing."
                .to_owned(),
            false => wording.advice(action),
        };
        let place = self.place_of(path).or_else(|| self.address_of_stage(stage));
        let playthrough = self.playthrough(Some(path), "dead_end", &title, self.can_end());
        QuestFinding { kind: QuestFindingKind::DeadEnd, title, advice, why, place, playthrough }
    }

    /// The option that was picked, the scene that was cut short or the trigger that fired.
    fn place_of(&self, path: &PlayedPath) -> Option<Address> {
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

    fn never_starts(&self, path: &PlayedPath) -> Option<QuestWarning> {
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
        })
    }

    /// The simulation at the end of a path, or else just after the run has begun.
    fn end_of(&self, path: Option<&PlayedPath>) -> Simulation {
        let setting = &self.exploration.setting;
        path.map(|path| path.last().simulation.clone()).unwrap_or_else(|| {
            let first = setting.first_moment(self.mover, setting.origin.setup().seed);
            let begun = self.mover.outcomes(&first, &Move::Begin([].into()), None).0.pop();
            begun.map_or(first, |outcome| outcome.moment).simulation
        })
    }

    fn hopeless(&self, furthest: Option<&(u32, PlayedPath)>) -> QuestFinding {
        let (path, stage) =
            (furthest.map(|(_, path)| path), furthest.map_or(0, |(stage, _)| *stage));
        let simulation = self.end_of(path);
        let (blocked, why) =
            self.blocked_stage(&Blockers::new(self.mover, &simulation), None, &simulation);
        let blocked = self.stage(self.number(blocked));
        let title = match furthest {
            Some(_) => format!(
                "The quest gets no further than {}, since nothing can set {blocked}.",
                self.stage(stage)
            ),
            None => format!("Whatever the player does, nothing can set {blocked}."),
        };
        QuestFinding {
            kind: QuestFindingKind::DeadEnd,
            advice: format!(
                "Add a way to set {blocked}, or loosen the condition that is in its way."
            ),
            place: self.address_of_stage(stage),
            playthrough: self.playthrough(path, "dead_end", &title, self.can_end()),
            title,
            why,
        }
    }

    /// Returns `None` if the search was cut short, and the ending may yet be reachable.
    fn unreachable(&self, item: ItemIx, found: &Discoveries) -> Option<QuestFinding> {
        let (stage, steps) = (self.number(item), &self.exploration.setting.items.all[item].1);
        let start = self.end_of(None);
        let is_plain = Blockers::new(self.mover, &start).rules_out(steps);
        if !(is_plain || found.is_complete || found.is_hopeless) {
            return None;
        }
        let furthest =
            found.furthest.as_ref().filter(|_| !is_plain).map(|(_, path)| self.end_of(Some(path)));
        let reasons = Blockers::new(self.mover, furthest.as_ref().unwrap_or(&start)).reasons(steps);
        let title = format!("No playthrough reaches the ending at {}.", self.stage(stage));
        let place = self.address_of_stage(stage);
        let expect = Expectation::Possible(self.is_done(stage).as_str().into());
        Some(QuestFinding {
            kind: QuestFindingKind::UnreachableEnding { stage },
            advice: "Add a way to set the stage, loosen the condition that is in its way, or remove the ending.".to_owned(),
            why: Explanation::new(format!("Nothing can set {}", self.stage(stage))).link(place.clone()).because(reasons),
            playthrough: self.playthrough(None, &format!("can_reach_stage_{stage}"), &title, Some(expect)),
            place,
            title,
        })
    }

    fn error(&self, message: &str, path: &PlayedPath) -> QuestFinding {
        let title = match self.wording.clause(&path.moves[path.last_deed()].0) {
            Some(clause) => format!("If {clause}, there is an error: {message}."),
            None => format!("The quest has an error: {message}."),
        };
        QuestFinding {
            kind: QuestFindingKind::Error { message: message.to_owned() },
            advice: "Give the command only when it can work, for example inside an `if`."
                .to_owned(),
            why: Explanation::new(message),
            place: self
                .place_of(path)
                .or_else(|| self.address_of_stage(self.stage_at(&path.last().simulation))),
            playthrough: self.playthrough(Some(path), "error", &title, None),
            title,
        }
    }
}
