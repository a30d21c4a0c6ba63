import { lastDriverBranch } from '../../hardware/catalogue';
import { ifNvidia } from '../../hardware/vendors';
import { firstSafeVersion, publishedEscapes } from '../../nvidia/advisories';
import { VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { NVIDIA } from '../../nvidia/names';
import { CONFIDENTIAL_MODE_LABEL, confidentialModes, PLAIN_KATA_CLASS } from '../../nvidia/sandboxes';
import { sortedUnique } from '../../util/collections';
import { atLeast, isBefore, parseVersion } from '../../util/versions';
import { about, ModelFinding } from '../findings';
import { migStrategy, toolkitHardened } from '../posture';
import { ClusterModel, ClusterSettings, OperatorModel, PoolModel } from '../types';

/** The software on the nodes: NVIDIA's operator, or a cloud's own stack. */
export function* stackFindings(model: ClusterModel): Iterable<ModelFinding> {
  const { settings } = model;
  yield* pinnedVersions(settings);
  yield* sandboxes(model);
  for (const pool of settings.gpuStack === 'OPERATOR' ? model.pools : []) {
    yield* driverTooNew(settings.operator, pool);
    yield* suffixedProfiles(settings, pool);
  }
  for (const pool of model.pools.filter(({ division }) => division.kind === 'mps')) {
    yield about(
      'pool',
      pool,
      'mps-experimental',
      'NVIDIA calls MPS support in its device plugin experimental; ' +
        'test it on your hardware, or use time-slicing or MIG',
    );
  }
  if (settings.gpuStack === 'OPERATOR' && migStrategy(model) === '') {
    yield about(
      'cluster',
      settings,
      'mig-strategy-per-node',
      'MIG and MPS pools share a cluster only with mig.strategy "", ' +
        "for which the operator's chart renders `spec.mig: null` and server-side apply refuses it; " +
        'install the chart client-side (Helm 4: --server-side=false), or patch the ClusterPolicy to `spec.mig: ' +
        '{}` in a post-renderer',
    );
  }
  const isOthersOnly = model.pools.some(({ gpu }) => gpu) && !model.pools.some(({ gpu }) => ifNvidia(gpu));
  if (!toolkitHardened(settings) && !isOthersOnly) {
    const allowed = [...settings.runtimeClasses, ...model.tenants.flatMap((tenant) => tenant.allowed.runtimeClasses)];
    const nvidiaClass = NVIDIA.runtimeClasses.find((name) => allowed.includes(name));
    if (nvidiaClass || settings.allocation === 'DEVICE_PLUGIN') {
      yield about(
        'cluster',
        settings,
        'hardening-unverified',
        'this library does not configure the container toolkit, ' +
          `so under ${nvidiaClass ? `the allowed runtime class '${nvidiaClass}'` : 'a default NVIDIA runtime'} ` +
          `an image that sets ${VISIBLE_DEVICES} may see every GPU of its node; ` +
          'set accept-nvidia-visible-devices-envvar-when-unprivileged = false on the hosts, then acknowledge this',
      );
    }
  }
}

function* pinnedVersions(settings: ClusterSettings): Iterable<ModelFinding> {
  for (const component of ['operator', 'toolkit'] as const) {
    const { version, digest } = settings.operator[component];
    const escapes = version === undefined ? [] : publishedEscapes(component, version);
    if (escapes.length > 0) {
      yield about(
        'cluster',
        settings,
        'container-escape',
        `${component} ${version} has published container escapes (${escapes.join(', ')}); ` +
          `use ${firstSafeVersion(component)} or later, or acknowledge this with a reason`,
      );
    }
    if ((version ?? digest) !== undefined && !parseVersion(version ?? '')) {
      yield about(
        'cluster',
        settings,
        'version-unchecked',
        `the ${component}'s pin ${version ?? digest} cannot be checked for published escapes; state its version too`,
      );
    }
  }
}

/** The driver that the nodes get, if the declaration tells. The chart's own is 580 or older before operator 26.7. */
function driverOf(operator: OperatorModel): { branch: number; name: string } | undefined {
  const { version, digest } = operator.driver;
  if (version !== undefined) {
    return { branch: parseInt(version, 10), name: `driver ${version}` };
  }
  const isChartsOwn =
    digest === undefined && !operator.driverPreinstalled && !isBefore(operator.operator.version, '26.7');
  return isChartsOwn ? { branch: 595, name: "the chart's own driver, 595 or later," } : undefined;
}

function* driverTooNew(operator: OperatorModel, pool: PoolModel): Iterable<ModelFinding> {
  // A sandbox brings its own driver.
  const last = pool.gpu && !pool.sandboxRuntimeClass ? lastDriverBranch(pool.gpu) : undefined;
  const driver = driverOf(operator);
  if (last !== undefined && driver !== undefined && driver.branch > last) {
    yield about(
      'pool',
      pool,
      'driver-too-new',
      `${driver.name} ignores the ${pool.gpu?.name}, so these nodes will advertise no GPU; ` +
        `set operator.driver to a version of branch ${last}, the last that supports the card`,
    );
  }
}

function* suffixedProfiles({ operator, allocation }: ClusterSettings, pool: PoolModel): Iterable<ModelFinding> {
  const profiles = sortedUnique((pool.division.layouts ?? []).flatMap(Object.keys)).filter(
    (name) => !name.endsWith('gb'),
  );
  if (profiles.length > 0 && allocation === 'DEVICE_PLUGIN' && isBefore(operator.operator.version, '26.7')) {
    yield about(
      'pool',
      pool,
      'mig-profile-misnamed',
      `the device plugin of operator ${operator.operator.version} does not advertise ${profiles.join(' or ')} under ` +
        'the name ' +
        'that quotas and pods use; raise the pin to v26.7.0, or use profiles without a suffix',
    );
  }
}

function* sandboxes(model: ClusterModel): Iterable<ModelFinding> {
  const { settings } = model;
  const modes = confidentialModes(model.pools);
  if (modes.size > 0 && !atLeast(settings.kubernetesVersion, '1.34')) {
    yield about(
      'cluster',
      settings,
      'sandbox-needs-setup',
      "Kata finds a pod's GPUs through the kubelet's feature gate KubeletPodResourcesGet, " +
        'which is off before 1.34; switch it on for the sandboxed nodes, then acknowledge this',
    );
  }
  if (modes.has('off') && modes.size > 1) {
    yield about(
      'cluster',
      settings,
      'sandbox-needs-setup',
      `${PLAIN_KATA_CLASS} needs confidential computing off, and another pool's class may need it on, ` +
        'as the operator has it; ' +
        `label the nodes of the first ${CONFIDENTIAL_MODE_LABEL}=off, then acknowledge this`,
    );
  }
}
