// Which of a tenant's pools a pod's own selectors allow, and how to take those away that stand in the way.
import { EditablePod } from './pod-editor';
import { requiredTermsOf } from '../../kube/scheduling';
import { LabelRequirement } from '../../kube/shapes/common';
import { PodSpec } from '../../kube/shapes/pods';
import { Route } from '../../model/placement';
import { ClusterModel } from '../../model/types';
import { unlessEmpty } from '../../util/collections';
import { editableCopy } from '../../util/data';
import { describeRequirement, labelsOn, nodeFit, rankOf, selectorRequirements, termRequirements } from '../node-fit';
import { describesHardware } from '../pool-labels';

/** Those that are most certain to have the nodes that the pod selects. */
export function fittestRoutes(spec: PodSpec, routes: readonly Route[], model: ClusterModel): Route[] {
  const ranks = routes.map((route) => rankOf(nodeFit(spec, labelsOn(model, route))));
  const best = Math.max(...ranks);
  return routes.filter((_, index) => best > rankOf({ fit: 'no' }) && ranks[index] === best);
}

/**
 * Removes what the routes' nodes do not meet, and any choice of hardware that they are not known to meet.
 * @returns what it removed
 */
export function replaceSelectors({ spec }: EditablePod, routes: readonly Route[], model: ClusterModel): string[] {
  if (routes.some((route) => nodeFit(spec, labelsOn(model, route)).fit === 'yes')) {
    return [];
  }
  const removed = new Set<string>();
  const stays = (requirement: LabelRequirement): boolean => {
    const { key = '' } = requirement;
    const fits = routes.map((route) => labelsOn(model, route).fit(key, [requirement]));
    const isKept = describesHardware(key) ? fits.includes('yes') : fits.some((fit) => fit !== 'no');
    if (!isKept) {
      removed.add(describeRequirement(requirement));
    }
    return isKept;
  };
  for (const { key = '' } of selectorRequirements(spec).filter((requirement) => !stays(requirement))) {
    delete spec.nodeSelector?.[key];
  }
  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  if (required) {
    required.nodeSelectorTerms = requiredTermsOf(spec.affinity)?.map(({ matchExpressions = [], matchFields = [] }) => {
      const fields = matchFields.filter((field) => termRequirements({ matchFields: [field] }).every(stays));
      return editableCopy({ matchExpressions: matchExpressions.filter(stays), matchFields: unlessEmpty(fields) });
    });
    // A term that has lost all its requirements allows any node, though an empty one would match none.
    if (required.nodeSelectorTerms?.some((term) => termRequirements(term).length === 0)) {
      delete required.nodeSelectorTerms;
    }
  }
  return [...removed];
}
