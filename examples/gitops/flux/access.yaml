apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: gpu-tenancy-access
  namespace: flux-system
spec:
  dependsOn:
    - name: gpu-tenancy-guards
  interval: 10m
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./manifests
  prune: true
  # Deleting this Kustomization must not open the cluster. It needs Flux 2.5.
  deletionPolicy: Orphan
  # No `wait`: while Flux waits for a NodePool or Node that is not Ready, it applies no later commit.
  patches:
    # Keeps the rest, with any objects of your own.
    - target:
        labelSelector: gpu-tenancy/stage=guards
      patch: |
        $patch: delete
        apiVersion: v1
        kind: Any
        metadata:
          name: any
