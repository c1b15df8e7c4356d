apiVersion: apps/v1
kind: Deployment
metadata:
  name: cardhall-engine
spec:
  replicas: 3
  selector:
    matchLabels: { app.kubernetes.io/name: cardhall-engine }
  template:
    metadata:
      labels: { app.kubernetes.io/name: cardhall-engine }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9100" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would be variables named CARDHALL_*, as our settings are.
      terminationGracePeriodSeconds: 30 # The drain, and then ten seconds for the calls in flight.
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: cardhall-engine }
      containers:
        - name: engine
          image: cardhall
          args: [serve]
          env:
            - { name: CARDHALL_DRAIN, value: "5" }
            # Clients then connect anew, which is how they find new pods.
            - { name: CARDHALL_MAX_CONNECTION_AGE, value: "60" }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9100 }
          startupProbe:
            grpc: { port: 50051 }
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            grpc: { port: 50051 }
            periodSeconds: 5
            timeoutSeconds: 5
          # Patient, since restarting a pod that is only busy makes the others busier.
          livenessProbe:
            grpc: { port: 50051 }
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          # One process uses one core, so grow by adding pods.
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { cpu: "1", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cardhall-engine
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: cardhall-engine }
