strategy:
  type: custom:docent
  # Any entities, shown as the miniature in the Infrastructure view.
  infrastructure:
    - counter.charging
    - counter.production
    - counter.shipping
