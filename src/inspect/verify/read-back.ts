// A probe tries one request, and a full quota or another cap may answer it first. So what admission reads is compared as well.
import { ProbeResult } from './results';
import { render } from '../../manifests/render';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { ClusterModel, TenantModel } from '../../model/types';
import { driftFrom } from '../conformance';
import { Kubectl } from '../live/kubectl';
import { listAll, ListError } from '../live/list';
import { describeRef } from '../references';

const RULE_OF_KIND = { Namespace: 'foreign-pool', ResourceQuota: 'quota' } as const;

/** This can fail a rule, but never passes one. */
export async function readBack(kubectl: Kubectl, model: ClusterModel, tenants: readonly TenantModel[]): Promise<ProbeResult[]> {
  const about = { probe: 'read-back', title: 'compare what admission reads with the declaration' };
  const live: KubeObject[] = [];
  const results: ProbeResult[] = [];
  const read: Array<keyof typeof RULE_OF_KIND> = [];
  for (const kind of ['Namespace', 'ResourceQuota'] as const) {
    try {
      live.push(...await listAll(kubectl, kind));
      read.push(kind);
    } catch (error) {
      if (!(error instanceof ListError)) {
        throw error;
      }
      results.push({ ...about, rule: RULE_OF_KIND[kind], status: 'unknown', detail: error.message });
    }
  }

  const chosen = new Set(tenants.map(({ name }) => name));
  const differences = driftFrom({ model, objects: render(model).map(({ object }) => object) }, live);
  for (const { object, effect, problem, promise } of differences) {
    const kind = read.find((candidate) => candidate === object.kind);
    const namespace = object.namespace ?? object.name;
    const tenant = indexOf(model).tenantsByNamespace.get(namespace)?.name;
    // Pod Security has probes of its own, and audit reports how the objects are delivered.
    if (kind && tenant && chosen.has(tenant) && effect === 'looser' && ['admission', 'quota'].includes(promise)) {
      results.push({ ...about, rule: RULE_OF_KIND[kind], tenant, namespace, status: 'fail', detail: `${describeRef(object)} ${problem}` });
    }
  }
  return results;
}
