//! Carries out an import that has been previewed.

use greenroom_exchange::plan::ImportPlan;
use greenroom_model::Address;

use super::Session;
use crate::editor::view::Change;

impl Session {
    /// Undo takes back every edit, and leaves the picture in the folder.
    pub fn import(&mut self, step: &str, plan: ImportPlan) {
        let stored = match plan.picture.zip(self.folder.clone()) {
            Some(((file, png), folder)) => {
                self.write_assets(&folder, |transaction, _| transaction.store_asset(&file, &png))
            }
            None => Ok(()),
        };
        let change = Change::new(step, plan.edits)
            .selecting(plan.subject.iter().map(Address::root).collect());
        self.attempt(
            stored.map(|()| change).map_err(|error| format!("{step} was not done. {error}")),
        );
    }
}
