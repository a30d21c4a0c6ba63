// The MIG manager's configs: whether it finds them, accepts them, and has applied them.
import { absentMapFindings, ADD_OR_RELABEL } from './config-maps';
import { LayoutFault } from '../../../hardware/mig-geometry';
import { describeRef, ObjectRef, refOf } from '../../../kube/object';
import { MAX_GPUS_PER_NODE } from '../../../model/units';
import { ConfigMap } from '../../../nvidia/installs';
import { entriesOf, looksLikeMigFile, MigEntry, migRefusalsOf, parseMigFile } from '../../../nvidia/mig-config';
import { entriesFault, profilesOf, singleStrategyFault, unknownProfiles } from '../../../nvidia/mig-layouts';
import { MIG_FILE_KEY, NVIDIA } from '../../../nvidia/names';
import { isMigResource } from '../../../nvidia/resources';
import { located } from '../../../outcome/finding';
import { isIncomplete, unreadConfigs } from '../../../readings/estate/configs';
import { nodeRef } from '../../../readings/estate/snapshot/nodes';
import {
  configMapOf,
  isMigSelected,
  migConfigMapOf,
  migFileOf,
  migStrategyOn,
  Stack,
} from '../../../readings/estate/stack';
import { ClusterView, GpuNode } from '../../../readings/estate/view';
import { plural, sortedUnique } from '../../../util/collections';
import { AuditFinding, finding, guess } from '../findings';

export function* migConfigFindings(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot } = view;
  // A node whose agents have failed may show no sign of GPUs but these labels.
  const nodes = [...snapshot.nodes.values()]
    .filter(({ labels }) => labels[NVIDIA.migConfigLabel])
    .map(
      (node) =>
        view.gpuNodes.get(node.name) ?? {
          ...node,
          hardware: { cards: [], offers: new Map(), draDevices: new Map(), isOtherVendors: false },
        },
    );
  for (const stack of view.stacks) {
    const fatal = [...sourceFindings(view, stack, nodes.map(nodeRef))];
    yield* fatal;
    if (fatal.length === 0) {
      yield* nodes.flatMap((node) => nodeFindings(view, stack, node));
      yield* unusedFindings(view, stack);
    }
  }
  for (const [map, key] of snapshot.isRepository ? unreadConfigs(view, looksLikeMigFile) : []) {
    const refusals = [...fileFindings(map, key, [])];
    yield* (refusals.length > 0 ? refusals : [...layoutFindings(map, key, new Set())]).map((found) =>
      guess(found, 'no MIG manager reads it'),
    );
  }
}

/** What keeps the manager from applying any config of a custom ConfigMap. */
function* sourceFindings(
  view: ClusterView,
  { migManager }: Stack,
  nodes: readonly ObjectRef[],
): Iterable<AuditFinding> {
  if (!migManager?.configMap) {
    return;
  }
  const map = configMapOf(view.snapshot, migManager);
  if (!map) {
    yield* absentMapFindings(view, migManager, 'MIG manager', nodes);
  } else if (map.data?.[MIG_FILE_KEY] === undefined) {
    yield located(
      finding(
        'missing-config',
        [...nodes, refOf(map)],
        `the MIG manager cannot start: ${describeRef(refOf(map))} has no key ${MIG_FILE_KEY}`,
        `put its configs under the key ${MIG_FILE_KEY}`,
      ),
      map,
      ['data'],
    );
  } else {
    yield* fileFindings(map, MIG_FILE_KEY, nodes);
  }
}

function* fileFindings(map: ConfigMap, key: string, nodes: readonly ObjectRef[]): Iterable<AuditFinding> {
  const text = map.data?.[key] ?? '';
  if (isIncomplete(text)) {
    return;
  }
  const { config, problem: unreadable } = parseMigFile(text);
  const objects = [...nodes, refOf(map)];
  const where = describeRef(refOf(map));
  if (!config) {
    yield located(
      finding(
        'missing-config',
        objects,
        `the MIG configs of ${where} cannot be read (${unreadable})`,
        'correct the file',
      ),
      map,
      ['data', key],
    );
  }
  for (const { field, problem } of config ? migRefusalsOf(config) : []) {
    yield located(
      finding('invalid-config', objects, `the MIG manager refuses every config of ${where}: ${problem}`, 'correct it'),
      map,
      ['data', key, ...field],
    );
  }
}

function nodeFindings(view: ClusterView, stack: Stack, node: GpuNode): AuditFinding[] {
  const problems = [...labelFindings(view, stack, node)];
  const { [NVIDIA.migStateLabel]: state, [NVIDIA.migConfigLabel]: key } = node.labels;
  if (state === 'failed' && !problems.some(({ level }) => level === 'error')) {
    problems.push(
      finding(
        'mig-failed',
        [nodeRef(node)],
        `the MIG manager failed to apply ${key}`,
        "read the MIG manager's log; if the GPUs were busy, drain the node and set the label again",
      ),
    );
  } else if (state === 'pending' || state === 'rebooting') {
    problems.push(
      finding(
        'config-not-applied',
        [nodeRef(node)],
        `${NVIDIA.migConfigLabel}=${key} has not taken effect: its state is ${state}`,
        "if that lasts, read the MIG manager's log",
      ),
    );
  }
  return problems;
}

function* labelFindings({ snapshot }: ClusterView, stack: Stack, node: GpuNode): Iterable<AuditFinding> {
  const { [NVIDIA.migStateLabel]: state, [NVIDIA.migConfigLabel]: key } = node.labels;
  const subject = `${NVIDIA.migConfigLabel}=${key}`;
  if (stack.operator && !stack.migManager && isMigSelected(node) && !state) {
    yield finding(
      'config-ignored',
      [nodeRef(node)],
      `${subject} has no effect, since the MIG manager is off`,
      'set migManager.enabled, or remove the label',
    );
  }
  const custom = stack.migManager?.configMap;
  const map = migConfigMapOf(snapshot, stack, node);
  // The built-in configs always have all-disabled, and are generated only once the node's manager has started.
  if (!map || !(custom || isMigSelected(node))) {
    return;
  }
  const objects = [nodeRef(node), refOf(map)];
  const at = (found: AuditFinding): AuditFinding => located(found, map, ['data', MIG_FILE_KEY, 'mig-configs', key]);
  const entries = entriesOf(migFileOf(map).config, key);
  if (!entries) {
    yield finding(
      'missing-config',
      objects,
      `${subject} cannot be applied: ` +
        `${custom ? describeRef(refOf(map)) : 'the built-in ConfigMap'} has no such config under ${MIG_FILE_KEY}`,
      ADD_OR_RELABEL,
    );
    return;
  }

  const strategy = migStrategyOn({ snapshot, stack }, node);
  yield* entryFindings(node, { subject, objects, entries, strategy, at });
}

/** The config that a node names. */
interface Selected {
  readonly subject: string;
  readonly objects: ObjectRef[];
  readonly entries: readonly MigEntry[];
  readonly strategy?: string;
  /** Places a finding at the config. */
  readonly at: (found: AuditFinding) => AuditFinding;
}

function* entryFindings(node: GpuNode, { subject, objects, entries, strategy, at }: Selected): Iterable<AuditFinding> {
  const state = node.labels[NVIDIA.migStateLabel];
  const { cards, gpus, offers } = node.hardware;
  const isOneModel = ![...offers.values()].some(({ doubt }) => doubt);
  const isFiltered = entries.some((entry) => entry['device-filter']);
  // 0 where the indexes of the entries cannot be judged.
  const count = isOneModel && !isFiltered ? (gpus ?? 0) : 0;
  const enabled = entries.filter((entry) => entry['mig-enabled']);
  const beyond = enabled.flatMap((entry) => cardsOfEntry(entry, count)).find((index) => count > 0 && index >= count);
  const lacksCard =
    beyond !== undefined && `it names GPU ${beyond}, but the node has ${plural(count, 'GPU')}, counted from 0`;
  // What the manager has applied is possible, whatever the catalogue says. The plugin may still fail on it.
  const fault =
    state === 'success'
      ? offers.size === 0 && singleStrategyFault(entries, strategy)
      : (entriesFault(entries, isOneModel ? cards : []) ??
        singleStrategyFault(entries, strategy) ??
        (lacksCard && { reason: lacksCard }));
  if (fault) {
    yield at(layoutFinding(objects, subject, fault));
    return;
  }
  const covered = entries.flatMap((entry) => cardsOfEntry(entry, count));
  const left = cardsOfEntry({}, count).filter((index) => !covered.includes(index));
  const isOff = strategy === 'none' && enabled.length > 0;
  const ignored =
    lacksCard ||
    (left.length > 0 && `it has no entry for GPU ${left.join(', ')}, which keeps whatever layout it had`) ||
    (isOff && 'under the MIG strategy none, the device plugin advertises each divided GPU as a whole one');
  if (ignored) {
    yield at(
      finding(
        'config-ignored',
        objects,
        `${subject} works only in part: ${ignored}`,
        'correct the config, or the strategy',
      ),
    );
  } else if (strategy === 'mixed' && !isFiltered && (state ?? 'success') === 'success') {
    yield* advertisedFindings(node, subject, entries);
  }
}

/**
 * Suffixes are left out, since device plugins before 0.20 count `1g.10gb+me` as `1g.10gb`. `3c.3g.20gb` is `3g.20gb`.
 */
function plainProfile(name: string): string {
  return /(\d+c\.)?\d+g\.\d+gb/.exec(name)?.[0].replace(/^(\d+)c\.(?=\1g)/, '') ?? name;
}

function* advertisedFindings(node: GpuNode, subject: string, entries: readonly MigEntry[]): Iterable<AuditFinding> {
  const plain = (names: string[]): string => sortedUnique(names.map(plainProfile)).join(', ');
  const live = [...node.hardware.offers.keys()].filter((resource) => !node.unavailable.includes(resource));
  const [wanted, found] = [plain(entries.flatMap(profilesOf)), plain(live.filter(isMigResource))];
  if (live.length > 0 && wanted !== found) {
    yield finding(
      'config-not-applied',
      [nodeRef(node)],
      `${subject} has not taken effect: it gives ${wanted || 'no slices'}, but the node advertises ${found || 'none'}`,
      'drain the node and restart its MIG manager, which does not reload an edited ConfigMap',
    );
  }
}

function* unusedFindings({ snapshot }: ClusterView, { migManager }: Stack): Iterable<AuditFinding> {
  const map = migManager && configMapOf(snapshot, migManager);
  if (!map) {
    return;
  }
  yield* layoutFindings(
    map,
    MIG_FILE_KEY,
    new Set([...snapshot.nodes.values()].map(({ labels }) => labels[NVIDIA.migConfigLabel])),
  );
  const { defaultKey } = migManager;
  const file = migFileOf(map).config;
  if (snapshot.nodes.size === 0 && file && defaultKey && !entriesOf(file, defaultKey)) {
    const found = finding(
      'missing-config',
      [refOf(map)],
      `${describeRef(refOf(map))} lacks ${defaultKey}, which the operator gives to a new node with MIG`,
      `add ${defaultKey}, since a custom ConfigMap replaces the built-in configs`,
    );
    yield located(guess(found, 'every such node comes with a label'), migManager.locate, ['name']);
  }
}

/** A config that no node names yet is judged by every card that has its profiles. */
function* layoutFindings(map: ConfigMap, key: string, used: ReadonlySet<string>): Iterable<AuditFinding> {
  const configs = Object.entries(parseMigFile(map.data?.[key] ?? '').config?.['mig-configs'] ?? {});
  for (const [name, entries] of configs.filter(([each]) => !used.has(each))) {
    const fault = entriesFault(entries, []);
    // A filter names a card, which may well be one that the catalogue lacks.
    const unknown = unknownProfiles(entries.filter((entry) => !entry['device-filter']));
    const found = layoutFinding(
      [refOf(map)],
      `the MIG config ${name}`,
      fault ?? { reason: `no known card has ${unknown.join(' and ')}` },
    );
    if (fault || unknown.length > 0) {
      yield located(fault ? found : guess(found, 'it is for a newer card'), map, ['data', key, 'mig-configs', name]);
    }
  }
}

function layoutFinding(
  objects: ObjectRef[],
  subject: string,
  { reason, fix = 'correct the layout' }: LayoutFault,
): AuditFinding {
  return finding('impossible-mig-layout', objects, `${subject} cannot be applied: ${reason}`, fix);
}

/** The indexes that an entry names, on a node with this many cards. */
function cardsOfEntry({ devices }: MigEntry, gpus: number): number[] {
  return Array.isArray(devices)
    ? devices
    : Array.from({ length: Math.min(gpus, MAX_GPUS_PER_NODE) }, (_, index) => index);
}
