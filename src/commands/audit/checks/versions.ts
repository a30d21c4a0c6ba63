import { Locator } from '../../../kube/files';
import { firstSafeVersion, publishedEscapes } from '../../../nvidia/advisories';
import { RunningImage } from '../../../nvidia/images';
import { Operator } from '../../../nvidia/installs';
import { located } from '../../../outcome/finding';
import { ClusterView } from '../../../readings/estate/view';
import { FieldPath } from '../../../util/data';
import { parseVersion } from '../../../util/versions';
import { AuditFinding, finding } from '../findings';

const NAMES = { operator: 'GPU Operator', toolkit: 'container toolkit' };

/** Later than any release of a line such as 24.9. */
const LAST_PATCH = 999;

/** What the operator's policy or values ask for. In a dump, a finding is placed at its object instead. */
function* configuredBy(
  { ref: workload, spec: { toolkit }, version, locate }: Operator,
  isRepository: boolean,
): Iterable<RunningImage> {
  const locatorOf = (field: FieldPath): Locator | undefined => (isRepository ? () => locate(field) : undefined);
  if (version) {
    yield { component: 'operator', version, workload, locate: locatorOf([]) };
  }
  if (toolkit?.version && toolkit.enabled !== false) {
    yield { component: 'toolkit', version: toolkit.version, workload, locate: locatorOf(['toolkit', 'version']) };
  }
}

export function* versionFindings({ snapshot, stacks, declared }: ClusterView): Iterable<AuditFinding> {
  const configured = stacks.flatMap(({ operator }) =>
    operator ? [...configuredBy(operator, snapshot.isRepository)] : [],
  );
  const accepted = declared?.settings.acknowledged['container-escape'];

  for (const { component, version, isLine, workload, locate } of [...configured, ...snapshot.images]) {
    const number = parseVersion(version)?.join('.');
    const escapes = publishedEscapes(
      component,
      isLine && parseVersion(version)?.length === 2 ? `${number}.${LAST_PATCH}` : version,
    );
    if (number === undefined) {
      yield located(
        finding(
          'version-unknown',
          [workload],
          `the ${NAMES[component]} runs as ${version}, which is not a version number`,
          `check that it is ${firstSafeVersion(component)} or later`,
        ),
        locate,
      );
    } else if (escapes.length > 0) {
      const found = finding(
        'published-escape',
        [workload],
        `${NAMES[component]} ${number} has published container escapes (${escapes.join(', ')})`,
        `upgrade to ${firstSafeVersion(component)} or later`,
      );
      // The reason was given for the declared version, not for whatever else runs.
      const isAccepted =
        accepted !== undefined &&
        parseVersion(declared?.settings.operator[component].version ?? '')?.join('.') === number;
      yield located(
        isAccepted ? { ...found, level: 'note', message: `${found.message}; acknowledged: ${accepted}` } : found,
        locate,
      );
    }
  }
}
