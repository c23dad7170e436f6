//! A cloud cluster's subnets, and how many nodes they have room for.

use super::page::Page;
use super::table::{Cell, table};
use super::words::{amount, count};
use netvet_engine::describe::{DescribedSubnet, Fit, FitLimit};

pub fn subnet_lines(page: Page, subnets: &[DescribedSubnet]) -> Vec<String> {
    let row = |subnet: &DescribedSubnet| -> [Cell; 5] {
        let usage = match subnet.kind {
            _ if subnet.holds_nodes => "nodes",
            "subnet" => "",
            kind => kind,
        };
        let name = subnet.name.as_deref().unwrap_or(subnet.kind);
        [
            name.into(),
            (&subnet.cidr).into(),
            amount(&subnet.usable_addresses).into(),
            (&subnet.zone).into(),
            usage.into(),
        ]
    };
    table(page, Some(["IN THE NETWORK", "RANGE", "USABLE", "ZONE", "USE"]), subnets.iter().map(row))
}

pub fn fit_lines(page: Page, fit: &Fit) -> Vec<String> {
    let Some(first) = fit.limits.first() else { return Vec::new() };
    let row = |limit: &FitLimit| -> [Cell; 5] {
        let ranges: Vec<String> = limit.cidrs.split(',').map(String::from).collect();
        let [taken, fitting] = [limit.addresses_per_node, limit.nodes_that_fit].map(amount);
        [limit.kind.into(), ranges.into(), taken.into(), fitting.into(), planned_nodes(limit).into()]
    };
    let headings = ["NODES DRAW ON", "RANGE", "A NODE TAKES", "NODES THAT FIT", "PLANNED"];
    let nodes = count(first.nodes_that_fit, "node");
    let conclusion = if fit.pods_share_subnets {
        format!("There are addresses for {nodes} at most, since each pod takes one too.")
    } else {
        format!("The {} runs out first, at {nodes}.", first.kind)
    };
    [table(page, Some(headings), fit.limits.iter().map(row)), vec![String::new(), conclusion]].concat()
}

fn planned_nodes(limit: &FitLimit) -> String {
    match (limit.nodes_at_start, limit.nodes_at_most) {
        (_, 0) => String::new(),
        (start, most) if start == most => amount(most),
        (start, most) => format!("{} to {}", amount(start), amount(most)),
    }
}
