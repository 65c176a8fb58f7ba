# The floor plan, in metres. Yaw is in radians, anticlockwise from +x.
version: 1

zones:
  cafe:
    name: Cafe
    polygon_world: [[0, 0], [10, 0], [10, 8], [0, 8]]
  park:
    name: Park
    polygon_world: [[10, 0], [20, 0], [20, 8], [10, 8]]
  vehicle:
    name: Vehicle
    polygon_world: [[0, 8], [10, 8], [10, 16], [0, 16]]
  home:
    name: Home
    polygon_world: [[10, 8], [20, 8], [20, 16], [10, 16]]

# Someone who vanishes elsewhere in a zone may have fallen, and stays an obstacle.
exits:
  lobby_door:
    name: Lobby door
    polygon_world: [[3, 0], [7, 0], [7, 1], [3, 1]]

spots:
  # In the lobby, below y = 0. A visit binds to whoever stands here, or to the one of
  # a group who steps forward, which is towards `yaw`.
  welcome:
    name: Welcome
    at: [5, -2]
    yaw: 1.5708
