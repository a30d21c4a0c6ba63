apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: ff95bc9ae45e3cc2
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-baseline
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || ['containers', 'initContainers', 'ephemeralContainers'].map(group, dyn(object.spec)[?group].orValue([]).map(c, c.image)) != ['containers', 'initContainers', 'ephemeralContainers'].map(group, dyn(oldObject.spec)[?group].orValue([]).map(c, c.image))
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
          - pods/ephemeralcontainers
        scope: "*"
  validations:
    - expression: "![variables.spec.?hostNetwork, variables.spec.?hostPID, variables.spec.?hostIPC].exists(on, on.orValue(false))"
      message: "[baseline] Pod Security's baseline applies here: remove hostNetwork, hostPID and hostIPC"
      reason: Forbidden
    - expression: "!variables.contexts.exists(s, s.?privileged.orValue(false))"
      message: "[baseline] Pod Security's baseline applies here: remove privileged: true"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?capabilities.?add.orValue([]).all(name, name in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'] || ('capability=' + name in variables.tokens)))
      message: "[baseline] Pod Security's baseline applies here: under capabilities.add keep only the default ones and the tenant's allowedCapabilities"
      reason: Forbidden
    - expression: "!variables.spec.?volumes.orValue([]).exists(v, has(v.hostPath))"
      message: "[baseline] Pod Security's baseline applies here: remove hostPath volumes"
      reason: Forbidden
    - expression: variables.containers.all(c, c.?ports.orValue([]).all(port, port.?hostPort.orValue(0) == 0))
      message: "[baseline] Pod Security's baseline applies here: remove hostPort"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?seccompProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost'])
      message: "[baseline] Pod Security's baseline applies here: set seccompProfile.type to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?appArmorProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']) && variables.annotations.all(key, !key.startsWith('container.apparmor.security.beta.kubernetes.io/') || variables.annotations[key] in ['', 'runtime/default'] || variables.annotations[key].startsWith('localhost/'))
      message: "[baseline] Pod Security's baseline applies here: set the AppArmor profile to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.contexts.all(s, !has(s.seLinuxOptions) || (!has(s.seLinuxOptions.user) && !has(s.seLinuxOptions.role) && s.seLinuxOptions.?type.orValue('') in ['', 'container_init_t', 'container_kvm_t', 'container_t', 'container_engine_t']))
      message: "[baseline] Pod Security's baseline applies here: remove user, role and any type but a container's from seLinuxOptions"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?procMount.orValue('Default') == 'Default')
      message: "[baseline] Pod Security's baseline applies here: remove procMount"
      reason: Forbidden
    - expression: variables.spec.?securityContext.?sysctls.orValue([]).all(s, s.name in ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies', 'net.ipv4.ip_local_reserved_ports', 'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_keepalive_time', 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'])
      message: "[baseline] Pod Security's baseline applies here: remove the unsafe sysctls"
      reason: Forbidden
    - expression: "!variables.contexts.exists(s, s.?windowsOptions.?hostProcess.orValue(false))"
      message: "[baseline] Pod Security's baseline applies here: remove hostProcess: true"
      reason: Forbidden
    - expression: variables.containers.all(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      message: "[baseline] Pod Security's baseline applies here: remove host from probes and lifecycle hooks"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec)
      name: spec
    - expression: dyn(object.metadata).?annotations.orValue({})
      name: annotations
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([]) + variables.spec.?ephemeralContainers.orValue([])
      name: containers
    - expression: ([variables.spec] + variables.containers).map(holder, holder.?securityContext.orValue({}))
      name: contexts
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 784c29c77891342f
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-bindings
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods/binding
          - bindings
        scope: "*"
  paramKind:
    apiVersion: v1
    kind: ResourceQuota
  validations:
    - expression: request.userInfo.username == 'system:kube-scheduler' || authorizer.group('').resource('pods').subresource('binding').check('create').allowed() || authorizer.group('').resource('bindings').check('create').allowed()
      message: "[binding] a binding would put a pod on any node, so only cluster-wide schedulers may create one; let the scheduler place the pod"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 86acfc8676b69a1e
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-claims
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - resourceclaimtemplates
        scope: "*"
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - resourceclaims
        scope: "*"
  validations:
    - expression: oldObject != null || variables.alternatives.all(choices, choices.all(r, !r.?adminAccess.orValue(false) && (('device-class=' + r.deviceClassName in variables.tokens) || (r.deviceClassName.endsWith('.gpu-tenancy') && variables.byPlatform))))
      message: "[device-claim] a claim of your own could go round the grant; remove adminAccess and name only the tenant's allowedDeviceClasses, and get GPUs as place() does"
      reason: Forbidden
    - expression: oldObject == null || !variables.alternatives.exists(choices, choices.exists(r, r.deviceClassName.endsWith('.gpu-tenancy'))) || ['update', 'patch'].exists(verb, authorizer.group('resource.k8s.io').resource('resourceclaims').check(verb).allowed())
      message: "[device-claim] this claim counts a GPU against the grant for as long as its pod runs; leave it as it is, and delete the pod to free the GPU"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec).?spec.orValue(object.spec).?devices.?requests.orValue([])
      name: requests
    - expression: "variables.requests.map(r, has(r.firstAvailable) ? r.firstAvailable : dyn([r.?exactly.orValue(r)]))"
      name: alternatives
    - expression: request.userInfo.username == 'system:serviceaccount:kube-system:resource-claim-controller' || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      name: byPlatform
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a4e9f7fa2eacaeb9
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-managed-objects
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/stage
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - configmaps
          - limitranges
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - networkpolicies
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - rolebindings
        scope: "*"
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - resourceclaimtemplates
        scope: "*"
      - apiGroups:
          - kueue.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - localqueues
        scope: "*"
  validations:
    - expression: (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[managed-object] objects labelled gpu-tenancy/stage belong to the platform; write one of your own without that label, or ask for a change to the declaration"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2b0398a4dbb0ffa7
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-namespaces
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: dyn(object.metadata).?labels != dyn(oldObject.metadata).?labels || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - namespaces
          - namespaces/status
          - namespaces/finalize
        scope: "*"
  validations:
    - expression: authorizer.group('').resource('namespaces').check('patch').allowed() || authorizer.group('').resource('namespaces').check('update').allowed()
      message: "[namespace] a Namespace's labels and annotations carry its grants; ask the platform for namespaceLabels"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4d7e3bace4d5ceca
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-network-policies
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || object.spec != oldObject.spec
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - networkpolicies
        scope: "*"
  validations:
    - expression: "variables.byPlatform || dyn(object.spec).?ingress.orValue([]).all(rule, has(rule.from) && rule.from.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.ingress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.ingress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] policies add up, so this would widen the tenant's ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] policies add up, so this would widen the tenant\\'s ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.ingress.map(o, [o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
      reason: Forbidden
    - expression: "variables.byPlatform || dyn(object.spec).?egress.orValue([]).all(rule, has(rule.to) && rule.to.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.egress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.egress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] policies add up, so this would widen the tenant's egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] policies add up, so this would widen the tenant\\'s egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.egress.map(o, [o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
      reason: Forbidden
  variables:
    - expression: (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      name: byPlatform
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/ingress'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: ingress
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/egress'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: egress
    - expression: "['0000', '0001', '0010', '0011', '0100', '0101', '0110', '0111', '1000', '1001', '1010', '1011', '1100', '1101', '1110', '1111']"
      name: nibbles
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 5a9c4c0800309ff0
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-nodes
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "'system:nodes' in request.userInfo.groups"
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - nodes
          - nodes/status
        scope: "*"
  validations:
    - expression: "['gpu-tenancy/pool', 'nvidia.com/device-plugin.config', 'nvidia.com/gpu.workload.config', 'nvidia.com/mig.config'].all(key, dyn(object.metadata).?labels[?key] == dyn(oldObject.metadata).?labels[?key]) && dyn(object).?spec.?taints.orValue([]).filter(t, t.key in ['gpu-tenancy/pool']) == dyn(oldObject).?spec.?taints.orValue([]).filter(t, t.key in ['gpu-tenancy/pool'])"
      message: "[node-labels] a node cannot change its own pool or GPU configuration; change the declaration, or label the node as a cluster admin"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 1d5aa03267b4d826
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-updates
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: object.spec != oldObject.spec || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - pods
          - pods/ephemeralcontainers
          - pods/status
        scope: "*"
  validations:
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(','))))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: variables.newContainers.all(c, !has(c.env) || c.env.all(e, !e.name.startsWith('NVIDIA_') || !(e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH']) || e.?value.orValue('') == 'void'))
      message: '[device-env] these variables select devices outside the quota; remove from env (or set to "void") NVIDIA_VISIBLE_DEVICES, NVIDIA_IMEX_CHANNELS, NVIDIA_MIG_CONFIG_DEVICES, NVIDIA_MIG_MONITOR_DEVICES, NVIDIA_GDS, NVIDIA_GDRCOPY, NVIDIA_MOFED, NVIDIA_NVSWITCH, and ask for GPUs under resources.limits'
      reason: Forbidden
    - expression: variables.newAnnotations.all(key, !key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') || ('annotation=' + key in variables.tokens))
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.newAnnotations.filter(key, key.matches('^(([^/]+\\\\.)?(cdi\\\\.k8s\\\\.io|nri\\\\.io|noderesource\\\\.dev)|devices\\\\.gke\\\\.io)([/]|$)|^io\\\\.katacontainers\\\\.|^io\\\\.kubernetes\\\\.cri-o\\\\.')).join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks go round network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
  variables:
    - expression: dyn(object.spec)
      name: spec
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
      name: containers
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: pools
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: asked
    - expression: variables.pools.filter(p, variables.asked.all(r, r in p[2].split(',')))
      name: offering
    - expression: variables.spec.?nodeSelector.orValue({})
      name: selector
    - expression: variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      name: terms
    - expression: variables.pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.selector && variables.selector[label[0]] == label[1]) || (size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: pinned
    - expression: variables.pinned.filter(p, variables.asked.all(r, r in p[2].split(','))) + variables.offering.filter(p, size(variables.asked) == 0 && ('home=' + p[0] in variables.tokens)) + variables.offering.filter(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      name: suggested
    - expression: dyn(oldObject.spec)
      name: old
    - expression: has(variables.spec.schedulingGates)
      name: gated
    - expression: has(variables.old.schedulingGates) && !variables.gated
      name: judgePlacement
    - expression: variables.spec.?tolerations.orValue([]).filter(t, variables.judgePlacement || !(t in variables.old.?tolerations.orValue([])))
      name: newTolerations
    - expression: variables.spec.?ephemeralContainers.orValue([]).filter(c, !(c in variables.old.?ephemeralContainers.orValue([])))
      name: newContainers
    - expression: dyn(object.metadata).?annotations.orValue({}) .filter(key, dyn(oldObject.metadata).?annotations[?key] != optional.of(object.metadata.annotations[key]))
      name: newAnnotations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 392aa91b694d95a8
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pods
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
  paramKind:
    apiVersion: v1
    kind: ResourceQuota
  validations:
    - expression: "!has(variables.spec.nodeName)"
      message: "[node-name] nodeName goes round the scheduler and every taint; remove it, or use nodeSelector: {kubernetes.io/hostname: <node>}"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) > 0
      message: "[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for"
      messageExpression: "'[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for' + '; ask only for those of one pool: ' + variables.pools.map(p, p[0] + ' has [' + p[2] + ']').join(', ')"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) == 0 || variables.offering.exists(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!has(variables.spec.resourceClaims) || size(variables.tokens.filter(token, token.startsWith('device-class=')).map(token, token.substring(13))) > 0"
      message: "[pod-claim] this cluster hands out GPUs as resources, not claims; remove resourceClaims, or ask the platform for allowedDeviceClasses"
      reason: Forbidden
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(','))))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: variables.newContainers.all(c, !has(c.env) || c.env.all(e, !e.name.startsWith('NVIDIA_') || !(e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH']) || e.?value.orValue('') == 'void'))
      message: '[device-env] these variables select devices outside the quota; remove from env (or set to "void") NVIDIA_VISIBLE_DEVICES, NVIDIA_IMEX_CHANNELS, NVIDIA_MIG_CONFIG_DEVICES, NVIDIA_MIG_MONITOR_DEVICES, NVIDIA_GDS, NVIDIA_GDRCOPY, NVIDIA_MOFED, NVIDIA_NVSWITCH, and ask for GPUs under resources.limits'
      reason: Forbidden
    - expression: variables.newAnnotations.all(key, !key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') || ('annotation=' + key in variables.tokens))
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.newAnnotations.filter(key, key.matches('^(([^/]+\\\\.)?(cdi\\\\.k8s\\\\.io|nri\\\\.io|noderesource\\\\.dev)|devices\\\\.gke\\\\.io)([/]|$)|^io\\\\.katacontainers\\\\.|^io\\\\.kubernetes\\\\.cri-o\\\\.')).join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks go round network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: "!has(variables.spec.priorityClassName) || variables.spec.priorityClassName in [] || ('priority-class=' + variables.spec.priorityClassName in variables.tokens) || variables.pools.exists(p, p[4] == variables.spec.priorityClassName)"
      message: "[priority-class] a priority class can preempt neighbours; remove priorityClassName, or ask the platform to list it in allowedPriorityClasses (defaultPriorityClass, if the cluster set it)"
      reason: Forbidden
    - expression: "!has(variables.spec.runtimeClassName) || variables.spec.runtimeClassName in ['nvidia'] || ('runtime-class=' + variables.spec.runtimeClassName in variables.tokens)"
      message: "[runtime-class] a runtime class can expose every GPU of a node; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses"
      reason: Forbidden
    - expression: variables.spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) .all(term, !has(term.namespaceSelector) && term.?namespaces.orValue([]).all(name, name == request.namespace))
      message: "[anti-affinity] required anti-affinity against other namespaces shuts neighbours out of their nodes; remove namespaces and namespaceSelector from the term"
      reason: Forbidden
    - expression: variables.spec.?volumes.orValue([]).all(v, v.all(source, !(source in ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume']) || ('volume=' + source in variables.tokens)))
      message: "[node-volume] the node fetches inline awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, fc, flexVolume, gcePersistentDisk, gitRepo, glusterfs, iscsi, nfs, portworxVolume, rbd, vsphereVolume volumes itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes"
      reason: Forbidden
    - expression: variables.containers.all(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      message: "[probe-host] the kubelet would call that host from the node's network; remove host from every probe and lifecycle hook"
      reason: Forbidden
  variables:
    - expression: dyn(object.spec)
      name: spec
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
      name: containers
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: pools
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: asked
    - expression: variables.pools.filter(p, variables.asked.all(r, r in p[2].split(',')))
      name: offering
    - expression: variables.spec.?nodeSelector.orValue({})
      name: selector
    - expression: variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      name: terms
    - expression: variables.pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.selector && variables.selector[label[0]] == label[1]) || (size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: pinned
    - expression: variables.pinned.filter(p, variables.asked.all(r, r in p[2].split(','))) + variables.offering.filter(p, size(variables.asked) == 0 && ('home=' + p[0] in variables.tokens)) + variables.offering.filter(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      name: suggested
    - expression: has(variables.spec.schedulingGates)
      name: gated
    - expression: "!variables.gated"
      name: judgePlacement
    - expression: variables.spec.?tolerations.orValue([])
      name: newTolerations
    - expression: variables.containers
      name: newContainers
    - expression: dyn(object.metadata).?annotations.orValue({}).map(key, key)
      name: newAnnotations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 71f4762a618b6f8c
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-services
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - services
        scope: "*"
  validations:
    - expression: "!variables.exposesMore || ((variables.spec.type != 'NodePort' || ('node-ports' in variables.tokens)) && (variables.spec.type != 'LoadBalancer' || ('load-balancers' in variables.tokens)))"
      message: "[node-port] this Service would take traffic on every node; set type: ClusterIP, or ask the platform for allowNodePorts or allowLoadBalancers"
      reason: Forbidden
    - expression: variables.spec.?externalIPs.orValue([]).all(ip, ip in variables.old.?externalIPs.orValue([]) || ('external-ip=' + ip in variables.tokens))
      message: "[external-ip] an external IP captures the whole cluster's traffic to that address; remove externalIPs, or ask the platform for allowedExternalIps"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec)
      name: spec
    - expression: "oldObject == null ? dyn({}) : dyn(oldObject.spec)"
      name: old
    - expression: variables.spec.type != variables.old.?type.orValue('') || variables.spec.?ports.orValue([]).exists(port, !variables.old.?ports.orValue([]).exists(was, was.?nodePort == port.?nodePort && was.port == port.port))
      name: exposesMore
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4621488fc824a18d
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-pods
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "(oldObject == null && has(object.spec.nodeName)) || dyn(object.spec).?tolerations.orValue([]).exists(t, (has(t.key) ? t.key in ['gpu-tenancy/pool'] : t.?effect.orValue('NoSchedule') == 'NoSchedule') && (oldObject == null || !(t in dyn(oldObject.spec).?tolerations.orValue([]))))"
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
        scope: "*"
  validations:
    - expression: "!variables.containers.exists(c, c.?resources.?limits.orValue({}).exists(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0'))"
      message: "[unmanaged-gpu] this pod could take a pool's GPUs, and its namespace has no grant; remove nodeName and any toleration of a pool, declare the namespace as a GpuTenant, or list it in systemNamespaces"
      reason: Forbidden
  variables:
    - expression: dyn(object.spec)
      name: spec
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
      name: containers
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 11aef0326ac5d57b
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-tolerations
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "dyn(object.spec).?tolerations.orValue([]).exists(t, (has(t.key) ? t.key in ['gpu-tenancy/pool'] : t.?effect.orValue('NoSchedule') == 'NoSchedule') && (oldObject == null || !(t in dyn(oldObject.spec).?tolerations.orValue([]))))"
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
        scope: "*"
  validations:
    - expression: dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind in ['DaemonSet', 'Node'])
      message: "[unmanaged-toleration] this pod can land on a tenant's nodes; unless it is a node agent, remove its keyless toleration or its toleration of a pool"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: cad561d8edf1a8cb
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-baseline
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/baseline
          operator: In
          values:
            - deny
    objectSelector: {}
  policyName: gpu-tenancy-baseline
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a6270601675e3af5
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-bindings
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-bindings
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 929f320d70edf1e4
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-claims
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-claims
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2b152245dd44267f
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-managed-objects
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-managed-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 641073d33af8fede
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-namespaces
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
  policyName: gpu-tenancy-namespaces
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a9edefe187aaec65
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-network-policies
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-network-policies
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 51dcfc2e4fae217a
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-nodes
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
  policyName: gpu-tenancy-nodes
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 954542332262d550
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-updates
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-pod-updates
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: caf26366776768ab
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pods
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 32d863624132d9aa
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-services
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-services
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2db2d2840b2f7a40
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-pods
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: DoesNotExist
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - gpu-operator
            - kube-system
    objectSelector: {}
  policyName: gpu-tenancy-unmanaged-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 0a5d7316abe0d6f5
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-tolerations
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: DoesNotExist
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - gpu-operator
            - kube-system
    objectSelector: {}
  policyName: gpu-tenancy-unmanaged-tolerations
  validationActions:
    - Warn
    - Audit
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|c0||TCP-8443-8443||
      namespace|c1||TCP-8443-8443||
      namespace|c10||TCP-8443-8443||
      namespace|c11||TCP-8443-8443||
      namespace|c12||TCP-8443-8443||
      namespace|c13||TCP-8443-8443||
      namespace|c14||TCP-8443-8443||
      namespace|c15||TCP-8443-8443||
      namespace|c16||TCP-8443-8443||
      namespace|c17||TCP-8443-8443||
      namespace|c18||TCP-8443-8443||
      namespace|c19||TCP-8443-8443||
      namespace|c2||TCP-8443-8443||
      namespace|c20||TCP-8443-8443||
      namespace|c21||TCP-8443-8443||
      namespace|c22||TCP-8443-8443||
      namespace|c23||TCP-8443-8443||
      namespace|c24||TCP-8443-8443||
      namespace|c25||TCP-8443-8443||
      namespace|c26||TCP-8443-8443||
      namespace|c27||TCP-8443-8443||
      namespace|c28||TCP-8443-8443||
      namespace|c29||TCP-8443-8443||
      namespace|c3||TCP-8443-8443||
      namespace|c30||TCP-8443-8443||
      namespace|c31||TCP-8443-8443||
      namespace|c4||TCP-8443-8443||
      namespace|c5||TCP-8443-8443||
      namespace|c6||TCP-8443-8443||
      namespace|c7||TCP-8443-8443||
      namespace|c8||TCP-8443-8443||
      namespace|c9||TCP-8443-8443||
      namespace|course||TCP-8443-8443||
    gpu-tenancy/pools: |-
      mps|gpu-tenancy/pool=mps|nvidia.com/gpu.shared|nvidia.com/gpu.shared|gpu-tenancy-pool-mps||gpu-tenancy/pool=mps=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"mps"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"mps","effect":"NoSchedule"}],"priorityClassName":"gpu-tenancy-pool-mps"}
      mps-with-a-name-too-long-for-the-label-of-a-priority-class|gpu-tenancy/pool=mps-with-a-name-too-long-for-the-label-of-a-priority-class|nvidia.com/gpu.shared|nvidia.com/gpu.shared|gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class||gpu-tenancy/pool=mps-with-a-name-too-long-for-the-label-of-a-priority-class=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"mps-with-a-name-too-long-for-the-label-of-a-priority-class"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"mps-with-a-name-too-long-for-the-label-of-a-priority-class","effect":"NoSchedule"}],"priorityClassName":"gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class"}
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: api
    kubernetes.io/metadata.name: api
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: api
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c0
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c0
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c1
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c1
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c10
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c10
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c11
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c11
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c12
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c12
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c13
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c13
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c14
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c14
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c15
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c15
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c16
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c16
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c17
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c17
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c18
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c18
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c19
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c19
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c2
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c2
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c20
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c20
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c21
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c21
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c22
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c22
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c23
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c23
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c24
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c24
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c25
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c25
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c26
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c26
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c27
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c27
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c28
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c28
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c29
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c29
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c3
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c3
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c30
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c30
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c31
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c31
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c4
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c4
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c5
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c5
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c6
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c6
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c7
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c7
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c8
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c8
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|course||||
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: c9
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: c9
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
      namespace|api||TCP-8443-8443||
      namespace|openshift-dns||TCP-5353-5353,UDP-5353-5353||
    gpu-tenancy/ingress: |-
      namespace|c0||||
      namespace|c1||||
      namespace|c10||||
      namespace|c11||||
      namespace|c12||||
      namespace|c13||||
      namespace|c14||||
      namespace|c15||||
      namespace|c16||||
      namespace|c17||||
      namespace|c18||||
      namespace|c19||||
      namespace|c2||||
      namespace|c20||||
      namespace|c21||||
      namespace|c22||||
      namespace|c23||||
      namespace|c24||||
      namespace|c25||||
      namespace|c26||||
      namespace|c27||||
      namespace|c28||||
      namespace|c29||||
      namespace|c3||||
      namespace|c30||||
      namespace|c31||||
      namespace|c4||||
      namespace|c5||||
      namespace|c6||||
      namespace|c7||||
      namespace|c8||||
      namespace|c9||||
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: course
    kubernetes.io/metadata.name: course
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: course
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: cluster
    gpu-tenancy/stage: guards
  name: gpu-tenancy-cluster
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"outsized","kubernetesVersion":"1.34","gpuStack":"OPERATOR","allocation":"DEVICE_PLUGIN","operatorNamespace":"gpu-operator","recordNamespace":"gpu-operator","operator":{"operator":{},"driver":{},"toolkit":{},"driverPreinstalled":false,"toolkitPreinstalled":false,"rebootForMig":false,"cdi":true},"openShift":true,"nodeLabelPrefix":"gpu-tenancy","nodeTaintPrefix":"gpu-tenancy","enforcement":"DENY","mutation":false,"systemNamespaces":["gpu-operator","kube-system"],"reservedTaints":[],"priorityClasses":[],"runtimeClasses":[],"dns":[{"peer":{"kind":"namespace","name":"openshift-dns","podLabels":{}},"ports":[{"protocol":"TCP","port":5353},{"protocol":"UDP","port":5353}]}]},"status":{"isolation":"enforced","toolkitHardening":"set"}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-device-plugin
  namespace: gpu-operator
data:
  mps-x4-1b659d8c97: |
    flags:
      migStrategy: none
    sharing:
      mps:
        failRequestsGreaterThanOne: true
        renameByDefault: true
        resources:
          - name: nvidia.com/gpu
            replicas: 4
    version: v1
  unshared: |
    flags:
      migStrategy: none
    version: v1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-mig
  namespace: gpu-operator
data:
  config.yaml: |
    mig-configs:
      all-disabled:
        - devices: all
          mig-enabled: false
    version: v1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-mps
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"mps","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"mps","replicas":4},"nodes":{"kind":"named","names":["mps-1"]}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"mps-with-a-name-too-long-for-the-label-of-a-priority-class","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"mps","replicas":4},"nodes":{"kind":"named","names":["mps-with-a-name-too-long-for-the-label-of-a-priority-class-1"]}}}'
---
apiVersion: nfd.openshift.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-mps
  namespace: openshift-nfd
spec:
  rules:
    - labels:
        gpu-tenancy/pool: mps
        nvidia.com/device-plugin.config: mps-x4-1b659d8c97
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - mps-1
      name: gpu-tenancy-pool-mps
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: mps
---
apiVersion: nfd.openshift.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class
  namespace: openshift-nfd
spec:
  rules:
    - labels:
        gpu-tenancy/pool: mps-with-a-name-too-long-for-the-label-of-a-priority-class
        nvidia.com/device-plugin.config: mps-x4-1b659d8c97
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - mps-with-a-name-too-long-for-the-label-of-a-priority-class-1
      name: gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: mps-with-a-name-too-long-for-the-label-of-a-priority-class
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-mps
description: Counts a pod against its tenant's quota on pool mps.
preemptionPolicy: PreemptLowerPriority
value: 0
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class
description: Counts a pod against its tenant's quota on pool mps-with-a-name-too-long-for-the-label-of-a-priority-class.
preemptionPolicy: PreemptLowerPriority
value: 0
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: api
  name: api-allow
  namespace: api
spec:
  egress:
    - to:
        - podSelector: {}
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
      ports:
        - port: 8443
          protocol: TCP
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: api
  name: api-default-deny
  namespace: api
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c0-allow
  namespace: c0
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c0-default-deny
  namespace: c0
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c1-allow
  namespace: c1
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c1-default-deny
  namespace: c1
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c10-allow
  namespace: c10
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c10-default-deny
  namespace: c10
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c11-allow
  namespace: c11
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c11-default-deny
  namespace: c11
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c12-allow
  namespace: c12
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c12-default-deny
  namespace: c12
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c13-allow
  namespace: c13
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c13-default-deny
  namespace: c13
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c14-allow
  namespace: c14
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c14-default-deny
  namespace: c14
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c15-allow
  namespace: c15
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c15-default-deny
  namespace: c15
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c16-allow
  namespace: c16
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c16-default-deny
  namespace: c16
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c17-allow
  namespace: c17
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c17-default-deny
  namespace: c17
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c18-allow
  namespace: c18
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c18-default-deny
  namespace: c18
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c19-allow
  namespace: c19
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c19-default-deny
  namespace: c19
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c2-allow
  namespace: c2
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c2-default-deny
  namespace: c2
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c20-allow
  namespace: c20
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c20-default-deny
  namespace: c20
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c21-allow
  namespace: c21
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c21-default-deny
  namespace: c21
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c22-allow
  namespace: c22
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c22-default-deny
  namespace: c22
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c23-allow
  namespace: c23
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c23-default-deny
  namespace: c23
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c24-allow
  namespace: c24
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c24-default-deny
  namespace: c24
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c25-allow
  namespace: c25
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c25-default-deny
  namespace: c25
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c26-allow
  namespace: c26
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c26-default-deny
  namespace: c26
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c27-allow
  namespace: c27
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c27-default-deny
  namespace: c27
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c28-allow
  namespace: c28
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c28-default-deny
  namespace: c28
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c29-allow
  namespace: c29
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c29-default-deny
  namespace: c29
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c3-allow
  namespace: c3
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c3-default-deny
  namespace: c3
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c30-allow
  namespace: c30
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c30-default-deny
  namespace: c30
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c31-allow
  namespace: c31
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c31-default-deny
  namespace: c31
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c4-allow
  namespace: c4
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c4-default-deny
  namespace: c4
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c5-allow
  namespace: c5
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c5-default-deny
  namespace: c5
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c6-allow
  namespace: c6
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c6-default-deny
  namespace: c6
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c7-allow
  namespace: c7
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c7-default-deny
  namespace: c7
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c8-allow
  namespace: c8
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c8-default-deny
  namespace: c8
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c9-allow
  namespace: c9
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: course
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c9-default-deny
  namespace: c9
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: course-allow
  namespace: course
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: api
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c1
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c10
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c11
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c12
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c13
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c14
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c15
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c16
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c17
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c18
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c19
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c2
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c20
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c21
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c22
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c23
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c24
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c25
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c26
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c27
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c28
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c29
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c3
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c30
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c31
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c4
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c5
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c6
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c7
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c8
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: c9
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: course-default-deny
  namespace: course
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"api","namespaces":["api"],"isolation":"DEVICE","admins":{"groups":["api"]},"ingress":[{"peer":{"kind":"tenant","name":"course"},"ports":[{"protocol":"TCP","port":8443}]}],"grants":[{"pool":"mps","amounts":{"shares":4},"guaranteed":{},"isDefault":false},{"pool":"mps-with-a-name-too-long-for-the-label-of-a-priority-class","amounts":{"shares":4},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: api
  name: api-quota
  namespace: api
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "8"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: api
  name: api.mps
  namespace: api
spec:
  hard:
    requests.nvidia.com/gpu.shared: "4"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-mps
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: api
  name: api.mps-with-a-name-too-long-for-the-label-of-a-priority-class
  namespace: api
spec:
  hard:
    requests.nvidia.com/gpu.shared: "4"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-mps-with-a-name-too-long-for-the-label-of-a-priority-class
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c0-quota
  namespace: c0
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c1-quota
  namespace: c1
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c10-quota
  namespace: c10
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c11-quota
  namespace: c11
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c12-quota
  namespace: c12
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c13-quota
  namespace: c13
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c14-quota
  namespace: c14
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c15-quota
  namespace: c15
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c16-quota
  namespace: c16
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c17-quota
  namespace: c17
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c18-quota
  namespace: c18
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c19-quota
  namespace: c19
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c2-quota
  namespace: c2
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c20-quota
  namespace: c20
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c21-quota
  namespace: c21
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c22-quota
  namespace: c22
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c23-quota
  namespace: c23
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c24-quota
  namespace: c24
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c25-quota
  namespace: c25
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c26-quota
  namespace: c26
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c27-quota
  namespace: c27
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c28-quota
  namespace: c28
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c29-quota
  namespace: c29
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c3-quota
  namespace: c3
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c30-quota
  namespace: c30
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c31-quota
  namespace: c31
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c4-quota
  namespace: c4
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c5-quota
  namespace: c5
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c6-quota
  namespace: c6
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c7-quota
  namespace: c7
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c8-quota
  namespace: c8
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: c9-quota
  namespace: c9
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"course","namespaces":["course","c0","c1","c10","c11","c12","c13","c14","c15","c16","c17","c18","c19","c2","c20","c21","c22","c23","c24","c25","c26","c27","c28","c29","c3","c30","c31","c4","c5","c6","c7","c8","c9"],"isolation":"DEVICE"},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: course
  name: course-quota
  namespace: course
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: api
  name: api-admins
  namespace: api
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: api
