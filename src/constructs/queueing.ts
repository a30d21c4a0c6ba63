import { Duration } from 'cdk8s';
import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { IPool } from './placement';
import { PoolGroup } from './pool-group';
import { internalOf, pathOf } from './private/common-props';
import { gpuPoolIn, tenantIn } from './private/construct-input';
import { Declaration } from './private/declaration';
import { GpuTenant } from './tenant';
import {
  Check,
  checked,
  fail,
  Given,
  listOf,
  mapOf,
  optional,
  PropChecks,
  propsOf,
  setOf,
  wholeNumber,
  withDefault,
} from '../model/input';
import { kueueConfiguration } from '../model/queues';
import { dnsLabel, labelKey } from '../model/syntax';
import { isGpuName } from '../nvidia/resources';
import { sortedUnique } from '../util/collections';

/** Props of `GpuQueueing`. */
export interface GpuQueueingProps {
  /**
   * The pools or groups that are queued. Pods on any other start at once, within their quota.
   *
   * The guarantees on a pool that is not queued rest on the caps alone.
   * @default - all pools with GPUs, except those with `externalQueues`
   */
  readonly pools?: IPool[];
  /**
   * WorkloadPriorityClasses by name, with their values. They order a tenant's own jobs and never evict a neighbour's.
   *
   * A job within the guarantee can evict its tenant's lower ones, and a job without a priority has 0. Every tenant may
   * use every priority, and the higher is served first when two tenants wait to borrow.
   * @default - none
   */
  readonly priorities?: Record<string, number>;
  /**
   * Further resources that pods request and no grant covers. Kueue holds back a workload that asks for one not listed.
   * @default - only CPU, memory, ephemeral storage and huge pages
   */
  readonly unrationedResources?: string[];
  /**
   * The longest termination grace period of a pod with devices. A preempted borrower keeps its GPUs for that long.
   * @default Duration.minutes(10)
   */
  readonly maxTerminationGrace?: Duration;
}

const USUAL_RESOURCES = ['cpu', 'memory', 'ephemeral-storage', 'hugepages-1Gi', 'hugepages-2Mi'];
const MAX_INT32 = 2 ** 31 - 1;
/** What Kubernetes gives a pod that states none. */
const DEFAULT_GRACE_SECONDS = 30;

function graceSeconds(given: Given): number {
  internalOf('toMilliseconds', 'a Duration, such as Duration.minutes(10)')(given);
  const seconds = Math.floor((given.value as Duration).toMilliseconds({ integral: false }) / 1000);
  return wholeNumber(DEFAULT_GRACE_SECONDS, MAX_INT32)(given.as(seconds, `${given.name} in seconds`));
}

function queuedPools(declaration: Declaration): Check<string[]> {
  const poolNames = (item: Given): string[] => {
    const members = (item.value as Partial<PoolGroup> | undefined)?.pools ?? [item.value];
    return members.map((pool) => {
      const { name, externalQueues } = gpuPoolIn(declaration)(item.as(pool));
      return externalQueues
        ? item.refuse('unsupported-combination', `pool '${name}' has externalQueues`, 'remove that, or leave it out')
        : name;
    });
  };
  return (given) => {
    const pools = listOf(poolNames)(given).flat();
    return pools.length > 0
      ? sortedUnique(pools)
      : given.refuse('invalid-value', 'pools is empty', 'list some, or leave it out to queue them all');
  };
}

function unrationedResource(given: Given): string {
  const name = labelKey(given);
  if (isGpuName(name) || name === 'pods') {
    given.refuse('reserved-name', `unrationedResources has '${name}', which queues count themselves`, 'remove it');
  }
  return name;
}

/**
 * Puts every grant behind a Kueue queue, whether it was made before or after this. The guaranteed part is the queue's
 * own; the rest is borrowed, and reclaimed by preemption.
 *
 * It emits `kueue.x-k8s.io/v1beta2` objects: a ResourceFlavor and a Cohort for each pool, a ClusterQueue
 * `<tenant>.<pool>` for each grant, and a LocalQueue `<namespace>.<pool>` in each namespace. Admission relies on
 * Kueue's `pod` and `batch/job` integrations, and on its feature gate `AssignQueueLabelsForPods`, which is on by
 * default from 0.17.
 *
 * A queue also covers the grant's extra resources. It allows one namespace's CPU and memory caps for all of the
 * tenant's namespaces together. A job's pods without a GPU go to the tenant's CPU pools, unless they select the GPU
 * pool. Workloads without devices need no queue.
 *
 * The admission rule `queue` refuses a pod with devices that names no queue or another pool's, or that Kueue has not
 * admitted. A tenant may not lift Kueue's gate, forge or change Kueue's labels and annotations other than the priority,
 * change an admitted workload's queue or owners, or relabel a Job's admitted pod. It may not resume a Job, raise the
 * parallelism of one that is not elastic, or delete one without its running pods.
 */
export class GpuQueueing extends Construct {
  private readonly declaration: Declaration;

  constructor(scope: Construct, id: string, props: GpuQueueingProps = {}) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    if (declaration.settings.queueing) {
      fail(where, 'name-collision', 'the cluster already has a GpuQueueing; keep one');
    }
    const {
      pools,
      priorities,
      unrationedResources: extra,
      maxTerminationGrace: maxGraceSeconds,
    } = propsOf(new Given(where, props), {
      pools: optional(queuedPools(declaration)),
      priorities: mapOf(dnsLabel, wholeNumber(-MAX_INT32, MAX_INT32)),
      unrationedResources: setOf(unrationedResource),
      maxTerminationGrace: withDefault(Duration.minutes(10), graceSeconds),
    } satisfies PropChecks<GpuQueueingProps>);
    super(scope, id);
    this.declaration = declaration;
    declaration.updateSettings({
      queueing: { priorities, unrationed: sortedUnique([...USUAL_RESOURCES, ...extra]), maxGraceSeconds, pools },
    });
  }

  /**
   * The fields to set in Kueue's own `Configuration`. Read it once the tenants are declared.
   *
   * Without them, Kueue 0.19 evicts a job whose pods take 30 minutes to become ready, even within its guarantee,
   * weights have no effect, and no job gets an NVLink channel. `gpu-tenancy audit` reports each.
   */
  public get kueueConfiguration(): Record<string, unknown> {
    return kueueConfiguration(this.declaration.model());
  }

  /**
   * Sets a tenant's share of the GPUs that are lent. It counts once `kueueConfiguration` has turned fair sharing on.
   *
   * Under fair sharing, a borrower can also be evicted for another that has a smaller share.
   * @param tenant a tenant of this cluster
   * @param weight a whole number; that of other tenants is 1
   */
  public weigh(tenant: GpuTenant, weight: number): void {
    const { name } = tenantIn(this.node.path, this.declaration, tenant);
    this.declaration.updateTenant(name, { queueWeight: checked(this.node.path, 'weight', weight, wholeNumber()) });
  }

  /**
   * Sends a tenant's workloads that name no queue, CPU-only ones too, to the queue of its only or default pool.
   *
   * Each of its namespaces gets a LocalQueue named `default`. Pods without a GPU pass through it too, and run on any
   * node unless the tenant has `NODE` isolation.
   * @param tenant a tenant of this cluster, all of whose pools with GPUs are queued
   */
  public addDefaultQueue(tenant: GpuTenant): void {
    this.declaration.updateTenant(tenantIn(this.node.path, this.declaration, tenant).name, { defaultQueue: true });
  }
}
