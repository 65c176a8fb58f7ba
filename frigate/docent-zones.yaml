# The zones as `docent frigate` last wrote them, which tells its own from yours
# and shows what was edited in Frigate. Do not change this file.
version: 1
cameras:
  hall_cam:
    zones:
      cafe:
        coordinates: 0.221,0.372,0.186,0.676,0.5,0.676,0.5,0.372
      park:
        coordinates: 0.5,0.372,0.5,0.676,0.814,0.676,0.779,0.372
      vehicle:
        coordinates: 0.248,0.129,0.221,0.372,0.5,0.372,0.5,0.129
      home:
        coordinates: 0.5,0.129,0.5,0.372,0.779,0.372,0.752,0.129
  lobby_cam:
    zones:
      cafe:
        coordinates: 0,0.231,1,0.231,1,0.164,0.94,0,0.06,0,0,0.164
      park:
        coordinates: 0.94,0,0.971,0.086,1,0.164,1,0
  cafe_cam:
    zones:
      cafe:
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
      park:
        coordinates: 1,0.105,0.85,0.105,0.943,0.908,1,0.908
      vehicle:
        coordinates: 0.162,0,0.15,0.105,0.85,0.105,0.838,0
      home:
        coordinates: 0.838,0,0.85,0.105,1,0.105,1,0
  park_cam:
    zones:
      cafe:
        coordinates: 0,0.908,0.057,0.908,0.15,0.105,0,0.105
      park:
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
      vehicle:
        coordinates: 0,0.105,0.15,0.105,0.162,0,0,0
      home:
        coordinates: 0.162,0,0.15,0.105,0.85,0.105,0.838,0
  vehicle_cam:
    zones:
      cafe:
        coordinates: 0.953,1,0.943,0.908,0.057,0.908,0.047,1
      park:
        coordinates: 1,0.908,0.943,0.908,0.953,1,1,1
      vehicle:
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
      home:
        coordinates: 1,0.105,0.85,0.105,0.943,0.908,1,0.908
  home_cam:
    zones:
      cafe:
        coordinates: 0.047,1,0.057,0.908,0,0.908,0,1
      park:
        coordinates: 0.953,1,0.943,0.908,0.057,0.908,0.047,1
      vehicle:
        coordinates: 0,0.908,0.057,0.908,0.15,0.105,0,0.105
      home:
        coordinates: 0.15,0.105,0.057,0.908,0.943,0.908,0.85,0.105
