// Turns admission's refusals into problems that point at a field.
import { Problem } from './findings';
import { containerPath, ReadTemplate } from './workloads';
import { containerInMessage } from '../../admission/culprits';
import { RuleId } from '../../admission/rules';
import { FieldPath } from '../../files';
import { NVIDIA } from '../../model/names';
import { containerRequests } from '../../model/pod-requests';
import { Refusal, Verdict } from '../admit';
import { PodSpec } from '../shapes';

/** Where to point for a rule. Any other points at the template, or at the container that its message names. */
const OBJECT_FIELDS: Partial<Record<RuleId, FieldPath>> = {
  'node-name': ['spec', 'nodeName'],
  'pod-claim': ['spec', 'resourceClaims'],
  'reserved-toleration': ['spec', 'tolerations'],
  'foreign-pool': ['spec', 'tolerations'],
  'pool-priority-class': ['spec', 'priorityClassName'],
  'sandbox': ['spec', 'runtimeClassName'],
  'device-annotation': ['metadata', 'annotations'],
  'network-attachment': ['metadata', 'annotations'],
  'priority-class': ['spec', 'priorityClassName'],
  'runtime-class': ['spec', 'runtimeClassName'],
  'anti-affinity': ['spec', 'affinity', 'podAntiAffinity'],
  'node-volume': ['spec', 'volumes'],
  'node-port': ['spec', 'type'],
  'external-ip': ['spec', 'externalIPs'],
  'network-policy': ['spec'],
};

const CONTAINER_FIELDS: Partial<Record<RuleId, string>> = {
  'ungranted-resource': 'resources',
  'one-share': 'resources',
  'pin-pool': 'resources',
  'queue': 'resources',
  'device-env': 'env',
};

/** The container that asks for the most GPUs. */
export function gpuContainer({ containers = [], initContainers = [] }: PodSpec): string | undefined {
  const askers = [...containers, ...initContainers].flatMap((container) => (
    containerRequests(container).filter(([resource]) => resource.startsWith(NVIDIA.prefix)).map(([, count]) => ({ name: container.name, count }))
  ));
  return askers.sort((a, b) => b.count - a.count)[0]?.name;
}

/** A field of the container, or else of the pod's spec, as a path in the object. */
export function fieldOf({ pod, locate, path }: ReadTemplate, container: string | undefined, field: string): FieldPath {
  return locate([...containerPath(pod.spec, container) ?? ['spec'], field]) ?? path;
}

/** A message gives the reason and then, after a semicolon or else a colon, the fix. Quoted values may hold either. */
function reasonAndFix(text: string): Pick<Problem, 'message' | 'fix'> {
  const message = text.replace(/^\[[^\]]+\] /, '');
  const masked = message.replace(/"[^"]*"/g, (quoted) => '"'.repeat(quoted.length));
  const cut = masked.includes('; ') ? masked.indexOf('; ') : masked.indexOf(': ');
  return cut < 0 ? { message, fix: 'remove what it names' } : { message: message.slice(0, cut), fix: message.slice(cut + 2) };
}

function problemsOf({ rule, message, faults }: Refusal, template: ReadTemplate | undefined): Problem[] {
  if (faults && template) {
    return faults.map(({ what, container, field, fix }) => ({
      id: rule,
      message: `Pod Security does not allow ${what}${container ? `, in container "${container}"` : ''}`,
      fix,
      container,
      field: fieldOf(template, container, field),
    }));
  }
  const problem = { id: rule, ...reasonAndFix(message) };
  const [inObject, inContainer] = [OBJECT_FIELDS[rule as RuleId], CONTAINER_FIELDS[rule as RuleId]];
  if (!template) {
    return [{ ...problem, field: inObject }];
  }
  const named = containerInMessage(message);
  const container = named ?? (inContainer && gpuContainer(template.pod.spec));
  if (!container) {
    return [{ ...problem, field: template.locate(inObject ?? ['spec']) ?? template.path }];
  }
  const culprit = named ? '' : ` (container "${container}")`;
  return [{ ...problem, message: problem.message + culprit, container, field: fieldOf(template, container, inContainer ?? 'name') }];
}

/** A rule's later checks assume that the earlier ones passed. Only those of the baseline are independent. */
function firstOfEachRule(refusals: readonly Refusal[]): Refusal[] {
  return refusals.filter(({ rule }, index) => rule === 'baseline' || refusals[index - 1]?.rule !== rule);
}

/** What only gets a warning, as where admission is not yet enforced, is a note. */
export function refusalProblems({ refusals, warnings }: Verdict, template?: ReadTemplate): Problem[] {
  return [
    ...firstOfEachRule(refusals).flatMap((refusal) => problemsOf(refusal, template)),
    ...firstOfEachRule(warnings).flatMap((warning) => problemsOf(warning, template))
      .map((problem): Problem => ({ ...problem, level: 'note', message: `${problem.message} (not yet enforced)` })),
  ];
}
