import { hasInvalidMig } from '../../../nvidia/discovery';
import { cardBalancesOf } from '../../../readings/estate/cards';
import { nodeRef } from '../../../readings/estate/snapshot/nodes';
import { ClusterView, GpuNode } from '../../../readings/estate/view';
import { listSome, plural } from '../../../util/collections';
import { AuditFinding, finding, guess } from '../findings';

export function* cardFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const [name, { cards, advertised, givenOut, working }] of cardBalancesOf(view)) {
    const node = view.gpuNodes.get(name) as GpuNode;
    const has = `nodes with ${cards === undefined ? 'cards' : plural(cards, 'card')}`;
    const { offers, draDevices } = node.hardware;
    const fix =
      offers.size > 0 && draDevices.size > 0
        ? 'run either the device plugin or the DRA driver on a node, and drain it when you switch'
        : "stop the second device plugin, or remove the old resource from the node's status, and drain the node";
    if (cards !== undefined && givenOut > cards) {
      const message = `${has} have given out ${givenOut}, so pods that were promised their own GPU share one`;
      yield finding('gpu-given-twice', [nodeRef(node)], message, fix);
    } else if (cards !== undefined && advertised > cards) {
      const offered = `${describeOffers(node)}, which take ${advertised}`;
      const message = `${has} advertise ${offered}, so a card can be given out twice`;
      yield finding('more-devices-than-cards', [nodeRef(node)], message, fix);
    } else if (node.isReady && working < (cards ?? 1) && node.unavailable.length === 0) {
      yield lossOn(view, node, `${has} offer ${working === 0 ? 'none' : `only ${working}`} of them`);
    }
  }
}

function describeOffers({ hardware: { offers, draDevices } }: GpuNode): string {
  const ofPlugin = [...offers].map(([resource, { count }]) => `${count} ${resource}`);
  return listSome([...ofPlugin, ...(draDevices.size > 0 ? [plural(draDevices.size, 'DRA device')] : [])]);
}

function lossOn({ snapshot }: ClusterView, node: GpuNode, message: string): AuditFinding {
  if (hasInvalidMig(node.labels)) {
    const why = `${message}, since the single MIG strategy needs one profile on every card`;
    return finding('gpus-lost', [nodeRef(node)], why, 'give every card the same layout, or use the mixed strategy');
  }
  const fix = "read the logs of the node's device plugin or DRA driver, and look for XID errors";
  const found = finding('gpus-lost', [nodeRef(node)], message, fix);
  return snapshot.known.has('ResourceSlice') ? found : guess(found, 'a DRA driver publishes them');
}
