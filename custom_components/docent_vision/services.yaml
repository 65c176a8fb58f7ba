bind:
  fields:
    session_id:
      required: true
      selector:
        text:
    person_id:
      example: p12
      selector:
        text:

clear:
  fields:
    zone_id:
      example: cafe
      selector:
        text:
