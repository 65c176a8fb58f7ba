# Where the centre of each printed marker lies while cameras are calibrated, in metres.
version: 1

markers:
  0: [1, 1]
  1: [5, 1]
  2: [9, 1]
  3: [1, 7]
  4: [5, 7]
  5: [9, 7]
