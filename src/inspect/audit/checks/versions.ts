import { firstSafeVersion, parseVersion, publishedEscapes } from '../../../model/versions';
import { AuditFinding, finding, located } from '../findings';
import { RunningImage } from '../snapshot/snapshot';
import { ClusterView } from '../view';

const NAMES = { operator: 'GPU Operator', toolkit: 'container toolkit' };

/** Later than any release of a line such as 24.9. */
const LAST_PATCH = 999;

export function* versionFindings({ snapshot, stacks, declared }: ClusterView): Iterable<AuditFinding> {
  const configured: RunningImage[] = [];
  for (const { ref: workload, spec: { toolkit }, version, locate } of stacks.flatMap(({ operator }) => operator ?? [])) {
    if (version) {
      configured.push({ component: 'operator', version, workload, location: snapshot.isRepository ? locate([]) : undefined });
    }
    if (toolkit?.version && toolkit.enabled !== false) {
      const location = snapshot.isRepository ? locate(['toolkit', 'version']) : undefined;
      configured.push({ component: 'toolkit', version: toolkit.version, workload, location });
    }
  }
  const accepted = declared?.settings.acknowledged['container-escape'];

  for (const { component, version, isLine, workload, location } of [...configured, ...snapshot.images]) {
    const number = parseVersion(version)?.join('.');
    const escapes = publishedEscapes(component, isLine && parseVersion(version)?.length === 2
      ? `${number}.${LAST_PATCH}`
      : version);
    if (number === undefined) {
      yield located(finding('version-unknown', [workload],
        `the ${NAMES[component]} runs as ${version}, which is not a version number`,
        `check that it is ${firstSafeVersion(component)} or later`), location);
    } else if (escapes.length > 0) {
      const found = finding('published-escape', [workload], `${NAMES[component]} ${number} has published container escapes (${escapes.join(', ')})`,
        `upgrade to ${firstSafeVersion(component)} or later`);
      // The reason was given for the declared version, not for whatever else runs.
      const isAccepted = accepted !== undefined && parseVersion(declared?.settings.operator[component].version ?? '')?.join('.') === number;
      yield located(isAccepted
        ? { ...found, level: 'note', message: `${found.message}; acknowledged: ${accepted}` }
        : found, location);
    }
  }
}
