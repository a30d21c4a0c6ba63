import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Connection } from './connection';
import { ProcessSet } from './processes';
import { binariesFor } from './settings';
import { waitFor } from './wait';

export interface LaunchOptions {
  version: string;
  /** Serve MutatingAdmissionPolicy. Needs 1.34. */
  mutation?: boolean;
  /** Serve every alpha and beta API. */
  everyApi?: boolean;
  /** Feature gates to open in every program, to try what a later release has on by default. */
  gates?: readonly string[];
  /** Give pods a toleration for each extended resource that they request, as GKE does. */
  extendedResourceToleration?: boolean;
  /** Type-check admission policies, which costs seconds for each install. */
  typeChecking?: boolean;
  /**
   * Serve real kubelets at this address instead of loopback. It is for test/nodes, which has a network namespace of its
   * own.
   */
  addressForKubelets?: string;
}

/** How to reach a control plane, also from another process. */
export interface Endpoint {
  server: string;
  ca: string;
  token: string;
  kubeconfig: string;
}

export interface Launched {
  processes: ProcessSet;
  endpoint: Endpoint;
}

const LOOPBACK = '127.0.0.1';

/** Starts the four programs, and returns once the API server is ready. */
export async function launch(options: LaunchOptions, attempts = 3): Promise<Launched> {
  if (options.mutation && options.version < '1.34') {
    throw new Error(`mutation needs Kubernetes 1.34, not ${options.version}`);
  }
  const binaries = binariesFor(options.version);
  const processes = new ProcessSet();
  try {
    return await startPrograms(processes, binaries, options);
  } catch (error) {
    await processes.stop();
    // Something else can take a free port before our program binds it.
    if (attempts > 1 && String(error).includes('address already in use')) return launch(options, attempts - 1);
    throw error;
  }
}

async function startPrograms(processes: ProcessSet, binaries: string, options: LaunchOptions): Promise<Launched> {
  const path = (name: string) => join(processes.folder, name);
  const write = (name: string, content: string | Buffer) => {
    writeFileSync(path(name), content, { mode: 0o600 });
    return path(name);
  };
  const [etcdPort, peerPort, apiPort] = await freePorts(3);
  const address = options.addressForKubelets ?? LOOPBACK;
  const [etcd, peer, server] = [
    `http://${LOOPBACK}:${etcdPort}`,
    `http://${LOOPBACK}:${peerPort}`,
    `https://${address}:${apiPort}`,
  ];
  const token = randomUUID();
  const key = write(
    'accounts.key',
    generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }),
  );

  const gates = [
    ...(options.gates ?? []),
    ...(options.mutation ? ['MutatingAdmissionPolicy'] : []),
    ...(options.everyApi ? ['AllAlpha', 'AllBeta'] : []),
  ];
  const gateFlags = { 'feature-gates': gates.map((gate) => `${gate}=true`).join(',') };

  processes.start(join(binaries, 'etcd'), {
    'data-dir': path('etcd'),
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
    'unsafe-no-fsync': true,
    // A lone member waits out an election before it serves, while quicker heartbeats would keep a core busy.
    'heartbeat-interval': 100,
    'election-timeout': 500,
  });
  processes.start(join(binaries, 'kube-apiserver'), {
    'etcd-servers': etcd,
    'bind-address': address,
    'advertise-address': address,
    'kubelet-preferred-address-types': 'InternalIP',
    'secure-port': apiPort,
    'endpoint-reconciler-type': 'none',
    'cert-dir': processes.folder,
    'token-auth-file': write('tokens.csv', `${token},admin,admin,system:masters\n`),
    'authorization-mode': 'Node,RBAC',
    'service-account-issuer': server,
    'service-account-key-file': key,
    'service-account-signing-key-file': key,
    'service-cluster-ip-range': '10.96.0.0/16',
    'allow-privileged': true,
    'enable-priority-and-fairness': false,
    'enable-admission-plugins': `NodeRestriction${options.extendedResourceToleration ? ',ExtendedResourceToleration' : ''}`,
    // With no kubelet, nothing would lift the not-ready taint.
    'disable-admission-plugins': 'TaintNodesByCondition',
    ...gateFlags,
    ...(options.mutation && { 'runtime-config': 'admissionregistration.k8s.io/v1beta1=true' }),
    ...(options.everyApi && { 'runtime-config': 'api/all=true' }),
  });

  const whileRunning = (description: string, check: () => boolean | Promise<boolean>) =>
    waitFor(description, () => {
      processes.assertRunning();
      return check();
    });
  // The server writes its key after its certificate.
  await whileRunning("the API server's certificate", () => existsSync(path('apiserver.key')));
  const ca = readFileSync(path('apiserver.crt'), 'utf8');
  const connection = new Connection(server, ca, token);
  await whileRunning('the API server to be ready', () =>
    connection.request('GET', '/readyz').then(
      (result) => result.ok,
      () => false,
    ),
  );
  connection.close();

  const kubeconfig = write(
    'kubeconfig',
    JSON.stringify({
      'apiVersion': 'v1',
      'kind': 'Config',
      'clusters': [{ name: 'test', cluster: { server, 'certificate-authority': path('apiserver.crt') } }],
      'users': [{ name: 'admin', user: { token } }],
      'contexts': [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
      'current-context': 'test',
    }),
  );
  const clientFlags = {
    ...gateFlags,
    kubeconfig,
    'secure-port': 0,
    'leader-elect': false,
    'kube-api-qps': 1000,
    'kube-api-burst': 2000,
  };
  processes.start(join(binaries, 'kube-controller-manager'), {
    ...clientFlags,
    'controllers': [
      '*',
      '-node-lifecycle-controller',
      // A kubelet starts no pod with a token until the cluster's certificate is published.
      ...(options.addressForKubelets ? [] : ['-root-ca-certificate-publisher-controller']),
      ...(options.typeChecking ? [] : ['-validatingadmissionpolicy-status-controller']),
    ].join(','),
    'use-service-account-credentials': true,
    'service-account-private-key-file': key,
    'flex-volume-plugin-dir': path('volume-plugins'),
  });
  processes.start(join(binaries, 'kube-scheduler'), clientFlags);
  return { processes, endpoint: { server, ca, token, kubeconfig } };
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
