// A probe tries one request, and a full quota or another cap may answer it first. So what admission reads is compared
// as well.
import { Kubectl } from '../../kube/live/kubectl';
import { listAll, ListError } from '../../kube/live/list';
import { KubeObject } from '../../kube/object';
import { indexOf } from '../../model/holdings';
import { ClusterModel, TenantModel } from '../../model/types';
import { driftFrom } from '../../readings/conformance';
import { sentenceOf } from '../../readings/conformance/wording';
import { ProbeResult } from '../../readings/proof/results';
import { renderAsWritten } from '../../releases';

const RULE_OF_KIND = { Namespace: 'foreign-pool', ResourceQuota: 'quota' } as const;

/** This can fail a rule, but never passes one. */
export async function readBack(
  kubectl: Kubectl,
  model: ClusterModel,
  tenants: readonly TenantModel[],
): Promise<ProbeResult[]> {
  const about = { probe: 'read-back', title: 'compare what admission reads with the declaration' };
  const live: KubeObject[] = [];
  const results: ProbeResult[] = [];
  const read: Array<keyof typeof RULE_OF_KIND> = [];
  for (const kind of ['Namespace', 'ResourceQuota'] as const) {
    try {
      live.push(...(await listAll(kubectl, kind)));
      read.push(kind);
    } catch (error) {
      if (!(error instanceof ListError)) {
        throw error;
      }
      results.push({ ...about, rule: RULE_OF_KIND[kind], status: 'unknown', detail: error.message });
    }
  }

  const chosen = new Set(tenants.map(({ name }) => name));
  const differences = driftFrom({ model, objects: renderAsWritten(model).map(({ object }) => object) }, live);
  for (const difference of differences) {
    const { object, effect, promise } = difference;
    const kind = read.find((candidate) => candidate === object.kind);
    const namespace = object.namespace ?? object.name;
    const tenant = indexOf(model).tenantsByNamespace.get(namespace)?.name;
    // Pod Security has probes of its own, and audit reports how the objects are delivered.
    if (kind && tenant && chosen.has(tenant) && effect === 'looser' && ['admission', 'quota'].includes(promise)) {
      results.push({
        ...about,
        rule: RULE_OF_KIND[kind],
        tenant,
        namespace,
        status: 'fail',
        detail: sentenceOf(difference),
      });
    }
  }
  return results;
}
