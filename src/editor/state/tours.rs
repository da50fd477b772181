//! What there is to see in the demo.

use egui_phosphor::regular as icons;

use crate::editor::state::overlays::Overlay;

/// An entry of the Welcome view. Its take gives the set-up, the name and the description.
#[derive(Debug)]
pub struct Tour {
    pub take: &'static str,
    pub icon: &'static str,
    pub overlays: &'static [Overlay],
    /// The designer is the player, on an enlarged map.
    pub is_played: bool,
}

const SNEAKING: &[Overlay] = &[Overlay::Sight, Overlay::Meters];
const THROWING: &[Overlay] = &[Overlay::Sight, Overlay::Meters, Overlay::Hearing];

pub const TOURS: [Tour; 7] = [
    Tour { take: "tour_toll", icon: icons::MASK_HAPPY, overlays: &[], is_played: false },
    Tour {
        take: "tour_village",
        icon: icons::CHATS,
        overlays: &[Overlay::Social],
        is_played: true,
    },
    Tour { take: "tour_camp", icon: icons::CAMPFIRE, overlays: SNEAKING, is_played: true },
    Tour { take: "tour_beast", icon: icons::PAW_PRINT, overlays: THROWING, is_played: true },
    Tour { take: "tour_dog", icon: icons::DOG, overlays: THROWING, is_played: true },
    Tour { take: "tour_deer", icon: icons::RABBIT, overlays: SNEAKING, is_played: true },
    Tour { take: "tour_road", icon: icons::PATH, overlays: &[Overlay::Shrinking], is_played: true },
];
