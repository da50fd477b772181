//! The unit in which a cutscene's times are shown and typed. Files always hold ticks.

use egui::{Context, DragValue, Id};
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use serde::{Deserialize, Serialize};

/// Seconds, or the frames of a film.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeUnit {
    #[default]
    Seconds,
    /// Frames, with this many in a second.
    Frames(u8),
}

impl TimeUnit {
    pub const ALL: [Self; 6] = [
        Self::Seconds,
        Self::Frames(TICKS_PER_SECOND as u8),
        Self::Frames(24),
        Self::Frames(25),
        Self::Frames(30),
        Self::Frames(60),
    ];

    /// The unit that the user has chosen.
    pub fn of(ctx: &Context) -> Self {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub fn install(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    pub fn label(self) -> String {
        match self {
            Self::Seconds => "Seconds".to_owned(),
            Self::Frames(rate) => format!("Frames, {rate} a second"),
        }
    }

    /// The ticks in one of this unit.
    fn ticks(self) -> f64 {
        match self {
            Self::Seconds => TICKS_PER_SECOND.into(),
            Self::Frames(rate) => f64::from(TICKS_PER_SECOND) / f64::from(rate.max(1)),
        }
    }

    fn symbol(self) -> &'static str {
        match self {
            Self::Seconds => " s",
            Self::Frames(_) => " f",
        }
    }

    /// A number of ticks in this unit. A frame is the nearest whole one.
    fn count(self, ticks: f64) -> f64 {
        match self {
            Self::Seconds => ticks.round() / self.ticks(),
            Self::Frames(_) => (ticks.round() / self.ticks()).round(),
        }
    }

    /// A time with its unit, such as `2.5 s` or `60 f`.
    pub fn text(self, ticks: Ticks) -> String {
        format!("{}{}", self.count(ticks.0.into()), self.symbol())
    }

    /// Makes a field whose value is in ticks show and take this unit.
    pub fn field(self, field: DragValue<'_>) -> DragValue<'_> {
        let parse = move |text: &str| {
            let count = text.trim().trim_end_matches(self.symbol().trim()).trim().parse::<f64>();
            Some((count.ok().filter(|count| count.is_finite())? * self.ticks()).round())
        };
        let field = field.custom_formatter(move |ticks, _| self.count(ticks).to_string());
        field.custom_parser(parse).suffix(self.symbol())
    }
}
