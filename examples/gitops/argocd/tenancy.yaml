apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: gpu-tenancy
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
  source:
    repoURL: https://git.example.com/platform/gpus.git
    targetRevision: main
    path: manifests
  syncPolicy:
    # Pruning is what takes a removed tenant's role bindings away.
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
    # The first sync fails until the operator's Application has made its namespace and CRDs.
    retry:
      limit: 10
      backoff:
        duration: 15s
        factor: 2
        maxDuration: 3m
