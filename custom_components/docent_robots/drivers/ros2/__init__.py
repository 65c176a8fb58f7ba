"""A ROS 2 robot with Nav2, through rosbridge and Docent's deadman node."""
