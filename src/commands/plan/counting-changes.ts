// Changes to how a tenant's pods are counted, which the server refuses while the old pods run.
import { Change, change } from './change';
import { recountRule } from '../../admission/rules/recount';
import { grantName } from '../../model/groups';
import { Holding, holdingsOf, indexOf } from '../../model/holdings';
import { Lapse, lapsesBetween, LedgerEntry, ledgerOf, UNCLASSED } from '../../model/ledger';
import { movesBetween, partsOf } from '../../model/parts';
import { ClusterModel, ClusterSettings, TenantModel } from '../../model/types';
import { aboutTenant } from '../../readings/phrases';
import { hasRule } from '../../releases';
import { listSome, uniqueBy, unlessEmpty } from '../../util/collections';

/** A tenant in one of the two declarations. */
interface Side {
  readonly model: ClusterModel;
  readonly tenant: TenantModel;
}

export function* countingChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  for (const tenant of after.tenants) {
    const earlier = indexOf(before).tenants.get(tenant.name);
    yield* earlier ? changesOfTenant({ model: before, tenant: earlier }, { model: after, tenant }) : [];
  }
}

function* changesOfTenant(before: Side, after: Side): Iterable<Change> {
  if (!before.tenant.enforcement.quota || !after.tenant.enforcement.quota) {
    return;
  }
  const subject = aboutTenant(after.tenant);
  const unguarded = whyUnguarded(before, after);
  const until = (pods: string): string =>
    unguarded ?? `the server refuses the change until ${pods} are gone, and new pods with devices may wait with it`;
  const id = unguarded ? 'quota-lifted' : 'change-refused';

  const ledger = ledgerOf(before.model.settings, holdingsOf(before.model, before.tenant));
  const holdings = holdingsOf(after.model, after.tenant);
  const lapses = lapsesBetween(ledger, ledgerOf(after.model.settings, holdings));
  const advice = lapses.length > 0 && adviceOn(ledger, after.model.settings, holdings);
  for (const lapse of uniqueBy(lapses, ({ to }) => to.grant)) {
    yield change(id, subject, `${describeLapse(lapse)}, so ${until("the tenant's pods with devices")}; ${advice}`);
  }

  const moves = movesBetween(partsOf(before.model, before.tenant), partsOf(after.model, after.tenant));
  const exact = moves.filter(({ from }) => from.grant !== '');
  for (const { from, to } of exact.length > 0 ? exact : moves) {
    const what = from.grant ? `${from.key} on ${from.grant}` : from.key;
    const move = `part of its ${what} moves from namespace ${from.namespace} to ${to.namespace}`;
    yield after.tenant.namespaces.includes(from.namespace)
      ? change(id, subject, `${move}, so ${until(`the pods of ${from.namespace} above ${from.amount}`)}`)
      : change(
          'quota-lifted',
          subject,
          `${move}, and nothing counts the pods of a namespace that is removed; ` +
            'move the split in one change, and remove the namespace in the next',
        );
  }
}

function whyUnguarded(before: Side, after: Side): string | undefined {
  if (after.tenant.enforcement.admission !== 'DENY') {
    return 'it can pass its cap, since its admission is not enforced';
  }
  return hasRule(before.model.settings, recountRule)
    ? undefined
    : 'it can pass its cap unless the upgrade of the library is applied first, by itself';
}

function describeLapse({ from, to, lost }: Lapse): string {
  const classes = lost.map((tag) => (tag === UNCLASSED ? "no pool's class" : `the class of pool ${tag}`));
  return `its grant on ${to.grant} would not count the pods admitted on ${from.grant} with ${listSome(classes)}`;
}

/** It names another default only after trying that one. */
function adviceOn(ledger: readonly LedgerEntry[], settings: ClusterSettings, holdings: readonly Holding[]): string {
  const isSafeWith = (favoured?: string): boolean => {
    const marked = holdings.map((holding) => ({
      ...holding,
      grant: { ...holding.grant, isDefault: grantName(holding.grant) === favoured },
    }));
    return lapsesBetween(ledger, ledgerOf(settings, marked)).length === 0;
  };
  // A flavor sets no class, so only a grant that the user's own queues serve can be the default beside them.
  const external = holdings.filter(({ pool }) => pool.externalQueues);
  const favoured = (unlessEmpty(external) ?? holdings).map(({ grant }) => grantName(grant)).find(isSafeWith);
  const replace = 'replace the pods that audit --against names as pod-uncounted';
  if (favoured) {
    return `mark its grant on ${favoured} isDefault instead, or first ${replace}`;
  }
  return external.length === 0 && isSafeWith() ? `mark no grant isDefault, or first ${replace}` : `first ${replace}`;
}
