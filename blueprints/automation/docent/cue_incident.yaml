blueprint:
  name: "Docent: cue an incident"
  description: >-
    A while after a visitor enters a zone, play an incident somewhere else, beside what
    they are doing.
  domain: automation
  input:
    zone:
      name: Zone
      description: The id of the zone that sets it off.
      selector:
        text:
    after:
      name: After visiting
      description: Ids of the zones that the visitor must have been to.
      selector:
        text:
          multiple: true
    incidents:
      name: Incidents
      description: Playbook names. One is picked at random.
      selector:
        text:
          multiple: true
    delay:
      name: Delay
      default:
        seconds: 15
      selector:
        duration:

mode: parallel
max: 200

variables:
  incidents: !input incidents

triggers:
  - trigger: docent_venue.zone_entered
    options:
      zone_id: !input zone

conditions:
  - condition: docent_venue.has_visited
    options:
      zone_id: !input after

actions:
  - delay: !input delay
  - condition: docent_venue.in_zone
    options:
      zone_id: !input zone
  - action: docent_venue.raise_incident
    data:
      session_id: "{{ trigger.session_id }}"
      incident: "{{ ([incidents] | flatten) | random }}"
