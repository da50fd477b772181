//! Opening and checking a studio's project, and then one edit and one reload, all on one thread.

use std::any::Any;
use std::time::Duration;

use greenroom_files::{Folder, FolderScan, Watcher};
use greenroom_model::definitions::{Action, Character, Manifest, Map, Quest, Scene};
use greenroom_model::document::ron_options;
use greenroom_model::{Address, Edit, FileKind, FilePath, History, Kind};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::common::{Files, Outcome, median, timed, write};
use crate::studio;
use crate::table::{Goal, Row};

const SCENES: usize = 2000;
/// The number of tries. The measurements alternate, and each reports its median.
const TRIES: usize = 3;
const EDITS: usize = 21;
/// A scan reads a file again until the file is this old.
const SETTLING: Duration = Duration::from_millis(2100);

struct Studio {
    files: Files,
    folder: Folder,
    _home: TempDir,
}

impl Studio {
    fn new(scenes: usize) -> Outcome<Self> {
        let (files, home) = (studio::files(scenes), tempfile::tempdir()?);
        write(home.path(), &files)?;
        Ok(Self { files, folder: Folder::open(home.path())?, _home: home })
    }

    /// Opens the project as the editor does.
    fn open(&self) -> Outcome<(FolderScan, History)> {
        let scan = self.folder.scan(&FolderScan::default());
        let history = History::new(scan.project()?);
        assert_eq!(history.problems().next(), None);
        Ok((scan, history))
    }

    /// The baseline: decodes texts that are already in memory.
    fn decode(&self) -> Vec<Box<dyn Any>> {
        fn typed<T: DeserializeOwned + Any>(text: &str) -> Box<dyn Any> {
            Box::new(ron_options().from_str::<T>(text).expect("it decodes"))
        }
        let decode = |(path, text): &(String, String)| match path.split('/').next() {
            Some("scenes") => typed::<Scene>(text),
            Some("maps") => typed::<Map>(text),
            Some("quests") => typed::<Quest>(text),
            Some("characters") => typed::<Character>(text),
            _ => typed::<Manifest>(text),
        };
        self.files.iter().map(decode).collect()
    }
}

pub fn measure() -> Outcome<Vec<Row>> {
    let (studio, tenfold) = (Studio::new(SCENES)?, Studio::new(10 * SCENES)?);
    std::thread::sleep(SETTLING);
    let (scan, mut history) = studio.open()?;
    let scenes = history.project().files_of(FileKind::Scene);
    let actions = scenes.flat_map(|file| file.item_ids(Kind::Action));
    assert_eq!(actions.filter(|id| id.starts_with("line")).count(), 50_000);

    // Everything is kept to the end, since reused memory is cheaper than the fresh memory of a
    // first opening.
    let (mut decodings, mut openings, mut large) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..TRIES {
        for _ in 0..TRIES {
            decodings.push(timed(|| studio.decode()));
            openings.push(timed(|| studio.open().expect("it opens")));
        }
        large.push(timed(|| tenfold.open().expect("it opens")));
    }
    let decoding = median(decodings.iter().map(|(_, time)| *time));
    let [opening, large] = [&openings, &large].map(|all| median(all.iter().map(|(_, time)| *time)));
    let opened = ("opening", opening);
    let mut rows = vec![
        Row::new("2,000 scenes, 50,000 lines", opening, ("`ron`", decoding), Goal::AtMost(3.0)),
        Row::new("20,000 scenes", large, ("2,000", opening), Goal::AtMost(12.0)),
    ];
    for (work, edit, has_problems) in edits()? {
        rows.push(Row::new(
            work,
            time(&mut history, edit, has_problems)?,
            opened,
            Goal::Part(50.0),
        ));
    }
    rows.push(Row::new("One reload", reload(&studio, scan, history)?, opened, Goal::Part(50.0)));
    Ok(rows)
}

fn edits() -> Outcome<[(&'static str, Edit, bool); 3]> {
    let scene = FilePath::parse(&studio::scene_path(SCENES / 2)).ok_or("no path")?;
    let words = Address::item(&scene, "line_2_2").field(Action::TEXT);
    let marker = Address::item(&FilePath::new(FileKind::Map, "map_7"), "marker_7");
    Ok([
        ("One edit: rewording a line", Edit::set(words.clone(), "Move along."), false),
        ("Deleting a line", Edit::Remove { item: words.owner() }, false),
        ("Deleting a marker that ten scenes use", Edit::Remove { item: marker }, true),
    ])
}

fn time(history: &mut History, edit: Edit, has_problems: bool) -> Outcome<Duration> {
    let (edits, mut times) = ([edit], Vec::new());
    for _ in 0..EDITS {
        let (problems, time) =
            timed(|| history.apply("Edit", &edits, None).map(|()| history.problems().count()));
        assert_eq!(problems?, if has_problems { 10 } else { 0 });
        history.undo().ok_or("nothing was changed")?;
        times.push(time);
    }
    Ok(median(times))
}

/// The time from the event for another program's save until the project has the change.
fn reload(studio: &Studio, scan: FolderScan, mut history: History) -> Outcome<Duration> {
    let (wake, wakes) = std::sync::mpsc::channel();
    let watcher = Watcher::new(studio.folder.clone(), move || _ = wake.send(()));
    let look = |scan: &FolderScan, history: &History| {
        watcher.rescan_changed(scan, &history.snapshot(), |_, _| None)
    };
    let (mut scan, mut times) = (look(&scan, &history).0, Vec::new());
    let (path, text) = studio.files.last().ok_or("there is no scene")?;
    for edit in 0..EDITS {
        let text = text.replacen(studio::line(0), &format!("Take {edit}."), 1);
        write(studio.folder.root(), &[(path.clone(), text)])?;
        wakes.recv()?;
        let ((), time) = timed(|| {
            let reload;
            (scan, reload) = look(&scan, &history);
            assert_eq!(reload.files().len(), 1);
            assert!(history.reload("Reload", reload));
        });
        times.push(time);
    }
    Ok(median(times))
}
