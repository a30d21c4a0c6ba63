import { controlsOf } from './controls';
import { exceptionsOf, warningsOf } from './exceptions';
import { documentOf } from './formats/document';
import { toHtml } from './formats/html';
import { toMarkdown } from './formats/markdown';
import { toText } from './formats/text';
import { shortfallsOf } from './gaps';
import { isolationOf } from './isolation';
import { LIMITS } from './risks';
import { poolsOf } from './scheduling';
import { worldOf } from './simulation/world';
import { ProofReport, Report } from './types';
import { verdictOf } from './verdict';
import { declarationDigest } from '../../model/records';
import { Conformance, conformanceOf } from '../../readings/conformance';
import { Synthesized } from '../../releases/synthesized';
import { toJson } from '../../util/escapes';

export { readProof } from './proof';

export const FORMATS = ['text', 'markdown', 'json', 'html'] as const;
type Format = (typeof FORMATS)[number];

interface Reported {
  readonly report: Report;
  readonly render: (format: Format) => string;
  /** The start of the text form, with which `npm run example` ends. */
  readonly summary: () => string;
}

export function reportOn(synthesized: Synthesized, proof?: ProofReport): Reported {
  const conformance = conformanceOf(synthesized);
  const report = reportOf(conformance, proof);
  const renderers: Record<Format, () => string> = {
    text: () => toText(documentOf(report)),
    markdown: () => toMarkdown(documentOf(report)),
    json: () => toJson(withoutMembers(report), 2),
    html: () => toHtml(report, worldOf(conformance)),
  };
  return {
    report,
    render: (format) => renderers[format](),
    summary: () => toText({ ...documentOf(report), sections: [] }),
  };
}

/** `isolation.groups` has each set once. With every tenant's copy, the file would grow with the number of pairs. */
function withoutMembers(report: Report): object {
  const tenants = report.isolation.tenants.map((tenant) => ({
    ...tenant,
    sharing: tenant.sharing.map(({ members, ...sample }) => sample),
  }));
  return { ...report, isolation: { ...report.isolation, tenants } };
}

function reportOf(conformance: Conformance, proof?: ProofReport): Report {
  const { model, objects } = conformance;
  const { gaps, unchecked, stricter, exceptions } = shortfallsOf(conformance);
  const failed = proof?.claims.filter((claim) => claim.failed.length > 0) ?? [];
  const { name, kubernetesVersion, region, writtenBy } = model.settings;
  const digest = declarationDigest(model);
  const isolation = isolationOf(conformance);
  return {
    formatVersion: 1,
    cluster: { name, kubernetesVersion, region, objects: objects.byIdentity.size, writtenBy, digest },
    verdict: verdictOf(model, isolation.tenants, gaps, failed.length > 0),
    gaps,
    unknown: { tenants: conformance.unrecorded, objects: unchecked },
    stricter,
    scheduling: { pools: poolsOf(conformance) },
    isolation,
    exceptions: [...exceptionsOf(model), ...exceptions],
    warnings: warningsOf(model),
    controls: controlsOf(conformance, gaps, failed),
    proof,
    limits: LIMITS,
  };
}
