title: The 4x3 world
source: "Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition"
gamma: 1
parameters: {living: -0.04}
grid:
  picture: |
    . . . G
    . # . P
    . . . .
  step: living
  slip: 0.1
  cells:
    G: {exit: true, enter: 1}
    P: {exit: true, enter: -1}
claims:
  - values:
      - [0.8516, 0.9078, 0.9578, _]
      - [0.8016, _, 0.7003, _]
      - [0.7453, 0.6953, 0.6514, 0.4279]
  - {quantity: breakpoints, over: living, values: [-1.6497, -0.7311, -0.4526, -0.0850, -0.0274]}
