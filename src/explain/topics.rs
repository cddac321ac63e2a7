//! The differences in behaviour, as reports list them.

use super::{Explanation, Reason, contrast};
use crate::model::Location;

impl Explanation {
    /// The differences in behaviour, without a list that would only repeat the failure's error.
    pub fn topics(&self) -> Vec<contrast::Topic> {
        let quoted = self.failure.iter().flat_map(|failure| [&failure.error, &failure.raised_as]);
        let quoted: Vec<Location> = quoted.flatten().map(|error| error.at).collect();
        let repeats = |line: &Reason| {
            let mut groups = self.contrast.symptoms.iter().filter(|group| group.count == 1);
            groups.any(|group| Some(group.at) == line.new_at && quoted.contains(&group.at))
        };
        let mut topics = self.contrast.topics();
        topics.retain(|topic| !topic.lines.iter().all(repeats));
        topics
    }
}
