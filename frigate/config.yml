# `docent frigate` keeps the zones, detect sizes and privacy settings in step with
# the site folder. Everything else is yours, and stays as you write it.
mqtt:
  host: mosquitto
  user: frigate
  password: '{FRIGATE_MQTT_PASSWORD}'
record:
  enabled: false
snapshots:
  enabled: false
face_recognition:
  enabled: false
semantic_search:
  enabled: false
cameras:
  hall_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/hall_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1600
      height: 1200
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
    zones:
      cafe:
        friendly_name: Cafe
        coordinates: 0.221,0.372,0.186,0.676,0.5,0.676,0.5,0.372
      park:
        friendly_name: Park
        coordinates: 0.5,0.372,0.5,0.676,0.814,0.676,0.779,0.372
      vehicle:
        friendly_name: Vehicle
        coordinates: 0.248,0.129,0.221,0.372,0.5,0.372,0.5,0.129
      home:
        friendly_name: Home
        coordinates: 0.5,0.129,0.5,0.372,0.779,0.372,0.752,0.129
  lobby_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/lobby_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1280
      height: 960
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
    zones:
      cafe:
        friendly_name: Cafe
        coordinates: 0,0.231,1,0.231,1,0.164,0.94,0,0.06,0,0,0.164
      park:
        friendly_name: Park
        coordinates: 0.94,0,0.971,0.086,1,0.164,1,0
  cafe_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/cafe_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1280
      height: 960
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
    zones:
      cafe:
        friendly_name: Cafe
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
      park:
        friendly_name: Park
        coordinates: 1,0.105,0.85,0.105,0.943,0.908,1,0.908
      vehicle:
        friendly_name: Vehicle
        coordinates: 0.162,0,0.15,0.105,0.85,0.105,0.838,0
      home:
        friendly_name: Home
        coordinates: 0.838,0,0.85,0.105,1,0.105,1,0
  park_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/park_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1280
      height: 960
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
    zones:
      cafe:
        friendly_name: Cafe
        coordinates: 0,0.908,0.057,0.908,0.15,0.105,0,0.105
      park:
        friendly_name: Park
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
      vehicle:
        friendly_name: Vehicle
        coordinates: 0,0.105,0.15,0.105,0.162,0,0,0
      home:
        friendly_name: Home
        coordinates: 0.162,0,0.15,0.105,0.85,0.105,0.838,0
  vehicle_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/vehicle_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1280
      height: 960
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
    zones:
      cafe:
        friendly_name: Cafe
        coordinates: 0.953,1,0.943,0.908,0.057,0.908,0.047,1
      park:
        friendly_name: Park
        coordinates: 1,0.908,0.943,0.908,0.953,1,1,1
      vehicle:
        friendly_name: Vehicle
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
      home:
        friendly_name: Home
        coordinates: 1,0.105,0.85,0.105,0.943,0.908,1,0.908
  home_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/home_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1280
      height: 960
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
    zones:
      cafe:
        friendly_name: Cafe
        coordinates: 0.047,1,0.057,0.908,0,0.908,0,1
      park:
        friendly_name: Park
        coordinates: 0.953,1,0.943,0.908,0.057,0.908,0.047,1
      vehicle:
        friendly_name: Vehicle
        coordinates: 0,0.908,0.057,0.908,0.15,0.105,0,0.105
      home:
        friendly_name: Home
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
  window_cam:
    ffmpeg:
      inputs:
        - path: rtsp://docent:{FRIGATE_GO2RTC_PASSWORD}@go2rtc:8554/window_cam
          input_args: preset-rtsp-restream
          roles: [detect]
    detect:
      enabled: true
      width: 1280
      height: 720
    record:
      enabled: false
    snapshots:
      enabled: false
    mqtt:
      enabled: false
    face_recognition:
      enabled: false
