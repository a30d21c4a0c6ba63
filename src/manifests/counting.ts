// What lets the server refuse a change under which running pods would go uncounted.
import { ROLE_BINDING } from './access';
import { Manifest } from './manifest';
import { beforeMainQuota, markFields } from './marks';
import { fromTenant, inNamespace, TenantScope } from './tenant-scope';
import { table } from '../model/facts';
import { holdingsOf } from '../model/holdings';
import { abridged, LEDGER_COLUMNS, ledgerOf, memoryOf } from '../model/ledger';
import { ANNOTATIONS, LABELS, memoryQuotaName, partsMarkName } from '../model/names';
import { isSplit, PART_COLUMNS, partsAccount, partsOf } from '../model/parts';
import { digestOf } from '../util/digest';

export const QUOTA = { apiVersion: 'v1', kind: 'ResourceQuota' };

/** For a namespace's main quota. */
export function countingAnnotations(scope: TenantScope): Manifest['annotations'] {
  return {
    [ANNOTATIONS.ledger]: fromTenant(scope, (tenant, model) =>
      table(LEDGER_COLUMNS, abridged(ledgerOf(model.settings, holdingsOf(model, tenant)))),
    ),
    // The apply that a waiver lets through also ends it.
    [ANNOTATIONS.recount]: '',
    [ANNOTATIONS.part]: fromTenant(scope, (tenant, model) => partsAccount(model, tenant, scope.namespace)),
  };
}

/**
 * They are quotas so that one policy can read them beside the main one. They cap nothing, so they cost a pod nothing,
 * and they are never pruned, since pods can outlast their grant and their tenant.
 */
export function memories(scope: TenantScope): Manifest[] {
  const remembered = ledgerOf(scope.settings, scope.holdings).flatMap((entry) => memoryOf(entry) ?? []);
  return remembered.map((entry) => {
    const row = table(LEDGER_COLUMNS, [entry]);
    const digest = digestOf(row).slice(0, 8);
    return inNamespace(scope, QUOTA, {
      id: `Memory-${entry.grant}.${digest}`,
      name: memoryQuotaName(scope.namespace, entry.grant, digest),
      retention: 'always',
      annotations: { [ANNOTATIONS.remembered]: row },
      fields: { spec: () => ({}) },
    });
  });
}

/** One object for all of a tenant's namespaces, so that no two of them have the same devices at any instant. */
export function partsMark(scope: TenantScope): Manifest[] {
  const { settings, tenant, namespace } = scope;
  if (namespace !== tenant.name || !isSplit(tenant) || settings.enforcement === 'OFF') {
    return [];
  }
  const accounts = fromTenant(scope, (final, model) =>
    final.namespaces.map((each) => partsAccount(model, final, each)),
  );
  const parts = fromTenant(scope, (final, model) => table(PART_COLUMNS, partsOf(model, final)));
  return [
    inNamespace(scope, ROLE_BINDING, {
      id: 'PartsMark',
      name: partsMarkName(namespace),
      labels: { [LABELS.parts]: 'true' },
      annotations: { [ANNOTATIONS.parts]: parts },
      fields: markFields(accounts),
      ...beforeMainQuota(scope),
    }),
  ];
}
