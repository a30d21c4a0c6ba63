import { listAt, textAt } from './fields';
import { describeRef } from './references';
import { KubeObject } from '../files';
import { subjectNames } from '../model/subjects';
import { TenantModel } from '../model/types';

/** Those who can run anything in the tenant's namespaces: its admins and its members. */
export const writersOf = ({ admins, members }: TenantModel): string[] => [...new Set([...subjectNames(admins), ...subjectNames(members)])];

/** In the same form as `subjectNames`. */
export function subjectsOf(binding: KubeObject): string[] {
  return listAt(binding, 'subjects').map((subject) => {
    const kind = textAt(subject, 'kind');
    return describeRef({ kind, name: textAt(subject, 'name'), namespace: kind === 'ServiceAccount' ? textAt(subject, 'namespace') || binding.metadata.namespace : undefined });
  });
}

/** Such as `ClusterRole admin`. */
export const roleOf = (binding: object): string => `${textAt(binding, 'roleRef', 'kind')} ${textAt(binding, 'roleRef', 'name')}`;
