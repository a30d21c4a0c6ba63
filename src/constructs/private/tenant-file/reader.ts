// Makes the calls that a file of tenants stands for.
import { Construct, IConstruct } from 'constructs';
import { choices, Decoder, MOST_NAMES, NetworkPath } from './decoder';
import { FileMistakes } from './mistakes';
import { fail, Given, passes, propsOf, UNREADABLE } from '../../../model/input';
import { alreadyReported, Mistake, mistakesOf } from '../../../model/mistakes';
import { listSome } from '../../../util/collections';
import { FieldPath, Fields, isPlainObject, show } from '../../../util/data';
import { GpuCluster } from '../../cluster';
import { GpuLoan, GpuLoanProps } from '../../loan';
import { GpuTenant } from '../../tenant';
import { DECLARED_AT } from '../common-props';
import { freeNamespace, tenantChecks, tenantCombinations } from '../tenant-input';

type Grantor = IConstruct & { grant(tenant: GpuTenant, options: object): void };

/** The keys that stand for calls on a tenant. All others but `name` are its props. */
const CALLS = ['namespaces', 'grants', 'loans', 'allowIngressFrom', 'allowEgressTo', 'acknowledge'];

/** Finding the nearest name reads every tenant's, so a file that is wrong throughout gets it only for so many. */
const MOST_SUGGESTIONS = 50;

const itemsOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);
const fieldsOf = (map: unknown): Fields => (isPlainObject(map) ? map : {});

/** In a file, a tenant's id is its `name`, and the line tells the items of a list apart. */
function inFileTerms(mistake: Mistake, tenantPath: FieldPath): Mistake {
  const { path, subject } = mistake;
  const isItem = subject !== undefined && path.length === 2 && typeof path[1] === 'number';
  return {
    ...mistake,
    subject: isItem ? `an item of ${path[0]}` : subject,
    path: [...tenantPath, ...(path.length === 0 ? ['name'] : path)],
  };
}

export class TenantReader {
  public readonly tenants = new Map<string, GpuTenant>();
  public readonly mistakes: FileMistakes;
  private readonly cluster: GpuCluster;
  private readonly decoder: Decoder;
  private readonly pools = new Map<string, Grantor>();
  /** Where each name first appears, also for tenants that could not be declared. */
  private readonly paths = new Map<string, FieldPath>();
  private readonly suggestions = new Map<string, string>();
  /** Of the whole cluster, once the file's tenants are declared. */
  private names: readonly string[] = [];

  constructor(
    private readonly scope: Construct,
    private readonly document: object,
  ) {
    this.cluster = GpuCluster.clusterOf(scope);
    this.mistakes = new FileMistakes(document);
    this.decoder = new Decoder(this.mistakes, (name) => this.peerNamed(name));
    for (const construct of this.cluster.node.findAll()) {
      if ('_declaration' in construct && 'grant' in construct) {
        this.pools.set(construct.node.id, construct as Grantor);
      }
    }
  }

  public read(): void {
    const outline = { ...this.decoder.schema, properties: { tenants: { type: 'array', items: {} } } };
    const entries = itemsOf(fieldsOf(this.decoder.decode(outline, this.document, [])).tenants);
    // A network path may name a tenant further down, so all are declared first.
    const tenants = entries.map((entry, index) =>
      entry === UNREADABLE ? undefined : this.declare(entry, ['tenants', index]),
    );
    for (const [index, entry] of entries.entries()) {
      this.each<Fields>(fieldsOf(entry), ['tenants', index], 'namespaces', ({ name, ...options }) =>
        this.addNamespace(tenants[index], name, options),
      );
    }
    this.names = this.cluster._declaration.model().tenants.map(({ name }) => name);
    for (const [index, entry] of entries.entries()) {
      this.makeCalls(tenants[index], fieldsOf(entry), ['tenants', index]);
    }
  }

  private declare(entry: unknown, path: FieldPath): GpuTenant | undefined {
    const own = isPlainObject(entry)
      ? Object.fromEntries(Object.entries(entry).filter(([key]) => !CALLS.includes(key)))
      : entry;
    const { name, ...props } = fieldsOf(this.decoder.decode(this.decoder.schema.definitions.Tenant, own, path));
    const declaration = this.cluster._declaration;
    const note = (mistake: Mistake): void => this.mistakes.add(inFileTerms(mistake, path));
    if (typeof name !== 'string' || !this.claim(name, path)) {
      const combinations = tenantCombinations(declaration.settings);
      mistakesOf(() => propsOf(new Given('', props), tenantChecks(declaration), combinations))?.forEach(note);
      return undefined;
    }
    const add = (some: Fields): void => {
      const tenant = new GpuTenant(this.scope, name, some);
      tenant.node.addMetadata(DECLARED_AT, this.mistakes.placeOf(path), { stackTrace: false });
      this.tenants.set(name, tenant);
    };
    const mistakes = mistakesOf(() => add(props));
    if (mistakes) {
      mistakes.forEach(note);
      // Its grants can still be checked, and they need only its namespaces.
      const extraNamespaces = itemsOf(props.extraNamespaces).filter((one) => passes(one, freeNamespace(declaration)));
      mistakesOf(() => add({ extraNamespaces }));
    }
    return this.tenants.get(name);
  }

  /** Whether this is the first entry with the name. */
  private claim(name: string, path: FieldPath): boolean {
    const first = this.paths.get(name);
    if (first) {
      const reason = `the tenant ${show(name)} is also at ${this.mistakes.placeOf(first)}`;
      this.mistakes.add({ id: 'name-collision', path: [...path, 'name'], reason, fix: 'merge the two, or rename one' });
      return false;
    }
    this.paths.set(name, path);
    return true;
  }

  private decoded(entry: Fields, path: FieldPath, key: string): unknown {
    const { properties = {} } = this.decoder.schema.definitions.Tenant;
    return entry[key] === undefined ? undefined : this.decoder.decode(properties[key], entry[key], [...path, key]);
  }

  /** Makes a call for each item of one of an entry's lists. */
  private each<T>(entry: Fields, path: FieldPath, key: string, call: (item: T, at: FieldPath) => void): void {
    for (const [index, item] of itemsOf(this.decoded(entry, path, key)).entries()) {
      const at = [...path, key, index];
      if (item !== UNREADABLE) {
        this.mistakes.attempt(at, () => call(item as T, at));
      }
    }
  }

  private addNamespace(tenant: GpuTenant | undefined, name: unknown, options: Fields): void {
    if (typeof name !== 'string') {
      alreadyReported();
    }
    try {
      tenant?.addNamespace(name, options);
    } catch (error) {
      // Splits and paths that name it can still be checked.
      mistakesOf(() => tenant?.addNamespace(name));
      throw error;
    }
  }

  private makeCalls(tenant: GpuTenant | undefined, entry: Fields, path: FieldPath): void {
    this.each<Fields>(entry, path, 'grants', ({ pool, ...options }, at) => {
      const grantor = this.mistakes.attempt([...at, 'pool'], () => this.poolNamed(pool));
      if (tenant && grantor !== UNREADABLE) {
        grantor.grant(tenant, options);
      }
    });
    this.each<Fields>(entry, path, 'loans', ({ name, pool, ...props }, at) => {
      const lender = this.mistakes.attempt([...at, 'pool'], () => this.poolNamed(pool));
      if (tenant && lender !== UNREADABLE && typeof name === 'string') {
        // Below its tenant, since a tenant of the file may have the same id.
        new GpuLoan(tenant, name, { ...props, pool: lender, tenant } as unknown as GpuLoanProps);
      }
    });
    for (const method of ['allowIngressFrom', 'allowEgressTo'] as const) {
      this.each<NetworkPath>(entry, path, method, ({ peer, ports, pods }) => tenant?.[method](peer, ports, pods));
    }
    for (const [id, reason] of Object.entries(fieldsOf(this.decoded(entry, path, 'acknowledge')))) {
      this.mistakes.attempt([...path, 'acknowledge', id], () => tenant?.acknowledge(id, reason as string));
    }
  }

  private poolNamed(id: unknown): Grantor {
    if (typeof id !== 'string') {
      return alreadyReported();
    }
    const fix = (): string =>
      this.pools.size === 0
        ? 'declare the pools before the TenantFile'
        : this.suggestion('pool', id, [...this.pools.keys()]);
    return this.pools.get(id) ?? fail('', 'invalid-name', `no pool has the id ${show(id)}; ${fix()}`);
  }

  private peerNamed(name: string): GpuTenant {
    if (this.paths.has(name)) {
      return this.tenants.get(name) ?? alreadyReported();
    }
    const declaration = this.cluster._declaration;
    if (declaration.hasTenant(name)) {
      return declaration.scopeOf({ kind: 'tenant', name }) as GpuTenant;
    }
    const fix = this.suggestion('tenant', name, this.names);
    return fail('', 'invalid-name', `no tenant is named ${show(name)} here or before this file; ${fix}`);
  }

  private suggestion(kind: 'pool' | 'tenant', typed: string, known: readonly string[]): string {
    const key = `${kind} ${typed}`;
    if (!this.suggestions.has(key) && this.suggestions.size < MOST_SUGGESTIONS) {
      this.suggestions.set(key, choices(typed, known, MOST_NAMES));
    }
    return this.suggestions.get(key) ?? `use one of ${listSome(known, MOST_NAMES)}`;
  }
}
