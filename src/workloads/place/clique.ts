import type { EditablePod } from './pod-editor';
import { CLAIM_TEMPLATE_PREFIX, LABELS, MAX_LABEL_LENGTH } from '../../model/names';
import { NVLINK } from '../../nvidia/nvlink';
import { digestOf } from '../../util/digest';

/** NVLink joins only the nodes of one clique. A ComputeDomain's pods know each other by their channel's template. */
export function keepToClique(template: EditablePod): void {
  const { spec } = template;
  const own = (spec.resourceClaims ?? [])
    .flatMap(({ resourceClaimTemplateName: name }) => (name && !name.startsWith(CLAIM_TEMPLATE_PREFIX) ? [name] : []))
    .sort();
  const channel = own.find((name) => /channel|domain|imex/.test(name)) ?? own[0];
  const terms = spec.affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  if (!channel || terms.some(({ topologyKey }) => topologyKey === NVLINK.cliqueLabel)) {
    return;
  }
  const matchLabels = { [LABELS.computeDomain]: channel.length > MAX_LABEL_LENGTH ? digestOf(channel) : channel };
  Object.assign(((template.metadata ??= {}).labels ??= {}), matchLabels);
  ((spec.affinity ??= {}).podAffinity ??= {}).requiredDuringSchedulingIgnoredDuringExecution = [
    ...terms,
    { labelSelector: { matchLabels }, topologyKey: NVLINK.cliqueLabel },
  ];
}
