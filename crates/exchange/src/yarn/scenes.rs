//! Gives each title a scene, and decides what becomes of a scene that the project has already.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;

use greenroom_model::definitions::Scene;
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::{EXTRA, NAME, NOTE};
use greenroom_model::{Edit, FileKind, FilePath, Project, ids};

use super::Importer;
use super::code::count_up;
use super::jumps::Frame;
use super::phases::{Phases, text};
use super::syntax::{Node, Place};
use crate::contract::IfExists;
use crate::free_ids::{FreeIds, natural};
use crate::imported_scene::{Fields, Format, ImportedScene};
use crate::kept_fields::OldLines;
use crate::plan::{PlanError, ReportSection, counted};

/// The keys in a scene's `extra` for the node's title, and for the name of its file.
const TITLE: &str = "yarn_title";
const FILE: &str = "yarn_file";

/// The nodes by their titles. Only a node group has several.
pub type Nodes<'a> = BTreeMap<&'a str, Vec<&'a Node>>;

/// A scene that still lacks the keys of its copied lines.
pub struct Draft<'a> {
    title: &'a str,
    fields: Fields,
    phases: Phases,
}

pub fn by_title(nodes: &[Node]) -> Result<Nodes<'_>, PlanError> {
    let mut titles = Nodes::new();
    for node in nodes {
        let group = titles.entry(&node.title).or_default();
        if let Some(other) =
            group.first().filter(|other| other.guards.is_empty() || node.guards.is_empty())
        {
            let (title, other) = (&node.title, &other.place);
            return Err(node.place.error(format!(
                "the node at {other} is called `{title}` too; only nodes with a `when:` header may share a title"
            )));
        }
        group.push(node);
    }
    Ok(titles)
}

fn file_name(node: &Node) -> &str {
    node.place.file.rsplit('/').next().unwrap_or_default()
}

/// The id and the title of each scene that an import made, and the name of its script. A stand-in
/// has no script.
fn imported(project: &Project) -> impl Iterator<Item = (&str, &str, Option<&str>)> {
    project.files_of(FileKind::Scene).filter_map(|file| {
        let extra = &file.definition::<Scene>()?.extra;
        Some((file.id(), extra.get(TITLE)?.as_str(), extra.get(FILE).map(String::as_str)))
    })
}

fn is_free(project: &Project, id: &str) -> bool {
    // `make` avoids the file names that Windows reserves, which have at most four letters.
    (id.len() > 4 || ids::make(id, id, |_| false) == id)
        && FileKind::with_lines().all(|kind| project.file_with_id(kind, id).is_none())
}

impl<'a> Importer<'a> {
    /// A node keeps the scene of an earlier import, unless that scene came from some other script.
    pub fn choose_scene_ids(&mut self) {
        let (project, mut free) = (self.project, FreeIds::default());
        let files =
            HashSet::<_>::from_iter(self.nodes.values().flatten().map(|node| file_name(node)));
        for (id, title, file) in imported(project) {
            let is_ours = file.is_none_or(|file| files.contains(file));
            match self.nodes.contains_key(title) {
                true if !is_ours => {}
                false if is_ours && file.is_some() => {
                    let line = format!(
                        "{}, though its node `{title}` is no longer in the scripts",
                        self.scene_file(id)
                    );
                    self.plan.note(ReportSection::Unchanged, line);
                    self.scene_ids.insert(title.to_owned(), id.to_owned());
                }
                // A copy of a scene has the same title, and the first of them counts.
                _ => _ = self.scene_ids.entry(title.to_owned()).or_insert_with(|| id.to_owned()),
            }
        }
        let titles =
            self.nodes.keys().copied().filter(|title| !self.scene_ids.contains_key(*title));
        let new = free.take_all(titles, "node", |_, id| is_free(project, id));
        for (title, id) in new {
            if id != title.to_lowercase() {
                let remark = format!(
                    "the node `{title}` is the scene `{id}`, since its title is taken or cannot be an id"
                );
                self.remarks.add(&self.nodes[title][0].place, remark);
            }
            self.scene_ids.insert(title.to_owned(), id);
        }
        self.free_scene_ids = free;
    }

    /// The id of a title's scene. A title that neither the scripts nor the project have gets an empty
    /// scene, which a later import fills.
    pub fn scene_id(&mut self, title: &str, place: &Place) -> String {
        if let Some(id) = self.scene_ids.get(title) {
            return id.clone();
        }
        let (project, mut id) = (self.project, natural(title, "node"));
        let line = if project.file_with_id(FileKind::Scene, &id).is_some() {
            format!(
                "{place}: the project's own scene `{id}` for the node `{title}`, which these scripts lack"
            )
        } else {
            id = self.free_scene_ids.take(&id, |id| is_free(project, id));
            let extra = Value::Map(vec![(TITLE.to_owned(), title.into())]);
            let file = self.scene_file(&id);
            let document =
                Document::new(ImportedScene::new(Format::Yarn, vec![(EXTRA, extra)]).text);
            self.plan.edits.push(Edit::Write { file: file.clone(), document });
            format!(
                "{place}: the empty scene {file} for the node `{title}`, which these scripts lack"
            )
        };
        self.plan.note(ReportSection::StandIn, line);
        self.scene_ids.insert(title.to_owned(), id.clone());
        id
    }

    fn scene_file(&self, id: &str) -> FilePath {
        let old = self.project.file_with_id(FileKind::Scene, id);
        old.map_or_else(|| FilePath::new(FileKind::Scene, id), |old| old.path().clone())
    }

    pub fn draft(&mut self, title: &'a str) -> Result<Draft<'a>, PlanError> {
        (self.phases, self.frames) = (Phases::new(), vec![Frame::of(title)]);
        self.node(title)?;
        self.phases.finish();
        let on_end = self.visit_counter(title).map(|counter| count_up(&counter));
        let nodes = &self.nodes[title];
        let mut extra = BTreeMap::<String, Vec<&str>>::new();
        for (key, value) in
            nodes.iter().flat_map(|node| &node.headers).filter(|(_, value)| !value.is_empty())
        {
            extra.entry(key.clone()).or_default().push(value);
        }
        extra.extend([
            (TITLE.to_owned(), vec![title]),
            (FILE.to_owned(), vec![file_name(nodes[0])]),
        ]);
        let extra = extra.into_iter().map(|(key, values)| (key, values.join("\n").into()));
        let notes =
            nodes.iter().flat_map(|node| node.comments.clone()).chain(take(&mut self.phases.notes));
        let name = Some(title.replace('_', " "))
            .filter(|name| *name != ids::display_name(&self.scene_ids[title]));
        let fields = [
            text(NAME, name),
            text(NOTE, Some(Vec::from_iter(notes).join("\n"))),
            text(Scene::ON_END, on_end),
            Some((Scene::CAST, Value::List(take(&mut self.roles).written))),
            Some((EXTRA, Value::Map(extra.collect()))),
        ];
        Ok(Draft {
            title,
            fields: fields.into_iter().flatten().collect(),
            phases: take(&mut self.phases),
        })
    }

    /// The edit that writes a scene, unless the project's version is to stay.
    pub fn place(
        &mut self,
        draft: Draft<'_>,
        lines: &OldLines,
        existing: IfExists,
    ) -> Option<Edit> {
        let Draft { title, mut fields, phases } = draft;
        let (file, phases) =
            (self.scene_file(&self.scene_ids[title]), phases.into_value(&self.sheet_ids));
        let summary = format!("{file}: {}", counted(phases.items().len(), "phase"));
        fields.push((Scene::PHASES, phases));
        let scene = ImportedScene::new(Format::Yarn, fields);
        let document =
            scene.document(&file, summary, (self.project, lines), existing, &mut self.plan)?;
        if title == "Start" || self.plan.subject.is_none() {
            self.plan.subject = Some(file.clone());
        }
        Some(Edit::Write { file, document })
    }
}

/// The ids of the scenes, by the titles of their nodes.
pub type SceneIds = HashMap<String, String>;
