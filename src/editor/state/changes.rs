//! What differs from the last commit, kept up to date in the background.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use egui::Context;
use greenroom_files::{CommittedProject, Folder, Head};
use greenroom_model::diff::{self, Difference, DifferenceKind};
use greenroom_model::document::{Node, Path};
use greenroom_model::{Address, FilePath, Kind, Project};
use greenroom_ops as ops;
use greenroom_rehearsal::{BehaviourDifference, compare};

use crate::editor::job::{Derived, Job};
use crate::editor::labels;

/// How often to look for a new commit. A commit changes no file of the project, so no watcher
/// reports it.
const LOOK_FOR_COMMITS: Duration = Duration::from_secs(1);

/// The comparison with the last commit, and the jobs that keep it up to date.
#[derive(Default)]
pub struct Changes {
    comparison: Derived<Comparison>,
    /// A job that ends when there is a new commit.
    commit_watcher: Option<Job<()>>,
    pub behaviour: BehaviourComparison,
}

/// The differences between the last commit and one version of the project.
pub struct Comparison {
    head: Option<Head>,
    /// The version that was compared.
    compared: Project,
    /// The project as it was committed, or why there is none.
    pub committed: Result<Arc<CommittedProject>, String>,
    pub differences: Vec<Difference>,
    /// For each file, and each card or clip by its id, the positions of its differences.
    marks: HashMap<FilePath, HashMap<String, Vec<usize>>>,
}

/// The takes and scenes that play differently since the last commit. They are worked out only on
/// request.
#[derive(Default)]
pub struct BehaviourComparison {
    pub job: Option<Job<(Project, Vec<BehaviourDifference>)>>,
    /// The version that was compared, and what plays differently in it.
    pub outcome: Option<(Project, Vec<BehaviourDifference>)>,
}

/// A commit that was read before.
struct CachedCommit {
    head: Head,
    committed: Arc<CommittedProject>,
    compared: Project,
}

impl CachedCommit {
    /// Whether the commit need not be read again. What is read of a sparse checkout depends on
    /// which files are there.
    fn holds_for(&self, head: Head, project: &Project) -> bool {
        let paths = [&self.compared, project].map(|it| it.files().map(|file| file.path()));
        let [then, now] = paths;
        self.head == head && then.eq(now)
    }
}

fn head(folder: &Folder) -> Option<Head> {
    folder.repository().ok()??.head().ok()?
}

/// The last commit, and the project in it or why there is none.
fn read_commit(
    folder: &Folder,
    project: &Project,
    cached: Option<CachedCommit>,
) -> Result<(Head, Result<Arc<CommittedProject>, String>), String> {
    let repository = folder.repository().map_err(|error| error.to_string())?;
    let repository = repository.ok_or("This project is not in a git repository.")?;
    let head = repository.head().map_err(|error| error.to_string())?;
    let head = head.ok_or("Nothing has been committed yet.")?;
    if let Some(cached) = cached.filter(|cached| cached.holds_for(head, project)) {
        return Ok((head, Ok(cached.committed)));
    }
    let committed = match repository.project(head, project) {
        Ok(Some(committed)) => Ok(Arc::new(committed)),
        Ok(None) => Err("This project is not in the last commit.".to_owned()),
        Err(error) => Err(error.to_string()),
    };
    Ok((head, committed))
}

impl Comparison {
    /// Compares the project with the last commit, which is read unless `cached` holds it.
    fn new(folder: &Folder, project: &Project, cached: Option<CachedCommit>) -> Self {
        let (head, committed) = match read_commit(folder, project, cached) {
            Ok((head, committed)) => (Some(head), committed),
            Err(reason) => (None, Err(reason)),
        };
        let differences =
            committed.as_ref().map(|old| diff::projects(&old.project, project)).unwrap_or_default();
        let mut marks: HashMap<_, HashMap<_, Vec<_>>> = HashMap::new();
        for (position, Difference { at, .. }) in differences.iter().enumerate() {
            let shown_on = [
                card_of(project, at),
                committed.as_ref().ok().and_then(|old| card_of(&old.project, at)),
            ];
            let items = marks.entry(at.file.clone()).or_default();
            if let Some(item) = shown_on.into_iter().flatten().next() {
                items.entry(item).or_default().push(position);
            }
        }
        Self { head, compared: project.clone(), committed, differences, marks }
    }

    fn cached(&self) -> Option<CachedCommit> {
        let committed = self.committed.clone().ok().filter(|it| it.not_downloaded.is_empty())?;
        Some(CachedCommit { head: self.head?, committed, compared: self.compared.clone() })
    }

    /// What could not be compared, in sentences.
    pub fn gaps(&self) -> Vec<String> {
        let Ok(committed) = &self.committed else { return Vec::new() };
        let sparse = "This is a sparse checkout. The files that it leaves out are not compared.";
        let lfs = committed.not_downloaded.first().map(|first| {
            let files = match committed.not_downloaded.len() - 1 {
                0 => first.to_string(),
                more => format!("{first} and {}", labels::counted(more, "more file")),
            };
            format!(
                "{files} cannot be compared until `git lfs fetch` downloads the committed version."
            )
        });
        committed.is_sparse.then(|| sparse.to_owned()).into_iter().chain(lfs).collect()
    }

    pub fn has_changed(&self, file: &FilePath) -> bool {
        self.marks.contains_key(file)
    }

    pub fn of_item(&self, file: &FilePath, id: &str) -> impl Iterator<Item = &Difference> {
        let positions = self.marks.get(file).and_then(|items| items.get(id));
        positions.into_iter().flatten().map(|position| &self.differences[*position])
    }

    /// How an item differs, in one word. Mixed differences, and those of only a part, count as a
    /// change.
    pub fn gist(&self, file: &FilePath, id: &str) -> Option<DifferenceKind> {
        let is_whole = |own: &Difference| own.at.path == Path::item(id);
        let changes = self
            .of_item(file, id)
            .map(|own| if is_whole(own) { own.change } else { DifferenceKind::Changed });
        changes.reduce(|first, next| if first == next { first } else { DifferenceKind::Changed })
    }
}

/// The item that shows a value. A line inside an action has no card of its own.
fn card_of(project: &Project, at: &Address) -> Option<String> {
    let outward = std::iter::successors(ops::node(project, &at.owner()), |node| node.parent());
    let file = project.file(&at.file)?;
    outward
        .filter_map(Node::item_key)
        .find(|id| file.item_kind(id) != Some(Kind::Line))
        .map(String::from)
}

impl Changes {
    /// The latest comparison, which may be an edit or two behind.
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.get()
    }

    pub fn is_of(&self, project: &Project) -> bool {
        self.comparison.is_of(project)
    }

    pub fn update(&mut self, ctx: &Context, project: &Project, folder: Option<&Folder>) {
        let Some(folder) = folder else { return };
        if Job::finish(&mut self.commit_watcher).is_ready() {
            self.comparison.ask_again();
            self.behaviour = BehaviourComparison::default();
        }
        if let Poll::Ready(outcome) = Job::finish(&mut self.behaviour.job) {
            self.behaviour.outcome = outcome;
        }
        let cached = self.comparison().and_then(Comparison::cached);
        self.comparison.update(ctx, project, || {
            let folder = folder.clone();
            move |project: &Project| Some(Comparison::new(&folder, project, cached))
        });
        if self.commit_watcher.is_none() && self.is_of(project) {
            let (folder, seen) = (folder.clone(), self.comparison().and_then(|last| last.head));
            self.commit_watcher = Some(Job::start(ctx, move |progress| {
                loop {
                    std::thread::sleep(LOOK_FOR_COMMITS);
                    progress.report(0.0)?;
                    if head(&folder) != seen {
                        return Some(());
                    }
                }
            }));
        }
    }

    pub fn compare_behaviour(&mut self, ctx: &Context, project: &Project) {
        let committed = self.comparison().and_then(|last| last.committed.clone().ok());
        let project = project.clone();
        self.behaviour.job = committed.map(|committed| {
            Job::start(ctx, move |progress| {
                let divergences =
                    compare(&committed.project, &project, &|share| progress.report(share))?;
                Some((project, divergences))
            })
        });
    }
}
