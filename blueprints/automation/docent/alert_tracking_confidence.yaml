blueprint:
  name: "Docent alert: tracking confidence"
  description: Tracking has been unsure where people are, on average over five minutes.
  domain: automation
  input:
    watched:
      name: Floor
      description: The floor's Mean confidence sensor.
      selector:
        entity:
          multiple: true
          filter: { integration: docent_vision, domain: sensor }
    limit:
      name: Under
      default: 85
      selector:
        number: { min: 1, max: 100, unit_of_measurement: "%" }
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
  limit: !input limit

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
      kind: tracking_confidence
      watched: !input watched
      raised: >-
        {% set found = namespace(ids=[]) %}
        {% for id in watched if states(id) | float(limit) < limit %}
        {% set found.ids = found.ids + [id] %}
        {% endfor %}
        {{ found.ids }}
      notify: !input notify
    response_variable: alerts
  - condition: template
    value_template: "{{ alerts.new | count > 0 }}"
  - sequence: !input also
