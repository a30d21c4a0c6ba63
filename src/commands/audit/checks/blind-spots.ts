// What the audit sees a sign of and cannot judge. Each is a line of `not checked`.
import { describeRef, refOf } from '../../../kube/object';
import { unitsOf } from '../../../model/units';
import { VISIBLE_DEVICES } from '../../../nvidia/device-injection';
import { NVIDIA } from '../../../nvidia/names';
import { isOtherAccelerator } from '../../../readings/estate/accelerators';
import { configSources, isIncomplete, namesakeOf, toolkitOn, toolkitsOf } from '../../../readings/estate/configs';
import { mayDenyOtherwise } from '../../../readings/estate/foreign-policies';
import { configMapOf } from '../../../readings/estate/stack';
import { ClusterView } from '../../../readings/estate/view';
import { listSome, sortedUnique } from '../../../util/collections';
import { AuditId } from '../findings';

/** Ignoring a finding also says that it need not be looked for. */
export function blindSpots(view: ClusterView, ignore: readonly AuditId[]): string[] {
  return [
    ...otherAccelerators(view),
    ...(ignore.includes('toolkit-unhardened') ? [] : unseenToolkit(view)),
    ...(ignore.includes('no-default-deny') ? [] : foreignDenial(view)),
    ...(view.snapshot.isRepository ? repositoryGaps(view) : []),
  ];
}

function* otherAccelerators({ snapshot, declared }: ClusterView): Iterable<string> {
  const names = new Set<string>();
  for (const holder of [...snapshot.nodes.values(), ...snapshot.pods.values(), ...snapshot.templates]) {
    for (const resource in 'capacity' in holder ? holder.capacity : holder.devices) {
      names.add(resource);
    }
  }
  for (const { spec } of snapshot.all('ResourceQuota')) {
    Object.entries(spec?.hard ?? {})
      .filter(([, amount]) => String(amount) !== '0')
      .forEach(([key]) => names.add(key.replace(/^(requests|limits)\./, '')));
  }
  const ours = declared?.pools.flatMap((pool) => unitsOf(pool)).map(({ resource }) => resource) ?? [];
  const unknown = [...names]
    .filter((name) => isOtherAccelerator(name) && !ours.includes(name) && !name.includes('.deviceclass.'))
    .sort();
  if (unknown.length > 0) {
    yield (
      `who holds and shares ${listSome(unknown)}: ` +
      'these look like accelerators, and the audit does not know how they are divided'
    );
  }
  const drivers = sortedUnique(snapshot.all('ResourceSlice').map(({ spec }) => spec?.driver ?? '')).filter(
    (driver) =>
      driver !== NVIDIA.draDriver && !driver.startsWith('compute-domain.') && isOtherAccelerator(`${driver}/device`),
  );
  if (drivers.length > 0) {
    yield `the devices of the DRA drivers ${listSome(drivers)}, which look like accelerators`;
  }
}

function* unseenToolkit(view: ClusterView): Iterable<string> {
  const { snapshot, stacks, gpuNodes } = view;
  const isInstalled = stacks.some(({ operator, plugins }) => operator || plugins.some(({ owner }) => owner));
  const usesGpus = snapshot.templates.some(
    (each) => each.share || view.gpusOf(each).length > 0 || view.isNvidiaRuntime(each.runtimeClass),
  );
  if (snapshot.isRepository && !isInstalled) {
    yield* usesGpus ? ['the device plugin and the container toolkit: the files ask for GPUs, but install neither'] : [];
    return;
  }
  const withClass = new Set(
    view.userPods.filter(({ runtimeClass }) => view.isNvidiaRuntime(runtimeClass)).map(({ node }) => node),
  );
  const nodes = [...snapshot.nodes.values()].filter((node) => {
    // A DRA driver hands out its devices without the toolkit.
    const servesGpus = gpuNodes.get(node.name)?.hardware.draDevices.size === 0;
    const isReal = isInstalled || node.hasRuntime || node.registration;
    return (withClass.has(node.name) || (servesGpus && isReal)) && toolkitOn(view, node)?.managed === false;
  });
  if (snapshot.isRepository ? toolkitsOf(view).some(({ managed }) => !managed) : nodes.length > 0) {
    const where = nodes.length > 0 ? ` of ${listSome(nodes.map(({ name }) => name).sort(), 3)}` : '';
    yield (
      `the container toolkit's version and settings, which are on the host${where}; ` +
      'unless it is hardened there, a pod that sets ' +
      `${VISIBLE_DEVICES} gets every GPU. Check it, and then pass --ignore toolkit-unhardened`
    );
  }
}

function* foreignDenial(view: ClusterView): Iterable<string> {
  const names = view
    .wholeGpuNamespaces()
    .filter((name) => mayDenyOtherwise(view, name))
    .sort();
  if (names.length > 0) {
    yield (
      `default-deny in namespace ${listSome(names)}: it depends on the network plugin's own policies, ` +
      'which the audit does not read'
    );
  }
}

function* repositoryGaps(view: ClusterView): Iterable<string> {
  const { snapshot, stacks } = view;
  const absent = [...view.gpuNamespaces].filter((name) => !snapshot.get('Namespace', name)).sort();
  if (absent.length > 0) {
    yield `quotas, default-deny and Pod Security in namespace ${listSome(absent)}, which the files do not create`;
  }
  const homeless = view.userTemplates.filter((each) => !each.namespace && (each.share || view.gpusOf(each).length > 0));
  if (homeless.length > 0) {
    yield (
      `the namespace of ${listSome(sortedUnique(homeless.map(({ workload }) => describeRef(workload))))}, ` +
      'which the files do not state'
    );
  }
  for (const source of configSources(view)) {
    const map = configMapOf(snapshot, source);
    if (!map && !namesakeOf(view, source) && source.owner) {
      yield `the configs of ${describeRef(source.owner)}: ConfigMap ${source.configMap} is not among the files`;
    } else if (map && Object.values(map.data ?? {}).some(isIncomplete)) {
      yield `the configs in ${describeRef(refOf(map))}, which have variables that are filled in later`;
    }
  }
  const hasGpus =
    stacks.some(({ operator, plugins }) => operator || plugins.length > 0) ||
    view.gpuNamespaces.size > 0 ||
    [snapshot.templates, snapshot.images, snapshot.looseConfigs, snapshot.all('ClusterQueue')].some(
      ({ length }) => length > 0,
    );
  if (!hasGpus) {
    yield (
      'how GPUs are shared: the files have no node, no GPU workload, ' +
      'and neither the GPU Operator nor the device plugin'
    );
  }
}
