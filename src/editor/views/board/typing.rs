//! Typing on the board itself: lines, options, and the names of phases and roles.

use egui::{Frame, Key, Modifiers, Rect, TextEdit, Ui, UiBuilder, vec2};
use greenroom_model::definitions::{Action, Phase, Role, Scene};
use greenroom_model::{Address, Edit, FilePath, History, Kind, ProjectFile, Reload};
use greenroom_ops::ChangeSet;
use greenroom_ops::scene::{Cell, SceneOps};
use greenroom_ops::{DraftEnd, IdSuffixes};

use super::{Board, BoardFrame, Refocus, options, phases, roles};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets::Draft;

/// The line or name that is being typed on the board.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    NewLine(Cell),
    /// The words of the dialogue with this id.
    Line(String),
    /// An option of the choice with this id.
    NewOption(String),
    /// The words of the option with this id.
    Option(String),
    /// A phase that will stand at this position.
    NewPhase(usize),
    /// A phase that will play after the one at this position.
    PhaseAfter(usize),
    /// The name of the phase or role with this id.
    Name(String),
}

impl Target {
    /// The place of the text field, or `None` if its item has been removed.
    fn rect(&self, board: &BoardFrame<'_>) -> Option<Rect> {
        let row_of = |id: &str| board.scene.role_index(&id.into());
        let card =
            |id: &str| board.layout.cards.iter().find(|card| card.action.id().as_str() == id);
        let one_line = |rect: Rect| rect.shrink(3.0).with_max_y(rect.top() + size::ROW + size::GAP);
        Some(match self {
            Self::NewLine(cell) => {
                board.layout.free_strip(cell.phase, row_of(cell.role.as_ref()?.as_str())?)
            }
            Self::Line(id) => card(id)?.rect,
            Self::NewOption(choice) => options::free_row(card(choice)?),
            Self::Option(id) => {
                let mut places = board.layout.cards.iter().flat_map(options::places);
                places.find(|(option, _)| option.id.as_str() == id)?.1
            }
            Self::PhaseAfter(position) => one_line(phases::header_rect(board, position + 1)),
            Self::NewPhase(position) => one_line(phases::header_rect(board, *position)),
            Self::Name(id) => one_line(match board.scene.phase_index(id) {
                Some(phase) => phases::header_rect(board, phase),
                None => roles::header_rect(board, row_of(id)?),
            }),
        })
    }

    /// The text that the project has now, or `None` for a new item.
    fn present(&self, board: &BoardFrame<'_>) -> Option<String> {
        match self {
            Self::NewLine(_) | Self::NewOption(_) | Self::NewPhase(_) | Self::PhaseAfter(_) => None,
            Self::Line(id) | Self::Option(id) => {
                let words =
                    board.file.document()?.find(&board.address(id).field(Action::TEXT).path)?;
                Some(words.text()?.into_owned())
            }
            Self::Name(id) => Some(board.file.item_name(id)),
        }
    }

    fn has_a_place_in(&self, file: &ProjectFile) -> bool {
        let Some(scene) = file.definition::<Scene>() else { return false };
        match self {
            Self::NewLine(Cell { phase, role }) => {
                *phase <= scene.phases.len()
                    && role.as_ref().is_some_and(|role| scene.role_index(role).is_some())
            }
            Self::NewPhase(position) => *position <= scene.phases.len(),
            Self::PhaseAfter(position) => *position < scene.phases.len(),
            Self::Option(id) => file.item_kind(id) == Some(Kind::Option),
            Self::Line(id) | Self::NewOption(id) => {
                scene.spans().any(|(action, _)| action.id().as_str() == id)
            }
            Self::Name(id) => file.item_kind(id).is_some(),
        }
    }

    fn change(&self, scene_ops: &SceneOps<'_>, text: &str) -> Option<ChangeSet> {
        let file = scene_ops.project.file(scene_ops.file)?;
        let set = |name, id, field| {
            ChangeSet::new(
                name,
                vec![Edit::set(Address::item(scene_ops.file, id).field(field), text)],
            )
        };
        Some(match self {
            Self::NewLine(cell) => scene_ops.add_line(cell, text),
            Self::Line(id) => set("Change line", id, Action::TEXT),
            Self::NewOption(choice) => scene_ops.add_option(choice, text),
            Self::Option(id) => scene_ops.change_option(id, text),
            Self::NewPhase(position) => scene_ops.add_phase(text, *position),
            Self::PhaseAfter(position) => scene_ops.add_phase_after(text, *position),
            Self::Name(id) if file.item_name(id) == text => return None,
            Self::Name(id) if scene_ops.scene.phase_index(id).is_some() => {
                set("Rename phase", id, Phase::NAME)
            }
            Self::Name(id) => set("Rename role", id, Role::NAME),
        })
    }

    /// What to type next, once Enter has ended this. A line is followed by its reply, unless the
    /// next phase is in another branch. A new option is followed by another.
    fn sequel(&self, board: &BoardFrame<'_>, draft: &Draft) -> Option<Self> {
        let scene_ops = board.scene_ops;
        match self {
            Self::NewLine(Cell { phase, role }) => {
                let goes_on = *phase >= board.scene.phases.len() || scene_ops.falls_through(*phase);
                let role = scene_ops.replier(role.as_ref()?, *phase);
                goes_on.then_some(Self::NewLine(Cell { phase: phase + 1, role }))
            }
            Self::NewOption(_) => Some(self.clone()),
            Self::Option(id) if draft.original.is_empty() => {
                let (choice, position) = scene_ops.choice_with(id)?;
                let mut later = choice.options[position + 1..].iter();
                Some(match later.find(|option| option.text.as_str().is_empty()) {
                    Some(blank) => Self::Option(blank.id.to_string()),
                    None => Self::NewOption(choice.id.to_string()),
                })
            }
            Self::Line(_)
            | Self::Option(_)
            | Self::NewPhase(_)
            | Self::PhaseAfter(_)
            | Self::Name(_) => None,
        }
    }

    fn finish(
        &self,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        draft: &Draft,
        ending: DraftEnd,
    ) {
        let (present, text) = (self.present(board), draft.text.trim());
        if text.is_empty() || (present.is_some() && draft.text == draft.original) {
            return;
        }
        let Some(change) = self.change(&board.scene_ops, text) else { return };
        panel.change(change.typed(ending));
        let replaced = present.filter(|present| *present != draft.original);
        if let Some(replaced) = replaced.filter(|_| ending != DraftEnd::Cancelled) {
            panel.request(Request::Refuse(format!(
                "While you typed, this changed on disk to “{replaced}”. Undo brings that back."
            )));
        }
    }
}

impl Board {
    /// Commits the text so far, if a reload would remove the item that it belongs to.
    pub fn keep_typing_from(
        &mut self,
        reload: &Reload,
        history: &mut History,
        file: &FilePath,
        id_suffixes: IdSuffixes,
    ) {
        let Some((target, draft)) = &mut self.typing else { return };
        let after = reload.destination(file).and_then(|file| reload.outcome().file(file));
        let (project, text) = (history.project(), draft.text.trim());
        if after.is_some_and(|file| target.has_a_place_in(file))
            || text.is_empty()
            || text == draft.original
        {
            return;
        }
        let scene = project.file(file).and_then(ProjectFile::definition::<Scene>);
        let change = scene
            .and_then(|scene| target.change(&SceneOps { project, file, scene, id_suffixes }, text));
        let Some(change) = change.filter(|own| history.apply(&own.name, &own.edits, None).is_ok())
        else {
            return;
        };
        draft.original = text.to_owned();
        if let Some(added) = change.select.and_then(|mut items| items.pop()?.path.item) {
            *target = match target {
                Target::NewLine(_) | Target::Line(_) => Target::Line(added),
                Target::NewOption(_) | Target::Option(_) => Target::Option(added),
                Target::NewPhase(_) | Target::PhaseAfter(_) | Target::Name(_) => {
                    Target::Name(added)
                }
            };
        }
    }

    /// Moves the typing to a new field, as is needed after the scene's file has moved.
    pub fn reopen_typing(&mut self) {
        self.typing.iter_mut().for_each(|(_, draft)| draft.reopen());
    }

    /// Keeps what was being typed elsewhere on the board.
    pub(super) fn begin_typing(
        &mut self,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        target: Target,
        draft: Draft,
    ) {
        if let Some((target, draft)) = self.typing.replace((target, draft)) {
            target.finish(panel, board, &draft, DraftEnd::Left);
        }
    }

    pub(super) fn type_in_new_choice(
        &mut self,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
    ) {
        let Some(id) = self.new_choice.take() else { return };
        let mut choices = board.layout.cards.iter().filter_map(|card| card.action.choice());
        if let Some(first) =
            choices.find(|it| it.id.as_str() == id).and_then(|it| it.options.first())
        {
            self.begin_typing(panel, board, Target::Option(first.id.to_string()), Draft::default());
        }
    }

    pub(super) fn continue_typing(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
    ) {
        let Some((target, draft)) = &mut self.typing else { return };
        let mut has_moved = draft.is_new();
        if let Target::NewLine(Cell { role: Some(role), .. }) = target
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab))
        {
            (*role, has_moved) = (board.scene_ops.next_role(role).unwrap_or(role.clone()), true);
        }
        let Some(rect) = target.rect(board) else { return self.typing = None };
        let (label, hint) = match target {
            Target::NewLine(Cell { role: Some(role), .. }) => {
                ("New line", format!("{} says…", board.file.item_name(role.as_str())))
            }
            Target::NewLine(_) | Target::Line(_) => ("Line", String::new()),
            Target::NewOption(_) => ("New option", "Another option…".to_owned()),
            Target::Option(_) => ("Words of the option", "The player can pick…".to_owned()),
            Target::NewPhase(_) | Target::PhaseAfter(_) => {
                ("Name of the new phase", "Name of the phase".to_owned())
            }
            Target::Name(_) => ("New name", String::new()),
        };
        let is_new_phase = matches!(target, Target::NewPhase(_) | Target::PhaseAfter(_));
        let is_line = !is_new_phase && !matches!(target, Target::Name(_));
        if has_moved && is_line {
            board.bring_into_sight(ui, rect.expand2(vec2(size::PADDING, size::ROW)));
        } else if has_moved && is_new_phase {
            board.bring_into_sight(ui, Rect::from_x_y_ranges(rect.x_range(), board.body.y_range()));
        }
        let frame = Frame::NONE
            .fill(panel.colours.card)
            .stroke((1.5, panel.colours.accent))
            .corner_radius(size::RADIUS)
            .inner_margin(vec2(size::GAP, 4.0));
        let mut inner = ui.new_child(UiBuilder::new().max_rect(rect));
        let ending = draft.show(&mut inner, ui.id().with("typing"), label, |text| {
            let field = if is_line {
                TextEdit::multiline(text).desired_rows(1).lock_focus(true)
            } else {
                TextEdit::singleline(text)
            };
            field
                .frame(frame)
                .font(font::body())
                .hint_text(hint)
                .desired_width(rect.width())
                .min_size(rect.size())
        });
        let Some(ending) = ending else { return };
        let Some((target, draft)) = self.typing.take() else { return };
        if ending != DraftEnd::Left {
            self.refocus = Some(match &target {
                Target::NewLine(cell) if panel.selection.items().is_empty() => {
                    Refocus::Cell(cell.clone())
                }
                _ => Refocus::Selection,
            });
            ui.ctx().request_repaint();
        }
        target.finish(panel, board, &draft, ending);
        if let Some(sequel) = target.sequel(board, &draft).filter(|_| ending == DraftEnd::Entered) {
            if let Target::NewLine(reply) = &sequel {
                self.folded.retain(|role| Some(role) != reply.role.as_ref());
            }
            self.refocus = None;
            self.typing = Some((sequel, Draft::default()));
        }
    }
}
