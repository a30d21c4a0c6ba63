import { Difference } from './difference';
import { isPolicyKind } from '../../kube/kinds';
import { describeRef } from '../../kube/object';
import { aboutPool, aboutTenant, CLUSTER } from '../phrases';

/** The plain form, such as `ResourceQuota search/search-quota is missing`. */
export const sentenceOf = ({ object, problem }: Difference): string => `${describeRef(object)} ${problem}`;

/** How a plan and a snapshot word a difference. Users' snapshots hold these sentences. */
export function describeDifference({ object, state, effect, problem, owner, grant, isEdited }: Difference): {
  subject: string;
  message: string;
} {
  const name = describeRef(object);
  if (state === 'foreign') {
    return { subject: name, message: problem };
  }
  if (isPolicyKind(object.kind)) {
    const sign = isEdited ? 'its spec was patched' : `it ${problem}`;
    const doubt = `${sign}, and a plan cannot tell whether it still refuses all that it should`;
    return {
      subject: name,
      message: state === 'missing' ? 'the declaration needs it, but it is not among the manifests' : doubt,
    };
  }
  const subject = owner?.tenant
    ? aboutTenant({ name: owner.tenant })
    : (owner?.pool && aboutPool({ name: owner.pool })) || CLUSTER;
  if (grant !== undefined) {
    const gives = `${object.namespace ? `RoleBinding in ${object.namespace}` : object.kind} gives ${grant}`;
    return {
      subject,
      message: effect === 'looser' ? `a ${gives}, which is not declared` : `no ${gives}, which is declared`,
    };
  }
  return { subject, message: `${name} ${state === 'missing' ? 'is not among the manifests' : problem}` };
}
