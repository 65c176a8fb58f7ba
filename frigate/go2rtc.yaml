# `docent frigate` keeps the zones, detect sizes and privacy settings in step with
# the site folder. Everything else is yours, and stays as you write it.
api:
  listen: :1984
  username: docent
  password: ${FRIGATE_GO2RTC_PASSWORD}
rtsp:
  listen: :8554
  username: docent
  password: ${FRIGATE_GO2RTC_PASSWORD}
webrtc:
  ice_servers: []
streams:
  hall_cam: ${HALL_CAM_URL}
  lobby_cam: ${LOBBY_CAM_URL}
  cafe_cam: ${CAFE_CAM_URL}
  park_cam: ${PARK_CAM_URL}
  vehicle_cam: ${VEHICLE_CAM_URL}
  home_cam: ${HOME_CAM_URL}
  window_cam: ${WINDOW_CAM_URL}
