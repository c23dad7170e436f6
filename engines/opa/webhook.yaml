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
      - apiGroups: [networking.k8s.io]
        apiVersions: ["*"]
        resources: [servicecidrs, networkpolicies]
        operations: [CREATE, UPDATE]
      - apiGroups: [networking.x-k8s.io]
        apiVersions: ["*"]
        resources: [clustercidrs]
        operations: [CREATE, UPDATE]
      - apiGroups: [cluster.x-k8s.io]
        apiVersions: ["*"]
        resources: [clusters]
        operations: [CREATE, UPDATE]
      - apiGroups: [controlplane.cluster.x-k8s.io]
        apiVersions: ["*"]
        resources: [kubeadmcontrolplanes]
        operations: [CREATE, UPDATE]
      - apiGroups: [metallb.io]
        apiVersions: ["*"]
        resources: [ipaddresspools]
        operations: [CREATE, UPDATE]
      - apiGroups: [crd.projectcalico.org]
        apiVersions: ["*"]
        resources: [ippools]
        operations: [CREATE, UPDATE]
      - apiGroups: [cilium.io]
        apiVersions: ["*"]
        resources: [ciliumloadbalancerippools, ciliumpodippools]
        operations: [CREATE, UPDATE]
