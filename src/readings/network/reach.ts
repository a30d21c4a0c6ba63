// Which tenants can connect to which. A path needs the sender's egress and the receiver's ingress. Ports are not
// compared.
import { AddressBlock, Path, pathsOf, spansCluster } from './paths';
import { ObjectSet } from '../../kube/object-set';
import { selectsLabels } from '../../kube/selectors';
import { indexOf } from '../../model/holdings';
import { LABELS } from '../../model/names';
import { Direction } from '../../model/network-paths';
import { ClusterModel, TenantModel } from '../../model/types';
import { cidrContains } from '../../util/cidr';
import { groupBy, sortedUnique } from '../../util/collections';

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'];

/** Pods' addresses are not declared, so a block that leaves a private range open may hold them. */
function mayHoldPods({ cidr, except }: AddressBlock): boolean {
  return PRIVATE_RANGES.some(
    (range) =>
      cidrContains(range, cidr) || (cidrContains(cidr, range) && !except.some((hole) => cidrContains(hole, range))),
  );
}

/**
 * A name without a namespace stands for an attachment in the pod's own, which may well lead to the same network as
 * another's.
 */
export function secondaryNetworksOf({ allowed }: TenantModel): string[] {
  return sortedUnique(allowed.networkAttachments.map((name) => name.slice(name.indexOf('/') + 1)));
}

export interface Reason {
  readonly rules: string;
  /** It rests on an address range that may or may not hold the pods. */
  readonly isGuess: boolean;
}

interface Connection {
  readonly from: TenantModel;
  readonly to: TenantModel;
  readonly reasons: readonly Reason[];
}

export class Reach {
  private readonly paths = new Map<string, Path[]>();

  constructor(
    private readonly model: ClusterModel,
    private readonly objects: ObjectSet,
  ) {}

  /** Why a pod of one tenant can, or may, connect to a pod of the other. Empty if none can. */
  public reasons(from: TenantModel, to: TenantModel): Reason[] {
    const leading = (namespace: string, direction: Direction, other: string): Path | undefined => {
      const paths = this.pathsOf(namespace, direction).filter((path) => this.mayLeadTo(path, other));
      return paths.find(({ block }) => !block) ?? paths[0];
    };
    const byPolicy = from.namespaces.flatMap((source) =>
      to.namespaces.flatMap((target): Reason[] => {
        const out = leading(source, 'egress', target);
        const into = out && leading(target, 'ingress', source);
        if (!out || !into) {
          return [];
        }
        const rules = `${source} allows egress to ${out.peer}, and ${target} allows ingress from ${into.peer}`;
        return [{ rules, isGuess: Boolean(out.block ?? into.block) }];
      }),
    );
    const networks = secondaryNetworksOf(from).filter((name) => secondaryNetworksOf(to).includes(name));
    return [
      ...byPolicy,
      ...networks.map((name) => ({
        rules: `both may attach the secondary network ${name}, which no network policy covers`,
        isGuess: false,
      })),
    ];
  }

  /** Whether the tenant's own side lets every namespace through. */
  public isOpen({ namespaces }: TenantModel, direction: Direction): boolean {
    return namespaces.some((namespace) => this.pathsOf(namespace, direction).some(spansCluster));
  }

  /**
   * Each tenant with one that it can connect to. Pairs of an open egress and an open ingress are left out, since they
   * may be all pairs.
   */
  public connections(): Connection[] {
    const { tenants } = this.model;
    const [senders, receivers] = [this.peersByTenant('egress'), this.peersByTenant('ingress')];
    const openReceivers = new Set(tenants.filter((tenant) => this.isOpen(tenant, 'ingress')));
    const wideReceivers = tenants.filter((tenant) => receivers.get(tenant) === undefined);
    const narrowerReceivers = wideReceivers.filter((tenant) => !openReceivers.has(tenant));
    const accepting = groupBy(
      tenants.flatMap((to) => (receivers.get(to) ?? []).map((from) => ({ from, to }))),
      ({ from }) => from.name,
    );
    const onNetwork = groupBy(
      tenants.flatMap((to) => secondaryNetworksOf(to).map((network) => ({ network, to }))),
      ({ network }) => network,
    );

    return tenants.flatMap((from) => {
      const candidates = new Set([
        ...(senders.get(from) ?? (this.isOpen(from, 'egress') ? narrowerReceivers : wideReceivers)),
        ...[
          ...(accepting.get(from.name) ?? []),
          ...secondaryNetworksOf(from).flatMap((network) => onNetwork.get(network) ?? []),
        ].map(({ to }) => to),
      ]);
      return [...candidates]
        .filter((to) => to !== from)
        .map((to) => ({ from, to, reasons: this.reasons(from, to) }))
        .filter(({ reasons }) => reasons.length > 0);
    });
  }

  /** The tenants that each one's policies name. Undefined where a path may lead to others as well. */
  private peersByTenant(direction: Direction): Map<TenantModel, TenantModel[] | undefined> {
    const { tenantsByNamespace } = indexOf(this.model);
    return new Map(
      this.model.tenants.map((tenant) => {
        const paths = tenant.namespaces.flatMap((namespace) => this.pathsOf(namespace, direction));
        const isWide = paths.some((path) =>
          path.block ? mayHoldPods(path.block) : path.namespace === undefined && path.tenant !== tenant.name,
        );
        return [
          tenant,
          isWide
            ? undefined
            : [...new Set(paths.flatMap(({ namespace = '' }) => tenantsByNamespace.get(namespace) ?? []))],
        ];
      }),
    );
  }

  private mayLeadTo({ block, namespace, namespaceSelector, tenant }: Path, other: string): boolean {
    if (block) {
      return mayHoldPods(block);
    }
    // A Namespace that something else creates may have any labels beside its tenant's.
    const labels = this.objects.find({ kind: 'Namespace', name: other })?.metadata.labels;
    if (!labels && tenant !== undefined && tenant !== indexOf(this.model).tenantsByNamespace.get(other)?.name) {
      return false;
    }
    return (
      (namespace ?? other) === other &&
      (!labels || selectsLabels(namespaceSelector, { ...labels, [LABELS.namespaceName]: other }))
    );
  }

  private pathsOf(namespace: string, direction: Direction): Path[] {
    const key = `${direction} ${namespace}`;
    const paths = this.paths.get(key) ?? pathsOf(this.objects.inNamespace('NetworkPolicy', namespace), direction);
    this.paths.set(key, paths);
    return paths;
  }
}
