use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_VALUE: Rule = Rule {
    id: "invalid-value",
    severity: Severity::Error,
    summary: "A value is not one that its field takes.",
    explanation: "A keyword in the wrong letter case, a number out of bounds, a repeat, or a string or list of the \
        wrong length.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  ipFamilies: [ipv4]
",
        repair: ("ipv4", "IPv4"),
    },
};
