use crate::arguments::{Format, Question};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::output::page::Page;
use crate::output::summary;
use crate::output::table::{Cell, table};
use crate::output::words::count;
use crate::session::Session;
use netvet_engine::allocate::{AllocatedNode, allocate};

pub fn run(session: &Session<'_>, Question { format, selection, judgement }: &Question) -> Result<Status, Failure> {
    let input = Input::load(session, "allocate", selection, judgement)?;
    let result = allocate(session.engine, &input.files, input.options()?)?;
    let console = &session.console;
    match format {
        Format::Json => console.print_json(&result)?,
        Format::Text => {
            console.print(&[forecast(console.page(), &result.nodes), summary::pointer(&result.report)].concat())?
        }
    }
    Ok(input.status_of(&result.report))
}

fn forecast(page: Page, nodes: &[AllocatedNode]) -> Vec<String> {
    if nodes.is_empty() {
        return vec!["No nodes found: give Nodes, with ClusterCIDRs or a pod range.".into()];
    }
    let row = |node: &AllocatedNode| -> [Cell; 5] {
        let ranges = if node.pod_cidrs.is_empty() { "none".into() } else { node.pod_cidrs.clone().into() };
        [
            (&node.cluster).into(),
            (&node.name).into(),
            ranges,
            (&node.cluster_cidr).into(),
            (&node.reason.message).into(),
        ]
    };
    let served = nodes.iter().filter(|node| !node.pod_cidrs.is_empty()).count();
    let mut lines = table(page, Some(["CLUSTER", "NODE", "POD RANGE", "POOL", "WHY"]), nodes.iter().map(row));
    lines.extend([
        String::new(),
        format!("Pod ranges for {served} of {}.", count(nodes.len(), "node")),
        "This is a forecast in input order: a live cluster serves nodes as they register.".into(),
    ]);
    lines
}
