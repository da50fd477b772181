//! Parses the rows that are not spoken lines: options, labels, jumps, conditions and commands.

use super::ParsedRow;
use super::tags::{self, Keyword, OPEN, Tag, Tagged};

pub(super) const ARROW: &str = "->";
pub(super) const HASH: &str = "#";
/// A jump to this label goes past the last phase.
pub(super) const THE_END: &str = "the end";

/// What a row says about the scene's branches.
#[derive(Clone)]
pub(super) enum Markup {
    Label(String),
    Option(OptionRow),
    Choice(ChoiceRow),
    If(String),
    ElseIf(String),
    Else,
    EndIf,
    Command(String),
    Jump(Jump),
}

/// A row such as `-> Bribe him <<if gold >= 5>>`.
#[derive(Clone)]
pub(super) struct OptionRow {
    pub words: String,
    pub when: Option<String>,
    pub once: bool,
    pub show_unavailable: bool,
    pub spoken: bool,
    pub is_default: bool,
    /// The commands that are typed on the row itself.
    pub commands: Vec<String>,
    pub jump: Option<Jump>,
}

/// The row above some options that holds what they share, such as `<<time 5>>`.
#[derive(Clone, Default)]
pub(super) struct ChoiceRow {
    pub seconds: Option<f64>,
    pub speaker: Option<String>,
    pub when: Option<String>,
}

/// A `<<jump>>`, a `<<play>>` or an `<<end>>`.
#[derive(Clone)]
pub(super) struct Jump {
    pub to: JumpTarget,
    /// The scene goes on below the jump if the phase above it is skipped.
    pub unless_skipped: bool,
}

/// Where a jump leads, as it was typed.
#[derive(Clone, PartialEq)]
pub(super) enum JumpTarget {
    Label(String),
    Scene(String),
    End,
}

/// What kind of row a text is, for colouring it and for reading it.
pub enum RowSyntax<'a> {
    Line(ParsedRow<'a>),
    Option(Tagged<'a>),
    Label(&'a str),
    /// A row that begins with `<<`.
    Tags(Tagged<'a>),
    /// A blank row, or words with no speaker.
    Note,
}

pub(super) fn begins_like_markup(row: &str) -> bool {
    [ARROW, HASH, OPEN].iter().any(|mark| row.trim_start().starts_with(mark))
}

impl<'a> RowSyntax<'a> {
    pub fn of(row: &'a str, names: &[String]) -> Self {
        let text = row.trim_start();
        if let Some(parsed) = ParsedRow::parse(row, names) {
            Self::Line(parsed)
        } else if let Some(rest) = text.strip_prefix(ARROW) {
            Self::Option(Tagged::read(row, row.len() - rest.len(), Keyword::ON_AN_OPTION))
        } else if let Some(rest) = text.strip_prefix(HASH) {
            Self::Label(rest.trim())
        } else if text.starts_with(OPEN) {
            let first = Tagged::read(row, 0, Keyword::OPENING_A_ROW);
            let allowed: &[Keyword] = match first.tags.first().map(|tag| tag.keyword) {
                None => Keyword::OPENING_A_ROW,
                Some(Keyword::Choice | Keyword::Time | Keyword::Speaker) => Keyword::ON_A_CHOICE,
                Some(Keyword::Jump) => &[Keyword::Jump, Keyword::UnlessSkipped],
                Some(Keyword::Play) => &[Keyword::Play, Keyword::UnlessSkipped],
                Some(Keyword::End) => &[Keyword::End, Keyword::UnlessSkipped],
                Some(_) => return Self::Tags(first),
            };
            Self::Tags(Tagged::read(row, 0, allowed))
        } else {
            Self::Note
        }
    }

    pub fn tagged(&self) -> Option<&Tagged<'a>> {
        match self {
            Self::Line(ParsedRow { tagged, .. }) | Self::Option(tagged) | Self::Tags(tagged) => {
                Some(tagged)
            }
            Self::Label(_) | Self::Note => None,
        }
    }

    /// The row's markup, which a line and a note lack. The error says why it cannot be read.
    pub(super) fn markup(&self) -> Result<Option<Markup>, String> {
        Ok(match self {
            Self::Line(_) | Self::Note => None,
            Self::Label(name) => Some(Markup::Label(tags::from_row(name))),
            Self::Option(tagged) => Some(Markup::Option(option(tagged)?)),
            Self::Tags(tagged) => Some(row_of_tags(tagged)?),
        })
    }
}

impl Markup {
    /// `None` for a line, a note, and markup that cannot be read, which is kept as a note.
    pub fn parse(row: &str, names: &[String]) -> Option<Self> {
        begins_like_markup(row).then(|| RowSyntax::of(row, names).markup().ok()?)?
    }
}

fn jump(tagged: &Tagged<'_>, tag: &Tag) -> Option<Jump> {
    let to = match tag.keyword {
        Keyword::Jump => JumpTarget::Label(tagged.argument_of(tag)),
        Keyword::Play => JumpTarget::Scene(tagged.argument_of(tag)),
        Keyword::End => JumpTarget::End,
        _ => return None,
    };
    Some(Jump { to, unless_skipped: tagged.has(Keyword::UnlessSkipped) })
}

fn option(tagged: &Tagged<'_>) -> Result<OptionRow, String> {
    let commands =
        tagged.tags.iter().filter(|tag| matches!(tag.keyword, Keyword::Set | Keyword::Do));
    let mut jumps = Vec::from_iter(tagged.tags.iter().filter_map(|tag| jump(tagged, tag)));
    if jumps.len() > 1 {
        return Err("An option can lead to only one place.".to_owned());
    }
    Ok(OptionRow {
        words: tagged.words(),
        when: tagged.argument(Keyword::If),
        once: tagged.has(Keyword::Once),
        show_unavailable: tagged.has(Keyword::Greyed),
        spoken: tagged.has(Keyword::Spoken),
        is_default: tagged.has(Keyword::Default),
        commands: commands.map(|tag| tagged.argument_of(tag)).collect(),
        jump: jumps.pop(),
    })
}

fn row_of_tags(tagged: &Tagged<'_>) -> Result<Markup, String> {
    let unknown = || format!("A row can begin with {}.", listed(Keyword::OPENING_A_ROW));
    let first = tagged.tags.first().ok_or_else(unknown)?;
    let is_crowded = tagged.allowed == Keyword::OPENING_A_ROW && tagged.tags.len() > 1;
    if is_crowded || !tagged.rest().is_empty() {
        return Err(format!("{} needs a row of its own.", first.keyword.tag("")));
    }
    let argument = tagged.argument_of(first);
    Ok(match first.keyword {
        Keyword::Choice | Keyword::Time | Keyword::Speaker => Markup::Choice(ChoiceRow {
            seconds: tagged.argument(Keyword::Time).as_deref().map(seconds).transpose()?,
            speaker: tagged.argument(Keyword::Speaker).filter(|name| !name.is_empty()),
            when: tagged.argument(Keyword::If),
        }),
        Keyword::If => Markup::If(argument),
        Keyword::ElseIf => Markup::ElseIf(argument),
        Keyword::Else => Markup::Else,
        Keyword::EndIf => Markup::EndIf,
        Keyword::Set | Keyword::Do => Markup::Command(argument),
        Keyword::Jump | Keyword::Play | Keyword::End => {
            Markup::Jump(jump(tagged, first).ok_or_else(unknown)?)
        }
        Keyword::UnlessSkipped
        | Keyword::Once
        | Keyword::Greyed
        | Keyword::Spoken
        | Keyword::Default => return Err(unknown()),
    })
}

fn seconds(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('s').trim().parse::<f64>().ok();
    number
        .filter(|number| number.is_finite() && *number >= 0.0)
        .ok_or_else(|| "Give the time limit in seconds, as in <<time 5>>.".to_owned())
}

pub(super) fn listed(keywords: &[Keyword]) -> String {
    Vec::from_iter(keywords.iter().map(|keyword| keyword.tag(""))).join(", ")
}

/// Labels are compared by this, so that `<<jump old_well>>` finds `# Old well`.
pub(super) fn label_key(label: &str) -> String {
    tags::on_one_row(label).to_lowercase().replace('_', " ")
}

/// The statements of a fragment, one for each row. A fragment with a block that spans lines is one
/// row.
pub(super) fn statements(fragment: &str) -> Vec<&str> {
    let lines = Vec::from_iter(fragment.trim().split('\n').map(str::trim));
    let is_whole = |line: &&str| {
        line.matches(['{', '(']).count() == line.matches(['}', ')']).count() && !line.is_empty()
    };
    if lines.iter().all(is_whole) { lines } else { vec![fragment.trim()] }
}
