//! Imports voice recordings into a project, and attaches each to its line.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};

use greenroom_model::definitions::Line;
use greenroom_model::localizable::{LocalizableText, SOUND_EXTENSIONS};
use greenroom_model::{Edit, FileKind, FilePath, Project};

use crate::assets::MAX_ASSET_BYTES;
use crate::delivery::reason_to_skip;
use crate::file_change::ByteSource;
use crate::{FolderError, Result, Transaction, audio};

/// Sound files to import, each matched with its line or left out.
#[derive(Clone, Debug, Default)]
pub struct VoiceImport {
    pub matched: Vec<(PathBuf, LocalizableText)>,
    /// The sound files that are not imported, each with the reason.
    pub left_out: Vec<(PathBuf, String)>,
    /// The files that are not recordings at all, such as a studio's notes, each with the reason.
    pub skipped: Vec<(PathBuf, &'static str)>,
    /// `None` for the language in which the lines are written.
    pub language: Option<String>,
}

/// Normalises a name, so that `The_Toll.halt` and `the toll - halt` are equal.
fn normalized_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ").to_lowercase()
}

fn stem(path: &Path) -> String {
    normalized_name(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// Checks that a file can be copied into a project, and will play there.
fn check_usable(sound: &Path) -> Result<(), String> {
    // Reading a pipe or a device might never end.
    let Some(file) = sound.metadata().ok().filter(|file| file.is_file()) else {
        return Err("it is not an ordinary file".to_owned());
    };
    if file.len() > MAX_ASSET_BYTES {
        return Err(format!("it is larger than {} MB", MAX_ASSET_BYTES >> 20));
    }
    audio::length(sound).map_err(|reason| reason.to_string())?;
    let extension = sound.extension().unwrap_or_default();
    if !SOUND_EXTENSIONS.iter().any(|own| extension.eq_ignore_ascii_case(own)) {
        let wanted = SOUND_EXTENSIONS.join(", .");
        return Err(format!("it can be played, but its name must end in one of .{wanted}"));
    }
    Ok(())
}

impl VoiceImport {
    /// Matches sound files to lines. A file must be named after its line's id, or after the line's
    /// current recording.
    pub fn by_names(project: &Project, files: Vec<PathBuf>, language: Option<String>) -> Self {
        let localizable_texts = project.localizable_texts();
        let mut named = HashMap::<String, Vec<&LocalizableText>>::new();
        for localizable in localizable_texts.iter().filter(|localizable| localizable.is_spoken()) {
            // Yarn Spinner names a recording after its line's id, without the id's prefix.
            let in_yarn = localizable.id.strip_prefix("line:").map(normalized_name);
            let names =
                [normalized_name(&localizable.id), stem(Path::new(&localizable.file_name()))];
            for name in BTreeSet::from_iter(names.into_iter().chain(in_yarn)) {
                named.entry(name).or_default().push(localizable);
            }
        }
        let mut import = Self { language, ..Self::default() };
        let (mut sounds, mut name_counts) = (Vec::new(), HashMap::<String, usize>::new());
        for file in files {
            if let Some(reason) = reason_to_skip(&file) {
                import.skipped.push((file, reason));
            } else if let Err(reason) = check_usable(&file) {
                import.left_out.push((file, reason));
            } else {
                *name_counts.entry(stem(&file)).or_default() += 1;
                sounds.push(file);
            }
        }
        let is_one = |lines: &[&LocalizableText]| {
            lines.iter().all(|line| line.file_name() == lines[0].file_name())
        };
        for sound in sounds {
            let reason = match named.get(&stem(&sound)) {
                None => "no line has that name",
                Some(_) if name_counts[&stem(&sound)] > 1 => {
                    "another of these files has the same name"
                }
                Some(lines) if !is_one(lines) => "several lines have that name",
                Some(lines) => {
                    import.matched.extend(lines.iter().map(|&line| (sound.clone(), line.clone())));
                    continue;
                }
            };
            import.left_out.push((sound, reason.to_owned()));
        }
        import.left_out.sort();
        import
    }

    pub fn add(&mut self, sound: PathBuf, line: &LocalizableText) {
        match check_usable(&sound) {
            Ok(()) => self.matched.push((sound, line.clone())),
            Err(reason) => self.left_out.push((sound, reason)),
        }
    }
}

impl fmt::Display for VoiceImport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        for (file, reason) in &self.skipped {
            writeln!(f, "{} is skipped: {reason}.", name(file))?;
        }
        for (sound, reason) in &self.left_out {
            writeln!(f, "{} is left out: {reason}.", name(sound))?;
        }
        for (sound, line) in &self.matched {
            writeln!(f, "{} is `{}`.", name(sound), line.id)?;
        }
        Ok(())
    }
}

impl Transaction {
    /// Copies the files in, and returns the edits that attach them. No existing recording is lost.
    pub fn import_voice(&mut self, project: &Project, import: &VoiceImport) -> Result<Vec<Edit>> {
        let (mut edits, dubbed) = (Vec::new(), project.dub_languages());
        for (sound, line) in &import.matched {
            let audio = match &import.language {
                Some(language) => self.add_dub(sound, line, language)?,
                None => self.replace_original(project, &dubbed, sound, line)?,
            };
            edits.push(Edit::set(line.item.field(Line::AUDIO), audio));
        }
        Ok(edits)
    }

    /// Imports a recording in the original language, and returns its path. The line's dubs in the
    /// languages `dubbed` are copied to the new name too.
    fn replace_original(
        &mut self,
        project: &Project,
        dubbed: &[&str],
        sound: &Path,
        line: &LocalizableText,
    ) -> Result<String> {
        let new = self.import_asset(FileKind::Audio, sound)?.id().to_owned();
        let renamed = LocalizableText { audio: Some((*new).into()), ..line.clone() };
        for language in dubbed {
            if let Some(dub) =
                line.audio.as_ref().and_then(|old| project.dub(old.as_str(), language))
            {
                self.add_dub(&self.folder.confine(dub.as_str())?, &renamed, language)?;
            }
        }
        Ok(new)
    }

    /// Imports a dubbed recording under the original's name, and returns that name. A dub that it
    /// replaces is kept as a `.bak` file.
    fn add_dub(&mut self, sound: &Path, line: &LocalizableText, language: &str) -> Result<String> {
        let (original, source) = (line.file_name(), ByteSource::File(sound.to_owned()));
        let stem = original.rsplit_once('.').map_or(&*original, |(stem, _)| stem);
        let extension = sound.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let file = FilePath::parse(&format!("audio/{language}/{stem}.{extension}"))
            .ok_or_else(|| FolderError::ForeignFile(sound.to_owned()))?;
        let candidates = SOUND_EXTENSIONS.map(|end| format!("audio/{language}/{stem}.{end}"));
        for candidate in candidates.iter().filter_map(|path| FilePath::parse(path)) {
            if let Some(present) = self.current(candidate.as_str())?
                && (candidate != file || present.read()? != source.read()?)
            {
                let mut names = (1..).map(|number| format!("{candidate}.{number}.bak"));
                let aside = names.find(|name| !matches!(self.current(name), Ok(Some(_))));
                self.rename(candidate.as_str(), &aside.unwrap_or_default())?;
                self.assets.push(candidate);
            }
        }
        if self.current(file.as_str())?.is_none() {
            self.put(file.as_str(), Some(source), None)?;
        }
        self.assets.push(file);
        Ok(original)
    }
}
