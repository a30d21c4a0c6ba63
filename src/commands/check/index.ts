// Presents what checking a team's manifests found.
import { KubeObject } from '../../kube/object';
import { Outcome, statusOf } from '../../outcome';
import { plural } from '../../util/collections';
import { InputError } from '../../util/input-error';
import { checkObjects } from '../../workloads/check';
import { CHECK_FINDINGS, Gap } from '../../workloads/check/findings';
import { Team } from '../../workloads/team';

export { CHECK_FINDINGS } from '../../workloads/check/findings';
export { Team } from '../../workloads/team';

const describeGap = ({ id, message }: Gap): string => (id ? `${message}; --ignore ${id} accepts that` : message);

/** @param ignore ids of findings to leave out */
export function checkManifests(objects: readonly KubeObject[], team: Team, ignore: readonly string[] = []): Outcome {
  if (objects.length === 0) {
    throw new InputError('there are no objects to check; check the path, or the command that rendered them');
  }
  const checked = checkObjects(objects, team);
  const counts = ({ id }: { id?: string }): boolean => id === undefined || !ignore.includes(id);
  const findings = checked.findings.filter(counts);
  const gaps = [...new Set(checked.gaps.filter(counts).map(describeGap))];
  const read = `${plural(objects.length, 'object')} with ${plural(checked.templateCount, 'pod template')}`;
  return {
    command: 'check',
    status: statusOf({ findings, gaps }),
    scope: `${read}, for tenant ${team.tenant.name}`,
    findings,
    gaps,
    descriptions: CHECK_FINDINGS,
  };
}
