use crate::arguments::{Format, Judgement, Selection, Suggest};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::input::project::Project;
use crate::output::page::Page;
use crate::output::table::{Cell, table};
use crate::session::Session;
use netvet_engine::decode;
use netvet_engine::suggest::{SuggestResult, suggest_among};
use serde_json::json;

pub fn run(session: &Session<'_>, arguments: &Suggest) -> Result<Status, Failure> {
    if arguments.nodes.is_none() {
        return Err(Failure::usage("suggest", "say how many nodes: --nodes N"));
    }
    let selection =
        Selection { paths: arguments.paths.clone(), reserved: arguments.reserved.clone(), ..Selection::default() };
    let (files, options) = if selection.paths.is_empty() {
        (Vec::new(), decode(Project::load(session, &selection, &Judgement::default())?.options.into())?)
    } else {
        let input = Input::load(session, "suggest", &selection, &Judgement::default())?;
        let options = input.options()?;
        (input.files, options)
    };
    let plan = suggest_among(session.engine, decode(json!(arguments))?, &files, options)?;
    match arguments.format {
        Format::Json => session.console.print_json(&plan)?,
        Format::Text => session.console.print(&lines(session.console.page(), &plan))?,
    }
    Ok(Status::Clean)
}

fn lines(page: Page, plan: &SuggestResult) -> Vec<String> {
    let with_block = |(index, cidr): (usize, &String)| match plan.node_mask_sizes.get(index) {
        Some(size) => format!("{cidr}, a /{size} for each node"),
        None => cidr.clone(),
    };
    let networks = plan.networks.iter().filter(|network| !plan.pods.contains(&network.cidr));
    let mut rows: Vec<[Cell; 2]> = networks.map(|network| [network.name.into(), (&network.cidr).into()]).collect();
    rows.extend([
        ["pods".into(), plan.pods.iter().enumerate().map(with_block).collect::<Vec<_>>().into()],
        ["services".into(), plan.services.clone().into()],
        ["cluster DNS".into(), (&plan.cluster_dns).into()],
    ]);
    let overview = table(page, None, rows).into_iter().map(|line| format!("# {line}"));
    overview.chain([String::new()]).chain(plan.config.trim_end().lines().map(String::from)).collect()
}
