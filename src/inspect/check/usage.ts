// What a team's objects take of the ResourceQuotas among the platform's manifests.
import { Team } from './team';
import { KubeObject } from '../../files';
import { indexOf } from '../../model/holdings';
import { groupOf } from '../../model/kube-object';
import { podLimits, podRequests, unitsTaken } from '../../model/pod-requests';
import { parseQuantity } from '../../model/quantity';
import { quotaKeyOf } from '../../model/quotas';
import { at, listAt, mapAt, textAt, textMapAt } from '../fields';
import { pluralOf } from '../live/kinds';
import { selectsLabels } from '../selectors';
import { PodSpec } from '../shapes';

/** One key of one quota. */
export interface Cap {
  readonly quota: string;
  readonly key: string;
  readonly hard: number;
}

export type Usage = ReadonlyMap<Cap, number>;

type Amounts = Array<[key: string, amount: number]>;

interface Quota {
  readonly namespace?: string;
  /** Its scopes, as a label selector on a pod's priority class. Undefined if it counts everything. */
  readonly scope?: object;
  readonly caps: ReadonlyMap<string, Cap>;
}

function quotaOf(object: KubeObject): Quota {
  const { name, namespace } = object.metadata;
  const matchExpressions = [
    ...listAt(object, 'spec', 'scopeSelector', 'matchExpressions').map((scope) => ({ ...mapAt(scope), key: at(scope, 'scopeName') })),
    ...listAt(object, 'spec', 'scopes').map((key) => ({ key, operator: 'Exists' })),
  ];
  const caps = Object.entries(textMapAt(object, 'spec', 'hard')).map(([key, hard]) => [key, { quota: name, key, hard: parseQuantity(hard) }] as const);
  return { namespace, scope: matchExpressions.length > 0 ? { matchExpressions } : undefined, caps: new Map(caps) };
}

function volumeClaim(claim: unknown): Amounts {
  const storage = parseQuantity(textAt(claim, 'spec', 'resources', 'requests', 'storage') || 0);
  return [['persistentvolumeclaims', 1], ['count/persistentvolumeclaims', 1], ['requests.storage', storage]];
}

function objectAmounts(object: KubeObject): Amounts {
  const [plural, group] = [pluralOf(object.kind), groupOf(object)];
  if (group !== '') {
    return [[`count/${plural}.${group}`, 1]];
  }
  if (object.kind === 'PersistentVolumeClaim') {
    return volumeClaim(object);
  }
  const type = object.kind === 'Service' ? textAt(object, 'spec', 'type') : '';
  const takesNodePorts = type === 'NodePort' || (type === 'LoadBalancer' && at(object, 'spec', 'allocateLoadBalancerNodePorts') !== false);
  return object.kind === 'Pod' ? [] : [
    [plural, 1],
    [`count/${plural}`, 1],
    ['services.loadbalancers', Number(type === 'LoadBalancer')],
    ['services.nodeports', takesNodePorts ? listAt(object, 'spec', 'ports').length : 0],
  ];
}

export class Quotas {
  private readonly quotas: readonly Quota[];

  constructor(private readonly team: Team) {
    this.quotas = team.output.objects.filter((object) => object.kind === 'ResourceQuota' && team.owns(object)).map(quotaOf);
  }

  /** What the object takes itself, without its pods. */
  public ofObject(object: KubeObject): Usage {
    return this.usage(object, objectAmounts(object), ({ scope }) => !scope);
  }

  /** What one pod of the workload takes. */
  public ofPod(workload: KubeObject, spec: PodSpec): Usage {
    const { defaultRequests, defaultLimits } = this.team.tenant;
    const keyed = (prefix: string, totals: Map<string, number>): Amounts => [...totals].map(([name, amount]) => [prefix + name, amount]);
    const amounts: Amounts = [
      ['pods', 1],
      ['count/pods', 1],
      ...keyed('requests.', podRequests(spec, defaultRequests)),
      // The server counts no limit of an extended resource.
      ...keyed('limits.', podLimits(spec, defaultLimits)).filter(([key]) => !key.includes('/')),
      ...this.claimedDevices(workload, spec),
      ...listAt(workload, 'spec', 'volumeClaimTemplates').flatMap(volumeClaim),
    ];
    const scopes: Record<string, string> = spec.priorityClassName ? { PriorityClass: spec.priorityClassName } : {};
    return this.usage(workload, amounts, ({ scope }) => !scope || selectsLabels(scope, scopes));
  }

  private claimedDevices(workload: KubeObject, spec: PodSpec): Amounts {
    const { model } = this.team.output;
    return this.team.routesIn(this.team.namespaceOf(workload)).flatMap((route) => {
      const pool = indexOf(model).pools.get(route.pool);
      return route.units.flatMap((unit): Amounts => (
        pool && unit.claimTemplate ? [[quotaKeyOf(model.settings, pool, unit), unitsTaken(spec, unit)]] : []
      ));
    });
  }

  private usage(object: KubeObject, amounts: Amounts, counts: (quota: Quota) => boolean): Usage {
    const usage = new Map<Cap, number>();
    for (const { caps } of this.quotas.filter((quota) => quota.namespace === this.team.namespaceOf(object) && counts(quota))) {
      for (const [key, amount] of amounts) {
        const cap = caps.get(key);
        if (cap && amount > 0) {
          usage.set(cap, (usage.get(cap) ?? 0) + amount);
        }
      }
    }
    return usage;
  }
}
