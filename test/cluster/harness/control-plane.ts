import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Client } from './client';
import { Connection } from './connection';
import { Endpoint, launch, LaunchOptions } from './launch';
import { KubeObject, ofKind, ref } from './objects';
import { ProcessSet } from './processes';
import { admissionCaughtUp, quotasCaughtUp, schedulerCaughtUp, unschedulable } from './sentinels';
import { binariesFor, VERSIONS } from './settings';
import { inventory, sweep } from './sweep';
import { waitFor } from './wait';

const POD_CONTROLLERS = [
  'CronJob',
  'Job',
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'ReplicationController',
];
const POD_QUOTA_KEY = /^((count\/)?pods|cpu|memory|ephemeral-storage|limits\..*|requests\.(?!storage$).*)$/;

const NEWEST = VERSIONS[VERSIONS.length - 1];
const SHARED: LaunchOptions = { version: NEWEST, mutation: NEWEST >= '1.34' };

interface SharedPlane {
  endpoint: Endpoint;
  builtInUids: string[];
}

export interface KubectlResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Starts a control plane of its own, by default of the newest version under test. */
export function startControlPlane(options: Partial<LaunchOptions> = {}): Promise<ControlPlane> {
  return ControlPlane.start({ ...options, version: options.version ?? NEWEST });
}

/**
 * This worker's control plane, emptied of what earlier files left. It serves mutation where the version can.
 * It keeps CRDs, metrics and edits to built-in objects, so a test that depends on those starts its own.
 */
export function sharedControlPlane(version = NEWEST): Promise<ControlPlane> {
  return version === NEWEST ? ControlPlane.join() : startControlPlane({ version });
}

/** etcd, API server, controller manager and scheduler. There is no kubelet: a pod has run once it is bound. */
export class ControlPlane extends Client {
  public static async start(options: LaunchOptions): Promise<ControlPlane> {
    const { endpoint, processes } = await launch(options);
    const plane = new ControlPlane(endpoint, options, processes);
    await plane.accountsReady(['default', 'kube-node-lease', 'kube-public', 'kube-system']);
    await Promise.all([plane.rolesAggregated(), quotasCaughtUp(plane), schedulerCaughtUp(plane)]);
    for (const { metadata } of await inventory(plane)) plane.builtInUids.add(metadata.uid);
    return plane;
  }

  /** Starts one for each of jest's workers, which inherit the variable. */
  public static async share(workers: number): Promise<void> {
    const planes = await Promise.all(Array.from({ length: workers }, () => ControlPlane.start(SHARED)));
    const shared: SharedPlane[] = planes.map(({ endpoint, builtInUids }) => ({
      endpoint,
      builtInUids: [...builtInUids],
    }));
    process.env.KUBE_TEST_SHARED = JSON.stringify(shared);
    planes.forEach((plane) => plane.connection.close());
  }

  public static async join(): Promise<ControlPlane> {
    const { endpoint, builtInUids }: SharedPlane = JSON.parse(process.env.KUBE_TEST_SHARED!)[
      Number(process.env.JEST_WORKER_ID) - 1
    ];
    const plane = new ControlPlane(endpoint, SHARED);
    builtInUids.forEach((uid) => plane.builtInUids.add(uid));
    await plane.reset();
    return plane;
  }

  public readonly version: string;
  /** The path of a kubeconfig for the cluster's admin. */
  public readonly kubeconfig: string;
  /** The folder that holds this version's kubectl. */
  public readonly binaries: string;
  private readonly builtInUids = new Set<string>();

  private constructor(
    private readonly endpoint: Endpoint,
    private readonly options: LaunchOptions,
    private readonly processes?: ProcessSet,
  ) {
    super(new Connection(endpoint.server, endpoint.ca, endpoint.token));
    this.version = options.version;
    this.kubeconfig = endpoint.kubeconfig;
    this.binaries = binariesFor(options.version);
  }

  /** Stops early. What a test file started is stopped at its end, and a shared one goes on. */
  public async stop(): Promise<void> {
    this.connection.close();
    await this.processes?.stop();
  }

  /** Like `waitFor`, but gives up at once if a program of the control plane has died. */
  public readonly waitFor: typeof waitFor = (description, check, timeoutMs) =>
    waitFor(
      description,
      () => {
        this.processes?.assertRunning();
        return check();
      },
      timeoutMs,
    );

  /** Runs kubectl against this cluster. A failure does not throw. */
  public kubectl(args: readonly string[], stdin = ''): Promise<KubectlResult> {
    const env = {
      PATH: process.env.PATH,
      HOME: dirname(this.kubeconfig),
      KUBECONFIG: this.kubeconfig,
      GOGC: 'off',
      GOMAXPROCS: '1',
    };
    return new Promise((resolve) => {
      const child = execFile(
        join(this.binaries, 'kubectl'),
        args,
        { env, maxBuffer: Infinity },
        (error, stdout, stderr) => {
          resolve({ ok: !error, stdout, stderr });
        },
      );
      // kubectl may exit without reading its input, and then its own error says more than EPIPE.
      child.stdin?.on('error', () => {}).end(stdin);
    });
  }

  /** Creates the operator's namespace, applies the objects, and waits until the cluster acts on them. */
  public async install(objects: readonly KubeObject[], { operatorNamespace = 'gpu-operator' } = {}): Promise<void> {
    const namespace = ref('Namespace', operatorNamespace);
    if (!(await this.try.get(namespace)).ok) {
      await this.create({
        ...namespace,
        metadata: { name: operatorNamespace, labels: { 'pod-security.kubernetes.io/enforce': 'privileged' } },
      });
    }
    await this.loadCrds(objects);
    await this.apply(objects);
    await this.accountsReady([namespace, ...ofKind(objects, 'Namespace')].map((object) => object.metadata.name));
    await this.policiesSettled();
  }

  /** Waits until every earlier change to admission policies, quotas, Namespaces and roles is enforced. */
  public async policiesSettled(): Promise<void> {
    await this.rolesAggregated();
    await Promise.all([admissionCaughtUp(this, this.options.mutation ?? false), this.quotasSettled()]);
  }

  /** The same for quotas alone, which is quicker. */
  public async quotasSettled(): Promise<void> {
    await this.waitFor('the status of every quota', async () =>
      (await this.list('ResourceQuota')).every(hasCurrentStatus),
    );
    await quotasCaughtUp(this);
  }

  /** Creates a namespace that the library does not manage, and waits until it takes pods. */
  public async createNamespace(name: string, labels?: Record<string, string>): Promise<void> {
    await this.create({ ...ref('Namespace'), metadata: { name, labels } });
    await this.accountsReady([name]);
  }

  /** The scheduler's first verdict: the pod's node, or undefined if the pod is unschedulable or gated. */
  public async scheduled(namespace: string, name: string): Promise<string | undefined> {
    const { spec } = await this.waitFor(`a verdict on pod ${namespace}/${name}`, async () => {
      const pod = await this.get(ref('Pod', name, namespace));
      return (pod.spec.nodeName || pod.spec.schedulingGates?.length || unschedulable(pod)) && pod;
    });
    return spec.nodeName;
  }

  /** Waits for the node of a pod that may be unschedulable at first. */
  public bound(namespace: string, name: string): Promise<string> {
    return this.waitFor(
      `pod ${namespace}/${name} to be bound`,
      async () => (await this.get(ref('Pod', name, namespace))).spec.nodeName,
    );
  }

  /** Waits until controllers have made at least `count` pods, and returns all that match. */
  public pods(namespace: string, count: number, labelSelector?: string): Promise<KubeObject[]> {
    return this.waitFor(`${count} pods in ${namespace}`, async () => {
      const pods = await this.list('Pod', { namespace, labelSelector });
      return pods.length >= count && pods;
    });
  }

  /** Deletes a namespace's pods and the workloads that would replace them, and waits until their quota is free. */
  public async deletePods(namespace: string): Promise<void> {
    // With an outdated copy of a quota, its controller would see no usage to release.
    await quotasCaughtUp(this);
    await this.waitFor(`the pods in ${namespace} to go (finalizers keep a pod) and free their quota`, async () => {
      let found = 0;
      for (const kind of [...POD_CONTROLLERS, 'Pod']) {
        const objects = await this.list(kind, { namespace });
        await Promise.all(objects.map((object) => this.try.delete(object, { gracePeriodSeconds: 0 })));
        found += objects.length;
      }
      return found === 0 && (await this.list('ResourceQuota', { namespace })).every(countsNoPods);
    });
    await quotasCaughtUp(this);
  }

  /** Deletes all that was created since the start, nodes included. CRDs stay, and so do edits to built-in objects. */
  public async reset(): Promise<void> {
    await sweep(this, this.builtInUids);
    await this.policiesSettled();
    await schedulerCaughtUp(this);
  }

  private async accountsReady(namespaces: string[]): Promise<void> {
    for (const namespace of namespaces) {
      await this.waitFor(
        `the default ServiceAccount of ${namespace}`,
        async () => (await this.try.get(ref('ServiceAccount', 'default', namespace))).ok,
      );
    }
  }

  private async rolesAggregated(): Promise<void> {
    await this.waitFor('aggregated roles to fill', async () => {
      const roles = await this.list('ClusterRole');
      return roles.every((role) => isAggregated(role, roles));
    });
  }
}

function isAggregated(role: KubeObject, roles: KubeObject[]): boolean {
  const selectors: { matchLabels?: object }[] = role.aggregationRule?.clusterRoleSelectors ?? [];
  const selects = (source: KubeObject) =>
    selectors.some(
      ({ matchLabels }) =>
        matchLabels && Object.entries(matchLabels).every(([key, value]) => source.metadata.labels?.[key] === value),
    );
  const held: unknown[] = role.rules ?? [];
  return roles
    .filter(selects)
    .flatMap((source) => source.rules ?? [])
    .every((rule) => held.some((other) => isDeepStrictEqual(rule, other)));
}

function hasCurrentStatus({ spec, status }: KubeObject): boolean {
  const hard = spec.hard ?? {};
  return (
    isDeepStrictEqual(hard, status.hard ?? {}) &&
    Object.keys(hard)
      .filter(isCounted)
      .every((key) => key in (status.used ?? {}))
  );
}

/** The server accepts keys such as `limits.nvidia.com/gpu`, and never reports their usage. */
function isCounted(key: string): boolean {
  return !key.includes('/') || key.startsWith('requests.');
}

function countsNoPods({ status }: KubeObject): boolean {
  return Object.entries(status.used ?? {}).every(([key, used]) => !POD_QUOTA_KEY.test(key) || used === '0');
}
