// As much gRPC as a device plugin needs: HTTP/2, a five-byte frame, and messages of strings and other messages.
import { once } from 'node:events';
import { connect as connectHttp2, createServer, Http2Server } from 'node:http2';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';

const CONTENT_TYPE = { 'content-type': 'application/grpc' };
const FRAME_HEAD = 5;

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

/** Encodes one length-delimited protobuf field. */
export function field(id: number, ...parts: (string | Buffer)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([id * 8 + 2, ...varint(body.length)]), body]);
}

/** Decodes a message that is one repeated, length-delimited field. */
export function repeated(message: Buffer): Buffer[] {
  const values: Buffer[] = [];
  for (let at = 1; at < message.length; at++) {
    let length = 0;
    for (let scale = 1, more = true; more; scale *= 128, at++) {
      length += (message[at] % 128) * scale;
      more = message[at] >= 128;
    }
    values.push(message.subarray(at, at + length));
    at += length;
  }
  return values;
}

function frame(fields: Buffer[]): Buffer {
  const framed = Buffer.concat([Buffer.alloc(FRAME_HEAD), ...fields]);
  framed.writeUInt32BE(framed.length - FRAME_HEAD, 1);
  return framed;
}

export interface Answer {
  fields: Buffer[];
  /** Leaves the stream open, as a watch does. */
  more?: boolean;
}

export async function serve(socket: string, answer: (method: string, request: Buffer) => Answer): Promise<Http2Server> {
  const server = createServer().on('stream', (stream, headers) => {
    const chunks: Buffer[] = [];
    // The kubelet drops its streams when it ends.
    stream.on('error', () => {});
    stream.on('data', (chunk: Buffer) => chunks.push(chunk));
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
    stream.on('end', () => {
      if (stream.destroyed) return;
      const { fields, more } = answer(headers[':path']!.split('/').pop()!, Buffer.concat(chunks).subarray(FRAME_HEAD));
      stream.respond(CONTENT_TYPE, { waitForTrailers: true });
      stream.write(frame(fields));
      if (!more) stream.end();
    });
  });
  await once(server.listen(socket).unref(), 'listening');
  return server;
}

export async function call(socket: string, path: string, fields: Buffer[]): Promise<void> {
  const session = connectHttp2('http://localhost', { createConnection: () => connect(socket) });
  // An error reaches the request as well.
  session.on('error', () => {});
  try {
    await buffer(
      session.request({ ...CONTENT_TYPE, ':method': 'POST', ':path': path, 'te': 'trailers' }).end(frame(fields)),
    );
  } finally {
    session.close();
  }
}
