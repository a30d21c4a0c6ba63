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
    gpu-tenancy/digest: da1f673f559bfe1a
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
    - expression: params.metadata.name == request.namespace + '-quota'
      message: "[inactive-tenant] this namespace holds a copy of another namespace's quota, which would double that tenant's grants; delete the copy, and declare the namespace as a GpuTenant"
      reason: Forbidden
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/suspended'].orValue('') == ''
      message: "[inactive-tenant] this tenant is suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
    - expression: request.userInfo.username == 'system:kube-scheduler' || authorizer.group('').resource('pods').subresource('binding').check('create').allowed() || authorizer.group('').resource('bindings').check('create').allowed()
      message: "[binding] a binding would put a pod on any node, so only cluster-wide schedulers may create one; let the scheduler place the pod"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4c68361d707fc902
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
      message: "[device-claim] a claim of your own could bypass the grant; remove adminAccess and name only the tenant's allowedDeviceClasses, and get GPUs as place() does"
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
    gpu-tenancy/digest: 287bad2c321ecd52
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-inactive-namespaces
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "!request.userInfo.groups.exists(group, group in ['system:nodes', 'system:serviceaccounts:kube-system']) && !authorizer.serviceAccount('gpu-tenancy-marks', request.namespace) .group('gpu-tenancy').resource('marks').namespace(request.namespace).check('get').allowed()"
      name: applies
  matchConstraints:
    excludeResourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
          - pods/binding
          - pods/eviction
          - events
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - resourcequotas/status
        scope: "*"
      - apiGroups:
          - authorization.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - localsubjectaccessreviews
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - "*"
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - CONNECT
        resources:
          - "*/*"
        scope: Namespaced
  validations:
    - expression: "(oldObject != null && size(object) == size(oldObject) && object.all(key, key == 'metadata' || (key in oldObject && object[key] == oldObject[key])) && ['labels', 'annotations'].all(key, dyn(object.metadata)[?key].orValue({}) == dyn(oldObject.metadata)[?key].orValue({})) && ['ownerReferences', 'finalizers'].all(key, dyn(object.metadata)[?key].orValue([]).all(item, item in dyn(oldObject.metadata)[?key].orValue([])))) || (request.operation == 'UPDATE' ? ['update', 'patch'] : ['create']).exists(verb, authorizer.group(request.resource.group).resource(request.resource.resource) .subresource(dyn(request).?subResource.orValue('')).check(verb).allowed())"
      message: "[inactive-tenant] this namespace's tenant is removed or suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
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
    gpu-tenancy/digest: 99366e6aada05c21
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
    - expression: "variables.byPlatform || dyn(object.spec).?ingress.orValue([]).all(rule, has(rule.from) && rule.from.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.ingress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || variables.ingress.exists(o, o[0] == 'tenant' && peer.namespaceSelector.?matchLabels[?'gpu-tenancy/tenant'] == optional.of(o[1])) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.ingress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] network policies are combined, so this one would widen the tenant's ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] network policies are combined, so this one would widen the tenant\\'s ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.ingress.map(o, [(o[0] == 'tenant' ? 'namespaces selected by gpu-tenancy/tenant=' : '') + o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
      reason: Forbidden
    - expression: "variables.byPlatform || dyn(object.spec).?egress.orValue([]).all(rule, has(rule.to) && rule.to.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.egress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || variables.egress.exists(o, o[0] == 'tenant' && peer.namespaceSelector.?matchLabels[?'gpu-tenancy/tenant'] == optional.of(o[1])) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.egress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] network policies are combined, so this one would widen the tenant's egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] network policies are combined, so this one would widen the tenant\\'s egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.egress.map(o, [(o[0] == 'tenant' ? 'namespaces selected by gpu-tenancy/tenant=' : '') + o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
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
    gpu-tenancy/digest: fc2687e7470e5252
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-new-claims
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
          - resourceclaims
        scope: "*"
  paramKind:
    apiVersion: v1
    kind: ResourceQuota
  validations:
    - expression: params.metadata.name == request.namespace + '-quota'
      message: "[inactive-tenant] this namespace holds a copy of another namespace's quota, which would double that tenant's grants; delete the copy, and declare the namespace as a GpuTenant"
      reason: Forbidden
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/suspended'].orValue('') == ''
      message: "[inactive-tenant] this tenant is suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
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
    gpu-tenancy/digest: 449c79414bb7ef6d
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-own-objects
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
          - limitranges
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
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
        resources:
          - rolebindings
        scope: "*"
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
          - kueue.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - localqueues
        scope: "*"
  validations:
    - expression: oldObject != null || !((request.resource.resource == 'rolebindings' && ['-admins', '-members', '-viewers', '-active', '-counted'].exists(end, variables.name == request.namespace + end)) || (request.resource.resource == 'networkpolicies' && ['-default-deny', '-allow'].exists(end, variables.name == request.namespace + end)) || (request.resource.resource == 'resourcequotas' && ['-quota'].exists(end, variables.name == request.namespace + end)) || (request.resource.resource == 'limitranges' && ['-defaults'].exists(end, variables.name == request.namespace + end)) || ['', 'gpu.'].exists(start, variables.name.startsWith(start + request.namespace + '.')) || (request.resource.resource == 'localqueues' && variables.name == 'default')) || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[reserved-name] the platform may need this name for an object of its own; choose another"
      reason: Forbidden
    - expression: "!('no-delegation' in variables.tokens) || dyn(object).?subjects.orValue([]).all(s, s in variables.bound || (s.kind == 'ServiceAccount' && s.?namespace.orValue('') in ['', request.namespace])) || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())"
      message: "[delegation] people get their rights here from the declaration alone; bind only service accounts of this namespace, or ask the platform"
      reason: Forbidden
  variables:
    - expression: string(dyn(object.metadata).?name.orValue(''))
      name: name
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: "oldObject == null ? dyn([]) : dyn(oldObject).?subjects.orValue([])"
      name: bound
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: e7fc62f848d6c234
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-deletions
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "(request.operation == 'CREATE' ? dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0) : dyn(request).?options.?gracePeriodSeconds.orValue(0)) > (oldObject == null ? 0 : dyn(oldObject).spec.?terminationGracePeriodSeconds.orValue(0))"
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
          - DELETE
        resources:
          - pods
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods/eviction
        scope: "*"
  validations:
    - expression: "(request.operation == 'CREATE' ? dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0) : dyn(request).?options.?gracePeriodSeconds.orValue(0)) <= 21600 || ('drain=' + 'LONG_GRACE_PERIOD' in variables.tokens)"
      message: "[drain] a drain waits until the pod stops; set the grace period to at most 21600, or ask the platform for LONG_GRACE_PERIOD in allowedDrainBlockers"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 755614688af34d9f
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-updates
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: object.spec != oldObject.spec || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations || dyn(object.metadata).?ownerReferences != dyn(oldObject.metadata).?ownerReferences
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
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components', 'example.com/infra']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components, example.com/infra"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: variables.newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != 'gpu-tenancy/pool').all(t, t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')) || variables.pools.exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '='))))
      message: "[foreign-pool] under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; remove it, or ask the platform to declare those nodes as a pool and grant it"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(','))))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must select a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || !variables.spec.?priorityClassName.orValue('').startsWith('gpu-tenancy-pool-') || variables.pinned.all(p, (p[0] == 'spare-with-a-name-too-long-for-the-label-of-a-priority-class' ? 'gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf' : 'gpu-tenancy-pool-' + p[0]) == variables.spec.priorityClassName)"
      message: "[pool-priority-class] this priority class would count the pod against another pool's quota; remove priorityClassName, or use that of the pod's own pool"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: size(variables.selectingDevices) == 0
      message: "[device-env] an environment variable selects devices outside the quota"
      messageExpression: "'[device-env] an environment variable selects devices outside the quota' + ': ' + variables.selectingDevices.map(c, 'container \"' + c.name + '\"' + ' sets ' + c.env.filter(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))) .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to \"' + e.?value.orValue('') + '\"')).join(' and ')).join(', ') + '; remove it or set it to \"void\", and ask for GPUs under resources.limits'"
      reason: Forbidden
    - expression: size(variables.deviceAnnotations) == 0
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.deviceAnnotations.join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks bypass network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: size(variables.addressRequests) == 0 || false
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRequests.join(', ')"
      reason: Forbidden
    - expression: size(variables.addressRecords) == 0 || 'system:nodes' in request.userInfo.groups || variables.mayPatch || variables.mayUpdate
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRecords.join(', ')"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || !dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet') || (oldObject != null && dyn(oldObject.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')) || ('drain=' + 'DAEMON_SET' in variables.tokens)
      message: "[drain] a drain leaves a DaemonSet's pods running, with their devices; use a Deployment, or ask the platform for DAEMON_SET in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || variables.newTolerations.all(t, t.?key.orValue('') != 'node.kubernetes.io/unschedulable') || ('drain=' + 'CORDON_TOLERATION' in variables.tokens) || (('drain=' + 'DAEMON_SET' in variables.tokens) && dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet'))
      message: "[drain] this pod could take the devices of a node that is being drained; remove its toleration of node.kubernetes.io/unschedulable, or ask the platform for CORDON_TOLERATION in allowedDrainBlockers"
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
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/') || r in ['rdma/hca']) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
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
    - expression: "variables.newContainers.filter(c, has(c.env) && c.env.exists(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))))"
      name: selectingDevices
    - expression: variables.newAnnotations.filter(key, key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') && !('annotation=' + key in variables.tokens))
      name: deviceAnnotations
    - expression: variables.newAnnotations.filter(key, key.matches('^cni\\.projectcalico\\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$|^(ipam\\.cilium\\.io|ipam\\.antrea\\.io|ipam\\.spidernet\\.io)[/]|^(cni\\.cilium\\.io[/]mac-address|config\\.cilium\\.io[/]disable-source-ip-verification|k8s\\.ovn\\.org[/]routing-namespaces)$|\\.kubernetes\\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRequests
    - expression: authorizer.group('').resource('pods').check('patch').allowed() || authorizer.group('').resource('pods').subresource('status').check('patch').allowed()
      name: mayPatch
    - expression: authorizer.group('').resource('pods').check('update').allowed() || authorizer.group('').resource('pods').subresource('status').check('update').allowed()
      name: mayUpdate
    - expression: variables.newAnnotations.filter(key, key.matches('^(cni\\.projectcalico\\.org[/]podIPs?|k8s\\.ovn\\.org[/]pod-networks|vpc\\.amazonaws\\.com[/]pod-eni)$|\\.kubernetes\\.io[/](ip_address|mac_address|logical_switch)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRecords
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 0c3f90edf3a3d6d9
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
    - expression: params.metadata.name == request.namespace + '-quota'
      message: "[inactive-tenant] this namespace holds a copy of another namespace's quota, which would double that tenant's grants; delete the copy, and declare the namespace as a GpuTenant"
      reason: Forbidden
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/suspended'].orValue('') == ''
      message: "[inactive-tenant] this tenant is suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
    - expression: "!has(variables.spec.nodeName)"
      message: "[node-name] nodeName bypasses the scheduler and every taint; remove it, or use nodeSelector: {kubernetes.io/hostname: <node>}"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) > 0
      message: "[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for"
      messageExpression: "'[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for' + (size(variables.offering) > 0 ? '' : ': ' + (variables.containers.filter(c, size(c.?resources.?limits.orValue({}).filter(r, r in variables.asked && c.resources.limits[r] != '0').map(r, string(r))) > 0).map(c, 'container \"' + c.name + '\"' + ' asks for ' + c.?resources.?limits.orValue({}).filter(r, r in variables.asked && c.resources.limits[r] != '0').map(r, string(r)).join(' and ')) + variables.asked.filter(r, r.startsWith('gpu.') && !r.contains('/')).map(r, 'the pod claims ' + r)).join(', ') + (size(variables.pools) == 0 ? '; this namespace holds no pool, so remove the request or ask the platform for a grant' : '; ask only for those of one pool: ' + variables.pools.map(p, p[0] + ' has ' + (p[2] == '' ? 'no devices' : p[2].split(',').join(' and '))).join(', ')))"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) == 0 || variables.offering.exists(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!has(variables.spec.resourceClaims) || size(variables.tokens.filter(token, token.startsWith('device-class=')).map(token, token.substring(13))) > 0"
      message: "[pod-claim] this cluster hands out GPUs as resources, not claims; remove resourceClaims, or ask the platform for allowedDeviceClasses"
      reason: Forbidden
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components', 'example.com/infra']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components, example.com/infra"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: variables.newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != 'gpu-tenancy/pool').all(t, t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')) || variables.pools.exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '='))))
      message: "[foreign-pool] under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; remove it, or ask the platform to declare those nodes as a pool and grant it"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(','))))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must select a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || !variables.spec.?priorityClassName.orValue('').startsWith('gpu-tenancy-pool-') || variables.pinned.all(p, (p[0] == 'spare-with-a-name-too-long-for-the-label-of-a-priority-class' ? 'gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf' : 'gpu-tenancy-pool-' + p[0]) == variables.spec.priorityClassName)"
      message: "[pool-priority-class] this priority class would count the pod against another pool's quota; remove priorityClassName, or use that of the pod's own pool"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: size(variables.selectingDevices) == 0
      message: "[device-env] an environment variable selects devices outside the quota"
      messageExpression: "'[device-env] an environment variable selects devices outside the quota' + ': ' + variables.selectingDevices.map(c, 'container \"' + c.name + '\"' + ' sets ' + c.env.filter(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))) .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to \"' + e.?value.orValue('') + '\"')).join(' and ')).join(', ') + '; remove it or set it to \"void\", and ask for GPUs under resources.limits'"
      reason: Forbidden
    - expression: size(variables.deviceAnnotations) == 0
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.deviceAnnotations.join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks bypass network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: size(variables.addressRequests) == 0 || false
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRequests.join(', ')"
      reason: Forbidden
    - expression: size(variables.addressRecords) == 0 || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRecords.join(', ')"
      reason: Forbidden
    - expression: "!has(variables.spec.priorityClassName) || variables.spec.priorityClassName in ['low', 'normal'] || ('priority-class=' + variables.spec.priorityClassName in variables.tokens) || variables.pools.exists(p, (p[0] == 'spare-with-a-name-too-long-for-the-label-of-a-priority-class' ? 'gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf' : 'gpu-tenancy-pool-' + p[0]) == variables.spec.priorityClassName)"
      message: "[priority-class] a priority class can preempt neighbours; remove priorityClassName, or ask the platform to list it in allowedPriorityClasses (defaultPriorityClass, if the cluster set it)"
      reason: Forbidden
    - expression: "!has(variables.spec.runtimeClassName) || variables.spec.runtimeClassName in ['gvisor', 'nvidia'] || ('runtime-class=' + variables.spec.runtimeClassName in variables.tokens)"
      message: "[runtime-class] a runtime class can expose every GPU of a node"
      messageExpression: "'[runtime-class] a runtime class can expose every GPU of a node' + ': the pod names \"' + variables.spec.?runtimeClassName.orValue('') + '\"; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses'"
      reason: Forbidden
    - expression: variables.spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) .all(term, (!has(term.namespaceSelector) || term.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') == request.namespace || term.namespaceSelector.?matchExpressions.orValue([]).exists(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In' && e.?values.orValue([]).all(name, name == request.namespace))) && term.?namespaces.orValue([]).all(name, name == request.namespace))
      message: "[anti-affinity] required anti-affinity against other namespaces keeps other tenants off their nodes; remove namespaces and namespaceSelector from the term, or name only this namespace"
      reason: Forbidden
    - expression: size(variables.fetched) == 0
      message: "[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes"
      messageExpression: "'[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes' + ' (volume ' + variables.fetched.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: size(variables.mounted) == 0
      message: "[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers"
      messageExpression: "'[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers' + ' (volume ' + variables.mounted.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: size(variables.callingHosts) == 0
      message: "[probe-host] the kubelet would call another host from the node's network"
      messageExpression: "'[probe-host] the kubelet would call another host from the node\\'s network' + ': ' + variables.callingHosts.map(c, 'container \"' + c.name + '\"' + ' names \"' + [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].filter(h, h.hasValue()) .map(h, string(h.value().?httpGet.?host.orValue(h.value().?tcpSocket.?host.orValue('')))).filter(host, host != '')[0] + '\"').join(', ') + '; remove host from every probe and lifecycle hook'"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || !dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet') || (oldObject != null && dyn(oldObject.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')) || ('drain=' + 'DAEMON_SET' in variables.tokens)
      message: "[drain] a drain leaves a DaemonSet's pods running, with their devices; use a Deployment, or ask the platform for DAEMON_SET in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || variables.newTolerations.all(t, t.?key.orValue('') != 'node.kubernetes.io/unschedulable') || ('drain=' + 'CORDON_TOLERATION' in variables.tokens) || (('drain=' + 'DAEMON_SET' in variables.tokens) && dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet'))
      message: "[drain] this pod could take the devices of a node that is being drained; remove its toleration of node.kubernetes.io/unschedulable, or ask the platform for CORDON_TOLERATION in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || variables.spec.?terminationGracePeriodSeconds.orValue(0) <= 21600 || ('drain=' + 'LONG_GRACE_PERIOD' in variables.tokens)
      message: "[drain] a drain waits until the pod stops; set terminationGracePeriodSeconds to at most 21600, or ask the platform for LONG_GRACE_PERIOD in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) == 0 || variables.counted == [''] || ( variables.offering.filter(p, variables.gated || p in variables.pinned) .all(p, variables.asked.all(r, p[0] + '=' + r in variables.counted)) && variables.capsInForce && variables.poolQuotasInForce)
      message: "[quota-pending] this tenant's grants are changing, and the quotas for these devices are not in force yet; try again, and if this lasts ask the platform to finish its apply"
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
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/') || r in ['rdma/hca']) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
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
    - expression: "variables.newContainers.filter(c, has(c.env) && c.env.exists(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))))"
      name: selectingDevices
    - expression: variables.newAnnotations.filter(key, key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') && !('annotation=' + key in variables.tokens))
      name: deviceAnnotations
    - expression: variables.newAnnotations.filter(key, key.matches('^cni\\.projectcalico\\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$|^(ipam\\.cilium\\.io|ipam\\.antrea\\.io|ipam\\.spidernet\\.io)[/]|^(cni\\.cilium\\.io[/]mac-address|config\\.cilium\\.io[/]disable-source-ip-verification|k8s\\.ovn\\.org[/]routing-namespaces)$|\\.kubernetes\\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRequests
    - expression: variables.newAnnotations.filter(key, key.matches('^(cni\\.projectcalico\\.org[/]podIPs?|k8s\\.ovn\\.org[/]pod-networks|vpc\\.amazonaws\\.com[/]pod-eni)$|\\.kubernetes\\.io[/](ip_address|mac_address|logical_switch)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRecords
    - expression: variables.spec.?volumes.orValue([]).filter(v, v.exists(source, source in ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume'] && !('volume=' + source in variables.tokens)))
      name: fetched
    - expression: variables.spec.?volumes.orValue([]) .filter(v, has(v.csi) && !(v.csi.driver in ['csi.cert-manager.io', 'csi.oneagent.dynatrace.com', 'csi.sharedresource.openshift.io', 'csi.spiffe.io', 'csi.vso.hashicorp.com', 'gcsfuse.csi.storage.gke.io', 'k8s.csi.datadoghq.com', 'secrets-store-gke.csi.k8s.io', 'secrets-store.csi.k8s.io', 'spiffe.csi.cert-manager.io', 'workloadcertificates.security.cloud.google.com']) && !('csi-driver=' + v.csi.driver in variables.tokens))
      name: mounted
    - expression: variables.containers.filter(c, ![c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      name: callingHosts
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/counted'].orValue('').split(',')
      name: counted
    - expression: variables.asked.filter(r, r.contains('/')).map(r, 'requests.' + r) .all(key, key in dyn(params).?status.?hard.orValue({}) && dyn(params).status.hard[key] == dyn(params).spec.hard[key])
      name: capsInForce
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/pool-quotas'].orValue('') == '' || ( dyn(params.metadata).?annotations[?'gpu-tenancy/pool-classes'].orValue('') == variables.pools.map(p, p[0] + '=' + p[4]).join(',') && authorizer.serviceAccount('gpu-tenancy-marks', request.namespace + '.' + dyn(params.metadata).?annotations[?'gpu-tenancy/pool-quotas'].orValue('')) .group('gpu-tenancy').resource('marks').namespace(request.namespace).check('get').allowed())
      name: poolQuotasInForce
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 59cda888744bd1e3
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
    - expression: variables.spec.?externalIPs.orValue([]).all(ip, (ip in variables.old.?externalIPs.orValue([]) && !variables.exposesMore) || ('external-ip=' + ip in variables.tokens))
      message: "[external-ip] an external IP captures the whole cluster's traffic to that address; remove externalIPs, or ask the platform for allowedExternalIps"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec)
      name: spec
    - expression: "oldObject == null ? dyn({}) : dyn(oldObject.spec)"
      name: old
    - expression: variables.spec.type != variables.old.?type.orValue('') || variables.spec.?selector.orValue({}) != variables.old.?selector.orValue({}) || variables.spec.?loadBalancerSourceRanges.orValue([]) != variables.old.?loadBalancerSourceRanges.orValue([]) || variables.spec.?ports.orValue([]).exists(port, !(port in variables.old.?ports.orValue([])))
      name: exposesMore
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: e3f2d4ce0cf8abbd
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-templates
spec:
  failurePolicy: Ignore
  matchConditions:
    - expression: oldObject == null || object.spec != oldObject.spec
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - daemonsets
          - deployments
          - statefulsets
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - cronjobs
          - jobs
        scope: "*"
  validations:
    - expression: variables.podsHolds0
      message: "[node-name] nodeName bypasses the scheduler and every taint; remove it, or use nodeSelector: {kubernetes.io/hostname: <node>}"
      reason: Forbidden
    - expression: variables.podsHolds1
      message: "[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for"
      messageExpression: "'[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for' + (size(variables.pods_offering) > 0 ? '' : ': ' + (variables.pods_containers.filter(c, size(c.?resources.?limits.orValue({}).filter(r, r in variables.pods_asked && c.resources.limits[r] != '0').map(r, string(r))) > 0).map(c, 'container \"' + c.name + '\"' + ' asks for ' + c.?resources.?limits.orValue({}).filter(r, r in variables.pods_asked && c.resources.limits[r] != '0').map(r, string(r)).join(' and ')) + variables.pods_asked.filter(r, r.startsWith('gpu.') && !r.contains('/')).map(r, 'the pod claims ' + r)).join(', ') + (size(variables.pods_pools) == 0 ? '; this namespace holds no pool, so remove the request or ask the platform for a grant' : '; ask only for those of one pool: ' + variables.pods_pools.map(p, p[0] + ' has ' + (p[2] == '' ? 'no devices' : p[2].split(',').join(' and '))).join(', ')))"
      reason: Forbidden
    - expression: variables.podsHolds2
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: variables.podsHolds3 || !variables.podsHolds2
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: variables.podsHolds4
      message: "[pod-claim] this cluster hands out GPUs as resources, not claims; remove resourceClaims, or ask the platform for allowedDeviceClasses"
      reason: Forbidden
    - expression: variables.podsHolds5
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components, example.com/infra"
      reason: Forbidden
    - expression: variables.podsHolds6
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.pods_suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.pods_suggested[0][8])"
      reason: Forbidden
    - expression: variables.podsHolds7 || !variables.podsHolds6
      message: "[foreign-pool] under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; remove it, or ask the platform to declare those nodes as a pool and grant it"
      reason: Forbidden
    - expression: variables.podsHolds8
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must select a granted pool that can serve it' + (size(variables.pods_suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.pods_suggested[0][8])"
      reason: Forbidden
    - expression: variables.podsHolds9
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.pods_suggested) == 0 ? '' : ': set priorityClassName: ' + variables.pods_suggested[0][4])"
      reason: Forbidden
    - expression: variables.podsHolds10 || !variables.podsHolds9
      message: "[pool-priority-class] this priority class would count the pod against another pool's quota; remove priorityClassName, or use that of the pod's own pool"
      reason: Forbidden
    - expression: variables.podsHolds11
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.pods_tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pods_pinned + variables.pods_pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: variables.podsHolds12
      message: "[device-env] an environment variable selects devices outside the quota"
      messageExpression: "'[device-env] an environment variable selects devices outside the quota' + ': ' + variables.pods_selectingDevices.map(c, 'container \"' + c.name + '\"' + ' sets ' + c.env.filter(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))) .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to \"' + e.?value.orValue('') + '\"')).join(' and ')).join(', ') + '; remove it or set it to \"void\", and ask for GPUs under resources.limits'"
      reason: Forbidden
    - expression: variables.podsHolds13
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.pods_deviceAnnotations.join(', ')"
      reason: Forbidden
    - expression: variables.podsHolds14
      message: "[network-attachment] secondary networks bypass network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: variables.podsHolds15
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.pods_addressRequests.join(', ')"
      reason: Forbidden
    - expression: variables.podsHolds16 || !variables.podsHolds15
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.pods_addressRecords.join(', ')"
      reason: Forbidden
    - expression: variables.podsHolds17
      message: "[priority-class] a priority class can preempt neighbours; remove priorityClassName, or ask the platform to list it in allowedPriorityClasses (defaultPriorityClass, if the cluster set it)"
      reason: Forbidden
    - expression: variables.podsHolds18
      message: "[runtime-class] a runtime class can expose every GPU of a node"
      messageExpression: "'[runtime-class] a runtime class can expose every GPU of a node' + ': the pod names \"' + variables.final_runtimeClassName.?runtimeClassName.orValue('') + '\"; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses'"
      reason: Forbidden
    - expression: variables.podsHolds19
      message: "[anti-affinity] required anti-affinity against other namespaces keeps other tenants off their nodes; remove namespaces and namespaceSelector from the term, or name only this namespace"
      reason: Forbidden
    - expression: variables.podsHolds20
      message: "[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes"
      messageExpression: "'[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes' + ' (volume ' + variables.pods_fetched.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: variables.podsHolds21 || !variables.podsHolds20
      message: "[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers"
      messageExpression: "'[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers' + ' (volume ' + variables.pods_mounted.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: variables.podsHolds22
      message: "[probe-host] the kubelet would call another host from the node's network"
      messageExpression: "'[probe-host] the kubelet would call another host from the node\\'s network' + ': ' + variables.pods_callingHosts.map(c, 'container \"' + c.name + '\"' + ' names \"' + [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].filter(h, h.hasValue()) .map(h, string(h.value().?httpGet.?host.orValue(h.value().?tcpSocket.?host.orValue('')))).filter(host, host != '')[0] + '\"').join(', ') + '; remove host from every probe and lifecycle hook'"
      reason: Forbidden
    - expression: variables.podsHolds23
      message: "[drain] a drain leaves a DaemonSet's pods running, with their devices; use a Deployment, or ask the platform for DAEMON_SET in allowedDrainBlockers"
      reason: Forbidden
    - expression: variables.podsHolds24 || !variables.podsHolds23
      message: "[drain] this pod could take the devices of a node that is being drained; remove its toleration of node.kubernetes.io/unschedulable, or ask the platform for CORDON_TOLERATION in allowedDrainBlockers"
      reason: Forbidden
    - expression: variables.podsHolds25 || !variables.podsHolds23 || !variables.podsHolds24
      message: "[drain] a drain waits until the pod stops; set terminationGracePeriodSeconds to at most 21600, or ask the platform for LONG_GRACE_PERIOD in allowedDrainBlockers"
      reason: Forbidden
    - expression: variables.baselineHolds0
      message: "[baseline] Pod Security's baseline applies here: remove hostNetwork, hostPID and hostIPC"
      reason: Forbidden
    - expression: variables.baselineHolds1
      message: "[baseline] Pod Security's baseline applies here: remove privileged: true"
      reason: Forbidden
    - expression: variables.baselineHolds2
      message: "[baseline] Pod Security's baseline applies here: under capabilities.add keep only the default ones and the tenant's allowedCapabilities"
      reason: Forbidden
    - expression: variables.baselineHolds3
      message: "[baseline] Pod Security's baseline applies here: remove hostPath volumes"
      reason: Forbidden
    - expression: variables.baselineHolds4
      message: "[baseline] Pod Security's baseline applies here: remove hostPort"
      reason: Forbidden
    - expression: variables.baselineHolds5
      message: "[baseline] Pod Security's baseline applies here: set seccompProfile.type to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.baselineHolds6
      message: "[baseline] Pod Security's baseline applies here: set the AppArmor profile to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.baselineHolds7
      message: "[baseline] Pod Security's baseline applies here: remove user, role and any type but a container's from seLinuxOptions"
      reason: Forbidden
    - expression: variables.baselineHolds8
      message: "[baseline] Pod Security's baseline applies here: remove procMount"
      reason: Forbidden
    - expression: variables.baselineHolds9
      message: "[baseline] Pod Security's baseline applies here: remove the unsafe sysctls"
      reason: Forbidden
    - expression: variables.baselineHolds10
      message: "[baseline] Pod Security's baseline applies here: remove hostProcess: true"
      reason: Forbidden
    - expression: variables.baselineHolds11
      message: "[baseline] Pod Security's baseline applies here: remove host from probes and lifecycle hooks"
      reason: Forbidden
  variables:
    - expression: "request.resource.resource in ['cronjobs'] ? dyn(object).spec.jobTemplate : dyn(object)"
      name: owner
    - expression: "dyn({'metadata': dyn(variables.owner.spec.template.?metadata.orValue({})), 'spec': dyn(variables.owner.spec.template.spec)})"
      name: pod
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: created_pools
    - expression: variables.created_pools.filter(p, 'gpu-tenancy-pool-' + p[0] == string(variables.pod.spec.?runtimeClassName.orValue('')))
      name: routed
    - expression: "request.resource.resource in ['daemonsets'] ? dyn([]) : dyn(variables.pod.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([]))"
      name: ownTerms
    - expression: "[variables.routed.map(p, p[1]).join(',').split(',').filter(item, item != '').map(item, item.split('=')).filter(label, !(label[0] in variables.pod.spec.?nodeSelector.orValue({}))).map(label, dyn({'key': dyn(label[0]), 'operator': dyn('In'), 'values': dyn([label[1]])}))].map(added, size(added) == 0 ? dyn(variables.ownTerms) : dyn((size(variables.ownTerms) == 0 ? dyn([{}]) : dyn(variables.ownTerms)) .map(term, {'matchExpressions': term.?matchExpressions.orValue([]) + added})))[0]"
      name: createdTerms
    - expression: "[dyn(variables.pod.spec.?tolerations.orValue([])) + (request.resource.resource in ['daemonsets'] ? [dyn({'key': 'node.kubernetes.io/not-ready', 'operator': 'Exists', 'effect': 'NoExecute'}), dyn({'key': 'node.kubernetes.io/unreachable', 'operator': 'Exists', 'effect': 'NoExecute'}), dyn({'key': 'node.kubernetes.io/disk-pressure', 'operator': 'Exists', 'effect': 'NoSchedule'}), dyn({'key': 'node.kubernetes.io/memory-pressure', 'operator': 'Exists', 'effect': 'NoSchedule'}), dyn({'key': 'node.kubernetes.io/pid-pressure', 'operator': 'Exists', 'effect': 'NoSchedule'}), dyn({'key': 'node.kubernetes.io/unschedulable', 'operator': 'Exists', 'effect': 'NoSchedule'})] : []) + variables.routed.map(p, p[6]).join(',').split(',').filter(item, item != '').map(item, item.split('=')).map(taint, dyn({'key': taint[0], 'operator': 'Equal', 'value': taint[1], 'effect': taint[2]}))].map(held, held == [] ? dyn({}) : dyn({'tolerations': held}))[0]"
      name: created_tolerations
    - expression: variables.createdTerms
      name: finalTerms
    - expression: variables.created_tolerations
      name: final_tolerations
    - expression: variables.pod.spec
      name: final_priorityClassName
    - expression: variables.pod.spec
      name: final_runtimeClassName
    - expression: variables.pod.spec
      name: final_schedulingGates
    - expression: string(dyn(namespaceObject).?metadata.?labels[?'gpu-tenancy/baseline'].orValue('')) != 'deny'
      name: outsideBaseline
    - expression: dyn(variables.pod.spec)
      name: pods_spec
    - expression: variables.pods_spec.containers + variables.pods_spec.?initContainers.orValue([])
      name: pods_containers
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: pods_tokens
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: pods_pools
    - expression: variables.pods_containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/') || r in ['rdma/hca']) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: pods_asked
    - expression: variables.pods_pools.filter(p, variables.pods_asked.all(r, r in p[2].split(',')))
      name: pods_offering
    - expression: variables.pods_spec.?nodeSelector.orValue({})
      name: pods_selector
    - expression: variables.finalTerms
      name: pods_terms
    - expression: variables.pods_pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.pods_selector && variables.pods_selector[label[0]] == label[1]) || (size(variables.pods_terms) > 0 && variables.pods_terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: pods_pinned
    - expression: variables.pods_pinned.filter(p, variables.pods_asked.all(r, r in p[2].split(','))) + variables.pods_offering.filter(p, size(variables.pods_asked) == 0 && ('home=' + p[0] in variables.pods_tokens)) + variables.pods_offering.filter(p, (p[3] == '' || variables.pods_containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      name: pods_suggested
    - expression: has(variables.final_schedulingGates.schedulingGates)
      name: pods_gated
    - expression: "!variables.pods_gated"
      name: pods_judgePlacement
    - expression: variables.final_tolerations.?tolerations.orValue([])
      name: pods_newTolerations
    - expression: variables.pods_containers
      name: pods_newContainers
    - expression: dyn(variables.pod.metadata).?annotations.orValue({}).map(key, key)
      name: pods_newAnnotations
    - expression: "variables.pods_newContainers.filter(c, has(c.env) && c.env.exists(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))))"
      name: pods_selectingDevices
    - expression: variables.pods_newAnnotations.filter(key, key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') && !('annotation=' + key in variables.pods_tokens))
      name: pods_deviceAnnotations
    - expression: variables.pods_newAnnotations.filter(key, key.matches('^cni\\.projectcalico\\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$|^(ipam\\.cilium\\.io|ipam\\.antrea\\.io|ipam\\.spidernet\\.io)[/]|^(cni\\.cilium\\.io[/]mac-address|config\\.cilium\\.io[/]disable-source-ip-verification|k8s\\.ovn\\.org[/]routing-namespaces)$|\\.kubernetes\\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$') && !('network-annotation=' + key in variables.pods_tokens))
      name: pods_addressRequests
    - expression: variables.pods_newAnnotations.filter(key, key.matches('^(cni\\.projectcalico\\.org[/]podIPs?|k8s\\.ovn\\.org[/]pod-networks|vpc\\.amazonaws\\.com[/]pod-eni)$|\\.kubernetes\\.io[/](ip_address|mac_address|logical_switch)$') && !('network-annotation=' + key in variables.pods_tokens))
      name: pods_addressRecords
    - expression: variables.pods_spec.?volumes.orValue([]).filter(v, v.exists(source, source in ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume'] && !('volume=' + source in variables.pods_tokens)))
      name: pods_fetched
    - expression: variables.pods_spec.?volumes.orValue([]) .filter(v, has(v.csi) && !(v.csi.driver in ['csi.cert-manager.io', 'csi.oneagent.dynatrace.com', 'csi.sharedresource.openshift.io', 'csi.spiffe.io', 'csi.vso.hashicorp.com', 'gcsfuse.csi.storage.gke.io', 'k8s.csi.datadoghq.com', 'secrets-store-gke.csi.k8s.io', 'secrets-store.csi.k8s.io', 'spiffe.csi.cert-manager.io', 'workloadcertificates.security.cloud.google.com']) && !('csi-driver=' + v.csi.driver in variables.pods_tokens))
      name: pods_mounted
    - expression: variables.pods_containers.filter(c, ![c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      name: pods_callingHosts
    - expression: dyn((!has(variables.pods_spec.nodeName))) == true
      name: podsHolds0
    - expression: dyn((size(variables.pods_asked) == 0 || size(variables.pods_offering) > 0)) == true
      name: podsHolds1
    - expression: dyn((size(variables.pods_asked) == 0 || size(variables.pods_offering) == 0 || variables.pods_offering.exists(p, (p[3] == '' || variables.pods_containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1'])))))) == true
      name: podsHolds2
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (!variables.pods_judgePlacement || variables.pods_pinned.all(p, (p[3] == '' || variables.pods_containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1'])))))) == true
      name: podsHolds3
    - expression: dyn((!has(variables.pods_spec.resourceClaims) || size(variables.pods_tokens.filter(token, token.startsWith('device-class=')).map(token, token.substring(13))) > 0)) == true
      name: podsHolds4
    - expression: "dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (variables.pods_newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components', 'example.com/infra']) || (variables.pods_gated ? variables.pods_pools : variables.pods_pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '='))))))) == true"
      name: podsHolds5
    - expression: dyn((variables.pods_newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pods_pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.pods_judgePlacement || !('gpu-tenancy/pool' in variables.pods_selector) || variables.pods_pools.exists(p, p[0] == variables.pods_selector['gpu-tenancy/pool'])))) == true
      name: podsHolds6
    - expression: dyn((variables.pods_newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != 'gpu-tenancy/pool').all(t, t.?operator.orValue('Equal') == 'Equal' && variables.pods_pools.exists(p, p[0] == t.?value.orValue('')) || variables.pods_pools.exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))) == true
      name: podsHolds7
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || ((!variables.pods_judgePlacement || (size(variables.pods_asked) == 0 && !('confined' in variables.pods_tokens)) || variables.pods_pinned.exists(p, variables.pods_asked.all(r, r in p[2].split(',')))))) == true
      name: podsHolds8
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (!variables.pods_judgePlacement || size(variables.pods_asked) == 0 || variables.pods_pinned.all(p, p[4] in ['', string(variables.final_priorityClassName.?priorityClassName.orValue(''))]))) == true
      name: podsHolds9
    - expression: "dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (!variables.pods_judgePlacement || size(variables.pods_asked) == 0 || !variables.final_priorityClassName.?priorityClassName.orValue('').startsWith('gpu-tenancy-pool-') || variables.pods_pinned.all(p, (p[0] == 'spare-with-a-name-too-long-for-the-label-of-a-priority-class' ? 'gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf' : 'gpu-tenancy-pool-' + p[0]) == variables.final_priorityClassName.priorityClassName))) == true"
      name: podsHolds10
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || ((!variables.pods_judgePlacement || variables.pods_tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.final_runtimeClassName.?runtimeClassName.orValue('')))) && variables.pods_pools.all(p, p[5] in ['', string(variables.final_runtimeClassName.?runtimeClassName.orValue(''))] || !((variables.pods_judgePlacement && p in variables.pods_pinned) || variables.pods_newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0]))))) == true
      name: podsHolds11
    - expression: dyn((size(variables.pods_selectingDevices) == 0)) == true
      name: podsHolds12
    - expression: dyn((size(variables.pods_deviceAnnotations) == 0)) == true
      name: podsHolds13
    - expression: "dyn((variables.pods_newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? variables.pod.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.pods_tokens))) : key != 'networking.gke.io/interfaces' || [variables.pod.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.pods_tokens)))))) == true"
      name: podsHolds14
    - expression: dyn((size(variables.pods_addressRequests) == 0 || false)) == true
      name: podsHolds15
    - expression: dyn((size(variables.pods_addressRecords) == 0 || false)) == true
      name: podsHolds16
    - expression: "dyn((!has(variables.final_priorityClassName.priorityClassName) || variables.final_priorityClassName.priorityClassName in ['low', 'normal'] || ('priority-class=' + variables.final_priorityClassName.priorityClassName in variables.pods_tokens) || variables.pods_pools.exists(p, (p[0] == 'spare-with-a-name-too-long-for-the-label-of-a-priority-class' ? 'gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf' : 'gpu-tenancy-pool-' + p[0]) == variables.final_priorityClassName.priorityClassName))) == true"
      name: podsHolds17
    - expression: dyn((!has(variables.final_runtimeClassName.runtimeClassName) || variables.final_runtimeClassName.runtimeClassName in ['gvisor', 'nvidia'] || ('runtime-class=' + variables.final_runtimeClassName.runtimeClassName in variables.pods_tokens))) == true
      name: podsHolds18
    - expression: dyn((variables.pods_spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) .all(term, (!has(term.namespaceSelector) || term.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') == request.namespace || term.namespaceSelector.?matchExpressions.orValue([]).exists(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In' && e.?values.orValue([]).all(name, name == request.namespace))) && term.?namespaces.orValue([]).all(name, name == request.namespace)))) == true
      name: podsHolds19
    - expression: dyn((size(variables.pods_fetched) == 0)) == true
      name: podsHolds20
    - expression: dyn((size(variables.pods_mounted) == 0)) == true
      name: podsHolds21
    - expression: dyn((size(variables.pods_callingHosts) == 0)) == true
      name: podsHolds22
    - expression: dyn((size(variables.pods_asked) == 0 || !(request.resource.resource in ['daemonsets']) || (dyn(null) != null && dyn(dyn(null).metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')) || ('drain=' + 'DAEMON_SET' in variables.pods_tokens))) == true
      name: podsHolds23
    - expression: dyn((size(variables.pods_asked) == 0 || variables.pods_newTolerations.all(t, t.?key.orValue('') != 'node.kubernetes.io/unschedulable') || ('drain=' + 'CORDON_TOLERATION' in variables.pods_tokens) || (('drain=' + 'DAEMON_SET' in variables.pods_tokens) && (request.resource.resource in ['daemonsets'])))) == true
      name: podsHolds24
    - expression: dyn((size(variables.pods_asked) == 0 || variables.pods_spec.?terminationGracePeriodSeconds.orValue(0) <= 21600 || ('drain=' + 'LONG_GRACE_PERIOD' in variables.pods_tokens))) == true
      name: podsHolds25
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: baseline_tokens
    - expression: dyn(variables.pod.spec)
      name: baseline_spec
    - expression: dyn(variables.pod.metadata).?annotations.orValue({})
      name: baseline_annotations
    - expression: variables.baseline_spec.containers + variables.baseline_spec.?initContainers.orValue([]) + variables.baseline_spec.?ephemeralContainers.orValue([])
      name: baseline_containers
    - expression: ([variables.baseline_spec] + variables.baseline_containers).map(holder, holder.?securityContext.orValue({}))
      name: baseline_contexts
    - expression: dyn(variables.outsideBaseline || (![variables.baseline_spec.?hostNetwork, variables.baseline_spec.?hostPID, variables.baseline_spec.?hostIPC].exists(on, on.orValue(false)))) == true
      name: baselineHolds0
    - expression: dyn(variables.outsideBaseline || (!variables.baseline_contexts.exists(s, s.?privileged.orValue(false)))) == true
      name: baselineHolds1
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?capabilities.?add.orValue([]).all(name, name in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'] || ('capability=' + name in variables.baseline_tokens))))) == true
      name: baselineHolds2
    - expression: dyn(variables.outsideBaseline || (!variables.baseline_spec.?volumes.orValue([]).exists(v, has(v.hostPath)))) == true
      name: baselineHolds3
    - expression: dyn(variables.outsideBaseline || (variables.baseline_containers.all(c, c.?ports.orValue([]).all(port, port.?hostPort.orValue(0) == 0)))) == true
      name: baselineHolds4
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?seccompProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']))) == true
      name: baselineHolds5
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?appArmorProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']) && variables.baseline_annotations.all(key, !key.startsWith('container.apparmor.security.beta.kubernetes.io/') || variables.baseline_annotations[key] in ['', 'runtime/default'] || variables.baseline_annotations[key].startsWith('localhost/')))) == true
      name: baselineHolds6
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, !has(s.seLinuxOptions) || (!has(s.seLinuxOptions.user) && !has(s.seLinuxOptions.role) && s.seLinuxOptions.?type.orValue('') in ['', 'container_init_t', 'container_kvm_t', 'container_t', 'container_engine_t'])))) == true
      name: baselineHolds7
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?procMount.orValue('Default') == 'Default'))) == true
      name: baselineHolds8
    - expression: dyn(variables.outsideBaseline || (variables.baseline_spec.?securityContext.?sysctls.orValue([]).all(s, s.name in ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies', 'net.ipv4.ip_local_reserved_ports', 'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_keepalive_time', 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem']))) == true
      name: baselineHolds9
    - expression: dyn(variables.outsideBaseline || (!variables.baseline_contexts.exists(s, s.?windowsOptions.?hostProcess.orValue(false)))) == true
      name: baselineHolds10
    - expression: dyn(variables.outsideBaseline || (variables.baseline_containers.all(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue()))))) == true
      name: baselineHolds11
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 037bf96e50474bc7
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-tenant-labels
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || !('gpu-tenancy/tenant' in dyn(oldObject.metadata).?labels.orValue({}))
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - namespaces
          - namespaces/status
          - namespaces/finalize
        scope: "*"
  validations:
    - expression: authorizer.group('').resource('namespaces').check('patch').allowed() || authorizer.group('').resource('namespaces').check('update').allowed()
      message: "[tenant-label] the label gpu-tenancy/tenant lets a namespace's pods onto the pools; remove it, or ask the platform to declare the namespace"
      reason: Forbidden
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
    gpu-tenancy/digest: 563e1ead85c2ee51
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-inactive-namespaces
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
  policyName: gpu-tenancy-inactive-namespaces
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
    gpu-tenancy/digest: e2e31e2fced392cc
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-new-claims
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
  policyName: gpu-tenancy-new-claims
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
    gpu-tenancy/digest: f85c1eb90cf9070e
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-own-objects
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
  policyName: gpu-tenancy-own-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 6a820fe2760b4d8e
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-deletions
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
  policyName: gpu-tenancy-pod-deletions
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
    gpu-tenancy/digest: ef0ce7cfdf8f84bb
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-templates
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
  policyName: gpu-tenancy-templates
  validationActions:
    - Warn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: aeb48f9a198a1b1e
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-tenant-labels
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
  policyName: gpu-tenancy-tenant-labels
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: b540643448c392d4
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
            - burn-in
            - kube-system
            - nvidia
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
    gpu-tenancy/digest: 8ee4fe7a082f535a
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
            - burn-in
            - kube-system
            - nvidia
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
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      cidr|10.0.0.53/32||TCP-5353-5353,UDP-5353-5353|4:00001010000000000000000000110101|
      cidr|10.96.0.10/32||TCP-53-53,UDP-53-53|4:00001010011000000000000000001010|
      cidr|169.254.20.10/32||TCP-53-53,UDP-53-53|4:10101001111111100001010000001010|
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
      namespace|kube-system|k8s-app=node-local-dns|TCP-53-53,UDP-53-53||
      namespace|search||TCP-8443-8443||
    gpu-tenancy/pools: |-
      dev|gpu-tenancy/pool=dev|nvidia.com/gpu.shared|nvidia.com/gpu.shared|||gpu-tenancy/pool=dev=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"dev"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"dev","effect":"NoSchedule"}]}
      inference|gpu-tenancy/pool=inference|nvidia.com/gpu,nvidia.com/mig-1g.10gb||||gpu-tenancy/pool=inference=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"inference"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"inference","effect":"NoSchedule"}]}
    gpu-tenancy/rules: |-
      runtime-class=gpu-tenancy-pool-dev
      runtime-class=gpu-tenancy-pool-inference
      node-ports
      no-delegation
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: ads
    kubernetes.io/metadata.name: ads
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: ads
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      cidr|10.0.0.53/32||TCP-5353-5353,UDP-5353-5353|4:00001010000000000000000000110101|
      cidr|10.96.0.10/32||TCP-53-53,UDP-53-53|4:00001010011000000000000000001010|
      cidr|169.254.20.10/32||TCP-53-53,UDP-53-53|4:10101001111111100001010000001010|
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
      namespace|kube-system|k8s-app=node-local-dns|TCP-53-53,UDP-53-53||
    gpu-tenancy/pools: fraud|gpu-tenancy/pool=fraud|nvidia.com/pgpu|||kata-qemu-nvidia-gpu|gpu-tenancy/pool=fraud=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"fraud"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"fraud","effect":"NoSchedule"}],"runtimeClassName":"kata-qemu-nvidia-gpu"}
    gpu-tenancy/rules: |-
      confined
      home=fraud
      sandbox=kata-qemu-nvidia-gpu
      runtime-class=kata-qemu-nvidia-gpu
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: fraud
    kubernetes.io/metadata.name: fraud
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: fraud
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|lab-dev||||
      cidr|10.0.0.1/32||TCP-443-443,TCP-6443-6443|4:00001010000000000000000000000001|
      cidr|10.0.0.53/32||TCP-5353-5353,UDP-5353-5353|4:00001010000000000000000000110101|
      cidr|10.9.0.0/16|||4:0000101000001001|
      cidr|10.96.0.10/32||TCP-53-53,UDP-53-53|4:00001010011000000000000000001010|
      cidr|169.254.20.10/32||TCP-53-53,UDP-53-53|4:10101001111111100001010000001010|
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
      namespace|kube-system|k8s-app=node-local-dns|TCP-53-53,UDP-53-53||
      namespace|linkerd||TCP-8080-8080,TCP-8086-8086,TCP-8090-8090||
    gpu-tenancy/ingress: |-
      namespace|lab-dev||||
      cidr|10.8.0.0/16|10.8.1.0/24|UDP-4791-4792|4:0000101000001000|4:000010100000100000000001
      namespace|ray-system|app.kubernetes.io/name=kuberay-operator|||
    gpu-tenancy/pools: training|gpu-tenancy/pool=training|nvidia.com/gpu,rdma/hca||||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}]}
    gpu-tenancy/rules: |-
      priority-class=high
      runtime-class=kata
      runtime-class=gpu-tenancy-pool-training
      capability=IPC_LOCK
      capability=NET_RAW
      device-class=nic.example.com
      attachment=fabric/rdma
      volume=nfs
      annotation=io.katacontainers.config.hypervisor.default_memory
      load-balancers
      external-ip=192.0.2.1
      csi-driver=nfs.csi.k8s.io
      network-annotation=cni.projectcalico.org/ipv4pools
      drain=CORDON_TOLERATION
      drain=DAEMON_SET
      drain=LONG_GRACE_PERIOD
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/baseline: deny
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: lab
    kubernetes.io/metadata.name: lab
    pod-security.kubernetes.io/enforce: privileged
  name: lab
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|lab||||
      cidr|10.0.0.1/32||TCP-443-443,TCP-6443-6443|4:00001010000000000000000000000001|
      cidr|10.0.0.53/32||TCP-5353-5353,UDP-5353-5353|4:00001010000000000000000000110101|
      cidr|10.9.0.0/16|||4:0000101000001001|
      cidr|10.96.0.10/32||TCP-53-53,UDP-53-53|4:00001010011000000000000000001010|
      cidr|169.254.20.10/32||TCP-53-53,UDP-53-53|4:10101001111111100001010000001010|
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
      namespace|kube-system|k8s-app=node-local-dns|TCP-53-53,UDP-53-53||
      namespace|linkerd||TCP-8080-8080,TCP-8086-8086,TCP-8090-8090||
    gpu-tenancy/ingress: |-
      namespace|lab||||
      cidr|10.8.0.0/16|10.8.1.0/24|UDP-4791-4792|4:0000101000001000|4:000010100000100000000001
      namespace|ray-system|app.kubernetes.io/name=kuberay-operator|||
    gpu-tenancy/pools: training|gpu-tenancy/pool=training|nvidia.com/gpu||||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}]}
    gpu-tenancy/rules: |-
      priority-class=high
      runtime-class=kata
      runtime-class=gpu-tenancy-pool-training
      capability=IPC_LOCK
      capability=NET_RAW
      device-class=nic.example.com
      attachment=fabric/rdma
      volume=nfs
      annotation=io.katacontainers.config.hypervisor.default_memory
      load-balancers
      external-ip=192.0.2.1
      csi-driver=nfs.csi.k8s.io
      network-annotation=cni.projectcalico.org/ipv4pools
      drain=CORDON_TOLERATION
      drain=DAEMON_SET
      drain=LONG_GRACE_PERIOD
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/baseline: deny
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: lab
    kubernetes.io/metadata.name: lab-dev
    pod-security.kubernetes.io/enforce: privileged
  name: lab-dev
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    example.com/name: Search
    gpu-tenancy/egress: |-
      cidr|0.0.0.0/0|10.0.0.0/8,100.64.0.0/10,168.63.129.16/32,169.254.0.0/16,172.16.0.0/12,192.168.0.0/16,198.18.0.0/15,240.0.0.0/4,203.0.113.0/24|TCP-443-443,UDP-443-443|4:|4:00001010,4:0110010001,4:10101000001111111000000100010000,4:1010100111111110,4:101011000001,4:1100000010101000,4:110001100001001,4:1111,4:110010110000000001110001
      cidr|10.0.0.53/32||TCP-5353-5353,UDP-5353-5353|4:00001010000000000000000000110101|
      cidr|10.96.0.10/32||TCP-53-53,UDP-53-53|4:00001010011000000000000000001010|
      cidr|169.254.20.10/32||TCP-53-53,UDP-53-53|4:10101001111111100001010000001010|
      cidr|::/0|fc00::/7,fe80::/10|TCP-443-443,UDP-443-443|6:|6:1111110,6:1111111010
      namespace|istio-system|app=istiod|TCP-15012-15012||
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
      namespace|kube-system|k8s-app=node-local-dns|TCP-53-53,UDP-53-53||
    gpu-tenancy/ingress: |-
      namespace|ads||TCP-8443-8443||
      namespace|ingress|app=gateway|TCP-8000-8010||
    gpu-tenancy/pools: |-
      training|gpu-tenancy/pool=training|nvidia.com/gpu,rdma/hca||||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}]}
      dev|gpu-tenancy/pool=dev|nvidia.com/gpu.shared|nvidia.com/gpu.shared|||gpu-tenancy/pool=dev=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"dev"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"dev","effect":"NoSchedule"}]}
      spare-with-a-name-too-long-for-the-label-of-a-priority-class|gpu-tenancy/pool=spare-with-a-name-too-long-for-the-label-of-a-priority-class|nvidia.com/gpu||gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf||gpu-tenancy/pool=spare-with-a-name-too-long-for-the-label-of-a-priority-class=NoSchedule,example.com/spot==PreferNoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"spare-with-a-name-too-long-for-the-label-of-a-priority-class"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"spare-with-a-name-too-long-for-the-label-of-a-priority-class","effect":"NoSchedule"},{"key":"example.com/spot","operator":"Equal","effect":"PreferNoSchedule"}],"priorityClassName":"gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf"}
    gpu-tenancy/rules: |-
      runtime-class=gpu-tenancy-pool-training
      runtime-class=gpu-tenancy-pool-dev
      runtime-class=gpu-tenancy-pool-spare-with-a-name-too-long-for-the-label-of-a-priority-class
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: search
    istio-injection: enabled
    kubernetes.io/metadata.name: search
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: search
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-options: PruneLast=true
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: search
  name: search.spare-with-a-name-too-long-for-the-label-of-a-priority-class
  namespace: search
spec:
  hard:
    requests.nvidia.com/gpu: "2"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-options: PruneLast=true
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: search
  name: search.training
  namespace: search
spec:
  hard:
    requests.nvidia.com/gpu: "2"
    requests.rdma/hca: "1"
  scopeSelector:
    matchExpressions:
      - operator: NotIn
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-debug
rules:
  - apiGroups:
      - ""
    resources:
      - pods/ephemeralcontainers
      - pods/resize
    verbs:
      - get
      - patch
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-mark
rules:
  - apiGroups:
      - gpu-tenancy
    resources:
      - marks
    verbs:
      - get
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-dcgm-metrics
  namespace: nvidia
data:
  dcgm-metrics.csv: |
    DCGM_EXP_XID_ERRORS_COUNT, gauge, DCGM field DCGM_EXP_XID_ERRORS_COUNT.
    DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS, counter, DCGM field DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS.
    DCGM_FI_DEV_DEC_UTIL, gauge, DCGM field DCGM_FI_DEV_DEC_UTIL.
    DCGM_FI_DEV_ECC_DBE_VOL_TOTAL, counter, DCGM field DCGM_FI_DEV_ECC_DBE_VOL_TOTAL.
    DCGM_FI_DEV_ECC_SBE_VOL_TOTAL, counter, DCGM field DCGM_FI_DEV_ECC_SBE_VOL_TOTAL.
    DCGM_FI_DEV_ENC_UTIL, gauge, DCGM field DCGM_FI_DEV_ENC_UTIL.
    DCGM_FI_DEV_FAN_SPEED, gauge, DCGM field DCGM_FI_DEV_FAN_SPEED.
    DCGM_FI_DEV_FB_FREE, gauge, DCGM field DCGM_FI_DEV_FB_FREE.
    DCGM_FI_DEV_FB_RESERVED, gauge, DCGM field DCGM_FI_DEV_FB_RESERVED.
    DCGM_FI_DEV_FB_USED, gauge, DCGM field DCGM_FI_DEV_FB_USED.
    DCGM_FI_DEV_GPU_TEMP, gauge, DCGM field DCGM_FI_DEV_GPU_TEMP.
    DCGM_FI_DEV_GPU_UTIL, gauge, DCGM field DCGM_FI_DEV_GPU_UTIL.
    DCGM_FI_DEV_MEMORY_TEMP, gauge, DCGM field DCGM_FI_DEV_MEMORY_TEMP.
    DCGM_FI_DEV_MEM_CLOCK, gauge, DCGM field DCGM_FI_DEV_MEM_CLOCK.
    DCGM_FI_DEV_MEM_COPY_UTIL, gauge, DCGM field DCGM_FI_DEV_MEM_COPY_UTIL.
    DCGM_FI_DEV_NVLINK_BANDWIDTH_TOTAL, counter, DCGM field DCGM_FI_DEV_NVLINK_BANDWIDTH_TOTAL.
    DCGM_FI_DEV_PCIE_REPLAY_COUNTER, counter, DCGM field DCGM_FI_DEV_PCIE_REPLAY_COUNTER.
    DCGM_FI_DEV_POWER_USAGE, gauge, DCGM field DCGM_FI_DEV_POWER_USAGE.
    DCGM_FI_DEV_ROW_REMAP_FAILURE, gauge, DCGM field DCGM_FI_DEV_ROW_REMAP_FAILURE.
    DCGM_FI_DEV_SM_CLOCK, gauge, DCGM field DCGM_FI_DEV_SM_CLOCK.
    DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION, counter, DCGM field DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION.
    DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS, counter, DCGM field DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS.
    DCGM_FI_DEV_VGPU_LICENSE_STATUS, gauge, DCGM field DCGM_FI_DEV_VGPU_LICENSE_STATUS.
    DCGM_FI_DEV_XID_ERRORS, gauge, DCGM field DCGM_FI_DEV_XID_ERRORS.
    DCGM_FI_DRIVER_VERSION, label, DCGM field DCGM_FI_DRIVER_VERSION.
    DCGM_FI_PROF_DRAM_ACTIVE, gauge, DCGM field DCGM_FI_PROF_DRAM_ACTIVE.
    DCGM_FI_PROF_GR_ENGINE_ACTIVE, gauge, DCGM field DCGM_FI_PROF_GR_ENGINE_ACTIVE.
    DCGM_FI_PROF_PCIE_RX_BYTES, gauge, DCGM field DCGM_FI_PROF_PCIE_RX_BYTES.
    DCGM_FI_PROF_PCIE_TX_BYTES, gauge, DCGM field DCGM_FI_PROF_PCIE_TX_BYTES.
    DCGM_FI_PROF_PIPE_TENSOR_ACTIVE, gauge, DCGM field DCGM_FI_PROF_PIPE_TENSOR_ACTIVE.
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-device-plugin
  namespace: nvidia
data:
  legacy: |
    version: v1
  mig-0e2c8f0449: |
    flags:
      migStrategy: mixed
    version: v1
  mps-x2-4c47bfb646: |
    flags:
      migStrategy: none
    sharing:
      mps:
        failRequestsGreaterThanOne: true
        renameByDefault: false
        resources:
          - name: nvidia.com/gpu
            replicas: 2
    version: v1
  time-sliced-x4-e5d1b3a70f: |
    flags:
      migStrategy: none
    sharing:
      timeSlicing:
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
  namespace: nvidia
data:
  config.yaml: |
    mig-configs:
      all-disabled:
        - devices: all
          mig-enabled: false
      layout-5c67515195:
        - devices:
            - 0
          mig-devices:
            3g.40gb: 2
          mig-enabled: true
        - devices:
            - 1
          mig-enabled: false
      layout-a8b878065f:
        - devices: all
          mig-devices:
            7g.80gb: 1
          mig-enabled: true
      layout-e33168b317:
        - devices:
            - 0
          mig-devices:
            1g.10gb: 3
            3g.40gb: 1
          mig-enabled: true
        - devices:
            - 1
          mig-enabled: false
      legacy:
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
    gpu-tenancy/record: cluster
    gpu-tenancy/stage: guards
  name: gpu-tenancy-cluster
  namespace: platform
data:
  record.json: '{"formatVersion":1,"spec":{"name":"fleet","writtenBy":"0.2.0","kubernetesVersion":"1.34","region":"eu","gpuStack":"OPERATOR","allocation":"DEVICE_PLUGIN","operatorNamespace":"nvidia","recordNamespace":"platform","operator":{"operator":{"version":"v26.7.0","digest":"sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"},"driver":{"version":"580.173.02"},"toolkit":{"version":"v1.19.1"},"driverPreinstalled":false,"toolkitPreinstalled":false,"rebootForMig":true,"cdi":true,"extraPluginConfigs":{"legacy":{"version":"v1"}},"extraMigConfigs":{"legacy":[{"devices":"all","mig-enabled":false}]}},"openShift":false,"nodeLabelPrefix":"gpu-tenancy","nodeTaintPrefix":"gpu-tenancy","enforcement":"DENY","mutation":false,"poolRuntimeHandler":"runc","systemNamespaces":["burn-in","kube-system","nvidia"],"reservedTaints":["example.com/infra"],"defaultPriorityClass":"normal","priorityClasses":["low"],"runtimeClasses":["gvisor"],"dns":[{"peer":{"kind":"cidr","cidr":"10.0.0.53/32","except":[]},"ports":[{"protocol":"TCP","port":5353},{"protocol":"UDP","port":5353}]},{"peer":{"kind":"cidr","cidr":"10.96.0.10/32","except":[]},"ports":[{"protocol":"TCP","port":53},{"protocol":"UDP","port":53}]},{"peer":{"kind":"cidr","cidr":"169.254.20.10/32","except":[]},"ports":[{"protocol":"TCP","port":53},{"protocol":"UDP","port":53}]},{"peer":{"kind":"namespace","name":"kube-system","podLabels":{"k8s-app":"kube-dns"}},"ports":[{"protocol":"TCP","port":53},{"protocol":"UDP","port":53}]},{"peer":{"kind":"namespace","name":"kube-system","podLabels":{"k8s-app":"node-local-dns"}},"ports":[{"protocol":"TCP","port":53},{"protocol":"UDP","port":53}]}],"monitoring":{"namespace":"monitoring","runbookUrl":"https://example.com/runbooks","disabledAlerts":["GpuReservedIdle"],"idleMinutes":60,"residueMib":512,"refusalBurst":5}},"status":{"isolation":"enforced","toolkitHardening":"set"}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-dev
  namespace: platform
data:
  record.json: '{"formatVersion":1,"spec":{"name":"dev","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"time-sliced","replicas":4},"retained":[{"kind":"mps","replicas":2,"unrenamed":true}],"nodes":{"kind":"provisioned","count":1}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-fraud
  namespace: platform
data:
  record.json: '{"formatVersion":1,"spec":{"name":"fraud","gpu":{"name":"A100-80GB","memoryGb":80,"productLabels":["NVIDIA-A100-SXM4-80GB","NVIDIA-A100-80GB-PCIe"],"mpsMaxReplicas":48,"mig":{"computeSlices":7,"memorySlices":8,"profiles":[{"name":"1g.10gb","computeSlices":1,"memorySlices":1,"maxInstances":7},{"name":"1g.10gb+me","computeSlices":1,"memorySlices":1,"maxInstances":1},{"name":"1g.20gb","computeSlices":1,"memorySlices":2,"maxInstances":4},{"name":"2g.20gb","computeSlices":2,"memorySlices":2,"maxInstances":3},{"name":"3g.40gb","computeSlices":3,"memorySlices":4,"maxInstances":2},{"name":"4g.40gb","computeSlices":4,"memorySlices":4,"maxInstances":1},{"name":"7g.80gb","computeSlices":7,"memorySlices":8,"maxInstances":1}]}},"gpusPerNode":2,"division":{"kind":"whole"},"nodes":{"kind":"named","names":["vm-1"]},"sandboxRuntimeClass":"kata-qemu-nvidia-gpu","owner":"fraud"}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-inference
  namespace: platform
data:
  record.json: '{"formatVersion":1,"spec":{"name":"inference","gpu":{"name":"A100-80GB","memoryGb":80,"productLabels":["NVIDIA-A100-SXM4-80GB","NVIDIA-A100-80GB-PCIe"],"mpsMaxReplicas":48,"mig":{"computeSlices":7,"memorySlices":8,"profiles":[{"name":"1g.10gb","computeSlices":1,"memorySlices":1,"maxInstances":7},{"name":"1g.10gb+me","computeSlices":1,"memorySlices":1,"maxInstances":1},{"name":"1g.20gb","computeSlices":1,"memorySlices":2,"maxInstances":4},{"name":"2g.20gb","computeSlices":2,"memorySlices":2,"maxInstances":3},{"name":"3g.40gb","computeSlices":3,"memorySlices":4,"maxInstances":2},{"name":"4g.40gb","computeSlices":4,"memorySlices":4,"maxInstances":1},{"name":"7g.80gb","computeSlices":7,"memorySlices":8,"maxInstances":1}]}},"gpusPerNode":2,"division":{"kind":"mig","layouts":[{"1g.10gb":3,"3g.40gb":1},{}]},"retained":[{"kind":"mig","layouts":[{"3g.40gb":2},{}]},{"kind":"mig","layouts":[{"7g.80gb":1}]}],"nodes":{"kind":"named","names":["a100-1"]}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-spare-with-a-name-too-long-for-the-label-of-a-priority-class
  namespace: platform
data:
  record.json: '{"formatVersion":1,"spec":{"name":"spare-with-a-name-too-long-for-the-label-of-a-priority-class","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"whole"},"nodes":{"kind":"manifests","names":["spare-1"]},"extraLabels":{"example.com/rack":"b"},"extraTaints":[{"key":"example.com/spot","value":"","effect":"PreferNoSchedule"}]}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
  namespace: platform
data:
  record.json: '{"formatVersion":1,"spec":{"name":"training","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"whole"},"nodes":{"kind":"named","names":["l4-1","l4-2"]},"extraResources":{"rdma/hca":2}}}'
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-fraud
spec:
  rules:
    - labels:
        gpu-tenancy/pool: fraud
        nvidia.com/gpu.workload.config: vm-passthrough
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - vm-1
      name: gpu-tenancy-pool-fraud
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: fraud
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-inference
spec:
  rules:
    - labels:
        gpu-tenancy/pool: inference
        nvidia.com/device-plugin.config: mig-0e2c8f0449
        nvidia.com/mig.config: layout-e33168b317
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - a100-1
      name: gpu-tenancy-pool-inference
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: inference
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
spec:
  rules:
    - labels:
        gpu-tenancy/pool: training
        nvidia.com/device-plugin.config: unshared
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - l4-1
                - l4-2
      name: gpu-tenancy-pool-training
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: training
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-dev
description: Counts a pod against its tenant's quota on pool dev.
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
  name: gpu-tenancy-pool-fraud
description: Counts a pod against its tenant's quota on pool fraud.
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
  name: gpu-tenancy-pool-inference
description: Counts a pod against its tenant's quota on pool inference.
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
  name: gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf
description: Counts a pod against its tenant's quota on pool spare-with-a-name-too-long-for-the-label-of-a-priority-class.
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
  name: gpu-tenancy-pool-training
description: Counts a pod against its tenant's quota on pool training.
preemptionPolicy: PreemptLowerPriority
value: 0
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-dev
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: dev
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: dev
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-inference
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: inference
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: inference
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-spare-with-a-name-too-long-for-the-label-of-a-priority-class
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: spare-with-a-name-too-long-for-the-label-of-a-priority-class
    - effect: PreferNoSchedule
      key: example.com/spot
      operator: Equal
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: training
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: training
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: search
  name: search-counted
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: search.cfdb8ce6abf41ced
    namespace: gpu-tenancy-marks
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-allow
  namespace: ads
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
        - ipBlock:
            cidr: 10.0.0.53/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.96.0.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.20.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: node-local-dns
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: search
  ingress:
    - from:
        - podSelector: {}
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-default-deny
  namespace: ads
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
    gpu-tenancy/tenant: fraud
  name: fraud-allow
  namespace: fraud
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
        - ipBlock:
            cidr: 10.0.0.53/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.96.0.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.20.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: node-local-dns
  ingress:
    - from:
        - podSelector: {}
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-default-deny
  namespace: fraud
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
    gpu-tenancy/tenant: lab
  name: lab-allow
  namespace: lab
spec:
  egress:
    - ports:
        - port: 443
          protocol: TCP
        - port: 6443
          protocol: TCP
      to:
        - ipBlock:
            cidr: 10.0.0.1/32
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.0.0.53/32
    - to:
        - ipBlock:
            cidr: 10.9.0.0/16
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.96.0.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.20.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: node-local-dns
    - ports:
        - port: 8080
          protocol: TCP
        - port: 8086
          protocol: TCP
        - port: 8090
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: linkerd
  ingress:
    - from:
        - ipBlock:
            cidr: 10.8.0.0/16
            except:
              - 10.8.1.0/24
      ports:
        - endPort: 4792
          port: 4791
          protocol: UDP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ray-system
          podSelector:
            matchLabels:
              app.kubernetes.io/name: kuberay-operator
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-default-deny
  namespace: lab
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
    gpu-tenancy/tenant: lab
  name: lab-dev-allow
  namespace: lab-dev
spec:
  egress:
    - ports:
        - port: 443
          protocol: TCP
        - port: 6443
          protocol: TCP
      to:
        - ipBlock:
            cidr: 10.0.0.1/32
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.0.0.53/32
    - to:
        - ipBlock:
            cidr: 10.9.0.0/16
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.96.0.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.20.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: node-local-dns
    - ports:
        - port: 8080
          protocol: TCP
        - port: 8086
          protocol: TCP
        - port: 8090
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: linkerd
  ingress:
    - from:
        - ipBlock:
            cidr: 10.8.0.0/16
            except:
              - 10.8.1.0/24
      ports:
        - endPort: 4792
          port: 4791
          protocol: UDP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ray-system
          podSelector:
            matchLabels:
              app.kubernetes.io/name: kuberay-operator
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-default-deny
  namespace: lab-dev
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
    gpu-tenancy/tenant: search
  name: search-allow
  namespace: search
spec:
  egress:
    - to:
        - podSelector: {}
    - ports:
        - port: 443
          protocol: TCP
        - port: 443
          protocol: UDP
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 240.0.0.0/4
              - 203.0.113.0/24
    - ports:
        - port: 5353
          protocol: TCP
        - port: 5353
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.0.0.53/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 10.96.0.10/32
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.20.10/32
    - ports:
        - port: 443
          protocol: TCP
        - port: 443
          protocol: UDP
      to:
        - ipBlock:
            cidr: ::/0
            except:
              - fc00::/7
              - fe80::/10
    - ports:
        - port: 15012
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: istio-system
          podSelector:
            matchLabels:
              app: istiod
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: node-local-dns
  ingress:
    - from:
        - podSelector: {}
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ads
      ports:
        - port: 8443
          protocol: TCP
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ingress
          podSelector:
            matchLabels:
              app: gateway
      ports:
        - endPort: 8010
          port: 8000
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
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-default-deny
  namespace: search
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: v1
kind: LimitRange
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-defaults
  namespace: search
spec:
  limits:
    - default:
        memory: 2Gi
      defaultRequest:
        cpu: 250m
        memory: 256Mi
      type: Container
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: dev=nvidia.com/gpu.shared,inference=nvidia.com/gpu,inference=nvidia.com/mig-1g.10gb
    gpu-tenancy/record: '{"formatVersion":2,"spec":{"name":"ads","namespaces":["ads"],"trustDomain":"staff","isolation":"DEVICE","admins":{"groups":["ads"]},"podSecurity":"restricted","allowed":{"nodePorts":true},"delegation":false,"egress":[{"peer":{"kind":"tenant","name":"search"},"ports":[{"protocol":"TCP","port":8443}]}],"grants":[{"pool":"dev","amounts":{"shares":8},"guaranteed":{},"isDefault":false},{"pool":"inference","amounts":{"1g.10gb":2,"gpus":1},"guaranteed":{"1g.10gb":1,"gpus":1},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-quota
  namespace: ads
spec:
  hard:
    requests.nvidia.com/gpu: "1"
    requests.nvidia.com/gpu.shared: "8"
    requests.nvidia.com/mig-1g.10gb: "2"
    requests.nvidia.com/mig-3g.40gb: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: fraud=nvidia.com/pgpu
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"fraud","namespaces":["fraud"],"isolation":"NODE","admins":{"groups":["fraud"]},"runtimeClass":"kata-qemu-nvidia-gpu","grants":[{"pool":"fraud","amounts":{"gpus":2},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-quota
  namespace: fraud
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/gpu.shared: "0"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.nvidia.com/pgpu: "2"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: training=nvidia.com/gpu,training=rdma/hca
    gpu-tenancy/record: '{"formatVersion":2,"spec":{"name":"lab","namespaces":["lab","lab-dev"],"isolation":"DEVICE","admins":{"groups":["lab"]},"adminRole":"lab-admin","extraClusterRoles":["ray"],"allowed":{"capabilities":["IPC_LOCK","NET_RAW"],"priorityClasses":["high"],"runtimeClasses":["kata"],"deviceClasses":["nic.example.com"],"networkAttachments":["fabric/rdma"],"volumeTypes":["nfs"],"annotations":["io.katacontainers.config.hypervisor.default_memory"],"externalIps":["192.0.2.1"],"csiDrivers":["nfs.csi.k8s.io"],"networkAnnotations":["cni.projectcalico.org/ipv4pools"],"drainBlockers":["CORDON_TOLERATION","DAEMON_SET","LONG_GRACE_PERIOD"],"loadBalancers":true},"internalTraffic":false,"ingress":[{"peer":{"kind":"cidr","cidr":"10.8.0.0/16","except":["10.8.1.0/24"]},"ports":[{"protocol":"UDP","port":4791,"endPort":4792}]},{"peer":{"kind":"namespace","name":"ray-system","podLabels":{"app.kubernetes.io/name":"kuberay-operator"}},"ports":[]}],"egress":[{"peer":{"kind":"cidr","cidr":"10.0.0.1/32","except":[]},"ports":[{"protocol":"TCP","port":443},{"protocol":"TCP","port":6443}]},{"peer":{"kind":"cidr","cidr":"10.9.0.0/16","except":[]},"ports":[]},{"peer":{"kind":"namespace","name":"linkerd","podLabels":{}},"ports":[{"protocol":"TCP","port":8080},{"protocol":"TCP","port":8086},{"protocol":"TCP","port":8090}]}],"grants":[{"pool":"training","amounts":{"gpus":4,"rdma/hca":1},"guaranteed":{},"split":{"lab":{"gpus":3,"rdma/hca":1},"lab-dev":{"gpus":1}},"isDefault":false}],"acknowledged":{"net-admin-weakens-network":"it captures its own traffic"}},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-quota
  namespace: lab
spec:
  hard:
    requests.nvidia.com/gpu: "3"
    requests.nvidia.com/gpu.shared: "0"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "1"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: training=nvidia.com/gpu
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-quota
  namespace: lab-dev
spec:
  hard:
    requests.nvidia.com/gpu: "1"
    requests.nvidia.com/gpu.shared: "0"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: training=nvidia.com/gpu,training=rdma/hca,dev=nvidia.com/gpu.shared,spare-with-a-name-too-long-for-the-label-of-a-priority-class=nvidia.com/gpu
    gpu-tenancy/pool-classes: training=,dev=,spare-with-a-name-too-long-for-the-label-of-a-priority-class=gpu-tenancy-pool-spare-with-a-name-too-long-for-the-la.8f3eefcf
    gpu-tenancy/pool-quotas: cfdb8ce6abf41ced
    gpu-tenancy/record: '{"formatVersion":2,"spec":{"name":"search","namespaces":["search"],"namespaceLabels":{"istio-injection":"enabled"},"namespaceAnnotations":{"example.com/name":"Search"},"trustDomain":"staff","isolation":"DEVICE","region":"eu","admins":{"groups":["on-call","search"],"users":["ann"],"serviceAccounts":[{"namespace":"ci","name":"deployer"}]},"members":{"groups":["search-dev"],"users":["max","mia"],"serviceAccounts":[]},"viewers":{"groups":["auditors"],"users":["val","vic"],"serviceAccounts":[{"namespace":"search","name":"dashboard"}]},"caps":{"requests.cpu":"64","requests.memory":"256Gi","requests.storage":"1Ti","requests.ephemeral-storage":"100Gi","pods":"200","limits.memory":"512Gi"},"defaultRequests":{"cpu":"250m","memory":"256Mi"},"defaultLimits":{"memory":"2Gi"},"ingress":[{"peer":{"kind":"namespace","name":"ingress","podLabels":{"app":"gateway"}},"ports":[{"protocol":"TCP","port":8000,"endPort":8010}]}],"egress":[{"peer":{"kind":"cidr","cidr":"0.0.0.0/0","except":["10.0.0.0/8","100.64.0.0/10","168.63.129.16/32","169.254.0.0/16","172.16.0.0/12","192.168.0.0/16","198.18.0.0/15","240.0.0.0/4","203.0.113.0/24"]},"ports":[{"protocol":"TCP","port":443},{"protocol":"UDP","port":443}]},{"peer":{"kind":"cidr","cidr":"::/0","except":["fc00::/7","fe80::/10"]},"ports":[{"protocol":"TCP","port":443},{"protocol":"UDP","port":443}]},{"peer":{"kind":"namespace","name":"istio-system","podLabels":{"app":"istiod"}},"ports":[{"protocol":"TCP","port":15012}]}],"grants":[{"pool":"dev","amounts":{"shares":8},"guaranteed":{"shares":4},"isDefault":false},{"pool":"spare-with-a-name-too-long-for-the-label-of-a-priority-class","amounts":{"gpus":2},"guaranteed":{},"isDefault":false},{"pool":"training","amounts":{"gpus":2,"rdma/hca":1},"guaranteed":{"gpus":2},"isDefault":true}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-quota
  namespace: search
spec:
  hard:
    limits.memory: 512Gi
    pods: "200"
    requests.cpu: "64"
    requests.ephemeral-storage: 100Gi
    requests.memory: 256Gi
    requests.nvidia.com/gpu: "4"
    requests.nvidia.com/gpu.shared: "8"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "1"
    requests.storage: 1Ti
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    dashboard: gpu
    gpu-tenancy/stage: access
  name: gpu-tenancy-dashboard
  namespace: monitoring
data:
  gpu-tenancy.json: |
    {
      "uid": "gpu-tenancy-2902e9a297d2ee15",
      "title": "GPU tenancy: fleet",
      "tags": [
        "gpu-tenancy"
      ],
      "schemaVersion": 39,
      "refresh": "1m",
      "time": {
        "from": "now-6h",
        "to": "now"
      },
      "templating": {
        "list": [
          {
            "name": "datasource",
            "type": "datasource",
            "query": "prometheus"
          },
          {
            "name": "pool",
            "type": "query",
            "datasource": {
              "type": "prometheus",
              "uid": "${datasource}"
            },
            "query": "label_values(gpu_tenancy:pool:declared, pool)",
            "refresh": 2,
            "sort": 1,
            "multi": true,
            "includeAll": true,
            "allValue": ".*",
            "current": {
              "text": "All",
              "value": "$__all"
            }
          },
          {
            "name": "tenant",
            "type": "query",
            "datasource": {
              "type": "prometheus",
              "uid": "${datasource}"
            },
            "query": "label_values(gpu_tenancy:namespace:declared, tenant)",
            "refresh": 2,
            "sort": 1,
            "multi": true,
            "includeAll": true,
            "allValue": ".*",
            "current": {
              "text": "All",
              "value": "$__all"
            }
          }
        ]
      },
      "panels": [
        {
          "id": 1,
          "type": "table",
          "title": "Firing alerts",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 0,
            "w": 24,
            "h": 8
          },
          "targets": [
            {
              "refId": "A",
              "expr": "count by (alertname, severity, tenant, pool, node) (ALERTS{source=\"gpu-tenancy\", alertstate=\"firing\", pool=~\"$pool\", tenant=~\"$tenant\"})",
              "instant": true,
              "format": "table"
            }
          ],
          "transformations": [
            {
              "id": "organize",
              "options": {
                "excludeByName": {
                  "Time": true
                }
              }
            }
          ]
        },
        {
          "id": 2,
          "type": "timeseries",
          "title": "Nodes",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 8,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, count by (pool) (gpu_tenancy:node:pool{pool=~\"$pool\"}))",
              "legendFormat": "{{pool}}"
            }
          ]
        },
        {
          "id": 3,
          "type": "timeseries",
          "title": "Granted",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 8,
            "y": 8,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, gpu_tenancy:tenant_pool:granted{pool=~\"$pool\", tenant=~\"$tenant\"})",
              "legendFormat": "{{tenant}}: {{resource}} of {{pool}}"
            }
          ]
        },
        {
          "id": 4,
          "type": "timeseries",
          "title": "Allocated",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 16,
            "y": 8,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, gpu_tenancy:tenant_pool:allocated{pool=~\"$pool\", tenant=~\"$tenant\"})",
              "legendFormat": "{{tenant}}: {{resource}} of {{pool}}"
            }
          ]
        },
        {
          "id": 5,
          "type": "timeseries",
          "title": "Quota used",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 17,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "percentunit",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, gpu_tenancy:namespace_pool:quota_used{pool=~\"$pool\", tenant=~\"$tenant\"} / gpu_tenancy:namespace_pool:granted)",
              "legendFormat": "{{namespace}}: {{resource}} of {{pool}}"
            }
          ]
        },
        {
          "id": 6,
          "type": "timeseries",
          "title": "Devices held",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 8,
            "y": 17,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, gpu_tenancy:tenant_pool:devices{pool=~\"$pool\", tenant=~\"$tenant\"})",
              "legendFormat": "{{tenant}} on {{pool}}"
            }
          ]
        },
        {
          "id": 7,
          "type": "timeseries",
          "title": "Activity of held devices",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 16,
            "y": 17,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "percentunit",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, gpu_tenancy:tenant_pool:busy_devices{pool=~\"$pool\", tenant=~\"$tenant\"} / gpu_tenancy:tenant_pool:devices)",
              "legendFormat": "{{tenant}} on {{pool}}"
            }
          ]
        },
        {
          "id": 8,
          "type": "timeseries",
          "title": "Activity of pools",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 26,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "percentunit",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, avg by (pool) (gpu_tenancy:device:busy_ratio{pool=~\"$pool\"}))",
              "legendFormat": "{{pool}}"
            }
          ]
        },
        {
          "id": 9,
          "type": "timeseries",
          "title": "GPU memory in use",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 8,
            "y": 26,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "mbytes",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, sum by (pool) (gpu_tenancy:device:memory_used_mib{pool=~\"$pool\"}))",
              "legendFormat": "{{pool}}"
            }
          ]
        },
        {
          "id": 10,
          "type": "timeseries",
          "title": "Devices without a pod",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 16,
            "y": 26,
            "w": 8,
            "h": 9
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, count by (pool) (gpu_tenancy:device:memory_used_mib{pool=~\"$pool\"} unless on (node, gpu, UUID, GPU_I_ID) gpu_tenancy:device:user))",
              "legendFormat": "{{pool}}"
            }
          ]
        }
      ]
    }
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    kustomize.toolkit.fluxcd.io/prune: disabled
    kustomize.toolkit.fluxcd.io/ssa: merge
  labels:
    example.com/rack: b
    gpu-tenancy/pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
    gpu-tenancy/stage: access
    nvidia.com/device-plugin.config: unshared
  name: spare-1
spec:
  taints:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      value: spare-with-a-name-too-long-for-the-label-of-a-priority-class
    - effect: PreferNoSchedule
      key: example.com/spot
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    release: prometheus
  name: gpu-tenancy-alerts
  namespace: monitoring
spec:
  groups:
    - interval: 1m
      name: gpu-tenancy
      rules:
        - expr: group by (node, pool) (topk by (node) (1, (max by (node, pool) (gpu_tenancy:node:declared and on (node) kube_node_info)) or (2 * (group by (node, pool) (label_replace(kube_node_labels{label_gpu_tenancy_pool!=""}, "pool", "$1", "label_gpu_tenancy_pool", "(.+)")) and on (pool) gpu_tenancy:pool:declared))))
          record: gpu_tenancy:node:pool
        - expr: group by (node) ((kube_node_spec_taint and on (key, value, effect) gpu_tenancy:pool_taint:declared) or (gpu_tenancy:node:declared and on (node) kube_node_info) or (label_replace(label_replace(DCGM_FI_DEV_FB_USED, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) unless on (node) kube_node_labels{label_gpu_tenancy_pool!=""} unless on (node) gpu_tenancy:node:declared == 1
          record: gpu_tenancy:node:without_pool_labels
        - expr: sum by (tenant, pool, resource) (gpu_tenancy:namespace_pool:granted)
          record: gpu_tenancy:tenant_pool:granted
        - expr: (max by (node, kube_resource) (label_replace(kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|pgpu|mig_.+)"} > 0, "kube_resource", "$1", "resource", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:node:advertised
        - expr: (sum by (node, namespace, kube_resource) (max by (node, namespace, pod, container, kube_resource) (label_replace(kube_pod_container_resource_requests{resource=~"nvidia_com_(gpu|gpu_shared|pgpu|mig_.+)", node!="", exported_namespace=""} > 0 unless on (namespace, pod) (kube_pod_status_phase{phase=~"Succeeded|Failed"} == 1), "kube_resource", "$1", "resource", "(.+)")))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:node_namespace:requested
        - expr: (sum by (namespace, pool, resource) ((gpu_tenancy:node_namespace:requested) * on (pool, kube_resource) group_left (resource) topk by (pool, kube_resource) (1, group by (pool, kube_resource, resource) (gpu_tenancy:pool_resource:per_node)))) * on (namespace) group_left (tenant) topk by (namespace) (1, gpu_tenancy:namespace:declared) or on (namespace, pool, resource) (sum by (namespace, pool, resource) ((gpu_tenancy:node_namespace:requested) * on (pool, kube_resource) group_left (resource) topk by (pool, kube_resource) (1, group by (pool, kube_resource, resource) (gpu_tenancy:pool_resource:per_node))))
          record: gpu_tenancy:namespace_pool:allocated
        - expr: sum by (tenant, pool, resource) (gpu_tenancy:namespace_pool:allocated{tenant!=""})
          record: gpu_tenancy:tenant_pool:allocated
        - expr: max by (tenant, namespace, pool, resource) ( ((0 * gpu_tenancy:namespace_pool:granted) * on (pool, resource) group_left (quota_key) topk by (pool, resource) (1, group by (pool, resource, quota_key) (gpu_tenancy:pool_resource:per_node))) + on (namespace, pool, quota_key) group_left () max by (namespace, pool, quota_key) (label_replace(label_replace(kube_resourcequota{type="used", resource=~"requests.nvidia.com/.+", resourcequota=~"[^.]+[.]([^.]+)"}, "quota_key", "$1", "resource", "(.+)"), "pool", "$1", "resourcequota", "[^.]+[.]([^.]+)")) or ((0 * gpu_tenancy:namespace_pool:granted) * on (pool, resource) group_left (quota_key) topk by (pool, resource) (1, group by (pool, resource, quota_key) (gpu_tenancy:pool_resource:per_node))) + on (namespace, quota_key) group_left () max by (namespace, quota_key) (label_replace(kube_resourcequota{type="used", resource=~"requests.nvidia.com/.+", resourcequota=~"[^.]+-quota"}, "quota_key", "$1", "resource", "(.+)")))
          record: gpu_tenancy:namespace_pool:quota_used
        - expr: count_values by (node, gpu, UUID) ("xid", max by (node, gpu, UUID) (label_replace(label_replace(DCGM_FI_DEV_XID_ERRORS > 0, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")))
          record: gpu_tenancy:gpu:last_xid
        - expr: (max by (node, gpu, UUID, GPU_I_ID) (label_replace(label_replace(DCGM_FI_DEV_FB_USED, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:device:memory_used_mib
        - expr: (max by (node, gpu, UUID, GPU_I_ID) (label_replace(label_replace(DCGM_FI_PROF_GR_ENGINE_ACTIVE, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")) or max by (node, gpu, UUID, GPU_I_ID) (label_replace(label_replace(DCGM_FI_DEV_GPU_UTIL, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")) / 100) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:device:busy_ratio
        - expr: ((group by (node, gpu, UUID, GPU_I_ID, namespace) (label_replace(label_replace((label_replace(DCGM_FI_DEV_FB_USED{exported_namespace!=""}, "namespace", "$1", "exported_namespace", "(.+)")) or (DCGM_FI_DEV_FB_USED{exported_namespace="", namespace!="", pod!=""} unless (DCGM_FI_DEV_FB_USED{pod=~".*dcgm-exporter.*"} unless on (namespace) gpu_tenancy:namespace:declared)), "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)) * on (namespace) group_left (tenant, trust_domain, isolation) topk by (namespace) (1, gpu_tenancy:namespace:declared) or on (node, gpu, UUID, GPU_I_ID, namespace) ((group by (node, gpu, UUID, GPU_I_ID, namespace) (label_replace(label_replace((label_replace(DCGM_FI_DEV_FB_USED{exported_namespace!=""}, "namespace", "$1", "exported_namespace", "(.+)")) or (DCGM_FI_DEV_FB_USED{exported_namespace="", namespace!="", pod!=""} unless (DCGM_FI_DEV_FB_USED{pod=~".*dcgm-exporter.*"} unless on (namespace) gpu_tenancy:namespace:declared)), "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool))
          record: gpu_tenancy:device:user
        - expr: group by (node, gpu, UUID, GPU_I_ID, pool, tenant) (gpu_tenancy:device:user{tenant!=""}) / on (node, gpu, UUID, GPU_I_ID) group_left () count by (node, gpu, UUID, GPU_I_ID) (group by (node, gpu, UUID, GPU_I_ID, pool, tenant) (gpu_tenancy:device:user{tenant!=""}))
          record: gpu_tenancy:device:tenant_share
        - expr: ((group by (node, gpu, UUID, xid) (label_replace(label_replace(max_over_time(DCGM_EXP_XID_ERRORS_COUNT{xid=~"48|63|64|74|79|94|95|119|120|140"}[10m]) > 0, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) or (group by (node, gpu, UUID, xid) (gpu_tenancy:gpu:last_xid{xid=~"48|63|64|74|79|94|95|119|120|140"} unless gpu_tenancy:gpu:last_xid offset 15m) and on (node, gpu, UUID) gpu_tenancy:device:memory_used_mib offset 15m)) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:gpu:recent_xid
        - expr: (group by (node, gpu, UUID) (label_replace(label_replace((DCGM_FI_DEV_ECC_DBE_VOL_TOTAL > 0) or (DCGM_FI_DEV_ROW_REMAP_FAILURE > 0), "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:gpu:memory_fault
        - expr: sum by (tenant, pool) (gpu_tenancy:device:tenant_share)
          record: gpu_tenancy:tenant_pool:devices
        - expr: sum by (tenant, pool) (gpu_tenancy:device:tenant_share * on (node, gpu, UUID, GPU_I_ID) group_left () max by (node, gpu, UUID, GPU_I_ID) (gpu_tenancy:device:busy_ratio))
          record: gpu_tenancy:tenant_pool:busy_devices
        - alert: GpuUsedWithoutGrant
          annotations:
            runbook_url: https://example.com/runbooks#gpuusedwithoutgrant
            summary: Namespace {{ $labels.namespace }} holds a GPU of pool {{ $labels.pool }} and has no grant of one.
          expr: (((group by (namespace, pool) (gpu_tenancy:device:user{namespace!~"burn-in|kube-system|nvidia"})) or (group by (namespace, pool) (gpu_tenancy:node_namespace:requested{namespace!~"burn-in|kube-system|nvidia"}))) unless on (namespace, pool) gpu_tenancy:namespace_pool:granted) * on (namespace) group_left (tenant) topk by (namespace) (1, gpu_tenancy:namespace:declared) or on (namespace, pool) (((group by (namespace, pool) (gpu_tenancy:device:user{namespace!~"burn-in|kube-system|nvidia"})) or (group by (namespace, pool) (gpu_tenancy:node_namespace:requested{namespace!~"burn-in|kube-system|nvidia"}))) unless on (namespace, pool) gpu_tenancy:namespace_pool:granted)
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuGrantExceeded
          annotations:
            runbook_url: https://example.com/runbooks#gpugrantexceeded
            summary: Namespace {{ $labels.namespace }} holds {{ $value }} {{ $labels.resource }} of pool {{ $labels.pool }}, more than it was granted.
          expr: (gpu_tenancy:namespace_pool:allocated unless gpu_tenancy:namespace_pool:allocated <= gpu_tenancy:namespace_pool:granted) and on (namespace, pool) gpu_tenancy:namespace_pool:granted
          for: 10m
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuSharedAcrossTrustDomains
          annotations:
            runbook_url: https://example.com/runbooks#gpusharedacrosstrustdomains
            summary: Tenant {{ $labels.tenant }} shares GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} with another trust domain.
          expr: group by (node, gpu, UUID, GPU_I_ID, pool, tenant) ( (gpu_tenancy:device:user{tenant!=""} and on (node, gpu, UUID, GPU_I_ID) count by (node, gpu, UUID, GPU_I_ID) (group by (node, gpu, UUID, GPU_I_ID, trust_domain) (gpu_tenancy:device:user{namespace!~"burn-in|kube-system|nvidia"})) > 1) unless (gpu_tenancy:device:user{isolation="NONE"} and on (pool) gpu_tenancy:pool:declared{kind=~"time-sliced|mps"}) unless (gpu_tenancy:device:user{isolation="NONE", GPU_I_ID!=""} and on (pool) gpu_tenancy:pool:declared{kind="time-sliced-mig"}))
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuActiveWithoutPod
          annotations:
            runbook_url: https://example.com/runbooks#gpuactivewithoutpod
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} is busy or holds memory, and no pod was allocated it.
          expr: (group by (node, gpu, UUID, GPU_I_ID, pool) ( gpu_tenancy:device:busy_ratio > 0.05 or (gpu_tenancy:device:memory_used_mib > 512 unless on (pool) gpu_tenancy:pool:declared{kind="mps"})) unless on (node, gpu, UUID, GPU_I_ID) gpu_tenancy:device:user) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 10m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuPodOnForeignPool
          annotations:
            runbook_url: https://example.com/runbooks#gpupodonforeignpool
            summary: Namespace {{ $labels.namespace }} has {{ $value }} pod(s) on node {{ $labels.node }} of pool {{ $labels.pool }}, which its tenant does not hold.
          expr: ((count by (namespace, node) (group by (namespace, pod, node) (kube_pod_info{node!="", exported_namespace=""} unless on (namespace, pod) (kube_pod_status_phase{phase=~"Succeeded|Failed"} == 1)))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool and on (pool) gpu_tenancy:pool:declared{closed="true"})) * on (namespace) group_left (tenant) topk by (namespace) (1, gpu_tenancy:namespace:declared) unless on (tenant, pool) gpu_tenancy:namespace_pool:granted unless on (tenant, pool) gpu_tenancy:tenant_pool:granted_nodes_only
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuNodeTaintMissing
          annotations:
            runbook_url: https://example.com/runbooks#gpunodetaintmissing
            summary: Node {{ $labels.node }} of pool {{ $labels.pool }} lacks its taint, so any pod can land on it.
          expr: (group by (node, pool) ( (gpu_tenancy:node:pool) * on (pool) group_left (key, value, effect) topk by (pool) (1, gpu_tenancy:pool_taint:declared) unless on (node, key, value, effect) kube_node_spec_taint)) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuNodeResourcesDiffer
          annotations:
            runbook_url: https://example.com/runbooks#gpunoderesourcesdiffer
            summary: Node {{ $labels.node }} advertises other GPU resources than pool {{ $labels.pool }} declares.
          expr: (group by (node, pool) (gpu_tenancy:node:advertised unless (gpu_tenancy:node:advertised == on (pool, kube_resource) group_left () max by (pool, kube_resource) (gpu_tenancy:pool_resource:per_node))) or group by (node, pool) ((count by (node, pool) (gpu_tenancy:node:advertised == on (pool, kube_resource) group_left () max by (pool, kube_resource) (gpu_tenancy:pool_resource:per_node)) or 0 * gpu_tenancy:node:pool) < on (pool) group_left () count by (pool) (max by (pool, kube_resource) (gpu_tenancy:pool_resource:per_node)))) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 20m
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuMigChangeFailed
          annotations:
            runbook_url: https://example.com/runbooks#gpumigchangefailed
            summary: The MIG manager could not partition node {{ $labels.node }} of pool {{ $labels.pool }}.
          expr: (gpu_tenancy:node:pool and on (node) kube_node_labels{label_nvidia_com_mig_config_state="failed"}) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 5m
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuAdmissionRefusals
          annotations:
            runbook_url: https://example.com/runbooks#gpuadmissionrefusals
            summary: Policy {{ $labels.policy }} refused about {{ $value | printf "%.0f" }} requests in 10 minutes.
          expr: sum by (policy) ( ((apiserver_validating_admission_policy_check_total{policy=~"gpu-tenancy-.+", enforcement_action="deny"} unless apiserver_validating_admission_policy_check_total{policy=~"gpu-tenancy-.+", enforcement_action="deny"} offset 10m) and on (job, instance) apiserver_current_inflight_requests offset 10m) or increase(apiserver_validating_admission_policy_check_total{policy=~"gpu-tenancy-.+", enforcement_action="deny"}[10m])) >= 5
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuXidError
          annotations:
            runbook_url: https://example.com/runbooks#gpuxiderror
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} reported XID {{ $labels.xid }}{{ with $labels.tenant }}; tenant {{ . }} is affected{{ end }}.
          expr: (group by (node, gpu, UUID, pool, tenant) (max_over_time(gpu_tenancy:device:user{tenant!=""}[20m]) and on (node, gpu, UUID) gpu_tenancy:gpu:recent_xid)) * on (node, gpu, UUID) group_left (xid) topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:recent_xid) or on (node, gpu, UUID) (topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:recent_xid)) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          labels:
            category: health
            severity: critical
            source: gpu-tenancy
        - alert: GpuMemoryFault
          annotations:
            runbook_url: https://example.com/runbooks#gpumemoryfault
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} has an uncorrectable ECC error or a failed row remap{{ with $labels.tenant }}; tenant {{ . }} is affected{{ end }}.
          expr: (group by (node, gpu, UUID, pool, tenant) (max_over_time(gpu_tenancy:device:user{tenant!=""}[20m]) and on (node, gpu, UUID) gpu_tenancy:gpu:memory_fault)) * on (node, gpu, UUID) group_left () topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:memory_fault) or on (node, gpu, UUID) (topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:memory_fault)) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          labels:
            category: health
            severity: critical
            source: gpu-tenancy
        - alert: GpuTenantAtQuota
          annotations:
            runbook_url: https://example.com/runbooks#gputenantatquota
            summary: Namespace {{ $labels.namespace }} uses all its {{ $labels.resource }} of pool {{ $labels.pool }}, so its next pod is refused.
          expr: gpu_tenancy:namespace_pool:quota_used >= gpu_tenancy:namespace_pool:granted
          for: 15m
          labels:
            category: capacity
            severity: info
            source: gpu-tenancy
        - alert: GpuPodsWaiting
          annotations:
            runbook_url: https://example.com/runbooks#gpupodswaiting
            summary: Pods of namespace {{ $labels.namespace }} are within their quota and wait for {{ $value }} device(s) of pool {{ $labels.pool }}.
          expr: (sum by (tenant, namespace, pool) (gpu_tenancy:namespace_pool:quota_used) - (sum by (tenant, namespace, pool) (gpu_tenancy:namespace_pool:allocated) or 0 * sum by (tenant, namespace, pool) (gpu_tenancy:namespace_pool:quota_used))) > 0 and on (namespace) kube_pod_status_unschedulable == 1
          for: 15m
          labels:
            category: capacity
            severity: warning
            source: gpu-tenancy
        - alert: GpuExporterMetricsMissing
          annotations:
            runbook_url: https://example.com/runbooks#gpuexportermetricsmissing
            summary: "The GPUs of node {{ $labels.node }} are not fully watched. Missing: {{ $labels.missing }}."
          expr: ((label_replace(gpu_tenancy:node:pool and on (pool) gpu_tenancy:pool:declared{kind!~"cpu|sandboxed"} unless on (node) gpu_tenancy:device:memory_used_mib, "missing", "exporter", "", "")) or (label_replace(group by (node, pool) (gpu_tenancy:device:memory_used_mib unless on (node, gpu, UUID, GPU_I_ID) gpu_tenancy:device:busy_ratio), "missing", "activity", "", "")) or (label_replace(group by (node, pool) (gpu_tenancy:node_namespace:requested{namespace!~"burn-in|kube-system|nvidia"} and on (node) gpu_tenancy:device:memory_used_mib unless on (node, namespace) gpu_tenancy:device:user), "missing", "pod labels", "", ""))) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 20m
          labels:
            category: monitoring
            severity: warning
            source: gpu-tenancy
        - alert: GpuClusterMetricsMissing
          annotations:
            runbook_url: https://example.com/runbooks#gpuclustermetricsmissing
            summary: "Some GPU alerts cannot fire. Missing: {{ $labels.missing }}."
          expr: (label_replace(absent(kube_node_info), "missing", "kube_node_info", "", "")) or (label_replace(absent(kube_pod_info), "missing", "kube_pod_info", "", "")) or (label_replace(absent(kube_pod_status_phase), "missing", "kube_pod_status_phase", "", "")) or (label_replace(absent(kube_node_status_allocatable), "missing", "kube_node_status_allocatable", "", "")) or (label_replace(absent(kube_pod_container_resource_requests), "missing", "kube_pod_container_resource_requests", "", "")) or (label_replace(absent(kube_resourcequota), "missing", "kube_resourcequota", "", "")) or (label_replace(absent(apiserver_current_inflight_requests), "missing", "apiserver_current_inflight_requests", "", "")) or (label_replace(group(kube_pod_info{exported_namespace!=""}) unless group(kube_pod_info{exported_namespace=""}), "missing", "honorLabels", "", "")) or (label_replace(absent(kube_node_labels{label_gpu_tenancy_pool!=""}) and on () gpu_tenancy:node:without_pool_labels, "missing", "node label gpu-tenancy/pool", "", "")) or (label_replace(absent(kube_node_labels{label_nvidia_com_mig_config_state!=""}) and on () (gpu_tenancy:node:pool and on (pool) gpu_tenancy:pool:declared{kind=~".*mig"}), "missing", "node label nvidia.com/mig.config.state", "", ""))
          for: 10m
          labels:
            category: monitoring
            severity: warning
            source: gpu-tenancy
        - alert: GpuDeclarationPartsDiffer
          annotations:
            runbook_url: https://example.com/runbooks#gpudeclarationpartsdiffer
            summary: Prometheus has loaded {{ $value }} part(s) of the declaration, and another number was synthesized.
          expr: (count(gpu_tenancy:part:loaded) or vector(0)) != 1
          for: 4m
          labels:
            category: monitoring
            severity: warning
            source: gpu-tenancy
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    release: prometheus
  name: gpu-tenancy-declaration-0
  namespace: monitoring
spec:
  groups:
    - interval: 1m
      name: gpu-tenancy-declaration-0
      rules:
        - expr: vector(1)
          labels:
            closed: "true"
            kind: time-sliced
            pool: dev
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: dev
            value: dev
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(16)
          labels:
            kube_resource: nvidia_com_gpu_shared
            pool: dev
            quota_key: requests.nvidia.com/gpu.shared
            resource: nvidia.com/gpu.shared
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(1)
          labels:
            closed: "true"
            kind: sandboxed
            pool: fraud
            tenant: fraud
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: fraud
            value: fraud
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(2)
          labels:
            kube_resource: nvidia_com_pgpu
            pool: fraud
            quota_key: requests.nvidia.com/pgpu
            resource: nvidia.com/pgpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: vm-1
            pool: fraud
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            closed: "true"
            kind: mig
            pool: inference
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: inference
            value: inference
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(1)
          labels:
            kube_resource: nvidia_com_gpu
            pool: inference
            quota_key: requests.nvidia.com/gpu
            resource: nvidia.com/gpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            kube_resource: nvidia_com_mig_1g_10gb
            pool: inference
            quota_key: requests.nvidia.com/mig-1g.10gb
            resource: nvidia.com/mig-1g.10gb
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(1)
          labels:
            kube_resource: nvidia_com_mig_3g_40gb
            pool: inference
            quota_key: requests.nvidia.com/mig-3g.40gb
            resource: nvidia.com/mig-3g.40gb
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: a100-1
            pool: inference
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            closed: "true"
            kind: whole
            pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
            value: spare-with-a-name-too-long-for-the-label-of-a-priority-class
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(4)
          labels:
            kube_resource: nvidia_com_gpu
            pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
            quota_key: requests.nvidia.com/gpu
            resource: nvidia.com/gpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: spare-1
            pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            closed: "true"
            kind: whole
            pool: training
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: training
            value: training
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(4)
          labels:
            kube_resource: nvidia_com_gpu
            pool: training
            quota_key: requests.nvidia.com/gpu
            resource: nvidia.com/gpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: l4-1
            pool: training
          record: gpu_tenancy:node:declared
        - expr: vector(3)
          labels:
            node: l4-2
            pool: training
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: ads
            tenant: ads
            trust_domain: domain:staff
          record: gpu_tenancy:namespace:declared
        - expr: vector(8)
          labels:
            namespace: ads
            pool: dev
            resource: nvidia.com/gpu.shared
            tenant: ads
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            namespace: ads
            pool: inference
            resource: nvidia.com/gpu
            tenant: ads
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: ads
            pool: inference
            resource: nvidia.com/mig-1g.10gb
            tenant: ads
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            isolation: NODE
            namespace: fraud
            tenant: fraud
            trust_domain: tenant:fraud
          record: gpu_tenancy:namespace:declared
        - expr: vector(2)
          labels:
            namespace: fraud
            pool: fraud
            resource: nvidia.com/pgpu
            tenant: fraud
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: lab
            tenant: lab
            trust_domain: tenant:lab
          record: gpu_tenancy:namespace:declared
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: lab-dev
            tenant: lab
            trust_domain: tenant:lab
          record: gpu_tenancy:namespace:declared
        - expr: vector(3)
          labels:
            namespace: lab
            pool: training
            resource: nvidia.com/gpu
            tenant: lab
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            namespace: lab-dev
            pool: training
            resource: nvidia.com/gpu
            tenant: lab
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: search
            tenant: search
            trust_domain: domain:staff
          record: gpu_tenancy:namespace:declared
        - expr: vector(8)
          labels:
            namespace: search
            pool: dev
            resource: nvidia.com/gpu.shared
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: search
            pool: spare-with-a-name-too-long-for-the-label-of-a-priority-class
            resource: nvidia.com/gpu
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: search
            pool: training
            resource: nvidia.com/gpu
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            part: "0"
          record: gpu_tenancy:part:loaded
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-active
  namespace: ads
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: ads
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-admins
  namespace: ads
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ads
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads.gpu-tenancy-debug
  namespace: ads
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ads
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-active
  namespace: fraud
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: fraud
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-admins
  namespace: fraud
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: fraud
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud.gpu-tenancy-debug
  namespace: fraud
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: fraud
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-active
  namespace: lab
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: lab
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab.lab-admin
  namespace: lab
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lab-admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab.ray
  namespace: lab
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ray
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-active
  namespace: lab-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: lab-dev
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev.lab-admin
  namespace: lab-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lab-admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev.ray
  namespace: lab-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ray
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-active
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: search
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-admins
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: on-call
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: search
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: ann
  - kind: ServiceAccount
    name: deployer
    namespace: ci
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-members
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edit
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: search-dev
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: max
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: mia
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-viewers
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: auditors
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: val
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: vic
  - kind: ServiceAccount
    name: dashboard
    namespace: search
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search.gpu-tenancy-debug
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: on-call
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: search
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: ann
  - kind: ServiceAccount
    name: deployer
    namespace: ci
