// Turns admission's refusals into findings that point at a field.
import { findingOn } from './findings';
import { ruleNamed } from '../../admission/rules';
import { KubeObject } from '../../kube/object';
import { Finding } from '../../outcome';
import { Refusal, Verdict } from '../admit';
import { fieldOf, gpuContainer, ReadTemplate } from '../templates';

function findingsInPod(refusal: Refusal, template: ReadTemplate): Finding[] {
  const { rule: id, reason, fix, faults } = refusal;
  const { workload, pod, locate, path } = template;
  if (faults) {
    return faults.map(({ what, container, field, fix: ownFix }) =>
      findingOn(workload, {
        id,
        message: `Pod Security does not allow ${what}${container ? `, in container "${container}"` : ''}`,
        fix: ownFix,
        container,
        field: fieldOf(template, container, field),
      }),
    );
  }
  const { field = ['spec'], containerField } = ruleNamed(id) ?? {};
  const container = refusal.container ?? (containerField && gpuContainer(pod.spec));
  if (!container) {
    return [findingOn(workload, { id, message: reason, fix, field: locate(field) ?? path })];
  }
  const message = refusal.container ? reason : `${reason} (container "${container}")`;
  const inContainer = fieldOf(template, container, containerField ?? 'name');
  return [findingOn(workload, { id, message, fix, container, field: inContainer })];
}

/** A rule's later checks assume that the earlier ones passed, unless it says otherwise. */
function firstOfEachRule(refusals: readonly Refusal[]): Refusal[] {
  return refusals.filter(
    ({ rule }, index) => ruleNamed(rule)?.hasIndependentChecks || refusals[index - 1]?.rule !== rule,
  );
}

/**
 * What only gets a warning, as where admission is not yet enforced, is a note.
 *
 * @param template set where the verdict is on its pods, and not on the object
 */
export function refusalFindings(
  { refusals, warnings }: Verdict,
  object: KubeObject,
  template?: ReadTemplate,
): Finding[] {
  const findingsOf = (refusal: Refusal): Finding[] => {
    const { rule: id, reason: message, fix } = refusal;
    return template
      ? findingsInPod(refusal, template)
      : [findingOn(object, { id, message, fix, field: ruleNamed(id)?.field })];
  };
  const asNote = (finding: Finding): Finding => ({
    ...finding,
    level: 'note',
    message: `${finding.message} (not yet enforced)`,
  });
  return [
    ...firstOfEachRule(refusals).flatMap(findingsOf),
    ...firstOfEachRule(warnings).flatMap(findingsOf).map(asNote),
  ];
}
