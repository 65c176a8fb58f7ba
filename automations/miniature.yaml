# The miniature's mock factory builds a car for each visit, and ships it at the end.
- id: docent_miniature_build
  alias: The miniature builds a car
  mode: queued
  triggers:
    - trigger: docent_venue.visit_started
  actions:
    - action: counter.increment
      target:
        entity_id: [counter.production, counter.charging]

- id: docent_miniature_ship
  alias: The miniature ships a car
  mode: queued
  triggers:
    - trigger: docent_venue.visit_ended
  actions:
    - action: counter.decrement
      target:
        entity_id: counter.charging
    - action: counter.increment
      target:
        entity_id: counter.shipping
