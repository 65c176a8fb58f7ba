reload_site:
set_alerts:
  fields:
    kind:
      required: true
      selector:
        select:
          translation_key: alert_kind
          options:
            - robot_fault
            - estop
            - robot_offline
            - model_refusals
            - tracking_confidence
            - low_battery
            - silent_camera
            - attention
    watched: &entities
      selector:
        entity:
          multiple: true
    raised: *entities
    notify:
      selector:
        entity:
          multiple: true
          filter:
            domain: notify
acknowledge_alerts:
  fields:
    alert_id:
      selector:
        text:
check_readiness:
open_day:
  fields:
    force:
      selector:
        boolean:
close_day:
