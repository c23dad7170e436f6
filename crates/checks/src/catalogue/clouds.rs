//! A cloud's networks, and whether a cluster fits in them.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[&TOO_FEW_ADDRESSES, &PEERING_OVERLAP, &UNKNOWN_RANGE, &TOO_FEW_ZONES];

pub static TOO_FEW_ADDRESSES: Rule = Rule {
    id: "too-few-addresses",
    severity: Severity::Error,
    summary: "A subnet or a pod range has no room for all the nodes.",
    explanation: "Each cloud has its own arithmetic. GKE counts nodes by the zone, and gives each a block of twice its \
        pods. AKS gives each a /24 under overlay or kubenet, and otherwise an address of the subnet for every pod that \
        it may run. Too little room for an autoscaler's maximum is a warning, unless the cloud refuses it.",
    bad: "\
gcloud container clusters create shop --region europe-west4 --num-nodes 4 --cluster-ipv4-cidr 10.91.0.0/21
",
    repair: ("/21", "/18"),
};

pub static PEERING_OVERLAP: Rule = Rule {
    id: "peering-overlap",
    severity: Severity::Error,
    summary: "Peered networks share addresses.",
    explanation: "No cloud peers two networks that overlap, even where no subnet lies. Google Cloud and Azure also \
        refuse two peers of one network that do. A pod or service range over a peer is a warning: the cluster works, \
        and its pods cannot reach that peer.",
    bad: "\
az network vnet create -n hub --address-prefixes 10.10.0.0/15
az network vnet create -n spoke --address-prefixes 10.11.0.0/16
az network vnet peering create -n up --vnet-name spoke --remote-vnet hub
",
    repair: ("/15", "/16"),
};

pub static UNKNOWN_RANGE: Rule = Rule {
    id: "unknown-range",
    severity: Severity::Error,
    summary: "A cluster names a secondary range that its subnet does not have.",
    explanation: "GKE takes pod and service ranges by name. Terraform does not compare the names, so the network is \
        made and the cluster then fails.",
    bad: "\
gcloud compute networks subnets create nodes --network shop --range 10.8.0.0/22 --secondary-range pods=10.12.0.0/14
gcloud container clusters create shop --subnetwork nodes --cluster-secondary-range-name shop-pods
",
    repair: ("name shop-pods", "name pods"),
};

pub static TOO_FEW_ZONES: Rule = Rule {
    id: "too-few-zones",
    severity: Severity::Error,
    summary: "A cluster's subnets are all in one availability zone.",
    explanation: "EKS places its control plane's interfaces in at least two zones, and needs a subnet in each.",
    bad: "\
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AWSManagedControlPlane
spec:
  network:
    subnets:
      - { cidrBlock: 10.0.0.0/20, availabilityZone: eu-west-1a }
      - { cidrBlock: 10.0.16.0/20, availabilityZone: eu-west-1a }
",
    repair: ("16.0/20, availabilityZone: eu-west-1a", "16.0/20, availabilityZone: eu-west-1b"),
};
