//! Adds the quests, actors and variables that scenes need. What the project has is left alone.

use std::collections::BTreeMap;

use greenroom_model::definitions::{Actor, Alias, Fill, Manifest, Quest, Stage, Variable};
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, NAME};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Symbol};

use super::aliases::{AliasUse, QuestUse};
use super::records::FormKey;
use super::scenes::signal;
use super::{Fields, Importer, extra, spaced, text_field};
use crate::plan::{ImportPlan, ReportSection, counted};

pub fn add(mut importer: Importer<'_>, scenes: Vec<Edit>) -> ImportPlan {
    let mut actors = BTreeMap::new();
    if importer.aliases.needs_player {
        actors.insert(Actor::PLAYER.to_owned(), String::new());
    }
    for (key, quest) in std::mem::take(&mut importer.aliases.quests) {
        for alias in importer.quest(&key, &quest) {
            actors.entry(alias.actor).or_insert(alias.name);
        }
    }
    importer.variables();
    // The scenes are written last, since undo and redo show the subject of the last edit.
    let before = importer.plan.edits.len();
    importer.plan.edits.extend(scenes.into_iter().rev());
    let scenes = importer.plan.edits.len() - before;
    importer.actors(actors);
    importer.plan.edits[before..].rotate_left(scenes);
    importer.plan
}

impl Importer<'_> {
    /// Adds or extends a quest, and returns the aliases that were added.
    fn quest(&mut self, key: &FormKey, used: &QuestUse) -> Vec<AliasUse> {
        let (record, old) =
            (self.source.quests.get(key), self.project.file_with_id(FileKind::Quest, &used.id));
        let lacks = |id: &str| old.is_none_or(|old| old.item_kind(id).is_none());
        let mut stages = record.map(|record| record.stages.clone()).unwrap_or_default();
        used.stages.iter().for_each(|number| _ = stages.entry(*number).or_default());
        stages.retain(|number, _| u32::try_from(*number).is_ok() && lacks(&number.to_string()));
        let signals: usize = stages.values().map(Vec::len).sum();
        let stage = |(number, fragments): (i64, Vec<_>)| {
            let signals: Vec<_> = fragments.iter().map(signal).collect();
            let fields = [(Stage::NUMBER, (number as f64).into())].into_iter();
            Value::record(
                Stage::FORM.name,
                fields.chain(text_field(Stage::ON_SET, &signals.join("; "))),
            )
        };
        let alias = |alias: &AliasUse| {
            let fill =
                Value::Tuple(Fill::ACTOR_FORM.name.into(), vec![alias.actor.as_str().into()]);
            let fields = [(ID, alias.id.as_str().into()), (Alias::FILL, fill)].into_iter();
            Value::record(Alias::FORM.name, fields.chain(text_field(NAME, &alias.name)))
        };
        let added: Vec<AliasUse> =
            used.aliases.values().filter(|alias| lacks(&alias.id)).cloned().collect();
        let sizes =
            format!("{}, {}", counted(stages.len(), "stage"), counted(added.len(), "alias"));
        let lists = [
            (Quest::STAGES, stages.into_iter().map(stage).collect()),
            (Quest::ALIASES, added.iter().map(alias).collect()),
        ];
        let file =
            old.map_or_else(|| FilePath::new(FileKind::Quest, &used.id), |old| old.path().clone());
        if old.is_some() {
            if self.insert(&file, lists) {
                self.plan.note(ReportSection::Changed, format!("{file} gains {sizes}"));
            }
        } else {
            let mut fields: Fields = lists.map(|(list, items)| (list, Value::List(items))).into();
            fields.push(extra([("form_key", key.to_string())]));
            if let Some(record) = record {
                fields.push((Quest::STARTS_RUNNING, record.starts_running.into()));
                fields.extend(text_field(NAME, &record.title).or(text_field(NAME, &record.name)));
                self.plan.note(ReportSection::New, format!("{file}: {sizes}"));
                let rest = "objectives, log entries, scripts and conditions, and the aliases that no scene uses";
                self.plan.note(ReportSection::LeftOut, format!("{}: the quest's {rest}", used.id));
            } else {
                self.plan.note(
                    ReportSection::StandIn,
                    format!("{file} for the quest {key}, which is not in this mod: {sizes}"),
                );
            }
            self.plan.create(file, Value::record(Quest::FORM.name, fields));
        }
        if signals > 0 {
            let line = format!(
                "{}: {} for the Papyrus of its stages",
                used.id,
                counted(signals, "signal")
            );
            self.plan.note(ReportSection::StandIn, line);
        }
        added
    }

    /// Inserts items into lists, and returns whether there were any.
    fn insert<const N: usize>(&mut self, file: &FilePath, lists: [(&str, Vec<Value>); N]) -> bool {
        let before = self.plan.edits.len();
        for (list, items) in lists {
            let list = Address::root(file).field(list);
            let insert =
                |item: Value| Edit::Insert { list: list.clone(), before: None, item: item.into() };
            self.plan.edits.extend(items.into_iter().map(insert));
        }
        self.plan.edits.len() > before
    }

    fn variables(&mut self) {
        let mut added = Vec::new();
        for (id, number) in &self.variables.0 {
            if self.project.declares(&Symbol::new(Kind::Variable, id.as_str())) {
                continue;
            }
            let start = number.start.unwrap_or(0.0);
            let value = Value::Tuple(Variable::NUMBER_FORM.name.into(), vec![start.into()]);
            added.push((id.clone(), value));
            let heading =
                if number.is_stand_in { ReportSection::StandIn } else { ReportSection::New };
            self.plan.note(
                heading,
                format!("The variable `{id}` for {}, which starts as {start}", number.meaning),
            );
        }
        if !added.is_empty() {
            // One edit adds them all, since each edit parses the file again.
            let (table, count) =
                (Address::root(&FilePath::project()).field(Manifest::VARIABLES), added.len());
            let old = self.project.value_at(&table);
            let all = [old.as_ref().map_or(&[][..], Value::fields), &added].concat();
            self.plan.edits.push(Edit::set(table, Value::Map(all)));
            self.plan.note(
                ReportSection::Changed,
                format!("{} gains {}", FilePath::PROJECT, counted(count, "variable")),
            );
        }
    }

    /// Adds stand-ins for missing actors. `actors` maps each id to a display name.
    fn actors(&mut self, mut actors: BTreeMap<String, String>) {
        let project = self.project;
        let is_there =
            |id: &String, _: &mut String| project.declares(&Symbol::new(Kind::Actor, id.as_str()));
        for (id, _) in actors.extract_if(.., is_there) {
            self.plan.note(
                ReportSection::StandIn,
                format!("The project's own actor `{id}` for the game's actor of that name"),
            );
        }
        self.plan.stand_ins(project, &format!("{} stand-ins", spaced(&self.source.name)), actors);
    }
}
