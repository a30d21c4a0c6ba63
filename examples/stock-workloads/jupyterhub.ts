// A tenant for Zero to JupyterHub, and the Helm values that the chart needs there.
import { GpuCluster, GpuTenant, NetworkPeer, Port, WholeGpuPool } from 'cdk8s-gpu-tenancy';

/** Returns the chart's values. */
export function declareJupyterHub(cluster: GpuCluster, pool: WholeGpuPool): object {
  // Policies add up, so open traffic inside the tenant would let one user reach another's server.
  // The chart's own policies connect the proxy, the hub and the servers.
  const course = new GpuTenant(cluster, 'course', {
    adminGroups: ['course'],
    allowInternalTraffic: false,
    // The chart's image puller runs on every node of the pool, and takes no GPU.
    allowPodsWithoutDevices: true,
  });
  pool.grant(course, { gpus: 4 });
  // These paths apply to every pod of the tenant, including the users' servers.
  course.allowIngressFrom(NetworkPeer.namespace('ingress-nginx'), [Port.tcp(8000)]);
  course.allowEgressTo(NetworkPeer.apiServer(['10.0.0.1/32'])); // the hub starts the users' pods
  course.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);

  // The hub starts the users' pods, so `gpu-tenancy place` never sees them. `place --values` prints these fields too.
  const { nodeSelector, tolerations, resources, priorityClassName } = course.placement();
  // The chart's defaults for these and for allowedIngressPorts are wider than the paths above, and would be refused.
  const egressAllowRules = {
    cloudMetadataServer: false,
    dnsPortsCloudMetadataServer: false,
    dnsPortsKubeSystemNamespace: false,
    dnsPortsPrivateIPs: false,
    nonPrivateIPs: false,
    privateIPs: false,
  };
  return {
    hub: { networkPolicy: { egressAllowRules }, config: { KubeSpawner: { priority_class_name: priorityClassName } } },
    // A LoadBalancer would need allowLoadBalancers. Point an Ingress at the proxy instead.
    proxy: { service: { type: 'ClusterIP' }, chp: { networkPolicy: { egressAllowRules, allowedIngressPorts: [] } } },
    // It needs a ClusterRole, which a tenant's admin cannot create.
    scheduling: { userScheduler: { enabled: false } },
    singleuser: {
      // That init container is privileged. The tenant's network policy closes the metadata address instead.
      cloudMetadata: { blockWithIptables: false },
      networkPolicy: { egressAllowRules },
      nodeSelector,
      extraTolerations: tolerations,
      extraResource: { limits: resources.limits, guarantees: resources.requests },
    },
  };
}
