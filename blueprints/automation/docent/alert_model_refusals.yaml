blueprint:
  name: "Docent alert: model refusals"
  description: Many of the model's calls in the last five minutes were refused.
  domain: automation
  input:
    watched:
      name: Venue
      description: The venue's Refused calls sensor.
      selector:
        entity:
          multiple: true
          filter: { integration: docent_venue, domain: sensor }
    limit:
      name: Over
      default: 10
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
      kind: model_refusals
      watched: !input watched
      raised: >-
        {% set found = namespace(ids=[]) %}
        {% for id in watched if states(id) | float(limit) > limit %}
        {% set found.ids = found.ids + [id] %}
        {% endfor %}
        {{ found.ids }}
      notify: !input notify
    response_variable: alerts
  - condition: template
    value_template: "{{ alerts.new | count > 0 }}"
  - sequence: !input also
