//! The harness that drives the editor as a user would. Widgets are found by their labels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect, ViewportCommand};
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, Node};
use greenroom::editor::{Editor, IdSuffixes, Preferences};
use greenroom_model::{FilePath, Project};

pub const SCREEN: [f32; 2] = [1600.0, 960.0];
/// One frame is one tick of a run at normal speed.
const FRAME: f32 = 0.05;
/// The longest wait for another thread on a busy machine. Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// An editor with no window, and a simulated user who clicks and types in it.
pub struct Designer {
    pub harness: Harness<'static, Editor>,
    /// What was last copied.
    pub clipboard: String,
    /// Whether the editor has told its window to close.
    pub has_closed: bool,
}

impl Designer {
    pub fn at(editor: Editor) -> Self {
        Self::on_a_screen(editor, SCREEN)
    }

    pub fn on_a_screen(editor: Editor, size: [f32; 2]) -> Self {
        Self::built(editor, Harness::builder().with_size(size))
    }

    pub fn built(mut editor: Editor, builder: HarnessBuilder<Editor>) -> Self {
        editor.set_id_suffixes(IdSuffixes::None);
        let harness = builder
            .with_step_dt(FRAME)
            .with_max_steps(40)
            .build_ui_state(|ui, editor: &mut Editor| fill(ui, editor), editor);
        let mut designer = Self { harness, clipboard: String::new(), has_closed: false };
        designer.allow_double_clicks(0.0);
        designer.settle();
        designer
    }

    pub fn with_the_demo() -> Self {
        Self::at(Editor::resume(Preferences::default()))
    }

    pub fn opening(project: &Path) -> Self {
        Self::at(Editor::open(project, Preferences::default()).expect("the project opens"))
    }

    /// Runs enough frames for a request to be carried out, and for what it opens to appear.
    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.frame([]);
        }
    }

    /// Runs one frame, with all of these events in it.
    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.harness.step();
        let output = self.harness.output();
        for command in &output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        let mut commands = output.viewport_output.values().flat_map(|window| &window.commands);
        self.has_closed |= commands.any(|command| *command == ViewportCommand::Close);
    }

    /// Sets the longest gap of a double click. With 0, single clicks need no frames between them.
    fn allow_double_clicks(&mut self, seconds: f64) {
        self.harness
            .ctx
            .options_mut(|options| options.input_options.max_double_click_delay = seconds);
    }

    /// Lets frames pass until something has happened, as in a run or on another thread.
    #[track_caller]
    pub fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        let (began, mut frames) = (Instant::now(), 0);
        while !has_happened(self) {
            let is_hopeless = frames > 1000 && began.elapsed() > PATIENCE;
            assert!(!is_hopeless, "it did not happen; there is {:?}", self.labels());
            self.frame([]);
            frames += 1;
        }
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

    /// The widget with this label. A control wins over a caption, and an upper widget over a lower.
    #[track_caller]
    pub fn find(&self, label: &str) -> Node<'_> {
        let found = self
            .all(label)
            .into_iter()
            .max_by_key(|node| node.accesskit_node().role() != Role::Label);
        found.unwrap_or_else(|| panic!("nothing is labelled {label:?} among {:?}", self.labels()))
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
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        if self.harness.ctx.pointer_latest_pos() != Some(pos) {
            self.frame([Event::PointerMoved(pos)]);
        }
        self.frame([
            Event::PointerMoved(pos),
            Event::PointerButton { pos, button, pressed, modifiers },
        ]);
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, true);
        self.button(pos, PointerButton::Primary, false);
        self.settle();
    }

    /// A click that is over within one frame, as on a touchpad.
    pub fn tap_at(&mut self, pos: Pos2) {
        let (button, modifiers) =
            (PointerButton::Primary, self.harness.ctx.input(|input| input.modifiers));
        self.frame([Event::PointerMoved(pos)]);
        self.frame([true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        }));
        self.settle();
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) {
        self.double_click_at(self.rect(label).center());
    }

    pub fn double_click_at(&mut self, pos: Pos2) {
        // Long enough that an earlier click is not one of these.
        self.wait(0.5);
        self.allow_double_clicks(0.25);
        for pressed in [true, false, true, false] {
            self.button(pos, PointerButton::Primary, pressed);
        }
        self.allow_double_clicks(0.0);
        self.settle();
    }

    pub fn holding(&mut self, modifiers: Modifiers, gesture: impl FnOnce(&mut Self)) {
        self.frame([Event::ModifiersChanged(modifiers)]);
        gesture(self);
        self.frame([Event::ModifiersChanged(Modifiers::NONE)]);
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
        self.frame([Event::ModifiersChanged(modifiers), key_event(modifiers, key, true)]);
        self.frame([key_event(modifiers, key, false), Event::ModifiersChanged(Modifiers::NONE)]);
        self.frame([]);
        self.frame([]);
    }

    pub fn type_text(&mut self, text: &str) {
        // The first letter alone, since it may open the field that takes the rest.
        let mut letters = text.chars().map(|letter| Event::Text(letter.to_string()));
        self.frame(letters.next());
        self.frame(letters);
        self.settle();
    }

    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Key::Enter);
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill_in(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, label: &str) {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        self.enter(label);
    }

    /// Runs a command that asks for a path.
    pub fn with_path(&mut self, command: &str, path: &Path) {
        self.command(command);
        self.enter(&path.display().to_string());
    }

    pub fn drop_files(&mut self, paths: &[&Path]) {
        for path in paths {
            self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        }
        self.settle();
    }

    pub fn go_to(&mut self, name: &str) {
        self.press_with(Modifiers::COMMAND, Key::P);
        self.enter(name);
    }

    /// A key that the platform turns into an event of its own, such as Ctrl+C.
    pub fn send(&mut self, event: Event) {
        self.frame([event]);
        self.settle();
    }

    pub fn paste(&mut self) {
        self.send(Event::Paste(self.clipboard.clone()));
    }

    pub fn undo(&mut self) {
        self.press_with(Modifiers::COMMAND, Key::Z);
    }

    /// Undoes one step, which must have this name and bring the file back to `text`.
    #[track_caller]
    pub fn check_undo(&mut self, step: &str, path: &str, text: &str) {
        assert_ne!(self.text_of(path), text, "nothing has changed");
        self.undo();
        self.find(&format!("Undone: {step}"));
        assert_eq!(self.text_of(path), text);
    }

    #[track_caller]
    pub fn check_holds(&self, path: &str, part: &str) {
        let text = self.text_of(path);
        let squeezed = |text: &str| {
            text.replace(char::is_whitespace, "").replace(",)", ")").replace(",]", "]")
        };
        assert!(squeezed(&text).contains(&squeezed(part)), "{part} is not in {text}");
    }

    pub fn sees_part(&self, part: &str) -> bool {
        self.labels().iter().any(|label| label.contains(part))
    }

    /// What is painted on a card or a header besides its name.
    #[track_caller]
    pub fn description(&self, label: &str) -> String {
        self.find(label).accesskit_node().description().unwrap_or_default()
    }

    /// The label of what has the keyboard's focus.
    pub fn focused(&self) -> String {
        let mut nodes = self.harness.query_all(By::new().predicate(|node| node.is_focused()));
        nodes.next().and_then(|node| node.accesskit_node().label()).unwrap_or_default()
    }

    pub fn project(&self) -> &Project {
        self.harness.state().project()
    }

    /// The text of every file, saved or not.
    pub fn texts(&self) -> BTreeMap<String, String> {
        let files = self.project().files();
        files
            .filter_map(|file| Some((file.path().to_string(), file.document()?.text().to_owned())))
            .collect()
    }

    /// The text of a file as it is in the editor, saved or not.
    pub fn text_of(&self, path: &str) -> String {
        let file =
            FilePath::parse(path).and_then(|path| self.harness.state().project().file(&path));
        file.and_then(|file| file.document()).expect("the project has that file").text().to_owned()
    }
}

pub fn key_event(modifiers: Modifiers, key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

/// Gives the editor the whole screen, as a window does.
fn fill(ui: &mut egui::Ui, editor: &mut Editor) {
    let screen = ui.ctx().content_rect();
    let mut whole = ui.new_child(egui::UiBuilder::new().max_rect(screen));
    whole.set_clip_rect(screen);
    editor.show(&mut whole);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
