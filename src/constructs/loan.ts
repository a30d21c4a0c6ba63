import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { IPool } from './placement';
import { GpuPool } from './pool';
import { pathOf } from './private/common-props';
import { Declaration } from './private/declaration';
import { loanModel } from './private/loan-input';
import { GpuTenant } from './tenant';
import { Given } from '../model/input';

/** Props of a `GpuLoan`. Give the amount in the unit that the pool's `grant` takes. */
export interface GpuLoanProps {
  /** Where the devices are. The tenant need not hold a grant on it. */
  readonly pool: GpuPool;
  /** Who borrows them. */
  readonly tenant: GpuTenant;
  /**
   * The one of its namespaces that may use them.
   * @default - the tenant's own
   */
  readonly namespace?: string;
  /**
   * Whole GPUs.
   * @default - none
   */
  readonly gpus?: number;
  /**
   * MIG slices by profile, such as `{ '1g.10gb': 4 }`.
   * @default - none
   */
  readonly slices?: Record<string, number>;
  /**
   * Shares of a time-sliced or MPS pool.
   * @default - none
   */
  readonly shares?: number;
  /**
   * The pool's other extended resources. A pod on the loan cannot use those of the tenant's grants.
   * @default - none
   */
  readonly extraResources?: Record<string, number>;
  /**
   * When the first pod may be created, as an RFC 3339 time with a zone, such as `2027-01-04T09:00:00+01:00`.
   * @default - as soon as it is applied
   */
  readonly from?: string;
  /** From when no further pod is admitted, in the same form. */
  readonly until: string;
  /** Why it is lent. `plan` and the report show it. */
  readonly reason: string;
}

/**
 * More GPUs for a time. It begins and ends by the API server's clock, with no apply and no controller.
 *
 * Place a workload on it as on a pool, by its id. Its pods carry the priority class `gpu-tenancy-loan-<id>`, and count
 * against the loan alone. Admission evicts nothing, so a pod that was admitted in time can outlast it.
 *
 * Synthesis proves isolation and guarantees for each set of loans that are open at once. It refuses a loan under DRA
 * and on a queued pool.
 */
export class GpuLoan extends Construct implements IPool {
  /** Its id, by which workloads are placed on it. */
  public readonly poolName: string;

  /** @internal */
  public readonly _declaration: Declaration;

  constructor(scope: Construct, id: string, props: GpuLoanProps) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const { tenant, loan } = loanModel(new Given(where, props), declaration, id);
    declaration.checkPoolName(where, loan.name);
    super(scope, id);
    this.poolName = loan.name;
    this._declaration = declaration;
    declaration.addLoan(this, tenant, loan);
  }
}
