// What each running pod would meet if every staged control were enforced.
import { Recreation } from './recreation';
import { Typed } from '../../../kube/kinds';
import { Counts } from '../../../kube/object';
import { podCharges } from '../../../kube/quota';
import { asDeclaredIn } from '../../../model/environments';
import { indexOf } from '../../../model/holdings';
import { stagedControls } from '../../../model/posture';
import { ClusterModel } from '../../../model/types';
import { Synthesized, synthesizedLike } from '../../../releases/synthesized';
import { sum } from '../../../util/collections';
import { RecentAnswers } from '../../../util/compare';
import { Refusal } from '../../../workloads/admit';
import { PodFacts } from '../snapshot/pods';

interface Prospect {
  readonly refusals: readonly Refusal[];
  /** What it would take of a quota, once the tenant's LimitRange has filled in what a container leaves out. */
  readonly charges: Counts;
}

export class Readiness {
  /** Undefined for a declaration with nothing staged. */
  public static of(output: Synthesized): Readiness | undefined {
    const { model } = output;
    const isStaged =
      model.settings.enforcement !== 'DENY' ||
      model.pools.some(({ tainted }) => !tainted) ||
      model.tenants.some((tenant) => stagedControls(tenant).length > 0);
    return isStaged ? new Readiness(output) : undefined;
  }

  public readonly declared: ClusterModel;
  /** The declaration with every control enforced, but for the pools' taints. */
  public readonly enforced: ClusterModel;
  public readonly recreation: Recreation;
  private readonly prospects = new Map<string, Prospect>();
  /** Replicas are neighbours, and keep one copy. */
  private readonly sharedCharges = new RecentAnswers(4, (charges: Counts) => charges);

  private constructor(output: Synthesized) {
    const declared = output.model;
    const { settings, tenants } = declared;
    // A cluster that is too old for the policies has none to run.
    const admission = settings.enforcement === 'OFF' ? 'OFF' : 'DENY';
    const enforcement = { admission, podSecurity: 'DENY', network: true, quota: true } as const;
    const model: ClusterModel = {
      ...declared,
      settings: { ...settings, enforcement: admission },
      tenants: tenants.map((tenant) => ({ ...tenant, enforcement })),
    };
    this.declared = declared;
    this.enforced = model;
    this.recreation = new Recreation(synthesizedLike(output, model));
  }

  /** Judges a pod while it is still whole. */
  public note(pod: Typed<'Pod'>): void {
    const { namespace = 'default', name } = pod.metadata;
    const tenant = indexOf(this.declared).tenantsByNamespace.get(namespace);
    const isStaged = tenant ? stagedControls(tenant).length > 0 : this.declared.settings.enforcement !== 'DENY';
    if (!isStaged) {
      return;
    }
    const declared = tenant && asDeclaredIn(tenant, namespace);
    const defaults = { requests: declared?.defaultRequests, limits: declared?.defaultLimits };
    const charges = tenant?.enforcement.quota === false ? podCharges(pod.spec ?? {}, defaults) : [];
    this.prospects.set(`${namespace}/${name}`, {
      refusals: this.recreation.refusalsOfPod(pod),
      charges: this.sharedCharges.answerTo(Object.fromEntries(charges)),
    });
  }

  /** What these pods would take of a quota's key. Known for a tenant whose quota is not yet enforced. */
  public chargeOf(pods: readonly PodFacts[], key: string): number {
    return sum(pods.map((pod) => this.prospectOf(pod)?.charges[key] ?? 0));
  }

  public prospectOf({ namespace, name }: PodFacts): Prospect | undefined {
    return this.prospects.get(`${namespace}/${name}`);
  }
}
