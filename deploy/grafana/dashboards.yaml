apiVersion: 1
providers:
  - { name: Docent, type: file, options: { path: /docent } }
