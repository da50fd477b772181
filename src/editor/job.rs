//! Long work beside the UI thread. Dropping a job cancels it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak, mpsc};
use std::task::Poll;

use egui::Context;
use greenroom_model::Project;

pub struct Job<T> {
    done: mpsc::Receiver<Option<T>>,
    fraction: Arc<AtomicU32>,
}

pub struct Progress(Weak<AtomicU32>);

impl Progress {
    /// `None` once nobody waits for the result, so that `?` ends the work.
    pub fn report(&self, fraction: f32) -> Option<()> {
        self.0.upgrade().map(|shared| shared.store(fraction.to_bits(), Ordering::Relaxed))
    }
}

impl<T: Send + 'static> Job<T> {
    /// The window is repainted when it ends.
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

    /// How far it has come, from 0 to 1.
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

/// Something that is worked out from the project beside the UI thread, and again after each edit.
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
    /// It may be an edit or two behind.
    pub fn get(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// Whether the value is of this very version of the project.
    pub fn is_of(&self, project: &Project) -> bool {
        self.job.is_none() && self.asked.as_ref().is_some_and(|asked| asked.is_same(project))
    }

    /// For when something besides the project has changed.
    pub fn ask_again(&mut self) {
        self.asked = None;
    }

    /// Work that is under way is left to end, so that results keep coming while the user types.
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
