// What goes wrong between the command and a Prometheus. test/tools has the hours themselves.
import { once } from 'node:events';
import { createServer, RequestListener, Server } from 'node:http';
import { AddressInfo } from 'node:net';
import { usage } from './support';
import { TOKEN_VARIABLE } from '../../../src/commands/usage';
import { outagesIn, stretchesOf } from '../../../src/commands/usage/hours/evaluations';
import { csv } from '../../../src/commands/usage/table';

const TOKEN = 's3cret/t0ken+x';
const servers: Server[] = [];

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const answering = (status: number, body: string) => serve((_, response) => void response.writeHead(status).end(body));

/** The error, which never has the token in it. */
async function failure(url: string, ...args: string[]) {
  const { code, text, notes } = await usage('--prometheus', url, '--from=2026-11-01', '--to=2026-11-02', ...args);
  expect({ code, text }).toEqual({ code: 2, text: '' });
  expect(notes).not.toContain('s3cret');
  return notes;
}

beforeEach(() => void (process.env[TOKEN_VARIABLE] = `${TOKEN}\n`));
afterEach(() => {
  delete process.env[TOKEN_VARIABLE];
  servers.splice(0).forEach((server) => server.close().closeAllConnections());
});

test('the token goes to the address that was given, under its path', async () => {
  const seen: unknown[] = [];
  const url = await serve(({ headers, url: path }, response) => {
    seen.push([headers.authorization, path?.split('?')[0]]);
    response.end('{"status":"success","data":{"result":[]}}');
  });
  expect(await failure(`${url}/prom/`)).toContain(`${url}/prom has no data`);
  expect(seen).toEqual([[`Bearer ${TOKEN}`, '/prom/api/v1/query']]);
});

test.each([301, 302, 307, 308])('a redirect with %d is not followed', async (status) => {
  const requests = jest.fn((_, response) => response.end());
  const other = await serve(requests);
  const url = await serve(
    (_, response) => void response.writeHead(status, { Location: `${other}/x?t=${TOKEN}` }).end(),
  );
  expect(await failure(url)).toContain(`redirects to ${other}/x, which is not followed`);
  expect(requests).not.toHaveBeenCalled();
});

test.each([
  [401, `bad token ${TOKEN}`, `refused the token (HTTP 401); check ${TOKEN_VARIABLE}`],
  [422, `{"status":"error","error":"${TOKEN} or ${encodeURIComponent(TOKEN)}"}`, 'a query: <token> or <token>'],
  [502, `<html>${TOKEN}</html>`, 'answered with HTTP 502'],
  [200, `<html>${TOKEN}</html>`, 'does not answer as a Prometheus does'],
  [200, '{"status":"success","data":{"result":3}}', 'does not answer as a Prometheus does'],
])('HTTP %d with %s is a clear error', async (status, body, problem) => {
  expect(await failure(await answering(status, body))).toContain(problem);
});

test('without a token, a refusal says where to put one', async () => {
  delete process.env[TOKEN_VARIABLE];
  expect(await failure(await answering(403, ''))).toContain(`put a bearer token in ${TOKEN_VARIABLE}`);
});

test('a server that stalls, before or within its answer, or that hangs up, is a clear error', async () => {
  expect(await failure(await serve(() => {}), '--timeout=0.05')).toContain('gave no answer within 0.05 s');
  expect(await failure(await serve((_, response) => void response.write('{')), '--timeout=0.05')).toContain(
    'no answer',
  );
  expect(await failure(await serve(({ socket }) => void socket.destroy()))).toContain('cannot be reached');
});

test('a secret in the address, or a token that is no header, is not repeated', async () => {
  const url = await answering(500, '');
  expect(await failure(`${url}/?key=s3cret`)).toContain('HTTP 500');
  expect(await failure(url.replace('//', '//me:s3cret@'))).toContain('has a login in it');
  expect(await failure('s3cret')).toContain('is not an address');
  process.env[TOKEN_VARIABLE] = 's3cret\nmore';
  expect(await failure(url)).toContain('set it to the token alone');
});

test.each([
  ['--from=2026-11-01T00:00', 'or a time with a zone'],
  ['--from=2026-02-30', "--from is '2026-02-30'"],
  ['--to=2026-11-01', '--to is not after --from'],
  ['--from=0226-11-01', 'more than ten years'],
  ['--price=a100=2,50', 'with a point and no currency'],
  ['--charge=busy', '--charge needs a --price'],
  ['--match=a b=c', 'write it like cluster=production'],
  ['--timeout=0', 'give a number of seconds'],
  ['--context=x', '--context does not go with --prometheus'],
  ['dump.json', '--prometheus reads no files'],
])('%s is refused before any query', async (flag, problem) => {
  const requests = jest.fn((_, response) => response.end());
  expect(await failure(await serve(requests), flag)).toContain(problem);
  expect(requests).not.toHaveBeenCalled();
});

test('missed evaluations are gaps, while steady steps of another length are another interval', () => {
  const seconds = [0, 60, 120, 180, 300, 420, 480, 540, 600, 615, 630, 645, 660];
  const stretches = stretchesOf(seconds.map((second) => second * 1000));
  expect(stretches.map(({ interval, times }) => [interval, times.length])).toEqual([
    [60_000, 8],
    [15_000, 5],
  ]);
  expect(outagesIn({ from: -30_000, to: 900_000 }, stretches)).toEqual([
    { from: 240_000, to: 300_000 },
    { from: 360_000, to: 420_000 },
    { from: 675_000, to: 900_000 },
  ]);
});

test('a name that a spreadsheet would compute or convert is marked as text, and no other', () => {
  const cellOf = (name: string) => csv(['name'], [{ name }]).split('\n')[1];
  const converted = ['=1+1', '+a', '-a', '@a', '007', '1e5', '2026-11', 'dec-1', '1-may', 'true'];
  expect(converted.map(cellOf)).toEqual(converted.map((name) => `'${name}`));
  const plain = ['search', 'a100', '1g.10gb', 'marketing-2', 'nvidia.com/gpu', '3d-team'];
  expect(plain.map(cellOf)).toEqual(plain);
  expect(cellOf('=A("b",c)\n')).toBe('"\'=A(""b"",c)\\u{a}"');
});
