// CEL for host names, which `model/hosts.ts` describes.
import { cel } from './cel';
import { tokenValues } from './facts';
import { Token } from '../model/facts';

/** Whether `host`, in lower case, is among the tenant's patterns of this token. It may end in a dot. */
export function isListedHost(token: Token, host: string): string {
  return cel`
    ${tokenValues(token)}.exists(pattern, [pattern, pattern + '.'].exists(name,
      name.startsWith('*.') ? ${host}.endsWith(name.substring(1)) : ${host} == name))`;
}
