groups:
  - name: docent
    rules:
      # A counter appears at its first count, which `increase` alone would miss.
      - record: docent:llm_tool_call:increase5m
        expr: >-
          (llm_tool_call_total unless llm_tool_call_total offset 5m)
          or increase(llm_tool_call_total[5m])
      - record: docent:llm_tool_call_rejected:increase5m
        expr: >-
          (llm_tool_call_rejected_total unless llm_tool_call_rejected_total offset 5m)
          or increase(llm_tool_call_rejected_total[5m])
      - alert: DocentDown
        expr: up{job="docent"} == 0
        for: 30s
        labels: { priority: P1 }
        annotations: { summary: "Home Assistant cannot be scraped" }
      - alert: DocentMemberDown
        expr: docent_service_up == 0
        for: 1m
        labels: { priority: P1 }
        annotations: { summary: "{{ $labels.service }} is not running" }
      - alert: RobotOffline
        expr: docent_robot_online == 0
        for: 10s
        labels: { priority: P1 }
        annotations: { summary: "{{ $labels.robot }} is offline" }
      - alert: RobotFault
        expr: docent_robot_faults > 0
        labels: { priority: P1 }
        annotations: { summary: "{{ $labels.robot }} has a fault" }
      - alert: RobotLatched
        expr: docent_robot_latched == 1
        labels: { priority: P1 }
        annotations: { summary: "{{ $labels.robot }} is stopped and latched" }
      - alert: RobotBatteryLow
        expr: docent_robot_battery_percent < 25
        labels: { priority: P2 }
        annotations: { summary: "{{ $labels.robot }} is low on battery" }
      - alert: ModelRefusals
        expr: >-
          sum(docent:llm_tool_call_rejected:increase5m) / sum(docent:llm_tool_call:increase5m) > 0.1
        labels: { priority: P2 }
        annotations: { summary: "Over 10% of the model's calls were refused in 5 minutes" }
      - alert: TrackingUnsure
        expr: avg_over_time(docent_vision_tracking_confidence[5m]) < 0.85
        labels: { priority: P2 }
        annotations: { summary: "Tracking confidence was under 0.85 over 5 minutes" }
      - alert: CameraSilent
        expr: docent_vision_camera_watching == 0
        for: 10s
        labels: { priority: P2 }
        annotations: { summary: "{{ $labels.camera }} is silent" }
