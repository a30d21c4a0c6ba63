// The published container escapes of NVIDIA's toolkit and operator.
import { atLeast, parseVersion } from '../util/versions';

export type NvidiaComponent = 'operator' | 'toolkit';

/** From NVIDIA's security bulletins 5582, 5585, 5599, 5616, 5659 and 5850: the first versions with each fix. */
const ADVISORIES: ReadonlyArray<{ cves: string[] } & Record<NvidiaComponent, string>> = [
  { cves: ['CVE-2024-0132', 'CVE-2024-0133'], toolkit: '1.16.2', operator: '24.6.2' },
  { cves: ['CVE-2024-0134'], toolkit: '1.17.0', operator: '24.9.0' },
  { cves: ['CVE-2024-0135', 'CVE-2024-0136', 'CVE-2024-0137'], toolkit: '1.17.3', operator: '24.9.1' },
  { cves: ['CVE-2025-23359'], toolkit: '1.17.4', operator: '24.9.2' },
  { cves: ['CVE-2025-23266', 'CVE-2025-23267'], toolkit: '1.17.8', operator: '25.3.2' },
  { cves: ['CVE-2026-24260'], toolkit: '1.19.1', operator: '26.3.2' },
];

export function firstSafeVersion(component: NvidiaComponent): string {
  return ADVISORIES[ADVISORIES.length - 1][component];
}

/** The published escapes that a readable version is open to. */
export function publishedEscapes(component: NvidiaComponent, version: string): string[] {
  const fixedIn = (floor: string): boolean => {
    const isItsPreRelease = /-(rc|alpha|beta)/.test(version) && atLeast(floor, version);
    return atLeast(version, floor) && !isItsPreRelease;
  };
  return parseVersion(version)
    ? ADVISORIES.filter((advisory) => !fixedIn(advisory[component])).flatMap(({ cves }) => cves)
    : [];
}
