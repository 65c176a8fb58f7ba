# Integrations are listed one by one, because `default_config` would start discovery
# and cloud look-ups that a venue's closed network has no use for.
frontend:
history:
logbook:

# One line of logfmt for each event of the console's tail, for Loki.
logger:
  logs:
    custom_components.docent.events.tail: info

recorder:
  purge_keep_days: 3

automation: !include automations.yaml
automation docent: !include_dir_merge_list automations/

lovelace:
  dashboards:
    docent-console:
      mode: yaml
      filename: dashboard.yaml
      title: Docent
      icon: mdi:robot

# Mock figures for the miniature in the middle of the venue. See automations/miniature.yaml.
counter:
  charging:
    name: Charging
    icon: mdi:ev-station
    minimum: 0
  production:
    name: Production
    icon: mdi:robot-industrial
  shipping:
    name: Shipping
    icon: mdi:truck-delivery
