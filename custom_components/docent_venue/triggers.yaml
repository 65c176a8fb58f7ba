visit_started:
  fields:
    tablet_id: &ids
      selector:
        text:
          multiple: true

visit_ended:
  fields:
    tablet_id: *ids
    reason:
      selector:
        select:
          translation_key: ending
          multiple: true
          options: [finished, erased, staff, idle]

zone_entered:
  fields:
    zone_id: *ids
    playbook: *ids
    tablet_id: *ids

zone_left:
  fields:
    zone_id: *ids
    tablet_id: *ids

intent:
  fields:
    intent:
      selector:
        select:
          translation_key: intent
          multiple: true
          options: [option, text, mood, zone, call_staff, stop_robots]
    option_id: *ids
    zone_id: *ids
    tablet_id: *ids

fallback:
  fields:
    reason:
      selector:
        select:
          translation_key: fallback
          multiple: true
          options:
            - rules_only
            - no_agent
            - provider_down
            - no_usable_call
            - auth
            - quota
            - rate_limit
            - timeout
            - network
            - server
            - refused
            - empty
            - unavailable
    zone_id: *ids
    tablet_id: *ids

incident:
  fields:
    incident: *ids
    tablet_id: *ids
