// What a team's objects take of the ResourceQuotas among the platform's manifests.
import { unitsTaken } from './routes';
import { Team } from './team';
import { ReadTemplate } from './templates';
import { withPodDefaults } from '../kube/as-stored';
import { isOfKind } from '../kube/decode';
import { Typed } from '../kube/kinds';
import { ContainerRange, containerRangeOf } from '../kube/limit-range';
import { KubeObject } from '../kube/object';
import { objectCharges, volumeClaimCharges } from '../kube/object-charges';
import { ObjectSet } from '../kube/object-set';
import { Charges, inScopes, limitsOf, podCharges, Scope, scopesOf, traitsOf } from '../kube/quota';
import { PodSpec } from '../kube/shapes/pods';
import { indexOf } from '../model/holdings';
import { quotaKeyOf } from '../model/quotas';
import { memoizeText } from '../util/collections';

/** One key of one quota. */
export interface Cap {
  readonly quota: string;
  readonly key: string;
  readonly hard: number;
}

export type Usage = ReadonlyMap<Cap, number>;

/** What an object, or one of its templates, takes. */
export interface Demand {
  readonly object: KubeObject;
  /** Undefined for what the object takes itself. */
  readonly template?: ReadTemplate;
  /** Of each replica. */
  readonly usage: Usage;
  readonly replicas: number;
}

interface Quota {
  readonly scopes: readonly Scope[];
  readonly caps: ReadonlyMap<string, Cap>;
}

function withCaps(quota: Typed<'ResourceQuota'>): Quota {
  const caps = [...limitsOf(quota)].map(([key, hard]) => ({ quota: quota.metadata.name, key, hard }));
  return { scopes: scopesOf(quota), caps: new Map(caps.map((cap) => [cap.key, cap])) };
}

export class Quotas {
  /** The platform's quotas, limit ranges, queues and RuntimeClasses. Nothing is counted for the `malformed` ones. */
  public readonly platform: ObjectSet;
  private readonly byNamespace: ReadonlyMap<string, readonly Quota[]>;
  private readonly ranges = memoizeText((namespace) =>
    containerRangeOf(this.platform.inNamespace('LimitRange', namespace)),
  );

  constructor(private readonly team: Team) {
    const matters = (object: KubeObject): boolean =>
      ['RuntimeClass', 'ClusterQueue'].includes(object.kind) ||
      (['ResourceQuota', 'LimitRange', 'LocalQueue'].includes(object.kind) && team.owns(object));
    this.platform = new ObjectSet(team.output.objects.filter(matters));
    const quotasIn = (namespace: string): Quota[] =>
      this.platform.inNamespace('ResourceQuota', namespace).map(withCaps);
    this.byNamespace = new Map(team.tenant.namespaces.map((namespace) => [namespace, quotasIn(namespace)]));
  }

  public rangeFor(object: KubeObject): ContainerRange {
    return this.ranges(this.team.namespaceOf(object));
  }

  /** What the object takes itself, without its pods. */
  public ofObject(object: KubeObject): Demand {
    const charges = objectCharges(object);
    return { object, usage: this.usage(object, (scopes) => (scopes.length === 0 ? charges : [])), replicas: 1 };
  }

  /** @param written the spec of the template's pods, once they are placed or admitted */
  public ofPods(template: ReadTemplate, written: PodSpec, replicas = template.replicas): Demand {
    const { workload } = template;
    const { output } = this.team;
    const spec = withPodDefaults(written, {
      priorityClass: output.model.settings.defaultPriorityClass,
      runtimeClassNamed: (name) => this.platform.get('RuntimeClass', name),
    });
    const defaults = this.rangeFor(workload);
    const traits = traitsOf(spec, defaults);
    const ofPod = podCharges(spec, defaults);
    // The claims that are made for a pod are objects of their own, which are in no scope.
    const withClaims = [...ofPod, ...this.claimedDevices(workload, spec), ...claimedVolumes(workload)];
    const usage = this.usage(workload, (scopes) => {
      if (scopes.length === 0) {
        return withClaims;
      }
      return inScopes(scopes, traits) ? ofPod : [];
    });
    return { object: workload, template, usage, replicas };
  }

  private claimedDevices(workload: KubeObject, spec: PodSpec): Charges {
    const { model } = this.team.output;
    return this.team.routesIn(this.team.namespaceOf(workload)).flatMap((route) => {
      const pool = indexOf(model).pools.get(route.pool);
      return route.units.flatMap((unit): Charges =>
        pool && unit.claimTemplate ? [[quotaKeyOf(model.settings, pool, unit), unitsTaken(spec, unit)]] : [],
      );
    });
  }

  private usage(object: KubeObject, chargesUnder: (scopes: readonly Scope[]) => Charges): Usage {
    const usage = new Map<Cap, number>();
    for (const { scopes, caps } of this.byNamespace.get(this.team.namespaceOf(object)) ?? []) {
      for (const [key, amount] of chargesUnder(scopes)) {
        const cap = caps.get(key);
        if (cap && amount > 0) {
          usage.set(cap, (usage.get(cap) ?? 0) + amount);
        }
      }
    }
    return usage;
  }
}

function claimedVolumes(workload: KubeObject): Charges {
  const claims = isOfKind(workload, 'StatefulSet') ? workload.spec?.volumeClaimTemplates : undefined;
  return claims?.flatMap(volumeClaimCharges) ?? [];
}
