# A launcher and three workers. Needs the MPI operator with --gang-scheduling=volcano or --gang-scheduling=yunikorn.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: pi
spec:
  slotsPerWorker: 1
  runPolicy:
    cleanPodPolicy: Running
    schedulingPolicy:
      queue: research  # read with volcano
  sshAuthMountPath: /home/mpiuser/.ssh
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          securityContext: {runAsUser: 1000}
          containers:
            - name: launcher
              image: mpioperator/mpi-pi:openmpi
              command: [mpirun, -n, "3", /home/mpiuser/pi]
              resources:
                limits: {cpu: "1", memory: 1Gi}
    Worker:
      replicas: 3
      template:
        spec:
          securityContext: {runAsUser: 1000}
          containers:
            - name: worker
              image: mpioperator/mpi-pi:openmpi
              command: [/usr/sbin/sshd, -De, -f, /home/mpiuser/.sshd_config]
              resources:
                limits: {cpu: "2", memory: 4Gi, nvidia.com/gpu: "1"}
