// A quota counts devices. A pod that takes a node's CPU or memory without them leaves a neighbour's GPUs unusable.
import { allGuardKeys, tolerationOf } from '../../model/membership';
import { CLAIM_TEMPLATE_PREFIX, claimTemplateName, LABELS, poolTaintKey } from '../../model/names';
import { partOfNode, sharedPools } from '../../model/node-shares';
import { ClusterModel, PoolModel } from '../../model/types';
import { extraResourceNames, gpuUnitsOf, Unit } from '../../model/units';
import { cel, labelOf, list, lit, mayEverywhere } from '../cel';
import { hasToken, P } from '../facts';
import { NO_DEVICES, OFFERS_ALL_ASKED } from '../pod-variables';
import { cpuPod, deviceOf, gpuPod, withContainer, withSpec } from '../probes/ordinary-pod';
import { creating, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

// Which pools are shared depends on other tenants, so it is in the policy. On the Namespace, a neighbour's grant would
// make one that something else creates drift.
const isAmong = (pools: readonly PoolModel[]): string => `${P.name} in ${list(pools.map(({ name }) => name))}`;

/** `verify --run-pods` must look at a pool's nodes without a GPU. No controller that makes pods may bind them. */
const IS_VERIFYING = `(${labelOf('object', LABELS.verifyRun)} != '' && ${mayEverywhere('create', 'bindings')})`;

function needsDevice(model: ClusterModel, isJudged: string): Check {
  const extras = extraResourceNames(model);
  const lacksGpus = extras.length === 0 ? NO_DEVICES : `variables.asked.all(r, r in ${list(extras)})`;
  const isTolerated = cel`
    variables.newTolerations.exists(t,
      t.?key.orValue('') == ${lit(poolTaintKey(model.settings))} && t.?value.orValue('') == ${P.name})`;
  // Other taints than ours are tolerated only by pinned pods, which pin-pool sees to.
  const reachesShared = cel`
    variables.pools.exists(p, ${isAmong(sharedPools(model))}
      && (size(variables.pinned) > 0 ? p in variables.pinned : ${isTolerated}))`;
  return {
    holds: `!(${lacksGpus}) || !${isJudged} || ${hasToken('without-devices')} || !${reachesShared}`,
    exempts: IS_VERIFYING,
    message:
      "this pod has no GPU, and would take CPU and memory that other tenants' GPUs on its pool need; " +
      "remove the pool's toleration and selector, ask for a GPU, or ask the platform for allowPodsWithoutDevices",
  };
}

/** CEL for what `holder`, a container or a pod, requests of the resource in `r`. A limit stands in for a request. */
const requestOf = (holder: string): string => cel`
  quantity(string(${holder}.?resources.?requests[?r].orValue(${holder}.?resources.?limits[?r].orValue('0'))))
    .asApproximateFloat()`;

const totalOf = (containers: string): string => `([0.0] + ${containers}.map(c, ${requestOf('c')})).sum()`;

/** The larger of what runs together and what any other init container takes, with `beside` running beside it. */
const peakOf = (beside: string): string => cel`
  ([${totalOf('(variables.spec.containers + variables.sidecars)')}]
    + variables.spec.?initContainers.orValue([]).filter(c, c.?restartPolicy.orValue('') != 'Always')
      .map(c, ${requestOf('c')} + ${beside})).max()`;

/** Cores and bytes, as the scheduler counts them. Every sidecar is taken to start before the other init containers. */
const REQUESTED = cel`
  ['cpu', 'memory'].map(r,
    [${peakOf(totalOf('variables.sidecars'))}].map(peak,
      peak > 0.0 && !variables.spec.?resources.?requests[?r].hasValue() ? peak : ${requestOf('variables.spec')})[0]
    + quantity(string(variables.spec.?overhead[?r].orValue('0'))).asApproximateFloat())`;

const double = (value: number): string => (Number.isInteger(value) ? value.toFixed(1) : String(value));

/** By pool, and then by what a pod asks for: the cores and bytes that come with one device. */
function partsTable(pools: readonly PoolModel[], keyOf: (pool: PoolModel, unit: Unit) => string): string {
  const rows = pools.map((pool) => {
    const { cores = 0, kibibytes = 0 } = pool.nodeSize ?? {};
    const cells = gpuUnitsOf(pool).map((unit) => {
      const amounts = [cores, kibibytes * 1024].map((whole) => double(whole * partOfNode(pool, unit)));
      return `${lit(keyOf(pool, unit))}: [${amounts.join(', ')}]`;
    });
    return `${lit(pool.name)}: {${cells.join(', ')}}`;
  });
  return `{${rows.join(', ')}}`;
}

/** The thirds of a node must add up to all of it. */
const ROUNDING = '1.000000001';

function inProportion({ settings }: ClusterModel, sized: readonly PoolModel[], isJudged: string): Check {
  const isClaimed = settings.allocation === 'DRA';
  const endOfTemplate = (pool: PoolModel, { id }: Unit): string =>
    claimTemplateName('', pool.name, id).slice(CLAIM_TEMPLATE_PREFIX.length);
  const count = isClaimed ? 'double(size(variables.asked.filter(name, name.endsWith(r))))' : peakOf('0.0');
  const parts = `variables.nodeParts[${P.name}]`;
  const allowance = `[0, 1].map(i, ${parts}.map(r, ${count} * ${parts}[r][i]).sum())`;
  const variables = {
    nodeParts: partsTable(sized, isClaimed ? endOfTemplate : (_, { resource }) => resource),
    sidecars: "variables.spec.?initContainers.orValue([]).filter(c, c.?restartPolicy.orValue('') == 'Always')",
    requested: REQUESTED,
    // A pod without a GPU has no part, and is the other check's matter.
    exceededParts: cel`
      ${NO_DEVICES} || !${isJudged} ? [] : variables.pinned
        .filter(p, ${P.name} in variables.nodeParts && ${OFFERS_ALL_ASKED} && !${hasToken('oversized')})
        .map(p, ${allowance})
        .filter(part, part[0] > 0.0 && [0, 1].exists(i, variables.requested[i] > part[i] * ${ROUNDING}))`,
  };
  const inWords = (amounts: string): string => cel`
    string(int(${amounts}[0] * 1000.0 * ${ROUNDING})) + 'm of CPU and '
      + string(int(${amounts}[1] / 1048576.0 * ${ROUNDING})) + 'Mi of memory'`;
  return {
    variables,
    holds: 'size(variables.exceededParts) == 0',
    message: 'the pod requests more of a shared node than comes with its devices',
    detail: cel`
      (size(variables.exceededParts) == 0 ? '' : ': ' + ${inWords('variables.requested')} + ' against '
        + ${inWords('variables.exceededParts[0]')})
      + '; request less, ask for more devices, or ask the platform for allowOversizedPods'`,
  };
}

function checks(model: ClusterModel, isPlaced: string, isSized: string): Check[] {
  const shared = sharedPools(model);
  const sized = shared.filter(({ nodeSize }) => nodeSize);
  return [
    ...(shared.length > 0 ? [needsDevice(model, isPlaced)] : []),
    ...(sized.length > 0 ? [inProportion(model, sized, isSized)] : []),
  ];
}

function updateChecks(model: ClusterModel): Check[] {
  const guardKeys = list(allGuardKeys(model));
  const toleratesMore = `!variables.gated && variables.newTolerations.exists(t, t.?key.orValue('') in ${guardKeys})`;
  const isResized = "!variables.gated && dyn(request).?subResource.orValue('') == 'resize'";
  return checks(model, `(variables.judgePlacement || ${toleratesMore})`, `(variables.judgePlacement || ${isResized})`);
}

const sharedPoolNamed = ({ model }: ProbeContext, name: string): PoolModel | undefined =>
  sharedPools(model).find((pool) => pool.name === name);

export const nodeShareRule = defineRule({
  id: 'node-share',
  summary: 'on a pool that outsiders hold too, a pod takes CPU and memory only with its GPUs',
  refuses:
    'A pod without a GPU on a pool that outsiders hold too; with `nodeSize`, one that requests more CPU or memory ' +
    'there than comes with its GPUs',
  wayOut: '`allowPodsWithoutDevices`, `allowOversizedPods`',
  containerField: 'resources',
  checks: {
    'pods': (model) => checks(model, 'variables.judgePlacement', 'variables.judgePlacement'),
    'pod-updates': updateChecks,
  },
  probes: [
    {
      id: 'shared-node-without-gpu',
      title: 'run a pod without a GPU on a shared pool',
      waived: ({ tenant }) => tenant.allowed.podsWithoutDevices,
      build: (context) => {
        const route = context.routes.find(({ pool }) => sharedPoolNamed(context, pool));
        const placed = route && {
          nodeSelector: route.selector,
          tolerations: route.taints.map(tolerationOf),
          runtimeClassName: route.runtimeClass ?? context.tenant.runtimeClass,
        };
        return placed && creating(cpuPod(context), withSpec(cpuPod(context), placed));
      },
    },
    {
      id: 'oversized-pod',
      title: "request more of a shared node's memory than comes with a GPU",
      waived: ({ tenant }) => tenant.allowed.oversizedPods,
      build: (context) => {
        // A queue has the pod judged on release.
        const device = deviceOf(
          context,
          ({ route }) => !route.queue && !!sharedPoolNamed(context, route.pool)?.nodeSize,
        );
        const size = device && sharedPoolNamed(context, device.route.pool)?.nodeSize;
        if (!device || !size) {
          return undefined;
        }
        const pod = gpuPod(context, device);
        const memory = `${Math.ceil(size.kibibytes) + 1}Ki`;
        const resources = pod.spec.containers[0].resources as { limits?: object };
        return creating(
          pod,
          withContainer(pod, { resources: { ...resources, limits: { ...resources.limits, memory } } }),
        );
      },
    },
  ],
});
