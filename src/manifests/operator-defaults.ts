// Helm values that most clusters need, and that the user's own values replace.
import { poolTolerations } from './operator-values';
import { Values } from './values-merge';
import { poolLabelKey } from '../model/names';
import { ClusterModel } from '../model/types';
import { DISCOVERED } from '../nvidia/discovery';
import { CONTROL_PLANE, NFD } from '../nvidia/operator-chart';
import { confidentialModes } from '../nvidia/sandboxes';

/** By dotted path, each of which is taken or left as a whole. */
export function operatorDefaults(model: ClusterModel): Values {
  if (model.settings.gpuStack === 'EXTERNAL') {
    return {};
  }
  const modes = confidentialModes(model.pools);
  return {
    ...controllers(model),
    // Otherwise an uninstall runs discovery's prune Job, which strips named nodes of their label and taint.
    ...(model.pools.some(({ nodes }) => nodes.kind === 'named') ? { [`${NFD}.postDeleteCleanup`]: false } : {}),
    // The chart's default is on wherever the CPU allows it, and Kata's plain class then selects no node.
    ...(modes.size === 1 && modes.has('off') ? { 'ccManager.defaultMode': 'off' } : {}),
  };
}

/**
 * Where every node is in a pool, the operator, its hook Jobs and discovery's master and collector have nowhere else
 * to run. Their tokens are powerful, so they prefer any node outside the pools.
 */
function controllers(model: ClusterModel): Values {
  const absent = (key: string): Values => ({ key, operator: 'DoesNotExist' });
  const preferences = [
    {
      weight: 100,
      preference: { matchExpressions: [poolLabelKey(model.settings), DISCOVERED.present].map(absent) },
    },
    // Helm replaces lists, so this repeats the chart's own.
    { weight: 1, preference: { matchExpressions: [{ key: CONTROL_PLANE.key, operator: 'In', values: [''] }] } },
  ];
  return Object.fromEntries(
    ['operator', `${NFD}.master`, `${NFD}.gc`].flatMap((section) => [
      [`${section}.tolerations`, [CONTROL_PLANE, ...poolTolerations(model)]],
      [`${section}.affinity`, { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: preferences } }],
    ]),
  );
}
