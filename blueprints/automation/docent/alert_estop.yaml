blueprint:
  name: "Docent alert: e-stop"
  description: A robot's interlock has latched.
  domain: automation
  input:
    watched:
      name: Robots
      description: Each robot's Interlock sensor.
      selector:
        entity:
          multiple: true
          filter: { integration: docent_robots, domain: binary_sensor }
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
      kind: estop
      watched: !input watched
      raised: >-
        {{ watched | select('is_state', 'on') | list }}
      notify: !input notify
    response_variable: alerts
  - condition: template
    value_template: "{{ alerts.new | count > 0 }}"
  - sequence: !input also
