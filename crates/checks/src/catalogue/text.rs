//! Faults in the text itself, and what could not be checked.

use netvet_base::finding::{Rule, Severity};
use netvet_deploy::rules::{INCLUDE_CYCLE, SYNTAX_ERROR, UNCHECKED_VALUE};

pub(super) static RULES: &[&Rule] = &[
    &SYNTAX_ERROR,
    &STRAY_CHARACTER,
    &UNQUOTED_IPV6,
    &WRONG_TYPE,
    &LOST_KEY,
    &INCLUDE_CYCLE,
    &UNCHECKED_VALUE,
    &UNREAD_ADDRESSING,
    &NOTHING_CHECKED,
];

pub static STRAY_CHARACTER: Rule = Rule {
    id: "stray-character",
    severity: Severity::Error,
    summary: "A typographic quote, no-break space or invisible character stands in for a plain one.",
    explanation: "Chats and word processors put these in. YAML takes them for part of a key or value, which then \
        means something else.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: “10.244.0.0/16”
",
    repair: ("“10.244.0.0/16”", "\"10.244.0.0/16\""),
};

pub static UNQUOTED_IPV6: Rule = Rule {
    id: "unquoted-ipv6",
    severity: Severity::Error,
    summary: "YAML reads an unquoted IPv6 value as something else.",
    explanation: "A value that starts with a bracket is a list, and one that ends in a colon is a key. To Ansible, \
        decimal digits and colons can be a number in base 60.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controlPlaneEndpoint: [fd00::10]:6443
",
    repair: ("[fd00::10]:6443", "\"[fd00::10]:6443\""),
};

pub static WRONG_TYPE: Rule = Rule {
    id: "wrong-type",
    severity: Severity::Error,
    summary: "A value is of the wrong YAML type.",
    explanation: "A list where one string is expected, a quoted number, or an unquoted one where a string is \
        expected. In an INI inventory, `false` is a string, and so counts as true.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: [10.244.0.0/16]
",
    repair: ("[10.244.0.0/16]", "10.244.0.0/16"),
};

pub static LOST_KEY: Rule = Rule {
    id: "lost-key",
    severity: Severity::Warning,
    summary: "A network key is misspelt, misplaced, invented, superseded or repeated.",
    explanation: "Its value never takes effect. Many installers skip such a key with a log line at most, and build \
        the cluster on a default.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubset: 10.244.0.0/16
",
    repair: ("podSubset", "podSubnet"),
};

pub static UNREAD_ADDRESSING: Rule = Rule {
    id: "unread-addressing",
    severity: Severity::Warning,
    summary: "A file seems to set a cluster's ranges, and was not read.",
    explanation: "It has a range under a key that speaks of pods, services or the cluster, in a form that netvet does \
        not know. Nothing was checked against that range. It is a note if some other file gives a cluster's ranges.",
    bad: "\
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: installer.example.com/v1
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
",
    repair: ("installer.example.com/v1", "kubeadm.k8s.io/v1beta4"),
};

pub static NOTHING_CHECKED: Rule = Rule {
    id: "nothing-checked",
    severity: Severity::Warning,
    summary: "The input holds no document that netvet knows.",
    explanation: "An empty report would look like a clean one. Check the path, and that the document has its \
        `apiVersion` and `kind`.",
    bad: "\
kind: ClusterConfiguration
",
    repair: ("kind:", "apiVersion: kubeadm.k8s.io/v1beta4\nkind:"),
};
