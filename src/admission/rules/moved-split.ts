// The policy runs once for each quota of each of the tenant's namespaces, as its param.
import { RBAC_GROUP } from '../../kube/kinds';
import { resourceQuotaKey } from '../../kube/quota';
import { table } from '../../model/facts';
import { LEDGER_COLUMNS } from '../../model/ledger';
import { ANNOTATIONS, LABELS, partsMarkName } from '../../model/names';
import { isSplit, Part, PART_COLUMNS } from '../../model/parts';
import { NVIDIA } from '../../nvidia/names';
import { cel, labelOf } from '../cel';
import { cellsOf, readTable } from '../facts';
import { objectIn } from '../probes/ordinary-objects';
import { patch, ProbeCase, ProbeContext, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

const PART = cellsOf(PART_COLUMNS, 'part');
const OTHER = cellsOf(PART_COLUMNS, 'other');
const ENTRY = cellsOf(LEDGER_COLUMNS, 'entry');

/** What these parts give of the grant and key in `part`. */
const amountIn = (parts: string, namespace: string): string => cel`
  int((${parts}.filter(other, ${OTHER.grant} == ${PART.grant} && ${OTHER.key} == ${PART.key}
    && ${OTHER.namespace} == ${namespace}).map(other, ${OTHER.amount}) + ['0'])[0])`;

const isAmong = (parts: string, grant: string): string => `${parts}.exists(other, ${OTHER.grant} == ${grant})`;

/**
 * The grants whose use of the key in `part` this quota shows. The main quota counts their sum, which is one grant's use
 * where no other has the key.
 */
const SHOWN_GRANTS = cel`
  (variables.isMain
    ? [variables.ledger.filter(entry, ${PART.key} in ${ENTRY.keys}.split(',')).map(entry, ${ENTRY.grant})]
      .map(grants, size(grants) == 1 ? grants : [])[0]
    : [(string(variables.quota.metadata.name) + '.').split('.')[1]])`;

/** The pods of a grant that ends with this change may go on under any other, whose quota has not counted them yet. */
const IS_COUNTED = cel`
  ${PART.grant} == '' ? variables.isMain
    : ${SHOWN_GRANTS}.exists(grant, grant == ${PART.grant} || grant in variables.ended)`;

const USED = `string(variables.quota.?status.?used[?${PART.key}].orValue('0'))`;

function checks(): Check[] {
  const variables = {
    quota: 'dyn(params)',
    home: 'string(variables.quota.metadata.namespace)',
    isMain: `${labelOf('params', LABELS.active)} != ''`,
    ledger: readTable(ANNOTATIONS.ledger, 'params'),
    before: `oldObject == null ? [] : ${readTable(ANNOTATIONS.parts, 'oldObject')}`,
    after: readTable(ANNOTATIONS.parts, 'object'),
    ended: cel`
      variables.before.filter(part, ${PART.namespace} == variables.home && !${isAmong('variables.after', PART.grant)})
        .map(part, ${PART.grant})`,
    own: `variables.after.filter(part, ${PART.namespace} == variables.home)`,
    // The last condition searches all the parts, so it comes only where the namespace is over its own.
    taken: cel`
      variables.after.filter(part, ${PART.namespace} != variables.home && (${IS_COUNTED})
        && quantity(${USED}).asApproximateFloat() > double(${amountIn('variables.own', 'variables.home')})
        && int(${PART.amount}) > ${amountIn('variables.before', PART.namespace)})`,
  };
  return [
    {
      variables,
      holds: 'size(variables.taken) == 0',
      message: 'a namespace would get devices that another still uses, so the tenant could pass its grant',
      detail: cel`
        (variables.taken.map(part, ': ' + variables.home + ' uses ' + ${USED} + ' ' + ${PART.key} + ' and keeps '
          + string(${amountIn('variables.own', 'variables.home')}) + ' while ' + ${PART.namespace} + ' gains; '
          + 'end the pods above that and apply again') + [''])[0]`,
    },
  ];
}

/** An idle namespace uses nothing, so only a part below 0 is sure to be less than its use. */
function takingFromAnother(context: ProbeContext): ProbeCase | undefined {
  const { tenant, namespace } = context;
  const mark = objectIn(
    { ...context, namespace: tenant.name },
    `${RBAC_GROUP}/v1`,
    'RoleBinding',
    {},
    partsMarkName(tenant.name),
  );
  const writing = (rows: readonly Part[]): ProbeRequest =>
    patch(mark, { metadata: { annotations: { [ANNOTATIONS.parts]: table(PART_COLUMNS, rows) } } });
  const key = resourceQuotaKey(NVIDIA.gpu);
  const lowered = { namespace, grant: '', key, amount: -1 };
  const raised = { namespace: 'probe.invalid', grant: '', key, amount: 1 };
  return isSplit(tenant)
    ? { allowed: writing([lowered]), refused: writing([lowered, raised]), as: 'platform' }
    : undefined;
}

export const movedSplitRule = defineRule({
  id: 'moved-split',
  summary: "a namespace's part of a grant rises only once the others keep to theirs",
  refuses: "The platform's change to a `split` that gives one namespace what another still uses",
  wayOut: 'Ending the pods above the new part, or raising the grant for a while',
  checks: { splits: checks },
  probes: [{ id: 'moved-split', title: 'give one namespace what another still uses', build: takingFromAnother }],
});
