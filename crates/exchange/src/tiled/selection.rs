//! Picks the objects that become items of the map, and reports every other one.

use std::collections::BTreeMap;

use greenroom_model::Kind;

use super::collision::is_wall;
use super::level::{LayerStyle, Level, Object, Shape};
use super::limits::Budget;
use super::shapes::{Contour, tile_frame};
use super::sprites::is_painted;
use crate::plan::{ImportPlan, ReportSection, counted};

/// One line of the report names at most this many objects.
const OBJECTS_PER_LINE: usize = 20;

/// An object whose class is one of greenroom's.
pub struct ClassifiedObject<'a> {
    pub object: &'a Object,
    pub class: &'a str,
    pub kind: Kind,
    /// The object's outline, in pixels of the map.
    pub contour: Contour,
}

impl ClassifiedObject<'_> {
    pub fn label(&self) -> String {
        format!("{} {}", self.kind.word(), self.object.label())
    }
}

/// Finds the objects to import, in the order in which they were made. Hidden layers count, since
/// walls are often on one.
pub fn find<'a>(
    level: &'a Level,
    plan: &mut ImportPlan,
) -> Result<Vec<ClassifiedObject<'a>>, String> {
    let mut objects = Vec::from_iter(level.objects());
    objects.sort_by_key(|(object, _)| object.number);
    let (mut all, mut others) = (Vec::new(), BTreeMap::<_, Vec<String>>::new());
    let corners = Budget::corners();
    for (object, layer) in objects {
        let class = object.class_in(layer);
        let Some(kind) = object.kind_in(layer) else {
            let group = (class, layer.name.as_str(), what_remains(object, layer));
            others.entry(group).or_default().push(object.label());
            continue;
        };
        let contour = match object.collision_shapes() {
            [only] if kind == Kind::Wall && is_wall(only) => {
                Contour::of(only, Default::default()).transformed(tile_frame(object, layer.offset))
            }
            _ => Contour::of(object, layer.offset),
        };
        corners.spend(contour.points.len() as u64)?;
        let found = ClassifiedObject { object, class, kind, contour };
        if matches!(object.shape, Shape::Text) {
            plan.note(ReportSection::LeftOut, format!("The text in the {}", found.label()));
        }
        let least = match kind {
            Kind::Wall => 2,
            Kind::Water | Kind::Region => 3,
            _ => 1,
        };
        if found.contour.points.len() < least {
            let line = format!("The {}, which has fewer than {least} corners", found.label());
            plan.note(ReportSection::LeftOut, line);
        } else {
            all.push(found);
        }
    }
    for ((class, layer, remains), labels) in others {
        let class = match class {
            "" => "with no class".into(),
            class => format!("of the class `{class}`"),
        };
        for some in labels.chunks(OBJECTS_PER_LINE) {
            let (objects, labels) = (counted(some.len(), "object"), some.join(", "));
            let line = format!("{objects} {class} in the layer `{layer}`{remains}: {labels}");
            plan.note(ReportSection::LeftOut, line);
        }
    }
    Ok(all)
}

/// The words for what the import takes from an object that does not become an item.
fn what_remains(object: &Object, layer: &LayerStyle) -> &'static str {
    match (is_painted(object, layer), object.collision_shapes().iter().any(is_wall)) {
        (true, true) => ", kept only as walls and in the background picture",
        (true, false) => ", kept only in the background picture",
        (false, true) => ", kept only as walls",
        (false, false) => "",
    }
}
