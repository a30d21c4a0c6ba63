// Admission policies that change with the declaration or with the library, and not by a patch.
import { Change, change } from './change';
import { policiesOf } from '../../admission/rule';
import { namespaceDriftRule } from '../../admission/rules/namespace-drift';
import { isPolicyKind } from '../../kube/kinds';
import { describeRef, KubeObject } from '../../kube/object';
import { RELEASE } from '../../model/release';
import { ClusterSettings } from '../../model/types';
import { Conformance } from '../../readings/conformance';
import { denies, logicOf, policyIdOf } from '../../readings/conformance/policies';
import { CLUSTER } from '../../readings/phrases';
import { newRefusals } from '../../releases';
import { same } from '../../util/compare';
import { atLeast } from '../../util/versions';

export function* guardChanges(before: Conformance, after: Conformance): Iterable<Change> {
  const [from, to] = [before.model.settings.writtenBy, after.model.settings.writtenBy];
  if (from !== to && !(atLeast(to, from) && atLeast(RELEASE, to))) {
    const why = atLeast(to, from)
      ? `is later than this command's ${RELEASE}; upgrade the command`
      : 'is earlier, and may refuse less';
    yield change(
      'guard-changed',
      CLUSTER,
      `the policies go from those of version ${from} to those of ${to}, which ${why}`,
    );
  }
  yield* upgradeChanges(before.model.settings, after.model.settings);
  for (const [identity, guard] of before.rendered.byIdentity) {
    const { kind, metadata } = guard;
    if (!isPolicyKind(kind)) {
      continue;
    }
    const next = after.rendered.byIdentity.get(identity);
    const [was, is] = [before, after].map(({ objects }) => objects.get(kind, metadata.name));
    if (!next && isLasting(guard)) {
      yield change('guard-removed', identity, 'is removed, so its rules are no longer enforced');
    }
    // In another release's output, an edit with a recomputed digest can look genuine. It then shows only as a change
    // that the declaration does not explain.
    if (
      was &&
      is &&
      from === to &&
      to !== RELEASE &&
      same(guard, next) &&
      !same(logicOf(was), logicOf(is)) &&
      !isListed(after, identity)
    ) {
      yield change('guard-changed', identity, 'changes although the declaration does not, so review the difference');
    }
  }
}

function upgradeChanges(from: ClusterSettings, to: ClusterSettings): Change[] {
  return (to.enforcement === 'OFF' ? [] : newRefusals(from, to)).map(({ rule, refuses, wayOut }) =>
    change(
      'control-tightened',
      CLUSTER,
      `the rule ${rule} now refuses ${plainly(refuses)}; the way out is ${plainly(wayOut)}`,
    ),
  );
}

/** A cell of the manual's table of rules, as part of a sentence. */
function plainly(markdown: string): string {
  return markdown.replace(/^[A-Z]/, (initial) => initial.toLowerCase()).replaceAll('`', '');
}

/**
 * Bindings that only warn or audit, and the policies for Namespaces that something else creates, are added and removed
 * with their tenants.
 */
function isLasting(guard: KubeObject): boolean {
  const refuses = guard.kind !== 'ValidatingAdmissionPolicyBinding' || denies(guard);
  return refuses && !policiesOf(namespaceDriftRule).some((id) => id === policyIdOf(guard.metadata.name));
}

const isListed = ({ differences }: Conformance, identity: string): boolean =>
  differences.some(({ object }) => describeRef(object) === identity);
