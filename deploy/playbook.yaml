# Put a venue on a Debian or Ubuntu host that has Docker with Compose:
#   ansible-playbook -i HOST, deploy/playbook.yaml
# It sends the committed checkout and cameras.env. Passwords are made on the host, once,
# and the host's own config/ and frigate/ are never overwritten.
- name: Deploy Docent
  hosts: all
  become: true
  vars:
    docent_folder: /opt/docent
    docent_checkout: "{{ playbook_dir | dirname }}"
    docent_profiles: []
    docent_passwords:
      - MQTT_HOMEASSISTANT_PASSWORD
      - MQTT_FRIGATE_PASSWORD
      - MQTT_COMPANION_PASSWORD
      - MQTT_OPERATOR_PASSWORD
      - MQTT_ESTOP_PASSWORD
      - GO2RTC_PASSWORD
      - GRAFANA_PASSWORD

  tasks:
    - name: Make a scratch folder
      ansible.builtin.tempfile: { state: directory }
      delegate_to: localhost
      become: false
      register: scratch
      changed_when: false

    - name: Pack the checkout
      ansible.builtin.command:
        argv: [git, -C, "{{ docent_checkout }}", archive, -o, "{{ scratch.path }}/docent.tar", HEAD]
      delegate_to: localhost
      become: false
      changed_when: false

    - name: Make the venue's folder
      ansible.builtin.file: { path: "{{ docent_folder }}", state: directory, mode: "0750" }

    - name: Remove the last release's code
      ansible.builtin.file: { path: "{{ docent_folder }}/{{ item }}", state: absent }
      loop: [blueprints, custom_components, docent_toolkit]

    - name: Unpack the code
      ansible.builtin.unarchive:
        src: "{{ scratch.path }}/docent.tar"
        dest: "{{ docent_folder }}"
        extra_opts: [--anchored, --exclude=automations, --exclude=config, --exclude=frigate]

    - name: Unpack the settings, the first time
      ansible.builtin.unarchive:
        src: "{{ scratch.path }}/docent.tar"
        dest: "{{ docent_folder }}"
        extra_opts: [--skip-old-files]
        creates: "{{ docent_folder }}/config"

    - name: Remove the scratch folder
      ansible.builtin.file: { path: "{{ scratch.path }}", state: absent }
      delegate_to: localhost
      become: false
      changed_when: false

    - name: Send the cameras' addresses
      ansible.builtin.copy:
        src: "{{ docent_checkout }}/cameras.env"
        dest: "{{ docent_folder }}/cameras.env"
        mode: "0600"
      diff: false

    - name: Make the passwords
      ansible.builtin.copy:
        content: |
          {% for name in docent_passwords %}
          {{ name }}={{ lookup('ansible.builtin.password', '/dev/null', chars=['ascii_letters', 'digits'], length=32) }}
          {% endfor %}
        dest: "{{ docent_folder }}/.env"
        mode: "0600"
        force: false
      no_log: true

    - name: Start the venue
      ansible.builtin.command:
        argv: [docker, compose, up, --detach, --build, --force-recreate]
        chdir: "{{ docent_folder }}"
      environment:
        COMPOSE_PROFILES: "{{ docent_profiles | join(',') }}"
      changed_when: true
      tags: [start]
