use crate::arguments::{Format, Question};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::input::unopened::{self, Reach};
use crate::output::{account, cluster, summary};
use crate::session::Session;
use netvet_engine::describe::{DescribeResult, describe_beside};

pub fn run(session: &Session<'_>, Question { format, selection, judgement }: &Question) -> Result<Status, Failure> {
    let input = Input::load(session, "describe", selection, judgement)?;
    let search = unopened::search(session.host, &input, Reach::Tracked);
    let result = describe_beside(session.engine, &input.files, input.options()?, &search)?;
    let (console, DescribeResult { clusters, report, .. }) = (&session.console, &result);
    if *format == Format::Json {
        console.print_json(&result)?;
    } else {
        let described = clusters.iter().zip(&report.clusters);
        let blocks: Vec<_> = described.map(|(found, account)| cluster::lines(console.page(), found, account)).collect();
        let lines = if blocks.is_empty() { vec!["No cluster found.".into()] } else { blocks.join(&String::new()) };
        console.print(
            &[lines, account::unjoined_lines(report), account::set_aside_lines(report), summary::pointer(report)]
                .concat(),
        )?;
    }
    Ok(input.status_of(report))
}
