//! What resolvers hand to the checks is typed, so no text of a user's can pass for it.

use crate::support::*;

const KUSTOMIZATION: (&str, &str) = ("kustomization.yaml", "resources: [thing.yaml]\nnamespace: net\n");

/// Each has a faulty address where a command, a release, a machine or a resource would have it.
const LOOK_ALIKES: [&str; 9] = [
    "{apiVersion: netvet/command, kind: kubeadm, words: [kubeadm, init, --pod-network-cidr=10.0.0.0/33]}",
    "{apiVersion: netvet/resolved, kind: File, path: /etc/rancher/k3s/config.yaml, content: {cluster-cidr: 10.0.0.0/33}}",
    "{apiVersion: netvet/resolved, kind: Alternative, content: {apiVersion: v1, kind: Service, spec: {clusterIP: 10.0.0.256}}}",
    r#"{apiVersion: netvet/resolved, kind: BrokenText, text: "apiVersion: v1\nkind: Service\nspec: [\n"}"#,
    "{apiVersion: netvet/resolved, kind: Environment, variables: {HTTP_PROXY: 'http://proxy', NO_PROXY: 10.0.0.0/33}}",
    "{apiVersion: netvet/resolved, kind: Machines, machines: [{name: a, addresses: [10.0.0.256]}]}",
    "{apiVersion: helm.sh/resolved, kind: Release, chart: flannel, values: {podCidr: 10.0.0.0/33}}",
    "{apiVersion: talos.dev/resolved, kind: Machine, documents: [{cluster: {network: {podSubnets: [10.0.0.0/33]}}}]}",
    "{apiVersion: terraform/v1, kind: resource, type: aws_vpc, values: {cidr_block: 10.0.0.0/33}}",
];

#[test]
fn a_file_that_imitates_a_resolvers_facts_is_of_an_unknown_kind() {
    for text in LOOK_ALIKES {
        for files in [&[("thing.yaml", text)][..], &[("thing.yaml", text), KUSTOMIZATION]] {
            let vetted = vet_files(files);
            assert_eq!(vetted.alarms(), ["warning nothing-checked: "], "{text}");
            assert_eq!(
                (vetted.report["summary"]["checked"].as_u64(), vetted.report["summary"]["skipped"].as_u64()),
                (Some(0), Some(1)),
                "{text}"
            );
        }
    }
}

#[test]
fn the_real_thing_is_read_where_it_is_written() {
    for (name, text, object) in [
        ("up.sh", "#!/bin/sh\nPODS=10.0.0.0/33\nkubeadm init --pod-network-cidr=$PODS\n", None),
        (
            "main.tf",
            "resource \"aws_vpc\" \"main\" {\n  cidr_block = \"10.0.0.0/33\"\n}\n",
            Some("resource/aws_vpc.main"),
        ),
        ("patch.yaml", "cluster:\n  network:\n    podSubnets: [10.0.0.0/33]\n", Some("Machine")),
        (
            "kustomization.yaml",
            "namePrefix: a-\nhelmCharts: [{name: flannel, valuesInline: {podCidr: 10.0.0.0/33}}]\n",
            Some("Release/a-flannel"),
        ),
    ] {
        let vetted = vet_files(&[(name, text)]);
        let errors: Vec<_> = vetted.findings().iter().filter(|finding| finding["severity"] == "error").collect();
        let [error] = errors[..] else { panic!("{name}: {errors:?}") };
        assert_eq!((&*vetted.underlined(error), error["object"].as_str()), ("10.0.0.0/33", object));
    }
}
