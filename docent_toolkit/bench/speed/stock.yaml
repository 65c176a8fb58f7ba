# What an admin can build with no custom code, tuned for speed: nothing is traced, and
# the recorder skips the automations and scripts.
frontend:
conversation:

recorder:
  exclude:
    domains: [automation, script, conversation]
    event_types: [automation_triggered, script_started, call_service]

script:
  show_options:
    description: Replace the options that the visitor can tap.
    fields:
      options: {required: true, selector: {text: {multiple: true}}}
    <<: &lean {mode: parallel, max: 1000, trace: {stored_traces: 0}}
    sequence:
      - action: mqtt.publish
        data: {topic: out/options, payload: "{{ options | join('|') }}", qos: 1}
  show_message:
    description: Say something on the visitor's tablet.
    fields:
      text: {required: true, selector: {text: {}}}
    <<: *lean
    sequence:
      - action: mqtt.publish
        data: {topic: out/message, payload: "{{ text }}", qos: 1}
  robot_command:
    description: Ask a robot to act.
    fields:
      robot_id: {required: true, selector: {text: {}}}
      capability: {required: true, selector: {text: {}}}
    <<: *lean
    sequence:
      - action: mqtt.publish
        data: {topic: out/robot, payload: "{{ robot_id }} {{ capability }}", qos: 1}

automation:
  - triggers: [{trigger: mqtt, topic: vision/zone/enter, qos: 1}]
    <<: *lean
    actions:
      - &decide
        action: conversation.process
        # The dot keeps the template's result a text.
        data: {agent_id: conversation.claude_conversation, text: "{{ trigger.payload }}."}
      - &done {action: mqtt.publish, data: {topic: out/done, payload: done}}
  - triggers: [{trigger: mqtt, topic: tablet/intent}]
    <<: *lean
    actions:
      - {action: mqtt.publish, data: {topic: out/ack, payload: accepted}}
      - *decide
      - *done
  - triggers: [{trigger: mqtt, topic: safety/estop, qos: 1}]
    <<: *lean
    actions:
      - {action: mqtt.publish, data: {topic: out/stop, payload: stop, qos: 1}}
  - triggers: [{trigger: mqtt, topic: frigate/events}]
    <<: *lean
    actions:
      - action: mqtt.publish
        data:
          topic: out/position
          payload: >-
            {% set box = trigger.payload_json.after.box %}
            {{ (box[0] + box[2]) / 200 }} {{ box[3] / 100 }}
