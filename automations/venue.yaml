# Automations for the example venue, made from the blueprints.
[]
