// Instant queries to one Prometheus.
import { Labels } from '../../../kube/object';
import { Misfit, shaped } from '../../../kube/shapes/shape';
import { quoted } from '../../../manifests/monitoring/promql';

export const TOKEN_VARIABLE = 'GPU_TENANCY_PROMETHEUS_TOKEN';

export interface PrometheusOptions {
  readonly url: string;
  readonly token?: string;
  /** Labels that every series must have. */
  readonly match?: Labels;
  readonly timeoutSeconds: number;
}

/** The samples after `start`, up to `end`. Prometheus 2 also takes one at `start`, so put that between samples. */
export interface Window {
  readonly start: number;
  readonly end: number;
}

export interface Sample {
  readonly labels: Labels;
  readonly value: number;
}

const ANSWER = {
  status: 'text',
  error: 'text',
  warnings: ['text'],
  data: { result: [{ metric: { '*': 'text' }, value: ['numberOrText'], values: [['numberOrText']] }] },
} as const;

const LONGEST_QUOTE = 300;

export class Prometheus {
  /** The address without its query, which may hold a secret. */
  public readonly name: string;
  /** What the server said of its own answers, such as that a store did not respond. */
  public readonly warnings = new Set<string>();
  private readonly endpoint: URL;
  private readonly token: string;

  constructor(private readonly options: PrometheusOptions) {
    this.token = options.token?.trim() ?? '';
    // fetch would quote the header in its own error.
    if (/[^\x21-\x7e]/.test(this.token)) {
      throw new Error(
        `${TOKEN_VARIABLE} has a space or another character that no token has; set it to the token alone`,
      );
    }
    this.endpoint = addressOf(options.url);
    this.endpoint.pathname = this.endpoint.pathname.replace(/\/*$/, '/api/v1/query');
    this.name = this.withoutToken(this.endpoint.origin + this.endpoint.pathname.replace(/\/api\/v1\/query$/, ''));
  }

  /** A selector for a series' samples in the window. `matchers` are PromQL. */
  public range(series: string, { start, end }: Window, ...matchers: string[]): string {
    return `${series}{${[...equalTo(this.options.match ?? {}), ...matchers].join(',')}}[${end - start}ms]`;
  }

  public async values(query: string, { end }: Window): Promise<Sample[]> {
    const result = await this.ask(query, end);
    return result.map(({ metric = {}, value = [] }) => ({ labels: metric, value: Number(value[1]) }));
  }

  /** When the series with these labels has samples. */
  public async times(series: string, labels: Labels, window: Window): Promise<number[]> {
    const result = await this.ask(this.range(series, window, ...equalTo(labels)), window.end);
    return result.flatMap(({ values = [] }) => values.map(([seconds]) => Math.round(Number(seconds) * 1000)));
  }

  private async ask(query: string, time: number) {
    const url = new URL(this.endpoint);
    url.searchParams.set('query', query);
    url.searchParams.set('time', (time / 1000).toFixed(3));
    const { response, body } = await this.get(url);
    const answer = shaped(parsed(body), ANSWER);
    const isAnswer = !(answer instanceof Misfit) && answer.status !== undefined;
    if (!response.ok) {
      throw this.failure(this.refusal(response, isAnswer ? answer.error : undefined));
    }
    if (!isAnswer || !answer.data?.result) {
      throw this.failure('does not answer as a Prometheus does; check the path, and for a login page before it');
    }
    answer.warnings?.forEach((warning) => this.warnings.add(this.quote(warning)));
    return answer.data.result;
  }

  private async get(url: URL): Promise<{ response: Response; body: string }> {
    const { timeoutSeconds } = this.options;
    const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const headers: Labels = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    try {
      // No redirect is followed, so the token goes only where it was told to.
      const response = await fetch(url, { headers, signal, redirect: 'manual' });
      return { response, body: await response.text() };
    } catch (error) {
      const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw this.failure(
        signal.aborted
          ? `gave no answer within ${timeoutSeconds} s; try again, or raise --timeout`
          : `cannot be reached: ${this.quote(message || String(code))}; check --prometheus`,
      );
    }
  }

  private refusal({ status, headers }: Response, reason: string | undefined): string {
    if (status >= 300 && status < 400) {
      const target = (headers.get('location') ?? 'another address').replace(/[?#].*/, '').replace(/\/\/[^/]*@/, '//');
      return `redirects to ${this.quote(target)}, which is not followed; give --prometheus the final address`;
    }
    if (status === 401 || status === 403) {
      return this.token
        ? `refused the token (HTTP ${status}); check ${TOKEN_VARIABLE}`
        : `wants a login (HTTP ${status}); put a bearer token in ${TOKEN_VARIABLE}`;
    }
    return reason
      ? `refused a query: ${this.quote(reason)}`
      : `answered with HTTP ${status}; check that --prometheus is the address before /api/v1`;
  }

  private failure(problem: string): Error {
    return new Error(`${this.name} ${problem}`);
  }

  /** A server's words may repeat the request. */
  private quote(text: string): string {
    return this.withoutToken(text).slice(0, LONGEST_QUOTE);
  }

  private withoutToken(text: string): string {
    const spellings = this.token ? [this.token, encodeURIComponent(this.token)] : [];
    return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '<token>'), text);
  }
}

const equalTo = (labels: Labels): string[] => Object.entries(labels).map(([name, text]) => `${name}=${quoted(text)}`);

/** The errors do not repeat the text, which may hold a secret. */
function addressOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Error('--prometheus is not an address; give one that starts with http:// or https://');
  }
  if (url.username || url.password) {
    throw new Error(`--prometheus has a login in it; leave that out, and put a bearer token in ${TOKEN_VARIABLE}`);
  }
  return url;
}

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return {};
  }
}
