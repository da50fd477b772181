//! The examples that the Welcome view offers in the demo project.

use egui_phosphor::regular as icons;

use crate::editor::state::overlays::Overlay;

/// An entry of the Welcome view. Its take gives the set-up, the name and the description.
#[derive(Debug)]
pub struct DemoExample {
    pub take: &'static str,
    pub icon: &'static str,
    pub overlays: &'static [Overlay],
    /// Whether the designer controls the player, on an enlarged map.
    pub controls_player: bool,
    /// The quest whose flow graph is shown. The map is then not enlarged.
    pub quest: Option<&'static str>,
}

const SNEAKING: &[Overlay] = &[Overlay::Sight, Overlay::Meters];
const THROWING: &[Overlay] = &[Overlay::Sight, Overlay::Meters, Overlay::Hearing];

pub const DEMO_EXAMPLES: &[DemoExample] = &[
    DemoExample {
        take: "tour_toll",
        icon: icons::MASK_HAPPY,
        overlays: &[],
        controls_player: false,
        quest: None,
    },
    DemoExample {
        take: "tour_quest",
        icon: icons::SIGNPOST,
        overlays: &[],
        controls_player: true,
        quest: Some("keepsake"),
    },
    DemoExample {
        take: "tour_village",
        icon: icons::CHATS,
        overlays: &[Overlay::Social],
        controls_player: true,
        quest: None,
    },
    DemoExample {
        take: "tour_camp",
        icon: icons::CAMPFIRE,
        overlays: SNEAKING,
        controls_player: true,
        quest: None,
    },
    DemoExample {
        take: "tour_beast",
        icon: icons::PAW_PRINT,
        overlays: THROWING,
        controls_player: true,
        quest: None,
    },
    DemoExample {
        take: "tour_dog",
        icon: icons::DOG,
        overlays: THROWING,
        controls_player: true,
        quest: None,
    },
    DemoExample {
        take: "tour_deer",
        icon: icons::RABBIT,
        overlays: SNEAKING,
        controls_player: true,
        quest: None,
    },
    DemoExample {
        take: "tour_road",
        icon: icons::PATH,
        overlays: &[Overlay::Shrinking],
        controls_player: true,
        quest: None,
    },
];
