global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: cardhall-engine
    static_configs:
      - targets: ["engine:9100"]
  - job_name: cardhall-league
    static_configs:
      - targets: ["league:9101"]
