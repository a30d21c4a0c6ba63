// The pods at the ends of a connection, and the one command that they run.
import { checkPod, PodOptions } from './check-pods';
import { Party } from './connections';
import { Candidate, PodRunner, RunningPod } from './pod-runner';
import { cpuPod, placedPod, PROBE_CONTAINER, ProbePod, withSpec } from '../../../admission/probes/ordinary-pod';
import { ProbeContext, probeContext } from '../../../admission/probes/probe';
import { holdersOf, isConfined } from '../../../model/holdings';
import { poolSelector, toleratedTaints, tolerationOf } from '../../../model/membership';
import { ClusterModel } from '../../../model/types';

export interface Target {
  readonly pod: RunningPod;
  readonly port: number;
}

/** What `nc` exits with when it gets no connection. Any other code means that it did not run to its end. */
export const NOT_CONNECTED = 1;

const LISTEN = 'for port; do httpd -p "$port" || exit; done';
const FIRST_UNPRIVILEGED_PORT = 1024;

const CONNECT = `tries=$1; shift
connect() {
  while :; do
    nc -z -w 3 "$1" "$2" > /dev/null 2>&1
    code=$? tries=$((tries - 1))
    if [ $code = 0 ] || [ $tries = 0 ]; then break; fi
    sleep 1
  done
  echo "$1 $2 $code"
}
while [ $# -gt 0 ]; do connect "$1" "$2" & shift 2; done
wait`;

/** Tries all the targets at once, each until it connects, and returns the last exit code of `nc` for each. */
export async function connect(
  runner: PodRunner,
  from: RunningPod,
  targets: readonly Target[],
  tries: number,
): Promise<number[]> {
  const lines = await runner.exec(from, CONNECT, [tries, ...targets.flatMap(({ pod, port }) => [pod.address, port])]);
  return targets.map((target) =>
    Number(lines.find(([address, port]) => address === target.pod.address && Number(port) === target.port)?.[2]),
  );
}

/** A pod that listens on the ports: on any node that takes it, or else on a pool that it may use. */
export function listeners(
  model: ClusterModel,
  party: Party,
  namespace: string,
  role: string,
  ports: readonly number[],
  options: PodOptions,
): Candidate[] {
  // Pod Security allows this setting at every level.
  const sysctls = [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }];
  const securityContext = ports.some((port) => port < FIRST_UNPRIVILEGED_PORT) ? { sysctls } : undefined;
  const placed = party.tenant
    ? tenantPods(probeContext(model, party.tenant, namespace))
    : outsidePods(model, namespace);
  const where = party.tenant ? `that tenant ${party.tenant.name} may use` : `that namespace ${namespace} may use`;
  return placed.map((pod) => ({
    pod: withSpec(checkPod(pod, role, options, LISTEN, ports), { securityContext }),
    where,
  }));
}

function tenantPods(context: ProbeContext): ProbePod[] {
  return [cpuPod(context), ...context.routes.map((route) => placedPod(context, route, []))];
}

/** It keeps off the nodes that a tenant has to itself. */
function outsidePods(model: ClusterModel, namespace: string): ProbePod[] {
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: '', namespace },
    spec: { containers: [PROBE_CONTAINER], tolerations: [] },
  };
  const shared = model.pools.filter(
    (pool) => !pool.sandboxRuntimeClass && !holdersOf(model, pool).some(({ tenant }) => isConfined(tenant)),
  );
  return [
    pod,
    ...shared.map((pool) =>
      withSpec(pod, {
        nodeSelector: poolSelector(model.settings, pool),
        tolerations: toleratedTaints(model.settings, pool).map(tolerationOf),
      }),
    ),
  ];
}
