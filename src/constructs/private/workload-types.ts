// What passes between an app's workloads and the engine, which is loaded only for an app that has some.
import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { PlacementSource } from './placement-source';
import { KubeObject } from '../../kube/object';
import type { Wish } from '../../workloads/place/choose';

/** One call of `place`. */
export interface Order {
  readonly at: string;
  readonly source: PlacementSource;
  readonly wish: Wish;
}

/** An object of the app that a tenant would run. */
export interface Member {
  readonly object: ApiObject;
  readonly orders: readonly Order[];
  /** Several, where it is not placed and several clusters have its namespace. */
  readonly tenants: readonly PlacementSource[];
  /** The object before any placement. */
  readonly render: () => KubeObject;
}

/** What `Workloads` was told. */
export interface Settings {
  readonly ownKinds: ReadonlyMap<string, readonly string[]>;
  readonly installed: readonly KubeObject[];
  /** Ids, by the scope under which they are accepted. */
  readonly acknowledged: ReadonlyMap<IConstruct, ReadonlySet<string>>;
}

/** Whole lines, each of which starts with a construct's path. */
export interface Judgement {
  readonly errors: string[];
  readonly warnings: string[];
}

export interface PassResult {
  /** Each object that `place` was called for, or why it cannot be placed. */
  readonly placed: ReadonlyMap<ApiObject, object | Error>;
  readonly judge: () => Judgement;
}
