//! Writes the report on a quest from what its searches have found.

use greenroom_director::SceneState;
use greenroom_director::program::Linker;
use greenroom_model::definitions::{self, Ending, Expectation, Quest};
use greenroom_model::{Address, FileKind, Kind, Symbol};
use greenroom_world::Simulation;

use super::blockers::Blockers;
use super::dead_ends::DeadEnds;
use super::exploration::{Discoveries, Exploration};
use super::facts::Answers;
use super::items::ItemIx;
use super::moves::Move;
use super::outlook::watched_scenes;
use super::playing::{Fidelity, Mover};
use super::playthrough::PlayedPath;
use super::reading::Reading;
use super::report::{
    QuestFinding, QuestFindingKind, QuestReport, QuestWarning, QuestWarningKind, ReachedEnding,
};
use super::takes::{AFTERMATH, Luck};
use super::wording::Wording;
use crate::format::capitalised;
use crate::{Explanation, Narrator};

/// Writes the findings about one quest.
pub(super) struct Reporter<'a> {
    pub exploration: &'a Exploration<'a>,
    pub found: &'a Discoveries,
    pub quest: &'a str,
    /// Plays in the whole world, with every stage as a goal.
    pub mover: &'a Mover<'a>,
    pub wording: Wording<'a>,
}

impl Exploration<'_> {
    pub fn describe(&self, found: &Discoveries) -> QuestReport {
        let (setting, items) = (&self.setting, &self.setting.items);
        let stages = (0..items.all.len()).filter(|item| items.stage_number(*item).is_some());
        let stages = items.steps_of(stages);
        let slices =
            [Answers::Any, Answers::Previewed].map(|it| setting.slice(&stages).with_answers(it));
        let movers = slices.each_ref().map(|slice| setting.mover(slice, &[], Fidelity::Real));
        let wording = Wording { project: setting.project(), program: setting.origin.program() };
        let [reporter, previewer] = movers.each_ref().map(|mover| Reporter {
            exploration: self,
            found,
            quest: &self.quest,
            mover,
            wording,
        });
        let (mut dead_ends, mut warnings) = (DeadEnds::default(), Vec::<QuestWarning>::new());
        let mut warn = |new: QuestWarning| {
            warnings.extend(
                Some(new).filter(|new| warnings.iter().all(|old| old.message != new.message)),
            );
        };
        for (path, answers) in &found.dead_ends {
            match (reporter.never_starts(path), answers) {
                (Some(warning), _) => warn(warning),
                (None, Answers::Any) => dead_ends.add(path, &reporter),
                (None, Answers::Previewed) => dead_ends.add(path, &previewer),
            }
        }
        found.only_by_killing.iter().for_each(|path| warn(reporter.only_by_killing(path)));
        for limit in &found.limits {
            warn(QuestWarning {
                kind: QuestWarningKind::Limit,
                message: limit.to_string(),
                playthrough: None,
            });
        }
        let mut findings = dead_ends.into_findings();
        findings.extend(reporter.missing_endings());
        findings.extend(found.errors.iter().map(|(message, path)| reporter.error(message, path)));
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
    pub fn number(&self, item: ItemIx) -> u32 {
        self.exploration.setting.items.stage_number(item).unwrap_or_default()
    }

    fn definition(&self, number: u32) -> Option<&definitions::Stage> {
        let quest = self.wording.project.definition::<Quest>(self.quest)?;
        quest.stages.iter().find(|stage| stage.number == number)
    }

    /// `stage 20`, or `stage 20 (“Found”)`.
    pub fn stage(&self, number: u32) -> String {
        let name = self.definition(number).and_then(|stage| stage.name.as_ref());
        format!("stage {number}{}", name.map(|name| format!(" (“{name}”)")).unwrap_or_default())
    }

    pub fn address_of_stage(&self, number: u32) -> Option<Address> {
        let stage = Symbol::item(Kind::Stage, self.quest, &number.to_string());
        let quest = Symbol::file(FileKind::Quest, self.quest);
        self.wording.project.address_of(if self.definition(number).is_some() {
            &stage
        } else {
            &quest
        })
    }

    pub fn ask(&self, simulation: &Simulation, expression: &str) -> f64 {
        let linker = Linker::global(self.wording.program, self.wording.project);
        let reading = linker.value(expression).ok().map(Reading::Expression);
        reading.map_or(0.0, |it| it.value(simulation, self.exploration.setting.outline))
    }

    pub fn stage_at(&self, simulation: &Simulation) -> u32 {
        self.ask(simulation, &format!("stage({})", self.quest)) as u32
    }

    pub fn has_started(&self, simulation: &Simulation) -> bool {
        self.stage_at(simulation) > 0
            || self.ask(simulation, &format!("running({})", self.quest)) != 0.0
    }

    fn is_done(&self, number: u32) -> String {
        format!("stage_done({}, {number})", self.quest)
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
        let playthrough = self.playthrough(
            Some(path),
            &format!("reaches_stage_{stage}"),
            &title,
            Some(expect),
            Luck::Good,
        );
        ReachedEnding { stage, ending, title, playthrough }
    }

    pub fn can_end(&self) -> Option<Expectation> {
        let endings = self.exploration.setting.items.endings.iter();
        let condition =
            Vec::from_iter(endings.map(|item| self.is_done(self.number(*item)))).join(" or ");
        Some(Expectation::Possible(condition.as_str().into()))
    }

    /// The first stage after the present one that cannot be set, with the reasons. A stage that could
    /// not be set `before` either is not the one.
    pub fn blocked_stage(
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
                || (self.number(**item) > now && blockers.is_out_of_reach(**item)))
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

    /// The simulation at the end of a path, or else just after the run has begun.
    fn end_of(&self, path: Option<&PlayedPath>) -> Simulation {
        let setting = &self.exploration.setting;
        path.map(|path| path.last().simulation.clone()).unwrap_or_else(|| {
            let first = setting.first_moment(self.mover, setting.origin.setup().seed);
            let begun = self.mover.outcomes(&first, &Move::Begin([].into()), None).0.pop();
            begun.map_or(first, |outcome| outcome.moment).simulation
        })
    }

    /// The findings about a quest that can never end, and about endings that cannot be reached.
    fn missing_endings(&self) -> Vec<QuestFinding> {
        let (setting, found) = (&self.exploration.setting, self.found);
        let unreached = setting.items.endings.iter().filter(|item| !found.reached.contains(item));
        let unreached = Vec::from_iter(unreached.copied());
        if unreached.is_empty() {
            return Vec::new();
        }
        let (start, prospects) = (self.end_of(None), setting.prospects(self.mover.slice, None));
        let blockers = Blockers::new(self.mover, &start, prospects.as_ref());
        let hopeless = found.is_hopeless.then(|| self.hopeless(found.furthest.as_ref()));
        let endings = unreached.into_iter().filter_map(|it| self.unreachable(it, &blockers));
        hopeless.into_iter().chain(endings).collect()
    }

    fn hopeless(&self, furthest: Option<&(u32, PlayedPath)>) -> QuestFinding {
        let (path, stage) =
            (furthest.map(|(_, path)| path), furthest.map_or(0, |(stage, _)| *stage));
        let simulation = self.end_of(path);
        let from = path.and_then(|path| path.simplified_end.as_ref());
        let prospects = self.exploration.setting.prospects(self.mover.slice, from);
        let blockers = Blockers::new(self.mover, &simulation, prospects.as_ref());
        let (blocked, why) = self.blocked_stage(&blockers, None, &simulation);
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
            playthrough: self.playthrough(path, "dead_end", &title, self.can_end(), Luck::Good),
            other_causes: Vec::new(),
            title,
            why,
        }
    }

    /// Returns `None` if the search was cut short, and the ending may yet be reachable.
    fn unreachable(&self, item: ItemIx, blockers: &Blockers<'_>) -> Option<QuestFinding> {
        let (stage, steps) = (self.number(item), &self.exploration.setting.items.all[item].1);
        if !(blockers.rules_out(steps) || self.found.is_complete || self.found.is_hopeless) {
            return None;
        }
        let title = format!("No playthrough reaches the ending at {}.", self.stage(stage));
        let place = self.address_of_stage(stage);
        let expect = Expectation::Possible(self.is_done(stage).as_str().into());
        Some(QuestFinding {
            kind: QuestFindingKind::UnreachableEnding { stage },
            advice: "Add a way to set the stage, loosen the condition that is in its way, or remove the ending.".to_owned(),
            why: Explanation::new(format!("Nothing can set {}", self.stage(stage))).link(place.clone()).because(blockers.reasons(steps)),
            playthrough: self.playthrough(None, &format!("can_reach_stage_{stage}"), &title, Some(expect), Luck::Good),
            other_causes: Vec::new(),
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
            playthrough: self.playthrough(Some(path), "error", &title, None, Luck::Bad),
            other_causes: Vec::new(),
            title,
        }
    }
}
