//! Every colour, size and font of the editor.

#![expect(clippy::disallowed_methods, reason = "this is where colours get their names")]

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontTweak, Stroke, Style, TextStyle,
    Theme, Visuals, vec2,
};
use greenroom_model::language::Awareness;
use greenroom_rehearsal::NarrationKind;

use crate::film::{CAST_COLOURS, PLAYER_COLOUR};

/// The colours of a theme, named by their use.
pub struct Colours {
    /// Behind everything: tab bars, fields and the gaps between panels.
    pub well: Color32,
    pub panel: Color32,
    /// A column of the board, and other areas that lie on a panel.
    pub inset: Color32,
    pub card: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub selected: Color32,
    pub live: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub code: Color32,
    pub speech: Color32,
    pub movement: Color32,
    pub gesture: Color32,
    pub ground: Color32,
    pub grid: Color32,
    pub wall: Color32,
    pub water: Color32,
    pub light: Color32,
    pub bubble: Color32,
    pub on_bubble: Color32,
    pub shadow: Color32,
    /// The bars around the viewer's picture, and what it fades to.
    pub cinema: Color32,
    pub on_cinema: Color32,
    /// The colours of actors whose character has none.
    pub cast: [Color32; 7],
    /// The colours of routes. None is like the red of a guard's sight.
    pub routes: [Color32; 6],
}

impl Colours {
    pub fn of_narration(&self, kind: NarrationKind) -> Color32 {
        match kind {
            NarrationKind::Speech => self.text,
            NarrationKind::Direction => self.muted,
            NarrationKind::World => self.gesture,
            NarrationKind::Interruption => self.warning,
            NarrationKind::Message => self.code,
            NarrationKind::Error => self.error,
        }
    }

    pub fn of_route(&self, position: usize) -> Color32 {
        self.routes[position % self.routes.len()]
    }

    pub fn of_awareness(&self, awareness: Awareness) -> Color32 {
        match awareness {
            Awareness::Unaware => self.muted,
            Awareness::Noticed | Awareness::Lost => self.warning,
            Awareness::Seen => self.error,
        }
    }
}

const fn hexes<const N: usize>(colours: [u32; N]) -> [Color32; N] {
    let (mut converted, mut index) = ([Color32::BLACK; N], 0);
    while index < N {
        converted[index] = hex(colours[index]);
        index += 1;
    }
    converted
}

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

static DARK: Colours = Colours {
    well: hex(0x131519),
    panel: hex(0x1b1e24),
    inset: hex(0x20242b),
    card: hex(0x2a2f3a),
    hover: hex(0x343b48),
    line: hex(0x2f3540),
    text: hex(0xe3e6ec),
    muted: hex(0x98a0af),
    faint: hex(0x697181),
    accent: hex(PLAYER_COLOUR),
    on_accent: hex(0x0d1b14),
    selected: hex(0x2d3648),
    live: hex(0x1f302c),
    error: hex(0xf27575),
    warning: hex(0xf2a052),
    code: hex(0xe3b95c),
    speech: hex(0x6aa6f5),
    movement: hex(0xb48cf2),
    gesture: hex(0x5fc4cf),
    ground: hex(0x171b1e),
    grid: hex(0x20262a),
    wall: hex(0x9aa3b2),
    water: hex(0x24455f),
    light: hex(0xe3b95c),
    bubble: hex(0xe6e9ef),
    on_bubble: hex(0x171a20),
    shadow: Color32::from_black_alpha(110),
    cinema: hex(0x000000),
    on_cinema: hex(0xf4f5f8),
    cast: hexes(CAST_COLOURS),
    routes: [
        hex(0x4cc38a),
        hex(0x6aa6f5),
        hex(0xb48cf2),
        hex(0x5fd4df),
        hex(0xe887cd),
        hex(0xc5cc66),
    ],
};

static LIGHT: Colours = Colours {
    well: hex(0xe2e5ea),
    panel: hex(0xf7f8fa),
    inset: hex(0xeceef2),
    card: hex(0xffffff),
    hover: hex(0xdfe4ec),
    line: hex(0xd0d5dd),
    text: hex(0x1c2028),
    muted: hex(0x59616f),
    faint: hex(0x858d9b),
    accent: hex(0x14814f),
    on_accent: hex(0xffffff),
    selected: hex(0xd7e2f4),
    live: hex(0xdcf0e5),
    error: hex(0xc22f2f),
    warning: hex(0xb05a00),
    code: hex(0x8a6200),
    speech: hex(0x2267c9),
    movement: hex(0x7a45cc),
    gesture: hex(0x0f7a88),
    ground: hex(0xf1f2ee),
    grid: hex(0xe1e3dd),
    wall: hex(0x596273),
    water: hex(0xb3d3ec),
    light: hex(0xe0a520),
    bubble: hex(0x262b35),
    on_bubble: hex(0xf4f5f8),
    shadow: Color32::from_black_alpha(50),
    cinema: hex(0x000000),
    on_cinema: hex(0xf4f5f8),
    cast: [
        hex(0xc46a10),
        hex(0x7a45cc),
        hex(0xc2447a),
        hex(0x0f7a88),
        hex(0x737d12),
        hex(0xb8402a),
        hex(0x9c5a36),
    ],
    routes: [
        hex(0x14814f),
        hex(0x2267c9),
        hex(0x7a45cc),
        hex(0x0f7a88),
        hex(0xb03a90),
        hex(0x737d12),
    ],
};

pub fn colours(ctx: &Context) -> &'static Colours {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

/// Sizes, in points.
pub mod size {
    pub const RADIUS: u8 = 5;
    pub const GAP: f32 = 6.0;
    pub const PADDING: f32 = 10.0;
    pub const ROW: f32 = 24.0;
    pub const TOP_BAR: f32 = 42.0;
    pub const TAB_BAR: f32 = 30.0;
    pub const STATUS_BAR: f32 = 26.0;
    pub const LABEL_COLUMN: f32 = 104.0;
    pub const POPUP: f32 = 270.0;
    pub const POPUP_LIST: f32 = 280.0;
    pub const DIALOG: f32 = 500.0;
    pub const WIDE_DIALOG: f32 = 760.0;

    pub const ROLE_COLUMN: f32 = 138.0;
    pub const PHASE_HEADER: f32 = 66.0;
    /// The distance between the arrows above the phases' headers.
    pub const ARROW_LANE: f32 = 8.0;
    pub const PHASE_COLUMN: f32 = 184.0;
    pub const PHASE_COLUMN_RANGE: (f32, f32) = (96.0, 420.0);
    pub const ROLE_ROW: f32 = 60.0;
    pub const FOLDED_ROW: f32 = 28.0;
    /// The distance from one compact card to the next below it.
    pub const COMPACT_LANE: f32 = 22.0;
    pub const OVERVIEW: f32 = 62.0;
    pub const CARD_CAPTION: f32 = 19.0;
    pub const CARD_LINE: f32 = 16.0;
    /// The average width of a letter on a card, from which its height is guessed.
    pub const CARD_LETTER: f32 = 6.7;
    /// The strip under a cell's cards where a new line is typed.
    pub const FREE_STRIP: f32 = 26.0;
    pub const WAVEFORM: f32 = 16.0;
    pub const HANDLE: f32 = 8.0;

    pub const ACTOR: f32 = 8.0;
    pub const MARKER: f32 = 5.5;
    pub const BUBBLE: f32 = 190.0;

    pub const TRACK_HEADER: f32 = 178.0;
    pub const RULER: f32 = 44.0;
    /// One clip's height, with the gap below it.
    pub const LANE: f32 = 28.0;
    pub const SCRIPT_COLUMN: f32 = 380.0;

    pub const STORY_NODE: f32 = 196.0;
    pub const FLOW_NODE: f32 = 192.0;
}

pub mod font {
    use egui::{FontFamily, FontId};

    pub(super) const STRONG: &str = "strong";
    pub(super) const ICONS: &str = "icons";

    pub fn body() -> FontId {
        FontId::proportional(13.0)
    }

    pub fn small() -> FontId {
        FontId::proportional(11.5)
    }

    pub fn tiny() -> FontId {
        FontId::proportional(9.5)
    }

    pub fn strong() -> FontId {
        FontId::new(13.0, FontFamily::Name(STRONG.into()))
    }

    pub fn heading() -> FontId {
        FontId { size: 15.0, ..strong() }
    }

    pub fn title() -> FontId {
        FontId { size: 19.0, ..strong() }
    }

    pub fn caption() -> FontId {
        FontId { size: 10.0, ..strong() }
    }

    pub fn code() -> FontId {
        FontId::monospace(11.5)
    }

    pub fn clock() -> FontId {
        FontId::monospace(13.5)
    }

    pub fn icon() -> FontId {
        FontId::new(14.0, FontFamily::Name(ICONS.into()))
    }
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Dark, |style| apply_style(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply_style(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallback = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let inter = |weight: f32| {
        let tweak =
            FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    // Icons have a family of their own, since Inter uses the same private code points.
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    for (family, name, data) in [
        (FontFamily::Proportional, "inter", inter(400.0)),
        (FontFamily::Name(font::STRONG.into()), font::STRONG, inter(600.0)),
        (FontFamily::Name(font::ICONS.into()), font::ICONS, icons),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts.families.insert(family, [vec![name.to_owned()], fallback.clone()].concat());
    }
    fonts
}

fn apply_style(style: &mut Style, colours: &Colours) {
    style.text_styles = [
        (TextStyle::Small, font::small()),
        (TextStyle::Body, font::body()),
        (TextStyle::Button, font::body()),
        (TextStyle::Heading, font::heading()),
        (TextStyle::Monospace, font::code()),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(size::GAP, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size = vec2(size::ROW, size::ROW);
    style.spacing.indent = 14.0;
    style.spacing.scroll.dormant_handle_opacity = 0.35;
    style.spacing.scroll.floating_width = 4.0;
    paint(&mut style.visuals, colours);
}

fn paint(visuals: &mut Visuals, colours: &Colours) {
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.extreme_bg_color = colours.well;
    visuals.text_edit_bg_color = Some(if visuals.dark_mode { colours.well } else { colours.card });
    visuals.faint_bg_color = colours.inset;
    visuals.weak_text_color = Some(colours.muted);
    visuals.hyperlink_color = colours.speech;
    visuals.error_fg_color = colours.error;
    visuals.warn_fg_color = colours.warning;
    visuals.selection.bg_fill = colours.selected;
    visuals.selection.stroke = Stroke::new(1.0, colours.text);
    visuals.text_cursor.stroke.color = colours.accent;
    // A blinking cursor would repaint an editor that is idle.
    visuals.text_cursor.blink = false;
    visuals.indent_has_left_vline = false;
    let resting = if visuals.dark_mode { colours.card } else { colours.well };
    let widgets = &mut visuals.widgets;
    for (state, fill, outline) in [
        (&mut widgets.noninteractive, colours.panel, Stroke::new(1.0, colours.line)),
        (&mut widgets.inactive, resting, Stroke::NONE),
        (&mut widgets.hovered, colours.hover, Stroke::NONE),
        (&mut widgets.open, colours.hover, Stroke::NONE),
        (&mut widgets.active, colours.hover, Stroke::new(1.0, colours.accent)),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, outline);
        state.fg_stroke = Stroke::new(1.2, colours.text);
        (state.corner_radius, state.expansion) = (size::RADIUS.into(), 0.0);
    }
}
