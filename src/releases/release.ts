// What a file for an earlier release states, and the edits with which it describes its objects.
import { RecordedPolicy } from './policy-logic';
import { Counts } from '../kube/object';
import { WAVE_KEY, WAVES } from '../manifests/gitops';
import { Rendered } from '../manifests/render';
import { LABELS, Stage } from '../model/names';
import { RecordKind } from '../model/records';
import { ClusterModel, ClusterSettings, EarlierSetup } from '../model/types';

/** A record's `spec` as it is stored, without the fields that its format omits. */
export type StoredSpec = Record<string, unknown>;

/** What the successor refuses under a rule that this release had too. The texts are worded as a rule's own. */
export interface Tightening {
  readonly rule: string;
  readonly refuses: string;
  readonly wayOut: string;
}

/** How a release differs from its successor, which for the last one is the present. */
export interface EarlierRelease {
  readonly version: string;
  /** The latest format of records that it wrote. */
  readonly format: number;
  /** From that format to the successor's. A kind that is left out reads the same in both. */
  readonly migrations: Partial<Record<RecordKind, (spec: StoredSpec) => StoredSpec>>;
  /** Laid over the successor's, which the model's settings already hold. */
  readonly setup: (model: ClusterModel) => EarlierSetup;
  /** In order, they turn the successor's objects into its own. The CEL of policies needs none. */
  readonly edits: readonly Edit[];
  /** By id. Any other policy is left out of its objects, with its bindings. */
  readonly policies: Readonly<Record<string, RecordedPolicy>>;
  /** How many checks a rule has in a policy, where the declaration decides that. By policy, and then by rule. */
  readonly checkCounts: (settings: ClusterSettings) => Readonly<Record<string, Counts>>;
  /** Whether it passes a probe that its successor passes, of a rule that it has. */
  readonly passes: (probe: string) => boolean;
  readonly tightened: readonly Tightening[];
}

/** A copy of a rendered object, which an edit may change in place. */
export interface Draft {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; labels: Record<string, string>; annotations: Record<string, string> };
  [field: string]: unknown;
}

export interface Drafted extends Rendered {
  readonly object: Draft;
}

/** The declaration, and the pool or tenant that an object belongs to. */
type Origin = Omit<Rendered, 'object'> & { readonly model: ClusterModel };
type Test = (object: Draft, origin: Origin) => boolean;

export type Edit = (objects: readonly Drafted[], model: ClusterModel) => readonly Drafted[];

export const everything: Test = () => true;

export function ofKind(kind: string, name?: string | RegExp): Test {
  const isNamed = (found: string): boolean => (typeof name === 'string' ? found === name : (name?.test(found) ?? true));
  return (object) => object.kind === kind && isNamed(object.metadata.name);
}

/** The release did not write these objects. */
export function omit(test: Test): Edit {
  return (objects, model) => objects.filter(({ object, pool, tenant }) => !test(object, { model, pool, tenant }));
}

/** The release wrote these objects too. */
export function add(more: (model: ClusterModel) => readonly Drafted[]): Edit {
  return (objects, model) => [...objects, ...more(model)];
}

/** The release wrote these objects differently. */
export function alter(test: Test, change: (object: Draft, origin: Origin) => unknown): Edit {
  return (objects, model) => {
    for (const { object, pool, tenant } of objects) {
      const origin = { model, pool, tenant };
      if (test(object, origin)) {
        change(object, origin);
      }
    }
    return objects;
  };
}

export function withoutAnnotations(test: Test, ...keys: string[]): Edit {
  return alter(test, ({ metadata }) => keys.forEach((key) => delete metadata.annotations[key]));
}

export function inStage(test: Test, stage: Stage): Edit {
  return alter(test, ({ metadata }) => {
    metadata.labels[LABELS.stage] = stage;
    metadata.annotations[WAVE_KEY] = WAVES[stage];
  });
}

export const words = (text = ''): string[] => text.split(/\s+/).filter(Boolean);
