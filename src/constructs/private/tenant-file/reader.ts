// Makes the calls that a file of tenants stands for.
import { Construct, IConstruct } from 'constructs';
import { choices, Decoder, NetworkPath } from './decoder';
import { FollowUp, Mistakes } from './mistakes';
import { FieldPath } from '../../../files';
import { fail, isPlainObject, passes, show } from '../../../model/input';
import { Fields } from '../../../model/kube-object';
import { GpuCluster } from '../../cluster';
import { GpuTenant } from '../../tenant';
import { DECLARED_AT } from '../common-props';
import { tenantModel } from '../tenant-input';

type Grantor = IConstruct & { grant(tenant: GpuTenant, options: object): void };

/** The keys that stand for calls on a tenant. All others but `name` are its props. */
const CALLS = ['grants', 'allowIngressFrom', 'allowEgressTo', 'acknowledge'];

export class TenantReader {
  public readonly tenants = new Map<string, GpuTenant>();
  public readonly mistakes: Mistakes;
  private readonly cluster: GpuCluster;
  private readonly decoder: Decoder;
  private readonly pools = new Map<string, Grantor>();
  /** Where each name first appears, also for tenants that could not be declared. */
  private readonly paths = new Map<string, FieldPath>();

  constructor(private readonly scope: Construct, private readonly document: object) {
    this.cluster = GpuCluster.clusterOf(scope);
    this.mistakes = new Mistakes(document);
    this.decoder = new Decoder(this.mistakes, (name) => this.peerNamed(name));
    for (const construct of this.cluster.node.findAll()) {
      if ('_declaration' in construct && 'grant' in construct) {
        this.pools.set(construct.node.id, construct as Grantor);
      }
    }
  }

  public read(): void {
    const outline = { ...this.decoder.schema, properties: { tenants: { type: 'array', items: {} } } };
    const { tenants: entries = [] } = (this.decoder.decode(outline, this.document, []) ?? {}) as { tenants?: unknown[] };
    // A network path may name a tenant further down, so all are declared first.
    const tenants = entries.map((entry, index) => (entry === undefined ? undefined : this.declare(entry, ['tenants', index])));
    for (const [index, entry] of entries.entries()) {
      if (isPlainObject(entry)) {
        this.makeCalls(tenants[index], entry, ['tenants', index]);
      }
    }
  }

  private declare(entry: unknown, path: FieldPath): GpuTenant | undefined {
    const before = this.mistakes.count;
    const own = isPlainObject(entry) ? Object.fromEntries(Object.entries(entry).filter(([key]) => !CALLS.includes(key))) : entry;
    const { name, ...props } = (this.decoder.decode(this.decoder.schema.definitions.Tenant, own, path) ?? {}) as Fields;
    if (typeof name !== 'string') {
      return undefined;
    }
    const first = this.paths.get(name);
    if (first) {
      this.mistakes.add([...path, 'name'],
        `the tenant ${show(name)} is also at ${this.mistakes.placeOf(first)}; merge the two, or rename one [name-collision]`);
      return undefined;
    }
    this.paths.set(name, path);

    const tenant = this.mistakes.attempt([...path, 'name'], () => (
      new GpuTenant(this.scope, name, this.checked(name, props, path, this.mistakes.count > before))
    ));
    if (tenant) {
      tenant.node.addMetadata(DECLARED_AT, this.mistakes.placeOf(path), { stackTrace: false });
      this.tenants.set(name, tenant);
    }
    return tenant;
  }

  /** Bad props are noted and left out, so that the tenant's grants can still be checked. */
  private checked(name: string, props: Fields, path: FieldPath, hasGaps: boolean): object {
    const declaration = this.cluster._declaration;
    const check = (some: object): void => (
      declaration.checkNamespaces('', tenantModel('', declaration.settings, name, some).namespaces)
    );
    if (!hasGaps && passes(() => check(props))) {
      return props;
    }
    check({});
    return this.mistakes.soundPart(path, props, check);
  }

  private makeCalls(tenant: GpuTenant | undefined, entry: Fields, path: FieldPath): void {
    const { properties = {} } = this.decoder.schema.definitions.Tenant;
    const each = <T>(key: string, call: (item: T, at: FieldPath) => void): void => {
      const list = entry[key] === undefined ? [] : this.decoder.decode({ type: 'array' }, entry[key], [...path, key]);
      for (const [index, written] of (list as unknown[] | undefined ?? []).entries()) {
        const [at, before] = [[...path, key, index], this.mistakes.count];
        const item = this.decoder.decode(properties[key].items ?? {}, written, at);
        if (this.mistakes.count === before) {
          this.mistakes.attempt(at, () => call(item as T, at));
        }
      }
    };
    each<{ pool: string }>('grants', ({ pool, ...options }, at) => {
      const grantor = this.mistakes.attempt([...at, 'pool'], () => this.poolNamed(pool));
      if (tenant) {
        grantor?.grant(tenant, options);
      }
    });
    each<NetworkPath>('allowIngressFrom', ({ peer, ports }) => tenant?.allowIngressFrom(peer, ports));
    each<NetworkPath>('allowEgressTo', ({ peer, ports }) => tenant?.allowEgressTo(peer, ports));

    const at = [...path, 'acknowledge'];
    const reasons = entry.acknowledge === undefined ? {} : this.decoder.decode(properties.acknowledge, entry.acknowledge, at);
    for (const [id, reason] of Object.entries(reasons as Record<string, string> | undefined ?? {})) {
      this.mistakes.attempt([...at, id], () => tenant?.acknowledge(id, reason));
    }
  }

  private poolNamed(id: string): Grantor {
    const fix = (): string => (this.pools.size === 0 ? 'declare the pools before the TenantFile' : choices(id, [...this.pools.keys()]));
    return this.pools.get(id) ?? fail('', 'invalid-name', `no pool has the id ${show(id)}; ${fix()}`);
  }

  private peerNamed(name: string): GpuTenant {
    const declaration = this.cluster._declaration;
    const inFile = this.tenants.get(name);
    if (inFile) {
      return inFile;
    }
    if (this.paths.has(name)) {
      throw new FollowUp();
    }
    const names = declaration.model().tenants.map((tenant) => tenant.name);
    return names.includes(name)
      ? declaration.scopeOf({ kind: 'tenant', name }) as GpuTenant
      : fail('', 'invalid-name', `no tenant is named ${show(name)} here or before this file; ${choices(name, names)}`);
  }
}
