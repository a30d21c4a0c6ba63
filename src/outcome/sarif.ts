import { createHash } from 'node:crypto';
import { Description, Finding } from './finding';
import { Outcome } from './outcome';
import { STANDARD_INPUT } from '../kube/files';
import { describeRef } from '../kube/object';
import { sortedUnique } from '../util/collections';

/** SARIF 2.1.0. Code scanning services drop a result without a file, so one that has none is placed in `artifact`. */
export function toSarif(
  { command, status, findings, gaps, skipped = [], descriptions }: Outcome,
  artifact: string,
): object {
  const ids = sortedUnique(findings.map(({ id }) => id));
  const result = (finding: Finding): object => ({
    ruleId: finding.id,
    ruleIndex: ids.indexOf(finding.id),
    level: finding.level,
    message: plainText(`${finding.message}. Fix: ${finding.fix}.`),
    locations: [
      {
        physicalLocation: physicalLocation(finding, artifact),
        logicalLocations: finding.objects.map((object) => ({
          name: object.name,
          fullyQualifiedName: describeRef(object),
          kind: 'resource',
        })),
      },
    ],
    partialFingerprints: {
      'finding/v1': createHash('sha256').update(`${finding.id} ${finding.message}`).digest('hex'),
    },
  });
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: `gpu-tenancy ${command}`, rules: ids.map((id) => ruleOf(id, descriptions[id])) } },
        invocations: [
          {
            executionSuccessful: status !== 'incomplete',
            toolExecutionNotifications: [
              ...gaps.map((gap) => ({ level: 'error', message: plainText(gap) })),
              ...skipped.map(({ message }) => ({ level: 'note', message: plainText(`skipped: ${message}`) })),
            ],
          },
        ],
        results: findings.map(result),
      },
    ],
  };
}

function ruleOf(id: string, { summary, detail }: Description): object {
  return { id, shortDescription: { text: summary }, fullDescription: detail && plainText(`${summary}. ${detail}`) };
}

function physicalLocation({ file, line = 1 }: Finding, artifact: string): object {
  const [path, startLine] = file && file !== STANDARD_INPUT ? [file, line] : [artifact, 1];
  return { artifactLocation: { uri: path.split(/[\\/]/).map(encodeURIComponent).join('/') }, region: { startLine } };
}

/** In a message, SARIF reads square brackets as a link and braces as a placeholder. */
function plainText(text: string): object {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
