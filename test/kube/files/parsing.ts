import { parseManifests } from '../../../src/kube/files';
import { InputError } from '../../../src/util/input-error';

export const pod = (name: string) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, annotations: { note: 'Zoë 🙂 "]},\\' } },
});
export const PODS = [pod('a'), pod('b')];
export const list = (items: unknown) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
export const json = (value: unknown) => JSON.stringify(value, undefined, 4);
export const parse = (input: string | Buffer) => parseManifests(Buffer.from(input), 'in');
export const HEAD = 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n';
export const specOf = (yaml: string) => parse(`${HEAD}spec: ${yaml}`)[0].spec;

export function refusal(input: string | Buffer): string {
  try {
    parse(input);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
  return 'accepted';
}

export const MEBIBYTE = 'x'.repeat(2 ** 20);
