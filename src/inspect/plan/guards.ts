// Admission policies that change with the declaration or with the library, and not by a patch.
import { Change, change, CLUSTER } from './change';
import { policiesOf } from '../../admission/rule';
import { RULES } from '../../admission/rules';
import { namespaceDriftRule } from '../../admission/rules/namespace-drift';
import { KubeObject } from '../../model/kube-object';
import { RELEASE, writtenBefore } from '../../model/release';
import { ClusterSettings } from '../../model/types';
import { atLeast } from '../../model/versions';
import { same } from '../compare';
import { Conformance } from '../conformance';
import { denies, isPolicyKind, logicOf, policyIdOf } from '../conformance/policies';
import { describeRef } from '../references';

export function* guardChanges(before: Conformance, after: Conformance): Iterable<Change> {
  const [from, to] = [before.model.settings.writtenBy, after.model.settings.writtenBy];
  if (from !== to && !(atLeast(to, from) && atLeast(RELEASE, to))) {
    const why = atLeast(to, from) ? `is later than this command's ${RELEASE}; upgrade the command` : 'is earlier, and may refuse less';
    yield change('guard-changed', CLUSTER, `the policies go from those of version ${from} to those of ${to}, which ${why}`);
  }
  yield* newRefusals(before.model.settings, after.model.settings);
  for (const [identity, guard] of [...before.rendered.byIdentity].filter(([, { kind }]) => isPolicyKind(kind))) {
    const next = after.rendered.byIdentity.get(identity);
    const [was, is] = [before, after].map(({ objects }) => objects.byIdentity.get(identity));
    if (!next && isLasting(guard)) {
      yield change('guard-removed', identity, 'is removed, so its rules are no longer enforced');
    }
    // In another release's output, an edit with a recomputed digest looks genuine. It shows only as a change that the declaration does not explain.
    if (was && is && from === to && to !== RELEASE && same(guard, next) && !same(logicOf(was), logicOf(is)) && !isListed(after, identity)) {
      yield change('guard-changed', identity, 'changes although the declaration does not, so review the difference');
    }
  }
}

/** What an upgrade of the library starts to refuse, although the declaration is the same. */
function* newRefusals(from: ClusterSettings, to: ClusterSettings): Iterable<Change> {
  for (const rule of to.enforcement === 'OFF' ? [] : RULES.filter(({ isOptIn }) => !isOptIn)) {
    for (const { since = '0.1.0', refuses, wayOut = '' } of [rule, ...rule.tightened ? [rule.tightened] : []]) {
      if (writtenBefore(from, since) && !writtenBefore(to, since)) {
        yield change('control-tightened', CLUSTER, `the rule ${rule.id} now refuses ${plainly(refuses)}; the way out is ${plainly(wayOut)}`);
      }
    }
  }
}

/** A cell of the manual's table of rules, as part of a sentence. */
function plainly(markdown: string): string {
  return markdown.replace(/^[A-Z]/, (initial) => initial.toLowerCase()).replaceAll('`', '');
}

/** Bindings that only warn or audit, and the policies for Namespaces that something else creates, are added and removed with their tenants. */
function isLasting(guard: KubeObject): boolean {
  const refuses = guard.kind !== 'ValidatingAdmissionPolicyBinding' || denies(guard);
  return refuses && !policiesOf(namespaceDriftRule).some((id) => id === policyIdOf(guard.metadata.name));
}

const isListed = ({ differences }: Conformance, identity: string): boolean => differences.some(({ object }) => describeRef(object) === identity);
