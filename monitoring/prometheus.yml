# Scrapes the cluster of `bin/cluster up`:  prometheus --config.file=monitoring/prometheus.yml
# The rules and the dashboard expect the job "highwater", and the labels "cluster" and "role" on each target.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: highwater
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["127.0.0.1:8081", "127.0.0.1:8082", "127.0.0.1:8083"]
        labels: {cluster: local, role: broker}
      - targets: ["127.0.0.1:8181"]
        labels: {cluster: local, role: controller}
      - targets: ["127.0.0.1:8080"]
        labels: {cluster: local, role: admin}
