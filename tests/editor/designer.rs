//! A pair of hands at the editor. Widgets are found by their labels.

use std::path::Path;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, Node};
use greenroom::editor::{Editor, Preferences};
use greenroom_model::FilePath;

/// One frame is one tick of a run at normal speed.
const FRAME: f32 = 0.05;

pub struct Designer {
    pub harness: Harness<'static, Editor>,
}

impl Designer {
    pub fn at(editor: Editor) -> Self {
        let builder = Harness::builder().with_size([1600.0, 960.0]).with_step_dt(FRAME);
        let harness = builder
            .with_max_steps(40)
            .build_ui_state(|ui, editor: &mut Editor| fill(ui, editor), editor);
        let mut designer = Self { harness };
        designer.settle();
        designer
    }

    pub fn with_the_demo() -> Self {
        Self::at(Editor::resume(Preferences::default()))
    }

    pub fn opening(project: &Path) -> Self {
        Self::at(Editor::open(project, Preferences::default()).expect("the project opens"))
    }

    /// Enough frames for a request to be carried out, and for what it opens to appear.
    pub fn settle(&mut self) {
        self.harness.run_steps(4);
    }

    pub fn wait(&mut self, seconds: f32) {
        self.harness.run_steps((seconds / FRAME).round() as usize);
    }

    fn all(&self, label: &str) -> Vec<Node<'_>> {
        let text = label.to_owned();
        let has_label = By::new().predicate(move |node| {
            let own = if node.role() == Role::Label { node.value() } else { node.label() };
            own.as_deref() == Some(&text)
        });
        self.harness.query_all(has_label).collect()
    }

    pub fn sees(&self, label: &str) -> bool {
        !self.all(label).is_empty()
    }

    /// A control wins over a caption with the same words, and what is on top over what is below.
    #[track_caller]
    pub fn find(&self, label: &str) -> Node<'_> {
        let found = self
            .all(label)
            .into_iter()
            .max_by_key(|node| node.accesskit_node().role() != Role::Label);
        found.unwrap_or_else(|| panic!("nothing is labelled {label:?} among {:#?}", self.labels()))
    }

    pub fn labels(&self) -> Vec<String> {
        let nodes =
            self.harness.query_all(By::new().predicate(|node| node.role() != Role::TextRun));
        nodes.filter_map(|node| node.accesskit_node().label().or_else(|| node.value())).collect()
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.find(label).rect()
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.hover_at(pos);
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, true);
        self.button(pos, PointerButton::Primary, false);
        // Long enough that the next click is not the second of a double one.
        self.wait(0.35);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center());
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) {
        self.find(label).click_secondary();
        self.settle();
    }

    /// Presses and moves, and leaves the button down.
    pub fn carry(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        for pos in [from.lerp(to, 0.5), to] {
            self.harness.hover_at(pos);
            self.harness.step();
        }
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.carry(from, to);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            self.harness.event(Event::Text(letter.to_string()));
        }
        self.settle();
    }

    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Key::Enter);
    }

    /// The text of a file as it is in the editor, saved or not.
    pub fn text_of(&self, path: &str) -> String {
        let file =
            FilePath::parse(path).and_then(|path| self.harness.state().project().file(&path));
        file.and_then(|file| file.document()).expect("the project has that file").text().to_owned()
    }
}

/// Gives the editor the whole screen, as a window does.
fn fill(ui: &mut egui::Ui, editor: &mut Editor) {
    let screen = ui.ctx().content_rect();
    let mut whole = ui.new_child(egui::UiBuilder::new().max_rect(screen));
    whole.set_clip_rect(screen);
    editor.show(&mut whole);
}
