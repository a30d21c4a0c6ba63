import { setMaxListeners } from 'node:events';
import { resultTable, verify } from '../../commands/verify';
import { Kubectl } from '../../kube/live/kubectl';
import { EXIT_CODES, FORMATS, render } from '../../outcome';
import { readSynthesized } from '../../releases/synthesized';
import { CLUSTER_OPTIONS, CLUSTER_USAGE, listed, progressOf } from '../cluster-options';
import { choice, Command, parseCommandLine, refuseFlags, UsageError } from '../command';

const DEFAULTS = { 'concurrency': '4', 'image': 'busybox:1.36', 'timeout': '120', 'outside-namespace': 'default' };
const POD_FLAGS = ['image', 'timeout', 'outside-namespace'] as const;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const OUTSIDE = DEFAULTS['outside-namespace'];

const usage = `usage: gpu-tenancy verify [OPTIONS]

Impersonates each tenant's admins and tries the isolation probes as server-side dry runs.
Changes nothing, unless --run-pods is given.

  --tenant NAME           only this tenant, and none of the rules on the whole cluster (repeatable)
  --against DIR           take the declaration from these manifests; the cluster's own records,
                          the default, do not name a tenant whose quota was deleted
  --concurrency N         tenants to probe at once; ${DEFAULTS.concurrency} by default
  --run-pods              also run short-lived pods, to try the network plugin and the container runtime
  --image IMAGE           their image, with sh, sleep, httpd, stat, mknod and nc -z -w; ${DEFAULTS.image} by default
  --timeout SECONDS       how long one may take to start; ${DEFAULTS.timeout} by default
  --outside-namespace NS  a namespace without network policies, for pods outside the tenants; "${OUTSIDE}" by default
${CLUSTER_USAGE}

Exits with 2 if anything could not be checked, otherwise with 1 if a rule failed, and otherwise with 0.`;

function wholeNumber(flag: string, value: string, most: number): number {
  if (!/^[1-9]\d*$/.test(value) || Number(value) > most) {
    throw new UsageError(`${flag} is '${value}'; use a whole number from 1 to ${most}`);
  }
  return Number(value);
}

export const command: Command = {
  usage,
  async run(args, output) {
    const text = { type: 'string' } as const;
    const { values, positionals } = parseCommandLine(args, {
      ...CLUSTER_OPTIONS,
      'tenant': { ...text, multiple: true },
      'against': text,
      'concurrency': text,
      'run-pods': { type: 'boolean' },
      'image': text,
      'timeout': text,
      'outside-namespace': text,
    });
    const format = choice('--format', values.format, FORMATS);
    if (!values['run-pods']) {
      refuseFlags(values, POD_FLAGS, 'is for --run-pods; add that, or leave it out');
    }
    if (positionals.length > 0) {
      throw new UsageError(`unexpected '${positionals[0]}'; name manifests with --against`);
    }
    const tenants = values.tenant && listed(values.tenant);
    if (tenants?.length === 0) {
      throw new UsageError('--tenant is empty; name a tenant, or leave it out');
    }
    const empty = POD_FLAGS.find((flag) => values[flag] === '');
    if (empty) {
      throw new UsageError(`--${empty} is empty; give it a value, or leave it out`);
    }
    const { image, timeout, concurrency, 'outside-namespace': outsideNamespace } = { ...DEFAULTS, ...values };
    const options = {
      tenants,
      concurrency: wholeNumber('--concurrency', concurrency, 64),
      pods: values['run-pods']
        ? { image, timeoutSeconds: wholeNumber('--timeout', timeout, 3600), outsideNamespace }
        : undefined,
      model: values.against === undefined ? undefined : readSynthesized(values.against).model,
      progress: progressOf(output, values.quiet),
    };

    const kubectl = await Kubectl.connect(values, output.note);
    const interruption = new AbortController();
    // Every call that is under way listens.
    setMaxListeners(0, interruption.signal);
    const interrupt = (): void => {
      interruption.abort();
      output.note('stopping, and removing what was created');
    };
    const signals = options.pods ? SIGNALS : [];
    signals.forEach((signal) => process.on(signal, interrupt));
    try {
      const outcome = await verify(kubectl.until(interruption.signal), options);
      output.print(
        render(outcome, format, {
          preface: resultTable(outcome.results),
          artifact: values.against === '-' ? undefined : values.against,
        }),
      );
      return EXIT_CODES[outcome.status];
    } finally {
      signals.forEach((signal) => process.off(signal, interrupt));
    }
  },
};
