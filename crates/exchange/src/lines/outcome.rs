//! The result of importing a sheet, and the report of it.

use std::fmt;

use greenroom_model::Edit;

use super::{Decoding, RowPlace};

/// The edits that a sheet would make, and what became of each row.
#[derive(Debug)]
pub struct Import {
    /// The edits. The list is empty if nothing changes.
    pub edits: Vec<Edit>,
    /// An outcome for each row that has a text or an unknown id.
    pub outcomes: Vec<RowOutcome>,
    /// The encoding of a CSV file. A workbook has none.
    pub decoding: Option<Decoding>,
    /// Some translations that have more than plain English letters, to check the encoding by.
    pub(super) samples: Vec<String>,
    /// Remarks that are about no single row.
    pub(super) notes: Vec<String>,
}

/// What the import did with one row of a sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct RowOutcome {
    pub place: RowPlace,
    pub id: String,
    pub status: RowStatus,
    pub remark: Option<String>,
}

/// Whether a row was imported, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowStatus {
    New,
    Changed,
    Unchanged,
    Unknown,
    /// An earlier row says the same.
    Duplicate,
    /// Rows with this id disagree, so none of them is imported.
    Conflicting,
    Refused,
}

impl Import {
    pub fn count(&self, verdicts: &[RowStatus]) -> usize {
        self.outcomes.iter().filter(|outcome| verdicts.contains(&outcome.status)).count()
    }

    /// Whether some translation could not be imported, and somebody has to fix it.
    pub fn has_faults(&self) -> bool {
        self.count(&[RowStatus::Conflicting, RowStatus::Refused]) > 0
    }

    /// Says how the file was read. `advice` says how to choose another encoding, and follows a guess.
    pub fn remarks(&self, advice: &str) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(Decoding { encoding, is_guess, .. }) = &self.decoding {
            remarks.push(match is_guess {
                true => format!(
                    "Read as {encoding}, which is a guess. If the letters look wrong, {advice}."
                ),
                false => format!("Read as {encoding}."),
            });
            let samples = self.samples.iter().filter(|_| !encoding.is_unicode());
            remarks.extend(samples.map(|sample| format!("  “{sample}”")));
        }
        let all = remarks.iter().chain(&self.notes);
        all.map(|remark| remark.replace(char::is_control, "�")).collect()
    }

    /// The rows that the report mentions.
    pub fn report(&self) -> impl Iterator<Item = &RowOutcome> {
        self.outcomes
            .iter()
            .filter(|row| row.status != RowStatus::Unchanged || row.remark.is_some())
    }

    pub fn summary(&self) -> String {
        if self.outcomes.is_empty() {
            return "No row has anything in the column `text`, which is where translations go."
                .to_owned();
        }
        use RowStatus::{Changed, Conflicting, Duplicate, New, Refused, Unchanged, Unknown};
        let groups: [&[RowStatus]; 6] =
            [&[New], &[Changed], &[Unchanged], &[Unknown], &[Duplicate, Conflicting], &[Refused]];
        groups.map(|group| format!("{} {}", self.count(group), group[0])).join(", ") + "."
    }
}

impl fmt::Display for RowStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
            Self::Unknown => "unknown",
            Self::Duplicate | Self::Conflicting => "duplicate",
            Self::Refused => "refused",
        })
    }
}

impl fmt::Display for RowOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = self.remark.as_ref().map(|remark| format!(": {remark}")).unwrap_or_default();
        let mut told = format!("{}: {} `{}`{remark}", self.place, self.status, self.id);
        told[..1].make_ascii_uppercase();
        f.write_str(&told.replace(char::is_control, " "))
    }
}
