// What a repository's kustomizations say about its files, as far as that shows without a build.
import { dirname, resolve } from 'node:path';
import { mapsIn } from './kustomization';
import { namespaceIn } from './variables';
import { Fields, isPlainObject } from '../../util/data';
import { hasClusterWideKind } from '../kinds';
import { KubeObject } from '../object';

/** The namespace that an object gets from what includes its file. */
interface Destination {
  /** Replaces the object's own. */
  readonly forced?: string;
  /** For an object that states none. */
  readonly fallback?: string;
}

/** Which folder includes which path. All paths are absolute. */
export class IncludeGraph {
  private readonly includers = new Map<string, Array<{ folder: string; namespace?: string }>>();
  private readonly deployed = new Map<string, Array<() => Destination[]>>();
  private readonly known = new Map<string, Destination[]>();

  constructor(
    private readonly folders: ReadonlySet<string>,
    private readonly kustomized: ReadonlySet<string>,
  ) {}

  public include(folder: string, path: string, namespace?: string): void {
    this.includers.set(path, [...(this.includers.get(path) ?? []), { folder, namespace }]);
  }

  public isIncluded(path: string): boolean {
    return this.includers.has(path);
  }

  /** Takes note of a Flux Kustomization or an Argo CD Application, whose path starts at the repository's root. */
  public deployBy({ apiVersion, kind, metadata, spec }: KubeObject, file: string): void {
    const { path, targetNamespace, source, sources, destination } = isPlainObject(spec) ? spec : ({} as Fields);
    if (kind === 'Kustomization' && apiVersion.startsWith('kustomize.toolkit.fluxcd.io/')) {
      const forced = namespaceIn(targetNamespace);
      // Flux refuses an object without a namespace, so a repository that has such objects copies in the Kustomization's
      // own.
      const own = (): Destination[] =>
        this.destinationsOf(file)
          .map((outer) => ({ fallback: outer.forced ?? metadata.namespace }))
          .filter(({ fallback }) => fallback !== 'flux-system');
      this.deploy(path, file, () => (forced ? [{ forced }] : own()));
    } else if (kind === 'Application' && apiVersion.startsWith('argoproj.io/')) {
      const fallback = namespaceIn(mapsIn([destination])[0]?.namespace);
      mapsIn([source, sources].flat()).forEach((each) => this.deploy(each.path, file, () => [{ fallback }]));
    }
  }

  /** One for each namespace in which the path ends up; a single empty one if nothing says. */
  public destinationsOf(path: string): Destination[] {
    let found = this.known.get(path);
    if (!found) {
      // This ends a circle of includes.
      this.known.set(path, [{}]);
      const all = this.search(path).filter(({ forced, fallback }) => forced ?? fallback);
      found = [...new Map(all.map((each) => [each.forced ?? `or ${each.fallback}`, each])).values()];
      this.known.set(path, found.length > 0 ? found : (found = [{}]));
    }
    return found;
  }

  private search(path: string): Destination[] {
    const included = (this.includers.get(path) ?? []).flatMap(({ folder, namespace }) =>
      this.destinationsOf(folder).map((outer) => ({ ...outer, forced: outer.forced ?? namespace })),
    );
    const own = [...included, ...(this.deployed.get(path) ?? []).flatMap((destinations) => destinations())];
    // Without a kustomization, a folder is deployed with all that is in it.
    const parent = dirname(path);
    const inherits = own.length === 0 && parent !== path && this.folders.has(parent) && !this.kustomized.has(parent);
    return inherits ? this.destinationsOf(parent) : own;
  }

  private deploy(path: unknown, file: string, destinations: () => Destination[]): void {
    if (typeof path !== 'string' || !/\w/.test(path)) return;
    for (let root = dirname(file); ; root = dirname(root)) {
      const target = resolve(root, path.replace(/^\/+/, ''));
      if (this.folders.has(target)) {
        this.deployed.set(target, [...(this.deployed.get(target) ?? []), destinations]);
        return;
      }
      if (root === dirname(root)) return;
    }
  }
}

/** The object as it is deployed there. As in kustomize, a Namespace takes the forced name. */
export function deployedTo(object: KubeObject, { forced, fallback }: Destination): KubeObject {
  const { kind, metadata } = object;
  if (kind === 'Namespace') {
    return forced && forced !== metadata.name ? { ...object, metadata: { ...metadata, name: forced } } : object;
  }
  const namespace = forced ?? metadata.namespace ?? fallback;
  return namespace === metadata.namespace || hasClusterWideKind(object)
    ? object
    : { ...object, metadata: { ...metadata, namespace } };
}
