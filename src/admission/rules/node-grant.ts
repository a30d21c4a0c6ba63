// A pod is admitted once, and may wait for long. Its tenant's grants are therefore checked again as it gets a node.
import { KubeObject } from '../../kube/object';
import { isConfined } from '../../model/holdings';
import { hasLoans, loansIn } from '../../model/loans';
import { DEVICE_CLASS_SUFFIX } from '../../model/names';
import { ClusterModel, PoolModel } from '../../model/types';
import { listsItsNodes, namedNodes } from '../../model/units';
import { cel, list, lit } from '../cel';
import { hasToken, HELD_POOLS, TOKENS_VARIABLE } from '../facts';
import { namedNodeVariables } from '../named-nodes';
import { LENT_POOLS } from '../on-loan';
import { objectIn } from '../probes/ordinary-objects';
import { PROBE_NAME } from '../probes/ordinary-pod';
import { creating, ProbeCase, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

const NODE = 'string(dyn(object).target.name)';

function bindingChecks(model: ClusterModel): Check[] {
  // A binding shows neither the pod's class nor the time, and a pod that was admitted in time may still start.
  const held = hasLoans(model) ? `${HELD_POOLS} + ${LENT_POOLS}` : HELD_POOLS;
  const untainted = model.pools.filter((pool) => listsItsNodes(pool) && !pool.tainted).map(({ name }) => name);
  return [
    {
      variables: { ...TOKENS_VARIABLE, held, ...namedNodeVariables(model, NODE) },
      // A node that no pool names may be one of a provisioned pool, which only its taint can tell.
      holds: cel`
        variables.namingPool in variables.held || (${hasToken('confined')}
          ? variables.namingPool == '' && variables.held.exists(pool, !(pool in variables.listedPools))
          : variables.namingPool in ${list(['', ...untainted])})`,
      message: 'this namespace does not hold the node that the pod was to run on',
      detail: cel`
        ': ' + ${NODE} + (variables.namingPool == ''
          ? ' is in no pool, and a NODE tenant stays on its own; delete the pod, and place it on a granted pool'
          : ' is in pool ' + variables.namingPool + '; if the pod is older than the grants, delete it, and if the node
            lacks the taint of that pool, cordon it until it has its marks')`,
    },
  ];
}

/** A claim gets its devices before its pod is bound, and would keep them while the binding is refused. */
function allocationChecks(): Check[] {
  return [
    {
      variables: { held: HELD_POOLS },
      holds: cel`
        !variables.allocates || variables.alternatives.all(choices, choices.all(r,
          !r.deviceClassName.endsWith(${lit(DEVICE_CLASS_SUFFIX)})
          || variables.held.exists(pool, r.deviceClassName.endsWith('.' + pool + ${lit(DEVICE_CLASS_SUFFIX)}))))`,
      message: 'this claim is for a pool that its namespace no longer holds; delete its pod, and place it again',
    },
  ];
}

const holds = ({ routes, tenant, namespace }: ProbeContext, { name }: PoolModel): boolean =>
  [...routes, ...loansIn(tenant, namespace)].some(({ pool }) => pool === name);
const heldPools = (context: ProbeContext): PoolModel[] => context.model.pools.filter((pool) => holds(context, pool));

/** Admission judges a binding before the server looks for its pod or node, so neither has to exist. */
function bindingTo(context: ProbeContext, forbidden: string | undefined): ProbeCase | undefined {
  const binding = (name: string): KubeObject => objectIn(context, 'v1', 'Binding', { target: { kind: 'Node', name } });
  const held = heldPools(context);
  const mayUseUnnamed = !isConfined(context.tenant) || !held.every(listsItsNodes);
  const permitted = held.flatMap(namedNodes)[0] ?? (mayUseUnnamed ? PROBE_NAME : undefined);
  return permitted && forbidden ? { ...creating(binding(permitted), binding(forbidden)), as: 'platform' } : undefined;
}

export const nodeGrantRule = defineRule({
  id: 'node-grant',
  summary: 'a waiting pod gets only a node or a device that its tenant holds now',
  refuses:
    "Binding a pod to a named node of a pool that its tenant does not hold, or a `NODE` tenant's pod outside its " +
    'named nodes; allocating a claim on a pool that is not held',
  wayOut: 'A grant, or `tainted: false` on the pool',
  checks: { bindings: bindingChecks, claims: allocationChecks },
  probes: [
    {
      id: 'bound-to-foreign-node',
      title: 'have a waiting pod bound to a node of a pool that was not granted',
      build: (context) => {
        const isForeign = (pool: PoolModel): boolean => pool.tainted && !holds(context, pool);
        const pool = context.model.pools.find((each) => namedNodes(each).length > 0 && isForeign(each));
        return bindingTo(context, pool && namedNodes(pool)[0]);
      },
    },
    {
      id: 'bound-outside-pools',
      title: "have a NODE tenant's waiting pod bound outside its pools",
      build: (context) =>
        isConfined(context.tenant) && heldPools(context).every(listsItsNodes)
          ? bindingTo(context, PROBE_NAME)
          : undefined,
    },
  ],
});
