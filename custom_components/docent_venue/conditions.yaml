visit_active:
  fields:
    tablet_id: &tablet
      selector:
        text:
    any_visit: &any
      selector:
        boolean:

in_zone: &zones
  fields:
    zone_id: &ids
      required: true
      selector:
        text:
          multiple: true
    tablet_id: *tablet
    any_visit: *any

has_visited: *zones

has_chosen:
  fields:
    option_id: *ids
    tablet_id: *tablet
    any_visit: *any

mood_is:
  fields:
    mood:
      required: true
      selector:
        select:
          translation_key: mood
          multiple: true
          options: [calm, excited, tired, neutral]
    tablet_id: *tablet
    any_visit: *any

falling_back:
  fields: {}
