// The tenant whose manifests `check` and `place` read.
import { KubeObject } from '../kube/object';
import { Surroundings } from '../kube/pod-templates';
import { PodSpec } from '../kube/shapes/pods';
import { indexOf } from '../model/holdings';
import { loanOfClass } from '../model/loan-classes';
import { loanRoutesOf, Route, routesOf } from '../model/placement';
import { TenantModel } from '../model/types';
import { Synthesized } from '../releases/synthesized';
import { listSome } from '../util/collections';
import { show } from '../util/data';
import { InputError } from '../util/input-error';

/** What a team tells beyond its manifests. */
export interface TeamOptions {
  readonly ownKinds?: Surroundings['ownKinds'];
  /** Objects that are on the cluster already, such as serving runtimes. They are read, and not judged. */
  readonly installed?: readonly KubeObject[];
  /** The objects come from constructs, so messages name props and not flags. */
  readonly inCode?: boolean;
}

export class Team {
  public readonly ownKinds: Surroundings['ownKinds'];
  public readonly installed: readonly KubeObject[];
  public readonly inCode: boolean;
  public readonly tenant: TenantModel;
  private readonly routes: ReadonlyMap<string, readonly Route[]>;

  /** @param namespace where objects go that name none */
  constructor(
    public readonly output: Synthesized,
    public readonly namespace: string,
    { ownKinds, installed = [], inCode = false }: TeamOptions = {},
  ) {
    this.ownKinds = ownKinds;
    this.installed = installed;
    this.inCode = inCode;
    const { model } = output;
    const { tenantsByNamespace } = indexOf(model);
    const tenant = tenantsByNamespace.get(namespace);
    if (!tenant) {
      const known = listSome([...tenantsByNamespace.keys()], 20);
      throw new InputError(
        `no tenant of cluster ${model.settings.name} has the namespace ${show(namespace)}; use one of ${known}`,
      );
    }
    this.tenant = tenant;
    this.routes = new Map(tenant.namespaces.map((name) => [name, routesOf(model, tenant, name)]));
  }

  /** Such as `--replace-selectors`, or `the replaceSelectors option`. */
  public option(name: string): string {
    return this.inCode ? `the ${name} option` : `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  }

  public namespaceOf({ metadata }: KubeObject): string {
    return metadata.namespace ?? this.namespace;
  }

  public owns(object: KubeObject): boolean {
    return this.routes.has(this.namespaceOf(object));
  }

  /** Those of the grants. With a pod that has a loan's class, that of the loan. */
  public routesIn(namespace: string, pod?: PodSpec): readonly Route[] {
    const loan = loanOfClass(this.output.model.settings, this.tenant, namespace, pod?.priorityClassName);
    return loan
      ? this.loanRoutesIn(namespace).filter((route) => route.loan === loan)
      : (this.routes.get(namespace) ?? []);
  }

  public loanRoutesIn(namespace: string): readonly Route[] {
    return this.routes.has(namespace) ? loanRoutesOf(this.output.model, this.tenant, namespace) : [];
  }
}
