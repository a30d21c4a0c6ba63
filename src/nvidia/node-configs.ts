import { createHash } from 'crypto';
import { NVIDIA } from './names';
import { migResourceName } from './resources';
import { Division } from '../hardware/division';
import { isEmpty, memoize, sortedUnique } from '../util/collections';

/**
 * A config for one of NVIDIA's node agents. They react to a node's label, not to an edit of the ConfigMap,
 * so the key is derived from the content, and from nothing else.
 */
export interface NodeConfig {
  readonly key: string;
  readonly content: object;
}

export const UNSHARED: NodeConfig = { key: 'unshared', content: { version: 'v1', flags: { migStrategy: 'none' } } };

/** The operator stamps this name on MIG-capable nodes that have no label. */
export const MIG_DISABLED: NodeConfig = { key: 'all-disabled', content: [{ 'devices': 'all', 'mig-enabled': false }] };

function keyed(prefix: string, content: object): NodeConfig {
  return {
    key: `${prefix}-${createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 10)}`,
    content,
  };
}

export const pluginConfig = memoize(({ kind, layouts, replicas, unrenamed }: Division): NodeConfig => {
  if (kind === 'whole' || kind === 'cpu') {
    return UNSHARED;
  }
  // Read only where the operator sets no strategy. Always written, so that other pools never change this key.
  const flags = { migStrategy: kind === 'mig' ? 'mixed' : 'none' };
  if (replicas === undefined) {
    return keyed(kind, { version: 'v1', flags });
  }
  const names = layouts ? sortedUnique(layouts.flatMap(Object.keys)).map(migResourceName) : [NVIDIA.gpu];
  const sharing = {
    renameByDefault: !unrenamed,
    failRequestsGreaterThanOne: true,
    resources: names.map((name) => ({ name, replicas })),
  };
  return keyed(`${kind}-x${replicas}`, {
    version: 'v1',
    flags,
    sharing: { [kind === 'mps' ? 'mps' : 'timeSlicing']: sharing },
  });
});

/** Covers every GPU once and has no device filter: a GPU that no entry matches would keep its old state. */
export const migConfig = memoize(({ layouts }: Division): NodeConfig => {
  if (!layouts) {
    return MIG_DISABLED;
  }
  return keyed(
    'layout',
    layouts.map((layout, index) => ({
      'devices': layouts.length === 1 ? 'all' : [index],
      'mig-enabled': !isEmpty(layout),
      ...(isEmpty(layout) ? {} : { 'mig-devices': layout }),
    })),
  );
});
