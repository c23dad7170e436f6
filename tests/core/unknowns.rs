//! An unknown keeps its cause from where it arises to the note that names it.

use crate::support::*;

/// The message of the only finding, which is a note on an unchecked value.
#[track_caller]
fn note(files: &[(&str, &str)]) -> String {
    let vetted = vet_files(files);
    let [only] = vetted.findings() else { panic!("not one finding: {:#?}", vetted.findings()) };
    assert_eq!(only["rule"], "unchecked-value");
    text(&only["message"]).into()
}

#[track_caller]
fn assert_cause(files: &[(&str, &str)], cause: &str) {
    let note = note(files);
    assert!(note.contains(cause), "{note}");
}

#[test]
fn what_the_user_wrote_is_a_template_or_a_secret() {
    for (pods, cause) in [("${PODS}", "depends on a template"), ("op://lab/net/pods", "depends on a secret")] {
        assert_cause(&[("kubeadm.yaml", &kubeadm(pods, "10.96.0.0/12"))], cause);
    }
}

#[test]
fn text_that_is_spelt_like_a_reference_is_only_a_template() {
    assert_cause(&[("kubeadm.yaml", &kubeadm("${(aws_vpc.main).id}", "10.96.0.0/12"))], "depends on a template");
}

#[test]
fn a_script_says_why_a_word_is_unknown() {
    for (pods, cause) in [
        ("$PODS", "depends on `PODS`, which nothing in sight defines"),
        ("10.$(hostname).0.0/16", "is only known at run time"),
    ] {
        assert_cause(&[("up.sh", &format!("kubeadm init --pod-network-cidr={pods}\n"))], cause);
    }
}

#[test]
fn a_cause_reaches_a_document_that_is_read_from_filled_in_text() {
    let config = kubeadm("$(pod-range)", "10.96.0.0/12");
    let script = format!("cat > kubeadm.yaml <<EOF\n{config}\nEOF\nkubeadm init --config kubeadm.yaml\n");
    assert_cause(&[("up.sh", &script)], "is only known at run time");
}

#[test]
fn terraform_passes_a_cause_on_through_what_is_worked_out_from_it() {
    for (range, cause) in [
        ("var.range", "`var.range` has no value in sight"),
        ("cidrsubnet(var.range, 4, 1)", "depends on `var.range`, which has no value in sight"),
        ("\"${data.external.site.result.prefix}.0.0/16\"", "depends on `data.external.site.result.prefix`"),
        ("trimspace(file(\"range.txt\"))", "is not in the input"),
        ("uuid()", "netvet does not evaluate"),
    ] {
        let root = format!(
            "variable \"range\" {{}}\ndata \"external\" \"site\" {{}}\nresource \"aws_vpc\" \"main\" {{\n  cidr_block = {range}\n}}\n"
        );
        assert_cause(&[("main.tf", &root)], cause);
    }
}

#[test]
fn flux_tells_a_secret_from_a_source_that_is_out_of_sight() {
    let kustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  \
        path: ./apps\n  sourceRef: {kind: GitRepository, name: flux-system}\n  \
        postBuild: {substituteFrom: [{kind: Secret, name: site}]}\n";
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: site}\ndata: {LAN: MTAuMC4wLjAvMjQ=}\n";
    let pool = metallb("lan", "\"${LAN}\"");
    let files = [("flux/apps.yaml", kustomization), ("apps/pool.yaml", &pool), ("flux/site.yaml", secret)];
    assert_cause(&files, "depends on a secret");
    assert_cause(&files[..2], "is not in the input");
}
