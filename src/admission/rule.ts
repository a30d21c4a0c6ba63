import { PolicyId } from './policies';
import { Probe } from './probes/probe';
import { ClusterModel } from '../model/types';
import { FieldPath } from '../util/data';

export interface Check {
  /** CEL variables of its own, which may read the policy's. Later checks of the rule may read them too. */
  readonly variables?: Readonly<Record<string, string>>;
  /** CEL that is true for an acceptable request. */
  readonly holds: string;
  /** CEL for the requesters that get through anyway. Warnings about a template ignore it: a controller is never one. */
  readonly exempts?: string;
  /** Why the request is refused, and the fix. The rule's id is put before it. */
  readonly message: string;
  /** CEL for text to append. The server evaluates it for every request, refused or not, so keep it cheap. */
  readonly detail?: string;
}

/** All that there is to know about one admission rule. */
export interface Rule<Id extends string = string> {
  /** Users search their logs for it, so it never changes. */
  readonly id: Id;
  /** What holds while the rule does. */
  readonly summary: string;
  /** For the manual's table and for `plan`. It may have backticks, but no links. */
  readonly refuses: string;
  readonly wayOut?: string;
  /** The platform gets through, so only a tenant's own admin can try the rule. */
  readonly exemptsPlatform?: boolean;
  /** Where `check` points, in the pod or other object. Without it, at the spec or the container that is named. */
  readonly field?: FieldPath;
  /** The same in a container: the one that the message names, or else the one that asks for the most GPUs. */
  readonly containerField?: string;
  /** Each check stands alone, so `check` reports all that fail and not just the first. */
  readonly hasIndependentChecks?: boolean;
  /** By the policy that carries them. A further policy slows every request that it matches, so join one that exists. */
  readonly checks: Partial<Record<PolicyId, (model: ClusterModel) => readonly Check[]>>;
  readonly probes: readonly Probe[];
}

export const defineRule = <Id extends string>(rule: Rule<Id>): Rule<Id> => rule;

export const policiesOf = ({ checks }: Rule): PolicyId[] => Object.keys(checks) as PolicyId[];
