# promtool test rules monitoring/rules.test.yaml
rule_files: [rules.yaml]
evaluation_interval: 5s

tests:
  - name: a robot that drops out for 5 s is let be, and one that stays away is not
    interval: 5s
    input_series:
      - { series: 'docent_robot_online{robot="a"}', values: 1 0 1 1 0 0 0 0 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 25s, exp_samples: [] }
    alert_rule_test:
      - alertname: RobotOffline
        eval_time: 30s
        exp_alerts:
          - exp_labels: { robot: a, priority: P1 }
            exp_annotations: { summary: a is offline }

  - name: the first refusals of a kind count, for five minutes
    interval: 1m
    input_series:
      - { series: 'llm_tool_call_total{tool="t"}', values: 0+4x20 }
      - { series: 'llm_tool_call_rejected_total{tool="t",reason="r"}', values: _x10 3x10 }
    alert_rule_test:
      - { alertname: ModelRefusals, eval_time: 9m, exp_alerts: [] }
      - alertname: ModelRefusals
        eval_time: 11m
        exp_alerts:
          - exp_labels: { priority: P2 }
            exp_annotations: { summary: "Over 10% of the model's calls were refused in 5 minutes" }
      - { alertname: ModelRefusals, eval_time: 16m, exp_alerts: [] }

  - name: confidence goes by its mean, and not by one bad moment
    interval: 30s
    input_series:
      - { series: docent_vision_tracking_confidence, values: 1x10 0.3 1x10 0.8x12 }
    alert_rule_test:
      - { alertname: TrackingUnsure, eval_time: 6m, exp_alerts: [] }
      - alertname: TrackingUnsure
        eval_time: 17m
        exp_alerts:
          - exp_labels: { priority: P2 }
            exp_annotations: { summary: Tracking confidence was under 0.85 over 5 minutes }
