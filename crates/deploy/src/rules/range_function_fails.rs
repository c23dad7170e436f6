use netvet_base::finding::{Example, Rule, Severity};

pub static RANGE_FUNCTION_FAILS: Rule = Rule {
    id: "range-function-fails",
    severity: Severity::Error,
    summary: "`cidrsubnet`, `cidrsubnets` or `cidrhost` asks for more than its range holds, or is given no range.",
    explanation: "Terraform stops before it plans anything. It often follows from a range that was made smaller.",
    example: Example::Text {
        bad: "\
resource \"aws_vpc\" \"main\" {
  cidr_block = \"10.40.0.0/24\"
}

resource \"helm_release\" \"app\" {
  chart  = \"app\"
  values = [yamlencode({ database = cidrhost(aws_vpc.main.cidr_block, 300) })]
}
",
        repair: ("300", "30"),
    },
};
