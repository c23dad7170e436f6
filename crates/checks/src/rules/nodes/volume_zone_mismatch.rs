use netvet_base::finding::{Example, Rule, Severity};

pub static VOLUME_ZONE_MISMATCH: Rule = Rule {
    id: "volume-zone-mismatch",
    severity: Severity::Warning,
    summary: "A volume's node affinity contradicts its zone or region label.",
    explanation: "The scheduler honours both, so a pod that claims the volume stays pending or lands where the disk \
        is not.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data
  labels:
    topology.kubernetes.io/zone: north-a
spec:
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - { key: topology.kubernetes.io/zone, operator: In, values: [north-b] }
",
        repair: ("north-b", "north-a"),
    },
};
