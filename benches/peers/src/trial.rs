//! One measurement. Each runs in a process of its own, so that it starts with an empty heap.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use bladeink::story::Story;
use greenroom_runtime::Project;
use serde::{Deserialize, Serialize};

use crate::common::Outcome;
use crate::runtimes::{Beat, COMPACT, Greenroom, INK_IMAGE, INK_JSON, Ink, Player, Yarn};
use crate::story::scrambled;

/// The first argument of a process that makes one measurement.
pub const FLAG: &str = "--trial";
pub const STUDIO_FOLDER: &str = "studio";
pub const STUDIO_COMPACT: &str = "studio.greenroom";

/// What is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    StudioFolder,
    StudioCompact,
    Greenroom,
    Yarn,
    InkJson,
    /// bladeink's binary image, which is checked for damage as greenroom's export is.
    InkImage,
    InkUncheckedImage,
}

/// The figures of one process. The memory is how far its resident set has risen at its highest.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Figures {
    pub load_time: Duration,
    pub load_memory: u64,
    pub play_time: Duration,
    pub play_memory: u64,
    /// The size of a save at the first line, and at the end.
    pub saves: [usize; 2],
}

impl Subject {
    pub fn measure_in_a_process(self, folder: &Path) -> Outcome<Figures> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(FLAG).arg(serde_json::to_string(&self)?).arg(folder);
        let output = command.stderr(Stdio::inherit()).output()?;
        serde_json::from_slice(&output.stdout).map_err(|_| format!("{self:?} failed").into())
    }

    pub fn measure(self, folder: &Path) -> Outcome<Figures> {
        make_code_resident().map_err(|error| format!("this benchmark needs Linux: {error}"))?;
        let (before, start) = (peak_memory()?, Instant::now());
        let mut player = self.load(folder)?;
        let beat = player.advance()?;
        let (load_time, load_memory) = (start.elapsed(), peak_memory()? - before);
        let loaded = Figures { load_time, load_memory, ..Figures::default() };
        if matches!(self, Self::StudioFolder | Self::StudioCompact) {
            return Ok(loaded);
        }
        let first_save = player.save()?.len();
        let start = Instant::now();
        play(&mut *player, beat, |line| _ = std::hint::black_box(line))?;
        Ok(Figures {
            play_time: start.elapsed(),
            play_memory: peak_memory()? - before,
            saves: [first_save, player.save()?.len()],
            ..loaded
        })
    }

    /// Every line of the playthrough that is measured.
    pub fn lines(self, folder: &Path) -> Outcome<Vec<String>> {
        let (mut player, mut lines) = (self.load(folder)?, Vec::new());
        let first = player.advance()?;
        play(&mut *player, first, |line| lines.push(line))?;
        Ok(lines)
    }

    fn load(self, folder: &Path) -> Outcome<Box<dyn Player>> {
        let image = || fs::read(folder.join(INK_IMAGE)).map(|bytes| &*bytes.leak());
        Ok(match self {
            Self::StudioFolder => Greenroom::start(&Project::open(folder.join(STUDIO_FOLDER))?)?,
            Self::StudioCompact => Greenroom::load(&folder.join(STUDIO_COMPACT))?,
            Self::Greenroom => Greenroom::load(&folder.join(COMPACT))?,
            Self::Yarn => Yarn::load(folder)?,
            Self::InkJson => {
                Box::new(Ink(Story::new(&fs::read_to_string(folder.join(INK_JSON))?)?))
            }
            Self::InkImage => Box::new(Ink(Story::new_from_image_validated(image()?)?)),
            Self::InkUncheckedImage => Box::new(Ink(Story::new_from_image(image()?)?)),
        })
    }
}

/// Plays from `beat` to the end, with the same picks every time.
fn play(player: &mut dyn Player, mut beat: Beat, mut say: impl FnMut(String)) -> Outcome<()> {
    let mut picks = 0_usize;
    loop {
        match beat {
            Beat::Line(line) => say(line),
            Beat::Choice => {
                picks += 1;
                player.choose(scrambled(picks) % 2)?;
            }
            Beat::End => return Ok(()),
        }
        beat = player.advance()?;
    }
}

/// Reads all of this program's code, so that it does not count as a runtime's memory when it first runs.
fn make_code_resident() -> Outcome<()> {
    let mut memory = fs::File::open("/proc/self/mem")?;
    for mapping in fs::read_to_string("/proc/self/maps")?.lines() {
        let (range, rest) = mapping.split_once(' ').ok_or("a mapping has no range")?;
        let (start, end) = range.split_once('-').ok_or("a mapping has no end")?;
        let [start, end] = [u64::from_str_radix(start, 16)?, u64::from_str_radix(end, 16)?];
        // Only the mapping of a file has a path.
        if rest.starts_with("r-") && rest.contains('/') {
            memory.seek(SeekFrom::Start(start))?;
            io::copy(&mut (&memory).take(end - start), &mut io::sink())?;
        }
    }
    Ok(())
}

/// The largest resident set that this process has had, in bytes.
fn peak_memory() -> Outcome<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let row = status.lines().find_map(|row| row.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(row.trim_end_matches("kB").trim().parse::<u64>()? * 1024)
}
