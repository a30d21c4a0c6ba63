// An app's own workloads: it has them placed and checked together, once for each synthesis.
import { ApiObject, App, Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { PlacementSource } from './placement-source';
import type * as Engine from './workload-pass';
import type { Member, Order, PassResult, Settings } from './workload-types';
import { KubeObject } from '../../kube/object';
import { isKnownKind, isWorkload } from '../../kube/pod-templates';
import { editableCopy } from '../../util/data';

// Loaded on first use, so that an app without workloads does not pay for it.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const engine = (): typeof Engine => require('./workload-pass');

const byRoot = new WeakMap<IConstruct, AppWorkloads>();

export class AppWorkloads implements Settings {
  public static of({ node: { root } }: IConstruct): AppWorkloads {
    const workloads = byRoot.get(root) ?? new AppWorkloads(root);
    byRoot.set(root, workloads);
    return workloads;
  }

  public readonly ownKinds = new Map<string, readonly string[]>();
  public readonly installed: KubeObject[] = [];
  public readonly acknowledged = new Map<IConstruct, Set<string>>();

  private readonly tenantsByNamespace = new Map<string, PlacementSource[]>();
  /** The charts of the declared clusters, whose objects the platform applies. */
  private readonly clusters = new Set<IConstruct>();
  private readonly orders = new Map<IConstruct, Order[]>();
  /** Each placed object's own `toJson`. */
  private readonly renderers = new Map<ApiObject, () => KubeObject>();
  private readonly watchedCharts = new WeakSet<Chart>();
  private readonly printed = new Set<string>();
  /** Set while cdk8s synthesizes, when no construct can change. */
  private held?: { result?: PassResult };

  private constructor(private readonly root: IConstruct) {
    root.node.addValidation({ validate: () => this.validate() });
    this.holdDuring(root as App, 'synth');
    this.holdDuring(root as App, 'synthYaml');
  }

  public addTenant(source: PlacementSource, namespaces = source.namespaces): void {
    for (const namespace of namespaces) {
      this.tenantsByNamespace.set(namespace, [...(this.tenantsByNamespace.get(namespace) ?? []), source]);
    }
    if (source.platform.kind === 'declared') {
      this.clusters.add(source.platform.declaration.scopeOf({ kind: 'cluster', name: '' }));
    }
  }

  /** @param target an object, or a scope, under which it also holds for the objects that come later */
  public addOrder(target: IConstruct, order: Order): void {
    // A tenant of another app has no other way in.
    if (!this.tenantsByNamespace.get(order.source.name)?.includes(order.source)) {
      this.addTenant(order.source);
    }
    this.orders.set(target, [...(this.orders.get(target) ?? []), order]);
    this.membersUnder(target);
  }

  private validate(): string[] {
    const { errors, warnings } = this.result().judge();
    for (const line of errors.length === 0 ? warnings : []) {
      if (!this.printed.has(line)) {
        this.printed.add(line);
        console.warn(`warning: ${line}`);
      }
    }
    return errors;
  }

  private result(): PassResult {
    const result = this.held?.result ?? this.run();
    if (this.held) {
      this.held.result = result;
    }
    return result;
  }

  private run(): PassResult {
    const members = this.membersUnder(this.root);
    const mayMakePods = ({ object, orders }: Member): boolean =>
      orders.length > 0 || isWorkload(object, this) || !isKnownKind(object, this);
    const busy = new Set(members.filter(mayMakePods).flatMap(({ tenants }) => tenants));
    return busy.size === 0
      ? { placed: new Map(), judge: () => ({ errors: [], warnings: [] }) }
      : engine().runPass(members, busy, this);
  }

  /** The objects that are placed or lie in a tenant's namespace. Those that are placed get their `toJson` wrapped. */
  private membersUnder(scope: IConstruct): Member[] {
    const members: Member[] = [];
    const visit = (construct: IConstruct, inherited: readonly Order[]): void => {
      // The nearest call of `place` decides.
      const orders = this.orders.get(construct) ?? inherited;
      const member = ApiObject.isApiObject(construct) && this.memberOf(construct, orders);
      if (member) {
        members.push(member);
      }
      construct.node.children.forEach((child) =>
        visit(
          child,
          orders.filter(({ wish }) => !wish.request),
        ),
      );
    };
    visit(scope, []);
    return members;
  }

  private memberOf(object: ApiObject, given: readonly Order[]): Member | undefined {
    const runsPods = isWorkload(object, this);
    const orders = given.filter(({ wish }) => runsPods || wish.request);
    // A cluster's chart also holds what only the platform may write.
    if (orders.length === 0 && !runsPods && this.clusters.has(object.chart)) {
      return undefined;
    }
    if (orders.length > 0) {
      this.wrap(object);
    }
    const tenants =
      orders.length > 0 ? [orders[0].source] : this.tenantsByNamespace.get(object.metadata.namespace ?? '');
    const render = this.renderers.get(object) ?? ((): KubeObject => object.toJson() as KubeObject);
    return tenants && { object, orders, tenants, render };
  }

  /** A JSON patch would not do: generated classes convert the object again after it, and drop the GPU request. */
  private wrap(object: ApiObject): void {
    if (this.renderers.has(object)) {
      return;
    }
    const render = object.toJson.bind(object) as () => KubeObject;
    this.renderers.set(object, render);
    object.toJson = (): unknown => {
      const placed = this.result().placed.get(object) ?? render();
      if (placed instanceof Error) {
        throw placed;
      }
      return editableCopy(placed);
    };
    if (!this.watchedCharts.has(object.chart)) {
      this.watchedCharts.add(object.chart);
      this.holdDuring(object.chart, 'toJson');
    }
  }

  /** cdk8s validates the whole app again for each chart, and renders an object several times. */
  private holdDuring<Name extends string>(target: Record<Name, () => unknown>, name: Name): void {
    const original = target[name];
    // The root need not be an App.
    if (typeof original !== 'function') {
      return;
    }
    target[name] = (): unknown => {
      const outer = this.held;
      this.held ??= {};
      try {
        return original.call(target);
      } finally {
        this.held = outer;
      }
    };
  }
}
