import { PolicyId } from './policies';
import { Probe } from './probes/probe';
import { ClusterModel } from '../model/types';

export interface Check {
  /** CEL variables of its own, which may read the policy's. Later checks of the rule may read them too. */
  readonly variables?: Readonly<Record<string, string>>;
  /** CEL that is true for an acceptable request. */
  readonly holds: string;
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
  /** The release that brought the rule, if not 0.1.0. A plan across that release lists it. */
  readonly since?: string;
  /** What a later release added to what it refuses. A plan across that release lists it too. */
  readonly tightened?: { readonly since: string; readonly refuses: string; readonly wayOut: string };
  /** It refuses nothing until a prop asks for it. */
  readonly isOptIn?: boolean;
  /** The platform gets through, so only a tenant's own admin can try the rule. */
  readonly exemptsPlatform?: boolean;
  /** By the policy that carries them. A further policy slows every request that it matches, so join one that exists. */
  readonly checks: Partial<Record<PolicyId, (model: ClusterModel) => readonly Check[]>>;
  readonly probes: readonly Probe[];
}

export const defineRule = <Id extends string>(rule: Rule<Id>): Rule<Id> => rule;

export const policiesOf = ({ checks }: Rule): PolicyId[] => Object.keys(checks) as PolicyId[];
