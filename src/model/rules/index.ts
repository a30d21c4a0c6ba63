import { memoize } from '../collections';
import { FINDINGS, ModelFinding } from '../findings';
import { indexOf } from '../holdings';
import { ClusterModel } from '../types';
import { capacityFindings } from './capacity';
import { draFindings } from './dra';
import { groupFindings } from './groups';
import { isolationFindings } from './isolation';
import { karpenterFindings } from './karpenter';
import { nodeFindings } from './nodes';
import { platformFindings } from './platform';
import { queueingFindings } from './queueing';
import { stackFindings } from './stack';
import { tenantFindings } from './tenants';

export interface JudgedFinding extends ModelFinding {
  /** The reason given, if the finding was acknowledged on its subject, on the isolated tenant that owns it or on the cluster. */
  readonly reason?: string;
  readonly stopsSynthesis: boolean;
}

const RULES = [
  tenantFindings, nodeFindings, karpenterFindings, capacityFindings, isolationFindings, stackFindings, platformFindings,
  draFindings, queueingFindings, groupFindings,
];

/** Everything that takes more than one prop to judge. */
export const findingsOf = memoize((model: ClusterModel): readonly JudgedFinding[] => {
  const { pools, tenants } = indexOf(model);
  return RULES.flatMap((rule) => [...rule(model)]).map((finding) => {
    const { kind, name } = finding.subject;
    const subject = kind === 'pool' ? pools.get(name) : kind === 'tenant' ? tenants.get(name) : undefined;
    const owner = kind === 'pool' ? tenants.get(pools.get(name)?.owner ?? '') : undefined;
    const reason = subject?.acknowledged[finding.id] ?? owner?.acknowledged[finding.id] ?? model.settings.acknowledged[finding.id];
    return { ...finding, reason, stopsSynthesis: FINDINGS[finding.id].level === 'error' && reason === undefined };
  });
});
