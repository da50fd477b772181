//! Decides which of a topic's infos are drawn at random together, and which is the main line.

use super::records::Info;

/// How a topic's infos become a line and its variants. Each number is the position of an info.
pub struct Variants {
    /// The number of each info's random group, counted from 1.
    pub groups: Vec<Option<usize>>,
    /// The first info that is never said, since an earlier one always is.
    pub first_hidden: usize,
    /// The info that becomes the main line.
    pub main: usize,
    /// The main line has no condition of its own. If that would change a draw, its info is a
    /// variant too, and the main line is not drawn.
    pub main_is_a_copy: bool,
}

impl Variants {
    /// `conditions` has one entry for each info, which is `None` if the info always qualifies.
    /// Returns `None` for a topic with no infos.
    pub fn of(infos: &[Info], conditions: &[Option<String>]) -> Option<Self> {
        let groups = random_groups(infos, conditions);
        let always = conditions.iter().position(Option::is_none);
        let last = match always {
            Some(always) if groups[always].is_none() => always,
            Some(always) => groups.iter().rposition(|group| *group == groups[always])?,
            None => infos.len().checked_sub(1)?,
        };
        let is_with_last = |position: &usize| groups[*position] == groups[last];
        let main = if groups[last].is_none() {
            Some(last)
        } else if always.is_some() {
            // The main line is tried last, so it can trade places only within its group.
            (0..=last).rev().take_while(is_with_last).find(|info| conditions[*info].is_none())
        } else {
            let mut others = (0..last).filter(is_with_last);
            others.all(|info| conditions[info] == conditions[last]).then_some(last)
        };
        let (main, main_is_a_copy) = (main.unwrap_or(last), main.is_none());
        Some(Self { groups, first_hidden: last + 1, main, main_is_a_copy })
    }
}

/// A group ends with the info that is marked as its end, or before an info that is not random and
/// always qualifies. An info that is alone needs no group.
fn random_groups(infos: &[Info], conditions: &[Option<String>]) -> Vec<Option<usize>> {
    let (mut groups, mut members, mut count) = (vec![None; infos.len()], Vec::new(), 0);
    for (position, (info, condition)) in infos.iter().zip(conditions).enumerate() {
        if info.is_random || info.ends_random {
            members.push(position);
        }
        if info.ends_random
            || (!info.is_random && condition.is_none())
            || position + 1 == infos.len()
        {
            if members.len() > 1 {
                count += 1;
                members.iter().for_each(|member| groups[*member] = Some(count));
            }
            members.clear();
        }
    }
    groups
}
