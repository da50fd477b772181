//! The rows as they were before typing began. A field changes only if a row showed it then, or
//! shows it now.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Ends, Phase, Scene};
use greenroom_model::document::PathStep;
use greenroom_model::{Address, Kind, Project, ProjectFile};

use super::markup::{Markup, label_key};
use super::{Origin, Part, Row, RowId, indentation, phase_positions, role_names, scene_lines};

/// The rows that the scene had before typing began, with those of its hidden phases.
#[derive(Default)]
pub(super) struct Baseline {
    rows: Vec<Row<RowId>>,
    positions: HashMap<RowId, usize>,
    /// The phase that each label has stood for, so that a jump outlasts a change of its label.
    pub former_labels: HashMap<String, String>,
}

impl Baseline {
    pub fn replace(&mut self, mut rows: Vec<Row<RowId>>) {
        rows.retain(|row| row.id.is_some());
        self.positions = rows.iter().filter_map(|row| row.id.clone()).zip(0..).collect();
        for row in &rows {
            if let (Some(id), Some(Markup::Label(name))) = (&row.id, Markup::parse(&row.text, &[]))
            {
                self.former_labels.insert(label_key(&name), id.item.clone());
            }
        }
        self.rows = rows;
    }

    pub fn rows(&self) -> &[Row<RowId>] {
        &self.rows
    }

    pub fn text(&self, item: &str, part: Part) -> Option<&str> {
        Some(&self.rows[*self.positions.get(&RowId::new(item, part))?].text)
    }

    pub fn has(&self, item: &str, part: Part) -> bool {
        self.text(item, part).is_some()
    }

    /// Whether a phase goes when its rows go: they showed all of it, and only jumps name it.
    pub fn shows_all_of(&self, project: &Project, file: &ProjectFile, phase: &Phase) -> bool {
        let id = phase.id.as_str();
        let is_named = || {
            let jump = [PathStep::Field(Phase::NEXT.to_owned())];
            project.uses_of(&[Address::item(file.path(), id)]).iter().any(|(at, used)| {
                used.symbol.kind == Kind::Phase && !at.path.steps.starts_with(&jump)
            })
        };
        phase.actions.len() == usize::from(phase.choice().is_some())
            && matches!(phase, Phase { on_start: None, note: None, ends: Ends::ActionsDone, .. })
            && phase.extra.is_empty()
            && (phase.start_if.is_none() || self.has(id, Part::If))
            && (phase.on_complete.is_none() || self.has(id, Part::Command(0)))
            && (phase.name.is_none() || self.has(id, Part::Label))
            && !self.has(id, Part::Hidden)
            && !is_named()
    }

    /// Gives each of these phases a hidden row where its rows were in `before`. A phase whose option
    /// or test has been deleted gets none, since it belongs to no other branch.
    pub fn hold_places(
        &self,
        before: &ProjectFile,
        phases: &HashSet<&str>,
        rows: &mut Vec<Row<RowId>>,
    ) {
        let Some(scene) = before.definition::<Scene>() else { return };
        let (lines, names, mut homes) =
            (scene_lines(before), role_names(before), phase_positions(scene));
        homes.extend(lines.iter().map(|own| (own.line.id.as_str(), own.phase)));
        // The id by which each row of the baseline is found among `rows`.
        let (mut known, mut seen) =
            (Vec::from_iter(self.rows.iter().map(|row| row.id.clone())), HashSet::new());
        for (at, old) in self.rows.iter().enumerate() {
            let home = old.id.as_ref().and_then(|id| homes.get(id.item.as_str()));
            let phase = home.map(|home| scene.phases[*home].id.as_str());
            if let Some(phase) = phase.filter(|phase| phases.contains(phase) && seen.insert(*phase))
                && let Some((position, indent)) = self.place_of(at, &known, rows, &names)
            {
                known[at] = Some(RowId::new(phase, Part::Hidden));
                let (id, text) = (known[at].clone(), " ".repeat(indent));
                rows.insert(position, Row { id, text, origin: Origin::default() });
            }
        }
    }

    /// The position and the indentation that a row of the baseline would have among `rows`.
    fn place_of(
        &self,
        at: usize,
        known: &[Option<RowId>],
        rows: &[Row<RowId>],
        names: &[String],
    ) -> Option<(usize, usize)> {
        let now = |old: usize| rows.iter().position(|row| row.id == known[old]);
        let indent_of = |old: usize| indentation::width(&self.rows[old].text);
        let part_of = |old: usize| self.rows[old].id.as_ref().map(|id| id.part);
        let parent = (0..at).rev().find(|old| indent_of(*old) < indent_of(at));
        let parent = parent
            .filter(|old| matches!(part_of(*old), Some(Part::Option | Part::If | Part::Else)));
        let indent = match parent {
            Some(parent) => {
                indentation::width(&rows[now(parent)?].text) + indent_of(at) - indent_of(parent)
            }
            None => indent_of(at),
        };
        let Some((old, above)) = (0..at).rev().find_map(|old| Some((old, now(old)?))) else {
            return Some((0, indent));
        };
        // The row comes after the whole of a choice or a test that it followed.
        let follows_options = Some(old) != parent
            && (indent_of(old) > indent_of(at)
                || matches!(part_of(old), Some(Part::Option | Part::Choice)));
        let is_inside = |row: &&Row<RowId>| {
            let goes_on = match Markup::parse(&row.text, names) {
                Some(Markup::Option(_)) => follows_options,
                markup => matches!(markup, Some(Markup::ElseIf(_) | Markup::Else | Markup::EndIf)),
            };
            let is_blank = row.text.trim().is_empty() && row.id.is_none();
            is_blank || indentation::width(&row.text) + usize::from(goes_on) > indent
        };
        Some((above + 1 + rows[above + 1..].iter().take_while(is_inside).count(), indent))
    }
}
