use netvet_base::finding::{Example, Rule, Severity};

pub static UNFILLED_VARIABLE: Rule = Rule {
    id: "unfilled-variable",
    severity: Severity::Warning,
    summary: "Flux does not fill in the variable that stands for an address.",
    explanation: "No source of the Kustomization defines the variable, so Flux puts nothing in its place; or it is not \
        written as `${NAME}`, or the Kustomization has no `postBuild`, so Flux leaves it as it is. \
        The keys of an encrypted Secret count. Where a source is out \
        of sight, only a near miss of a name that nothing uses is reported. It is an error for a pool, a pod range or \
        a Service's address, if nothing out of sight could define the variable.",
    example: Example::Files {
        bad: &[
            (
                "flux/apps.yaml",
                "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
spec:
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild:
    substitute:
      WEB_ADDR: 192.168.10.25
",
            ),
            (
                "apps/web.yaml",
                "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: LoadBalancer
  loadBalancerIP: ${WEB_ADDRESS}
",
            ),
        ],
        repair: ("WEB_ADDRESS", "WEB_ADDR"),
    },
};
