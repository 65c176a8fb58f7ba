"""A ROS 2 robot with Nav2 and the real deadman, behind rosbridge as on Humble."""
