import { spawn } from 'node:child_process';

export interface Connection {
  /** The program to run; by default the `kubectl` on PATH. */
  readonly kubectl?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  /** For each call. */
  readonly timeoutSeconds?: number;
}

export interface Identity {
  readonly user: string;
  readonly groups: readonly string[];
}

interface ApiRequest {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** With its query. */
  readonly path: string;
  readonly body?: object;
  readonly as?: Identity;
}

export interface Reply {
  readonly ok: boolean;
  readonly body: string;
  /** The server's reason, such as `Forbidden` or `NotFound`. Undefined if it gave none, or was not reached. */
  readonly reason?: string;
  readonly error: string;
  /** One for each object that was refused, where a call carried several. */
  readonly errorLines: readonly string[];
  readonly warnings: readonly string[];
}

/** Sends requests to one API server. A refusal is returned as a reply, and only a failure to send throws. */
export interface Api {
  send(request: ApiRequest): Promise<Reply>;
}

export class Interrupted extends Error {
  constructor() {
    super('interrupted');
  }
}

const VERBS = { GET: ['get'], POST: ['create'], PUT: ['replace', '--validate=false'], DELETE: ['delete'] };
const TIMEOUT_SECONDS = 180;
const PROMPT_DELAY_MS = 2000;

/** Leaves kubeconfigs, proxies and credentials to kubectl, which runs once for each call. */
export class Kubectl implements Api {
  /** Throws unless the cluster answers. A credential plugin can use the terminal during this first call. */
  public static async connect(connection: Connection, note: (text: string) => void): Promise<Kubectl> {
    // kubectl would take an empty value for its default, which may be another cluster.
    const empty = (['kubeconfig', 'context', 'kubectl'] as const).find((flag) => connection[flag] === '');
    if (empty) {
      throw new Error(`--${empty} is empty; give it a value, or leave it out`);
    }
    const kubectl = new Kubectl(connection);
    const { ok, error, reason } = await kubectl.run(['get', '--raw=/api'], {}, note);
    if (!ok && reason !== 'Forbidden') {
      throw new Error(`cannot reach the cluster: ${error}; check --kubeconfig, --context and your login`);
    }
    return kubectl;
  }

  private constructor(
    private readonly connection: Connection,
    public readonly signal?: AbortSignal,
  ) {}

  /** The same connection, whose calls end at once with `Interrupted` when the signal fires. */
  public until(signal: AbortSignal | undefined): Kubectl {
    return new Kubectl(this.connection, signal);
  }

  public send({ method, path, body, as }: ApiRequest): Promise<Reply> {
    return this.run([...VERBS[method], `--raw=${path}`], { body, as });
  }

  /** The one that the kubeconfig's context names. */
  public async defaultNamespace(): Promise<string> {
    const { ok, body } = await this.run(['config', 'view', '--minify', '--output=jsonpath={..namespace}'], {});
    return (ok && body.trim()) || 'default';
  }

  /** Any command of kubectl's. `body` becomes its input file. */
  public run(
    command: readonly string[],
    { body, as }: Pick<ApiRequest, 'body' | 'as'>,
    showPrompt?: (text: string) => void,
  ): Promise<Reply> {
    const { kubectl = 'kubectl', kubeconfig, context, timeoutSeconds = TIMEOUT_SECONDS } = this.connection;
    const flags = [
      ['filename', body && '-'],
      ['kubeconfig', kubeconfig],
      ['context', context],
      ['as', as?.user],
      ...(as?.groups ?? []).map((group) => ['as-group', group]),
    ];
    // What follows a `--` is not for kubectl, so the flags go before it.
    const end = command.includes('--') ? command.indexOf('--') : command.length;
    const args = [
      ...command.slice(0, end),
      ...flags.flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`)),
      ...command.slice(end),
    ];
    if (this.signal?.aborted) {
      return Promise.reject(new Interrupted());
    }
    return new Promise((resolve, reject) => {
      const input = showPrompt ? 'inherit' : 'ignore';
      const child = spawn(kubectl, args, {
        env: process.env,
        stdio: [body ? 'pipe' : input, 'pipe', 'pipe'],
        signal: this.signal,
        killSignal: 'SIGKILL',
      });
      const [stdout, stderr]: Buffer[][] = [[], []];
      const timers = [
        setTimeout(() => {
          child.kill('SIGKILL');
          resolve(replyOf(false, '', '', `no answer within ${timeoutSeconds} s`));
        }, timeoutSeconds * 1000),
      ];
      if (showPrompt) {
        // A call that takes this long may be waiting for a login, and says so on standard error.
        let shown = 0;
        timers.push(
          setInterval(() => {
            stderr.slice(shown).forEach((chunk) => showPrompt(chunk.toString()));
            shown = stderr.length;
          }, PROMPT_DELAY_MS),
        );
      }
      child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
      child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
      // kubectl may exit without reading its input, and then its own error says more than EPIPE.
      child.stdin?.on('error', () => {}).end(JSON.stringify(body));
      child.on('error', (error: NodeJS.ErrnoException) => {
        timers.forEach(clearTimeout);
        // A credential plugin that outlives kubectl would hold these open, and this process with them.
        child.stdout?.destroy();
        child.stderr?.destroy();
        const cause = error.code === 'ENOENT' ? 'not found' : error.message;
        reject(
          this.signal?.aborted
            ? new Interrupted()
            : new Error(`cannot run ${kubectl}: ${cause}; install kubectl, or give its path with --kubectl`),
        );
      });
      child.on('close', (code, signal) => {
        timers.forEach(clearTimeout);
        resolve(
          replyOf(
            code === 0,
            Buffer.concat(stdout).toString(),
            Buffer.concat(stderr).toString(),
            `kubectl ended with ${signal ?? code}`,
          ),
        );
      });
    });
  }
}

function replyOf(ok: boolean, body: string, stderr: string, fallback: string): Reply {
  const lines = stderr.split(/\r?\n/).filter((line) => line.trim() !== '' && !/^[IWE]\d{4} /.test(line));
  const isWarning = (line: string): boolean => line.startsWith('Warning: ');
  const errorLines = lines.filter((line) => !isWarning(line));
  const text = errorLines.join(' ');
  const [, reason, message] = /Error from server(?: \((\w+)\))?: (.*)/.exec(text) ?? [];
  return {
    ok,
    body,
    reason,
    error: ok ? '' : (message ?? text).replace(/^error: /, '') || fallback,
    errorLines,
    warnings: lines.filter(isWarning).map((line) => line.slice('Warning: '.length)),
  };
}

export function apiPath(
  apiVersion: string,
  plural: string,
  namespace?: string,
  ...rest: Array<string | undefined>
): string {
  const segments = [...(namespace === undefined ? [] : ['namespaces', namespace]), plural, ...rest];
  return [
    apiVersion === 'v1' ? '/api' : '/apis',
    apiVersion,
    ...segments.flatMap((segment) => (segment ? encodeURIComponent(segment) : [])),
  ].join('/');
}
