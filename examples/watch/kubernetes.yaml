# Set the image, the stack and the role. Then give Pulumi its backend's settings:
#
#   kubectl -n kube-route53 create secret generic pulumi --from-literal=PULUMI_ACCESS_TOKEN=...
apiVersion: v1
kind: Namespace
metadata:
  name: kube-route53
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: watcher
  namespace: kube-route53
  annotations:
    # A role with iam-policy.json.
    eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/kube-route53
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-route53
rules:
  # The kinds of `discover.kinds`, and the Nodes behind NodePort Services.
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [services, nodes]
    verbs: [list, watch]
  # Its UID tells this cluster from any other.
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  # An Event on each Ingress and Service says what became of its hosts. The watcher also works without this rule.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-route53
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-route53
subjects:
  - kind: ServiceAccount
    name: watcher
    namespace: kube-route53
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: watcher
  namespace: kube-route53
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-route53
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kube-route53
    spec:
      serviceAccountName: watcher
      # A run that is killed may leave the stack locked.
      terminationGracePeriodSeconds: 600
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: watcher
          image: registry.example.com/dns-watcher:1
          args: ["--stack", "acme/watch/prod", "--listen", ":8080"]
          envFrom:
            - secretRef:
                name: pulumi
          ports:
            - name: status
              containerPort: 8080
          startupProbe:
            httpGet: { path: /healthz, port: status }
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /healthz, port: status }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: status }
            timeoutSeconds: 10
          resources:
            requests: { cpu: 500m, memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
