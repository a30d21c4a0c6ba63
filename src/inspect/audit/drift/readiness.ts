// What each running pod would meet if every staged control were enforced.
import { Recreation } from './recreation';
import { render } from '../../../manifests/render';
import { indexOf } from '../../../model/holdings';
import { podRequests } from '../../../model/pod-requests';
import { stagedControls } from '../../../model/posture';
import { parseQuantity } from '../../../model/quantity';
import { ClusterModel, Counts, Labels } from '../../../model/types';
import { Refusal } from '../../admit';
import { mapAt, textAt } from '../../fields';
import { PodSpec, PodTemplate } from '../../shapes';
import { Judge, PodFacts } from '../snapshot/pods';

interface Prospect {
  readonly refusals: readonly Refusal[];
  /** Of the CPU and memory that its tenant caps. */
  readonly requests: Counts;
}

export class Readiness {
  /** Undefined for a declaration with nothing staged. */
  public static of(model: ClusterModel): Readiness | undefined {
    const isStaged = model.settings.enforcement !== 'DENY' || model.pools.some(({ tainted }) => !tainted)
      || model.tenants.some((tenant) => stagedControls(tenant).length > 0);
    return isStaged ? new Readiness(model) : undefined;
  }

  /** The declaration with every control enforced, but for the pools' taints. */
  public readonly enforced: ClusterModel;
  private readonly recreation: Recreation;
  private readonly prospects = new Map<string, Prospect>();

  private constructor(public readonly declared: ClusterModel) {
    const { settings, tenants } = declared;
    // A cluster that is too old for the policies has none to run.
    const admission = settings.enforcement === 'OFF' ? 'OFF' : 'DENY';
    const enforcement = { admission, podSecurity: 'DENY', network: true, quota: true } as const;
    const model: ClusterModel = {
      ...declared,
      settings: { ...settings, enforcement: admission },
      tenants: tenants.map((tenant) => ({ ...tenant, enforcement })),
    };
    this.enforced = model;
    this.recreation = new Recreation({ model, objects: render(model).map(({ object }) => object) });
  }

  /** Why some pod could not be judged. */
  public get undecided(): string[] {
    return [...this.recreation.undecided];
  }

  /** A judge that gives the same verdicts, and shows each pod to this class while it is still whole. */
  public watching(judge: Judge): Judge {
    return (namespace, pod, setsNodeName) => {
      const tenant = indexOf(this.declared).tenantsByNamespace.get(namespace);
      const name = textAt(pod, 'metadata', 'name');
      const isStaged = tenant ? stagedControls(tenant).length > 0 : this.declared.settings.enforcement !== 'DENY';
      if (name && isStaged) {
        this.prospects.set(`${namespace}/${name}`, {
          refusals: this.refusalsOf(namespace, pod, setsNodeName),
          requests: requestsOf(pod.spec ?? {}, tenant?.defaultRequests ?? {}),
        });
      }
      return judge(namespace, pod, setsNodeName);
    };
  }

  public refusalsOf(namespace: string, pod: PodTemplate, setsNodeName: boolean): readonly Refusal[] {
    return this.recreation.judge(namespace, pod, setsNodeName);
  }

  public prospectOf({ namespace, name }: PodFacts): Prospect | undefined {
    return this.prospects.get(`${namespace}/${name}`);
  }
}

/** As a quota counts, once the tenant's LimitRange has filled in what a container leaves out. */
function requestsOf(spec: PodSpec, defaults: Labels): Counts {
  const requests = podRequests(spec, defaults);
  return Object.fromEntries(Object.keys(defaults).map((resource) => {
    const stated = (...path: string[]): number => parseQuantity(String(mapAt(spec, ...path)[resource])) || 0;
    return [resource, (stated('resources', 'requests') || (requests.get(resource) ?? 0)) + stated('overhead')];
  }));
}
