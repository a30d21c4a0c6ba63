import { AUDIT_FINDINGS, auditFiles, AuditId, auditLive } from '../../commands/audit';
import { surveyManifests } from '../../kube/files';
import { Kubectl } from '../../kube/live/kubectl';
import { EXIT_CODES, FORMATS, render } from '../../outcome';
import { checkSource, CLUSTER_OPTIONS, CLUSTER_USAGE, kindNamed, listed, progressOf } from '../cluster-options';
import { choice, Command, parseCommandLine } from '../command';
import { outputAgainst } from '../several-clusters';

const usage = `usage: gpu-tenancy audit [FILE...] [OPTIONS]

Reports how a cluster's GPUs are shared and exposed. Reads the live cluster through kubectl,
or FILEs (- is standard input): a dump from kubectl get -o yaml or json, a GitOps folder,
or the output of kustomize build or helm template. Changes nothing.

  --against DIR           also report drift from these synthesized manifests
  --cluster NAME          which cluster, if DIR has several
  --system-namespace NS   a namespace of the platform, whose pods are trusted (repeatable)
  --ignore ID             leave out the findings with this id (repeatable)
  --none KIND             for a dump: the cluster has no objects of this kind (repeatable)
${CLUSTER_USAGE}

Exits with 0 if everything was checked and there are only notes, and with 1 on errors or warnings.
Exits with 2 if it could not read the cluster or one of its lists, or found nothing but could not check everything.`;

export const command: Command = {
  usage,
  async run(args, output) {
    const repeatable = { type: 'string', multiple: true } as const;
    const { values, positionals: files } = parseCommandLine(args, {
      ...CLUSTER_OPTIONS,
      'against': { type: 'string' },
      'cluster': { type: 'string' },
      'system-namespace': repeatable,
      'ignore': repeatable,
      'none': repeatable,
    });
    const format = choice('--format', values.format, FORMATS);
    checkSource(files, values);
    const options = {
      ignore: listed(values.ignore).map((id) => choice('--ignore', id, Object.keys(AUDIT_FINDINGS) as AuditId[])),
      none: listed(values.none).map(kindNamed),
      systemNamespaces: listed(values['system-namespace']),
      against: outputAgainst(values),
    };

    const outcome =
      files.length > 0
        ? auditFiles(surveyManifests(files), options)
        : await auditLive(await Kubectl.connect(values, output.note), {
            ...options,
            progress: progressOf(output, values.quiet),
          });
    output.print(
      render(outcome, format, {
        artifact: [values.against, ...files].find((path) => path !== undefined && path !== '-'),
      }),
    );
    return EXIT_CODES[outcome.status];
  },
};
