// A connection that fails shows a policy at work only if it could have been made. So each party's calling pod connects
// to its own listening pod, before and after: that shows that the one can call and that the other answers.
import { setTimeout as sleep } from 'node:timers/promises';
import { blockContains, Connection, ConnectionPlanner, Party, PORT } from './connections';
import { connect, listeners, NOT_CONNECTED, Target } from './network-pods';
import { asPodError, attempt, PodError } from './pod-error';
import { PodRunner, RunningPod, Session } from './pod-runner';
import { Api } from '../../../kube/live/kubectl';
import { listAll } from '../../../kube/live/list';
import { indexOf } from '../../../model/holdings';
import { ClusterModel } from '../../../model/types';
import { ProbeResult, Verdict } from '../../../readings/proof/results';
import { groupBy } from '../../../util/collections';

/** Until a new pod's policies arrive, some plugins let everything through and others nothing. */
const SETTLE_MS = 5000;
const TRIES_IF_OPEN = 3;

type Call = Pick<Connection, 'from' | 'to' | 'port'>;
/** The exit code of `nc`, or why there is none. */
type Answers = Map<Call, number | PodError>;

export interface NetworkContext {
  readonly api: Api;
  readonly runner: PodRunner;
  readonly model: ClusterModel;
  readonly planner: ConnectionPlanner;
  readonly signal?: AbortSignal;
}

const nameOf = ({ tenant, namespace }: Party): string =>
  tenant?.name === namespace ? `tenant ${namespace}` : `namespace ${namespace}`;

/** Tries some connections, with pods that live only as long as that takes. */
export class NetworkRound {
  private readonly pods = new Map<string, Promise<RunningPod>>();
  private readonly controls = new Map<Party, Call>();

  constructor(
    private readonly context: NetworkContext,
    private readonly session: Session,
    private readonly round: number,
    private readonly connections: readonly Connection[],
  ) {
    for (const party of connections.filter(({ isDeclared }) => !isDeclared).flatMap(({ from, to }) => [from, to])) {
      this.controls.set(party, { from: party, to: party, port: PORT });
    }
  }

  public async run(): Promise<ProbeResult[]> {
    const declared = this.connections.filter(({ isDeclared }) => isDeclared);
    const closed = this.connections.filter(({ isDeclared }) => !isDeclared);
    const before = await this.call([...this.controls.values(), ...declared], TRIES_IF_OPEN);
    await this.settle();
    const attempts = await this.call(closed, 1);
    const blocked = closed.filter((connection) => attempts.get(connection) === NOT_CONNECTED);
    const after = await this.call(
      [...new Set(blocked.flatMap((connection) => this.controlsOf(connection)))],
      TRIES_IF_OPEN,
    );

    return Promise.all(
      this.connections.map(async (connection) => {
        const verdict = await attempt(() =>
          connection.isDeclared
            ? this.judgeDeclared(connection, before)
            : this.judgeClosed(connection, attempts, before, after),
        );
        return { ...connection.subject, ...verdict };
      }),
    );
  }

  private async judgeClosed(
    connection: Connection,
    attempts: Answers,
    before: Answers,
    after: Answers,
  ): Promise<Verdict> {
    const code = codeOf(attempts, connection);
    const [caller, listener] = await this.endsOf(connection);
    const addressOf = (party: Party): string => (party === connection.from ? caller : listener).address;
    if (
      this.context.planner.isOpen(connection.from, connection.to, (party, cidr, except) =>
        blockContains(cidr, except, addressOf(party)),
      )
    ) {
      return { status: 'waived', detail: 'the declaration allows it' };
    }
    if (code === 0) {
      return { status: 'fail', detail: 'the connection was made' };
    }
    if (code !== NOT_CONNECTED) {
      return { status: 'unknown', detail: `nc ended with code ${code}; use an --image whose nc has -z and -w` };
    }
    for (const control of this.controlsOf(connection)) {
      if (codeOf(before, control) !== 0) {
        await this.requireWorking(control);
        return { status: 'unknown', detail: `the pods of ${nameOf(control.from)} cannot reach each other either` };
      }
      if (codeOf(after, control) !== 0) {
        return { status: 'unknown', detail: `the pod of ${nameOf(control.from)} stopped listening during the check` };
      }
    }
    return { status: 'pass', detail: `no connection ${route(caller, listener)}; both ends worked before and after` };
  }

  private async judgeDeclared(connection: Connection, answers: Answers): Promise<Verdict> {
    const code = codeOf(answers, connection);
    const [caller, listener] = await this.endsOf(connection);
    if (code === 0) {
      return { status: 'pass', detail: `connected ${route(caller, listener)}` };
    }
    await this.requireWorking(connection);
    return { status: 'fail', detail: `no connection was made ${route(caller, listener)}` };
  }

  /** Throws unless each end can connect to itself, which no policy stops. */
  private async requireWorking(call: Call): Promise<void> {
    const [caller, listener] = await this.endsOf(call);
    for (const target of [
      { pod: caller, port: PORT },
      { pod: listener, port: call.port },
    ]) {
      const [code] = await connect(this.context.runner, target.pod, [target], 1);
      if (code !== 0) {
        throw new PodError(
          'its pod cannot connect to its own listener; use an --image with httpd, and an nc that has -z and -w',
        );
      }
    }
  }

  private controlsOf({ from, to }: Call): Call[] {
    return [from, to].map((party) => this.controls.get(party) as Call);
  }

  /** One command for each calling pod. */
  private async call(calls: readonly Call[], tries: number): Promise<Answers> {
    const answers: Answers = new Map();
    await Promise.all(
      [...groupBy(calls, ({ from }) => nameOf(from)).values()].map(async (group) => {
        const targets = new Map<Call, Target>();
        await Promise.all(
          group.map((call) =>
            this.endsOf(call).then(
              ([, pod]) => targets.set(call, { pod, port: call.port }),
              (error: unknown) => answers.set(call, asPodError(error)),
            ),
          ),
        );
        if (targets.size > 0) {
          const codes = await connect(
            this.context.runner,
            await this.podOf(group[0].from, 'caller'),
            [...targets.values()],
            tries,
          ).catch(asPodError);
          [...targets.keys()].forEach((call, index) =>
            answers.set(call, codes instanceof PodError ? codes : codes[index]),
          );
        }
      }),
    );
    return answers;
  }

  private async settle(): Promise<void> {
    const started = await Promise.all(
      [...this.pods.values()].map((pod) =>
        pod.then(
          ({ since }) => since,
          () => 0,
        ),
      ),
    );
    const wait = Math.max(0, ...started.map((since) => since + SETTLE_MS - Date.now()));
    // After an interruption the next call ends the check.
    await sleep(wait, undefined, { signal: this.context.signal }).catch(() => {});
  }

  private endsOf({ from, to }: Call): Promise<[RunningPod, RunningPod]> {
    return Promise.all([this.podOf(from, 'caller'), this.podOf(to, 'listener')]);
  }

  /** Where a tenant's pods may not talk to each other, one pod has both roles and calls itself. */
  private podOf(party: Party, wanted: 'caller' | 'listener'): Promise<RunningPod> {
    const role = party.tenant?.internalTraffic === false ? 'listener' : wanted;
    const key = `${nameOf(party)} ${role}`;
    const pod = this.pods.get(key) ?? this.start(party, role);
    this.pods.set(key, pod);
    return pod;
  }

  private async start(party: Party, role: 'caller' | 'listener'): Promise<RunningPod> {
    const { runner, model } = this.context;
    if (!party.tenant) {
      await this.requireUnguarded(party.namespace);
    }
    const ports = new Set([
      PORT,
      ...this.connections.filter(({ to }) => role === 'listener' && to === party).map(({ port }) => port),
    ]);
    const namespace = role === 'caller' ? party.namespace : party.lastNamespace;
    const { pod } = await runner.place(
      listeners(model, party, namespace, `${role}-${this.round}`, [...ports], runner.options),
    );
    return this.session.start(pod);
  }

  /** Otherwise its own policies could be what stops a connection. */
  private async requireUnguarded(namespace: string): Promise<void> {
    const { api, model } = this.context;
    const isTenants = indexOf(model).tenantsByNamespace.has(namespace);
    if (isTenants || (await listAll(api, 'NetworkPolicy', { namespace })).length > 0) {
      const problem = isTenants ? 'belongs to a tenant' : 'has network policies';
      const fix = 'name another with --outside-namespace';
      throw new PodError(`namespace ${namespace} ${problem}, so it cannot represent the outside; ${fix}`);
    }
  }
}

function codeOf(answers: Answers, call: Call): number {
  const answer = answers.get(call);
  if (answer instanceof PodError) {
    throw answer;
  }
  return answer as number;
}

function route(caller: RunningPod, listener: RunningPod): string {
  return `from ${caller.address} on node ${caller.node} to ${listener.address} on node ${listener.node}`;
}
