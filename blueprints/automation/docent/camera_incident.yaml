blueprint:
  name: "Docent: raise an incident from a camera"
  description: >-
    Play an incident when a trigger camera sees something, such as a film on a display
    that stands in for a window.
  domain: automation
  input:
    camera:
      name: Detection
      description: The camera's detection event.
      selector:
        entity:
          filter:
            domain: event
            integration: docent_vision
    incidents:
      name: Incidents
      description: The playbook's name for each of Frigate's labels.
      default:
        person: repair-visitor
      selector:
        object:

mode: queued

variables:
  incidents: !input incidents

triggers:
  - trigger: state
    entity_id: !input camera
    not_from: unavailable
    not_to: [unavailable, unknown]

conditions:
  - condition: docent_venue.visit_active
  - condition: template
    value_template: >-
      {{ trigger.from_state is not none and trigger.to_state is not none
         and trigger.to_state.attributes.label in incidents }}

actions:
  - action: docent_venue.raise_incident
    data:
      incident: "{{ incidents[trigger.to_state.attributes.label] }}"
