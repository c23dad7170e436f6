//! The closed list of what a unit may hold. Anything else could change what Terraform is given.

use crate::terraform::evaluator::Evaluator;
use crate::terraform::hcl::Block;

const BLOCKS: &[&str] = &[
    "catalog",
    "dependencies",
    "dependency",
    "engine",
    "errors",
    "exclude",
    "feature",
    "generate",
    "include",
    "locals",
    "remote_state",
    "terraform",
];
const ARGUMENTS: &[&str] = &[
    "download_dir",
    "generate",
    "iam_assume_role_duration",
    "iam_assume_role_session_name",
    "iam_role",
    "iam_web_identity_token",
    "inputs",
    "prevent_destroy",
    "remote_state",
    "retry_max_attempts",
    "retry_sleep_interval_sec",
    "retryable_errors",
    "skip",
    "terraform_binary",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
];
const ARGUMENTS_OF_TERRAFORM: &[&str] = &["copy_terraform_lock_file", "include_in_copy", "source"];
const STRATEGIES: &[&str] = &["deep", "no_merge", "shallow"];
/// Programs that a hook may run, since they change no value.
const ONLOOKERS: &[&str] =
    &["checkov", "conftest", "echo", "infracost", "terraform", "tflint", "tfsec", "tofu", "trivy", "true"];
/// A hook that follows only these comes too late to matter.
const LAST_COMMANDS: &[&str] = &["apply", "destroy", "output", "plan"];

impl Evaluator<'_, '_> {
    /// Whether all that the unit's file holds and includes is in sight, and on the list.
    pub(super) fn is_modelled(&mut self, frame: usize) -> bool {
        let includes_are_modelled = self.includes(frame).iter().all(|include| {
            let strategy = include.strategy.as_str();
            STRATEGIES.contains(&strategy) && (include.frame.is_some() || strategy == "no_merge")
        });
        includes_are_modelled && self.merged_frames(frame).into_iter().all(|frame| self.is_body_modelled(frame))
    }

    fn is_body_modelled(&mut self, frame: usize) -> bool {
        let Some(body) = self.body(frame) else { return false };
        has_only(body, ARGUMENTS)
            && body.blocks.iter().all(|block| BLOCKS.contains(&block.kind.as_str()))
            && self.blocks_in(frame, "terraform").into_iter().all(|terraform| {
                has_only(terraform, ARGUMENTS_OF_TERRAFORM)
                    && terraform.blocks.iter().all(|block| self.is_modelled_in_terraform(frame, block))
            })
    }

    fn is_modelled_in_terraform(&mut self, frame: usize, block: &Block) -> bool {
        let mut words = |name| self.setting(frame, block, name).and_then(|words| words.items().ok());
        let is_onlooker =
            words("execute").is_some_and(|words| words.first().is_some_and(|first| ONLOOKERS.contains(&first.str())));
        let is_late =
            words("commands").is_some_and(|words| words.iter().all(|word| LAST_COMMANDS.contains(&word.str())));
        match block.kind.as_str() {
            "extra_arguments" | "error_hook" => true,
            "before_hook" => is_onlooker,
            "after_hook" => is_onlooker || is_late,
            _ => false,
        }
    }
}

fn has_only(block: &Block, names: &[&str]) -> bool {
    block.arguments.iter().all(|argument| names.contains(&argument.name.as_str()))
}
