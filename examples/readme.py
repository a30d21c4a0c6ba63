# The README's declaration in Python. It writes the same bytes.
from cdk8s import App
from cdk8s_gpu_tenancy import GpuCluster, GpuModel, GpuTenant, IsolatedGpuTenant, MigPartitionedPool, Nodes, SharedTimeSlicedPool

app = App()
cluster = GpuCluster(app, "prod", kubernetes_version="1.34")

IsolatedGpuTenant(
    cluster,
    "fraud",
    admin_groups=["fraud-ml"],
    gpu=GpuModel.H100_80_GB,
    gpus_per_node=8,
    nodes=Nodes.named(["h100-1", "h100-2"]),
)

inference = MigPartitionedPool(
    cluster,
    "inference",
    gpu=GpuModel.A100_80_GB,
    gpus_per_node=4,
    nodes=Nodes.named(["a100-1"]),
    slices={"3g.40gb": 1, "2g.20gb": 1, "1g.10gb": 2},
)
dev = SharedTimeSlicedPool(cluster, "dev", gpu=GpuModel.L4, gpus_per_node=2, nodes=Nodes.provisioned(3), replicas=4)

search = GpuTenant(cluster, "search", admin_groups=["search"], trust_domain="staff")
inference.grant(search, slices={"1g.10gb": 4})
dev.grant(search, shares=8)

app.synth()
