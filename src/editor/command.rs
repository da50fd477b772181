//! Everything that the editor can be told to do, declared once for menus, keys and the palette.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use crate::editor::import_source::Format;
use crate::editor::pane::Pane;

const CMD: Modifiers = Modifiers::COMMAND;
const CMD_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SHIFT: Modifiers = Modifiers::SHIFT;
const PLAIN: Modifiers = Modifiers::NONE;
/// Shortcuts with these keys ignore Shift, since some keyboards need it to type the sign.
const SHIFTED_ON_SOME_KEYBOARDS: [Key; 6] =
    [Key::Plus, Key::Minus, Key::Num0, Key::Comma, Key::Period, Key::Backtick];

/// The commands that stand together in a menu.
pub struct Group {
    /// The title of the submenu that holds them, if they are in one.
    pub submenu: Option<&'static str>,
    pub commands: &'static [Command],
}

/// Declares the menus. An entry is a new command, `[Pane]` for the command that shows a pane, or
/// `{Format}` for the command that imports a format. A group that begins with `> "Title"` is a submenu.
macro_rules! commands {
    ($($menu:literal {
        $($(> $submenu:literal)? $($($variant:ident)? $([$pane:ident])? $({$format:ident})? $label:literal $(($modifiers:ident $key:ident))?),+;)*
    })*) => {
        /// An entry of a menu. The palette and the keyboard give the same commands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            /// Brings a pane to the front.
            Show(&'static Pane),
            /// Asks for a file or folder to import.
            Import(Format),
            $($($($($variant,)?)+)*)*
        }

        impl Command {
            /// Each menu's title, and its groups of commands.
            pub const MENUS: &[(&str, &[Group])] = &[
                $(($menu, &[$(Group {
                    submenu: [$(Some($submenu),)? None][0],
                    commands: &[$($(Self::$variant)? $(Self::Show(&Pane::$pane))? $(Self::Import(Format::$format))?),+],
                }),*])),*
            ];

            fn label_and_shortcut(self) -> (&'static str, Option<KeyboardShortcut>) {
                match self {
                    $($($($(Self::$variant)? $(Self::Show(Pane::$pane))? $(Self::Import(Format::$format))? => {
                        ($label, None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?)
                    })+)*)*
                    // These panes are opened in other ways. Any other needs a `[Pane]` entry below.
                    Self::Show(
                        pane @ (Pane::Project | Pane::Uses | Pane::Console | Pane::Script
                        | Pane::Search | Pane::Help | Pane::File(_) | Pane::NoScene | Pane::NoMap),
                    ) => (pane.title(), None),
                }
            }
        }
    };
}

commands! {
    "File" {
        NewProject "New project…" (CMD_SHIFT N), OpenProject "Open project…" (CMD O), OpenDemo "Open the demo";
        NewScene "New scene" (CMD N), NewCutscene "New cutscene", NewMap "New map", NewQuest "New quest", NewCharacter "New character",
        MakeFirstCut "Make a first cut";
        Save "Save" (CMD S), SaveAs "Save a copy as…" (CMD_SHIFT S), ProjectSettings "Project name and language",
        GameFunctions "The game's questions and commands",
        [Settings] "Settings" (CMD Comma);
        > "Import"
        {Yarn} "Import Yarn scripts…", {Fountain} "Import a screenplay…", {Spriggit} "Import Skyrim scenes…",
        {Tiled} "Import a Tiled map…", ImportLines "Import translated lines…", AttachRecordings "Attach recordings…",
        {Cutscene} "Import a cutscene…", CheckCutscene "Check a cutscene's JSON…";
        > "Export"
        ExportCompact "Export for a game…", ExportLines "Export lines for translators…",
        ExportScreenplay "Export a recording script…", ExportVideo "Export a video…",
        ExportStoryboard "Export a storyboard…", ExportStill "Export a still…", ExportCutscene "Export this cutscene…";
        Quit "Quit" (CMD Q);
    }
    "Edit" {
        Undo "Undo" (CMD Z), Redo "Redo" (CMD_SHIFT Z);
        Cut "Cut" (CMD X), Copy "Copy" (CMD C), Paste "Paste" (CMD V), Duplicate "Duplicate" (CMD D),
        Delete "Delete" (PLAIN Delete), Split "Split at the playhead" (PLAIN S);
        SelectAll "Select all" (CMD A), Rename "Rename" (PLAIN F2), ChangeId "Change id…" (SHIFT F2),
        FindUses "Find uses" (SHIFT F12), Search "Search and replace" (CMD F),
        AddVariable "Add the missing variable" (CMD Period);
    }
    "View" {
        GoToAnything "Go to anything…" (CMD P), ListAll "All commands…" (CMD_SHIFT P),
        Frame "Frame the selection" (PLAIN F);
        NextView "Next view" (PLAIN F6), PreviousView "Previous view" (SHIFT F6);
        [Inspector] "Inspector" (CMD I), ShowScript "Script" (CMD E), [Lines] "Lines and translations" (CMD L),
        [CastList] "Cast list";
        [Conversation] "Conversation", [Transcript] "Transcript", [Problems] "Problems", [Variables] "Variables",
        ShowConsole "Console" (CMD Backtick), [Day] "Routines and the clock", [Story] "Story graph",
        [Viewer] "Viewer", [Changes] "Changes since the last commit", [Rehearsal] "The last rehearsal",
        [Routes] "Routes";
        CloseView "Close this view" (CMD W), ViewAlone "Maximise or restore this view" (SHIFT F11),
        EnlargeMap "Enlarge or restore the map" (CMD M), ResetLayout "Reset the layout";
        SwitchTheme "Switch between dark and light", Larger "Larger interface" (CMD Plus), Smaller "Smaller interface" (CMD Minus),
        NormalSize "Normal interface size" (CMD Num0);
    }
    "Play" {
        PlayOrPause "Play or pause" (PLAIN Space), Stop "Stop" (SHIFT Space), StepBack "One tick back" (PLAIN Comma),
        StepForward "One tick forward" (PLAIN Period);
        PlayFromHere "Play from here" (PLAIN F5), Breakpoint "Set or clear a breakpoint" (PLAIN F9),
        SaveTake "Save this run as a take" (CMD T), Rehearse "Rehearse" (CMD R),
        WatchFirstCut "Watch a first cut",
        FindRoutes "Find routes to this marker";
        SkipLine "Skip the line" (PLAIN N), PreviousChoice "Back to the previous choice" (PLAIN B),
        SavePath "Save this path as a take";
        LoopIn "Set loop start" (PLAIN I), LoopOut "Set loop end" (PLAIN O), ClearLoop "Clear the loop";
        PlayWorld "Play the world with no scene", BeThePlayer "Take or release control of the player" (CMD B);
    }
    "Help" {
        Help "Help with this view" (PLAIN F1), ShowManual "Manual", ShowKeys "Keys and gestures",
        ShowLanguage "Questions and commands";
        [Welcome] "Welcome", About "About greenroom";
    }
}

/// What the user is typing in. It gets some keys that would otherwise be commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Nobody,
    /// An empty cell of the board, where a letter begins a line.
    Letters,
    /// The Viewer while its camera is flown, where S goes backward.
    Flying,
    /// A menu or a dropdown that is open.
    Menu,
    /// A field whose every key is an edit of the project.
    Field,
    /// A field whose text is not in the project yet, and so has its own undo.
    Draft,
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, groups)| *groups).flat_map(|group| group.commands).copied()
    }

    pub fn label(self) -> &'static str {
        self.label_and_shortcut().0
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.label_and_shortcut().1
    }

    /// Whether the keys go to what is being typed in, and not to this command.
    fn yields_to(self, typing: Typing, shortcut: KeyboardShortcut) -> bool {
        let is_among = |commands: &[Self]| commands.contains(&self);
        if is_among(&[Self::Help, Self::NextView, Self::PreviousView, Self::PlayFromHere]) {
            return false;
        }
        // The shortcut decides for any command that is not named here.
        let is_text_key = !shortcut.modifiers.command
            || is_among(&[Self::SelectAll, Self::Cut, Self::Copy, Self::Paste]);
        match typing {
            Typing::Nobody => false,
            Typing::Letters => {
                shortcut.modifiers.is_none()
                    && !is_among(&[Self::PlayOrPause, Self::Delete, Self::Rename])
            }
            Typing::Flying => self == Self::Split,
            Typing::Menu => !shortcut.modifiers.command,
            Typing::Field => is_text_key,
            Typing::Draft => is_text_key || is_among(&[Self::Undo, Self::Redo]),
        }
    }

    /// Takes the keys that are commands out of this frame's input.
    pub fn take_pressed(ctx: &Context, typing: Typing) -> Vec<Self> {
        // The key that a Mac calls Delete is Backspace elsewhere.
        let is_mac = ctx.os().is_mac();
        let meant = |key| match key {
            Key::Backspace if is_mac => Key::Delete,
            Key::Equals => Key::Plus,
            key => key,
        };
        let has_no_text = matches!(typing, Typing::Nobody | Typing::Menu);
        let command_for = |event: &Event| match *event {
            Event::Copy if has_no_text => Some(Self::Copy),
            Event::Cut if has_no_text => Some(Self::Cut),
            Event::Key { key, pressed: true, modifiers, .. } => Self::all().find(|command| {
                let shift = modifiers.shift && !SHIFTED_ON_SOME_KEYBOARDS.contains(&meant(key));
                command.shortcut().is_some_and(|shortcut| {
                    shortcut.logical_key == meant(key)
                        && Modifiers { shift, ..modifiers }.matches_exact(shortcut.modifiers)
                        && !command.yields_to(typing, shortcut)
                })
            }),
            _ => None,
        };
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input
                .events
                .retain(|event| command_for(event).map(|command| pressed.push(command)).is_none());
        });
        pressed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_key_or_a_label() {
        for (position, one) in Command::all().enumerate() {
            for other in Command::all().skip(position + 1) {
                assert_ne!(one.label(), other.label());
                assert!(
                    one.shortcut().is_none() || one.shortcut() != other.shortcut(),
                    "{one:?}, {other:?}"
                );
            }
        }
    }
}
