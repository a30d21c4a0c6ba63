import { controlsOf } from './controls';
import { exceptionsOf, warningsOf } from './exceptions';
import { shortfallsOf } from './gaps';
import { isolationOf } from './isolation';
import { LIMITS } from './risks';
import { poolsOf } from './scheduling';
import { Report } from './types';
import { verdictOf } from './verdict';
import { declarationDigest } from '../../model/digest';
import { Conformance } from '../conformance';

export function reportOf(conformance: Conformance): Report {
  const { model, objects } = conformance;
  const { gaps, stricter, exceptions } = shortfallsOf(conformance);
  const { name, kubernetesVersion, region, writtenBy } = model.settings;
  const digest = declarationDigest(model);
  const isolation = isolationOf(conformance);
  return {
    formatVersion: 1,
    cluster: { name, kubernetesVersion, region, objects: objects.byIdentity.size, writtenBy, digest },
    verdict: verdictOf(model, isolation.tenants, gaps),
    gaps,
    stricter,
    scheduling: { pools: poolsOf(conformance) },
    isolation,
    exceptions: [...exceptionsOf(model), ...exceptions],
    warnings: warningsOf(model),
    controls: controlsOf(conformance, gaps),
    limits: LIMITS,
  };
}
