//! The objects that a Cluster API `Cluster` refers to. Each provider's webhook sees its own object and no other, so a
//! pod range over the cluster's own network is admitted.

mod aws;
mod azure;
mod control_planes;
mod google;
mod machines;
mod network;

use super::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| reader(doc).is_some(), read };

type Read = fn(&Doc<'_>, &mut Reader<'_>);

fn reader(doc: &Doc<'_>) -> Option<Read> {
    if !matches!(doc.group, "infrastructure.cluster.x-k8s.io" | "controlplane.cluster.x-k8s.io") {
        return None;
    }
    Some(match doc.kind {
        "AWSCluster" => aws::cluster,
        "AWSManagedControlPlane" => aws::managed,
        "AzureCluster" => azure::cluster,
        "AzureManagedControlPlane" => azure::managed,
        "AzureManagedMachinePool" => azure::managed_pool,
        "GCPCluster" => google::cluster,
        "GCPManagedCluster" => google::managed_network,
        "GCPManagedControlPlane" => google::managed,
        "GCPManagedMachinePool" => google::managed_pool,
        "OpenStackCluster" => machines::openstack,
        "HetznerCluster" => machines::hetzner,
        "ProxmoxCluster" => machines::proxmox,
        "TalosControlPlane" => control_planes::talos,
        "KThreesControlPlane" => control_planes::k3s,
        "RKE2ControlPlane" => control_planes::rke2,
        _ => return None,
    })
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let Some(read) = reader(doc) else { return };
    cx.statement.part = Part::OfWorkload;
    cx.statement.refers_to.push(Handle::object(doc.kind, doc.namespace(), doc.name));
    read(doc, cx);
}
