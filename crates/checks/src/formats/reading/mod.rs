//! Hands each document to its format, whether a tool deploys it or it stands loose in a file.

mod broken;
mod deployed;
mod found;
mod header;
mod items;
mod loose;
mod objects;
mod old;
mod unread;
mod written;

pub use found::Reading;
pub use items::ItemFormats;
pub use unread::UnreadRange;

use netvet_base::limits::Exceeded;
use netvet_base::order::Order;
use netvet_deploy::{Repository, Resolution};

/// Statements are in the order of the files. A deployment stands where the file that defines it does.
pub fn read<'t>(
    repository: &Repository<'t>,
    mut resolution: Resolution<'t>,
    formats: ItemFormats,
) -> Result<Reading, Exceeded> {
    let mut reading = Reading { findings: std::mem::take(&mut resolution.findings), ..Reading::default() };
    resolution.deployments.order_by_key(|deployment| deployment.file);
    let mut deployments = resolution.deployments.iter().peekable();
    let mut deployed = deployed::Deployed::new(repository, formats);
    for file in repository.all() {
        let mut is_taken = resolution.is_claimed(file);
        while let Some(deployment) = deployments.next_if(|deployment| deployment.file == file) {
            deployed.read(deployment, &mut reading);
            is_taken |= deployed.has_read_inventory_of(file);
        }
        if is_taken {
            deployed.report_syntax_errors(file, &mut reading);
        } else {
            loose::read(repository, file, &mut reading);
        }
        if let Some(exceeded) = reading.exceeded {
            return Err(exceeded.in_file(repository.path(file)));
        }
    }
    for bundle in &mut reading.bundles {
        bundle.is_unused = resolution.is_unused(bundle.file);
    }
    reading.unread = unread::find(repository, &resolution, &reading.statements);
    reading.unfollowed = resolution.unfollowed();
    Ok(reading)
}
