import { ifNvidia } from '../../hardware/vendors';
import { NVIDIA } from '../../nvidia/names';
import { about, ModelFinding } from '../findings';
import { toleratedTaints } from '../membership';
import { NODE_LOCAL_DNS } from '../names';
import { keyInDomains } from '../syntax';
import { ClusterModel, ClusterSettings, PoolModel } from '../types';

/** What a cloud or a cluster add-on needs, where the declaration shows that it is in use. */
export function* platformFindings({ settings, pools }: ClusterModel): Iterable<ModelFinding> {
  for (const pool of pools) {
    yield* undeclaredGke(settings, pool);
    if (settings.gpuStack === 'EXTERNAL' && pool.division.kind === 'mps') {
      yield about(
        'pool',
        pool,
        'mps-needs-host-ipc',
        "GKE's MPS serves only pods with hostIPC, which no tenant may set; " +
          "use time-slicing or MIG there, or acknowledge this if your stack runs NVIDIA's own device plugin",
      );
    }
  }
  const addresses = settings.dns.flatMap(({ peer }) => (peer.kind === 'cidr' ? [peer.cidr] : []));
  if (addresses.length === 1 && addresses[0] === NODE_LOCAL_DNS) {
    yield about(
      'cluster',
      settings,
      'dns-address-closed',
      "under kube-proxy's iptables mode NodeLocal DNSCache answers on the kube-dns Service's address, " +
        'which is closed; ' +
        'pass it to NetworkPeer.nodeLocalDns, or acknowledge this if pods use 169.254.20.10 or Cilium redirects them',
    );
  }
}

function* undeclaredGke(settings: ClusterSettings, pool: PoolModel): Iterable<ModelFinding> {
  if (settings.gke || !ifNvidia(pool.gpu) || pool.nodes.kind !== 'existing') {
    return;
  }
  const label = Object.keys(pool.nodes.labels).find((key) => keyInDomains(key, 'cloud.google.com'));
  const toleratesGke = toleratedTaints(settings, pool).some(({ key }) => key === NVIDIA.gpu);
  if (label !== undefined && (settings.gpuStack === 'OPERATOR' || !toleratesGke)) {
    const need = toleratesGke ? 'the GPU Operator needs other values' : `GPU nodes get the taint ${NVIDIA.gpu}`;
    yield about(
      'pool',
      pool,
      'gke-not-declared',
      `its label ${label} is GKE's, where ${need}; set gke: true on the cluster`,
    );
  }
}
