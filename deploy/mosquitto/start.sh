#!/bin/sh
# Start Mosquitto with the passwords in the environment: start.sh FOLDER [LISTENER]
# Its private files are written to FOLDER, which should be in memory.
set -eu
umask 077
folder=$1

cat > "$folder/passwords" <<END
homeassistant:${MQTT_HOMEASSISTANT_PASSWORD:?}
frigate:${MQTT_FRIGATE_PASSWORD:?}
companion:${MQTT_COMPANION_PASSWORD:?}
operator:${MQTT_OPERATOR_PASSWORD:?}
estop:${MQTT_ESTOP_PASSWORD:?}
END
mosquitto_passwd -U "$folder/passwords"
cat "$(dirname "$0")/acl" > "$folder/acl"

# Started as root, Mosquitto becomes this user before it reads its files.
user=$(id -un)
if [ "$user" = root ]; then
  user=nobody
  chown -R "$user:$(id -g "$user")" "$folder"
fi

cat > "$folder/mosquitto.conf" <<END
listener ${2:-1883}
allow_anonymous false
password_file $folder/passwords
acl_file $folder/acl
persistence false
max_packet_size 1048576
set_tcp_nodelay true
user $user
END
exec mosquitto -c "$folder/mosquitto.conf"
