import { targetOf, why, whyJson, whyText } from '../../commands/why';
import { Kubectl } from '../../kube/live/kubectl';
import { DNS_LABEL, hasSyntax } from '../../kube/name-syntax';
import { CLUSTER_OPTIONS, CONNECTION_USAGE, progressOf, secondsOf } from '../cluster-options';
import { choice, Command, ExitCode, parseCommandLine, UsageError } from '../command';

const usage = `usage: gpu-tenancy why [KIND/]NAME [OPTIONS]
       kubectl gpu-tenancy why [KIND/]NAME [OPTIONS]

Says why a pod, or a workload such as job/train, is not running: the cause, the
numbers, and what would end the wait. Reads the live cluster through kubectl,
as far as your rights go. Changes nothing.

  -n, --namespace NS      by default the kubeconfig's
  --format FORMAT         text (the default) or json
  --timeout SECONDS       for each request; by default 60
${CONNECTION_USAGE}

Exits with 0 if its pods are on nodes, with 1 if it names the cause, and with 2
if it could not tell.`;

const OPTIONS = {
  ...CLUSTER_OPTIONS,
  namespace: { type: 'string', short: 'n' },
  timeout: { type: 'string', default: '60' },
} as const;

const FORMATS = { text: whyText, json: whyJson };
const EXIT_CODES = { placed: 0, waiting: 1, unknown: 2 } as const;

export const command: Command = {
  usage,
  async run(args, output): Promise<ExitCode> {
    const { values, positionals } = parseCommandLine(args, OPTIONS);
    const format = choice('--format', values.format, ['text', 'json'] as const);
    if (positionals.length !== 1) {
      throw new UsageError('name one pod, or one workload as KIND/NAME');
    }
    if (values.namespace !== undefined && !hasSyntax(values.namespace, DNS_LABEL)) {
      throw new UsageError(`--namespace is '${values.namespace}'; give a namespace's name, or leave it out`);
    }
    const target = targetOf(positionals[0]);
    const kubectl = await Kubectl.connect({ ...values, timeoutSeconds: secondsOf(values.timeout) }, output.note);
    const namespace = values.namespace ?? (await kubectl.defaultNamespace());
    const answer = await why(kubectl, target, namespace, progressOf(output, values.quiet));
    output.print(FORMATS[format](answer));
    return EXIT_CODES[answer.status];
  },
};
