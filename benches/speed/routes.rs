//! Finding routes through generated levels of 60 by 40 m, each with eight patrolling guards.

use std::time::Duration;

use greenroom_model::Project;
use greenroom_rehearsal::route::{RouteConfig, RouteReport, find_routes};
use rayon::prelude::*;

use crate::common::{Outcome, median, timed};
use crate::levels::{GOAL, level, passes};
use crate::table::{Figure, Goal, Row};

const LEVELS: u64 = 100;
/// The number of levels on which the whole search is timed.
const SEARCHED_IN_FULL: usize = 20;

pub fn measure() -> Outcome<Vec<Row>> {
    let levels: Vec<_> = (0..LEVELS).into_par_iter().map(|seed| level(seed, (6, 4), 8)).collect();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let search = |project: &Project, routes| -> Outcome<(RouteReport, Duration)> {
        let config = RouteConfig { routes, ..RouteConfig::to(GOAL.into()) };
        let (report, time) =
            timed(|| pool.install(|| find_routes(project, &config, &|_| Some(()))));
        let report = report.ok_or("it was cancelled")??;
        assert!(report.routes().iter().all(|route| passes(project, &route.playthrough.take)));
        Ok((report, time))
    };
    let first = levels.iter().map(|project| search(project, 1)).collect::<Outcome<Vec<_>>>()?;
    let solved = first.iter().filter(|(report, _)| !report.routes().is_empty());
    let times = Vec::from_iter(solved.map(|(_, time)| *time));
    let slowest = *times.iter().max().ok_or("no level was solved")?;
    let in_full =
        levels[..SEARCHED_IN_FULL].iter().map(|own| search(own, RouteConfig::USUAL_ROUTES));
    let in_full = in_full.collect::<Outcome<Vec<_>>>()?;
    let routes: usize = in_full.iter().map(|(report, _)| report.routes().len()).sum();
    let (count, goal) =
        (|count| Figure::Count(count, "levels"), ("the goal", Duration::from_secs(5)));
    Ok(vec![
        Row::new(
            "100 levels of 60 × 40 m with eight guards and a known route: solved",
            count(times.len() as f64),
            ("the goal", count(95.0)),
            Goal::AtLeast(1.0),
        ),
        Row::new(
            "The first route, two cores: the median",
            median(times.clone()),
            goal,
            Goal::Part(1.0),
        ),
        Row::new("The first route: the slowest level", slowest, goal, Goal::Part(1.0)),
        Row::new(
            format!(
                "Up to six routes on each of {SEARCHED_IN_FULL} levels, {routes} in all: the median"
            ),
            median(in_full.iter().map(|(_, time)| *time)),
            ("the first route", median(times)),
            Goal::None,
        ),
    ])
}
