import { setTimeout as sleep } from 'node:timers/promises';
import { MAIN, pinnedTo, PodOptions, shellCommand } from './check-pods';
import { NodePicker, Wish } from './node-picker';
import { asPodError, PodError, refusal } from './pod-error';
import { delayOf, failureOf, isIdling, lastWordsOf, PodStatus, Warning } from './pod-status';
import { Scratch } from './scratch';
import { ProbePod } from '../../../admission/probes/ordinary-pod';
import { apiPath, Kubectl } from '../../../kube/live/kubectl';
import { listAll } from '../../../kube/live/list';
import { KubeObject } from '../../../kube/object';
import { LABELS } from '../../../model/names';

/** One way to run a pod. */
export interface Candidate extends Wish {
  readonly pod: ProbePod;
  /** Which nodes it is for, such as `of pool train`. */
  readonly where: string;
}

export interface RunningPod {
  readonly namespace: string;
  readonly name: string;
  readonly node: string;
  readonly address: string;
  readonly status: PodStatus;
  /** When it was first seen running. */
  readonly since: number;
}

const POLL_MS = 700;
const EVENTS_EVERY_MS = 5000;

const isSame = (a: KubeObject, b: KubeObject): boolean =>
  a.metadata.name === b.metadata.name && a.metadata.namespace === b.metadata.namespace;

/** Starts pods, runs commands in them, and removes them. */
export class PodRunner {
  private readonly picker: NodePicker;
  private nextPoll?: Promise<KubeObject[]>;

  constructor(
    private readonly kubectl: Kubectl,
    private readonly scratch: Scratch,
    public readonly options: PodOptions,
  ) {
    this.picker = new NodePicker(kubectl, options.run);
  }

  /**
   * The first candidate that admission accepts and a node has room for, restricted to that node. It throws the last
   * reason.
   */
  public async place<T extends Candidate>(candidates: readonly T[]): Promise<T> {
    const admitted = new Map<ProbePod, Promise<KubeObject>>();
    let reason: unknown;
    for (const candidate of candidates) {
      const { pod, where } = candidate;
      const dryRun = admitted.get(pod) ?? this.scratch.dryRun(pod);
      admitted.set(pod, dryRun);
      try {
        return { ...candidate, pod: pinnedTo(pod, await this.picker.pick(await dryRun, where, candidate)) };
      } catch (error) {
        reason = asPodError(error);
      }
    }
    throw reason;
  }

  /** Whatever `work` creates is removed when it ends, and its pods have let go of their devices by then. */
  public async session<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const objects: KubeObject[] = [];
    const create = (object: KubeObject): Promise<void> => {
      objects.push(object);
      return this.scratch.create(object);
    };
    const result = await work({ create, start: (pod) => create(pod).then(() => this.started(pod)) });
    await this.scratch.remove(objects);
    await this.gone(objects.filter(({ kind }) => kind === 'Pod')).catch(asPodError);
    return result;
  }

  /** Runs a script in the pod, and returns the words of each line that it prints. */
  public async exec(
    { namespace, name }: RunningPod,
    script: string,
    args: ReadonlyArray<string | number> = [],
  ): Promise<string[][]> {
    const command = [
      'exec',
      name,
      `--namespace=${namespace}`,
      `--container=${MAIN}`,
      '--',
      ...shellCommand(script, args),
    ];
    const reply = await this.kubectl.run(command, {});
    if (!reply.ok) {
      throw refusal(`create pods/exec in namespace ${namespace}`, reply);
    }
    return reply.body
      .split(/\r?\n/)
      .filter(Boolean)
      .map((line) => line.split(' '));
  }

  private async started(pod: ProbePod): Promise<RunningPod> {
    const { name, namespace = 'default' } = pod.metadata;
    const { timeoutSeconds } = this.options;
    const others = pod.spec.containers
      .map((container) => container.name as string)
      .filter((container) => container !== MAIN);
    const deadline = Date.now() + timeoutSeconds * 1000;
    let nextEvents = Date.now() + EVENTS_EVERY_MS;
    for (;;) {
      const found = (await this.poll()).find((each) => isSame(each, pod));
      if (!found) {
        throw new PodError('something else removed its pod');
      }
      const status = (found.status ?? {}) as PodStatus;
      if (isIdling(status) && others.every((container) => lastWordsOf(status, container) !== undefined)) {
        return {
          namespace,
          name,
          node: (found.spec as { nodeName: string }).nodeName,
          address: status.podIP as string,
          status,
          since: Date.now(),
        };
      }
      const failure = failureOf(status);
      if (failure) {
        throw new PodError(failure);
      }
      if (Date.now() > Math.min(nextEvents, deadline)) {
        nextEvents = Date.now() + EVENTS_EVERY_MS;
        const { cause, isHopeless } = delayOf(status, await this.warningsOn(found));
        if (isHopeless || Date.now() > deadline) {
          const state = isHopeless ? 'cannot start' : `is still ${status.phase} after ${timeoutSeconds} s`;
          throw new PodError(`its pod ${state}${cause ? ` (${cause})` : ''}`);
        }
      }
    }
  }

  private async gone(pods: readonly KubeObject[]): Promise<void> {
    const deadline = Date.now() + this.options.timeoutSeconds * 1000;
    for (let left = pods; left.length > 0 && Date.now() < deadline;) {
      const present = await this.poll();
      left = left.filter((pod) => present.some((each) => isSame(each, pod)));
    }
    pods.forEach(({ metadata }) => this.scratch.freedQuotaIn(metadata.namespace));
  }

  /** This run's pods, as they are a moment from now. One request serves everyone who is waiting. */
  private poll(): Promise<KubeObject[]> {
    this.nextPoll ??= sleep(POLL_MS).then(() => {
      this.nextPoll = undefined;
      return listAll(this.kubectl, 'Pod', { labelSelector: `${LABELS.verifyRun}=${this.options.run}` });
    });
    return this.nextPoll;
  }

  /** Events only explain a delay, so it is no error if they cannot be read. */
  private async warningsOn({ metadata }: KubeObject): Promise<Warning[]> {
    const query = `fieldSelector=${encodeURIComponent(`involvedObject.uid=${metadata.uid},type=Warning`)}`;
    const { ok, body } = await this.kubectl.send({
      method: 'GET',
      path: `${apiPath('v1', 'events', metadata.namespace)}?${query}`,
    });
    return ok ? ((JSON.parse(body) as { items?: Warning[] }).items ?? []) : [];
  }
}

export interface Session {
  create(object: KubeObject): Promise<void>;
  /** Creates a placed pod, and waits until its main container runs and its others have ended. */
  start(pod: ProbePod): Promise<RunningPod>;
}
