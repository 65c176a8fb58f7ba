reply:
  fields:
    request_id:
      required: true
      example: "{{ trigger.event.data.request_id }}"
      selector:
        text:
    message:
      required: true
      selector:
        text:
          multiline: true
