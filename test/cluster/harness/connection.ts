import { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

export interface Identity {
  user: string;
  groups?: readonly string[];
}

export interface RequestOptions {
  /** Whom to impersonate, instead of acting as the cluster's admin. */
  as?: Identity;
  body?: unknown;
  contentType?: string;
}

export interface Result {
  ok: boolean;
  status: number;
  /** Why the server refused; empty when it did not. */
  message: string;
  warnings: string[];
  /** Parsed, when the server sent JSON. */
  body: any;
}

/** Keep-alive HTTPS to one API server. */
export class Connection {
  private readonly agent: Agent;

  constructor(
    private readonly server: string,
    ca: string,
    private readonly token: string,
  ) {
    // Idle sockets are dropped well before the server would close them under a request.
    this.agent = new Agent({ ca, keepAlive: true, maxSockets: 16, timeout: 30_000 });
  }

  public async request(method: string, path: string, { as, body, contentType }: RequestOptions = {}): Promise<Result> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      'Authorization': `Bearer ${this.token}`,
      'Content-Type': contentType ?? 'application/json',
      'Content-Length': Buffer.byteLength(payload),
      'User-Agent': 'harness',
      ...(as && { 'Impersonate-User': as.user, 'Impersonate-Group': [...(as.groups ?? [])] }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(this.server + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
    const content = await text(response);
    const parsed = response.headers['content-type']?.includes('json') ? JSON.parse(content) : content;
    const status = response.statusCode ?? 0;
    const ok = status >= 200 && status < 300;
    const warnings = Array.from(response.headersDistinct.warning ?? [], warningText);
    return { ok, status, message: ok ? '' : (parsed.message ?? content), warnings, body: parsed };
  }

  public close(): void {
    this.agent.destroy();
  }
}

function warningText(header: string): string {
  return Buffer.from(header, 'latin1')
    .toString()
    .replace(/^299 \S+ "(.*)"$/, '$1')
    .replace(/\\(.)/g, '$1');
}
