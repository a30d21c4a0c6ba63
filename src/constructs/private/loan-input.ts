import { gpuPoolIn, tenantIn } from './construct-input';
import { Declaration } from './declaration';
import { grantModel } from './grant-input';
import { Check, Given, optional, PropChecks, propsOf, text, unchecked } from '../../model/input';
import { all } from '../../model/mistakes';
import { dnsLabel } from '../../model/syntax';
import { LoanModel, TenantModel } from '../../model/types';
import { listSome } from '../../util/collections';
import { formatTime, parseTime } from '../../util/time';
import type { GpuLoanProps } from '../loan';

const SECOND = 1000;

/** A pod's stamp has whole seconds, so a fraction is rounded into the period. */
function time(round: (seconds: number) => number): Check<string> {
  return (given) => {
    const moment = typeof given.value === 'string' ? parseTime(given.value) : undefined;
    const utc = moment === undefined ? '' : formatTime(round(moment / SECOND) * SECOND);
    const fix = 'write a day, a time and a zone, such as 2027-01-14T18:00:00Z or 2027-01-14T18:00:00+01:00';
    return /^\d{4}-/.test(utc) ? utc : given.reject('invalid-value', fix, 'which is no RFC 3339 time with a zone');
  };
}

/** @param given the loan's props */
export function loanModel(given: Given, declaration: Declaration, id: string): { tenant: string; loan: LoanModel } {
  const checks = {
    pool: gpuPoolIn(declaration),
    tenant: ({ value }: Given) => tenantIn(given.where, declaration, value as GpuLoanProps['tenant']),
    namespace: (prop: Given, { tenant }: { tenant: TenantModel }): string =>
      tenant.namespaces.find((name) => name === (prop.value ?? tenant.name)) ??
      prop.reject('invalid-name', `use one of the tenant's namespaces: ${listSome(tenant.namespaces)}`),
    gpus: unchecked,
    slices: unchecked,
    shares: unchecked,
    extraResources: unchecked,
    from: optional(time(Math.ceil)),
    until: time(Math.floor),
    reason: text,
  } satisfies PropChecks<GpuLoanProps>;
  const [name, props] = all(
    () => dnsLabel(given.as(id, 'the id, which names the loan,')),
    () =>
      propsOf(given, checks, [
        ({ from, until }) => {
          if (from !== undefined && until <= from) {
            const reason = `it ends at ${until}, which is not after its start at ${from}`;
            given.prop('until').refuse('invalid-value', reason, 'correct from or until');
          }
        },
      ]),
  );
  const { pool, tenant, namespace, gpus, slices, shares, extraResources, from, until, reason } = props;
  const { amounts } = grantModel(given.as({ gpus, slices, shares, extraResources }), pool, { ...tenant, grants: [] });
  return { tenant: tenant.name, loan: { name, pool: pool.name, namespace, amounts, from, until, reason } };
}
