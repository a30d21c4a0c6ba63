// A card that the user describes.
import { isReservedCardName } from '../../hardware/catalogue';
import { GpuSpec, MigProfileSpec, MigSpec, MPS_MAX_REPLICAS } from '../../hardware/gpu-spec';
import { parseProfileName } from '../../hardware/mig-geometry';
import { Check, Given, listOf, optional, propsOf, text, wholeNumber } from '../../model/input';
import { extendedResource, keyInDomains, labelValue } from '../../model/syntax';
import { NVIDIA } from '../../nvidia/names';
import { show } from '../../util/data';

// The planner lists every layout of a card, and their number grows exponentially with these.
const MAX_COMPUTE_SLICES = 8;
const MAX_PROFILES = 16;
const MAX_PROFILES_OF_A_SIZE = 6;

type Slices = Pick<MigSpec, 'computeSlices' | 'memorySlices'>;

export function customGpuSpec(given: Given): GpuSpec {
  const {
    mpsMaxReplicas = MPS_MAX_REPLICAS,
    mig,
    resourceName: resource,
    ...card
  } = propsOf(given, {
    name: cardName,
    memoryGb: wholeNumber(),
    productLabels: listOf(filledLabelValue),
    mpsMaxReplicas: optional(atMost(MPS_MAX_REPLICAS, 'the limit of MPS')),
    mig: optional(migSpec),
    resourceName: optional(foreignResource),
  });
  if (resource && mig) {
    given.prop('mig').refuse('unsupported-combination', "only NVIDIA's cards have MIG", 'remove mig or resourceName');
  }
  return { ...card, mpsMaxReplicas, ...(mig && { mig }), ...(resource && { resource }) };
}

function foreignResource(given: Given): string {
  const name = extendedResource(given);
  return name.startsWith(NVIDIA.prefix) || keyInDomains(name, 'kubernetes.io')
    ? given.reject('reserved-name', "leave it out for NVIDIA's cards", "which is NVIDIA's or Kubernetes' own")
    : name;
}

function cardName(given: Given): string {
  const name = filledLabelValue(given);
  if (isReservedCardName(name)) {
    const fix = 'use its constant on GpuModel, or choose another name';
    given.refuse('invalid-value', `'${name}' is a card that the library knows`, fix);
  }
  return name;
}

function migSpec(given: Given): MigSpec {
  return propsOf(given, {
    computeSlices: atMost(MAX_COMPUTE_SLICES, 'the most that MIG divides a GPU into'),
    memorySlices: wholeNumber(),
    profiles: profileSpecs,
  });
}

function profileSpecs(given: Given, card: Slices): MigProfileSpec[] {
  const { value } = given;
  if (!Array.isArray(value) || value.length === 0 || value.length > MAX_PROFILES) {
    const reason = `mig.profiles must be a list of 1 to ${MAX_PROFILES} profiles`;
    given.refuse('invalid-value', reason, 'list those that you use, or leave mig out');
  }
  const profiles = listOf((item) => profileSpec(item, card))(given);
  profiles.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const repeated = profiles.find(({ name }, i) => name === profiles[i + 1]?.name);
  if (repeated) {
    given.refuse('invalid-value', `mig.profiles lists '${repeated.name}' twice`, 'remove one');
  }
  const crowded = profiles.find(
    ({ computeSlices }, i) => computeSlices === profiles[i + MAX_PROFILES_OF_A_SIZE]?.computeSlices,
  );
  if (crowded) {
    const reason = `mig.profiles has more than ${MAX_PROFILES_OF_A_SIZE} profiles of ${crowded.computeSlices}g`;
    given.refuse('invalid-value', reason, 'list only those that you use');
  }
  return profiles;
}

type NamedSize = Pick<MigProfileSpec, 'name' | 'computeSlices'>;

function profileSpec(given: Given, card: Slices): MigProfileSpec {
  const instances = (prop: Given, { name: size, memorySlices }: { name: NamedSize; memorySlices: number }): number => {
    const room = Math.floor(Math.min(card.computeSlices / size.computeSlices, card.memorySlices / memorySlices));
    return optional(atMost(room, `as many of '${size.name}' as the card's slices hold`))(prop) ?? room;
  };
  const { name, memorySlices, maxInstances } = propsOf(given, {
    name: (prop) => namedSize(prop, card),
    memorySlices: (prop) => atMost(card.memorySlices, 'mig.memorySlices')(prop),
    maxInstances: instances,
  });
  return { ...name, memorySlices, maxInstances };
}

function namedSize(given: Given, card: Slices): NamedSize {
  const { value: name } = given;
  const parsed = typeof name === 'string' && parseProfileName(name);
  if (!parsed) {
    const reason = `${given.name} must be a MIG profile such as '1g.10gb' or '1g.10gb+me', got ${show(name)}`;
    given.refuse('invalid-value', reason);
  }
  const slices = given.as(parsed.computeSlices, `the compute slices of '${name}'`);
  return { name, computeSlices: atMost(card.computeSlices, 'mig.computeSlices')(slices) };
}

function atMost(max: number, limit: string): Check<number> {
  return (given) => {
    const count = wholeNumber()(given);
    const reason = `${given.name} must be at most ${max} (${limit}), got ${count}`;
    return count <= max ? count : given.refuse('invalid-count', reason);
  };
}

function filledLabelValue(given: Given): string {
  text(given);
  return labelValue(given);
}
