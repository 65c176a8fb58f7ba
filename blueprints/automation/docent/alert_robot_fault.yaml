blueprint:
  name: "Docent alert: robot fault"
  description: A robot reports a fault. The states that it passes through at every start do not count.
  domain: automation
  input:
    watched:
      name: Robots
      description: Each robot's Faults sensor.
      selector:
        entity:
          multiple: true
          filter: { integration: docent_robots, domain: sensor, device_class: enum }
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
      kind: robot_fault
      watched: !input watched
      raised: >-
        {{ watched | select('has_value')
        | reject('is_state', ['none', 'awaiting_control', 'not_anchored']) | list }}
      notify: !input notify
    response_variable: alerts
  - condition: template
    value_template: "{{ alerts.new | count > 0 }}"
  - sequence: !input also
