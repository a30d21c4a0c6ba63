// All of `why`'s requests go through here: each is a GET, and a refusal becomes a gap.
import { EVENT, Live, Pod, Warning } from './objects';
import { Kind, ListedKind, resourceName, Typed } from '../../kube/kinds';
import { Api, apiPath } from '../../kube/live/kubectl';
import { listAll, ListError, ListOptions, UNFINISHED } from '../../kube/live/list';
import { KubeObject } from '../../kube/object';
import { grantedPoolsIn, PoolFacts } from '../../model/facts';
import { ANNOTATIONS, quotaName } from '../../model/names';
import { groupBy, sortedBy } from '../../util/collections';

const lastSeen = ({ series, lastTimestamp, eventTime }: Warning): string =>
  series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? '';

export class Reader {
  public readonly gaps = new Set<string>();
  private readonly listed = new Map<string, Promise<KubeObject[] | undefined>>();

  constructor(
    private readonly api: Api,
    public readonly namespace: string,
    public readonly progress: (text: string) => void,
  ) {}

  /** Undefined if there is no such thing, or if it is `optional` and may not be read. */
  public async get<T>(path: string, what: string, { optional = false } = {}): Promise<T | undefined> {
    const { ok, reason, body, error } = await this.api.send({ method: 'GET', path });
    if (ok) {
      return parsed<T>(body, what);
    }
    if (reason === 'NotFound' || (reason === 'Forbidden' && optional)) {
      return undefined;
    }
    throw new Error(
      reason === 'Forbidden'
        ? `you may not read ${what}; name your own namespace with --namespace`
        : `cannot read ${what}: ${error}`,
    );
  }

  /**
   * Undefined if it may not be listed. Any other failure throws, since half a list would give a wrong cause.
   * @param topic what stays unknown without it
   */
  public async list<T = Live>(kind: Kind | ListedKind, options: ListOptions, topic: string): Promise<T[] | undefined> {
    const key = JSON.stringify([resourceName(kind), options]);
    const listing = this.listed.get(key) ?? listAll(this.api, kind, options).catch(unlessForbidden);
    // A pool's pods are many, and are asked for once.
    if (options.namespace === this.namespace) {
      this.listed.set(key, listing);
    }
    const objects = await listing;
    if (!objects) {
      const where = options.namespace === this.namespace ? '' : ' outside your namespace';
      this.gaps.add(`${topic}: you may not list ${resourceName(kind)}${kind === 'Node' ? '' : where}`);
    }
    return objects as T[] | undefined;
  }

  /** In the one namespace. */
  public own<T = Live>(kind: Kind | ListedKind, topic: string, fieldSelector?: string): Promise<T[] | undefined> {
    return this.list<T>(kind, { namespace: this.namespace, fieldSelector }, topic);
  }

  public pods(): Promise<Pod[] | undefined> {
    return this.own<Pod>('Pod', "the namespace's pods", UNFINISHED);
  }

  public async quotas(): Promise<Array<Typed<'ResourceQuota'>>> {
    return (await this.own<Typed<'ResourceQuota'>>('ResourceQuota', 'the quotas')) ?? [];
  }

  /** The latest first. */
  public async warningsOn(objects: readonly Live[]): Promise<Warning[]> {
    const warnings = (await this.own<Warning>(EVENT, 'what controllers have reported', 'type=Warning')) ?? [];
    const uids = new Set(objects.map(({ metadata }) => metadata.uid));
    const theirs = warnings.filter(({ involvedObject }) => uids.has(involvedObject?.uid));
    // Times have whole seconds, and an event's name ends in the nanosecond of its creation.
    return sortedBy(theirs, (event) => `${lastSeen(event)} ${event.metadata.name.split('.').at(-1)}`).reverse();
  }

  /** As admission is told of them, so that it needs no right outside the namespace. None where it is no tenant's. */
  public async pools(): Promise<PoolFacts[]> {
    const path = apiPath('v1', 'namespaces', undefined, this.namespace);
    const namespace = await this.get<KubeObject>(path, `the namespace ${this.namespace}`, { optional: true });
    const carrier =
      namespace?.metadata.annotations?.[ANNOTATIONS.pools] === undefined
        ? (await this.quotas()).find(({ metadata }) => metadata.name === quotaName(this.namespace))
        : namespace;
    const tables = [ANNOTATIONS.loans, ANNOTATIONS.pools].map((key) => carrier?.metadata.annotations?.[key]);
    const rows = tables.flatMap((table) => grantedPoolsIn(table));
    // A pool has a row for each loan, which may be of other units than the grant.
    return [...groupBy(rows, ({ name }) => name).values()].map((same) => ({
      ...same[0],
      offers: same.flatMap(({ offers }) => offers),
    }));
  }
}

function parsed<T>(body: string, what: string): T {
  try {
    return JSON.parse(body) as T;
  } catch {
    throw new Error(`cannot read ${what}: the answer is not from Kubernetes; check for a proxy or a login page`);
  }
}

function unlessForbidden(error: unknown): undefined {
  if (error instanceof ListError && error.isForbidden) {
    return undefined;
  }
  throw error;
}
