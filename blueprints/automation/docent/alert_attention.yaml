blueprint:
  name: "Docent alert: someone needs staff"
  description: A visitor calls staff, someone may have fallen, or any other sensor turns on.
  domain: automation
  input:
    watched:
      name: Sensors
      description: Such as each tablet's Calling staff, and each zone's Possible fall.
      selector:
        entity:
          multiple: true
          filter: { domain: binary_sensor }
    notify:
      name: Notify
      description: Where to send it besides the console, such as a bot's control room.
      default: []
      selector:
        entity: { multiple: true, filter: { domain: notify } }
    also:
      name: Also run
      description: Further actions for a new alert. Its words are in `alerts.message`.
      default: []
      selector:
        action:

mode: queued
max: 100

variables:
  watched: !input watched

triggers:
  - trigger: state
    entity_id: !input watched
    to:
  - trigger: homeassistant
    event: start

conditions:
  - "{{ expand(watched) | count > 0 }}"

actions:
  - action: docent.set_alerts
    data:
      kind: attention
      watched: !input watched
      raised: >-
        {{ watched | select('is_state', 'on') | list }}
      notify: !input notify
    response_variable: alerts
  - condition: template
    value_template: "{{ alerts.new | count > 0 }}"
  - sequence: !input also
