// model/ledger.ts has the same judgement for `plan`. The test of random changes holds the two together.
import { KubeObject } from '../../kube/object';
import { table } from '../../model/facts';
import { holdingsOf } from '../../model/holdings';
import { LEDGER_COLUMNS, LedgerEntry, ledgerOf, memoryOf, UNCLASSED } from '../../model/ledger';
import { ANNOTATIONS, LABELS } from '../../model/names';
import { cel, lit } from '../cel';
import { cellsOf, readAnnotation, readTable } from '../facts';
import { objectIn } from '../probes/ordinary-objects';
import { withMetadata } from '../probes/ordinary-pod';
import { creating, ProbeCase, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

const FROM = cellsOf(LEDGER_COLUMNS, 'from');
const TO = cellsOf(LEDGER_COLUMNS, 'to');
const OTHER = cellsOf(LEDGER_COLUMNS, 'other');
const items = (cell: string): string => `${cell}.split(',')`;

const SHARE_A_POOL = `${items(FROM.pools)}.exists(pool, pool in ${items(TO.pools)})`;
const leavesOutUnclassed = ({ leftOut }: typeof FROM): string => `(${lit(UNCLASSED)} in ${items(leftOut)})`;

/** Whether `to` leaves out the class of `pool`, in so many words or as `abridged` implies. */
const LEAVES_OUT_POOL = cel`
  !(pool in ${items(TO.pools)}) && pool in variables.namedAfter
  && (pool in ${items(TO.leftOut)} || variables.after.exists(other, pool in ${items(OTHER.pools)}
    && (${leavesOutUnclassed(TO)} || ${items(OTHER.keys)}.exists(key, key in ${items(TO.keys)}))))`;

const STOPS_COUNTING = cel`
  (${leavesOutUnclassed(TO)} && !${leavesOutUnclassed(FROM)}) || ${items(FROM.pools)}.exists(pool, ${LEAVES_OUT_POOL})`;

/** A pool that leaves as another arrives may have been renamed. That matters only if its pods can be left out. */
const LEAVING = cel`
  variables.before.filter(from, ${items(FROM.pools)}.exists(pool, !(pool in variables.heldAfter))
    && (!${leavesOutUnclassed(FROM)} && ${lit(UNCLASSED)} in variables.namedAfter
      || ${items(FROM.pools)}.exists(pool, pool in variables.namedAfter)))`;
const ARRIVES = `${items(TO.pools)}.exists(pool, !(pool in variables.heldBefore))`;

/** A quota that is new knows nothing of the namespace's pods. */
const MAY_HAVE_PODS = cel`
  ${items(FROM.keys)}.exists(key, key in ${items(TO.keys)}
    && (oldObject == null || dyn(oldObject).?status.?used[?key].orValue('0') != '0'))`;

const poolsIn = (ledger: string): string => `${ledger}.map(to, ${TO.pools}).join(',').split(',')`;

const onItsPools = (ledger: string): string => `${ledger}.filter(from, ${SHARE_A_POOL})`;

/**
 * The grants that would not count some pods of an earlier one. A tenant's 100 grants make 10,000 pairs, and the CEL
 * budget allows only the cheapest test on each.
 * @param predecessors CEL for the earlier grants whose pods may be on the nodes of `to`
 */
const lapsing = (predecessors: string): string => cel`
  variables.after.filter(to, (${predecessors}).exists(from, ${MAY_HAVE_PODS} && (${STOPS_COUNTING})))
    .map(to, ${TO.grant})`;

/** The policy runs once for each quota of the namespace, and comparing the two ledgers once is enough. */
const IS_OWN_RUN = 'dyn(params).metadata.name == request.name';

function checks(): Check[] {
  const predecessors = `${onItsPools('variables.before')} + (${ARRIVES} ? variables.leaving : [])`;
  const variables = {
    before: `oldObject == null ? [] : ${readTable(ANNOTATIONS.ledger, 'oldObject')}`,
    after: readTable(ANNOTATIONS.ledger, 'object'),
    heldBefore: poolsIn('variables.before'),
    heldAfter: poolsIn('variables.after'),
    namedAfter: `variables.after.map(to, ${TO.pools} + ',' + ${TO.leftOut}).join(',').split(',')`,
    leaving: LEAVING,
    isWaived: `oldObject != null && ${readAnnotation(ANNOTATIONS.recount, 'oldObject')} == 'true'`,
    lapsing: `${IS_OWN_RUN} ? ${lapsing(predecessors)} : []`,
  };
  const returning = cel`
    ${readTable(ANNOTATIONS.remembered, 'params')}.filter(from,
      ${items(FROM.pools)}.exists(pool, pool in variables.heldAfter && !(pool in variables.heldBefore)))`;
  return [
    {
      variables,
      holds: 'variables.isWaived || size(variables.lapsing) == 0',
      message:
        'a grant would stop counting pods that may be running on it, so the tenant could pass its cap; ' +
        "apply again when the namespace's pods with devices are gone",
      detail: cel`
        ', or keep the counting of ' + variables.lapsing.join(' and ') + ' as it was. '
        + 'If gpu-tenancy audit --against these manifests reports no pod-uncounted there, run: '
        + 'kubectl annotate --overwrite -n ' + request.namespace + ' resourcequota ' + request.name
        + ${lit(` ${ANNOTATIONS.recount}=true, and apply with --force-conflicts`)}`,
    },
    {
      variables: {
        returning,
        lapsingAgain: `size(variables.returning) == 0 ? [] : ${lapsing(onItsPools('variables.returning'))}`,
      },
      holds: 'variables.isWaived || size(variables.lapsingAgain) == 0',
      message: 'a pool is granted again, and would not count pods that may be left on it from its earlier grant',
      detail: cel`
        '. If gpu-tenancy audit --against these manifests reports no pod-uncounted on '
        + variables.lapsingAgain.join(' and ') + ', run: '
        + 'kubectl delete -n ' + request.namespace + ' resourcequota ' + string(dyn(params).metadata.name)`,
    },
  ];
}

/** A second main quota, since the real one can be refused only while the tenant is busy. */
function droppingUnclassedPods(context: ProbeContext): ProbeCase | undefined {
  const ledger = ledgerOf(context.model.settings, holdingsOf(context.model, context.tenant));
  const entry = ledger.find((each) => memoryOf(each)?.leftOut.length === 0);
  const quotaWith = (entries: readonly LedgerEntry[]): KubeObject =>
    withMetadata(objectIn(context, 'v1', 'ResourceQuota', {}), {
      labels: { [LABELS.active]: 'true' },
      annotations: { [ANNOTATIONS.ledger]: table(LEDGER_COLUMNS, entries) },
    });
  return (
    entry && {
      ...creating(quotaWith([{ ...entry, leftOut: [] }]), quotaWith([{ ...entry, leftOut: [UNCLASSED] }])),
      as: 'platform',
    }
  );
}

export const recountRule = defineRule({
  id: 'recount',
  summary: 'a grant goes on counting the pods that run on it',
  refuses: "The platform's change to a busy namespace's quota, if a grant would stop counting pods that may be on it",
  wayOut: 'Ending those pods, or the command in the message once `audit --against` finds none',
  checks: { ledgers: checks },
  probes: [
    {
      id: 'dropped-count',
      title: 'make a grant stop counting the pods that have no class',
      build: droppingUnclassedPods,
    },
  ],
});
