//! Numbers with units.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::schema::{Describe, NumberRange, Shape, TextKind};

pub const TICKS_PER_SECOND: u32 = 20;
/// How far from the origin anything may be, in metres.
pub const EXTENT: f64 = 100_000.0;

macro_rules! units {
    ($($(#[$doc:meta])* $name:ident $unit:literal $range:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub f64);

        impl From<f64> for $name {
            fn from(number: f64) -> Self {
                Self(number)
            }
        }

        impl Describe for $name {
            fn shape() -> Shape {
                f64::shape().within($range).in_unit($unit)
            }
        }
    )*};
}

units! {
    /// A length of time.
    Seconds "s" 0.0..=Seconds::LONGEST.0;
    /// A distance.
    Metres "m" 0.0..=EXTENT;
    /// A speed in metres a second.
    Speed "m/s" 0.01..=1000.0;
    /// A direction or an angle. 0 is +x and 90 is +y.
    Degrees "°" -3600.0..=3600.0;
    /// A share, from 0 to 100.
    Percent "%" 0.0..=100.0;
}

impl Seconds {
    pub const LONGEST: Self = Self(1_000_000.0);

    /// Rounded to the nearest tick.
    pub fn ticks(self) -> Ticks {
        Ticks((self.0 * f64::from(TICKS_PER_SECOND)).round() as u32)
    }
}

impl Speed {
    /// The metres covered in one tick.
    pub fn metres_per_tick(self) -> f64 {
        self.0 / f64::from(TICKS_PER_SECOND)
    }
}

impl Percent {
    pub fn fraction(self) -> f64 {
        self.0 / 100.0
    }
}

impl Degrees {
    /// The direction of a vector, from 0 up to 360.
    pub fn of(direction: DVec2) -> Self {
        Self(libm::atan2(direction.y, direction.x).to_degrees().rem_euclid(360.0))
    }

    pub fn direction(self) -> DVec2 {
        let (sin, cos) = libm::sincos(self.0.to_radians());
        DVec2::new(cos, sin)
    }
}

/// A moment of a run, or a length of time, in twentieths of a second.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Ticks(pub u32);

impl Ticks {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn seconds(self) -> Seconds {
        Seconds(f64::from(self.0) / f64::from(TICKS_PER_SECOND))
    }
}

impl Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Ticks {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Subtraction stops at zero.
impl Sub for Ticks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// As on a stopwatch: `1:09.80`.
impl fmt::Display for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, part) = (self.0 / TICKS_PER_SECOND, self.0 % TICKS_PER_SECOND);
        let hundredths = part * 100 / TICKS_PER_SECOND;
        f.pad(&format!("{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60))
    }
}

impl Describe for Ticks {
    fn shape() -> Shape {
        Shape::Number(NumberRange {
            unit: NumberRange::TICKS,
            min: 0.0,
            max: i32::MAX.into(),
            whole: true,
        })
    }
}

/// A position on a map, in metres: x points right, y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, f64)", into = "(f64, f64)")]
pub struct Point(pub DVec2);

impl From<(f64, f64)> for Point {
    fn from(pair: (f64, f64)) -> Self {
        Self(pair.into())
    }
}

impl From<Point> for (f64, f64) {
    fn from(point: Point) -> Self {
        point.0.into()
    }
}

impl Describe for Point {
    fn shape() -> Shape {
        Shape::Point
    }
}

/// A time of day, written `"22:00"`. `"24:00"` is the end of the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeOfDay {
    minutes: u16,
}

impl TimeOfDay {
    pub const MORNING: Self = Self { minutes: 8 * 60 };
    pub const MINUTES_PER_DAY: u16 = 24 * 60;

    /// `minutes` after midnight, at most the end of the day.
    pub fn from_minutes(minutes: u16) -> Self {
        Self { minutes: minutes.min(Self::MINUTES_PER_DAY) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (hours, minutes) = text.split_once(':').filter(|(_, minutes)| minutes.len() == 2)?;
        let digits = |part: &str| part.parse::<u8>().ok().filter(|_| !part.starts_with('+'));
        let (hours, minutes) = (digits(hours)?, digits(minutes)?);
        let total = u16::from(hours) * 60 + u16::from(minutes);
        (minutes < 60 && total <= Self::MINUTES_PER_DAY).then_some(Self { minutes: total })
    }

    pub fn minutes(self) -> u16 {
        self.minutes
    }

    /// Whether this time is in `start ≤ now < end`, wrapping at midnight.
    pub fn is_within(self, (start, end): (Self, Self)) -> bool {
        if start <= end { start <= self && self < end } else { start <= self || self < end }
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.minutes / 60, self.minutes % 60)
    }
}

impl TryFrom<String> for TimeOfDay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("`{text}` is not a time of day"))
    }
}

impl From<TimeOfDay> for String {
    fn from(time: TimeOfDay) -> Self {
        time.to_string()
    }
}

impl Describe for TimeOfDay {
    fn shape() -> Shape {
        Shape::Text(TextKind::TimeOfDay)
    }
}
