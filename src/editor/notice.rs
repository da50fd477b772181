//! Messages for the status bar.

/// A message in the status bar.
pub enum Notice {
    Done(String),
    /// The request was carried out, but not quite as asked.
    Caveat(String),
    Refused(String),
}

impl Notice {
    pub fn cancelled() -> Self {
        Self::Done("Cancelled. Undo brings back what you typed".to_owned())
    }
}
