strategy:
  type: custom:docent
