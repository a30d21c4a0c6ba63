// A kind of the user's own, as the engine takes it.
import { Given, propsOf, setOf, text } from '../../model/input';
import { dnsSubdomain } from '../../model/syntax';

function paths(given: Given): string[] {
  return given.value === undefined
    ? given.reject('invalid-value', 'list where the kind keeps its pod templates, or give [] if it makes no pods')
    : setOf(text)(given);
}

function customGroup(given: Given): string {
  const group = dnsSubdomain(given);
  return group.includes('.')
    ? group
    : given.reject('invalid-value', "use a custom resource's group, such as example.com");
}

export function ownKind(given: Given): [key: string, paths: string[]] {
  const { apiGroup, kind, podTemplatePaths } = propsOf(given, {
    apiGroup: customGroup,
    kind: text,
    podTemplatePaths: paths,
  });
  return [`${apiGroup}/${kind}`, podTemplatePaths];
}
