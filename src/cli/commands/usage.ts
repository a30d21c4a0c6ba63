import {
  hoursCsv,
  hoursIn,
  hoursJson,
  hoursNotes,
  hoursText,
  MEASURES,
  narrowedHours,
  Price,
  priced,
  Prometheus,
  TOKEN_VARIABLE,
  usageCsv,
  usageOf,
  usageText,
} from '../../commands/usage';
import { surveyManifests } from '../../kube/files';
import { Kubectl } from '../../kube/live/kubectl';
import { CapacityReading, readCapacity, readCapacityDump } from '../../readings/estate/capacity/read';
import { printable, toJson } from '../../util/escapes';
import { DAY, parseTime } from '../../util/time';
import {
  checkSource,
  CLUSTER_OPTIONS,
  CONNECTION_USAGE,
  kindNamed,
  listed,
  progressOf,
  secondsOf,
} from '../cluster-options';
import { choice, Command, ExitCode, Output, parseCommandLine, refuseFlags, UsageError } from '../command';

const usage = `usage: gpu-tenancy usage [DUMP...] [OPTIONS]
       gpu-tenancy usage --prometheus URL --from TIME --to TIME [OPTIONS]

Says what each pool has, who holds it and who waits. Reads the live cluster
through kubectl, or DUMPs from kubectl get (- is standard input).
With --prometheus, gives each tenant's hours in a period. Changes nothing.

  --tenant NAME           only this tenant, with its workloads
  --pool NAME             only this pool or group, with its nodes
  --format FORMAT         text (the default), json or csv
  --all                   do not shorten the tables of the text
  -n, --namespace NS      where to look if you may not read the whole cluster;
                          by default the kubeconfig's (repeatable)
  --none KIND             for a dump: the cluster has none of these (repeatable)
${CONNECTION_USAGE}

  --prometheus URL        one that has the rules of GpuMonitoring. A bearer
                          token is taken from ${TOKEN_VARIABLE}
  --from TIME, --to TIME  a day, which starts at 00:00 UTC, or a time with a
                          zone. The period ends just before --to
  --price POOL=AMOUNT     for one hour of a GPU, slice or share. For a pool with
                          several resources: POOL:RESOURCE=AMOUNT (repeatable)
  --charge HOURS          those that have a price: allocated (the default),
                          busy, reserved or guaranteed
  --match LABEL=VALUE     choose one cluster among several (repeatable)
  --timeout SECONDS       for each query; by default 60

Exits with 0 if it has an answer, which names what it could not see, and with 2
if it has none.`;

const FORMATS = ['text', 'json', 'csv'] as const;
const LONGEST_PERIOD_DAYS = 3660;

const text = { type: 'string' } as const;
const repeatable = { type: 'string', multiple: true } as const;
const OF_NOW = { namespace: { ...repeatable, short: 'n' }, none: repeatable } as const;
const OF_PERIOD = { from: text, to: text, price: repeatable, charge: text, match: repeatable, timeout: text } as const;
const OPTIONS = {
  ...CLUSTER_OPTIONS,
  ...OF_NOW,
  ...OF_PERIOD,
  prometheus: text,
  tenant: text,
  pool: text,
  all: { type: 'boolean' },
} as const;

type Flags = ReturnType<typeof parseCommandLine<typeof OPTIONS>>['values'];

export const command: Command = {
  usage,
  async run(args, output): Promise<ExitCode> {
    const { values, positionals: files } = parseCommandLine(args, OPTIONS);
    if (values.prometheus === undefined) {
      refuseFlags(values, Object.keys(OF_PERIOD), 'is for a period; give --prometheus too, or leave it out');
      await printNow(values, files, output);
    } else if (files.length > 0) {
      throw new UsageError('--prometheus reads no files; leave out either it or them');
    } else {
      refuseFlags(
        values,
        [...Object.keys(OF_NOW), 'kubeconfig', 'context', 'kubectl'],
        'does not go with --prometheus',
      );
      await printPeriod(values.prometheus, values, output);
    }
    return 0;
  },
};

async function printNow(values: Flags, files: string[], output: Output): Promise<void> {
  const format = choice('--format', values.format, FORMATS);
  const now = usageOf(await readNow(values, files, output), values);
  const formats = {
    text: () => usageText(now, values, values.all ?? false),
    json: () => toJson(now, 2),
    csv: () => usageCsv(now),
  };
  output.print(formats[format]());
  if (format === 'csv') {
    now.gaps.forEach((gap) => output.note(printable(`not seen: ${gap}`)));
  }
}

async function readNow(values: Flags, files: string[], output: Output): Promise<CapacityReading> {
  checkSource(files, values);
  if (files.length > 0) {
    refuseFlags(values, ['namespace'], 'is for a live cluster; narrow a dump with --tenant');
    const none = listed(values.none).map(kindNamed);
    return readCapacityDump(surveyManifests(files), none);
  }
  const kubectl = await Kubectl.connect(values, output.note);
  const named = listed([...(values.namespace ?? []), values.tenant ?? '']);
  const ownNamespaces = async (): Promise<string[]> => (named.length > 0 ? named : [await kubectl.defaultNamespace()]);
  return readCapacity(kubectl, { ownNamespaces, progress: progressOf(output, values.quiet) });
}

async function printPeriod(url: string, values: Flags, output: Output): Promise<void> {
  const format = choice('--format', values.format, FORMATS);
  const period = { from: timeOf('--from', values.from), to: timeOf('--to', values.to) };
  if (period.to <= period.from) {
    throw new UsageError('--to is not after --from; a period ends just before --to, so give the day after its last');
  }
  if (period.to - period.from > LONGEST_PERIOD_DAYS * DAY) {
    throw new UsageError('--from is more than ten years before --to; check the years');
  }
  const prices = (values.price ?? []).map(priceOf);
  if (prices.length === 0) {
    refuseFlags(values, ['charge'], 'needs a --price');
  }
  const charged = prices.length > 0 ? choice('--charge', values.charge ?? 'allocated', MEASURES) : undefined;
  const prometheus = new Prometheus({
    url,
    token: process.env[TOKEN_VARIABLE],
    match: Object.fromEntries((values.match ?? []).map(matcherOf)),
    timeoutSeconds: secondsOf(values.timeout ?? '60'),
  });

  const hours = await hoursIn(prometheus, period);
  const rows = narrowedHours(charged ? priced(hours.rows, prices, charged) : hours.rows, values.tenant, values.pool);
  const statement = { ...hours, rows, charged };
  output.print({ text: hoursText, json: hoursJson, csv: hoursCsv }[format](statement));
  if (format === 'csv') {
    hoursNotes(statement).forEach((note) => output.note(printable(note)));
  }
}

function timeOf(flag: string, given: string | undefined): number {
  const time = given === undefined ? undefined : (parseTime(given) ?? parseTime(`${given}T00:00Z`));
  if (time === undefined) {
    const found = given === undefined ? 'missing' : `'${given}'`;
    throw new UsageError(
      `${flag} is ${found}; give a day such as 2026-11-01, or a time with a zone such as 2026-11-01T00:00+01:00`,
    );
  }
  return time;
}

function priceOf(given: string): Price {
  const [, pool, resource, amount] = /^([^:=]+)(?::([^=]+))?=(\d+(?:\.\d+)?)$/.exec(given) ?? [];
  if (!pool) {
    throw new UsageError(`--price is '${given}'; write it like a100=2.50, with a point and no currency`);
  }
  return { pool, resource, amount: Number(amount) };
}

function matcherOf(given: string): [label: string, value: string] {
  const [, label, value] = /^([a-z_]\w*)=(.*)$/is.exec(given) ?? [];
  if (!label) {
    throw new UsageError(`--match is '${given}'; write it like cluster=production`);
  }
  return [label, value];
}
