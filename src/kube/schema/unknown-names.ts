// What to make of a field, a word or a kind that the schema lacks. Up to the schema's newest release, the server is
// sure to refuse it. A later one may know it, so there it is a mistake only if it looks like one.
import { Flaw } from './flaw';
import { FieldType, Schema, schemaFor, schemasAfter } from './schema';
import { sortedUnique } from '../../util/collections';
import { FieldPath, pathText, show } from '../../util/data';
import { isSlipOf, nearest } from '../../util/nearest';
import { atLeast } from '../../util/versions';
import { groupOf, KubeObject } from '../object';

/** A struct, and where it stands in an object. */
export interface Place {
  readonly struct: string;
  readonly path: FieldPath;
  readonly parent?: Place;
}

/** The levels between an object and its containers' settings, among which a wrong indentation moves a field. */
const LEVELS = ['spec', 'jobTemplate', 'template', 'metadata', 'containers', 'resources', 'securityContext'];
/** Kubernetes has given each of these fields of the other, such as `resources` and `restartPolicy`. */
const LOOKALIKES = ['core.v1.PodSpec', 'core.v1.Container', 'core.v1.PodSecurityContext', 'core.v1.SecurityContext'];
/** The group of a custom resource has a dot. */
const isReservedGroup = (group: string): boolean => !group.includes('.');

const isList = (type: FieldType): type is readonly [FieldType] => Array.isArray(type);

export class UnknownNames {
  private readonly isAhead: boolean;

  constructor(
    private readonly version: string,
    public readonly schema = schemaFor(version),
  ) {
    this.isAhead = !atLeast(this.schema.version, version);
  }

  public field(place: Place, name: string): Flaw {
    const field = [...place.path, name];
    const known = Object.keys(this.fieldsAt(place));
    const hasIt = ({ structs }: Schema): boolean => Object.hasOwn(structs.get(place.struct)?.fields ?? {}, name);
    const since = schemasAfter(this.schema).find(hasIt)?.version;
    if (since) return this.tooNew(field, pathText(field), since);

    const problem = `${pathText(field)} is not a field in Kubernetes ${this.schema.version}`;
    const slip = known.find((each) => isSlipOf(name, each));
    const home = this.placesAround(place).find((other) => Object.hasOwn(this.fieldsAt(other), name));
    if (home) {
      const mayBeCopied = this.isAhead && [home, place].every(({ struct }) => LOOKALIKES.includes(struct));
      const fix = `move it to ${pathText(home.path) || 'the top of the object'}`;
      return { type: 'unknown', field, problem, fix, doubt: mayBeCopied ? 'unsure' : undefined };
    }
    const meant = slip ?? nearest(name, known);
    const fix = meant ? `did you mean ${meant}?` : 'remove it, or check its indentation';
    return this.unlessNewer({ type: 'unknown', field, problem, fix }, slip !== undefined);
  }

  public word(field: FieldPath, word: string, known: readonly string[]): Flaw {
    const problem = `${pathText(field)} cannot be ${show(word)} in Kubernetes ${this.schema.version}`;
    const slip = known.find((each) => isSlipOf(word, each));
    const fix = slip ? `did you mean ${slip}?` : `use one of ${known.filter(Boolean).join(', ')}`;
    return this.unlessNewer({ type: 'invalid', field, problem, fix }, slip !== undefined);
  }

  /** Undefined for a custom resource. */
  public kind(object: KubeObject): Flaw | undefined {
    const { apiVersion, kind } = object;
    const group = groupOf(object);
    const served = [...this.schema.kinds.keys()].map((key) => key.split(' '));
    const inGroup = served.filter(([version]) => groupOf({ apiVersion: version }) === group);
    if (inGroup.length === 0 && !isReservedGroup(group)) return undefined;

    const since = schemasAfter(this.schema).find(({ kinds }) => kinds.has(`${apiVersion} ${kind}`))?.version;
    if (since) return this.tooNew(['apiVersion'], `${kind} in ${apiVersion}`, since);

    const problem = `Kubernetes ${this.schema.version} serves no ${kind} in ${apiVersion}`;
    const versions = served.filter(([, name]) => name === kind).map(([version]) => version);
    if (versions.length > 0) {
      const stable = versions.filter((version) => !/alpha|beta/.test(version));
      const fix = `use the apiVersion ${(stable.length > 0 ? stable : versions).join(' or ')}`;
      const mayBeLater = versions.every((version) => isLater(apiVersion, version));
      return this.unlessNewer({ type: 'invalid', field: ['apiVersion'], problem, fix }, !mayBeLater, 'unsure');
    }
    const slip = sortedUnique(served.map(([, name]) => name)).find((name) => isSlipOf(kind, name));
    const fix = slip ? `did you mean ${slip}?` : 'correct its kind or its apiVersion';
    return this.unlessNewer({ type: 'invalid', field: ['kind'], problem, fix }, slip !== undefined, 'unsure');
  }

  private tooNew(field: FieldPath, what: string, since: string): Flaw {
    const problem = `${what} came with Kubernetes ${since}, and the cluster is declared as ${this.version}`;
    const fix = 'do without it, or if the cluster has been upgraded, ask the platform to raise kubernetesVersion';
    return { type: 'unknown', field, problem, fix };
  }

  private unlessNewer(flaw: Flaw, isMistake: boolean, doubt: Flaw['doubt'] = 'newer'): Flaw {
    return this.isAhead && !isMistake ? { ...flaw, doubt } : flaw;
  }

  private fieldsAt({ struct }: Place): Readonly<Record<string, FieldType>> {
    return this.schema.structs.get(struct)?.fields ?? {};
  }

  /** The levels below, nearest first, and then those above. */
  private placesAround(place: Place): Place[] {
    const places = [place];
    for (const above of places) {
      for (const [name, type] of Object.entries(this.fieldsAt(above)).filter(([key]) => LEVELS.includes(key))) {
        const [struct, steps] = isList(type) ? [type[0], [name, 0]] : [type, [name]];
        if (typeof struct === 'string') places.push({ struct, path: [...above.path, ...steps] });
      }
    }
    for (let above = place.parent; above; above = above.parent) places.push(above);
    return places;
  }
}

/** Whether one apiVersion follows another in its group, as v1beta2 follows v1beta1, v1 that, and v2alpha1 that. */
function isLater(apiVersion: string, other: string): boolean {
  const rank = (text: string): string => text.replace(/v\d+$/, '$&stable');
  return (
    groupOf({ apiVersion }) === groupOf({ apiVersion: other }) &&
    /(^|\/)v\d+((alpha|beta)\d+)?$/.test(apiVersion) &&
    rank(apiVersion) > rank(other)
  );
}
