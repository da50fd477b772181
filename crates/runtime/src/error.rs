use std::fmt;

/// Why something could not be done. It displays as a sentence that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The project cannot be read or played.
    Project,
    /// An argument is out of range, or names something that the project does not have.
    Argument,
    /// A command or a question has an error, or cannot be answered.
    Code,
    /// The bytes are not a save, or have changed since they were saved.
    DamagedSave,
    /// The save is whole, but is of another project, or is of the other kind.
    ForeignSave,
    /// The save needs a later release.
    NewerSave,
}

impl Error {
    /// The kind of error, for a game that tells its player in its own words.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn because(self, cause: impl fmt::Display) -> Error {
        Error { kind: self, message: cause.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}
