//! A quest's flow graph: what is in it, how it is laid out, and the path that a run takes in it.

use greenroom_model::definitions::Ending;
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_rehearsal::flow::{FlowGraph, FlowLayout, NodeKind, Phases, Spacing, Trail, Visit};
use proptest::prelude::*;

use crate::builder::{ProjectBuilder, doing, timed, timed_with};

const SPACING: Spacing =
    Spacing { node_width: 100.0, column_gap: 20.0, row_gap: 10.0, port: 10.0, trigger_gap: 5.0 };
const HEIGHT: f32 = 40.0;

const QUEST: &str = r#"starts_running: true,
    stages: [Stage(number: 10), Stage(number: 20, ending: Success), Stage(number: 90, ending: Failure)],
    triggers: [
        Trigger(id: "fill", on: Signal("splash"), when: "stage(water) == 10", run: "set_stage(water, 20)"),
        Trigger(id: "ask", on: Talk("ann"), when: "stage(water) < 10", run: "start_scene(errand)"),
    ]"#;

fn errand(more_options: &str) -> ProjectBuilder {
    let hub = format!(
        r#"Phase(id: "hub", actions: [Choice(id: "menu", options: [
            Option(id: "why", text: "Why?", next: Goto("reason")),
            Option(id: "yes", text: "Yes.", on_pick: "set_stage(water, 10)", next: End),
            Option(id: "no", text: "No.", on_pick: "if n > 2 {{ set_stage(water, 90) }}", next: End),
            {more_options}
        ])])"#
    );
    let phases = [timed("hello", 1.0), hub, timed_with("reason", 1.0, r#"next: Goto("hub")"#)];
    let builder = ProjectBuilder::new().player((1, 0)).quest("water", QUEST);
    builder.scene("errand", &["ann"], r#"quest: "water""#, &phases)
}

fn graph_of(project: &Project) -> FlowGraph {
    let quest = FilePath::new(FileKind::Quest, "water");
    FlowGraph::of(project, &quest, Phases::ThatMatter).expect("the quest can be read")
}

fn layout_of(graph: &FlowGraph) -> FlowLayout {
    FlowLayout::of(graph, &vec![HEIGHT; graph.nodes.len()], SPACING)
}

#[track_caller]
fn node(graph: &FlowGraph, title: &str) -> usize {
    graph.nodes.iter().position(|node| node.title == title).expect(title)
}

/// Some of the edges in words, sorted.
fn edges(graph: &FlowGraph, is_wanted: impl Fn(usize) -> bool) -> Vec<String> {
    let edges = graph.edges.iter().enumerate().filter(|(position, _)| is_wanted(*position));
    let mut edges = Vec::from_iter(edges.map(|(_, edge)| {
        let [from, to] = [edge.from, edge.to].map(|node| &graph.nodes[node].title);
        let condition = edge.condition.as_ref().map(|own| format!(" {own}")).unwrap_or_default();
        format!("{from} {:?} {to}{condition}", edge.kind)
    }));
    edges.sort();
    edges
}

#[test]
fn a_quest_reads_in_story_order() {
    let graph = graph_of(&errand("").project());
    let expected = [
        "Errand Continues Hub",
        "Hub Offers No.",
        "Hub Offers Why?",
        "Hub Offers Yes.",
        "No. SetsStage Stage 90 if n > 2",
        "Signal “splash” SetsStage Stage 20",
        "Stage 10 Enables Signal “splash”",
        "Talk to Ann Starts Errand",
        "Water Enables Talk to Ann",
        "Why? Continues Hub",
        "Yes. SetsStage Stage 10",
    ];
    assert_eq!(edges(&graph, |_| true), expected);
    let kinds = ["Stage 20", "Stage 90"].map(|title| graph.nodes[node(&graph, title)].kind);
    assert_eq!(kinds, [Ending::Success, Ending::Failure].map(|it| NodeKind::Ending(Some(it))));
    assert_eq!(graph.nodes[node(&graph, "Errand")].notes, ["+ 1 phase"]);
    assert_eq!(graph.nodes[node(&graph, "Yes.")].notes, ["ends the scene"]);

    assert_eq!(graph.nodes[node(&graph, "Why?")].notes, ["to Reason and back"]);

    let layout = layout_of(&graph);
    let place = |title| layout.places[node(&graph, title)];
    let story = ["Water", "Talk to Ann", "Stage 10", "Signal “splash”", "Stage 20", "Stage 90"];
    assert_eq!(story.map(|title| place(title).column), [0, 1, 2, 3, 3, 3]);
    let stack = ["Talk to Ann", "Errand", "Hub", "Why?", "Yes.", "No."].map(place);
    assert!(stack.iter().all(|own| own.stack == stack[0].stack));
    assert_eq!(stack.map(|own| own.top_left.y), [0.0, 45.0, 85.0, 125.0, 165.0, 205.0]);
    assert_eq!(edges(&graph, |edge| layout.routes[edge].is_backward), [""; 0]);
}

#[test]
fn a_scripts_fillers_have_no_nodes_and_their_commands_are_not_lost() {
    let phases = [
        r#"Phase(id: "hub", actions: [Choice(id: "menu", options: [
            Option(id: "yes", text: "Yes.", next: Goto("thanks")),
            Option(id: "try", text: "Try.", next: Goto("if_n")),
        ])])"#,
        &timed("thanks", 1.0),
        r#"Phase(id: "set_stage", on_complete: "n = 1; set_stage(water, 10)", next: Goto("rejoin"))"#,
        r#"Phase(id: "if_n", start_if: "n > 2", next: Goto("rejoin"))"#,
        r#"Phase(id: "set_stage_2", on_complete: "set_stage(water, 90)")"#,
        r#"Phase(id: "rejoin")"#,
    ];
    let builder = ProjectBuilder::new().player((1, 0)).quest("water", QUEST);
    let project = builder.scene("errand", &["ann"], r#"quest: "water""#, &phases).project();
    let quest = FilePath::new(FileKind::Quest, "water");
    for (shown, holder) in [(Phases::ThatMatter, "Yes."), (Phases::All, "Thanks")] {
        let graph = FlowGraph::of(&project, &quest, shown).unwrap();
        assert!(graph.nodes.iter().all(|it| it.title != "Rejoin" && !it.title.starts_with("Set")));
        assert_eq!(graph.nodes[node(&graph, holder)].commands, ["n = 1; set_stage(water, 10)"]);
        let all = edges(&graph, |_| true);
        for edge in [
            &format!("{holder} SetsStage Stage 10"),
            "Try. Continues n > 2",
            "n > 2 Continues Commands otherwise",
            "Commands SetsStage Stage 90",
        ] {
            assert!(all.iter().any(|own| own == edge), "{edge} is not in {all:?}");
        }
    }
}

#[test]
fn commands_are_followed_through_ifs_cutscenes_previews_and_signals() {
    let project = ProjectBuilder::new()
        .player((1, 0))
        .manifest(
            r#"functions: [Command(id: "advance", params: [("to", Number)],
                preview: "if flag { set_stage(water, to) } else { start_quest(sequel) }")],"#,
        )
        .quest(
            "water",
            r#"stages: [Stage(number: 10, on_set: "force_scene(party)"), Stage(number: 20)],
            triggers: [Trigger(id: "ring", on: Signal("bell"), run: "if n > 1 or n < 0 { advance(20) }")]"#,
        )
        .quest("sequel", r#"stages: [Stage(number: 5, on_set: "start_scene(unrelated)")]"#)
        .quest("prequel", r#"stages: [Stage(number: 99, on_set: "start_quest(water)")]"#)
        .scenery(
            r#"triggers: [
                Trigger(id: "in", on: Use("field.east"), run: "start_scene(loose)"),
                Trigger(id: "out", on: Use("field.far"), run: "start_scene(unrelated)"),
            ]"#,
        )
        .file(
            "cutscenes/film.ron",
            r#"Cutscene(name: "Film", duration_ticks: 20, on_end: "set_stage(water, 10)",
                staging: [Signal(id: "s", at_ticks: 5, signal: "bell")])"#,
        )
        .scene(
            "opening",
            &[],
            r#"quest: "water", begin_on_quest_start: true, on_end: "signal(bell)""#,
            &doing(r#"Cutscene(id: "c", cutscene: "film")"#),
        )
        .scene("party", &[], "", &[timed_with("dance", 1.0, r#"next: Play("encore")"#)])
        .scene("encore", &[], "", &[timed("a", 1.0)])
        .scene("loose", &[], r#"on_end: "set_stage(water, 10)""#, &[timed("a", 1.0)])
        .scene("unrelated", &[], "", &[timed("a", 1.0)])
        .project();
    let graph = graph_of(&project);
    let expected = [
        "Film SetsStage Stage 10",
        "Film Signals Signal “bell”",
        "Loose SetsStage Stage 10",
        "Opening Signals Signal “bell”",
        "Opening Starts Film",
        "Party Starts Encore",
        "Signal “bell” SetsStage Stage 20 if (n > 1 or n < 0) and flag",
        "Signal “bell” Starts Sequel if (n > 1 or n < 0) and not flag",
        "Stage 10 Starts Party",
        "Stage 99 Starts Water",
        "Use East Starts Loose",
        "Water Starts Opening",
    ];
    assert_eq!(edges(&graph, |_| true), expected);
    assert_eq!(graph.nodes[node(&graph, "Use East")].home.as_deref(), Some("Field"));
    assert!(graph.nodes.iter().all(|node| node.title != "Unrelated"));
}

#[test]
fn a_condition_waits_for_the_stage_that_can_make_it_true() {
    for (condition, stages) in [
        ("stage(water) >= 15", &["Stage 20", "Stage 90"][..]),
        ("10 < stage(water) and n == 90 and stage(water) < 90", &["Stage 20"]),
        // The quest comes to stage 20 only by way of stage 10.
        ("not (stage(water) < 10)", &["Stage 10", "Stage 90"]),
        ("stage_done(water, 90) or stage(water) == 10", &["Stage 10", "Stage 90"]),
        ("not stage_done(water, 10)", &[]),
        ("stage(water) != 20", &[]),
    ] {
        let option = format!(r#"Option(id: "late", text: "Late", when: "{condition}", next: End)"#);
        let graph = graph_of(&errand(&option).project());
        let waits = edges(&graph, |edge| graph.edges[edge].to == node(&graph, "Late"));
        let expected = stages.iter().map(|stage| format!("{stage} Enables Late"));
        assert_eq!(waits[1..], Vec::from_iter(expected), "{condition}");
    }
}

#[test]
fn a_problem_lies_on_the_node_of_the_thing_or_of_what_holds_it() {
    let option = r#"Option(id: "lost", text: "Lost", next: Goto("nowhere"))"#;
    let builder = errand(option).scene("broken", &[], r#"quest: "water", ]"#, &[""; 0]).scene(
        "mute",
        &[],
        r#"quest: "water""#,
        &doing(r#"Dialogue(id: "d", role: "nobody", text: "Hm.")"#),
    );
    let graph = graph_of(&builder.project_with_problems());
    let faulty = graph.nodes.iter().filter(|node| !node.problems.is_empty());
    assert_eq!(Vec::from_iter(faulty.map(|node| &*node.title)), ["Broken", "Lost", "Mute"]);
}

#[test]
fn a_new_option_moves_nothing_that_comes_before_it() {
    let before = graph_of(&errand("").project());
    let after = graph_of(&errand(r#"Option(id: "bye", text: "Bye.", next: End)"#).project());
    let (old, new) = (layout_of(&before), layout_of(&after));
    for (own, place) in before.nodes.iter().zip(&old.places) {
        assert_eq!(new.places[node(&after, &own.title)], *place, "{}", own.title);
    }
}

#[test]
fn the_trail_holds_the_edges_that_were_taken() {
    let builder = errand("");
    let graph = graph_of(&builder.project());
    let visits = |trail: &Trail, titles: [&str; 3]| titles.map(|it| trail.visits[node(&graph, it)]);
    let asked = "1 > talk(ann)\n3 > choose(errand.why)\n5 ? choosing(errand)";
    let trail = Trail::of(&graph, builder.check(asked).trace());
    assert_eq!(
        visits(&trail, ["Hub", "Why?", "Yes."]),
        [Visit::Live, Visit::Reached, Visit::NotReached]
    );
    assert_eq!(trail.latest, Some(node(&graph, "Hub")));
    let answering =
        builder.check("1 > talk(ann)\n3 > choose(errand.why)\n3.5 ? in_phase(errand.reason)");
    assert_eq!(Trail::of(&graph, answering.trace()).latest, Some(node(&graph, "Why?")));

    let done = "6 > choose(errand.yes)\n7 > signal(splash)\n8 ? stage(water) == 20";
    let trail = Trail::of(&graph, builder.check(&format!("{asked}\n{done}")).trace());
    assert_eq!(
        edges(&graph, |edge| !trail.followed[edge]),
        ["Hub Offers No.", "No. SetsStage Stage 90 if n > 2"]
    );
    assert_eq!(
        visits(&trail, ["Errand", "Stage 10", "Stage 20"]),
        [Visit::Reached, Visit::Reached, Visit::Live]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_node_lies_on_another_or_on_an_edge(
        sets in prop::collection::vec(prop::collection::vec((0..8_u32, any::<bool>()), 0..4), 8),
    ) {
        let stages = String::from_iter(sets.iter().enumerate().map(|(number, sets)| {
            let commands = Vec::from_iter(sets.iter().map(|(to, is_sure)| match is_sure {
                true => format!("set_stage(water, {to})"),
                false => format!("if flag {{ set_stage(water, {to}) }}"),
            }));
            format!(r#"Stage(number: {number}, on_set: "{}"),"#, commands.join("; "))
        }));
        let builder = ProjectBuilder::new().quest("water", &format!("stages: [{stages}]"));
        let graph = graph_of(&builder.project());
        let layout = layout_of(&graph);
        let corners = Vec::from_iter(layout.places.iter().map(|place| place.top_left));
        let lanes = layout.routes.iter().flat_map(|route| &route.lanes);
        for point in corners.iter().chain(lanes.clone()) {
            let holds = |corner: &&glam::Vec2| {
                corner.x == point.x && (corner.y..=corner.y + HEIGHT).contains(&point.y)
            };
            let own = usize::from(!lanes.clone().any(|lane| lane == point));
            prop_assert_eq!(corners.iter().filter(holds).count(), own);
        }
        for (edge, route) in graph.edges.iter().zip(&layout.routes) {
            let [from, to] = [edge.from, edge.to].map(|node| layout.places[node].column);
            prop_assert_eq!(route.is_backward, to <= from);
        }
    }
}
