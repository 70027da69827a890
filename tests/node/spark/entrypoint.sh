# Starts the driver or an executor, as Spark's pods ask. PyPI's package comes without such a script.
set -eu
export SPARK_HOME=/pyspark PYSPARK_PYTHON=/usr/bin/python3 PATH=$JAVA_HOME/bin:/usr/bin
cd /tmp

if [[ $1 == driver ]]; then
  shift
  # The cluster has no DNS, so executors find the driver by its address.
  exec "$SPARK_HOME/bin/spark-submit" --deploy-mode client \
    --conf "spark.driver.host=$SPARK_DRIVER_BIND_ADDRESS" "$@"
fi

mapfile -t java_options < <(env | sed --quiet 's/^SPARK_JAVA_OPT_[0-9]*=//p')
exec java "${java_options[@]}" "-Xmx$SPARK_EXECUTOR_MEMORY" -cp "$SPARK_HOME/jars/*" \
  org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend \
  --driver-url "$SPARK_DRIVER_URL" --app-id "$SPARK_APPLICATION_ID" --executor-id "$SPARK_EXECUTOR_ID" \
  --cores "$SPARK_EXECUTOR_CORES" --resourceProfileId "$SPARK_RESOURCE_PROFILE_ID" \
  --hostname "$SPARK_EXECUTOR_POD_IP" --podName "$SPARK_EXECUTOR_POD_NAME"
