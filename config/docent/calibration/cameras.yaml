# Written by `docent calibrate`. Each homography maps pixels, at Frigate's detect size,
# to metres on the floor. These cameras are the rehearsal's: calibrate your own.
version: 1

hall_cam:
  name: Hall camera
  size: [1600, 1200]
  homography:
    - [0.02638344, 0.004020516, -11.10675]
    - [0, -0.02593233, 21.02081]
    - [0, 0.0004020516, 1]

lobby_cam:
  name: Lobby camera
  size: [1280, 960]
  homography:
    - [0.008881725, 0.004339641, -0.6843038]
    - [0, -0.012089, 2.686187]
    - [0, 0.0008679281, 1]

cafe_cam:
  name: Cafe camera
  size: [1280, 960]
  homography:
    - [0.01156301, 0.001782885, -2.400326]
    - [0, -0.01075217, 9.377207]
    - [0, 0.0003565771, 1]

park_cam:
  name: Park camera
  size: [1280, 960]
  homography:
    - [0.01156301, 0.005348656, 7.599674]
    - [0, -0.01075217, 9.377207]
    - [0, 0.0003565771, 1]

vehicle_cam:
  name: Vehicle camera
  size: [1280, 960]
  homography:
    - [0.01156301, 0.001782885, -2.400326]
    - [0, -0.007899554, 17.37721]
    - [0, 0.0003565771, 1]

home_cam:
  name: Home camera
  size: [1280, 960]
  homography:
    - [0.01156301, 0.005348656, 7.599674]
    - [0, -0.007899554, 17.37721]
    - [0, 0.0003565771, 1]

# Faces the display that plays incidents, so what it sees is not on the floor.
window_cam:
  name: Window camera
  size: [1280, 720]
  mode: trigger
