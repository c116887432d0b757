# Replace the image and the host name, then `kubectl apply -f` this file. See docs/service.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mergebot
spec:
  accessModes: [ReadWriteOnce]  # block storage: SQLite is not safe on a network file system
  resources:
    requests:
      storage: 20Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mergebot
spec:
  # One process owns the data directory, so the old pod must end before the new one starts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {app.kubernetes.io/name: mergebot}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mergebot}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would add MERGEBOT_* variables
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch  # or every start would open the secrets to the group
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mergebot
          image: registry.example.org/mergebot:0.2.0
          env:
            - {name: MERGEBOT_PUBLIC_URL, value: "https://mergebot.example.org"}
            - {name: MERGEBOT_DATA_DIR, value: /data/mergebot}  # made with mode 0700, unlike the volume's root
          envFrom:
            - secretRef: {name: mergebot, optional: true}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: mergebot}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: mergebot
spec:
  selector: {app.kubernetes.io/name: mergebot}
  publishNotReadyAddresses: true  # the set-up page must be reachable, and there is no other pod to turn to
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: mergebot
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 25m  # GitHub's largest delivery
spec:
  tls:
    - {hosts: [mergebot.example.org], secretName: mergebot-tls}
  rules:
    - host: mergebot.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: mergebot, port: {name: http}}
