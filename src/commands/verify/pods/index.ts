// What no dry run can show: that the network plugin and the container runtime do their part.
import { randomBytes } from 'node:crypto';
import { ConnectionPlanner } from './connections';
import { GpuCheck, gpuGrantsOf, Grant } from './gpu-checks';
import { NetworkContext, NetworkRound } from './network-checks';
import { PodRunner } from './pod-runner';
import { Scratch } from './scratch';
import { Api, apiPath, Kubectl } from '../../../kube/live/kubectl';
import { indexOf } from '../../../model/holdings';
import { LABELS } from '../../../model/names';
import { ClusterModel, NetworkRule, TenantModel } from '../../../model/types';
import { NVIDIA } from '../../../nvidia/names';
import { ProbeResult } from '../../../readings/proof/results';
import { groupBy, listSome, plural } from '../../../util/collections';
import { Turns } from '../../../util/concurrency';

export interface RunPodsOptions {
  readonly image: string;
  readonly timeoutSeconds: number;
  /** Stands for everything outside the tenants. */
  readonly outsideNamespace: string;
}

type Progress = (text: string) => void;

const TENANTS_AT_ONCE = 12;

/** When `kubectl` is interrupted, the checks stop and what was created is still removed. */
export async function runPods(
  kubectl: Kubectl,
  declared: ClusterModel,
  chosen: readonly TenantModel[],
  options: RunPodsOptions,
  progress: Progress,
): Promise<{ results: ProbeResult[]; gaps: string[] }> {
  const model = withoutSuspended(declared);
  const tenants = chosen.flatMap(({ name }) => indexOf(model).tenants.get(name) ?? []);
  const run = randomBytes(4).toString('hex');
  const { signal } = kubectl;
  const scratch = new Scratch(kubectl, kubectl.until(undefined), signal);
  const runner = new PodRunner(kubectl, scratch, { ...options, run, openShift: model.settings.openShift });
  const context = {
    api: kubectl,
    runner,
    model,
    planner: new ConnectionPlanner(model, tenants, options.outsideNamespace),
    signal,
  };
  const report: Progress = (text) => signal?.aborted || progress(text);
  const gaps: string[] = [];
  try {
    const results = await Promise.all([checkNetwork(context, tenants, report), checkGpus(context, tenants, report)]);
    return { results: results.flat(), gaps };
  } finally {
    const left = await scratch.removeAll();
    if (left.length > 0) {
      const command = `kubectl delete pods,configmaps --all-namespaces --selector ${LABELS.verifyRun}=${run}`;
      gaps.push(`${plural(left.length, 'object')} could not be removed; run ${command}`);
    }
  }
}

async function checkNetwork(
  context: NetworkContext,
  tenants: readonly TenantModel[],
  progress: Progress,
): Promise<ProbeResult[]> {
  const results: ProbeResult[] = [];
  for (let round = 0; round * TENANTS_AT_ONCE < tenants.length; round++) {
    const group = tenants.slice(round * TENANTS_AT_ONCE, (round + 1) * TENANTS_AT_ONCE);
    progress(
      `trying the network for ${listSome(
        group.map(({ name }) => name),
        3,
      )}`,
    );
    const plans = group.map((tenant) => context.planner.plan(tenant));
    const connections = plans.flatMap((plan) => plan.connections);
    results.push(...plans.flatMap(({ settled }) => settled));
    results.push(
      ...(await context.runner.session((session) => new NetworkRound(context, session, round, connections).run())),
    );
  }
  return results;
}

/** Checks that use the same pool or quota take turns, so that none finds its GPU taken by another. */
async function checkGpus(
  { api, runner, model }: NetworkContext,
  tenants: readonly TenantModel[],
  progress: Progress,
): Promise<ProbeResult[]> {
  const hasNvidiaClass = await mayHaveNvidiaClass(api);
  const chosen = new Set(tenants);
  const turns = new Turns();
  const checks: Array<Promise<ProbeResult[]>> = [];
  const allGrants = model.tenants.flatMap((tenant) => gpuGrantsOf(model, tenant));
  for (const [pool, grants] of groupBy(allGrants, ({ route }) => route.pool)) {
    for (const grant of grants.filter(({ context }) => chosen.has(context.tenant))) {
      const neighbour = neighbourOf(grant, grants);
      const role = `gpu-${checks.length}`;
      const uses = [
        `pool ${pool}`,
        ...[grant, neighbour].flatMap((each) => (each ? `tenant ${each.context.tenant.name}` : [])),
      ];
      checks.push(
        turns.take(uses, () => {
          progress(`trying the GPUs of pool ${pool} for ${grant.context.tenant.name}`);
          return runner.session((session) =>
            new GpuCheck(runner, session, role, grant, neighbour, hasNvidiaClass).run(),
          );
        }),
      );
    }
  }
  return (await Promise.all(checks)).flat();
}

async function mayHaveNvidiaClass(api: Api): Promise<boolean> {
  const query = `fieldSelector=${encodeURIComponent(`metadata.name=${NVIDIA.runtimeClass}`)}`;
  const { ok, body } = await api.send({
    method: 'GET',
    path: `${apiPath('node.k8s.io/v1', 'runtimeclasses')}?${query}`,
  });
  // If it cannot be listed, admission will say whether it exists.
  return !ok || (JSON.parse(body) as { items: unknown[] }).items.length > 0;
}

/** The next grant on the pool that has a unit in common with this one. */
function neighbourOf(grant: Grant, grants: readonly Grant[]): Grant | undefined {
  const start = grants.indexOf(grant);
  return [...grants.slice(start + 1), ...grants.slice(0, start)].find(({ units }) =>
    units.some(({ id }) => grant.units.some((unit) => unit.id === id)),
  );
}

/** A suspended tenant can start no pod, so it is neither checked nor the other end of a check. */
function withoutSuspended(model: ClusterModel): ClusterModel {
  const isOpen = ({ peer }: NetworkRule): boolean =>
    peer.kind !== 'tenant' || !indexOf(model).tenants.get(peer.name)?.suspended;
  const tenants = model.tenants
    .filter(({ suspended }) => !suspended)
    .map((tenant) => ({ ...tenant, ingress: tenant.ingress.filter(isOpen), egress: tenant.egress.filter(isOpen) }));
  return { ...model, tenants };
}
