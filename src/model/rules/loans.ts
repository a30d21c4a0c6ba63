// Loans that could not end by themselves, and promises that a loan would break while it is open.
import { capacityFindings } from './capacity';
import { groupFindings } from './groups';
import { isolationFindings } from './isolation';
import { listSome } from '../../util/collections';
import { about, FindingId, ModelFinding } from '../findings';
import { indexOf } from '../holdings';
import { hasLoans, loanPeriods } from '../loans';
import { isQueued } from '../queues';
import { ClusterModel, LoanModel, PoolModel, TenantModel } from '../types';

const PROMISES: readonly FindingId[] = [
  'isolation-node',
  'isolation-device',
  'grant-exceeds-pool',
  'guarantee-unmet',
  'guarantee-limited',
  'pool-oversubscribed',
];

function promiseFindings(model: ClusterModel): ModelFinding[] {
  const findings = [capacityFindings, isolationFindings, groupFindings].flatMap((rule) => [...rule(model)]);
  return findings.filter(({ id }) => PROMISES.includes(id));
}

export function* loanFindings(model: ClusterModel): Iterable<ModelFinding> {
  if (!hasLoans(model)) {
    return;
  }
  for (const tenant of model.tenants) {
    for (const loan of tenant.loans ?? []) {
      const obstacle = obstacleTo(model, tenant, loan);
      if (obstacle) {
        yield about('tenant', tenant, 'unsupported-combination', `its loan '${loan.name}' ${obstacle}`);
      }
    }
  }
  const keyOf = ({ id, subject }: ModelFinding): string => `${id} ${subject.kind} ${subject.name}`;
  const known = new Set(promiseFindings(model).map(keyOf));
  for (const { loans, model: during } of loanPeriods(model)) {
    const names = listSome(loans.map(({ name }) => `'${name}'`));
    const when = loans.length === 1 ? `while the loan ${names} is open` : `while the loans ${names} are open`;
    const fresh = promiseFindings(during).filter((finding) => !known.has(keyOf(finding)));
    fresh.forEach((finding) => known.add(keyOf(finding)));
    yield* fresh.map((finding) => ({ ...finding, message: `${when}, ${finding.message}` }));
  }
}

function obstacleTo(model: ClusterModel, tenant: TenantModel, loan: LoanModel): string | undefined {
  const { settings } = model;
  const pool = indexOf(model).pools.get(loan.pool) as PoolModel;
  if (settings.allocation === 'DRA') {
    return 'cannot be counted under DRA, since a quota on claims takes no scope; raise the grant, and lower it again';
  }
  if (isQueued(settings, pool)) {
    return (
      `is on the queued pool '${pool.name}', and Kueue's quotas have no clock, so it would go on admitting jobs ` +
      'whose pods are refused; lend a pool without a queue, or raise the grant, which the queue lends and takes back'
    );
  }
  if (tenant.defaultQueue) {
    return 'would get no jobs, since its default queue takes them all and knows nothing of loans; remove one of them';
  }
  if (tenant.enforcement.admission === 'OFF') {
    return 'would never end, since admission is what ends it, and is OFF; turn it on, or raise the grant instead';
  }
  if (tenant.runtimeClass && pool.sandboxRuntimeClass && tenant.runtimeClass !== pool.sandboxRuntimeClass) {
    const conflict = `needs runtime class '${pool.sandboxRuntimeClass}', but its pods use '${tenant.runtimeClass}'`;
    return `${conflict}; lend another pool`;
  }
  return tenant.runtimeClass?.startsWith('kata') && !pool.sandboxRuntimeClass
    ? `is of GPUs that its VMs under '${tenant.runtimeClass}' cannot use; lend a pool with a sandboxRuntimeClass`
    : undefined;
}
