title: 3x3 grid, as an article prints its third sweep
source: The article "2.2 贝尔曼方程：期望形态与最优形态", program output
gamma: 0.9
grid:
  picture: |
    . . .
    . . .
    . . G
  step: -0.04
  cells:
    G: {exit: true, enter: 1}
claims:
  - sweep: 3
    values:
      - [0.621, 0.690, 0.760]
      - [0.690, 0.760, 0.860]
      - [0.760, 0.860, 0.000]
