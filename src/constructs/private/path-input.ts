// Declares a network path on the tenants at its ends.
import { Declaration } from './declaration';
import { fail, Given, optional, PropChecks, propsOf } from '../../model/input';
import { Direction, mirrorOf, OPPOSITE } from '../../model/network-paths';
import { dnsLabel, labels } from '../../model/syntax';
import { NetworkRule, PodScope, TenantModel } from '../../model/types';
import { listSome, uniqueBy, unlessEmpty } from '../../util/collections';
import { show } from '../../util/data';
import { TenantPods } from '../environment';

const CHECKS = { namespace: optional(dnsLabel), podLabels: optional(someLabels) } satisfies PropChecks<TenantPods>;

function someLabels(given: Given): Record<string, string> {
  const fix = 'give a label, or leave it out';
  return unlessEmpty(labels(given)) ?? given.reject('invalid-value', fix, 'which would select every pod');
}

export function podScope(given: Given): PodScope {
  const { namespace, podLabels } = propsOf(given.as(given.value ?? {}).section(), CHECKS);
  return { ...(namespace && { namespace }), ...(podLabels && { podLabels }) };
}

function checkNamespace(where: string, { name, namespaces }: TenantModel, { namespace }: PodScope): void {
  if (namespace !== undefined && !namespaces.includes(namespace)) {
    const fix = `use one of ${listSome(namespaces)}, or call addNamespace first`;
    fail(where, 'invalid-name', `${show(namespace)} is no namespace of tenant '${name}'; ${fix}`);
  }
}

export function declarePaths(
  where: string,
  declaration: Declaration,
  name: string,
  direction: Direction,
  rules: readonly NetworkRule[],
): void {
  const add = (tenant: string, side: Direction, added: readonly NetworkRule[]): void => {
    const declared = [...declaration.tenant(tenant)[side], ...added];
    declaration.updateTenant(tenant, { [side]: uniqueBy(declared, (rule) => JSON.stringify(rule)) });
  };
  const mirrors = rules.flatMap((rule) => mirrorOf(name, rule) ?? []).filter(({ at }) => declaration.hasTenant(at));
  rules.forEach((rule) => checkNamespace(where, declaration.tenant(name), rule));
  mirrors.forEach(({ at, rule }) => checkNamespace(where, declaration.tenant(at), rule));

  add(name, direction, rules);
  // Labelled pods need a policy of their own, and a tenant's own record decides which objects it has.
  for (const { at, rule } of mirrors.filter((mirror) => mirror.rule.podLabels)) {
    add(at, OPPOSITE[direction], [rule]);
  }
}
