import { vendorOf } from '../../hardware/vendors';
import { describeTaint } from '../../kube/taints';
import { about, ModelFinding } from '../findings';
import { nodeTaints } from '../membership';
import { ClusterModel } from '../types';
import { declaredNonGpus, otherVendorsResources } from '../units';

/** What the pools of cards that are not NVIDIA's need, and rule out. */
export function* vendorFindings(model: ClusterModel): Iterable<ModelFinding> {
  const { settings, pools, tenants } = model;
  const resources = otherVendorsResources(model);
  for (const pool of pools) {
    const resource = pool.gpu?.resource;
    const taints = resource && pool.nodes.kind !== 'existing' ? nodeTaints(settings, pool) : [];
    if (taints.length > 0) {
      yield about(
        'pool',
        pool,
        'stack-not-configured',
        `its nodes get the taint ${taints.map(describeTaint).join(' and ')}, and nothing here configures ` +
          `the stack of ${resource}; have its driver, device plugin and exporter tolerate that, ` +
          'then acknowledge this',
      );
    }
    if (resource && declaredNonGpus(model).includes(resource)) {
      const message = `its cards are ${resource}, which is also among the extraResources or unrationedResources`;
      yield about('pool', pool, 'name-collision', `${message}; remove it there`);
    }
  }
  const opens = (name: string): boolean => resources.some((resource) => vendorOf(resource)?.runtimeClasses.test(name));
  const openedBy = (name: string): string =>
    `the runtime class '${name}' gives a container every card that its image names; remove it`;
  for (const name of settings.runtimeClasses.filter(opens)) {
    yield about('cluster', settings, 'reserved-name', openedBy(name));
  }
  for (const tenant of resources.length > 0 ? tenants : []) {
    for (const name of [...tenant.allowed.runtimeClasses, tenant.runtimeClass ?? ''].filter(opens)) {
      yield about('tenant', tenant, 'reserved-name', openedBy(name));
    }
    for (const resource of tenant.allowed.accelerators.filter((name) => resources.includes(name))) {
      const message = `its allowedAccelerators has ${resource}, which a pool offers; remove it, and grant the pool`;
      yield about('tenant', tenant, 'reserved-name', message);
    }
  }
}
