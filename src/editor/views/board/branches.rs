//! Lays out a scene's jumps as arrows in lanes above the phases' headers.
//!
//! Arrows that leave one phase, or that enter one phase, share a line. So a hub needs only two
//! lanes, however many topics it has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use egui::Rangef;
use greenroom_model::definitions::{Ends, Next, Scene};
use greenroom_model::ids::OptionId;
use greenroom_model::{Destination, Exit, ProjectFile};
use greenroom_ops::scene::falls_through;

use crate::editor::theme::size;

/// The most lanes that the board makes room for.
const MOST_LANES: usize = 7;

/// Whether play goes from a phase to the next column with no jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Open,
    /// Play gets there only if the phase is skipped.
    IfSkipped,
    Closed,
}

/// One end of an arrow, on top of a phase's header.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Port {
    pub phase: usize,
    pub is_entry: bool,
    /// The arrow leads to an earlier phase, or to its own.
    pub is_back: bool,
}

impl Port {
    /// The port's place, in columns from the left edge of the first.
    pub fn position(self) -> f32 {
        let across = match (self.is_entry, self.is_back) {
            (true, false) => 0.14,
            (true, true) => 0.36,
            (false, true) => 0.64,
            (false, false) => 0.86,
        };
        self.phase as f32 + across
    }
}

/// A jump from one phase to another.
pub struct Arrow {
    pub from: Port,
    pub to: Port,
    /// The option that causes the jump, if one does.
    pub option: Option<OptionId>,
    /// The position of the arrow's bundle.
    pub bundle: usize,
}

/// Some arrows that share a line.
pub struct Bundle {
    pub ports: BTreeSet<Port>,
    /// The line's ends, in columns.
    pub extent: Rangef,
    pub is_back: bool,
    /// `None` if every lane is taken.
    pub lane: Option<usize>,
}

/// The ways in which play can go from phase to phase. A scene with no jump has none to show.
#[derive(Default)]
pub struct Branches {
    pub arrows: Vec<Arrow>,
    pub bundles: Vec<Bundle>,
    pub lanes: usize,
    /// The passage after each phase.
    pub passages: Vec<Passage>,
    /// Whether the headers need one more line, to say where their phases lead.
    pub has_tall_headers: bool,
}

impl Branches {
    pub fn new(file: &ProjectFile, scene: &Scene) -> Self {
        let mut arrows = arrows(file, scene);
        if arrows.is_empty() && scene.nexts().all(|(_, next)| *next == Next::Following) {
            return Self::default();
        }
        let mut bundles = bundle(&mut arrows);
        let lanes = assign_lanes(&mut bundles);
        let passage = |position: usize| match scene.phases[position].start_if {
            _ if falls_through(file, scene, position) => Passage::Open,
            Some(_) => Passage::IfSkipped,
            None => Passage::Closed,
        };
        let passages = (0..scene.phases.len()).map(passage).collect();
        let has_tall_headers =
            scene.phases.iter().any(|it| it.start_if.is_some() || it.ends != Ends::ActionsDone);
        Self { arrows, bundles, lanes, passages, has_tall_headers }
    }

    /// Whether a header has room for two lines about how its phase starts and ends.
    pub fn leaves_two_lines(&self) -> bool {
        self.passages.is_empty() || self.has_tall_headers
    }

    /// The height of the lanes above the headers.
    pub fn band(&self) -> f32 {
        if self.lanes == 0 { 0.0 } else { (self.lanes + 1) as f32 * size::ARROW_LANE }
    }

    /// The height of the lanes and the headers.
    pub fn header_height(&self) -> f32 {
        size::PHASE_HEADER + self.band() + if self.has_tall_headers { size::CARD_LINE } else { 0.0 }
    }
}

fn arrows(file: &ProjectFile, scene: &Scene) -> Vec<Arrow> {
    let mut arrows = Vec::new();
    for (from, phase) in scene.phases.iter().enumerate() {
        for successor in scene.successors(file, from) {
            let Destination::Phase(to) = successor.to else { continue };
            let (next, option) = match successor.exit {
                Exit::Completed => (Some(&phase.next), None),
                Exit::Picked(option) => {
                    (option.next.as_ref().or(Some(&phase.next)), Some(option.id.clone()))
                }
                Exit::Jumped => (None, None),
                Exit::Skipped => continue,
            };
            if next != Some(&Next::Following) {
                let port = |phase, is_entry| Port { phase, is_entry, is_back: to <= from };
                arrows.push(Arrow {
                    from: port(from, false),
                    to: port(to, true),
                    option,
                    bundle: 0,
                });
            }
        }
    }
    arrows
}

/// Bundles each arrow with the others at the busier of its two ends.
fn bundle(arrows: &mut [Arrow]) -> Vec<Bundle> {
    let mut traffic: HashMap<Port, usize> = HashMap::new();
    let distinct = BTreeSet::from_iter(arrows.iter().map(|arrow| [arrow.from, arrow.to]));
    for port in distinct.into_iter().flatten() {
        *traffic.entry(port).or_default() += 1;
    }
    let (mut bundles, mut positions) = (Vec::new(), BTreeMap::new());
    for arrow in arrows {
        let shared = if traffic[&arrow.from] >= traffic[&arrow.to] { arrow.from } else { arrow.to };
        arrow.bundle = *positions.entry(shared).or_insert_with(|| {
            let (ports, extent) = (BTreeSet::new(), Rangef::point(shared.position()));
            bundles.push(Bundle { ports, extent, is_back: shared.is_back, lane: None });
            bundles.len() - 1
        });
        let Bundle { ports, extent, .. } = &mut bundles[arrow.bundle];
        for port in [arrow.from, arrow.to] {
            ports.insert(port);
            *extent = Rangef::new(extent.min.min(port.position()), extent.max.max(port.position()));
        }
    }
    bundles
}

/// Gives each bundle the lowest free lane, shortest first. The top lane is kept for the busiest of
/// those that are left over. Returns the number of lanes.
fn assign_lanes(bundles: &mut [Bundle]) -> usize {
    let mut lanes: [Vec<Rangef>; MOST_LANES] = Default::default();
    let mut place = |bundle: &mut Bundle, among: usize| {
        let is_free = |taken: &Vec<Rangef>| !taken.iter().any(|it| it.intersects(bundle.extent));
        bundle.lane = lanes[..among].iter().position(is_free);
        if let Some(lane) = bundle.lane {
            lanes[lane].push(bundle.extent);
        }
    };
    let mut waiting = Vec::from_iter(bundles);
    waiting.sort_by(|one, other| one.extent.span().total_cmp(&other.extent.span()));
    waiting.iter_mut().for_each(|bundle| place(bundle, MOST_LANES - 1));
    waiting.retain(|bundle| bundle.lane.is_none());
    waiting.sort_by_key(|bundle| Reverse(bundle.ports.len()));
    waiting.into_iter().for_each(|bundle| place(bundle, MOST_LANES));
    lanes.iter().filter(|taken| !taken.is_empty()).count()
}
