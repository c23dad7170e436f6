//! The core, through its public operations. One binary, so that it links once.

mod addons;
mod admission;
mod architecture;
mod capacity;
mod conformance;
mod cross_checks;
mod files_as_saved;
mod fixes;
mod gitops;
mod grouping;
mod hostile_input;
mod installers;
mod invariants;
mod joining;
mod kubespray;
mod kustomize;
mod load_balancers;
mod moves;
mod nodes;
mod reading;
mod repairs;
mod report;
mod requests;
mod rule_examples;
mod support;
mod talos;
