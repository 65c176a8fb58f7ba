# Automations for the example venue, made from the blueprints.
- id: docent_fallback
  alias: Play the default scene when the model cannot
  use_blueprint:
    path: docent/fallback.yaml

- id: docent_incident_at_home
  alias: Something happens at home during the walk in the park
  use_blueprint:
    path: docent/cue_incident.yaml
    input:
      zone: park
      after: [home]
      incidents: [fall, pet, repair-visitor]

- id: docent_incident_at_the_window
  alias: The window camera sees a caller or a pet
  use_blueprint:
    path: docent/camera_incident.yaml
    input:
      camera: event.window_camera_detection
      incidents:
        person: repair-visitor
        cat: pet
        dog: pet

- id: docent_lock_when_away
  alias: Lock up when the repairer is early
  use_blueprint:
    path: docent/lock_when_away.yaml
    input:
      incident: repair-visitor
      zone: home
      robot: robot-02
