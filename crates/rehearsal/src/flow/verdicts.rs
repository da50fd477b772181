//! What the rehearsal of a quest has found about each node of its flow graph.

use greenroom_model::{Kind, Project};

use super::FlowGraph;
use crate::quest::QuestReport;

/// What a rehearsal says of one node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// Whether any playthrough reaches the node. `None` if the node is not part of the quest.
    pub is_reached: Option<bool>,
    /// The findings that lie here, as positions among the report's.
    pub findings: Vec<usize>,
}

impl Verdict {
    /// A verdict for each node. A finding whose place has no node lies at the quest's start.
    pub fn of_all(graph: &FlowGraph, report: &QuestReport, project: &Project) -> Vec<Self> {
        let mut all = vec![Self::default(); graph.nodes.len()];
        for (items, is_reached) in [(&report.reached, true), (&report.unreached, false)] {
            let items =
                items.iter().filter(|item| ![Kind::Line, Kind::Action].contains(&item.kind));
            for node in items.filter_map(|item| graph.position(&project.address_of(item)?)) {
                all[node].is_reached = Some(is_reached);
            }
        }
        for (position, finding) in report.findings.iter().enumerate() {
            let node = finding.place.as_ref().and_then(|place| graph.node_around(project, place));
            all[node.unwrap_or(FlowGraph::START)].findings.push(position);
        }
        all
    }
}
