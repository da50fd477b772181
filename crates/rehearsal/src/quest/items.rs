//! The stages, scenes, phases, lines, options and triggers of one quest, which a run may reach.

use std::collections::{HashMap, HashSet};

use greenroom_director::Event;
use greenroom_model::definitions::{Ending, Quest};
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::outline::{Id, Outline, StepIx, StepKind};

/// The index of an item.
pub(super) type ItemIx = usize;

/// What a quest consists of.
#[derive(Debug, Default)]
pub(super) struct Items {
    /// Each item, with the steps that reach it. A line that spans several phases has several.
    pub all: Vec<(Symbol, Vec<StepIx>)>,
    /// The stages that are endings.
    pub endings: Vec<ItemIx>,
    /// The endings that are marked as failures.
    pub failures: Vec<ItemIx>,
    /// The items by their kind, their file and their own id.
    positions: HashMap<(Kind, Id, Id), ItemIx>,
    other_endings: HashSet<(Id, u32)>,
}

impl Items {
    /// A quest has its own scenes, and those that it starts and that belong to no quest.
    pub fn of(quest: &str, outline: &Outline, project: &Project) -> Self {
        let is_own = |step: StepIx| outline.owner_of(step).quest.as_deref() == Some(quest);
        let own = (0..outline.steps.len()).filter(|step| is_own(*step));
        let mut steps = outline.following(own, |step| {
            let owner = outline.owner_of(step);
            owner.quest.is_none() && owner.symbol.kind != Kind::Trigger
        });
        steps.sort_by_key(|step| (outline.steps[*step].owner, *step));
        let mut items = Self::default();
        for step in steps {
            let StepKind::Reach(symbol) = &outline.steps[step].kind else { continue };
            let (file, id) = symbol.split();
            let kind = if symbol.kind == Kind::Action { Kind::Line } else { symbol.kind };
            let key = (kind, file.unwrap_or(id).into(), id.into());
            let position = *items.positions.entry(key).or_insert(items.all.len());
            if position == items.all.len() {
                items.all.push((symbol.clone(), Vec::new()));
            }
            items.all[position].1.push(step);
        }
        for file in project.files_of(FileKind::Quest) {
            for stage in file.definition::<Quest>().into_iter().flat_map(|own| own.endings()) {
                if file.id() != quest {
                    items.other_endings.insert((file.id().into(), stage.number));
                } else if let Some(item) = items.stage(&quest.into(), stage.number) {
                    items.endings.push(item);
                    items.failures.extend((stage.ending == Some(Ending::Failure)).then_some(item));
                }
            }
        }
        items
    }

    fn stage(&self, quest: &Id, number: u32) -> Option<ItemIx> {
        self.positions.get(&(Kind::Stage, quest.clone(), number.to_string().into())).copied()
    }

    /// The number of an item that is a stage.
    pub fn stage_number(&self, item: ItemIx) -> Option<u32> {
        let symbol = &self.all[item].0;
        symbol.split().1.parse().ok().filter(|_| symbol.kind == Kind::Stage)
    }

    pub fn steps_of(&self, items: impl IntoIterator<Item = ItemIx>) -> Vec<StepIx> {
        items.into_iter().flat_map(|item| self.all[item].1.iter().copied()).collect()
    }

    pub fn reached_by(&self, event: &Event) -> Option<ItemIx> {
        let key = match event {
            Event::Stage { quest, stage, .. } => return self.stage(quest, *stage),
            Event::SceneStarted { scene } => {
                (Kind::File(FileKind::Scene), scene.clone(), scene.clone())
            }
            Event::PhaseStarted { scene, phase } => (Kind::Phase, scene.clone(), phase.clone()),
            Event::Line { scene, line, .. } => (Kind::Line, scene.clone(), line.clone()),
            Event::Chosen { scene, option, .. } => (Kind::Option, scene.clone(), option.clone()),
            Event::Trigger { trigger } => {
                let (file, id) = trigger.split_once('.')?;
                (Kind::Trigger, file.into(), id.into())
            }
            _ => return None,
        };
        self.positions.get(&key).copied()
    }

    pub fn is_other_ending(&self, event: &Event) -> bool {
        matches!(event, Event::Stage { quest, stage, .. } if self.other_endings.contains(&(quest.clone(), *stage)))
    }
}
