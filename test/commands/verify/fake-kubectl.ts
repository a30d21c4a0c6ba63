// Answers kubectl's command lines from a stand-in for the server, in kubectl's words. No process is started.
import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { pluralOf } from '../../../src/kube/kinds';
import { PLATFORM, Request, StandIn, user } from '../../admission/stand-in';

export interface Call {
  readonly args: string[];
  readonly body?: any;
}

export interface Printed {
  readonly stdout?: string;
  readonly errors?: string[];
  readonly warnings?: string[];
}

/** Until the mocks are restored, whatever would start kubectl gets these answers. */
export function fakeKubectl(answer: (call: Call) => Printed): Call[] {
  const calls: Call[] = [];
  jest.spyOn(childProcess, 'spawn').mockImplementation(((_: string, args: string[]) => {
    const [stdin, stdout, stderr] = [new PassThrough(), new EventEmitter(), new EventEmitter()];
    const child = Object.assign(new EventEmitter(), { stdin, stdout, stderr });
    const reply = (input: string) => {
      const call = { args, body: input ? JSON.parse(input) : undefined };
      calls.push(call);
      const { stdout: printed = '', errors = [], warnings = [] } = answer(call);
      stdout.emit('data', Buffer.from(printed));
      stderr.emit('data', Buffer.from([...warnings.map((warning) => `Warning: ${warning}`), ...errors].join('\n')));
      child.emit('close', errors.length > 0 ? 1 : 0);
    };
    text(stdin)
      .then(reply)
      .catch((error) => Object.assign(child, { stdout: null, stderr: null }).emit('error', error));
    return child;
  }) as any);
  return calls;
}

const TEXT = { type: 'string' } as const;
const FLAGS = { 'raw': TEXT, 'as': TEXT, 'as-group': { ...TEXT, multiple: true }, 'patch': TEXT, 'namespace': TEXT };
const API_PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?$/;
const NOT_FOUND = { errors: ['Error from server (NotFound): the server could not find the requested resource'] };

function listed(server: StandIn, resource: string, query: URLSearchParams) {
  const [label, field] = [query.get('labelSelector'), query.get('fieldSelector')];
  return server.objects.filter(
    ({ kind, metadata, spec }) =>
      pluralOf(kind) === resource &&
      (!label || metadata.labels?.[label] !== undefined) &&
      (!field?.startsWith('metadata.name=') || field === `metadata.name=${metadata.name}`) &&
      (field !== 'spec.unschedulable=false' || !(spec as any)?.unschedulable),
  );
}

/** What kubectl prints for the command lines that `verify` uses without `--run-pods`. */
export function answerFrom(server: StandIn, { args, body }: Call): Printed {
  const { values, positionals } = parseArgs({ args, options: FLAGS, strict: false }) as any;
  const [command, target] = positionals;
  const requester = values.as ? user(values.as, values['as-group']) : PLATFORM;
  const stored = (resource: string, name: string, namespace?: string) =>
    server.objects.find(
      ({ kind, metadata }) => pluralOf(kind) === resource && metadata.name === name && metadata.namespace === namespace,
    );
  const write = (request: Request, source = ''): Printed => {
    const { kind, metadata } = request.object;
    const { refusals, warnings } = server.send(request, requester);
    const refused = `Error from server (Forbidden): ${source}${pluralOf(kind)} "${metadata.name}" is forbidden: `;
    const inServersWords = ({ rule, message }: { rule: string; message: string }) =>
      rule === 'pod-security' ? 'violates PodSecurity "baseline:latest"' : message;
    return {
      stdout: refusals.length > 0 ? '' : `${kind.toLowerCase()}/${metadata.name}`,
      errors: refusals.slice(0, 1).map((refusal) => refused + inServersWords(refusal)),
      warnings: warnings.map(inServersWords),
    };
  };

  if (command === 'patch') {
    const [resource, name] = target.split('/');
    const object = stored(resource.split('.')[0], name, values.namespace);
    return object ? write({ verb: 'patch', object, body: JSON.parse(values.patch) }) : NOT_FOUND;
  }
  if (!values.raw) {
    const all: Printed[] = body.items.map((object: any) =>
      write({ verb: 'create', object }, 'error when creating "STDIN": '),
    );
    return {
      stdout: all.map(({ stdout }) => stdout).join('\n'),
      errors: all.flatMap(({ errors = [] }) => errors),
      warnings: all.flatMap(({ warnings = [] }) => warnings),
    };
  }

  const [path, query] = values.raw.split('?');
  const [, namespace, resource, name, subresource] = API_PATH.exec(path) ?? [];
  if (!name) {
    return command === 'get'
      ? { stdout: JSON.stringify({ kind: 'List', items: listed(server, resource, new URLSearchParams(query)) }) }
      : write({ verb: 'create', object: body });
  }
  const object = stored(resource, name, namespace);
  if (!object || command === 'get') {
    return object ? { stdout: JSON.stringify(object) } : NOT_FOUND;
  }
  // A whole object, taken as a merge patch of its earlier self, makes the same update.
  return write({ verb: command === 'replace' ? 'patch' : command, object, body, subresource });
}
