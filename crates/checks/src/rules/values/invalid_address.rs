use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_ADDRESS: Rule = Rule {
    id: "invalid-address",
    severity: Severity::Error,
    summary: "A value is not one bare IP address.",
    explanation: "A name, port, prefix length, zone or brackets make it something else. Where the component only \
        drops the value, this is a warning.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  clusterIP: 10.96.0.20/32
",
        repair: ("/32", ""),
    },
};
