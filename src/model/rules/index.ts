import { capacityFindings } from './capacity';
import { draFindings } from './dra';
import { environmentFindings } from './environments';
import { groupFindings } from './groups';
import { hostFindings } from './hosts';
import { isolationFindings } from './isolation';
import { karpenterFindings } from './karpenter';
import { loanFindings } from './loans';
import { nodeFindings } from './nodes';
import { nvLinkFindings } from './nvlink';
import { platformFindings } from './platform';
import { queueingFindings } from './queueing';
import { stackFindings } from './stack';
import { tenantFindings } from './tenants';
import { memoize } from '../../util/collections';
import { FINDINGS, ModelFinding } from '../findings';
import { indexOf } from '../holdings';
import { ClusterModel } from '../types';
import { vendorFindings } from './vendors';

export interface JudgedFinding extends ModelFinding {
  /**
   * The reason given, if the finding was acknowledged on its subject, on the isolated tenant that owns it or on the
   * cluster.
   */
  readonly reason?: string;
  readonly stopsSynthesis: boolean;
}

const RULES = [
  tenantFindings,
  environmentFindings,
  hostFindings,
  nodeFindings,
  karpenterFindings,
  capacityFindings,
  isolationFindings,
  stackFindings,
  vendorFindings,
  nvLinkFindings,
  platformFindings,
  draFindings,
  queueingFindings,
  groupFindings,
  loanFindings,
];

/** Everything that takes more than one prop to judge. */
export const findingsOf = memoize((model: ClusterModel): readonly JudgedFinding[] => {
  const { pools, tenants } = indexOf(model);
  return RULES.flatMap((rule) => [...rule(model)]).map((finding) => {
    const { kind, name } = finding.subject;
    const subject = kind === 'pool' ? pools.get(name) : kind === 'tenant' ? tenants.get(name) : undefined;
    const owner = kind === 'pool' ? tenants.get(pools.get(name)?.owner ?? '') : undefined;
    const reason =
      subject?.acknowledged[finding.id] ?? owner?.acknowledged[finding.id] ?? model.settings.acknowledged[finding.id];
    return { ...finding, reason, stopsSynthesis: FINDINGS[finding.id].level === 'error' && reason === undefined };
  });
});
