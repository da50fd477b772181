//! Work on background threads.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak, mpsc};
use std::task::Poll;

use egui::Context;
use greenroom_model::Project;

/// Work that runs on a thread of its own. Dropping the job cancels the work.
pub struct Job<T> {
    done: mpsc::Receiver<Option<T>>,
    fraction: Arc<AtomicU32>,
}

/// The handle through which a job's work reports how far it has come.
pub struct Progress(Weak<AtomicU32>);

impl Progress {
    /// Returns `None` once the job has been dropped, so that `?` ends the work.
    pub fn report(&self, fraction: f32) -> Option<()> {
        self.0.upgrade().map(|shared| shared.store(fraction.to_bits(), Ordering::Relaxed))
    }
}

impl<T: Send + 'static> Job<T> {
    /// Starts the work. The window is repainted when the work ends.
    pub fn start(
        ctx: &Context,
        work: impl FnOnce(&Progress) -> Option<T> + Send + 'static,
    ) -> Self {
        let ((sender, done), fraction) = (mpsc::channel(), Arc::default());
        let (progress, ctx) = (Progress(Arc::downgrade(&fraction)), ctx.clone());
        std::thread::spawn(move || {
            if sender.send(work(&progress)).is_ok() {
                ctx.request_repaint();
            }
        });
        Self { done, fraction }
    }

    /// How far the work has come, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Ordering::Relaxed))
    }

    /// Empties the slot of a job that has ended, and gives its result if it had one.
    pub fn finish(slot: &mut Option<Self>) -> Poll<Option<T>> {
        match slot.as_ref().map(|job| job.done.try_recv()) {
            None | Some(Err(mpsc::TryRecvError::Empty)) => Poll::Pending,
            Some(result) => {
                *slot = None;
                Poll::Ready(result.ok().flatten())
            }
        }
    }
}

/// A value that is worked out from the project in the background, and again after each edit.
pub struct Derived<T> {
    asked: Option<Project>,
    job: Option<Job<T>>,
    value: Option<T>,
}

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Self { asked: None, job: None, value: None }
    }
}

impl<T: Send + 'static> Derived<T> {
    /// The latest value, which may be an edit or two behind.
    pub fn get(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// Whether the value is of this very version of the project.
    pub fn is_of(&self, project: &Project) -> bool {
        self.job.is_none() && self.asked.as_ref().is_some_and(|asked| asked.is_same(project))
    }

    /// Has the value worked out again, because something besides the project has changed.
    pub fn ask_again(&mut self) {
        self.asked = None;
    }

    /// Starts the work if the project has changed. Work that is under way is left to end, so that
    /// results keep coming while the user types.
    pub fn update<W>(&mut self, ctx: &Context, project: &Project, work: impl FnOnce() -> W)
    where
        W: FnOnce(&Project) -> Option<T> + Send + 'static,
    {
        if let Poll::Ready(value) = Job::finish(&mut self.job) {
            // Even freeing what was made of a large project takes longer than a frame.
            let outdated = std::mem::replace(&mut self.value, value);
            std::thread::spawn(move || drop(outdated));
        }
        if self.job.is_none() && !self.is_of(project) {
            let (project, work) = (self.asked.insert(project.clone()).clone(), work());
            self.job = Some(Job::start(ctx, move |_| work(&project)));
        }
    }
}
