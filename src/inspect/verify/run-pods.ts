// What no dry run can show: that the network plugin and the container runtime do their part.
import { randomBytes } from 'node:crypto';
import { clientPod, EXIT, gpuLessPod, PodOptions, PORT, RUN_LABEL, serverPod } from './check-pods';
import { ProbeResult, Verdict } from './results';
import { PodError, PodStatus, Scratch } from './scratch';
import { PROBE_CONTAINER } from '../../admission/probes/ordinary-pod';
import { probeContext } from '../../admission/probes/probe';
import { KubeObject } from '../../files';
import { plural } from '../../model/collections';
import { NVIDIA } from '../../model/names';
import { Direction, openingsOf } from '../../model/network-paths';
import { sharedRuntimeClasses } from '../../model/posture';
import { ClusterModel, TenantModel } from '../../model/types';
import { mapLimited } from '../live/concurrency';
import { apiPath } from '../live/kinds';
import { Api } from '../live/kubectl';

export interface RunPodsOptions extends Omit<PodOptions, 'run'> {
  /** Stops the checks. What was created is still removed. */
  readonly signal?: AbortSignal;
}

const TENANTS_AT_ONCE = 8;

const readyAddress = ({ podIP, conditions }: PodStatus): string | undefined => (
  conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ? podIP : undefined
);
const exitCode = ({ containerStatuses }: PodStatus): number | undefined => (
  containerStatuses?.find(({ name }) => name === PROBE_CONTAINER.name)?.state?.terminated?.exitCode
);

export async function runPods(
  api: Api, model: ClusterModel, tenants: readonly TenantModel[], options: RunPodsOptions, progress: (text: string) => void,
): Promise<{ results: ProbeResult[]; gaps: string[] }> {
  const run = randomBytes(4).toString('hex');
  const scratch = new Scratch(api, options.timeoutSeconds, options.signal);
  const checks = new PodChecks(scratch, model, { ...options, run });
  const gaps: string[] = [];
  try {
    const hasNvidiaClass = (await api.send({ method: 'GET', path: apiPath('node.k8s.io/v1', 'runtimeclasses', undefined, NVIDIA.runtimeClass) })).reason !== 'NotFound';
    const results = await mapLimited(tenants, TENANTS_AT_ONCE, async (tenant) => {
      if (!options.signal?.aborted) {
        progress(`running pods for ${tenant.name}`);
      }
      const start = tenants.indexOf(tenant);
      const others = [...tenants.slice(start + 1), ...tenants.slice(0, start)];
      return (await Promise.all([checks.network(tenant, others), checks.gpus(tenant, hasNvidiaClass)])).flat();
    });
    return { results: results.flat(), gaps };
  } finally {
    const left = await scratch.removeAll();
    if (left.length > 0) {
      gaps.push(`${plural(left.length, 'object')} could not be removed; run kubectl delete pods,configmaps --all-namespaces --selector ${RUN_LABEL}=${run}`);
    }
  }
}

class PodChecks {
  private readonly servers = new Map<TenantModel, Promise<string>>();

  constructor(private readonly scratch: Scratch, private readonly model: ClusterModel, private readonly options: PodOptions) {}

  /** Each tenant calls the next one to which no path was declared. */
  public async network(tenant: TenantModel, others: readonly TenantModel[]): Promise<ProbeResult[]> {
    const target = others.find((other) => !(this.mayBeOpen(tenant, 'egress', other) && this.mayBeOpen(other, 'ingress', tenant)));
    const verdict: Verdict = !target ? { status: 'not-tried', detail: 'there is no other tenant from which it is cut off' } : await attempt(async () => {
      const [own, other] = await Promise.all([tenant.internalTraffic ? this.server(tenant) : '', this.server(target)]);
      const code = await this.exitOf(clientPod(probeContext(this.model, tenant), this.options, own, other));
      return verdictOf(code, 'the connection was made, so the network plugin does not enforce the policies');
    });
    const title = `connect to a pod of ${target?.name ?? 'another tenant'}`;
    return [{ probe: 'connect', title, rule: 'network-blocked', tenant: tenant.name, namespace: tenant.name, ...verdict }];
  }

  public gpus(tenant: TenantModel, hasNvidiaClass: boolean): Promise<ProbeResult[]> {
    const context = probeContext(this.model, tenant);
    const mayUseClass = hasNvidiaClass && [...sharedRuntimeClasses(this.model.settings), ...tenant.allowed.runtimeClasses].includes(NVIDIA.runtimeClass);
    return mapLimited(context.routes.filter(({ gpuMemoryGb }) => gpuMemoryGb !== undefined), TENANTS_AT_ONCE, async (route) => {
      const verdict = await attempt(async () => {
        const [variables, pod] = gpuLessPod(context, this.options, route, mayUseClass ? NVIDIA.runtimeClass : undefined);
        await this.scratch.create(variables);
        return verdictOf(await this.exitOf(pod), 'it saw one, so the container toolkit obeys NVIDIA_VISIBLE_DEVICES');
      });
      return { probe: 'look', title: `see a GPU of pool ${route.pool} without a request`, rule: 'gpu-hidden', tenant: tenant.name, namespace: tenant.name, ...verdict };
    });
  }

  private mayBeOpen(tenant: TenantModel, direction: Direction, other: TenantModel): boolean {
    return !tenant.enforcement.network || openingsOf(this.model, tenant, direction).some(({ peer, ports }) => (
      (peer.kind === 'cidr' || peer.name === other.name) && (ports.length === 0 || ports.some(({ port, endPort = port }) => port <= PORT && PORT <= endPort))
    ));
  }

  private server(tenant: TenantModel): Promise<string> {
    const pod = serverPod(probeContext(this.model, tenant), this.options);
    const address = this.servers.get(tenant) ?? this.scratch.create(pod).then(() => this.scratch.waitFor(pod, readyAddress));
    this.servers.set(tenant, address);
    return address;
  }

  private async exitOf(pod: KubeObject): Promise<number> {
    await this.scratch.create(pod);
    return this.scratch.waitFor(pod, exitCode);
  }
}

function verdictOf(code: number, breach: string): Verdict {
  const detail = code === EXIT.noControl ? 'its pod could not reach its own tenant either, or has no nc' : `its pod ended with code ${code}; check that the image has sh, httpd and nc`;
  return code === EXIT.held ? { status: 'pass' } : code === EXIT.breached ? { status: 'fail', detail: breach } : { status: 'unknown', detail };
}

function attempt(check: () => Promise<Verdict>): Promise<Verdict> {
  return check().catch((error: unknown): Verdict => {
    if (error instanceof PodError) {
      return { status: 'unknown', detail: error.message };
    }
    throw error;
  });
}
