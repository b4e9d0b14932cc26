# What gosql needs in one namespace: kubectl apply -n NAMESPACE -f deploy/rbac.yaml
#
# A driver's pod uses the service account. Bind the same role to whoever runs gosql submit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gosql
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gosql
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, delete, deletecollection]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, delete]
  # In cluster mode, gosql submit sends the program to the driver's pod this way.
  - apiGroups: [""]
    resources: [pods/attach]
    verbs: [create, get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gosql
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gosql
subjects:
  - kind: ServiceAccount
    name: gosql
