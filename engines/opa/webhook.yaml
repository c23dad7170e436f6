# An example. Replace OPA_ADDRESS with the OPA server's host and port, and CA_BUNDLE with its
# certificate authority in base64.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: netvet
webhooks:
  - name: netvet.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      url: https://OPA_ADDRESS/v0/data/netvet/admission/review
      caBundle: CA_BUNDLE
    namespaceSelector:
      matchExpressions:
        - { key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, opa] }
    rules:
      - apiGroups: [""]
        apiVersions: ["*"]
        resources: [services]
        operations: [CREATE, UPDATE]
      - apiGroups: [networking.k8s.io, networking.x-k8s.io]
        apiVersions: ["*"]
        resources: [servicecidrs, clustercidrs, networkpolicies]
        operations: [CREATE, UPDATE]
      - apiGroups: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io]
        apiVersions: ["*"]
        resources: [clusters, kubeadmcontrolplanes]
        operations: [CREATE, UPDATE]
      - apiGroups: [metallb.io, crd.projectcalico.org, cilium.io]
        apiVersions: ["*"]
        resources: [ipaddresspools, ippools, ciliumloadbalancerippools, ciliumpodippools]
        operations: [CREATE, UPDATE]
