// Which connections to try for a tenant, and what the declaration says of each.
import { isIPv6 } from 'node:net';
import { areJoined, isolatedNamespaces } from '../../../model/environments';
import { indexOf } from '../../../model/holdings';
import { Direction, Opening, openingsOf } from '../../../model/network-paths';
import { ClusterModel, TenantModel } from '../../../model/types';
import { ProbeResult, Verdict } from '../../../readings/proof/results';
import { cidrContains } from '../../../util/cidr';

/** An unusual port, which a declaration is unlikely to open by number. */
export const PORT = 28080;
const MOST_PATHS = 4;

/** A tenant, one of its isolated namespaces, or the namespace that stands for everything outside the tenants. */
export interface Party {
  readonly tenant?: TenantModel;
  /** Where its calling pod runs. */
  readonly namespace: string;
  /** Where its listening pod runs. */
  readonly lastNamespace: string;
}

type Subject = Omit<ProbeResult, keyof Verdict>;

export interface Connection {
  readonly subject: Subject;
  readonly from: Party;
  readonly to: Party;
  readonly port: number;
  readonly isDeclared: boolean;
}

/** Plans for the chosen tenants. Any tenant can be the other end of a connection. */
export class ConnectionPlanner {
  private readonly parties = new Map<TenantModel, Party>();
  private readonly outside: Party;

  constructor(
    private readonly model: ClusterModel,
    private readonly chosen: readonly TenantModel[],
    outsideNamespace: string,
  ) {
    this.outside = { namespace: outsideNamespace, lastNamespace: outsideNamespace };
  }

  /** The connections to try, and the results that need no trying. */
  public plan(tenant: TenantModel): { connections: Connection[]; settled: ProbeResult[] } {
    const own = this.partyOf(tenant);
    const connections: Connection[] = [];
    const settled: ProbeResult[] = [];
    const about = (rule: Subject['rule'], probe: string, title: string): Subject => ({
      probe,
      title,
      rule,
      tenant: tenant.name,
      namespace: own.namespace,
    });

    const stranger = this.strangerTo(tenant);
    const blocked = about(
      'network-blocked',
      'connect',
      `connect to a pod of ${stranger?.namespace ?? 'another tenant'}`,
    );
    if (stranger) {
      connections.push({ subject: blocked, from: own, to: stranger, port: PORT, isDeclared: false });
    } else {
      settled.push({ ...blocked, status: 'not-tried', detail: 'there is no other tenant from which it is cut off' });
    }

    const outsider = `a pod in namespace ${this.outside.namespace}`;
    const egress = about('egress-closed', 'connect-out', `connect to ${outsider}`);
    const ingress = about('ingress-closed', 'connect-in', `connect from ${outsider}`);
    if (!tenant.enforcement.network) {
      settled.push(
        ...[egress, ingress].map((subject): ProbeResult => ({
          ...subject,
          status: 'staged',
          detail: 'it has no network policies yet',
        })),
      );
      return { connections, settled };
    }
    connections.push({ subject: egress, from: own, to: this.outside, port: PORT, isDeclared: false });
    connections.push({ subject: ingress, from: this.outside, to: own, port: PORT, isDeclared: false });

    if (tenant.internalTraffic) {
      connections.push({
        subject: about('path-open', 'connect-inside', 'connect to a pod of its own'),
        from: own,
        to: own,
        port: PORT,
        isDeclared: true,
      });
    }
    for (const [index, namespace] of isolatedNamespaces(tenant).entries()) {
      const subject = about('network-blocked', 'connect-isolated', `connect to a pod of its isolated ${namespace}`);
      if (index < MOST_PATHS) {
        const to = { tenant, namespace, lastNamespace: namespace };
        connections.push({ subject, from: own, to, port: PORT, isDeclared: false });
      } else {
        const detail = `only a tenant's first ${MOST_PATHS} isolated namespaces are tried`;
        settled.push({ ...subject, status: 'not-tried', detail });
      }
    }
    for (const [index, [to, port]] of [...this.pathsFrom(tenant)].entries()) {
      const subject = about('path-open', 'connect-declared', `connect to a pod of ${to.namespace} on port ${port}`);
      if (index < MOST_PATHS) {
        connections.push({ subject, from: own, to, port, isDeclared: true });
      } else {
        settled.push({
          ...subject,
          status: 'not-tried',
          detail: `only a tenant's first ${MOST_PATHS} paths are tried`,
        });
      }
    }
    return { connections, settled };
  }

  /**
   * Whether both ends let a connection on our port through. `contains` says whether a block holds that end's address.
   */
  public isOpen(
    from: Party,
    to: Party,
    contains: (end: Party, cidr: string, except: readonly string[]) => boolean,
  ): boolean {
    const lets = ({ tenant }: Party, direction: Direction, home: string, other: Party, namespace: string): boolean =>
      !tenant?.enforcement.network ||
      openingsOf(this.model, tenant, direction, home).some(
        ({ peer, ports }) =>
          coversPort(ports, PORT) &&
          (peer.kind === 'cidr' ? contains(other, peer.cidr, peer.except) : selectsAll(peer, namespace)),
      );
    return (
      lets(from, 'egress', from.namespace, to, to.lastNamespace) &&
      lets(to, 'ingress', to.lastNamespace, from, from.namespace)
    );
  }

  /** The next tenant to which no path is declared. The chosen ones come first, since they have pods anyway. */
  private strangerTo(tenant: TenantModel): Party | undefined {
    const start = this.chosen.indexOf(tenant);
    const others = [...this.chosen.slice(start + 1), ...this.chosen.slice(0, start), ...this.model.tenants]
      .filter((other) => other !== tenant)
      .map((other) => this.partyOf(other));
    // No pod has an address yet, so a tenant that is cut off whatever the addresses is the better choice.
    const cutOff = (blocksContain: boolean): Party | undefined =>
      others.find((other) => !this.isOpen(this.partyOf(tenant), other, () => blocksContain));
    return cutOff(true) ?? cutOff(false);
  }

  /** The first TCP port that is open to each other tenant. */
  private pathsFrom(tenant: TenantModel): Map<Party, number> {
    const own = this.partyOf(tenant);
    const paths = new Map<Party, number>();
    for (const { peer, ports } of openingsOf(this.model, tenant, 'egress', own.namespace)) {
      const other = peer.kind === 'namespace' ? indexOf(this.model).tenantsByNamespace.get(peer.name) : undefined;
      const port = ports.length === 0 ? PORT : ports.find(({ protocol }) => protocol === 'TCP')?.port;
      if (!other || other === tenant || port === undefined) {
        continue;
      }
      const to = this.partyOf(other);
      const isAdmitted =
        !other.enforcement.network ||
        openingsOf(this.model, other, 'ingress', to.lastNamespace).some(
          (opening) => selectsAll(opening.peer, own.namespace) && coversPort(opening.ports, port),
        );
      if (isAdmitted && selectsAll(peer, to.lastNamespace) && !paths.has(to)) {
        paths.set(to, port);
      }
    }
    return paths;
  }

  private partyOf(tenant: TenantModel): Party {
    const [namespace] = tenant.namespaces;
    const joined = tenant.namespaces.filter((other) => areJoined(tenant, namespace, other));
    const lastNamespace = tenant.internalTraffic ? joined[joined.length - 1] : namespace;
    const party = this.parties.get(tenant) ?? { tenant, namespace, lastNamespace };
    this.parties.set(tenant, party);
    return party;
  }
}

function coversPort(ports: Opening['ports'], wanted: number): boolean {
  return (
    ports.length === 0 ||
    ports.some(({ protocol, port, endPort = port }) => protocol === 'TCP' && port <= wanted && wanted <= endPort)
  );
}

/** Our pods carry no one else's labels, since a Service would then send them real traffic. */
function selectsAll(peer: Opening['peer'], namespace: string): boolean {
  return peer.kind === 'namespace' && peer.name === namespace && Object.keys(peer.podLabels).length === 0;
}

export function blockContains(cidr: string, except: readonly string[], address: string): boolean {
  const contains = (block: string): boolean => cidrContains(block, `${address}/${isIPv6(address) ? 128 : 32}`);
  return contains(cidr) && !except.some(contains);
}
