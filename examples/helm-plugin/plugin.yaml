# Makes `gpu-tenancy place` a post-renderer of Helm 4:
#   helm plugin install ./helm-plugin
#   helm install llm ./chart --namespace search --post-renderer gpu-tenancy \
#     --post-renderer-args={--against=dist,--namespace=search}
apiVersion: v1
type: postrenderer/v1
name: gpu-tenancy
version: 1.0.0
runtime: subprocess
runtimeConfig: { platformCommand: [{ command: gpu-tenancy, args: [place, "-"] }] }
