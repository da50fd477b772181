//! Everything that the editor can be told to do, declared once for menus, keys and the palette.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

const CMD: Modifiers = Modifiers::COMMAND;
const CMD_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SHIFT: Modifiers = Modifiers::SHIFT;
const PLAIN: Modifiers = Modifiers::NONE;
/// Shift is no part of a shortcut with one of these, since it may be needed to type the sign.
const SHIFTED_ON_SOME_KEYBOARDS: [Key; 6] =
    [Key::Plus, Key::Minus, Key::Num0, Key::Comma, Key::Period, Key::Backtick];

macro_rules! commands {
    ($($menu:literal { $($($variant:ident $label:literal $(($modifiers:ident $key:ident))?),+;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($($($variant,)+)*)*
        }

        impl Command {
            /// Each menu's title, and its groups of commands.
            pub const MENUS: &[(&str, &[&[Self]])] = &[$(($menu, &[$(&[$(Self::$variant),+]),*])),*];

            pub fn label(self) -> &'static str {
                match self {
                    $($($(Self::$variant => $label,)+)*)*
                }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $($($(Self::$variant => None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)+)*)*
                }
            }
        }
    };
}

commands! {
    "File" {
        NewProject "New project…" (CMD_SHIFT N), OpenProject "Open project…" (CMD O), OpenDemo "Open the demo";
        NewScene "New scene" (CMD N), NewCutscene "New cutscene", NewMap "New map", NewQuest "New quest", NewCharacter "New character";
        Save "Save" (CMD S), SaveAs "Save a copy as…" (CMD_SHIFT S), ProjectSettings "Project name and language",
        ShowSettings "Settings" (CMD Comma);
        ImportSpriggit "Import Skyrim scenes…", ImportTiled "Import a Tiled map…", ImportCutscene "Import a cutscene…";
        CheckCutscene "Check a cutscene's JSON…", ExportCutscene "Export this cutscene…";
        ExportLines "Export lines for translators…", ImportLines "Import translated lines…",
        ExportScreenplay "Export a recording script…", AttachRecordings "Attach recordings…";
        Quit "Quit" (CMD Q);
    }
    "Edit" {
        Undo "Undo" (CMD Z), Redo "Redo" (CMD_SHIFT Z);
        Cut "Cut" (CMD X), Copy "Copy" (CMD C), Paste "Paste" (CMD V), Duplicate "Duplicate" (CMD D),
        Delete "Delete" (PLAIN Delete), Split "Split at the playhead" (PLAIN S);
        SelectAll "Select all" (CMD A), Rename "Rename" (PLAIN F2), ChangeId "Change id…" (SHIFT F2),
        FindUses "Find uses" (SHIFT F12), Search "Search and replace" (CMD F);
    }
    "View" {
        GoToAnything "Go to anything…" (CMD P), ListAll "Every command…" (CMD_SHIFT P),
        Frame "Frame the selection" (PLAIN F);
        NextView "Next view" (PLAIN F6), PreviousView "Previous view" (SHIFT F6);
        ShowInspector "Inspector" (CMD I), ShowScript "Script" (CMD E), ShowLines "Lines and translations" (CMD L);
        ShowTranscript "Transcript", ShowProblems "Problems", ShowVariables "Variables",
        ShowConsole "Console" (CMD Backtick), ShowDay "Routines and the clock", ShowStory "Story graph",
        ShowViewer "Viewer", ShowChanges "Changes since the last commit", ShowRehearsal "The last rehearsal";
        CloseView "Close this view" (CMD W), ViewAlone "This view alone, or all again" (SHIFT F11),
        EnlargeMap "Enlarge the map, or put it back" (CMD M), ResetLayout "Reset the layout";
        SwitchTheme "Switch between dark and light", Larger "Larger" (CMD Plus), Smaller "Smaller" (CMD Minus),
        NormalSize "Normal size" (CMD Num0);
    }
    "Play" {
        PlayOrPause "Play or pause" (PLAIN Space), Stop "Stop" (SHIFT Space), StepBack "One tick back" (PLAIN Comma),
        Step "One tick forward" (PLAIN Period);
        PlayFromHere "Play from here" (PLAIN F5), Breakpoint "Set or clear a breakpoint" (PLAIN F9),
        SaveTake "Keep this run as a take" (CMD T), Rehearse "Rehearse" (CMD R);
        LoopIn "Loop from here" (PLAIN I), LoopOut "Loop to here" (PLAIN O), ClearLoop "Clear the loop";
        PlayWorld "Play the world with no scene", BeThePlayer "Be the player, or stop being it" (CMD B);
    }
    "Help" {
        Help "Help with this view" (PLAIN F1), ShowManual "Manual", ShowKeys "Keys and gestures",
        ShowLanguage "Questions and commands";
        ShowWelcome "Welcome", About "About greenroom";
    }
}

/// Who has a claim on the keyboard before the commands do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Nobody,
    /// An empty cell of the board, where a letter begins a line.
    Letters,
    /// A menu or a dropdown that is open.
    Menu,
    /// A field whose every key is an edit of the project.
    Field,
    /// A field whose text is not in the project yet, and so has its own undo.
    Draft,
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    fn yields_to(self, typing: Typing, shortcut: KeyboardShortcut) -> bool {
        match (typing, self) {
            (Typing::Nobody, _) | (_, Self::Help | Self::NextView | Self::PreviousView) => false,
            (Typing::Letters, Self::PlayOrPause | Self::Delete | Self::Rename) => false,
            (Typing::Letters, _) => shortcut.modifiers.is_none(),
            (Typing::Menu, _) => !shortcut.modifiers.command,
            (Typing::Draft, Self::Undo | Self::Redo) => true,
            (_, Self::SelectAll | Self::Cut | Self::Copy | Self::Paste) => true,
            _ => !shortcut.modifiers.command,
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
