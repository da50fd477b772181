//! Every text that a player hears or reads, as it goes to translators and voice actors.

mod collect;

use std::ops::AddAssign;
use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use crate::definitions::{Comment, Emotion, Line, Next, ReviewStatus, Stage};
use crate::ids::AudioPath;
use crate::text::{self, Condition, Note, Speech};
use crate::units::Seconds;
use crate::{Address, Content, FileKind, Project, Symbol, schema};

/// What a sound file's name may end in.
pub const SOUND_EXTENSIONS: [&str; 5] = ["wav", "ogg", "mp3", "flac", "oga"];
/// The extensions of other sound files. They are reported, and not taken for something else.
pub const OTHER_SOUND_EXTENSIONS: [&str; 22] = [
    "aac", "ac3", "aif", "aifc", "aiff", "amr", "ape", "au", "bwf", "caf", "fuz", "m4a", "mka",
    "mp2", "mp4", "opus", "spx", "w64", "webm", "wem", "wma", "xwm",
];
/// The formats that can be played, as messages list them.
pub const SOUND_FORMATS: &str = "WAV, FLAC, Ogg Vorbis or MP3";

/// Whether files with this extension hold sound, whether or not it can be played.
pub fn is_sound_extension(extension: &str) -> bool {
    let mut all = SOUND_EXTENSIONS.iter().chain(&OTHER_SOUND_EXTENSIONS);
    all.any(|own| own.eq_ignore_ascii_case(extension))
}

/// One text that a player hears or reads: a line, an option, a bark, a subtitle, a journal entry or
/// a name.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalizableText {
    /// The text's id in translation sheets.
    pub id: Arc<str>,
    pub kind: LocalizableKind,
    /// The line, or the thing that has this name.
    pub item: Address,
    pub text: Speech,
    pub speaker: Option<Arc<Speaker>>,
    /// Where and when the text comes up, in words.
    pub context: String,
    pub note: Option<Note>,
    pub emotion: Emotion,
    pub audio: Option<AudioPath>,
    /// A fixed length, which overrides the words and the recording.
    pub seconds: Option<Seconds>,
    /// The position of the phase in which a scene's line or option stands.
    pub phase: Option<usize>,
    /// What must be true for the text to come up. The phase's condition is first, and its own last.
    pub conditions: Vec<Condition>,
    /// Where an option itself sends the scene.
    pub next: Option<Next>,
    pub status: Option<ReviewStatus>,
    pub comments: Vec<Comment>,
}

/// Where a localizable text is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalizableKind {
    Line,
    /// A line that is said instead of another.
    Variant,
    /// A line that is said straight after another.
    FollowUp,
    /// An option that the player only reads.
    Option,
    /// An option that is also said once it is picked.
    SpokenOption,
    Bark,
    Subtitle,
    Journal,
    Name,
}

impl LocalizableKind {
    /// The kind's name in messages.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Line | Self::Variant | Self::FollowUp | Self::Subtitle => "line",
            Self::Option | Self::SpokenOption => "option",
            Self::Bark => "bark",
            Self::Journal => "journal entry",
            Self::Name => "name",
        }
    }
}

/// Who says a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Speaker {
    /// The id of an actor, of a character, or of a role that no single actor plays.
    pub id: Arc<str>,
    pub name: String,
    /// The actor, character or role whose name that is.
    pub named: Symbol,
    pub role: Option<Arc<str>>,
    pub character: Option<Arc<str>>,
}

impl Speaker {
    pub fn has_id(&self, id: &str) -> bool {
        [Some(&self.id), self.role.as_ref(), self.character.as_ref()]
            .into_iter()
            .any(|own| own.is_some_and(|own| **own == *id))
    }
}

impl LocalizableText {
    pub fn is_spoken(&self) -> bool {
        match self.kind {
            LocalizableKind::Line
            | LocalizableKind::Variant
            | LocalizableKind::FollowUp
            | LocalizableKind::SpokenOption
            | LocalizableKind::Bark
            | LocalizableKind::Subtitle => true,
            LocalizableKind::Option | LocalizableKind::Journal | LocalizableKind::Name => false,
        }
    }

    pub fn is_name(&self) -> bool {
        self.kind == LocalizableKind::Name
    }

    pub fn is_option(&self) -> bool {
        matches!(self.kind, LocalizableKind::Option | LocalizableKind::SpokenOption)
    }

    /// The field that holds the words.
    pub fn text_address(&self) -> Address {
        self.item.field(match self.kind {
            LocalizableKind::Line
            | LocalizableKind::Variant
            | LocalizableKind::FollowUp
            | LocalizableKind::Option
            | LocalizableKind::SpokenOption
            | LocalizableKind::Bark
            | LocalizableKind::Subtitle => Line::TEXT,
            LocalizableKind::Journal => Stage::JOURNAL,
            LocalizableKind::Name => schema::NAME,
        })
    }

    /// How many of the comments are not resolved.
    pub fn open_comments(&self) -> usize {
        self.comments.iter().filter(|comment| !comment.resolved).count()
    }

    /// A plural or a selection counts by its longest wording. A text that is only read has no length.
    pub fn totals(&self, project: &Project) -> TextTotals {
        let text = &*text::longest_wording(self.text.as_str());
        let recorded = || Some(project.recording(self.audio.as_ref()?.as_str(), None)?.1);
        let paced = || Some(project.manifest()?.settings.speech.length_of(text));
        let length = self.seconds.or_else(recorded).or_else(paced);
        let length = length.filter(|_| self.is_spoken()).unwrap_or_default();
        TextTotals { lines: 1, words: text.unicode_words().count(), length }
    }

    /// The text's id, with each character that a file name cannot hold replaced.
    pub fn file_stem(&self) -> String {
        self.id.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_")
    }

    /// The path under `audio/` that the text's recording has, or should get.
    pub fn file_name(&self) -> String {
        self.audio.as_ref().map_or_else(|| format!("{}.wav", self.file_stem()), ToString::to_string)
    }
}

/// The number of lines and words in some texts, and their length when spoken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextTotals {
    pub lines: usize,
    /// Each Chinese character counts as one.
    pub words: usize,
    pub length: Seconds,
}

impl AddAssign for TextTotals {
    fn add_assign(&mut self, more: Self) {
        self.lines += more.lines;
        self.words += more.words;
        self.length.0 += more.length.0;
    }
}

/// The id in translation sheets of a thing's name, such as `quest:toll.name`.
pub fn name_id(of: &Symbol) -> String {
    format!("{}:{}.name", of.kind.word(), of.id)
}

/// Where the texts of a kind of file come in an exported sheet. `None` means that it has no texts.
fn position_in_sheets(kind: FileKind) -> Option<u8> {
    match kind {
        FileKind::Scene => Some(0),
        FileKind::Cutscene => Some(1),
        FileKind::Character => Some(2),
        FileKind::Quest => Some(3),
        FileKind::Map => Some(4),
        FileKind::Project | FileKind::Story | FileKind::Take | FileKind::Script => None,
        FileKind::Translation | FileKind::Audio | FileKind::Image => None,
    }
}

impl Project {
    /// Every localizable text, file by file, and within a file in the order of play.
    pub fn localizable_texts(&self) -> Vec<LocalizableText> {
        let speakers = collect::Speakers::of(self);
        let mut kinds = Vec::from_iter(FileKind::in_folders());
        kinds.retain(|kind| position_in_sheets(*kind).is_some());
        kinds.sort_by_key(|kind| position_in_sheets(*kind));
        let files = kinds.into_iter().flat_map(|kind| self.files_of(kind));
        files.flat_map(|file| speakers.localizable_texts_in(file)).collect()
    }

    pub fn localizable_texts_in(&self, file: &crate::FilePath) -> Vec<LocalizableText> {
        self.file(file)
            .map(|file| collect::Speakers::of(self).localizable_texts_in(file))
            .unwrap_or_default()
    }

    /// The folders under `audio/` that are named after a language of the project.
    pub fn dub_languages(&self) -> Vec<&str> {
        let folders =
            self.files_of(FileKind::Audio).filter_map(|file| Some(file.id().split_once('/')?.0));
        let is_a_language = |code: &&str| !self.localization(code).files().is_empty();
        std::collections::BTreeSet::from_iter(folders).into_iter().filter(is_a_language).collect()
    }

    /// The version of a sound in one of the [`dub_languages`](Self::dub_languages), even if it is
    /// broken.
    pub fn dub(&self, audio: &str, language: &str) -> Option<&crate::FilePath> {
        let namesake = format!("{language}/{audio}");
        let path = self.recording(audio, Some(language)).map_or(&*namesake, |(path, _)| path);
        Some(self.file_with_id(FileKind::Audio, path)?.path())
    }

    /// The versions of a sound in other languages, each with its language.
    pub fn dubs(&self, audio: &str) -> Vec<(&str, &crate::FilePath)> {
        let dub = |language| Some((language, self.dub(audio, language)?));
        self.dub_languages().into_iter().filter_map(dub).collect()
    }

    /// The path under `audio/` and the length of a sound that can be played. Its version in another
    /// language is in that language's folder, and may be of another type.
    pub fn recording(&self, audio: &str, language: Option<&str>) -> Option<(&str, Seconds)> {
        let playable = |path: &str| {
            let file = self.file_with_id(FileKind::Audio, path)?;
            let Content::Asset { length } = file.content() else { return None };
            Some((file.id(), (*length)?))
        };
        let Some(language) = language else { return playable(audio) };
        let stem = audio.rsplit_once('.').map_or(audio, |(stem, _)| stem);
        let retyped = |extension: &&str| playable(&format!("{language}/{stem}.{extension}"));
        playable(&format!("{language}/{audio}"))
            .or_else(|| SOUND_EXTENSIONS.iter().find_map(retyped))
    }
}
