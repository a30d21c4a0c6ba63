apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: gpu-tenancy-guards
  namespace: flux-system
spec:
  dependsOn:
    - name: gpu-operator
  interval: 10m
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./manifests
  prune: true
  # Deleting this Kustomization must not open the cluster. It needs Flux 2.5.
  deletionPolicy: Orphan
  # No `wait`: it would make one object that is not Ready hold up the next stage.
  patches:
    # Keeps only the guards.
    - target:
        labelSelector: gpu-tenancy/stage!=guards
      patch: |
        $patch: delete
        apiVersion: v1
        kind: Any
        metadata:
          name: any
