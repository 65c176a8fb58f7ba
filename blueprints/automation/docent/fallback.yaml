blueprint:
  name: "Docent: play the default scene"
  description: >-
    When the model times out, fails, says nothing usable or is switched off, play the
    playbook's default scene and answer its options. What the model already did is not
    repeated.
  domain: automation
  input:
    zones:
      name: Zones
      description: Zone ids. Leave this empty for every zone and the lobby.
      default: []
      selector:
        text:
          multiple: true
    also:
      name: Further actions
      description: Run after each scene that played, for example to set the lights.
      default: []
      selector:
        action:

mode: parallel
max: 200

triggers:
  - trigger: docent_venue.fallback
    options:
      zone_id: !input zones

actions:
  - action: docent_venue.run_scene
    data:
      decision_id: "{{ trigger.decision_id }}"
    response_variable: scene
  - condition: template
    value_template: "{{ scene.played }}"
  - sequence: !input also
