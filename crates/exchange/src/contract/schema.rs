//! Every field of the JSON, described once for checking, import and export. The JSON uses RON's
//! field names, and RON's words in lower case. The names are spelled out here because the contract
//! fixes them: they must not change when a definition does.

/// One kind of JSON object, with its fields.
#[derive(Debug)]
pub struct Form {
    /// The name before the bracket in RON.
    pub name: &'static str,
    pub fields: &'static [Field],
}

impl Form {
    /// The value of `kind` that chooses this form.
    pub fn kind(&self) -> String {
        self.name.to_lowercase()
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }
}

/// One field of a JSON object.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
}

/// The type of a field's value.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// The tag that says which form an object has.
    Kind,
    Flag,
    Text,
    Whole {
        least: u32,
        most: u32,
    },
    /// One of these words of the RON.
    Word(&'static [&'static str]),
    ContentId,
    TextKey,
    /// A camera script. This is the only shape that may be left out.
    Script,
    Actor,
    Marker,
    Audio,
    /// The id of a role or place, where it is declared.
    Id,
    /// The id of an item of one of these lists.
    Item {
        noun: &'static str,
        lists: &'static [&'static str],
    },
    List {
        forms: &'static [Form],
        most: usize,
    },
}

const fn field(name: &'static str, shape: Shape) -> Field {
    Field { name, shape }
}

const MAX_TICKS: u32 = i32::MAX.unsigned_abs();
const PERMILLE: Shape = Shape::Whole { least: 0, most: 1000 };

const KIND: Field = field("kind", Shape::Kind);
const AT: Field = field("at_ticks", Shape::Whole { least: 0, most: MAX_TICKS });
const DURATION: Field = field("duration_ticks", Shape::Whole { least: 1, most: MAX_TICKS });
const ROLE: Field = field("role", Shape::Item { noun: "role", lists: &["cast"] });
const PLACE: Field = field("place", Shape::Item { noun: "place", lists: &["places"] });
const TOWARD: Field =
    field("toward", Shape::Item { noun: "role or place", lists: &["cast", "places"] });
const FRAMING: Field = field("framing", Shape::Word(&["Medium", "Close", "Wide"]));
const EASING: Field = field("easing", Shape::Word(&["Linear", "Smooth", "In", "Out"]));

pub const CUTSCENE: &Form = &Form {
    name: "Cutscene",
    fields: &[
        KIND,
        field("id", Shape::ContentId),
        field("name", Shape::TextKey),
        DURATION,
        field("skip", Shape::Word(&["Allowed", "Never"])),
        field("camera_script", Shape::Script),
        field("cast", Shape::List { forms: CAST, most: 16 }),
        field("places", Shape::List { forms: PLACES, most: 64 }),
        field("staging", Shape::List { forms: STAGING, most: 256 }),
        field("timeline", Shape::List { forms: TIMELINE, most: 256 }),
    ],
};

const CAST: &[Form] =
    &[Form { name: "Role", fields: &[field("id", Shape::Id), field("actor", Shape::Actor)] }];

const PLACES: &[Form] =
    &[Form { name: "Place", fields: &[field("id", Shape::Id), field("marker", Shape::Marker)] }];

const STAGING: &[Form] = &[
    Form { name: "Put", fields: &[KIND, AT, ROLE, PLACE] },
    Form { name: "Walk", fields: &[KIND, AT, DURATION, ROLE, PLACE] },
    Form { name: "Face", fields: &[KIND, AT, ROLE, TOWARD] },
    Form { name: "Animate", fields: &[KIND, AT, DURATION, ROLE, field("clip", Shape::Text)] },
    Form { name: "Show", fields: &[KIND, AT, ROLE, field("visible", Shape::Flag)] },
    Form { name: "Sound", fields: &[KIND, AT, field("audio", Shape::Audio)] },
    Form { name: "Signal", fields: &[KIND, AT, field("signal", Shape::Text)] },
    Form { name: "Shot", fields: &[KIND, AT, DURATION, ROLE, FRAMING] },
];

const TIMELINE: &[Form] = &[
    Form {
        name: "Camera",
        fields: &[
            KIND,
            AT,
            DURATION,
            field("from", Shape::Marker),
            field("to", Shape::Marker),
            EASING,
        ],
    },
    Form {
        name: "Fade",
        fields: &[
            KIND,
            AT,
            DURATION,
            field("from_permille", PERMILLE),
            field("to_permille", PERMILLE),
        ],
    },
    Form { name: "Subtitle", fields: &[KIND, AT, DURATION, field("text", Shape::TextKey)] },
];
