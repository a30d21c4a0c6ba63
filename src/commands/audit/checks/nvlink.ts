// Ways in which GPU memory can be mapped from another node, past every network policy.
import { classesOfClaim } from '../../../kube/claims';
import { allContainers } from '../../../kube/containers';
import { ObjectRef, refOf } from '../../../kube/object';
import { NVLINK } from '../../../nvidia/nvlink';
import { configSources } from '../../../readings/estate/configs';
import { configMapOf, pluginConfigs } from '../../../readings/estate/stack';
import { ClusterView } from '../../../readings/estate/view';
import { AuditFinding, finding } from '../findings';

const sharing = (object: ObjectRef, how: string, fix: string): AuditFinding =>
  finding(
    'nvlink-shared',
    [object],
    `${how}, so it can map GPU memory that another tenant's job in the rack exports`,
    fix,
  );

const OWN_DOMAINS = 'give each job a ComputeDomain of its own, with multiNodeNvLink on the pool';

export function* nvLinkFindings(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot } = view;
  for (const map of configSources(view).flatMap((source) => configMapOf(snapshot, source) ?? [])) {
    for (const [key, { config }] of pluginConfigs(map)) {
      if (config?.imex?.channelIDs?.length) {
        const how = `the device plugin's config ${key} gives every GPU pod the same IMEX channel`;
        yield sharing(refOf(map), how, `remove imex.channelIDs, and ${OWN_DOMAINS}`);
      }
    }
  }
  for (const daemonSet of snapshot.all('DaemonSet')) {
    const env = allContainers(daemonSet.spec?.template?.spec ?? {}).flatMap((container) => container.env ?? []);
    if (env.some(({ name, value }) => name === NVLINK.sharedMode.name && value === NVLINK.sharedMode.value)) {
      const how = 'under host-managed IMEX every pod of a ComputeDomain gets the same channel';
      yield sharing(refOf(daemonSet), how, "set the DRA driver's imex.mode to driverManaged");
    }
    if (env.some(({ name, value }) => name === NVLINK.pluginChannels && value)) {
      const how = 'the device plugin gives every GPU pod the same IMEX channel';
      yield sharing(refOf(daemonSet), how, `remove ${NVLINK.pluginChannels}, and ${OWN_DOMAINS}`);
    }
  }
  for (const claim of snapshot.all('ResourceClaim')) {
    const isDaemons = classesOfClaim(claim.spec).includes(NVLINK.daemonClass);
    if (isDaemons && view.gpuNamespaces.has(claim.metadata.namespace ?? 'default')) {
      const how = `a pod that claims ${NVLINK.daemonClass} can join any ComputeDomain`;
      yield sharing(refOf(claim), how, 'delete the claim, and let admission refuse the next');
    }
  }
}
