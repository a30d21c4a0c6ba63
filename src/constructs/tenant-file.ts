import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { pathOf } from './private/common-props';
import { choices, MOST_NAMES } from './private/tenant-file/decoder';
import { TenantReader } from './private/tenant-file/reader';
import { GpuTenant } from './tenant';
import { readData } from '../kube/files';
import { fail, Given, propsOf, text } from '../model/input';
import { plural } from '../util/collections';
import { show } from '../util/data';

/** Props of a `TenantFile`. */
export interface TenantFileProps {
  /** A YAML or JSON file with a list under `tenants`. A relative path starts at the working directory. */
  readonly path: string;
}

/**
 * Tenants, with their grants and network paths, from a file. Declare the pools that it names first.
 *
 * It gives the same objects as the same calls in code. An entry has `name`, the props of a `GpuTenant` except those
 * that take cdk8s-plus objects, `namespaces`, `grants`, `loans`, `allowIngressFrom`, `allowEgressTo` and `acknowledge`.
 * A network path may name any tenant of the file, or one that code declared before it.
 * A peer without arguments, such as `eksPodIdentity`, may stand alone.
 *
 * One error lists the file's mistakes, each with its line. What rests on a wrong value, such as a grant's sums, is
 * judged once that is corrected.
 */
export class TenantFile extends Construct {
  private readonly byName: ReadonlyMap<string, GpuTenant>;

  constructor(scope: Construct, id: string, props: TenantFileProps) {
    const where = pathOf(scope, id);
    GpuCluster.clusterOf(scope);
    const { path } = propsOf(new Given(where, props), { path: text });
    const document = readData(path, 'a list under `tenants:`');
    super(scope, id);
    const reader = new TenantReader(this, document);
    reader.read();
    this.byName = reader.tenants;

    const { lines } = reader.mistakes;
    if (lines.length > 0) {
      // The sound tenants are declared by now. If the error is caught, they must not pass for the whole file.
      this.node.addValidation({ validate: () => lines });
      throw new Error([`${where}: ${path} has ${plural(lines.length, 'mistake')}:`, ...lines].join('\n  '));
    }
  }

  /** Its tenants, in the order of the file. */
  public get tenants(): GpuTenant[] {
    return [...this.byName.values()];
  }

  /** One of its tenants, to place workloads or to patch its objects. */
  public tenant(name: string): GpuTenant {
    const fix = (): string => choices(name, [...this.byName.keys()], MOST_NAMES);
    return this.byName.get(name) ?? fail(this.node.path, 'invalid-name', `it has no tenant ${show(name)}; ${fix()}`);
  }
}
