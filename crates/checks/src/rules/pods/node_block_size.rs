use crate::rules::prelude::*;
use crate::rules::ranges::too_small_or_large;
use crate::rules::shared::cuts::{blame, block_fault, cuts, is_too_long, is_too_small, misfit};

pub static NODE_BLOCK_SIZE: Rule = Rule {
    id: "node-block-size",
    severity: Severity::Error,
    summary: "A pod range cannot be cut into node blocks of the given size.",
    explanation: "A range must hold one block, and may be at most 16 bits wider than it: in IPv6 for the controller \
        manager, in both families for kubeadm. Blocks are /24 and /64 unless set. kubeadm reads only the `-ipv4` and \
        `-ipv6` mask flags.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/25
",
        repair: ("/25", "/16"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for trial in &plan.block_checks {
        installers_trial(trial, findings);
    }
    for (range, block) in cuts(plan).into_iter().flat_map(|cut| cut.ranges) {
        report_misfit(plan, range, block, findings);
    }
}

fn installers_trial(BlockCheck { range, block, ignored_flag }: &BlockCheck, findings: &mut Findings) {
    let Some(message) = block_fault(range, block.prefix, true) else { return };
    let finding = blame(&NODE_BLOCK_SIZE, range, block, message, findings).rejected_by(block.allocator);
    if let Some((flag, installer)) = ignored_flag.as_ref().zip(block.allocator) {
        finding
            .related(flag, &format!("{} ignores this flag", installer.name()))
            .help("Use node-cidr-mask-size-ipv4 or -ipv6.");
    }
}

fn report_misfit(plan: &Plan<'_>, range: &Range, block: &Block, findings: &mut Findings) {
    if let Some((message, allocator)) = misfit(plan, range, block) {
        let finding = match too_small_or_large(range, findings) {
            Some(earlier) => &mut findings.drafts[earlier],
            None => blame(&NODE_BLOCK_SIZE, range, block, message, findings),
        };
        finding.rejected_by(allocator).rejected_by(plan.profile.enforcer(Check::BlockSize));
        if is_too_small(range, block) && range.role == Role::Pods {
            finding.rejected_by(plan.profile.enforcer(Check::BlockCount));
        }
    } else if is_too_long(range, block) {
        let message = format!("/{} is longer than an {} address", block.prefix, range.family());
        findings.add(&NODE_BLOCK_SIZE, &block.place, message);
    }
}
