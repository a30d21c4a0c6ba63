import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { pathOf } from './private/common-props';
import { priorityClass } from '../model/exceptions';
import { checked, flag, Given, oneOf, PropChecks, propsOf, wholeNumber, withDefault } from '../model/input';
import { all } from '../model/mistakes';

/** What a waiting pod may do to running pods of a lower priority. */
export enum PreemptionPolicy {
  /** It evicts them, whichever tenant's they are. */
  PREEMPT_LOWER_PRIORITY = 'PREEMPT_LOWER_PRIORITY',
  /** It is scheduled before the others that wait, and evicts nothing. */
  NEVER = 'NEVER',
}

/** Props of a `PriorityLevel`. */
export interface PriorityLevelProps {
  /** Higher goes first. A pod without a class has 0, unless the cluster has a default class. At most one billion. */
  readonly value: number;
  /**
   * Whether its pods evict others.
   * @default PreemptionPolicy.PREEMPT_LOWER_PRIORITY
   */
  readonly preemptionPolicy?: PreemptionPolicy;
  /**
   * Describes a PriorityClass that something else creates. `audit --against` compares the two.
   * @default false - the library creates it
   */
  readonly existing?: boolean;
}

const PROPS = {
  value: wholeNumber(-(2 ** 31)),
  preemptionPolicy: withDefault(PreemptionPolicy.PREEMPT_LOWER_PRIORITY, oneOf(Object.values(PreemptionPolicy))),
  existing: flag(false),
} satisfies PropChecks<PriorityLevelProps>;

/**
 * A priority class, named by the id, that pods keep on every pool. Tenants get it through `allowedPriorityClasses`.
 *
 * Where a quota tells a tenant's pools apart by class, `place` translates this class into
 * `gpu-tenancy-pool-<pool>.<id>`, which has the same value and policy. One cap counts the pods of all priorities.
 *
 * If the cluster's `defaultPriorityClass` names it, it is the global default, and pods that name no class keep
 * that too.
 */
export class PriorityLevel extends Construct {
  /** For `allowedPriorityClasses`, and for a workload's `priorityClassName`. */
  public readonly priorityClassName: string;

  constructor(scope: Construct, id: string, props: PriorityLevelProps) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const [, { value, preemptionPolicy, existing }] = all(
      () => declaration.checkLevelName(where, checked(where, 'the id, which names the class,', id, priorityClass)),
      () => propsOf(new Given(where, props), PROPS),
    );
    super(scope, id);
    this.priorityClassName = id;
    declaration.addLevel(this, { name: id, value, preempts: preemptionPolicy !== PreemptionPolicy.NEVER, existing });
  }
}
