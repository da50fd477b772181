//! The overlays that can be drawn over a map.

/// A layer of information over a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Sight,
    Meters,
    Light,
    Paths,
    Hearing,
    Decoys,
    Interests,
    Social,
    Shrinking,
    Heat,
}

impl Overlay {
    pub const ALL: [(Self, &str, &str); 10] = [
        (
            Self::Sight,
            "Sight",
            "View cones, blocked by walls. A selected actor always shows its cone.",
        ),
        (
            Self::Meters,
            "Meters",
            "Each actor's detection meter, with marks where it notices and sees the player.",
        ),
        (Self::Light, "Light", "The area that each light reaches."),
        (
            Self::Paths,
            "Paths",
            "Where each actor is about to walk and, while nothing plays, each patrol.",
        ),
        (
            Self::Hearing,
            "Hearing",
            "How far away an actor hears a can land, in the open and through a wall.",
        ),
        (
            Self::Decoys,
            "Decoys",
            "Where a thrown can flies and lands, and how far its impact is heard.",
        ),
        (
            Self::Interests,
            "Interests",
            "Where an alerted actor's attention is, and where it believes its enemy to be.",
        ),
        (
            Self::Social,
            "Social",
            "How far an actor looks for someone to talk to, and when it will look next.",
        ),
        (
            Self::Shrinking,
            "Shrinking",
            "Actors beyond the outer ring are shrunk: their AI stops. They wake inside the inner ring.",
        ),
        (
            Self::Heat,
            "Heat map",
            "Where hostile actors would notice or see a player who moves. Select actors to count only them.",
        ),
    ];
}

/// The overlays that are on. All maps share one set.
#[derive(Clone, Copy, Debug)]
pub struct Overlays([bool; Overlay::ALL.len()]);

impl Default for Overlays {
    fn default() -> Self {
        Self::with(&[])
    }
}

impl Overlays {
    /// The default overlays, and `more`.
    pub fn with(more: &[Overlay]) -> Self {
        let usual = [Overlay::Light, Overlay::Paths, Overlay::Decoys, Overlay::Interests];
        Self(Overlay::ALL.map(|(overlay, ..)| usual.contains(&overlay) || more.contains(&overlay)))
    }

    pub fn has(self, overlay: Overlay) -> bool {
        self.0[overlay as usize]
    }

    pub fn switch_on(&mut self, overlay: Overlay) {
        self.0[overlay as usize] = true;
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.0[overlay as usize] ^= true;
    }
}
