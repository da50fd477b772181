//! Keeps the mixer connected to a sound device, which may come and go.

use std::sync::Arc;
use std::task::Poll;

use egui::Context;

use super::Mixer;
use crate::editor::job::Job;
use crate::editor::notice::Notice;

/// The time between two tries to open the device, in seconds.
const RETRY: f64 = 1.0;

/// Where the editor's sound goes.
pub trait SoundDevice: Send + Sync {
    /// Opens the device, or says why it cannot. It then plays the mixer, and returns when the
    /// device has gone or `is_wanted` is false. It asks that once the device is open, and then
    /// now and again.
    fn play(&self, mixer: Mixer, is_wanted: &dyn Fn() -> bool) -> Result<(), String>;
}

/// The link between the mixer and a sound device.
pub struct Connection {
    device: Arc<dyn SoundDevice>,
    /// The job that runs for as long as the device plays. Its progress is 1 once the device is
    /// open.
    job: Option<Job<Result<(), String>>>,
    /// The time of the next try to open the device, by egui's clock.
    next_try: f64,
    /// The user was told that there is no sound.
    has_failed: bool,
}

impl Connection {
    pub fn to(device: impl SoundDevice + 'static) -> Self {
        Self { device: Arc::new(device), job: None, next_try: 0.0, has_failed: false }
    }

    /// Opens the device whenever it is closed and there is something to hear. It gives a notice
    /// when sound is lost, and when it is back.
    pub fn update(&mut self, ctx: &Context, mixer: &Mixer, is_needed: bool) -> Option<Notice> {
        if let Poll::Ready(Some(Err(reason))) = Job::finish(&mut self.job) {
            return (!std::mem::replace(&mut self.has_failed, true))
                .then_some(Notice::Caveat(reason));
        }
        let now = ctx.input(|input| input.time);
        if is_needed && self.job.is_none() && now >= self.next_try {
            self.next_try = now + RETRY;
            let (device, mixer) = (self.device.clone(), mixer.clone());
            self.job = Some(Job::start(ctx, move |progress| {
                Some(device.play(mixer, &|| progress.report(1.0).is_some()))
            }));
        }
        let is_open = self.job.as_ref().is_some_and(|job| job.fraction() > 0.0);
        (is_open && std::mem::take(&mut self.has_failed))
            .then(|| Notice::Done("Sound is working again".to_owned()))
    }
}
