// An API server's write path in this process: stored objects, the emitted policies, Pod Security and quota.
// It has no RBAC and no validation of fields. test/cluster sends the same probes to a real server.
import { GpuCluster } from '../../src';
import { ProbeCase, ProbeRequest } from '../../src/admission/probes/probe';
import { mergePatch } from '../../src/commands/verify/dry-run';
import { withoutEmpty } from '../../src/kube/as-stored';
import { isOfKind } from '../../src/kube/decode';
import { pluralOf } from '../../src/kube/kinds';
import { groupOf, KubeObject } from '../../src/kube/object';
import { ObjectSet } from '../../src/kube/object-set';
import { inScopes, limitsOf, podCharges, scopesOf, traitsOf } from '../../src/kube/quota';
import { requiredNamespace } from '../../src/manifests/external-namespace';
import { ClusterModel } from '../../src/model/types';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { Admission, Verdict } from '../../src/workloads/admit';
import { Requester, TENANT_ADMIN } from '../../src/workloads/admit/requesters';
import { synth } from '../support/declare';

/** A cluster admin, or a GitOps controller. */
export const PLATFORM: Requester = { username: 'platform', groups: ['system:authenticated'], may: () => true };

/** Someone with no right beyond a namespace. */
export const user = (username: string, groups: string[] = []): Requester => ({
  username,
  groups: [...groups, 'system:authenticated'],
  may: () => false,
});

export const kubelet = (node: string) => user(`system:node:${node}`, ['system:nodes']);

export function requesterOf(as: ProbeCase['as']): Requester {
  if (typeof as === 'object') {
    return 'node' in as ? kubelet(as.node) : user(as.user);
  }
  return as === 'platform' ? PLATFORM : TENANT_ADMIN;
}

/** A probe's request, or a connection such as `exec`. The `body` of a deletion holds its options. */
export type Request = ProbeRequest | (Omit<ProbeRequest, 'verb'> & { verb: 'connect' });

export interface Said {
  readonly rule: string;
  readonly message: string;
}

const keyOf = ({ kind, metadata }: KubeObject) => `${kind} ${metadata.namespace}/${metadata.name}`;

export class StandIn {
  public readonly model: ClusterModel;
  private readonly admission: Admission;
  private readonly applied: ObjectSet;
  private readonly stored: Map<string, KubeObject>;

  /** @param tamper changes the objects on their way to the server, while `model` stays as declared */
  constructor(declared: GpuCluster | any[], tamper: (objects: any[]) => any[] = (objects) => objects) {
    const output = synthesizedFrom('test', Array.isArray(declared) ? declared : synth(declared));
    const objects = tamper(JSON.parse(JSON.stringify(output.objects)));
    this.model = output.model;
    this.admission = new Admission({ ...output, objects });
    this.applied = new ObjectSet(objects);

    const externalNamespaces = objects.flatMap((object) => requiredNamespace(object) ?? []);
    const accounts = this.model.tenants
      .flatMap(({ namespaces }) => namespaces)
      .map((namespace) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace } }));
    this.stored = new Map([...externalNamespaces, ...accounts, ...objects].map((object) => [keyOf(object), object]));
  }

  public get objects() {
    return [...this.stored.values()];
  }

  /** Stores objects with the server's defaults, whatever the policies say, as if they were older. */
  public given(...objects: readonly KubeObject[]) {
    for (const object of objects) {
      this.stored.set(keyOf(object), this.admission.admit(object, PLATFORM).object);
    }
    return this;
  }

  /** The rules that refuse a request. None means that it is admitted. */
  public refusing(request: Request, requester = TENANT_ADMIN) {
    return this.send(request, requester).refusals.map(({ rule }) => rule);
  }

  /** A dry run. It throws where a policy cannot be run, since that must not pass for an answer. */
  public send(request: Request, requester = TENANT_ADMIN): { refusals: Said[]; warnings: Said[] } {
    const { refusals, warnings, undecided, object } = this.verdictOn(request, requester);
    if (undecided.length > 0) {
      throw new Error(undecided.join('\n'));
    }
    return { refusals: refusals.length === 0 && object ? this.exceededQuotas(object) : refusals, warnings };
  }

  private verdictOn(request: Request, requester: Requester): Verdict & { object?: KubeObject } {
    const { verb, object, body, subresource } = request;
    if (verb === 'create' && !subresource) {
      return this.admission.admit(object, requester);
    }
    const oldObject = this.stored.get(keyOf(object));
    if (!oldObject) {
      throw new Error(`${keyOf(object)} does not exist; store it with given()`);
    }
    const { name, namespace } = object.metadata;
    const about = { group: groupOf(object), resource: pluralOf(object.kind), subresource, name, namespace, requester };
    if (verb === 'delete') {
      return this.admission.judge({ ...about, operation: 'DELETE', oldObject, options: body });
    }
    if (verb === 'create' || verb === 'connect') {
      const operation = verb === 'create' ? 'CREATE' : 'CONNECT';
      return this.admission.judge({ ...about, operation, object: { metadata: { name }, ...body } as KubeObject });
    }
    const changed = mergePatch(oldObject, body) as KubeObject;
    const sides = { object: withoutEmpty(changed), oldObject: withoutEmpty(oldObject) };
    return this.admission.judge({ ...about, operation: 'UPDATE', ...sides });
  }

  /** No quota has anything in use. */
  private exceededQuotas(pod: KubeObject): Said[] {
    if (!isOfKind(pod, 'Pod')) {
      return [];
    }
    const { spec = {}, metadata } = pod;
    return this.applied
      .inNamespace('ResourceQuota', metadata.namespace ?? '')
      .filter((quota) => inScopes(scopesOf(quota), traitsOf(spec)))
      .flatMap((quota) =>
        podCharges(spec)
          .filter(([key, amount]) => amount > (limitsOf(quota).get(key) ?? Infinity))
          .map(([key, amount]) => `exceeded quota: ${quota.metadata.name}, requested: ${key}=${amount}`),
      )
      .map((message) => ({ rule: 'quota', message }));
  }
}
