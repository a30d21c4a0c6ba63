// What the release that wrote a model did with it. Each answer is today's where that release is this one, or a later.
import { RELEASE_0_1_0 } from './0.1.0';
import { RELEASE_0_2_0 } from './0.2.0';
import { hasRecordedLogic } from './policy-logic';
import { Drafted, EarlierRelease, Tightening, words } from './release';
import { RuleProbe } from '../admission/probes';
import { policiesOf, Rule } from '../admission/rule';
import { ruleNamed, RULES } from '../admission/rules';
import { KubeObject } from '../kube/object';
import { render, Rendered } from '../manifests/render';
import { ANNOTATIONS, policyName } from '../model/names';
import { RECORD_KEY, recordKindOf } from '../model/records';
import { ClusterModel, ClusterSettings } from '../model/types';

/** The oldest first. */
export const EARLIER_RELEASES: readonly EarlierRelease[] = [RELEASE_0_1_0, RELEASE_0_2_0];

type Written = Pick<ClusterSettings, 'writtenBy'>;

/** The releases that lead from the present back to the one that wrote the settings. */
export function releasesBackTo({ writtenBy }: Written): EarlierRelease[] {
  const index = EARLIER_RELEASES.findIndex(({ version }) => version === writtenBy);
  return index < 0 ? [] : EARLIER_RELEASES.slice(index).reverse();
}

const releaseOf = (settings: Written): EarlierRelease | undefined => releasesBackTo(settings).at(-1);

export const isEarlier = (settings: Written): boolean => releaseOf(settings) !== undefined;

/** A binding that only warns or audits has its mode after a dot. */
const policyIdIn = ({ metadata }: KubeObject): string => metadata.name.slice(policyName('').length).split('.')[0];

/**
 * The objects that the model's release wrote for it. An earlier release's policies hold today's CEL in place of their
 * own, which `couldHaveWritten` recognises.
 */
export function renderAsWritten(model: ClusterModel): readonly Rendered[] {
  const releases = releasesBackTo(model.settings);
  if (releases.length === 0) {
    return render(model);
  }
  let objects: readonly Drafted[] = JSON.parse(JSON.stringify(render(model)));
  for (const { edits, policies } of releases) {
    objects = edits
      .reduce((edited, edit) => edit(edited, model), objects)
      .filter(({ object }) => !object.kind.includes('AdmissionPolicy') || Object.hasOwn(policies, policyIdIn(object)));
  }
  objects.forEach((drafted) => restoreRecord(drafted, model.settings));
  return objects;
}

/** Migrations go one way only, so a record gets back the text that it was read from. */
function restoreRecord({ object }: Drafted, { earlier }: ClusterSettings): void {
  const kind = recordKindOf(object);
  const text = kind && earlier?.records?.get(`${kind} ${object.metadata.name}`);
  if (text && kind === 'tenant') {
    object.metadata.annotations[ANNOTATIONS.record] = text;
  } else if (text) {
    object.data = { [RECORD_KEY]: text };
  }
}

/** Whether a policy has the logic of the release that wrote the settings. Of a later one nothing is known. */
export function couldHaveWritten(settings: ClusterSettings, policy: KubeObject): boolean {
  const [release, id] = [releaseOf(settings), policyIdIn(policy)];
  return !release || hasRecordedLogic(policy, release.policies[id] ?? {}, release.checkCounts(settings)[id]);
}

/** The ids of the policies that carry a rule in that release. There are none if it lacks the rule. */
export function policiesCarrying(settings: Written, rule: Rule): string[] {
  const today: string[] = policiesOf(rule);
  const recorded = releaseOf(settings)?.policies;
  if (!recorded) {
    return today;
  }
  return [...new Set([...today, ...Object.keys(recorded)])].filter((id) =>
    words(recorded[id]?.rules).includes(rule.id),
  );
}

export const hasRule = (settings: Written, rule: Rule): boolean => policiesCarrying(settings, rule).length > 0;

/** Whether a cluster that the release set up is meant to pass the probe. */
export function isProbed(settings: Written, probe: RuleProbe): boolean {
  const rule = ruleNamed(probe.rule);
  return (!rule || hasRule(settings, rule)) && releasesBackTo(settings).every(({ passes }) => passes(probe.id));
}

/** What an upgrade of the library starts to refuse, although the declaration is the same. */
export function newRefusals(from: Written, to: Written): Tightening[] {
  const tightened = releasesBackTo(from)
    .slice(releasesBackTo(to).length)
    .reverse()
    .flatMap((release) => release.tightened);
  return RULES.filter((rule) => hasRule(to, rule)).flatMap((rule) =>
    hasRule(from, rule)
      ? tightened.filter((tightening) => tightening.rule === rule.id)
      : [{ rule: rule.id, refuses: rule.refuses, wayOut: rule.wayOut ?? '' }],
  );
}
