start_session:
  fields:
    tablet_id: &tablet
      required: true
      example: tablet-01
      selector:
        text:
    tracking:
      default: false
      selector:
        boolean:
    language:
      selector:
        language:
          languages: [en, ko]
    theme:
      example: rest
      selector:
        text:
    mood:
      selector:
        select:
          translation_key: mood
          options: [calm, excited, tired, neutral]

end_session:
  fields:
    session_id: &session
      selector:
        text:
    tablet_id: &any_tablet
      example: tablet-01
      selector:
        text:
    erase:
      default: false
      selector:
        boolean:

show_options:
  fields:
    session_id: *session
    tablet_id: *any_tablet
    options:
      required: true
      selector:
        text:
          multiple: true

show_message:
  fields:
    session_id: *session
    tablet_id: *any_tablet
    text:
      required: true
      selector:
        text:
          multiline: true
    media:
      example: coffee.svg
      selector:
        text:

run_scene:
  fields:
    decision_id:
      required: true
      example: "{{ trigger.decision_id }}"
      selector:
        text:

raise_incident:
  fields:
    incident:
      required: true
      example: pet
      selector:
        text:
    session_id: *session
    tablet_id: *any_tablet

enrol_tablet:
  fields:
    tablet_id: *tablet

revoke_tablet:
  fields:
    tablet_id: *tablet
