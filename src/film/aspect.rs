//! The shapes that a picture can have.

use std::fmt;

/// A picture's aspect ratio. It changes how much is seen at the sides, and never from top to bottom.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
pub enum Aspect {
    #[default]
    #[value(name = "16:9")]
    Widescreen,
    #[value(name = "2.39:1")]
    Scope,
    #[value(name = "1.85:1")]
    Flat,
    #[value(name = "4:3")]
    Classic,
    #[value(name = "1:1")]
    Square,
    #[value(name = "9:16")]
    Upright,
}

impl Aspect {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    fn sides(self) -> (f64, f64) {
        match self {
            Self::Widescreen => (16.0, 9.0),
            Self::Scope => (2.39, 1.0),
            Self::Flat => (1.85, 1.0),
            Self::Classic => (4.0, 3.0),
            Self::Square => (1.0, 1.0),
            Self::Upright => (9.0, 16.0),
        }
    }

    /// The width divided by the height.
    pub fn ratio(self) -> f64 {
        self.sides().0 / self.sides().1
    }

    /// The width and height of a picture of about this height. Both are even, as video needs.
    pub fn size(self, height: u32) -> [u32; 2] {
        [self.ratio(), 1.0].map(|side| 2 * (side * f64::from(height) / 2.0).round() as u32)
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.sides().0, self.sides().1)
    }
}
