// Why a pod that exists has no node.
import { Explanation } from './answer';
import { explainDeviceClaims, explainVolumes } from './claims';
import { poolsFor, readGround } from './ground';
import { conditionOf, Pod } from './objects';
import { explainQueue } from './queue';
import { Reader } from './reader';
import { Room } from './room';
import { explainSteering } from './steering';
import { explainVerdict } from './verdict';
import { KUEUE } from '../../model/names';
import { queueOf } from '../../workloads/routes';

/** Without a cause if it could not be told. */
export async function explainPod(reader: Reader, pod: Pod): Promise<Explanation> {
  const verdict = conditionOf(pod, 'PodScheduled')?.message ?? '';
  const early =
    (await explainGates(reader, pod)) ??
    (await explainVolumes(reader, pod, verdict)) ??
    (await explainDeviceClaims(reader, pod)) ??
    explainNomination(pod);
  if (early) {
    return early;
  }

  const { spec = {} } = pod;
  const pools = poolsFor(pod, await reader.pools());
  const ground = await readGround(reader, pod, pools);
  const seen = ground && (explainSteering(spec, pools, ground) ?? new Room(spec, pools, ground).explain());
  if (seen) {
    return seen;
  }
  const quoted = verdict ? { source: 'The scheduler', words: verdict } : undefined;
  const told = ground?.seesUse ? undefined : explainVerdict(spec, pools, verdict);
  if (!told && verdict.includes('cannot allocate all claims')) {
    const fix = 'a device that its claims accept becomes free, or it claims fewer';
    return { cause: 'claim', message: 'no node can give its claims their devices', fix, quoted };
  }
  const unknown = verdict ? 'it has no node' : `the scheduler ${pod.spec?.schedulerName} has said nothing of it`;
  const facts =
    ground?.seesUse && !spec.resourceClaims
      ? ['A node that it may use has the GPUs, CPU and memory that it asks for.']
      : [];
  return { ...(told ?? { message: unknown, facts }), quoted };
}

async function explainGates(reader: Reader, pod: Pod): Promise<Explanation | undefined> {
  const gates = (pod.spec?.schedulingGates ?? []).map(({ name }) => name);
  if (gates.length === 0) {
    return undefined;
  }
  const queued = gates.includes(KUEUE.gate) ? await explainQueue(reader, [pod], queueOf(pod)) : undefined;
  const message = `it is held by the scheduling gate ${gates.join(', ')}`;
  return queued ?? { cause: 'gated', message, fix: 'whatever set the gate removes it' };
}

function explainNomination({ status }: Pod): Explanation | undefined {
  const node = status?.nominatedNodeName;
  return node
    ? {
        cause: 'preempting',
        message: `the scheduler is making room for it on ${node}`,
        fix: 'the pods that it preempts there end',
      }
    : undefined;
}
