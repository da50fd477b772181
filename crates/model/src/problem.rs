//! What is wrong with a project, and where. The editor and `check` show the same problems.

use greenroom_document::{Path, Position, Span, SyntaxError};

use crate::{Address, FilePath};

/// An error keeps a file from playing. A warning does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// The kind of a problem. `check --json` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemCode {
    Syntax,
    InvalidType,
    UnknownField,
    MissingReference,
    OutOfRange,
    Unreadable,
    EndlessPhase,
    BackwardSpan,
    DoubleCasting,
    NothingToWaitFor,
    EmptyLine,
    TwoPackages,
    MissingAsset,
    NoEffect,
    FastSubtitle,
    CameraScript,
    StaleTranslation,
    LostVariable,
    SharedKey,
    DuplicateLanguage,
    EmptyRole,
    HiddenLine,
    UnreachablePhase,
    NeverAvailable,
    MissingForm,
    MalformedText,
    LoneShot,
    HiddenSubject,
    CameraInside,
    CrossedLine,
    WalkThroughWall,
}

impl ProblemCode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::InvalidType => "invalid_type",
            Self::UnknownField => "unknown_field",
            Self::MissingReference => "missing_reference",
            Self::OutOfRange => "out_of_range",
            Self::Unreadable => "unreadable",
            Self::EndlessPhase => "endless_phase",
            Self::BackwardSpan => "backward_span",
            Self::DoubleCasting => "double_casting",
            Self::NothingToWaitFor => "nothing_to_wait_for",
            Self::EmptyLine => "empty_line",
            Self::TwoPackages => "two_packages",
            Self::MissingAsset => "missing_asset",
            Self::NoEffect => "no_effect",
            Self::FastSubtitle => "fast_subtitle",
            Self::CameraScript => "camera_script",
            Self::StaleTranslation => "stale_translation",
            Self::LostVariable => "lost_variable",
            Self::SharedKey => "shared_key",
            Self::DuplicateLanguage => "duplicate_language",
            Self::EmptyRole => "empty_role",
            Self::HiddenLine => "hidden_line",
            Self::UnreachablePhase => "unreachable_phase",
            Self::NeverAvailable => "never_available",
            Self::MissingForm => "missing_form",
            Self::MalformedText => "malformed_text",
            Self::LoneShot => "lone_shot",
            Self::HiddenSubject => "hidden_subject",
            Self::CameraInside => "camera_inside",
            Self::CrossedLine => "crossed_line",
            Self::WalkThroughWall => "walk_through_wall",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::NothingToWaitFor
            | Self::EmptyLine
            | Self::TwoPackages
            | Self::MissingAsset
            | Self::NoEffect
            | Self::FastSubtitle
            | Self::CameraScript
            | Self::LoneShot
            | Self::HiddenSubject
            | Self::CameraInside
            | Self::CrossedLine
            | Self::WalkThroughWall
            | Self::StaleTranslation
            | Self::LostVariable
            | Self::SharedKey
            | Self::DuplicateLanguage
            | Self::EmptyRole
            | Self::HiddenLine
            | Self::UnreachablePhase
            | Self::NeverAvailable
            | Self::MissingForm
            | Self::MalformedText => Severity::Warning,
            Self::Syntax
            | Self::InvalidType
            | Self::UnknownField
            | Self::MissingReference
            | Self::OutOfRange
            | Self::Unreadable
            | Self::EndlessPhase
            | Self::BackwardSpan
            | Self::DoubleCasting => Severity::Error,
        }
    }
}

/// An error or a warning, with its place in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub code: ProblemCode,
    pub message: String,
    pub file: FilePath,
    pub span: Span,
    pub position: Position,
    /// The value that the problem is about.
    pub path: Path,
}

impl Problem {
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    pub fn address(&self) -> Address {
        Address { file: self.file.clone(), path: self.path.clone() }
    }
}

/// A problem within one text, before it is placed in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub code: ProblemCode,
    pub span: Span,
    pub message: String,
}

impl Fault {
    pub(crate) fn new(code: ProblemCode, span: Span, message: impl Into<String>) -> Self {
        Self { code, span, message: message.into() }
    }
}

impl From<&SyntaxError> for Fault {
    fn from(error: &SyntaxError) -> Self {
        let code = if error.exceeds_limit { ProblemCode::OutOfRange } else { ProblemCode::Syntax };
        Self::new(code, error.span, &error.message)
    }
}
